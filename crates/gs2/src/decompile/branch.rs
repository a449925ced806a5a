//! Conditional jumps. What follows one tells whether it is an `if`, a `?:`, or the `&&` or `||` of a chain.

use super::Dialect;
use super::lifter::{FrameKind, ItemKind, Lifter, Result};
use super::operands::{Chain, Value};
use crate::bytecode::Op;
use crate::syntax::{ExprKind, StmtId, StmtKind};

/// A conditional jump and the value that it tests.
#[derive(Clone, Copy, Debug)]
pub(super) struct Test {
    pub(super) value: Value,
    pub(super) op: Op,
    /// Where the instruction jumps. The frame's end differs if the jump was threaded.
    pub(super) target: usize,
}

impl Lifter<'_> {
    pub(super) fn conditional_jump(&mut self) -> Result<usize> {
        let (op, target) = (self.op_at(self.index), self.target()?);
        let mut value = self.pop()?;
        while let Some(whole) = self.with_operator_before(value, op, target) {
            value = whole;
        }
        let test = Test { value, op, target };
        if op == Op::JUMP_IF_FALSE && self.is_loop_test() {
            self.open_loop_with_test(test)?;
            return Ok(2);
        }
        if let Some(end) = self.end_of_arm_at(target) {
            self.open(
                FrameKind::Test(Test {
                    op: Op::AND,
                    ..test
                }),
                value.start,
                end,
                usize::MAX,
            )?;
            return Ok(1);
        }
        let end = if op == Op::JUMP_IF_FALSE {
            self.unthreaded(target)
        } else {
            target
        };
        if self.dialect == Dialect::Official && !(self.index + 1..=self.limit()).contains(&end) {
            self.conditional_exit(test)?;
            return Ok(1);
        }
        self.open(
            FrameKind::Test(test),
            value.start,
            end,
            if end > self.index && op == Op::JUMP_IF_FALSE {
                end
            } else {
                usize::MAX
            },
        )?;
        Ok(1)
    }

    pub(super) fn is_inside_test(&self) -> bool {
        self.frames
            .last()
            .is_some_and(|frame| matches!(frame.kind, FrameKind::Test(_)))
    }

    /// Whether the value that ends here goes on into a test or a chain.
    pub(super) fn is_tested_next(&self) -> bool {
        matches!(
            self.op_at(self.index),
            Op::TO_NUMBER | Op::JUMP_IF_FALSE | Op::AND | Op::OR
        )
    }

    pub(super) fn close_test(&mut self, test: Test, start: usize, floor: usize) -> Result<()> {
        if test.op == Op::JUMP_IF_FALSE {
            return self.close_if(test, start, floor, None);
        }
        let right = self
            .take_only_value(floor)
            .ok_or(self.failure("`&&` or `||` has no value on its right"))?;
        self.items.truncate(floor);
        let value = self.logical(test, right);
        if !self.is_tested_next() {
            self.last_value_chain = Some(self.index);
        }
        self.push(start, ItemKind::Value(value));
        Ok(())
    }

    /// The value of the items from `floor` on, if they are just one.
    pub(super) fn take_only_value(&mut self, floor: usize) -> Option<Value> {
        self.only_value(floor..self.items.len())
    }

    pub(super) fn only_value(&mut self, items: std::ops::Range<usize>) -> Option<Value> {
        match self.items[items] {
            [only] => self.as_value(&only),
            [first, second] => {
                let (
                    ItemKind::Effect {
                        value: assignment,
                        read_again: Some(element),
                        ..
                    },
                    ItemKind::Value(value),
                ) = (first.kind, second.kind)
                else {
                    return None;
                };
                self.tree[element] = self.tree[assignment.expr];
                Some(Value {
                    start: first.start,
                    ..value
                })
            }
            _ => None,
        }
    }

    /// Turns the open test into a choice between two branches, of which the second ends at `end`.
    pub(super) fn open_else(&mut self, end: usize) {
        let middle = self.items.len();
        let outer_limit = self
            .frames
            .iter()
            .rev()
            .nth(1)
            .map_or(end, |outer| outer.limit);
        if let Some(frame) = self.frames.last_mut()
            && let FrameKind::Test(test) = frame.kind
        {
            (frame.kind, frame.end, frame.limit) =
                (FrameKind::Else { test, middle }, end, end.min(outer_limit));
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
        let can_be_ternary = test.value.chain != Chain::Open || self.dialect == Dialect::Official;
        let has_statement = self.items[floor..]
            .iter()
            .any(|item| matches!(item.kind, ItemKind::Dropped(_) | ItemKind::Statement(_)));
        let ends_in_value =
            |end: usize| end > floor && self.as_value(&self.items[end - 1]).is_some();
        if can_be_ternary
            && !has_statement
            && ends_in_value(middle)
            && ends_in_value(self.items.len())
            && let Some(then) = self.only_value(floor..middle)
            && let Some(otherwise) = self.take_only_value(middle)
        {
            self.items.truncate(floor);
            let (then, otherwise) = (self.spelt_out(then), self.spelt_out(otherwise));
            let kind = ExprKind::Ternary {
                condition: self.claim_condition(test.value),
                then: then.expr,
                otherwise: otherwise.expr,
            };
            let value = Value {
                last_op: otherwise.last_op,
                ..self.value(kind, start, then.found.or(otherwise.found))
            };
            // If nothing takes the value, it was an `if` whose branches the reference did not drop.
            let has_value_chain =
                self.last_value_chain > Some(start) && self.last_value_chain < Some(then.start);
            if test.value.chain == Chain::None
                && !(has_value_chain
                    && self.dialect == Dialect::Reference
                    && self.needs_value_form(test.value.expr))
            {
                self.function.could_be_if.insert(value.expr);
            }
            self.push(start, ItemKind::Value(value));
            return Ok(());
        }
        // Only `?:` tests a chain that is a value, so these two statements are its arms.
        if let (Chain::Closed, &[then], &[otherwise]) = (
            test.value.chain,
            &self.items[floor..middle],
            &self.items[middle..],
        ) && let (Some(then), Some(otherwise)) =
            (self.as_effect(then), self.as_effect(otherwise))
        {
            self.items.truncate(floor);
            let condition = self.claim_condition(test.value);
            let choice = self.expr(ExprKind::Ternary {
                condition,
                then,
                otherwise,
            });
            self.push(start, ItemKind::Dropped(choice));
            return Ok(());
        }
        let otherwise = self.take_else_body(middle)?;
        self.close_if(test, start, floor, Some(otherwise))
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
        let (test, start) = self.with_captured_operators(test, start);
        let condition = self.test_condition(test.value);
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
