//! One finding about a script.

use crate::Span;
use std::fmt;

/// Whether a finding stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The input cannot be used as it is.
    Error,
    /// The input can be used, but probably does not do what was meant.
    Warning,
}

/// A kind of finding.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Code {
    /// The stable name, such as `missing-semicolon`.
    pub name: &'static str,
    /// The severity of every finding of this kind.
    pub severity: Severity,
    /// One sentence that explains the kind.
    pub summary: &'static str,
}

impl Code {
    #[doc(hidden)]
    pub const fn new(name: &'static str, severity: Severity, summary: &'static str) -> Self {
        Self {
            name,
            severity,
            summary,
        }
    }
}

/// Where a finding is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Place {
    /// The file as a whole.
    File,
    /// A range of source or assembly text.
    Text(Span),
    /// A byte offset in bytecode or in an archive.
    Byte(u32),
    /// An instruction in bytecode.
    Instruction {
        /// Its byte offset in the file.
        offset: u32,
        /// Its index in the code, counted from 0.
        index: u32,
        /// The function that holds it, or `None` for top-level code.
        function: Option<String>,
    },
}

/// A second place in the same text that explains a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Related {
    /// The place.
    pub span: Span,
    /// What is there.
    pub message: String,
}

/// An edit that would mend a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The text to replace; empty for an insertion.
    pub span: Span,
    /// What to put there.
    pub replacement: String,
}

/// One finding. Text quoted from the input is already escaped, so messages are safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The kind, which also gives the severity.
    pub code: &'static Code,
    /// What is wrong.
    pub message: String,
    /// Where it is.
    pub place: Place,
    /// Another place that explains it.
    pub related: Option<Related>,
    /// What to do about it.
    pub help: Option<String>,
    /// The edit that `help` describes.
    pub fix: Option<Fix>,
}

impl Diagnostic {
    /// Whether the finding stops the work.
    pub fn is_error(&self) -> bool {
        self.code.severity == Severity::Error
    }
}

/// `error[code]: message`, without the place.
impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.is_error() { "error" } else { "warning" };
        write!(out, "{severity}[{}]: {}", self.code.name, self.message)
    }
}

impl std::error::Error for Diagnostic {}

// Only the format crates make diagnostics.
#[doc(hidden)]
impl Diagnostic {
    #[cold]
    pub fn new(code: &'static Code, place: Place, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            place,
            related: None,
            help: None,
            fix: None,
        }
    }

    pub fn at(code: &'static Code, span: Span, message: impl Into<String>) -> Self {
        Self::new(code, Place::Text(span), message)
    }

    #[must_use]
    pub fn with_related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related = Some(Related {
            span,
            message: message.into(),
        });
        self
    }

    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    #[must_use]
    pub fn with_fix(
        mut self,
        help: impl Into<String>,
        span: Span,
        replacement: impl Into<String>,
    ) -> Self {
        self.fix = Some(Fix {
            span,
            replacement: replacement.into(),
        });
        self.with_help(help)
    }
}
