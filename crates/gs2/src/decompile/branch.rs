//! `if`, `?:`, `&&` and `||`. Each starts as a conditional jump, and what follows tells which it is.

use super::Dialect;
use super::lifter::{Frame, FrameKind, ItemKind, Lifter, Result};
use super::operands::{Chain, Value};
use crate::builtin::Conversion;
use crate::bytecode::Op;
use crate::compile::Type;
use crate::syntax::{BinaryOp, Cast, ExprId, ExprKind, LogicalOp, PrefixOp, StmtKind};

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

    /// The test that `value` directly follows, if there is one.
    fn test_before(&self) -> Option<Test> {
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
    fn with_operator_before(&mut self, value: Value, op: Op, target: usize) -> Option<Value> {
        if self.own_items().len() == 1
            && self.frames.last().is_some_and(|frame| {
                matches!(
                    frame.kind,
                    FrameKind::Test(Test {
                        op: Op::AND | Op::OR,
                        ..
                    })
                )
            })
        {
            return self.with_assignment_before(value);
        }
        let earlier = self
            .test_before()
            .filter(|_| self.flow.count_jumps_back_to(value.start) == 0)?;
        let lands_on_operator = earlier.target == self.index && earlier.op != Op::JUMP_IF_FALSE;
        let skips_or = op == Op::OR && earlier.op != Op::OR && earlier.target == self.index + 1;
        let shares_exit = earlier.op == op
            && earlier.target == target
            && (op != Op::JUMP_IF_FALSE || self.can_join_ifs(earlier.value, value));
        (lands_on_operator || skips_or || shares_exit).then(|| self.join(earlier, value))
    }

    /// Nested `if`s have the code of one with `&&`, except in two corners.
    fn can_join_ifs(&self, outer: Value, inner: Value) -> bool {
        match self.dialect {
            // Here `&&` has an opcode of its own, so they were nested.
            Dialect::Official => false,
            // Inside `&&` the reference would miscompile a chain such as `!(a || b)`.
            Dialect::Reference if self.last_value_chain > Some(outer.start) => false,
            _ => [outer, inner]
                .iter()
                .all(|value| value.suits(Conversion::Number) && value.chain != Chain::Closed),
        }
    }

    /// Closes the test on top of the frames as the operator between its value and `right`.
    fn join(&mut self, test: Test, right: Value) -> Value {
        self.frames.pop();
        self.logical(test, right)
    }

    fn logical(&mut self, test: Test, right: Value) -> Value {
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

    /// The reference lets a nested chain jump to the exits of whatever is around it. Such a jump
    /// shows only by standing in the middle of an expression.
    pub(super) fn with_test_before(&mut self, value: Value) -> Option<Value> {
        let test = self
            .test_before()
            .filter(|_| self.dialect == Dialect::Reference)?;
        Some(self.join(test, value))
    }

    pub(super) fn close_test(&mut self, test: Test, start: usize, floor: usize) -> Result<()> {
        if test.op == Op::JUMP_IF_FALSE {
            let then = self.take_body(floor)?;
            let (test, start) = self.with_captured_operators(test, start);
            let condition = self.test_condition(test.value);
            self.push_statement(
                start,
                StmtKind::If {
                    condition,
                    then,
                    otherwise: None,
                },
            );
            return Ok(());
        }
        let right = self
            .take_only_value(floor)
            .ok_or(self.failure("`&&` or `||` has no value on its right"))?;
        self.items.truncate(floor);
        let value = self.logical(test, right);
        if !matches!(self.op_at(self.index), Op::JUMP_IF_FALSE | Op::AND | Op::OR) {
            self.last_value_chain = Some(self.index);
        }
        self.push(start, ItemKind::Value(value));
        Ok(())
    }

    /// In the reference, a chain in a `while` test captures the `||` jumps of the `if` around it.
    fn with_captured_operators(&mut self, mut test: Test, mut start: usize) -> (Test, usize) {
        while let Some(earlier) = self
            .test_before()
            .filter(|earlier| earlier.op == Op::OR && earlier.target < self.index)
        {
            test.value = self.join(earlier, test.value);
            start = test.value.start;
        }
        (test, start)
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
        test: Test,
        start: usize,
        floor: usize,
        middle: usize,
    ) -> Result<()> {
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
        let then = self.take_body(floor)?;
        let (test, start) = self.with_captured_operators(test, start);
        let condition = self.test_condition(test.value);
        self.push_statement(
            start,
            StmtKind::If {
                condition,
                then,
                otherwise: Some(otherwise),
            },
        );
        Ok(())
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
