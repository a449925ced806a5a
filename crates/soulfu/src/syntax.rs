//! The source language: from bytes to a tree, and from a tree back to text.
//!
//! The game's compiler has no grammar. It reads a line at a time, replaces macros and variables
//! in the line's tokens, and sorts those tokens into the order in which it emits them. To give
//! its bytes, the stages here do the same, and [`grouping`] holds the rules for the sorting.

mod defines;
mod expand;
mod grouping;
mod header;
mod lexer;
mod literal;
mod macros;
mod oddity;
mod parser;
mod source;
mod token;
mod tree;

pub(crate) use defines::Defines;
pub(crate) use expand::Expander;
pub(crate) use header::{Header, assumed_headers, headers};
pub(crate) use literal::string_value;
pub(crate) use macros::Macros;
pub(crate) use parser::parse;
pub(crate) use source::{Line, Source, lines};
pub(crate) use token::{Kind, Token};
pub(crate) use tree::{Function, Node, Script, Statement};
