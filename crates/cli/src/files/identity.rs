//! Replaces a file so that it keeps its mode, its owner and its other hard links.

use super::atomic;
use crate::interrupt;
use std::fs::{File, Metadata};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

/// Replaces the file that `old` describes. Returns what the system did not let it keep.
pub(super) fn replace(
    path: &Path,
    bytes: &[u8],
    old: &Metadata,
) -> io::Result<Option<&'static str>> {
    let keep_mode = |file: &File| {
        // Some file systems have none to keep.
        let _ = file.set_permissions(old.permissions());
    };
    let at_stake = if shared_id(old).is_some() {
        "its other hard links keep the old contents"
    } else {
        let mut is_owner_refused = false;
        let renamed = atomic::replace(path, bytes, |file| {
            keep_owner(file, old).inspect_err(|_| is_owner_refused = true)?;
            keep_mode(file);
            Ok(())
        });
        if !is_owner_refused {
            return renamed.map(|()| None);
        }
        "it now has another owner or group"
    };
    match File::options().write(true).open(path) {
        Ok(file) => overwrite(file, bytes).map(|()| None),
        Err(_) => atomic::replace(path, bytes, |file| {
            let _ = keep_owner(file, old);
            keep_mode(file);
            Ok(())
        })
        .map(|()| Some(at_stake)),
    }
}

/// What lies past the old end is written first, so that a full disk leaves the old contents.
fn overwrite(mut file: File, bytes: &[u8]) -> io::Result<()> {
    interrupt::hold_off(|| {
        let old_length = file.seek(SeekFrom::End(0))?;
        let (within, beyond) = bytes.split_at(old_length.min(bytes.len() as u64) as usize);
        file.write_all(beyond)
            .inspect_err(|_| drop(file.set_len(old_length)))?;
        file.rewind()?;
        file.write_all(within)?;
        file.set_len(bytes.len() as u64)
    })
}

/// What the hard links of a file have in common, if it has several.
#[cfg(unix)]
pub(super) fn shared_id(file: &Metadata) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    (file.nlink() > 1).then(|| (file.dev(), file.ino()))
}

#[cfg(unix)]
fn keep_owner(file: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let new = file.metadata()?;
    if (new.uid(), new.gid()) == (old.uid(), old.gid()) {
        return Ok(());
    }
    fchown(file, Some(old.uid()), Some(old.gid()))
}

// Elsewhere the standard library tells neither links nor owners.
#[cfg(not(unix))]
pub(super) fn shared_id(_: &Metadata) -> Option<(u64, u64)> {
    None
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}
