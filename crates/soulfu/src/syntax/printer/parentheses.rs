//! Puts a statement's nodes back in the order of the text, with the parentheses they need.
//!
//! No table of precedences can say where the game needs parentheses, so this asks [`Grouping`].
//! A pair is left out if the order of the code stays the same without it, unless that would
//! mislead a reader who knows C, as in `(a & b) == c`.

use crate::bytecode::Op;
use crate::syntax::grouping::Grouping;
use crate::syntax::{Kind, MAX_TOKENS, Node, Rank, Token};
use bytewright_core::Span;

/// A set of nodes, one bit for each.
type Nodes = u64;

/// Arranges one statement after another, and keeps its memory between them.
pub(super) struct Placer<'a> {
    nodes: &'a [Node<'a>],
    /// For each node, the nodes before it that it takes.
    operands: [Nodes; MAX_TOKENS],
    tokens: Vec<Token<'a>>,
    /// The node that each token stands for; punctuation has none.
    origins: Vec<Option<usize>>,
    grouping: Grouping,
}

impl<'a> Placer<'a> {
    pub(super) fn new() -> Self {
        Self {
            nodes: &[],
            operands: [0; _],
            tokens: Vec::new(),
            origins: Vec::new(),
            grouping: Grouping::new(),
        }
    }

    /// The tokens of a statement of at most [`MAX_TOKENS`] nodes.
    pub(super) fn arrange(&mut self, nodes: &'a [Node<'a>]) -> &[Token<'a>] {
        self.nodes = nodes;
        let Some(root) = self.link() else {
            return &[];
        };
        // Of the operations inside others: those that a reader needs in parentheses, those that
        // bind no tighter than their parent, and all of them.
        let (mut clarifying, mut loose, mut all) = (0, 0, 0);
        for (parent, node) in nodes.iter().enumerate() {
            let outer = node.token.kind;
            for (side, operand) in members(self.operands[parent]).enumerate() {
                if let Kind::Operator(op) = nodes[operand].token.kind {
                    let is_loose = outer.rank() >= Some(Rank::of(op)) && !outer.is_function();
                    let is_right = side > 0 || outer.is_store();
                    all |= 1 << operand;
                    loose |= Nodes::from(is_loose) << operand;
                    clarifying |= Nodes::from(would_mislead(outer, op, is_right)) << operand;
                }
            }
        }
        if all == clarifying {
            self.write(root, all);
        } else if !self.keeps_order(root, clarifying) {
            let wrapped = self.fewest(root, clarifying, [clarifying | loose, all]);
            self.write(root, wrapped);
        }
        &self.tokens
    }

    /// Starts from the first of two `candidates` that keeps the order, and drops each pair of
    /// parentheses that is neither needed for that nor `wanted`.
    fn fewest(&mut self, root: usize, wanted: Nodes, candidates: [Nodes; 2]) -> Nodes {
        let mut wrapped = candidates[usize::from(!self.keeps_order(root, candidates[0]))];
        while let Some(fewer) = members(wrapped & !wanted)
            .map(|node| wrapped & !(1 << node))
            .find(|&fewer| self.keeps_order(root, fewer))
        {
            wrapped = fewer;
        }
        wrapped
    }

    /// Finds the operands of each node, and gives the root. A store's target is none of them.
    fn link(&mut self) -> Option<usize> {
        let mut roots: Nodes = 0;
        for (at, node) in self.nodes.iter().enumerate() {
            self.operands[at] = 0;
            if at > 0 && self.nodes[at - 1].token.kind.is_store() {
                continue;
            }
            let first = match node.token.kind {
                Kind::Operator(op) => (0..op.row().pops.len()).fold(at, |first, _| {
                    last_member(roots & !(Nodes::MAX << first)).unwrap_or(first)
                }),
                _ => at - usize::from(node.reach),
            };
            self.operands[at] = roots & Nodes::MAX << first;
            roots = roots & !self.operands[at] | 1 << at;
        }
        last_member(roots)
    }

    /// Writes the tokens with the `wrapped` nodes in parentheses, and says whether the game would
    /// emit them in the order of the nodes.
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
        let is_call = kind.is_function() && !matches!(kind, Kind::Return | Kind::Else);
        let is_binary = matches!(kind, Kind::Operator(_)) && self.operands[at].count_ones() == 2;
        let mut operands = members(self.operands[at]);
        if kind.is_store() {
            self.expression(at + 1, wrapped);
        } else if is_binary && let Some(left) = operands.next() {
            self.expression(left, wrapped);
        }
        self.tokens.push(self.nodes[at].token);
        self.origins.push(Some(at));
        if is_call {
            self.punctuation(Kind::Open);
        }
        for (number, operand) in operands.enumerate() {
            if is_call && number > 0 {
                self.punctuation(Kind::Comma);
            }
            self.expression(operand, wrapped);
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

fn members(mut set: Nodes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(first)
    })
}

fn last_member(set: Nodes) -> Option<usize> {
    set.checked_ilog2().map(|last| last as usize)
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
