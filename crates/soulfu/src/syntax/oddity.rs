//! What can be wrong with a token, and what to say about it.

use super::expand::MAX_TOKENS;
use super::literal::MAX_TOKEN_BYTES;
use crate::codes;
use bytewright_core::{Diagnostic, Span};

/// Something that the game reads otherwise than it looks, or cannot read at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Oddity {
    UnclosedString,
    LongString,
    NulInString,
    LongWord,
    CutNumber,
    CutLocal,
    CutMacro,
    CutLine,
    IgnoredProperty,
    DeclaredProperty,
    StaleSlash,
}

impl Oddity {
    #[cold]
    pub(super) fn diagnostic(self, span: Span) -> Diagnostic {
        let at = |code, message: &str| Diagnostic::at(code, span, message);
        match self {
            Self::UnclosedString => {
                at(codes::BAD_STRING, "this string is never closed").with_help(r#"end it with `"` on the same line"#)
            }
            Self::LongString => at(codes::BAD_STRING, &format!("a string holds at most {} bytes", MAX_TOKEN_BYTES - 2))
                .with_help("join shorter strings with `StringAppend`"),
            Self::NulInString => at(codes::BAD_STRING, "a string cannot hold the byte 0, which would end it"),
            Self::LongWord => at(codes::LONG_WORD, &format!("a name or number holds at most {MAX_TOKEN_BYTES} characters")),
            Self::CutNumber => at(codes::IGNORED_TEXT, "only a part of this number counts, so it has another value")
                .with_help("an int is decimal and fits 32 bits; a float has one dot"),
            Self::CutLocal => at(codes::IGNORED_TEXT, "this is read as a local's number, such as `I1`, and the rest is ignored")
                .with_help("declare it, if it is meant to be a variable"),
            Self::CutMacro => at(codes::IGNORED_TEXT, &format!("only the first {MAX_TOKEN_BYTES} characters of this macro's body count")),
            Self::CutLine => at(codes::IGNORED_TEXT, &format!("the line is dropped from here on: only {MAX_TOKENS} tokens count"))
                .with_help("compute a part of it in a statement of its own"),
            Self::IgnoredProperty => at(codes::IGNORED_PROPERTY, "the property is ignored, so this is just the variable itself")
                .with_help("a property needs a declared int variable before the dot"),
            Self::DeclaredProperty => at(codes::ODD_VARIABLE, "this is a variable here, not a property, because it was declared as one").with_help("remove it, or the macro that stands for it, from the declarations"),
Self::StaleSlash => at(codes::STALE_SLASH, "this `/` starts a comment instead of dividing, so the rest is ignored")
                .with_help("the game remembers a `//` or `\"/` at this token position of an earlier line; put that comment on a line of its own"),
        }
    }
}
