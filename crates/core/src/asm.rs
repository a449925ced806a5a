//! The line syntax that both assembly languages share.
//!
//! ```text
//! .directive "text" 5
//! label:
//!   001a  a0 1d | MNEMONIC operand, operand ; comment
//! ```
//!
//! Hex digits and spaces up to a `|` are annotation, and commas count as spaces.

mod line;
mod token;

pub use line::{Line, lines, unknown_name};
pub use token::{Token, TokenKind, tokens};

use crate::SourceText;

/// The name after `.format`, if that is the first thing in the text.
pub fn format_name<'a>(text: &'a SourceText<'_>) -> Option<&'a [u8]> {
    // Source is ruled out by its first byte, which spares reading a line of it.
    let start = text.bytes()[text.start()..].trim_ascii_start().first();
    start.filter(|byte| matches!(byte, b'.' | b';'))?;
    let mut first = lines(text).next()?;
    (first.head.text == b".format")
        .then(|| first.operand("a format name").ok())?
        .map(|name| name.text)
}
