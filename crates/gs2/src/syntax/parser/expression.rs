//! Operators. Runs of one precedence are read in loops, so only real nesting uses the stack.

use super::{Parser, Result};
use crate::defect::Defect;
use crate::syntax::grammar::Rank;
use crate::syntax::operator::Infix;
use crate::syntax::token::Kind;
use crate::syntax::{BinaryOp, ExprId, ExprKind, Grammar, Level, PrefixOp, RangeMode};
use bytewright_core::{Span, limits};

/// Each ever tighter operator of `a || b && c == (…)` takes stack too, though it is no level of nesting.
const MOST_OPEN_OPERATORS: usize = 4 * limits::NESTING;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<ExprId> {
        self.operators_from(Level::Assignment.rank())
    }

    /// An expression with no operator looser than `loosest`.
    fn operators_from(&mut self, loosest: Rank) -> Result<ExprId> {
        let left = self.operand()?;
        self.continue_from(left, loosest)
    }

    fn tighter_than(&mut self, rank: Rank) -> Result<ExprId> {
        if self.open_operators >= MOST_OPEN_OPERATORS {
            return Err(self.give_up_too_deep());
        }
        self.open_operators += 1;
        let operand = self.operators_from(rank + 1);
        self.open_operators -= 1;
        operand
    }

    /// What the token at hand does after an operand, and how tightly it binds there.
    fn infix(&self) -> Option<(Infix, Rank)> {
        let (infix, level) = self.kind().infix()?;
        Some((infix, self.tree.grammar.infix_rank(infix, level)))
    }

    /// Applies the operators after `left`, down to the rank `loosest`.
    #[inline(always)]
    pub(super) fn continue_from(&mut self, mut left: ExprId, loosest: Rank) -> Result<ExprId> {
        while let Some((infix, rank)) = self.infix() {
            if rank < loosest
                || (self.open_ranges > 0
                    && self.closes_range()
                    && !matches!(self.peek(1).kind, Kind::Plus | Kind::New | Kind::Function))
            {
                break;
            }
            left = self.apply(infix, rank, left)?;
        }
        Ok(left)
    }

    /// Reads the operator at hand and whatever it takes on its right.
    fn apply(&mut self, infix: Infix, rank: Rank, left: ExprId) -> Result<ExprId> {
        let start = self.tree[left].span.start;
        self.advance();
        let kind = match infix {
            Infix::Binary(BinaryOp::In) if matches!(self.kind(), Kind::Bar | Kind::Less) => {
                self.nested(|parser| parser.range(left))?
            }
            Infix::Binary(op @ (BinaryOp::Divide | BinaryOp::Modulo | BinaryOp::Power))
                if self.at(Kind::Minus) && self.tree.grammar == Grammar::Reference =>
            {
                ExprKind::Binary {
                    op,
                    left,
                    right: self.negation(true)?,
                }
            }
            Infix::Binary(op) => ExprKind::Binary {
                op,
                left,
                right: self.tighter_than(rank)?,
            },
            Infix::Logical(op) => ExprKind::Logical {
                op,
                left,
                right: self.tighter_than(rank)?,
            },
            Infix::Postfix(step) => ExprKind::Postfix {
                step,
                operand: left,
            },
            Infix::Assign(op) => ExprKind::Assign {
                op,
                target: left,
                value: self.assigned_value(op.is_none())?,
                in_test: false,
            },
            Infix::Ternary => return self.ternary(left),
        };
        Ok(self.expr(kind, start))
    }

    fn assigned_value(&mut self, is_plain: bool) -> Result<ExprId> {
        self.assignments += u32::from(is_plain);
        let first = self.operand()?;
        // These end the assignment, so that an operator after them takes all of it as its operand.
        let is_whole_value = match self.tree[first].kind {
            ExprKind::Lambda(_) | ExprKind::NewObject { .. } | ExprKind::NewArray(_) => true,
            ExprKind::Array(items) => items.is_empty(),
            _ => false,
        };
        if is_plain && is_whole_value && !self.tree.is_parenthesized(first) {
            return Ok(first);
        }
        let value = self.continue_from(first, Level::Ternary.rank())?;
        match self.kind().infix() {
            Some((Infix::Assign(_), _)) => {
                self.nested(|parser| parser.continue_from(value, Level::Assignment.rank()))
            }
            _ => Ok(value),
        }
    }

    /// The rest of `a ? b : c ? d : e`, after its first `?`.
    fn ternary(&mut self, mut condition: ExprId) -> Result<ExprId> {
        let mut choices = Vec::new();
        let last = loop {
            choices.push((condition, self.nested(Self::expression)?));
            self.expect(Kind::Colon, ":")?;
            condition = self.tighter_than(Level::Ternary.rank())?;
            if !self.at(Kind::Question)
                || self
                    .lexer
                    .defects
                    .apply(Defect::TernaryGroupsLeft, self.lexer.token.span)
            {
                break condition;
            }
            self.advance();
        };
        Ok(choices
            .into_iter()
            .rfold(last, |otherwise, (condition, then)| {
                self.expr(
                    ExprKind::Ternary {
                        condition,
                        then,
                        otherwise,
                    },
                    self.tree[condition].span.start,
                )
            }))
    }

    /// `|low, high|` after `in`, where `<` and `>` leave an end out.
    fn range(&mut self, value: ExprId) -> Result<ExprKind> {
        let excludes_low = self.bump().kind == Kind::Less;
        let low = self.expression()?;
        self.expect(Kind::Comma, ",")?;
        self.open_ranges += 1;
        let high = self.upper_bound(excludes_low);
        self.open_ranges -= 1;
        let high = high?;
        let excludes_high = self.eat(Kind::Greater);
        if !excludes_high {
            self.expect(Kind::Bar, if excludes_low { ">" } else { "|" })?;
        }
        Ok(ExprKind::InRange {
            value,
            low,
            high,
            mode: RangeMode {
                excludes_low,
                excludes_high,
            },
        })
    }

    fn upper_bound(&mut self, excludes_low: bool) -> Result<ExprId> {
        let mut high = self.operand()?;
        while let Some((infix, rank)) = self.infix() {
            if self.closes_range()
                || (excludes_low && self.at(Kind::Greater) && self.peek(1).kind.is_concatenation())
            {
                break;
            }
            high = self.apply(infix, rank, high)?;
        }
        Ok(high)
    }

    /// Whether the token at hand is a `|` or `>` that no operand follows.
    fn closes_range(&mut self) -> bool {
        matches!(self.kind(), Kind::Bar | Kind::Greater)
            && !self.peek(1).kind.starts_classic_expression()
    }

    /// A prefix operator other than `-`, with its operand.
    pub(super) fn prefixed(&mut self, op: PrefixOp) -> Result<ExprId> {
        let start = self.bump().span.start;
        let operand =
            self.prefix_operand(self.tree.grammar.operand_level(op), op != PrefixOp::Text)?;
        Ok(self.expr(ExprKind::Prefix { op, operand }, start))
    }

    fn prefix_operand(&mut self, loosest: Level, is_tight: bool) -> Result<ExprId> {
        match self.kind() {
            Kind::Minus if is_tight => self.nested(|parser| parser.negation(true)),
            // The parentheses count as the level of nesting.
            Kind::OpenParen if loosest == Level::Postfix => self.operators_from(loosest.rank()),
            _ => self.nested(|parser| parser.operators_from(loosest.rank())),
        }
    }

    /// `-` and its operand. In the reference's grammar that takes in the powers after it, and also the products and quotients
    /// where this gives the same number, as the reference's bytes are then right. It does not
    /// where the sign `is_tight`ly bound: after `/`, `%`, `^` or another prefix operator.
    pub(super) fn negation(&mut self, is_tight: bool) -> Result<ExprId> {
        let start = self.bump().span.start;
        let mut operand = self.prefix_operand(Level::Postfix, is_tight)?;
        while let Some((infix @ Infix::Binary(op), Level::Product)) = self.kind().infix()
            && self.tree.grammar == Grammar::Reference
        {
            let changes_value = op == BinaryOp::Modulo || (is_tight && op != BinaryOp::Power);
            if changes_value
                && !self.lexer.defects.apply(
                    Defect::LooseNegation,
                    Span {
                        start,
                        end: start + 1,
                    },
                )
            {
                break;
            }
            operand = self.nested(|parser| parser.apply(infix, Level::Product.rank(), operand))?;
        }
        Ok(self.expr(
            ExprKind::Prefix {
                op: PrefixOp::Negate,
                operand,
            },
            start,
        ))
    }

    /// The test of an `if` or a `while`, where `=` compares.
    pub(super) fn test(&mut self) -> Result<ExprId> {
        let earlier = self.assignments;
        let test = self.expression()?;
        if self.assignments > earlier {
            self.mark_assignments(test);
        }
        Ok(test)
    }

    fn mark_assignments(&mut self, test: ExprId) {
        for assignment in self.tree.assignments_in_test(test) {
            if let ExprKind::Assign { in_test, .. } = &mut self.tree[assignment.id].kind {
                *in_test = true;
            }
        }
    }
}
