//! Puts a statement's nodes back in the order of the text, with the parentheses they need.
//!
//! No table of precedences can say where the game needs parentheses, so this asks [`Grouping`].
//! A pair is left out if the order of the code stays the same without it, unless that would
//! mislead a reader who knows C, as in `(a & b) == c`.

use super::expand::MAX_TOKENS;
use super::grouping::Grouping;
use super::token::Rank;
use super::{Kind, Node, Token};
use crate::bytecode::Op;
use bytewright_core::Span;

/// A set of nodes, one bit for each.
type Nodes = u64;

/// Arranges one statement after another, and keeps its memory between them.
pub(super) struct Placer<'a> {
    nodes: &'a [Node<'a>],
    /// For each node, the nodes that it takes.
    operands: Vec<Vec<usize>>,
    tokens: Vec<Token<'a>>,
    /// The node that each token stands for; punctuation has none.
    origins: Vec<Option<usize>>,
    grouping: Grouping,
}

impl<'a> Placer<'a> {
    pub(super) fn new() -> Self {
        Self {
            nodes: &[],
            operands: Vec::new(),
            tokens: Vec::new(),
            origins: Vec::new(),
            grouping: Grouping::new(),
        }
    }

    /// The tokens of a statement of at most [`MAX_TOKENS`] nodes.
    pub(super) fn arrange(&mut self, nodes: &'a [Node<'a>]) -> Vec<Token<'a>> {
        self.nodes = nodes;
        let Some(root) = self.link() else {
            return Vec::new();
        };
        let (mut clarifying, mut equal_rank, mut all) = (0, 0, 0);
        for (parent, operands) in self.operands.iter().enumerate() {
            for (side, &operand) in operands.iter().enumerate() {
                let (outer, inner) = (nodes[parent].token.kind, nodes[operand].token.kind);
                if let Kind::Operator(op) = inner {
                    all |= 1 << operand;
                    equal_rank |=
                        Nodes::from(outer.rank() >= Some(Rank::of(op)) && !outer.is_function())
                            << operand;
                    clarifying |= Nodes::from(would_mislead(outer, op, side > 0)) << operand;
                }
            }
        }
        let candidates = [clarifying, clarifying | equal_rank, all];
        let mut wrapped = candidates
            .into_iter()
            .find(|&wrapped| self.keeps_order(root, wrapped))
            .unwrap_or(all);
        while let Some(fewer) = members(wrapped & !clarifying)
            .map(|node| wrapped & !(1 << node))
            .find(|&fewer| self.keeps_order(root, fewer))
        {
            wrapped = fewer;
        }
        self.write(root, wrapped);
        self.tokens.clone()
    }

    /// Finds the operands of each node, and gives the root. A store's target counts as its first.
    fn link(&mut self) -> Option<usize> {
        self.operands.clear();
        self.operands.resize(self.nodes.len(), Vec::new());
        let mut roots: Vec<usize> = Vec::new();
        for (at, node) in self.nodes.iter().enumerate() {
            if at > 0 && self.nodes[at - 1].token.kind.is_store() {
                self.operands[at - 1].insert(0, at);
                continue;
            }
            let first = match node.token.kind {
                Kind::Operator(op) => roots.len().saturating_sub(op.row().pops.len()),
                _ => roots.partition_point(|&root| root + usize::from(node.reach) < at),
            };
            self.operands[at] = roots.split_off(first);
            roots.push(at);
        }
        roots.pop()
    }

    /// Whether the game would emit the nodes as they are, with these of them in parentheses.
    fn keeps_order(&mut self, root: usize, wrapped: Nodes) -> bool {
        self.write(root, wrapped);
        if self.tokens.len() > MAX_TOKENS {
            return false;
        }
        self.grouping.group(&mut self.tokens);
        let emitted = self
            .grouping
            .order
            .iter()
            .map(|emitted| usize::from(emitted.position));
        let wanted = self
            .nodes
            .iter()
            .enumerate()
            .map(|(at, node)| (Some(at), node.token.kind));
        self.grouping.trap.is_none()
            && emitted
                .map(|at| (self.origins[at], self.tokens[at].kind))
                .eq(wanted)
    }

    fn write(&mut self, root: usize, wrapped: Nodes) {
        self.tokens.clear();
        self.origins.clear();
        self.expression(root, wrapped);
    }

    fn expression(&mut self, at: usize, wrapped: Nodes) {
        let kind = self.nodes[at].token.kind;
        let is_wrapped = wrapped & (1 << at) != 0 || self.is_misread_here(kind);
        if is_wrapped {
            self.punctuation(Kind::Open);
        }
        let is_infix =
            kind.is_store() || (matches!(kind, Kind::Operator(_)) && self.operands[at].len() == 2);
        let is_call = kind.is_function() && !matches!(kind, Kind::Return | Kind::Else);
        if is_infix {
            self.expression(self.operands[at][0], wrapped);
        }
        self.tokens.push(self.nodes[at].token);
        self.origins.push(Some(at));
        if is_call {
            self.punctuation(Kind::Open);
        }
        for number in usize::from(is_infix)..self.operands[at].len() {
            if is_call && number > 0 {
                self.punctuation(Kind::Comma);
            }
            self.expression(self.operands[at][number], wrapped);
        }
        for _ in 0..usize::from(is_call) + usize::from(is_wrapped) {
            self.punctuation(Kind::Close);
        }
    }

    /// Whether the lexer would join or split a minus sign if this token came next.
    fn is_misread_here(&self, kind: Kind) -> bool {
        let is_negative = match kind {
            Kind::Int(value) => value < 0,
            Kind::Float(bits) => f32::from_bits(bits).is_sign_negative(),
            Kind::FloatOne => false,
            Kind::Operator(Op::NEGATE) => {
                return self.tokens.last().is_none_or(|last| last.kind == kind);
            }
            _ => return false,
        };
        let ends_signs =
            |token: &Token<'_>| matches!(token.kind, Kind::Return | Kind::Operator(Op::MODULUS));
        match self.tokens.as_slice() {
            [.., before, last] if last.kind == Kind::Operator(Op::NEGATE) => {
                is_negative || !ends_signs(before)
            }
            [.., last] => is_negative && ends_signs(last),
            [] => false,
        }
    }

    fn punctuation(&mut self, kind: Kind) {
        self.tokens.push(Token {
            kind,
            text: b"",
            span: Span::default(),
        });
        self.origins.push(None);
    }
}

fn members(set: Nodes) -> impl Iterator<Item = u32> {
    (0..Nodes::BITS).filter(move |node| set & (1 << node) != 0)
}

/// Whether C would group `inner` differently if it stood bare as an operand of `outer`.
fn would_mislead(outer: Kind, inner: Op, is_right: bool) -> bool {
    let Kind::Operator(outer) = outer else {
        return false;
    };
    let regroups_freely = match outer {
        Op::ADD => true,
        Op::EQUALS | Op::LOGICALAND | Op::LOGICALOR | Op::BITWISEAND | Op::BITWISEOR => {
            inner == outer
        }
        _ => false,
    };
    let (outer, inner) = (c_precedence(outer), c_precedence(inner));
    inner < outer || (inner == outer && is_right && !regroups_freely)
}

fn c_precedence(op: Op) -> u8 {
    match op {
        Op::EQUALS => 0,
        Op::LOGICALOR => 1,
        Op::LOGICALAND => 2,
        Op::BITWISEOR => 3,
        Op::BITWISEAND => 4,
        Op::ISEQUAL | Op::ISNOTEQUAL => 5,
        Op::ISLESSER | Op::ISGREATER | Op::ISLESSEREQUAL | Op::ISGREATEREQUAL => 6,
        Op::BITWISELEFT | Op::BITWISERIGHT => 7,
        _ => 8 + Rank::of(op) as u8,
    }
}
