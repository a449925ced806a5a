//! Reading and writing files so that nothing is lost.

mod atomic;
mod read;
mod seal;
mod write;

pub(crate) use atomic::handle_interrupts;
pub(crate) use read::{read, read_stdin};
pub(crate) use seal::Comment;
pub(crate) use write::{Artifact, Medium, Writer, Written};

use crate::codes;
use bytewright::{Code, Diagnostic, Place, Report};
use bytewright_core::{escape, limits};
use std::borrow::Cow;
use std::ffi::OsStr;
use std::io;
use std::path::Path;

/// Why a file could not be read or written.
pub(crate) type Problem = Box<Diagnostic>;

/// A problem with a file as a whole.
pub(crate) fn problem(code: &'static Code, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(code, Place::File, message)
}

/// The report about a file that could not even be read.
pub(crate) fn failure<T>(problem: Diagnostic) -> Report<T> {
    let mut report = Report::default();
    add_to(&mut report, problem);
    report
}

/// Adds a finding about files to the library's. It is shown last, in place of another if need be.
pub(crate) fn add_to<T>(report: &mut Report<T>, finding: Diagnostic) {
    if finding.is_error() {
        report.errors += 1;
    } else {
        report.warnings += 1;
    }
    if report.diagnostics.len() == limits::DIAGNOSTICS {
        report.diagnostics.pop();
        report.omitted += 1;
    }
    report.diagnostics.push(finding);
}

pub(crate) fn cannot_read(path: &Path, error: &io::Error) -> Problem {
    problem(
        codes::CANNOT_READ,
        format!("cannot read `{}`: {}", shown(path), cause(error)),
    )
    .into()
}

/// A path as text that is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    escape::printable(path.as_os_str().as_encoded_bytes())
}

/// A name as text for the library. Checking it first is several times faster than the lossy way.
pub(crate) fn text_of(name: &(impl AsRef<OsStr> + ?Sized)) -> Cow<'_, str> {
    let name = name.as_ref();
    name.to_str()
        .map_or_else(|| name.to_string_lossy(), Cow::Borrowed)
}

/// The system's words for an error, without its number.
pub(crate) fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    let mut words = text
        .split(" (os error")
        .next()
        .unwrap_or_default()
        .to_owned();
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    words
}

/// The bytes of a file's name. `Path::file_name` parses the whole path, which shows in a batch.
pub(crate) fn last_part(file: &Path) -> &[u8] {
    let mut parts = file
        .as_os_str()
        .as_encoded_bytes()
        .rsplit(|&byte| std::path::is_separator(byte.into()));
    parts.next().unwrap_or_default()
}
