//! `&&` and `||` that jump to the exits of a construct around them. In `if (f(a || b))`, a true
//! `a` may skip the call, so the jump stands in the middle of an expression.

use crate::bytecode::Op;
use crate::decompile::build::Builder;
use crate::decompile::build::branches::Test;
use crate::decompile::build::logic::MOST_TESTS_SEARCHED;
use crate::decompile::build::nodes::{Logic, Value};
use crate::decompile::build::stack::{FrameKind, Item, ItemKind};
use crate::generate::Need;
use crate::generate::reference::Type;
use crate::syntax::{ExprId, ExprKind, LogicalOp, Node, Visit};

impl Builder<'_> {
    /// Such a jump shows only by standing between two operands of one instruction.
    pub(in crate::decompile::build) fn with_stray_test_before(
        &mut self,
        value: Value,
    ) -> Option<Value> {
        let test = self.stack.test_before().filter(|test| test.is_doubtful)?;
        Some(self.join(test, value))
    }

    /// `a && (b ? c : d)` has the same jumps as `a && b ? c : d`, but converts the choice. So if
    /// `right` is unconverted, the operator belongs inside it.
    pub(in crate::decompile::build) fn logical_inside(
        &mut self,
        test: Test,
        right: Value,
    ) -> Option<Value> {
        let first = self
            .unconverted_first_operand(right)
            .filter(|_| test.is_doubtful)?;
        let operand = Value {
            expr: self.nodes.expr(self.nodes.kind(first)),
            conversion: None,
            found: Type::Number,
            ..right
        };
        let logical = self.logical(test, operand);
        self.nodes.tree[first].kind = self.nodes.kind(logical.expr);
        Some(Value {
            start: test.value.start,
            ..right
        })
    }

    fn unconverted_first_operand(&self, value: Value) -> Option<ExprId> {
        match self.nodes.kind(value.expr) {
            _ if self.nodes.suits(value, Need::Number) => None,
            ExprKind::Ternary { condition, .. } => Some(condition),
            ExprKind::Call { arguments, .. }
                if value.last_op != Op::CALL && arguments.len() == 1 =>
            {
                Some(self.nodes.tree[arguments][0])
            }
            _ => None,
        }
    }

    /// An operator in the first arm of a choice may jump to that choice's exits.
    pub(in crate::decompile::build) fn close_operators_in_arm(&mut self) {
        while self.stack.own_items().len() == 1
            && let Some(&FrameKind::Test(
                test @ Test {
                    op: Op::AND | Op::OR,
                    is_doubtful: true,
                    ..
                },
            )) = self.stack.innermost()
            && let Ok(right) = self.pop()
        {
            let value = self.join(test, right);
            self.stack.push_value(value);
        }
    }

    /// A false `&&` in the second arm of a choice may jump back to the start of that arm. If `test`
    /// does, this gives the end of the arm.
    pub(in crate::decompile::build) fn end_of_arm_jumped_back_to(
        &self,
        test: Test,
    ) -> Option<usize> {
        let mut frames = self
            .stack
            .frames
            .iter()
            .rev()
            .take(MOST_TESTS_SEARCHED)
            .filter(|_| test.is_doubtful);
        let arm = frames.find(|frame| !matches!(frame.kind, FrameKind::Test(_)))?;
        matches!(arm.kind, FrameKind::Else { test: choice, .. } if choice.target == test.target)
            .then_some(arm.end)
    }

    /// `c ? a && b : d` in a test may have the code of `if (c && a) b; else d;`, but with `b`
    /// converted. This gives the first arm its operator back.
    pub(in crate::decompile::build) fn return_operator_to_arm(
        &mut self,
        test: &mut Test,
        floor: usize,
        middle: usize,
    ) {
        if test.is_doubtful
            && test.value.logic == Logic::Test
            && let ExprKind::Logical {
                op: LogicalOp::And,
                left,
                right,
            } = self.nodes.kind(test.value.expr)
            && let [
                Item {
                    kind: ItemKind::Value(arm),
                    start,
                },
            ] = self.stack.items[floor..middle]
            && (self.nodes.suits(arm, Need::Number)
                || (self.is_tested_next() && self.unconverted_first_operand(arm).is_some()))
        {
            let operand = Value {
                expr: right,
                conversion: None,
                ..arm
            };
            let whole = self.logical(
                Test {
                    value: operand,
                    ..*test
                },
                arm,
            );
            self.stack.items[floor] = Item {
                start,
                kind: ItemKind::Value(whole),
            };
            test.value = Value {
                expr: left,
                logic: Logic::None,
                ..test.value
            };
        }
    }

    /// An operator in a `while` test may capture the `||` jumps of the `if` around it.
    pub(in crate::decompile::build) fn with_captured_operators(
        &mut self,
        mut test: Test,
        mut start: usize,
    ) -> (Test, usize) {
        while let Some(earlier) = self
            .stack
            .test_before()
            .filter(|earlier| earlier.op == Op::OR && earlier.target < self.index)
        {
            test.value = self.join(earlier, test.value);
            start = test.value.start;
        }
        (test, start)
    }

    /// Whether `condition` has an `&&` or `||` that would take the exits of a test around it.
    pub(in crate::decompile::build) fn has_exposed_logic(&self, condition: ExprId) -> bool {
        self.nodes
            .tree
            .walker()
            .finds(Node::Expr(condition), |id| match self.nodes.kind(id) {
                ExprKind::Logical { .. } => Visit::Found,
                ExprKind::Prefix { .. } | ExprKind::Postfix { .. } => Visit::Skip,
                _ => Visit::Enter,
            })
    }
}
