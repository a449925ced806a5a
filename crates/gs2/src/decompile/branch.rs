//! `if`, `?:`, `&&` and `||`. Each starts as a conditional jump, and what follows tells which it is.

use super::Dialect;
use super::lifter::{Frame, FrameKind, Item, ItemKind, Lifter, Result};
use super::operands::{Chain, Value};
use crate::builtin::Conversion;
use crate::bytecode::Op;
use crate::compile::Type;
use crate::syntax::{ExprId, ExprKind, LogicalOp, StmtId, StmtKind};

/// How many open tests are searched for one that the jump at hand ends.
const CHAIN_SEARCH: usize = 16;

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
        // Such an operand is always converted, so an unconverted choice has the chain in its condition.
        if let ExprKind::Ternary {
            condition,
            then,
            otherwise,
        } = self.tree[value.expr].kind
            && !value.suits(Conversion::Number)
        {
            let condition = self
                .join(
                    test,
                    Value {
                        expr: condition,
                        conversion: Conversion::None,
                        ..value
                    },
                )
                .expr;
            self.tree[value.expr].kind = ExprKind::Ternary {
                condition,
                then,
                otherwise,
            };
            return Some(Value {
                start: test.value.start,
                ..value
            });
        }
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
    fn end_of_arm_at(&self, target: usize) -> Option<usize> {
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
    fn return_operator_to_arm(&mut self, test: &mut Test, floor: usize, middle: usize) {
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
            && arm.suits(Conversion::Number)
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

    pub(super) fn close_test(&mut self, test: Test, start: usize, floor: usize) -> Result<()> {
        if test.op == Op::JUMP_IF_FALSE {
            return self.close_if(test, start, floor, None);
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
