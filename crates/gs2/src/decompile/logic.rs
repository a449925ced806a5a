//! Joins conditional jumps into chains of `&&` and `||`.

use super::Dialect;
use super::branch::Test;
use super::lifter::{Frame, FrameKind, Item, ItemKind, Lifter};
use super::operands::{Chain, Value};
use crate::builtin::Conversion;
use crate::bytecode::Op;
use crate::compile::Type;
use crate::syntax::{ExprKind, LogicalOp};

/// How many open tests are searched for one that the jump at hand ends.
pub(super) const CHAIN_SEARCH: usize = 16;

impl Lifter<'_> {
    /// The test that `value` directly follows, if there is one.
    pub(super) fn test_before(&self) -> Option<Test> {
        match self.frames.last()? {
            Frame {
                kind: FrameKind::Test(test),
                floor,
                ..
            } if *floor == self.items.len() => Some(*test),
            _ => None,
        }
    }

    /// Joins `value` to the test before it, if the jump at hand shows that they are one chain.
    pub(super) fn with_operator_before(
        &mut self,
        value: Value,
        op: Op,
        target: usize,
    ) -> Option<Value> {
        // No chain reaches across the start of a loop or a case.
        if self.flow.count_jumps_back_to(value.start) > 0 {
            return None;
        }
        if self.is_inside_chain(op, target) {
            return self.with_anything_before(value);
        }
        let earlier = self.test_before()?;
        let shares_exit = earlier.op == op && earlier.target == target;
        (shares_exit && (op != Op::JUMP_IF_FALSE || self.can_join_ifs(earlier.value, value)))
            .then(|| self.join(earlier, value))
    }

    /// Whether one of the tests just before can only be an operator of the chain that the jump at
    /// hand belongs to. Nothing but assignments that are used as values may stand between them.
    fn is_inside_chain(&self, op: Op, target: usize) -> bool {
        let shares_else = |earlier: &Test| {
            let is_shared = op == Op::JUMP_IF_FALSE
                && earlier.op == op
                && earlier.target == target
                && target > self.index;
            is_shared
                && self.op_at(target - 1) == Op::JUMP
                && self.flow.target(target - 1) > Some(target)
        };
        let (mut top, mut has_assignment) = (self.items.len(), false);
        for frame in self.frames.iter().rev().take(CHAIN_SEARCH) {
            let FrameKind::Test(earlier) = &frame.kind else {
                break;
            };
            match self.items[frame.floor..top] {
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
            }
            if self.flow.count_jumps_back_to(frame.start) > 0 {
                break;
            }
            top = frame.floor;
        }
        false
    }

    /// Extends `value` by the assignment or the test before it, which must belong to it.
    pub(super) fn with_anything_before(&mut self, value: Value) -> Option<Value> {
        self.with_assignment_before(value)
            .or_else(|| self.test_before().map(|test| self.join(test, value)))
    }

    /// Nested `if`s have the code of one with `&&`, except in two corners.
    fn can_join_ifs(&self, outer: Value, inner: Value) -> bool {
        match self.dialect {
            Dialect::Official => true,
            // Inside `&&` the reference would miscompile a chain such as `!(a || b)`.
            Dialect::Reference if self.last_value_chain > Some(outer.start) => false,
            _ => [outer, inner]
                .iter()
                .all(|value| value.suits(Conversion::Number) && value.chain != Chain::Closed),
        }
    }

    /// Closes the test on top of the frames as the operator between its value and `right`.
    pub(super) fn join(&mut self, test: Test, right: Value) -> Value {
        self.frames.pop();
        self.logical(test, right)
    }

    pub(super) fn logical(&mut self, test: Test, right: Value) -> Value {
        if let Some(first) = self.operand_that_ends_chain(right) {
            let last = Value {
                expr: self.expr(self.tree[first].kind),
                conversion: Conversion::None,
                found: Type::Number,
                ..right
            };
            let chain = self.logical(test, last);
            self.tree[first].kind = self.tree[chain.expr].kind;
            return Value {
                start: test.value.start,
                ..right
            };
        }
        let op = if test.op == Op::OR {
            LogicalOp::Or
        } else {
            LogicalOp::And
        };
        let kind = ExprKind::Logical {
            op,
            left: self.claim(test.value, Conversion::Number),
            right: self.claim(right, Conversion::Number),
        };
        let last_op = if right.conversion == Conversion::None {
            right.last_op
        } else {
            Op::TO_NUMBER
        };
        Value {
            chain: Chain::Open,
            last_op,
            ..self.value(kind, test.value.start, Type::Number)
        }
    }
}
