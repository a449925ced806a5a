//! File names as text, although they need not be UTF-8.

use bytewright_core::{escape, text};
use std::borrow::Cow;
use std::path::{self, Path};

/// A path as text that is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    escape::printable(path.as_os_str().as_encoded_bytes())
}

/// The bytes of a file's name. `Path::file_name` is several times slower, which shows in a batch.
pub(crate) fn last_part(file: &Path) -> &[u8] {
    let bytes = file.as_os_str().as_encoded_bytes();
    let separator = bytes
        .iter()
        .rposition(|&byte| path::is_separator(byte.into()));
    &bytes[separator.map_or(0, |at| at + 1)..]
}

/// A file's name for the library.
pub(crate) fn name_of(file: &Path) -> Cow<'_, str> {
    text::uniform(last_part(file))
}
