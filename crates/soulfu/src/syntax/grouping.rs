//! The game's rules for putting a line's tokens in the order of their code.
//!
//! They stand in for a grammar, and they are odd. A run of tokens, at first the whole line, is
//! ordered like this:
//!
//! 1. Parentheses at both ends are dropped, *even if they are not a pair*. So `(a + b) * (c)`
//!    becomes `a + b) * (c`, and a run need not be balanced.
//! 2. The *outer* tokens are those inside the fewest parentheses. If all are operands, they are
//!    emitted as they stand, and any operators between them are applied as in rule 3.
//! 3. A run is *flat* if it has no `(` and its outer operators are all of one rank. Then every
//!    operator in it, outer or not, is applied from left to right.
//! 4. Any other run is split at its loosest outer token, and each part is ordered in the same
//!    way. Among `* / %` that is the last one, but among other equals it is the first.
//! 5. Splitting at the first `-` of `a - b + (c)` would subtract `c`. To make up for that, the
//!    outer `+` and `-` after a split at `-` change places: it is compiled as `a - (b - c)`.
//!
//! So operators of one rank group to the left in `a && b || c`, and to the right in
//! `a > 0 && b || c`. And rules 1 and 3 together can lose a group: in `(a + b * c) * 2 + (d)` the
//! run `a + b * c) * 2` is flat, which makes it `((a + b) * c) * 2`.

use super::expand::MAX_TOKENS;
use super::token::Rank;
use super::{Kind, Token};
use crate::bytecode::Op;
use std::ops::Range;

/// The key of a parenthesis, which is never an outer token.
const PARENTHESIS: u16 = u16::MAX;

/// A key holds the rank in its low bits, and above them the depth in parentheses.
const RANK_BITS: u16 = 4;

/// A token that gives code.
#[derive(Clone, Copy, Debug)]
pub(super) struct Emitted {
    /// Its index in the line.
    pub(super) position: u8,
    /// For a function, how many tokens its arguments emitted.
    pub(super) reach: u8,
}

/// A way in which a run comes out wrong, with the index of the operator that suffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trap {
    /// It should have bound more tightly than the operator before it.
    LostGroup(usize),
    /// It is emitted before the operand to its right.
    EarlyOperator(usize),
    /// It stands left of another operator of its rank, but runs after that.
    Regrouped(usize),
}

/// Orders lines. It is kept between them to reuse its memory.
pub(super) struct Grouping {
    /// For each token, a number that is least for the loosest of the outer tokens.
    keys: [u16; MAX_TOKENS],
    /// A bit for each `(`.
    opens: u64,
    /// A bit for each token that was emitted or needs no code.
    done: u64,
    pub(super) order: Vec<Emitted>,
    pub(super) trap: Option<Trap>,
}

impl Grouping {
    pub(super) fn new() -> Self {
        Self {
            keys: [0; MAX_TOKENS],
            opens: 0,
            done: 0,
            order: Vec::with_capacity(MAX_TOKENS),
            trap: None,
        }
    }

    /// Orders at most [`MAX_TOKENS`] tokens. A `-` may become a negation or, by rule 5, a `+`.
    /// Gives whether there are as many `(` as `)`.
    pub(super) fn group(&mut self, tokens: &mut [Token<'_>]) -> bool {
        (self.opens, self.done, self.trap) = (0, 0, None);
        self.order.clear();
        let is_balanced = self.assign_keys(tokens);
        self.run(tokens, 0..tokens.len());
        is_balanced
    }

    /// The indexes of the tokens that should have given code and did not.
    pub(super) fn lost(&self, token_count: usize) -> impl Iterator<Item = usize> {
        (self.done.trailing_ones() as usize..token_count).filter(|at| self.done & (1 << at) == 0)
    }

    fn assign_keys(&mut self, tokens: &mut [Token<'_>]) -> bool {
        let outermost = MAX_TOKENS as u16;
        let mut depth = outermost;
        let mut after_value = true;
        for (at, (token, key)) in tokens.iter_mut().zip(&mut self.keys).enumerate() {
            let rank = match token.kind {
                Kind::Open | Kind::Close => {
                    after_value = token.kind == Kind::Close;
                    depth = if after_value { depth - 1 } else { depth + 1 };
                    self.opens |= u64::from(!after_value) << at;
                    self.done |= 1 << at;
                    *key = PARENTHESIS;
                    continue;
                }
                Kind::Comma => {
                    self.done |= 1 << at;
                    Rank::Comma
                }
                Kind::Operator(Op::SUBTRACT | Op::NEGATE) => {
                    let op = if after_value {
                        Op::SUBTRACT
                    } else {
                        Op::NEGATE
                    };
                    token.kind = Kind::Operator(op);
                    Rank::of(op)
                }
                kind => kind.rank().unwrap_or(Rank::Operand),
            };
            after_value = rank == Rank::Operand;
            *key = depth << RANK_BITS | rank as u16;
        }
        depth == outermost
    }

    #[inline(always)]
    fn run(&mut self, tokens: &mut [Token<'_>], run: Range<usize>) {
        match run.len() {
            0 => {}
            // Most runs are one token, and all the rules come to the same for it.
            1 if self.done & (1 << run.start) == 0 => self.emit(run.start, 0),
            _ => self.long_run(tokens, run),
        }
    }

    fn long_run(&mut self, tokens: &mut [Token<'_>], mut run: Range<usize>) {
        while run.len() >= 2
            && tokens[run.start].kind == Kind::Open
            && tokens[run.end - 1].kind == Kind::Close
        {
            run = run.start + 1..run.end - 1;
        }
        let keys = &self.keys[run.clone()];
        let (mut loosest, mut first) = (PARENTHESIS, 0);
        for (at, &key) in keys.iter().enumerate() {
            if key < loosest {
                (loosest, first) = (key, at);
            }
        }
        if loosest == PARENTHESIS {
            return;
        }
        let outer_operand = loosest >> RANK_BITS << RANK_BITS | Rank::Operand as u16;
        let is_flat = || {
            let opens = self.opens >> run.start << (MAX_TOKENS - run.len());
            opens == 0
                && keys
                    .iter()
                    .all(|&key| key == loosest || key >= outer_operand)
        };
        let at = run.start + first;
        match tokens[at].kind.rank().unwrap_or(Rank::Operand) {
            Rank::Operand => self.flat(tokens, run, true),
            rank @ (Rank::Assignment | Rank::Comma | Rank::Function) => {
                self.split(tokens, run, at, rank)
            }
            _ if is_flat() => self.flat(tokens, run, false),
            Rank::Product => {
                let last = run.start
                    + keys
                        .iter()
                        .rposition(|&key| key == loosest)
                        .unwrap_or(first);
                self.split(tokens, run, last, Rank::Product);
            }
            rank => self.split(tokens, run, at, rank),
        }
    }

    #[inline]
    fn split(&mut self, tokens: &mut [Token<'_>], run: Range<usize>, at: usize, rank: Rank) {
        let (left, right) = (run.start..at, at + 1..run.end);
        if matches!(rank, Rank::Assignment | Rank::Function | Rank::Prefix) {
            let before = self.order.len();
            self.run(tokens, right);
            self.emit(at, self.order.len() - before);
            if rank != Rank::Prefix {
                self.run(tokens, left);
            }
            return;
        }
        if tokens[at].kind == Kind::Operator(Op::SUBTRACT) {
            for other in right
                .clone()
                .filter(|&other| self.keys[other] == self.keys[at])
            {
                let is_add = tokens[other].kind == Kind::Operator(Op::ADD);
                tokens[other].kind = Kind::Operator(if is_add { Op::SUBTRACT } else { Op::ADD });
            }
        }
        if matches!(rank, Rank::Bitwise | Rank::Logical) {
            self.check_regrouping(tokens, at, right.clone());
        }
        self.run(tokens, left);
        self.run(tokens, right);
        if rank != Rank::Comma {
            self.emit(at, 0);
        }
    }

    /// Grouping to the right does no harm in a chain of one associative operator, nor after a
    /// `||`, where C does the same.
    fn check_regrouping(&mut self, tokens: &[Token<'_>], at: usize, right: Range<usize>) {
        let mut later = right.filter(|&other| self.keys[other] == self.keys[at]);
        let is_harmful = match tokens[at].kind {
            Kind::Operator(Op::LOGICALOR) => false,
            Kind::Operator(Op::BITWISELEFT | Op::BITWISERIGHT) => later.next().is_some(),
            first => later.any(|other| tokens[other].kind != first),
        };
        if is_harmful {
            self.trap.get_or_insert(Trap::Regrouped(at));
        }
    }

    /// Applies each operator to its neighbours. Other operands are lost, unless `keeps_operands`.
    fn flat(&mut self, tokens: &[Token<'_>], run: Range<usize>, keeps_operands: bool) {
        let mut previous = PARENTHESIS;
        for at in run.clone() {
            let Kind::Operator(op) = tokens[at].kind else {
                if keeps_operands {
                    self.emit_operand(tokens, at);
                }
                if tokens[at].kind == Kind::Open {
                    previous = PARENTHESIS;
                }
                continue;
            };
            let (key, has_left, has_right) = (self.keys[at], at > run.start, at + 1 < run.end);
            if key > previous {
                self.trap = Some(Trap::LostGroup(at));
            }
            previous = key;
            if Rank::of(op) == Rank::Step {
                self.emit(at, 0);
                if has_left {
                    self.emit_operand(tokens, at - 1);
                }
                continue;
            }
            if has_left {
                self.emit_operand(tokens, at - 1);
            }
            if has_right && !tokens[at + 1].kind.is_operand() {
                self.trap.get_or_insert(Trap::EarlyOperator(at));
            } else if has_right {
                self.emit_operand(tokens, at + 1);
            }
            self.emit(at, 0);
        }
    }

    /// Emits a token if it is an operand that has not been emitted yet.
    #[inline]
    fn emit_operand(&mut self, tokens: &[Token<'_>], at: usize) {
        if tokens[at].kind.is_operand() && self.done & (1 << at) == 0 {
            self.emit(at, 0);
        }
    }

    #[inline]
    fn emit(&mut self, at: usize, reach: usize) {
        self.done |= 1 << at;
        self.order.push(Emitted {
            position: at as u8,
            reach: reach as u8,
        });
    }
}
