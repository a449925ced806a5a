//! The settings of one host thread, and what its last compile found.

use crate::diagnostic::{OwnedDiagnostic, c_string};
use crate::error_text::error_text;
use crate::{Gs2Diagnostic, Gs2Result};
use bytewright::{CompileOptions, Format, Header, Input, Mode, Side};
use std::cell::LazyCell;
use std::ffi::{CStr, CString};
use std::mem;
use std::panic::{self, AssertUnwindSafe};

/// A compiler's settings and last findings. Use each from one thread at a time.
pub struct Gs2Context {
    pub(crate) mode: Mode,
    pub(crate) side: Option<Side>,
    pub(crate) lambda_id: Option<u32>,
    findings: Findings,
}

#[derive(Default)]
struct Findings {
    diagnostics: Vec<OwnedDiagnostic>,
    joined_classes: Vec<CString>,
}

impl Gs2Context {
    pub(crate) fn new() -> Self {
        Self {
            mode: Mode::Compat,
            side: None,
            lambda_id: None,
            findings: Findings::default(),
        }
    }

    pub(crate) fn diagnostic(&self, index: usize) -> Option<&Gs2Diagnostic> {
        self.findings
            .diagnostics
            .get(index)
            .map(OwnedDiagnostic::view)
    }

    pub(crate) fn joined_class(&self, index: usize) -> Option<&CStr> {
        self.findings
            .joined_classes
            .get(index)
            .map(CString::as_c_str)
    }

    pub(crate) fn refuse_null(&mut self) -> Gs2Result {
        self.findings = Findings::default();
        Gs2Result::failure(b"a string argument is a null pointer\n")
    }

    pub(crate) fn compile(&mut self, source: &[u8], header: Option<Header>) -> Gs2Result {
        // `source` may be a string of the earlier findings, so they must live until the end.
        let _earlier = mem::take(&mut self.findings);
        without_unwinding(|| self.compile_source(source, header))
    }

    fn compile_source(&mut self, source: &[u8], header: Option<Header>) -> Gs2Result {
        let mut options = CompileOptions::default();
        options.lambda_id = self.lambda_id;
        options.mode = self.mode;
        options.side = self.side;
        options.header = header;
        let input = Input::new("", source).with_format(Format::Gs2);
        let report = bytewright::compile(input, &options);

        // Most scripts have no diagnostics, and then their lines need not be counted.
        let locator = LazyCell::new(|| input.locator());
        let convert = |diagnostic| OwnedDiagnostic::new(diagnostic, &locator);
        self.findings.diagnostics = report.diagnostics.iter().map(convert).collect();
        if !report.is_ok() {
            return Gs2Result::failure(&error_text(&report.diagnostics, &locator, self.mode));
        }
        let Some([script]) = report.output.as_deref() else {
            return Gs2Result::failure(b"this file does not hold exactly one script\n");
        };
        self.findings.joined_classes = script.joined_classes.iter().map(c_string).collect();
        Gs2Result::success(&script.bytecode)
    }
}

/// Turns a panic into a failure, as one that reached C would end the host's process.
pub(crate) fn without_unwinding(work: impl FnOnce() -> Gs2Result) -> Gs2Result {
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
