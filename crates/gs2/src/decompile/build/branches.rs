//! Conditional jumps. What follows one tells whether it is an `if`, a `?:`, an `&&` or an `||`.

use super::Builder;
use super::nodes::{Logic, Value};
use super::stack::{Frame, FrameKind, ItemKind};
use crate::bytecode::Op;
use crate::decompile::failure::Result;
use crate::decompile::structure::Construct;
use crate::generate::Need;
use crate::generate::reference::Type;
use crate::syntax::{ExprKind, StmtId, StmtKind};

/// The end of a branch whose jump has been threaded out of its block. It ends at a jump to the same place.
pub(super) const UNKNOWN_END: usize = usize::MAX;

/// A conditional jump and the value that it tests.
#[derive(Clone, Copy, Debug)]
pub(super) struct Test {
    pub(super) value: Value,
    pub(super) op: Op,
    pub(super) target: usize,
    pub(super) is_doubtful: bool,
}

impl Builder<'_> {
    pub(super) fn conditional_jump(&mut self) -> Result<usize> {
        let (step, target) = (self.step(), self.target()?);
        let mut value = self.pop()?;
        while let Some(whole) = self.with_operator_before(value, step.op, target) {
            value = whole;
        }
        let mut test = Test {
            value,
            op: step.op,
            target,
            is_doubtful: step.is_doubtful(),
        };
        if let Some(&Construct::Loop(found)) = self.structure.opened_at(self.index)? {
            self.open_loop_with_test(value, found)?;
            return Ok(2);
        }
        let is_within = (self.index + 1..=self.stack.limit()).contains(&target);
        let (end, limit) = match self.end_of_arm_jumped_back_to(test) {
            Some(end) => {
                test.op = Op::AND;
                (end, usize::MAX)
            }
            None if step.op != Op::JUMP_IF_FALSE => (target, usize::MAX),
            None if is_within || test.is_doubtful => (
                target,
                if target > self.index {
                    target
                } else {
                    usize::MAX
                },
            ),
            None => (UNKNOWN_END, usize::MAX),
        };
        self.stack
            .open(FrameKind::Test(test), value.start, end, limit)?;
        Ok(1)
    }

    /// Whether the innermost branch ends at the jump at hand, as its own has been threaded through that.
    pub(super) fn ends_threaded_branch(&self) -> bool {
        let step = self.step();
        let (true, Some(frame)) = (step.is_bypassed, self.stack.frames.last()) else {
            return false;
        };
        let target = match frame.kind {
            FrameKind::Test(Test {
                op: Op::JUMP_IF_FALSE,
                target,
                ..
            })
            | FrameKind::Else { target, .. } => target,
            _ => return false,
        };
        // Of two such jumps in a row, the first reads better inside the branch.
        let can_end_later = frame.end == self.index + 1
            || (self.index < frame.limit
                && (self.index + 1 == frame.limit
                    || self.structure.jumps.count_back_to(self.index + 1) == 0)
                && self.code.at(self.index + 1).is_bypassed
                && self.code.destination(self.index + 1) == target);
        step.target() == Some(target) && !can_end_later
    }

    pub(super) fn close_test(&mut self, test: Test, start: usize, floor: usize) -> Result<()> {
        if test.op == Op::JUMP_IF_FALSE {
            return self.close_if(test, start, floor, None);
        }
        let right = self
            .only_value(floor..self.stack.items.len())
            .ok_or(self.failure("`&&` or `||` has no value on its right"))?;
        self.stack.items.truncate(floor);
        let value = self.logical(test, right);
        if !self.is_tested_next() {
            self.last_logical_value = Some(self.index);
        }
        self.stack.push(start, ItemKind::Value(value));
        Ok(())
    }

    /// Whether the value that ends here goes on into a test, an `&&` or an `||`.
    pub(super) fn is_tested_next(&self) -> bool {
        matches!(
            self.step().op,
            Op::TO_NUMBER | Op::JUMP_IF_FALSE | Op::AND | Op::OR
        )
    }

    /// Turns the open test into a choice between two branches, as the jump at hand passes over the second.
    pub(super) fn open_else(&mut self, target: usize) {
        let middle = self.stack.items.len();
        if let [.., outer, frame] = &mut self.stack.frames[..]
            && let FrameKind::Test(test) = frame.kind
        {
            let end = if (self.index + 1..=outer.limit).contains(&target) {
                target
            } else {
                UNKNOWN_END
            };
            *frame = Frame {
                kind: FrameKind::Else {
                    test,
                    middle,
                    target,
                },
                end,
                limit: end.min(outer.limit),
                ..*frame
            };
        }
    }

    pub(super) fn close_else(
        &mut self,
        mut test: Test,
        start: usize,
        floor: usize,
        middle: usize,
    ) -> Result<()> {
        self.return_operator_to_arm(&mut test, floor, middle);
        let top = self.stack.items.len();
        let ends_in_value = |end: usize| end > floor && self.stack.items[end - 1].value().is_some();
        let has_statement = self.stack.items[floor..]
            .iter()
            .any(|item| matches!(item.kind, ItemKind::Dropped(_) | ItemKind::Statement(_)));
        // Doubtful code has leftovers for values, and there this form of test shows an `if`.
        let is_surely_if = test.is_doubtful && test.value.logic == Logic::Test;
        if !is_surely_if
            && !has_statement
            && ends_in_value(middle)
            && ends_in_value(top)
            && let Some(then) = self.only_value(floor..middle)
            && let Some(otherwise) = self.only_value(middle..top)
        {
            self.stack.items.truncate(floor);
            self.choice(test, start, then, otherwise);
        } else if let (Logic::Boolean, &[then], &[otherwise]) = (
            test.value.logic,
            &self.stack.items[floor..middle],
            &self.stack.items[middle..],
        ) && let (Some(then), Some(otherwise)) =
            (self.as_effect(then), self.as_effect(otherwise))
        {
            // Only `?:` tests an `&&` or `||` that is a value, so these two statements are its arms.
            self.stack.items.truncate(floor);
            let condition = self.nodes.claim(test.value, Need::Condition);
            let choice = self.value(
                ExprKind::Ternary {
                    condition,
                    then,
                    otherwise,
                },
                start,
                Type::Any,
            );
            self.stack.push(
                start,
                ItemKind::Dropped(Value {
                    is_doubtful: false,
                    ..choice
                }),
            );
        } else {
            let otherwise = self.take_body(middle)?;
            self.close_if(test, start, floor, Some(otherwise))?;
        }
        Ok(())
    }

    fn choice(&mut self, test: Test, start: usize, then: Value, otherwise: Value) {
        let (then, otherwise) = (self.nodes.spelt_out(then), self.nodes.spelt_out(otherwise));
        let kind = ExprKind::Ternary {
            condition: self.nodes.claim(test.value, Need::Condition),
            then: then.expr,
            otherwise: otherwise.expr,
        };
        let value = Value {
            last_op: otherwise.last_op,
            is_doubtful: otherwise.is_doubtful,
            ..self.value(kind, start, then.found.or(otherwise.found))
        };
        self.note_if_it_could_be_if(test, value, then.start);
        self.stack.push_value(value);
    }

    /// Pushes the `if` whose first branch is the items from `floor` on.
    fn close_if(
        &mut self,
        test: Test,
        start: usize,
        floor: usize,
        otherwise: Option<StmtId>,
    ) -> Result<()> {
        let then = self.take_body(floor)?;
        self.keep_branch(otherwise.unwrap_or(then));
        let (test, start) = self.with_captured_operators(test, start);
        let condition = self.nodes.claim(test.value, Need::Condition);
        self.push_statement(
            start,
            StmtKind::If {
                condition,
                then,
                otherwise,
            },
        );
        Ok(())
    }
}
