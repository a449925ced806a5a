//! Reads an input, unless it is past the size limit.

use super::{Problem, cannot_read};
use bytewright::{Input, Kind};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Enough of a file to tell an archive, which has the higher limit, from a script.
const HEAD_BYTES: u64 = 128;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Problem> {
    let failed = |error| cannot_read(path, &error);
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    read_within_limit(file, size, path)
}

pub(crate) fn read_stdin() -> Result<Vec<u8>, Problem> {
    read_within_limit(io::stdin().lock(), 0, Path::new("-"))
}

/// `size` is what the system says of the file. For a pipe or a device that is 0.
fn read_within_limit(mut file: impl Read, size: u64, path: &Path) -> Result<Vec<u8>, Problem> {
    let mut read_up_to = |length: u64, bytes: &mut Vec<u8>| {
        let rest = length.saturating_sub(bytes.len() as u64);
        (&mut file)
            .take(rest)
            .read_to_end(bytes)
            .map_err(|error| cannot_read(path, &error))
    };
    let mut bytes = Vec::new();
    let mut kind = Kind::Source;
    if size == 0 || size > kind.size_limit() {
        read_up_to(HEAD_BYTES, &mut bytes)?;
        kind = Input::new("", &bytes).kind();
        kind.check_size(size)?;
        if (bytes.len() as u64) < HEAD_BYTES {
            return Ok(bytes);
        }
    }
    bytes.reserve_exact(size as usize + 1);
    read_up_to(kind.size_limit() + 1, &mut bytes)?;
    kind.check_size(bytes.len() as u64)?;
    Ok(bytes)
}
