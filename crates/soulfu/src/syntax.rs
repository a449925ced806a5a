//! The source language: from bytes to a tree, and from a tree back to text.
//!
//! The game's compiler has no grammar. It reads a line at a time, replaces macros and variables
//! in the line's tokens, and sorts those tokens into the order in which it emits them. To give
//! its bytes, the stages here do the same, and [`grouping`] holds the rules for the sorting.

mod block;
mod defines;
mod expand;
mod grouping;
mod header;
mod lexer;
mod literal;
mod macros;
mod oddity;
mod parentheses;
mod parser;
mod printer;
mod source;
mod token;
mod tree;

pub(crate) use defines::{Defines, is_free_name};
pub(crate) use expand::{Expander, MAX_TOKENS, Usual};
pub(crate) use header::{Header, ShortText, assumed_headers, headers, type_named};
pub(crate) use lexer::operator_at;
pub(crate) use literal::{plain_string, short_number, string_token, string_value};
pub(crate) use macros::Macros;
pub(crate) use parser::{MAX_LEVEL, parse};
pub(crate) use printer::{Comment, print};
pub(crate) use source::{Line, Source, lines, margin_lines};
pub(crate) use token::{Kind, Rank, Token};
pub(crate) use tree::{Function, Node, Script, Statement};
