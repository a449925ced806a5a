//! The source language: from bytes to a tree, and from a tree back to text.
//!
//! The game's compiler has no grammar. It reads a line at a time, replaces macros and variables
//! in the line's tokens, and sorts those tokens into the order in which it emits them. To give
//! its bytes, the stages here do the same, and [`grouping`] holds the rules for the sorting.

mod defines;
mod directives;
mod expand;
mod grouping;
mod header;
mod lexer;
mod literal;
mod macros;
mod messages;
mod parser;
mod printer;
mod slashes;
mod source;
mod strings;
mod token;
mod tree;
mod vector;

pub(crate) use defines::Defines;
pub(crate) use directives::check_directives;
pub(crate) use expand::{Expander, MAX_TOKENS, Usual};
pub(crate) use header::{Header, ShortText, assumed_headers, function_names, headers, type_named};
pub(crate) use lexer::{Lexer, Shape, operator_at};
pub(crate) use literal::{is_reserved, plain_string, short_number, string_token, string_value};
pub(crate) use macros::{Macros, macro_text};
pub(crate) use parser::{MAX_LEVEL, Parsed, Parser};
pub(crate) use printer::{Comment, print};
pub use source::looks_like;
pub(crate) use source::{Line, Source, line_ranges, margin_lines};
pub(crate) use strings::listed_strings;
pub(crate) use token::{Kind, Rank, Token};
pub(crate) use tree::{Function, Node, Script, Statement};

/// A script with more lines of code, or more names, operands and operators, cannot fit a RUN
/// file. Reading stops there, so that time and memory stay bounded.
const MAX_PARTS: usize = 4 * crate::bytecode::MAX_FILE_BYTES;
