//! `while`, `for`, `do` and for-each.

use super::Builder;
use super::nodes::{Logic, Value};
use super::stack::{FrameKind, Item, ItemKind};
use crate::bytecode::Op;
use crate::decompile::code::{Form, Role, Step};
use crate::decompile::failure::Result;
use crate::decompile::structure::{Construct, LONGEST_STEP, Loop};
use crate::generate::Need;
use crate::syntax::{ExprId, ExprKind, Identifier, List, StmtKind, Symbol};
use std::ops::Range;

pub(super) struct OpenLoop {
    found: Loop,
    kind: LoopKind,
    /// Where `continue` leads, once that is known.
    pub(super) next_pass: Option<usize>,
    pub(super) label: Option<Identifier>,
}

#[derive(Clone, Copy)]
enum LoopKind {
    /// A `while` or a `for`.
    Tested {
        condition: Option<Value>,
        spellings: Spellings,
    },
    Do,
    Each {
        variable: ExprId,
        collection: ExprId,
    },
}

/// Which of the two a loop's test and its jump back allow.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spellings {
    While,
    For,
    Either,
}

/// The parts of a `for` that stand among the items.
struct Heading {
    /// Whether the item before the loop is its first part.
    has_init: bool,
    /// The position of the first item of its last part.
    step: usize,
}

impl OpenLoop {
    pub(super) fn exit(&self) -> usize {
        self.found.back + 1
    }

    /// Whether a jump from `source` to `target` can be this loop's `continue`.
    pub(super) fn continues_at(&self, target: usize, source: usize) -> bool {
        match (self.next_pass, self.kind) {
            (Some(known), _) => known == target,
            (None, LoopKind::Tested { .. }) if target == self.found.head => true,
            (None, _) => (source + 1..=self.found.back).contains(&target),
        }
    }
}

impl Builder<'_> {
    pub(super) fn open_loop_with_test(&mut self, mut test: Value, found: Loop) -> Result<()> {
        while test.start > found.head {
            test = self
                .with_anything_before(test)
                .ok_or(self.failure("a loop's test is more than one expression"))?;
        }
        if test.start != found.head {
            return Err(self.failure("a loop does not jump back to its test"));
        }
        // `&&`, `||` and `=` are written differently in the two kinds of loop.
        let has_inner_logic = self.step().is_doubtful() && self.has_exposed_logic(test.expr);
        let is_value = test.logic == Logic::Boolean
            || (has_inner_logic && self.last_logical_value > Some(found.head));
        let form = self.code.at(found.back).form;
        let spellings = if form == Form::WhileTarget
            || test.logic == Logic::Test
            || (has_inner_logic && !is_value)
        {
            Spellings::While
        } else if form == Form::ForTarget
            || is_value
            || !self.nodes.tree.assignments_in_test(test.expr).is_empty()
        {
            Spellings::For
        } else {
            Spellings::Either
        };
        self.open_loop(
            LoopKind::Tested {
                condition: Some(test),
                spellings,
            },
            found,
            found.head,
        )
    }

    /// Reads the head of a `do`, a `for (;;)` or a for-each. A function counts a pass too, and is no loop.
    pub(super) fn open_loop_without_test(&mut self) -> Result<()> {
        let Some(&Construct::Loop(found)) = self.structure.opened_at(self.index)? else {
            return Ok(());
        };
        let (kind, start) = match (self.step().op, self.code.op(found.back)) {
            (Op::FOR_EACH, _) => {
                let ([variable, collection, counter], start) =
                    self.operands([Need::Any, Need::Object, Need::Any])?;
                if self.nodes.kind(counter) != ExprKind::Integer(0) {
                    return Err(self.failure("a for-each does not step from 0 to its end"));
                }
                (
                    LoopKind::Each {
                        variable,
                        collection,
                    },
                    start,
                )
            }
            (_, Op::JUMP) => (
                LoopKind::Tested {
                    condition: None,
                    spellings: Spellings::For,
                },
                self.index,
            ),
            _ => (LoopKind::Do, self.index),
        };
        self.open_loop(kind, found, start)
    }

    fn open_loop(&mut self, kind: LoopKind, found: Loop, start: usize) -> Result<()> {
        if found.back >= self.stack.limit() {
            return Err(self.failure("a loop reaches out of the block that holds it"));
        }
        let next_pass = matches!(kind, LoopKind::Each { .. }).then(|| found.back - 1);
        let end = next_pass.unwrap_or(found.back);
        self.stack.open(
            FrameKind::Loop(OpenLoop {
                found,
                kind,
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
            .stack
            .breakable
            .last()
            .map(|&position| &self.stack.frames[position].kind)
        else {
            return false;
        };
        let rest = target..open.found.back;
        match (open.next_pass, open.kind) {
            (Some(known), _) => known == target,
            (None, LoopKind::Tested { spellings, .. }) if spellings != Spellings::While => {
                let is_step = self.is_one_statement(rest.clone())
                    || (target == rest.end && spellings == Spellings::For);
                is_step && self.structure.jumps.count_back_to(open.found.head) == 1
            }
            (None, LoopKind::Do) => {
                (1..LONGEST_STEP).contains(&rest.len()) && self.is_one_expression(rest)
            }
            _ => false,
        }
    }

    fn is_one_expression(&self, mut code: Range<usize>) -> bool {
        code.all(|index| self.code.at(index).leaves_value())
    }

    /// Whether a range of code is one step or assignment.
    fn is_one_statement(&self, code: Range<usize>) -> bool {
        (2..=LONGEST_STEP).contains(&code.len())
            && self.is_one_expression(code.start..code.end - 1)
            && matches!(
                [self.code.op(code.end - 2), self.code.op(code.end - 1)],
                [Op::INCREMENT | Op::DECREMENT, Op::POP] | [_, Op::ASSIGN]
            )
    }

    pub(super) fn close_loop(
        &mut self,
        open: OpenLoop,
        mut start: usize,
        floor: usize,
    ) -> Result<()> {
        self.index = open.exit();
        let kind = match open.kind {
            LoopKind::Each {
                variable,
                collection,
            } => StmtKind::ForEach {
                variable,
                collection,
                body: self.take_body(floor)?,
            },
            LoopKind::Do => StmtKind::DoWhile {
                condition: self.take_test_of_do(&open, floor)?,
                body: self.take_body(floor)?,
            },
            LoopKind::Tested {
                condition,
                spellings,
            } => {
                let condition = condition.map(|value| self.nodes.claim(value, Need::Number));
                match (
                    condition,
                    self.for_heading(&open, condition, floor, spellings)?,
                ) {
                    (Some(condition), None) => StmtKind::While {
                        condition,
                        body: self.take_body(floor)?,
                    },
                    (_, heading) => {
                        let Heading { has_init, step } = heading.unwrap_or(Heading {
                            has_init: false,
                            step: self.stack.items.len(),
                        });
                        let (step, body) = (self.take_effects(step)?, self.take_body(floor)?);
                        let first = floor - usize::from(has_init);
                        start = self.stack.items.get(first).map_or(start, |init| init.start);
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

    fn take_test_of_do(&mut self, open: &OpenLoop, floor: usize) -> Result<ExprId> {
        let top = self.stack.items.len();
        let first = open
            .next_pass
            .map_or(top.saturating_sub(1).max(floor), |next| {
                self.stack.first_item_from(floor, next)
            });
        let test = self
            .only_value(first..top)
            .filter(|test| open.next_pass.is_none_or(|next| next == test.start));
        let test = test.ok_or(self.failure("a `do` loop has no test"))?;
        self.stack.items.truncate(first);
        Ok(self.nodes.claim(test, Need::Number))
    }

    /// The heading of a loop, if it is a `for`.
    fn for_heading(
        &self,
        open: &OpenLoop,
        condition: Option<ExprId>,
        floor: usize,
        spellings: Spellings,
    ) -> Result<Option<Heading>> {
        let (items, Loop { head, back }) = (&self.stack.items, open.found);
        let body = &items[floor..];
        // Nothing before the loop belongs to it if a case starts at its head.
        let has_own_head = self.structure.jumps.last_back_to(head, usize::MAX) == Some(back);
        let before =
            (self.stack.own_items().len() > body.len() && has_own_head).then(|| &items[floor - 1]);
        let counter = body.last().and_then(|last| self.changed_name(last));
        let is_tested = |name| {
            condition.is_some_and(|condition| {
                self.nodes
                    .tree
                    .any_within(condition, |kind| kind == ExprKind::Name(name))
            })
        };
        let has_counter = before
            .filter(|before| matches!(before.kind, ItemKind::Effect { .. }))
            .and_then(|before| self.changed_name(before))
            .is_some_and(|name| Some(name) == counter || is_tested(name));
        let start_code = before.map_or(&[][..], |before| &self.code.steps[before.start..head]);
        let is_expression = before.is_some_and(|before| {
            matches!(before.kind, ItemKind::Effect { .. } | ItemKind::Dropped(_))
        });
        // Where variables are cached at all, each one in the heading of a `for` is.
        let starts_counter = has_counter
            && !(self.nodes.last_cached >= before.map(|before| before.start)
                && has_uncached_variable(start_code));
        let has_bare_start = before.is_some_and(|before| self.must_stand_alone(before))
            || (is_expression
                && start_code
                    .iter()
                    .any(|step| step.role == Role::CachedForHeading));
        let has_bare_item = body.len() > 1 && body.iter().any(|item| self.must_stand_alone(item));

        let step = match open.next_pass {
            Some(next)
                if next == head
                    && spellings != Spellings::For
                    && !(has_bare_start
                        && spellings == Spellings::Either
                        && start_code.iter().any(|step| step.is_cached())) =>
            {
                return Ok(None);
            }
            Some(next) if next == head => items.len(),
            Some(next) => {
                let step = self.stack.first_item_from(floor, next);
                if items.get(step).map_or(back, |item| item.start) != next {
                    return Err(self.failure("a jump lands inside a statement"));
                }
                step
            }
            None => {
                let looks_counted = has_counter && counter.is_some_and(is_tested);
                if spellings == Spellings::While
                    || (spellings == Spellings::Either
                        && !looks_counted
                        && !has_bare_start
                        && !has_bare_item)
                {
                    return Ok(None);
                }
                let can_be_step = |last: &Item| {
                    counter.is_some()
                        || matches!(last.kind, ItemKind::Value(_) | ItemKind::Effect { .. })
                };
                items.len()
                    - usize::from(
                        body.last().is_some_and(can_be_step)
                            && (condition.is_some() || has_bare_item),
                    )
            }
        };
        Ok(Some(Heading {
            has_init: starts_counter || has_bare_start,
            step,
        }))
    }

    /// The name of the variable or member that an item assigns to or steps.
    fn changed_name(&self, item: &Item) -> Option<Symbol> {
        let (ItemKind::Effect { value, .. } | ItemKind::Dropped(value)) = item.kind else {
            return None;
        };
        let (ExprKind::Assign { target, .. }
        | ExprKind::Postfix {
            operand: target, ..
        }) = self.nodes.kind(value.expr)
        else {
            return None;
        };
        match self.nodes.kind(target) {
            ExprKind::Member { member, .. } => self.nodes.kind(member).name(),
            other => other.name(),
        }
    }

    fn take_effects(&mut self, floor: usize) -> Result<List<ExprId>> {
        let items = self.stack.items.split_off(floor);
        let effects: Option<Vec<_>> = items.into_iter().map(|item| self.as_effect(item)).collect();
        let effects = effects
            .ok_or(self.failure("a jump skips to statements that cannot be a loop's step"))?;
        Ok(self.nodes.tree.add_list(&effects))
    }
}

fn has_uncached_variable(code: &[Step]) -> bool {
    let is_variable = |(at, step): (usize, &Step)| {
        let is_member = code.get(at + 1).is_some_and(|next| next.op == Op::MEMBER);
        !step.is_cached()
            && (step.op.is_scope() || step.op == Op::PARAMS || (step.op == Op::NAME && !is_member))
    };
    code.iter().enumerate().any(is_variable)
}
