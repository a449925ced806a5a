//! Source text: its tokens, its tree, the parser and the printer.

mod block;
mod grammar;
pub mod gs1;
mod lexer;
mod messages;
mod node;
mod operator;
mod parser;
mod printer;
mod symbols;
mod token;
mod tokens;
mod tree;
mod walk;

pub(crate) use grammar::Grammar;
pub(crate) use lexer::{is_decimal, is_keyword, is_name, is_word};
pub(crate) use messages::too_deep;
pub(crate) use node::*;
pub(crate) use operator::{BinaryOp, Cast, Level, LogicalOp, PrefixOp, RangeMode, Step};
pub(crate) use parser::parse;
pub(crate) use printer::{Printer, Style};
pub(crate) use symbols::{Symbol, Symbols};
pub(crate) use token::Kind;
pub(crate) use token::keywords;
pub(crate) use tokens::{Lexeme, tokens};
pub(crate) use tree::*;
pub(crate) use walk::{Node, Visit};
