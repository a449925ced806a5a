//! Decides where an expression needs parentheses.

use super::Printer;
use crate::syntax::{BinaryOp, ExprId, ExprKind, Grammar, Level, PrefixOp};

/// What stands around an expression.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// The loosest operator that it may have at its top.
    pub(super) loosest: Level,
    /// The operator after it, which a prefix operator at its end might take in.
    pub(super) next: Option<Level>,
    /// The binary operator that it is an operand of, and whether it is the right one.
    pub(super) parent: Option<(BinaryOp, bool)>,
}

impl Context {
    pub(super) const FREE: Self = Self {
        loosest: Level::Assignment,
        next: None,
        parent: None,
    };

    pub(super) fn before(level: Level) -> Self {
        Self {
            loosest: level,
            next: Some(level),
            parent: None,
        }
    }

    /// For the last operand of an expression that has this context.
    pub(super) fn last(self, loosest: Level) -> Self {
        Self {
            loosest,
            next: self.next,
            parent: None,
        }
    }
}

impl Printer<'_> {
    pub(super) fn needs_parentheses(&self, id: ExprId, context: Context) -> bool {
        let level = match self.tree[id].kind {
            _ if self.tree.is_parenthesized(id) => return true,
            ExprKind::Binary { op, .. } => {
                // Parentheses are kept where the compiler would warn about the grouping without them.
                let surprises = |(parent, is_right): (BinaryOp, bool)| {
                    op.expected_rank() < parent.expected_rank() + u8::from(is_right)
                        || Grammar::Official.splits(op, parent, is_right)
                };
                return op.level() < context.loosest || context.parent.is_some_and(surprises);
            }
            ExprKind::Logical { op, .. } => op.level(),
            ExprKind::Ternary { .. } => Level::Ternary,
            ExprKind::Assign { .. } => Level::Assignment,
            ExprKind::Postfix { .. } => Level::Postfix,
            // A closing `|` or `>` could be read as an operator.
            ExprKind::InRange { .. } if context.next > Some(Level::And) => return true,
            ExprKind::InRange { .. }
                if context.parent.is_some_and(|(parent, is_right)| {
                    Grammar::Official.splits(BinaryOp::In, parent, is_right)
                }) =>
            {
                return true;
            }
            ExprKind::InRange { .. } => Level::Equality,
            ExprKind::Prefix { op, .. } => return self.takes_in_next(op, context),
            ExprKind::Integer(..0) => return self.takes_in_next(PrefixOp::Negate, context),
            // After `=`, these end the assignment.
            ExprKind::Lambda(_) | ExprKind::NewObject { .. } | ExprKind::NewArray(_) => {
                return context.next.is_some();
            }
            ExprKind::Array(items) if items.is_empty() => return context.next.is_some(),
            ExprKind::Array(_)
            | ExprKind::String(_)
            | ExprKind::Cast { .. }
            | ExprKind::Integer(_)
            | ExprKind::Decimal(_) => return context.next == Some(Level::Suffix),
            _ => return false,
        };
        level < context.loosest
    }

    fn takes_in_next(&self, op: PrefixOp, context: Context) -> bool {
        let is_harmless = self.style.grammar == Grammar::Official
            && op == PrefixOp::Negate
            && matches!(
                context.parent,
                Some((BinaryOp::Multiply | BinaryOp::Divide, false))
            );
        context.next >= Some(Grammar::Reference.operand_level(op)) && !is_harmless
    }

    /// The context of a prefix operator's operand.
    pub(super) fn operand_context(
        &self,
        op: PrefixOp,
        operand: ExprId,
        context: Context,
    ) -> Context {
        let is_signed = matches!(
            self.tree[operand].kind,
            ExprKind::Integer(..0)
                | ExprKind::Prefix {
                    op: PrefixOp::Negate | PrefixOp::Step(_),
                    ..
                }
        );
        if is_signed && op != PrefixOp::Text && op != PrefixOp::Not {
            // Two signs in a row would be read as one token.
            return Context::before(Level::Suffix);
        }
        let is_tight = context.loosest >= Level::Postfix;
        let takes_product = self.style.grammar == Grammar::Reference
            && op == PrefixOp::Negate
            && !is_tight
            && self.is_plain_product(operand);
        context.last(if takes_product {
            Level::Product
        } else {
            Level::Postfix
        })
    }

    /// Whether an expression is a run of `*` and `/` that a sign before it would take in whole.
    fn is_plain_product(&self, mut id: ExprId) -> bool {
        while let ExprKind::Binary { op, left, .. } = self.tree[id].kind {
            match op {
                BinaryOp::Multiply | BinaryOp::Divide => id = left,
                _ => return op.level() != Level::Product,
            }
        }
        !matches!(
            self.tree[id].kind,
            ExprKind::Integer(..0) | ExprKind::Prefix { .. }
        )
    }
}
