//! Diagnostics about files, as opposed to their contents.

use super::shown;
use crate::codes;
use bytewright::{Code, Diagnostic, Place, Report};
use bytewright_core::limits;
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
        let dropped = report.diagnostics.pop();
        report.omitted_codes.extend(dropped.map(|it| (it.code, 1)));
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
