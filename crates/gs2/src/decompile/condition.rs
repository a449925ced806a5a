//! Keeps the assignments in a test from being read as comparisons.

use super::Dialect;
use super::lifter::Lifter;
use super::operands::Value;
use crate::bytecode::Op;
use crate::syntax::{BinaryOp, Cast, ExprId, ExprKind, PrefixOp};

impl Lifter<'_> {
    pub(super) fn test_condition(&mut self, value: Value) -> ExprId {
        let condition = self.claim_condition(value);
        self.shield_assignments(condition)
    }

    /// In the test of an `if` or `while`, `=` compares. This rewrites a test so that the
    /// assignments in it still assign.
    pub(super) fn shield_assignments(&mut self, test: ExprId) -> ExprId {
        if self.dialect == Dialect::Reference {
            return test;
        }
        for exposed in self.tree.assignments_in_test(test) {
            let operand = self.expr(self.tree[exposed.id].kind);
            let (node, kind) = match exposed
                .parent
                .map(|parent| (parent, self.tree[parent].kind))
            {
                // Whatever stands right of a comparing `=` is left alone.
                Some((
                    parent,
                    ExprKind::Binary {
                        op: BinaryOp::Equal,
                        left,
                        right,
                    },
                )) if right == exposed.id && self.tree.assignments_in_test(left).is_empty() => (
                    parent,
                    ExprKind::Assign {
                        op: None,
                        target: left,
                        value: right,
                        in_test: true,
                    },
                ),
                Some((_, ExprKind::Binary { op, .. }))
                    if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual | BinaryOp::In)
                        || op.opcode() == Op::JOIN =>
                {
                    (exposed.id, self.first_of_array(operand))
                }
                Some((
                    _,
                    ExprKind::Prefix {
                        op: PrefixOp::Text, ..
                    },
                )) => (exposed.id, self.first_of_array(operand)),
                _ => (
                    exposed.id,
                    ExprKind::Cast {
                        cast: Cast::Float,
                        operand,
                    },
                ),
            };
            self.tree[node].kind = kind;
        }
        test
    }

    /// `{value}[0]`, which is the value with its type kept.
    fn first_of_array(&mut self, value: ExprId) -> ExprKind {
        let (items, zero) = (
            self.tree.add_list(&[value]),
            self.expr(ExprKind::Integer(0)),
        );
        ExprKind::Index {
            object: self.expr(ExprKind::Array(items)),
            indices: self.tree.add_list(&[zero]),
        }
    }
}
