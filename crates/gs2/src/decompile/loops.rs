//! `while`, `for`, `do` and for-each.

use super::Dialect;
use super::branch::Test;
use super::lifter::{FrameKind, Item, ItemKind, Lifter, Result};
use super::operands::{Chain, Value};
use crate::builtin::Conversion;
use crate::bytecode::{Op, Operand, Width};
use crate::syntax::{ExprId, ExprKind, List, StmtKind, Symbol};

/// The longest code that is taken for a `for` step when the bytes leave the choice open.
const STEP_LENGTH: usize = 32;

pub(super) struct Loop {
    kind: LoopKind,
    /// Where a pass starts.
    head: usize,
    /// The jump back to the head.
    back: usize,
    pub(super) exit: usize,
    /// Where `continue` leads, once that is known.
    pub(super) next_pass: Option<usize>,
    pub(super) label: Option<Symbol>,
}

#[derive(Clone, Copy)]
enum LoopKind {
    /// `while` or `for`, as far as the test and the width of the jump back allow.
    Tested {
        condition: Option<Value>,
        can_be_while: bool,
        can_be_for: bool,
    },
    Do,
    Each {
        variable: ExprId,
        collection: ExprId,
    },
}

impl Loop {
    /// Whether a jump from `source` to `target` can be this loop's `continue`.
    pub(super) fn continues_at(&self, target: usize, source: usize) -> bool {
        match (self.next_pass, self.kind) {
            (Some(known), _) => known == target,
            (None, LoopKind::Tested { .. }) if target == self.head => true,
            (None, _) => (source + 1..=self.back).contains(&target),
        }
    }
}

impl Lifter<'_> {
    /// Whether the conditional jump at hand is followed by a body that counts its passes.
    pub(super) fn is_loop_test(&self) -> bool {
        self.op_at(self.index + 1) == Op::COUNT_PASS
            && self
                .flow
                .last_jump_back_to(self.index + 1, self.limit())
                .is_none()
    }

    pub(super) fn open_loop_with_test(&mut self, test: Test) -> Result<()> {
        let mut value = test.value;
        let back = match self.dialect {
            Dialect::Official => self.flow.last_jump_back_to(value.start, self.limit()),
            _ => test.target.checked_sub(1),
        };
        let ends = back
            .filter(|&back| back > self.index + 1 && self.op_at(back) == Op::JUMP)
            .and_then(|back| Some((self.flow.target(back)?, back)));
        let (head, back) = ends.ok_or(self.failure("a loop does not jump back to its test"))?;
        while value.start > head {
            value = self
                .with_test_before(value)
                .or_else(|| self.with_anything_before(value))
                .ok_or(self.failure("a loop's test is more than one expression"))?;
        }
        if value.start != head {
            return Err(self.failure("a loop does not jump back to its test"));
        }
        let width = |index: usize| match self.module.code[index].operand() {
            Operand::Integer(_, width) => width,
            _ => Width::One,
        };
        let is_exact = self.dialect != Dialect::Official;
        // A chain, and in the corrected mode `=`, are written differently in the two kinds of loop.
        let has_chain = self.dialect == Dialect::Reference && self.needs_value_form(value.expr);
        let is_value_form =
            value.chain == Chain::Closed || (has_chain && self.last_value_chain > Some(head));
        let assigns = self.dialect != Dialect::Reference
            && !self.tree.assignments_in_test(value.expr).is_empty();
        let can_be_for = !is_exact
            || (width(back) == Width::of_integer(head as i32)
                && value.chain != Chain::Open
                && (is_value_form || !has_chain));
        let can_be_while =
            !can_be_for || !(assigns || (is_exact && (width(back) == Width::One || is_value_form)));
        self.open_loop(
            LoopKind::Tested {
                condition: Some(value),
                can_be_while,
                can_be_for,
            },
            head,
            back,
            head,
        )
    }

    /// Reads a count of passes that no test precedes: `do`, `for (;;)`, or a function's own.
    pub(super) fn open_loop_without_test(&mut self) -> Result<()> {
        let Some(back) = self.flow.last_jump_back_to(self.index, self.limit()) else {
            return Ok(());
        };
        let kind = match self.op_at(back) {
            Op::JUMP => LoopKind::Tested {
                condition: None,
                can_be_while: false,
                can_be_for: true,
            },
            _ => LoopKind::Do,
        };
        self.open_loop(kind, self.index, back, self.index)
    }

    pub(super) fn open_for_each(&mut self) -> Result<()> {
        let ([variable, collection, counter], start) =
            self.operands([Conversion::None, Conversion::Object, Conversion::None])?;
        let back = self.target()?.saturating_sub(1);
        let is_whole = back > self.index + 1
            && self.has_ops(back - 1, &[Op::INCREMENT, Op::JUMP, Op::POP])
            && self.flow.target(back) == Some(self.index);
        if !is_whole || self.tree[counter].kind != ExprKind::Integer(0) {
            return Err(self.failure("a for-each does not step from 0 to its end"));
        }
        self.open_loop(
            LoopKind::Each {
                variable,
                collection,
            },
            self.index,
            back,
            start,
        )
    }

    fn open_loop(&mut self, kind: LoopKind, head: usize, back: usize, start: usize) -> Result<()> {
        if back >= self.limit() {
            return Err(self.failure("a loop reaches out of the block that holds it"));
        }
        let next_pass = matches!(kind, LoopKind::Each { .. }).then(|| back - 1);
        let end = next_pass.unwrap_or(back);
        self.open(
            FrameKind::Loop(Loop {
                kind,
                head,
                back,
                exit: back + 1,
                next_pass,
                label: None,
            }),
            start,
            end,
            end,
        )
    }

    /// Whether a forward jump to `target` would pass as the innermost loop's `continue`.
    pub(super) fn may_continue_at(&self, target: usize) -> bool {
        let Some(FrameKind::Loop(open)) = self
            .breakable
            .last()
            .map(|&position| &self.frames[position].kind)
        else {
            return false;
        };
        match (open.next_pass, open.kind) {
            (Some(known), _) => known == target,
            (
                None,
                LoopKind::Tested {
                    can_be_for: true,
                    can_be_while,
                    ..
                },
            ) => {
                let is_step = self.is_one_statement(target..open.back)
                    || (target == open.back && !can_be_while);
                is_step && self.flow.count_jumps_back_to(open.head) == 1
            }
            (None, LoopKind::Do) => {
                target < open.back
                    && target + STEP_LENGTH > open.back
                    && (target..open.back).all(|index| self.leaves_value(index))
            }
            _ => false,
        }
    }

    pub(super) fn leaves_value(&self, index: usize) -> bool {
        self.op_at(index)
            .info()
            .is_some_and(|info| info.effect.pushes > 0)
    }

    /// Whether a range of code is one step or assignment.
    fn is_one_statement(&self, code: std::ops::Range<usize>) -> bool {
        (2..=STEP_LENGTH).contains(&code.len())
            && (code.start..code.end - 1).all(|index| self.leaves_value(index))
            && matches!(
                [self.op_at(code.end - 2), self.op_at(code.end - 1)],
                [Op::INCREMENT | Op::DECREMENT, Op::POP] | [_, Op::ASSIGN]
            )
    }

    pub(super) fn close_loop(&mut self, open: Loop, mut start: usize, floor: usize) -> Result<()> {
        self.index = open.exit;
        let kind = match open.kind {
            LoopKind::Each {
                variable,
                collection,
            } => {
                let is_whole =
                    self.dialect != Dialect::Reference && self.has_ops(open.exit, &[Op::POP; 3]);
                self.index += if is_whole { 3 } else { 1 };
                StmtKind::ForEach {
                    variable,
                    collection,
                    body: self.take_body(floor)?,
                }
            }
            LoopKind::Do => {
                let test = open
                    .next_pass
                    .map_or(self.items.len().saturating_sub(1).max(floor), |next| {
                        self.first_item_from(floor, next)
                    });
                let value = self
                    .take_only_value(test)
                    .filter(|value| open.next_pass.is_none_or(|next| next == value.start));
                let condition = self.claim(
                    value.ok_or(self.failure("a `do` loop has no test"))?,
                    Conversion::Number,
                );
                self.items.truncate(test);
                StmtKind::DoWhile {
                    condition: self.shield_assignments(condition),
                    body: self.take_body(floor)?,
                }
            }
            LoopKind::Tested {
                condition,
                can_be_while,
                can_be_for,
            } => {
                let condition = condition.map(|value| self.claim(value, Conversion::Number));
                match (
                    condition,
                    self.for_heading(&open, condition, floor, can_be_while, can_be_for)?,
                ) {
                    (Some(condition), None) => StmtKind::While {
                        condition: self.shield_assignments(condition),
                        body: self.take_body(floor)?,
                    },
                    (_, heading) => {
                        let (has_init, step) = heading.unwrap_or((false, self.items.len()));
                        let (step, body) = (self.take_effects(step)?, self.take_body(floor)?);
                        let first = floor - usize::from(has_init);
                        start = self.items.get(first).map_or(start, |init| init.start);
                        StmtKind::For {
                            init: self.take_effects(first)?,
                            condition,
                            step,
                            body,
                        }
                    }
                }
            }
        };
        self.push_labelled(start, open.label, kind);
        Ok(())
    }

    /// If the loop is a `for`: whether the item before it is its start, and the first item of its step.
    fn for_heading(
        &self,
        open: &Loop,
        condition: Option<ExprId>,
        floor: usize,
        can_be_while: bool,
        can_be_for: bool,
    ) -> Result<Option<(bool, usize)>> {
        let body = &self.items[floor..];
        let before = floor
            .checked_sub(1)
            .filter(|_| self.own_items().len() > body.len())
            .map(|position| &self.items[position]);
        let before = before
            .filter(|_| self.flow.last_jump_back_to(open.head, usize::MAX) == Some(open.back));
        let counter = body.last().and_then(|last| self.changed_name(last));
        let is_tested = |name| {
            condition.is_some_and(|condition| {
                self.tree
                    .any_within(condition, |kind| kind == ExprKind::Name(name))
            })
        };
        let starts_counter = before
            .and_then(|before| self.changed_name(before))
            .is_some_and(|name| Some(name) == counter || is_tested(name))
            && before.is_some_and(|before| matches!(before.kind, ItemKind::Effect { .. }));
        let has_bare_start = before.is_some_and(|before| self.must_stand_alone(before));
        let has_bare_item = body.len() > 1 && body.iter().any(|item| self.must_stand_alone(item));

        let step = match open.next_pass {
            Some(next) if next == open.head && can_be_while => return Ok(None),
            Some(next) if next == open.head => self.items.len(),
            Some(next) => {
                let step = self.first_item_from(floor, next);
                if self.items.get(step).map_or(open.back, |item| item.start) != next {
                    return Err(self.failure("a jump lands inside a statement"));
                }
                step
            }
            None => {
                let looks_counted = starts_counter && counter.is_some_and(is_tested);
                if can_be_while
                    && !(can_be_for && (looks_counted || has_bare_start || has_bare_item))
                {
                    return Ok(None);
                }
                let can_be_step = |last: &Item| {
                    counter.is_some()
                        || matches!(last.kind, ItemKind::Value(_) | ItemKind::Effect { .. })
                };
                self.items.len()
                    - usize::from(
                        body.last().is_some_and(can_be_step)
                            && (condition.is_some() || has_bare_item),
                    )
            }
        };
        Ok(Some((starts_counter || has_bare_start, step)))
    }

    /// The name of the variable or member that an item assigns to or steps.
    fn changed_name(&self, item: &Item) -> Option<Symbol> {
        let (ItemKind::Effect {
            value: Value { expr, .. },
            ..
        }
        | ItemKind::Dropped(expr)) = item.kind
        else {
            return None;
        };
        let (ExprKind::Assign { target, .. }
        | ExprKind::Postfix {
            operand: target, ..
        }) = self.tree[expr].kind
        else {
            return None;
        };
        let name = if let ExprKind::Member { member, .. } = self.tree[target].kind {
            member
        } else {
            target
        };
        if let ExprKind::Name(name) = self.tree[name].kind {
            Some(name)
        } else {
            None
        }
    }

    /// The position of the first item above `floor` that starts at `index` or later.
    pub(super) fn first_item_from(&self, floor: usize, index: usize) -> usize {
        floor + self.items[floor..].partition_point(|item| item.start < index)
    }

    fn take_effects(&mut self, floor: usize) -> Result<List<ExprId>> {
        let effects: Option<Vec<_>> = self
            .items
            .split_off(floor)
            .into_iter()
            .map(|item| self.as_effect(item))
            .collect();
        Ok(self.tree.add_list(
            &effects
                .ok_or(self.failure("a jump skips to statements that cannot be a loop's step"))?,
        ))
    }
}
