//! Puts a file in place whole or not at all.

use crate::interrupt;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// Writes a temporary file beside `path`, and renames it. `prepare` may set its owner and mode.
pub(super) fn replace(
    path: &Path,
    bytes: &[u8],
    prepare: impl FnOnce(&File) -> io::Result<()>,
) -> io::Result<()> {
    interrupt::hold_off(|| {
        // The library's own way of opening would make the file private to its owner.
        let mut temporary = tempfile::Builder::new()
            .prefix(".bytewright-")
            .make_in(path.parent().unwrap_or(path), |name| File::create_new(name))?;
        prepare(temporary.as_file())?;
        temporary.as_file_mut().write_all(bytes)?;
        temporary.persist(path)?;
        Ok(())
    })
}
