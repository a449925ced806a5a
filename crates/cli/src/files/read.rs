//! Reads inputs, but none that is past the size limit.

use super::{Problem, cannot_read};
use bytewright::{Input, Kind};
use bytewright_core::encoding;
use std::fs::{self, DirEntry, File};
use std::io::{self, Read, Seek};
use std::path::Path;

/// Enough of a file to tell an archive, which has the higher limit, from a script.
const HEAD_BYTES: u64 = 128;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Problem> {
    read_sized(path, size_of(path))
}

/// Reads a file that had `size` a moment ago.
pub(crate) fn read_sized(path: &Path, size: u64) -> Result<Vec<u8>, Problem> {
    let file = File::open(path).map_err(|error| cannot_read(path, &error))?;
    read_within_limit(file, size, path)
}

/// Reads a text that other inputs depend on. Each of them reports a problem, so it names the `role`.
pub(crate) fn read_companion(path: &Path, role: &str) -> Result<Vec<u8>, Problem> {
    let readable =
        |text: Vec<u8>| encoding::unmarked_utf16(&text).map_or(Ok(text), |error| Err(error.into()));
    read(path).and_then(readable).map_err(|mut problem| {
        problem.message = format!("in {role}: {}", problem.message);
        problem
    })
}

pub(crate) fn read_stdin() -> Result<Vec<u8>, Problem> {
    let size = size_of_stdin().unwrap_or(0);
    read_within_limit(io::stdin().lock(), size, Path::new("-"))
}

/// What is left of the file behind standard input. A pipe gives an error.
fn size_of_stdin() -> io::Result<u64> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()?;
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned()?;
    let mut file = File::from(handle);
    Ok(file
        .metadata()?
        .len()
        .saturating_sub(file.stream_position()?))
}

/// The size of a file, or 0 if that cannot be told.
pub(crate) fn size_of(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

/// What can be listed of a folder. An empty path is the current one.
pub(crate) fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    let listing = fs::read_dir(Path::new(".").join(folder));
    listing.into_iter().flatten().flatten()
}

/// `size` is what the system says of the file. For a pipe or a device that is 0.
fn read_within_limit(mut file: impl Read, size: u64, path: &Path) -> Result<Vec<u8>, Problem> {
    let mut read_more = |count, bytes: &mut Vec<u8>| {
        append(&mut file, count, bytes).map_err(|error| cannot_read(path, &error))
    };
    let mut bytes = Vec::new();
    let mut kind = Kind::Source;
    let mut is_at_end = false;
    if size == 0 || size > kind.size_limit() {
        is_at_end = read_more(HEAD_BYTES, &mut bytes)?;
        kind = Input::new("", &bytes).kind();
        kind.check_size(size)?;
    }
    while !is_at_end {
        // One byte past the size shows the end, and one past the limit that the file is too large.
        let length = bytes.len() as u64;
        let goal = (size + 1).max(2 * length).min(kind.size_limit() + 1);
        is_at_end = read_more(goal - length, &mut bytes)?;
        kind.check_size(bytes.len() as u64)?;
    }
    Ok(bytes)
}

/// Reads up to `count` bytes, and returns whether the file ended sooner.
fn append(file: impl Read, count: u64, bytes: &mut Vec<u8>) -> io::Result<bool> {
    bytes.try_reserve_exact(count as usize)?;
    Ok((file.take(count).read_to_end(bytes)? as u64) < count)
}
