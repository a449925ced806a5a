//! Joins conditional jumps into `&&` and `||`.

use super::Builder;
use super::branches::Test;
use super::nodes::{Logic, Value};
use super::stack::{FrameKind, Item, ItemKind};
use crate::bytecode::Op;
use crate::generate::Need;
use crate::generate::reference::Type;
use crate::syntax::{ExprKind, LogicalOp};

/// How many open tests are searched for one that the jump at hand ends.
pub(super) const MOST_TESTS_SEARCHED: usize = 16;

impl Builder<'_> {
    /// Joins `value` to the test before it, if the jump at hand shows that they are one expression.
    pub(super) fn with_operator_before(
        &mut self,
        value: Value,
        op: Op,
        target: usize,
    ) -> Option<Value> {
        // No expression reaches across the start of a loop or a case.
        if !matches!(self.stack.innermost(), Some(FrameKind::Test(_)))
            || self.structure.jumps.count_back_to(value.start) > 0
        {
            return None;
        } else if self.follows_own_operator(op, target) {
            return self.with_anything_before(value);
        }
        let earlier = self.stack.test_before()?;
        let shares_exit = earlier.op == op && earlier.target == target;
        (shares_exit && (op != Op::JUMP_IF_FALSE || self.can_join_ifs(earlier, value)))
            .then(|| self.join(earlier, value))
    }

    /// Whether one of the tests just before can only be an operator of the expression that the jump
    /// at hand belongs to. Nothing but assignments that are used as values may stand between them.
    fn follows_own_operator(&self, op: Op, target: usize) -> bool {
        let shares_else = |earlier: &Test| {
            let is_shared = op == Op::JUMP_IF_FALSE
                && earlier.op == op
                && earlier.target == target
                && target > self.index;
            is_shared
                && self.code.op(target - 1) == Op::JUMP
                && self.code.at(target - 1).target() > Some(target)
        };
        let (mut top, mut has_assignment) = (self.stack.items.len(), false);
        for frame in self.stack.frames.iter().rev().take(MOST_TESTS_SEARCHED) {
            let FrameKind::Test(earlier) = &frame.kind else {
                break;
            };
            match self.stack.items[frame.floor..top] {
                [] => {}
                [
                    Item {
                        kind:
                            ItemKind::Effect {
                                read_again: Some(_),
                                ..
                            },
                        ..
                    },
                ] => has_assignment = true,
                _ => break,
            }
            let lands_on_operator = earlier.target == self.index && earlier.op != Op::JUMP_IF_FALSE;
            let skips_or = op == Op::OR && earlier.op != Op::OR && earlier.target == self.index + 1;
            if lands_on_operator || skips_or || (has_assignment && shares_else(earlier)) {
                return true;
            } else if self.structure.jumps.count_back_to(frame.start) > 0 {
                break;
            }
            top = frame.floor;
        }
        false
    }

    /// Extends `value` by the assignment or the test before it, which must belong to it.
    pub(super) fn with_anything_before(&mut self, value: Value) -> Option<Value> {
        self.with_assignment_before(value)
            .or_else(|| self.stack.test_before().map(|test| self.join(test, value)))
    }

    /// Nested `if`s have the code of one with `&&`, except in two corners.
    fn can_join_ifs(&self, outer: Test, inner: Value) -> bool {
        // Inside a doubtful `&&`, something like `!(a || b)` would have jumped astray.
        let holds_logical_value =
            outer.is_doubtful && self.last_logical_value > Some(outer.value.start);
        !holds_logical_value
            && [outer.value, inner]
                .into_iter()
                .all(|value| self.nodes.suits(value, Need::Number) && value.logic != Logic::Boolean)
    }

    /// Closes the innermost test as the operator between its value and `right`.
    pub(super) fn join(&mut self, test: Test, right: Value) -> Value {
        self.stack.frames.pop();
        self.logical(test, right)
    }

    pub(super) fn logical(&mut self, test: Test, right: Value) -> Value {
        if let Some(inner) = self.logical_inside(test, right) {
            return inner;
        }
        let kind = ExprKind::Logical {
            op: if test.op == Op::OR {
                LogicalOp::Or
            } else {
                LogicalOp::And
            },
            left: self.nodes.claim(test.value, Need::Number),
            right: self.nodes.claim(right, Need::Number),
        };
        let last_op = right.conversion.map_or(right.last_op, |_| Op::TO_NUMBER);
        Value {
            logic: Logic::Test,
            last_op,
            ..self.value(kind, test.value.start, Type::Number)
        }
    }
}
