//! The reference's `&&` and `||` where they jump to the exits of a construct around them. In
//! `if (f(a || b))`, a true `a` skips the call, so the jump stands in the middle of an expression.

use super::Dialect;
use super::branch::Test;
use super::lifter::{Frame, FrameKind, Item, ItemKind, Lifter};
use super::logic::CHAIN_SEARCH;
use super::operands::{Chain, Value};
use crate::builtin::Conversion;
use crate::bytecode::Op;
use crate::syntax::{ExprId, ExprKind, LogicalOp};

impl Lifter<'_> {
    /// `a && (b ? c : d)` has the same jumps as `a && b ? c : d`, but converts the choice. So if
    /// `right` is unconverted, the chain ends inside it, and this gives the operand there: `b`.
    pub(super) fn operand_that_ends_chain(&self, right: Value) -> Option<ExprId> {
        match self.tree[right.expr].kind {
            _ if self.dialect != Dialect::Reference || right.suits(Conversion::Number) => None,
            ExprKind::Ternary { condition, .. } => Some(condition),
            ExprKind::Call { arguments, .. }
                if right.last_op != Op::CALL && arguments.len() == 1 =>
            {
                Some(self.tree[arguments][0])
            }
            _ => None,
        }
    }

    /// The reference lets a nested chain jump to the exits of whatever is around it. Such a jump
    /// shows only by standing in the middle of an expression.
    pub(super) fn with_test_before(&mut self, value: Value) -> Option<Value> {
        let test = self
            .test_before()
            .filter(|_| self.dialect == Dialect::Reference)?;
        Some(self.join(test, value))
    }

    /// In the reference, a chain in the first arm of a choice may jump to that choice's exits.
    pub(super) fn close_chain_in_arm(&mut self) {
        while self.dialect == Dialect::Reference
            && self.own_items().len() == 1
            && let Some(&Frame {
                kind:
                    FrameKind::Test(
                        test @ Test {
                            op: Op::AND | Op::OR,
                            ..
                        },
                    ),
                ..
            }) = self.frames.last()
            && let Ok(right) = self.pop()
        {
            let value = self.join(test, right);
            self.push(value.start, ItemKind::Value(value));
        }
    }

    /// The end of the choice whose second arm starts at `target`, if that is being read. The
    /// reference sends a false `&&` in that arm back there.
    pub(super) fn end_of_arm_at(&self, target: usize) -> Option<usize> {
        let arm = self
            .frames
            .iter()
            .rev()
            .take(CHAIN_SEARCH)
            .find(|frame| !matches!(frame.kind, FrameKind::Test(_)))?;
        let is_arm = matches!(arm.kind, FrameKind::Else { test, .. } if test.target == target);
        (is_arm && self.dialect == Dialect::Reference).then_some(arm.end)
    }

    /// `c ? a && b : d` in a test of the reference's has the code of `if (c && a) b; else d;`, but
    /// with `b` converted. This gives the first arm its operator back.
    pub(super) fn return_operator_to_arm(&mut self, test: &mut Test, floor: usize, middle: usize) {
        if let ExprKind::Logical {
            op: LogicalOp::And,
            left,
            right,
        } = self.tree[test.value.expr].kind
            && let [
                Item {
                    kind: ItemKind::Value(arm),
                    start,
                },
            ] = self.items[floor..middle]
            && self.dialect == Dialect::Reference
            && test.value.chain == Chain::Open
            && (arm.suits(Conversion::Number)
                || (self.is_tested_next() && self.operand_that_ends_chain(arm).is_some()))
        {
            let operand = Value {
                expr: right,
                conversion: Conversion::None,
                ..arm
            };
            let whole = self.logical(
                Test {
                    value: operand,
                    ..*test
                },
                arm,
            );
            self.items[floor] = Item {
                start,
                kind: ItemKind::Value(whole),
            };
            test.value = Value {
                expr: left,
                chain: Chain::None,
                ..test.value
            };
        }
    }

    /// In the reference, a chain in a `while` test captures the `||` jumps of the `if` around it.
    pub(super) fn with_captured_operators(
        &mut self,
        mut test: Test,
        mut start: usize,
    ) -> (Test, usize) {
        while let Some(earlier) = self
            .test_before()
            .filter(|earlier| earlier.op == Op::OR && earlier.target < self.index)
        {
            test.value = self.join(earlier, test.value);
            start = test.value.start;
        }
        (test, start)
    }

    /// Whether the reference would write a chain in `condition` differently inside a test.
    pub(super) fn needs_value_form(&self, condition: ExprId) -> bool {
        let mut pending = vec![condition];
        while let Some(id) = pending.pop() {
            match self.tree[id].kind {
                ExprKind::Logical { .. } => return true,
                ExprKind::Prefix { .. } | ExprKind::Postfix { .. } => {}
                kind => self
                    .tree
                    .for_each_operand(kind, |operand| pending.push(operand)),
            }
        }
        false
    }
}
