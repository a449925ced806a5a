//! Diagnostics as C sees them.

use bytewright::{Diagnostic, Locator, Place};
use std::ffi::{CString, c_char};

/// An error or a warning. Later releases may add fields at the end.
#[repr(C)]
#[non_exhaustive]
pub struct Gs2Diagnostic {
    /// Whether it stopped the compile.
    pub is_error: bool,
    /// The line, counted from 1, or 0 for the script as a whole.
    pub line: u32,
    /// The column in characters, counted from 1, or 0 for the script as a whole.
    pub column: u32,
    /// The stable name of its kind, such as "missing-semicolon".
    pub code: *const c_char,
    /// What is wrong, in UTF-8.
    pub message: *const c_char,
    /// What to do about it; empty if there is no advice.
    pub help: *const c_char,
}

/// A diagnostic, together with the strings that it points to.
pub(crate) struct OwnedDiagnostic {
    view: Gs2Diagnostic,
    _strings: Vec<CString>,
}

impl OwnedDiagnostic {
    pub(crate) fn new(diagnostic: &Diagnostic, locator: &Locator<'_>) -> Self {
        let location = match diagnostic.place {
            Place::Text(span) => Some(locator.locate(span.start)),
            _ => None,
        };
        let help = diagnostic.help.as_deref().unwrap_or_default();
        let strings = Vec::from([diagnostic.code.name, &diagnostic.message, help].map(c_string));
        let view = Gs2Diagnostic {
            is_error: diagnostic.is_error(),
            line: location.map_or(0, |location| location.line),
            column: location.map_or(0, |location| location.column),
            code: strings[0].as_ptr(),
            message: strings[1].as_ptr(),
            help: strings[2].as_ptr(),
        };
        Self {
            view,
            _strings: strings,
        }
    }

    pub(crate) fn view(&self) -> &Gs2Diagnostic {
        &self.view
    }
}

/// Text with a NUL added. It has none inside: messages are escaped, and no literal can hold one.
pub(crate) fn c_string(text: impl AsRef<[u8]>) -> CString {
    CString::new(text.as_ref()).unwrap_or_default()
}
