//! The syntax tree. It is flat: blocks are levels, and expressions are in postfix order.

use super::{Kind, Token};
use crate::bytecode::{Type, Variable};
use bytewright_core::Span;
use std::ops::Range;

#[derive(Debug, Default)]
pub(crate) struct Script<'a> {
    pub(crate) functions: Vec<Function<'a>>,
    /// The statements of all functions. The compiler is done with each at once, and keeps none.
    pub(crate) statements: Vec<Statement>,
    /// The nodes of all statements.
    pub(crate) nodes: Vec<Node<'a>>,
    /// The level of the last line, be it only a comment. Blocks that reach deeper stay open.
    pub(crate) last_level: u32,
}

#[derive(Debug)]
pub(crate) struct Function<'a> {
    pub(crate) name: &'a [u8],
    /// Where the name stands.
    pub(crate) span: Span,
    pub(crate) result: Type,
    /// The parameters, then the declared variables.
    pub(crate) variables: Vec<(&'a [u8], Variable)>,
    pub(crate) parameter_count: usize,
    /// The first variable whose name is none, such as the `=` of an initialiser.
    pub(crate) odd_name: Option<Span>,
    pub(crate) statements: Range<usize>,
}

/// One line of code.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub(crate) level: u32,
    pub(crate) span: Span,
    /// Its first token. Only an `if`, `while` or `else` in that place opens a block.
    pub(crate) first: Kind,
    /// The nodes that give code, in the order of that code.
    pub(crate) nodes: Range<usize>,
    /// How many more nodes follow those, for tokens that grouping lost.
    pub(crate) lost: u8,
    /// Whether the parser reported an error in it.
    pub(crate) is_broken: bool,
}

/// A token in its place in postfix order. The target of a store comes after the store.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<'a> {
    pub(crate) token: Token<'a>,
    /// The token's index in its line.
    pub(crate) position: u8,
    /// For a function, how many of the nodes before it are its arguments and their parts.
    pub(crate) reach: u8,
}

impl<'a> Script<'a> {
    /// The nodes of a statement that give code.
    pub(crate) fn emitted(&self, statement: &Statement) -> &[Node<'a>] {
        &self.nodes[statement.nodes.clone()]
    }

    /// The nodes of a statement that give code, then those that were lost.
    pub(crate) fn written(&self, statement: &Statement) -> &[Node<'a>] {
        &self.nodes[statement.nodes.start..statement.nodes.end + usize::from(statement.lost)]
    }
}
