//! The settings of one host thread, and what its last compile found.

use crate::diagnostic::{OwnedDiagnostic, c_string};
use crate::{Gs2Diagnostic, Gs2Result};
use bytewright::{
    CompileOptions, Diagnostic, Format, Header, Input, Location, Locator, Mode, Place,
};
use std::cell::LazyCell;
use std::ffi::{CStr, CString};
use std::mem;
use std::panic::{self, AssertUnwindSafe};

/// A compiler's settings and last findings. Use each from one thread at a time.
#[derive(Default)]
pub struct Gs2Context {
    corrected: bool,
    diagnostics: Vec<OwnedDiagnostic>,
    joined_classes: Vec<CString>,
}

impl Gs2Context {
    pub(crate) fn set_corrected(&mut self, corrected: bool) {
        self.corrected = corrected;
    }

    pub(crate) fn diagnostic(&self, index: usize) -> Option<&Gs2Diagnostic> {
        self.diagnostics.get(index).map(OwnedDiagnostic::view)
    }

    pub(crate) fn joined_class(&self, index: usize) -> Option<&CStr> {
        self.joined_classes.get(index).map(CString::as_c_str)
    }

    /// Compiles a source with a header. There is no `request` if the host passed a null string.
    pub(crate) fn compile(&mut self, request: Option<(&[u8], Option<Header>)>) -> Gs2Result {
        // A host may compile a string that the last compile gave it, so that must live until the end.
        let _earlier = (
            mem::take(&mut self.diagnostics),
            mem::take(&mut self.joined_classes),
        );
        let Some((source, header)) = request else {
            return Gs2Result::failure(b"a string argument is a null pointer\n");
        };
        without_unwinding(|| self.compile_source(source, header))
    }

    fn compile_source(&mut self, source: &[u8], header: Option<Header>) -> Gs2Result {
        let mut options = CompileOptions::default();
        options.mode = if self.corrected {
            Mode::Corrected
        } else {
            Mode::Compat
        };
        options.header = header;
        let input = Input::new("", source).with_format(Format::Gs2);
        let report = bytewright::compile(input, &options);

        // Most scripts have no diagnostics, and then their lines need not be counted.
        let locator = LazyCell::new(|| input.locator());
        let convert = |diagnostic| OwnedDiagnostic::new(diagnostic, &locator);
        self.diagnostics = report.diagnostics.iter().map(convert).collect();
        if !report.is_ok() {
            return Gs2Result::failure(&self.error_text(&report.diagnostics, &locator));
        }
        let Some([script]) = report.output.as_deref() else {
            return Gs2Result::failure(b"this file does not hold exactly one script\n");
        };
        self.joined_classes = script.joined_classes.iter().map(c_string).collect();
        Gs2Result::success(&script.bytecode)
    }

    /// One line for each error. Existing hosts match on the reference's wording, so only a host
    /// that has asked for corrected code gets the cause here.
    fn error_text(&self, diagnostics: &[Diagnostic], locator: &Locator<'_>) -> Vec<u8> {
        let mut message = Vec::new();
        let mut quoted_line = None;
        for error in diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error())
        {
            if let Place::Text(span) = error.place {
                let Location { line, column, .. } = locator.locate(span.start);
                if self.corrected {
                    message
                        .extend(format!("line {line}, column {column}: {}", error.message).bytes());
                } else if quoted_line.replace(line) == Some(line) {
                    continue;
                } else {
                    message.extend(format!("malformed input at line {line}: ").bytes());
                    message.extend(line_around(locator.text(), span.start as usize));
                }
            } else {
                message.extend(error.message.bytes());
            }
            message.push(b'\n');
        }
        message
    }
}

fn line_around(text: &[u8], offset: usize) -> impl Iterator<Item = &u8> {
    let ends_line = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let start = text
        .iter()
        .take(offset)
        .rposition(ends_line)
        .map_or(0, |end| end + 1);
    text[start..]
        .iter()
        .take_while(move |byte| !ends_line(byte))
}

/// Turns a panic into a failure, as one that reached C would end the host's process.
fn without_unwinding(work: impl FnOnce() -> Gs2Result) -> Gs2Result {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Gs2Result::failure(b"internal error in the compiler; please report this script\n")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_failure() {
        let result = without_unwinding(|| panic!("a fault in the compiler"));
        assert!(!result.Success && !result.ErrMsg.is_null() && result.ByteCode.is_null());
    }
}
