//! Tells what a plain jump is for: `else`, `break` or `continue`.

use super::Builder;
use super::branches::{Test, UNKNOWN_END};
use super::stack::{Frame, FrameKind};
use crate::bytecode::Op;
use crate::decompile::failure::Result;
use crate::syntax::{Identifier, StmtKind};

/// Past this many open constructs, `continue` is preferred to an `else` that would nest the rest.
const DEEP: usize = 64;

impl Builder<'_> {
    pub(super) fn jump(&mut self) -> Result<()> {
        let target = self.target()?;
        self.close_operators_in_arm();
        if self.is_in_case_tests() {
            self.push_case(None, target);
        } else if self.reads_best_as_else(target) {
            self.open_else(target);
        } else if let Err(failure) = self.leave(self.index) {
            self.branch_that_ends_here().ok_or(failure)?;
            self.open_else(target);
        }
        Ok(())
    }

    /// If the innermost test leads just past the jump at hand: the construct around it, and its own.
    fn branch_that_ends_here(&self) -> Option<(&Frame, &Frame)> {
        match &self.stack.frames[..] {
            [
                ..,
                outer,
                own @ Frame {
                    kind:
                        FrameKind::Test(Test {
                            op: Op::JUMP_IF_FALSE,
                            target,
                            ..
                        }),
                    ..
                },
            ] if *target == self.code.destination(self.index + 1) => Some((outer, own)),
            _ => None,
        }
    }

    /// The same jump can be an `else`, or else a `break` or `continue` that ends the first branch.
    fn reads_best_as_else(&self, target: usize) -> bool {
        let Some((outer, own)) = self.branch_that_ends_here() else {
            return false;
        };
        let is_empty = self.stack.own_items().is_empty();
        if !(self.index + 1..=outer.limit).contains(&target) {
            return !is_empty && own.end != UNKNOWN_END && self.can_run_to_end_of(outer, target);
        }
        // `if (a) continue;` is likelier than `if (a) {} else`.
        let follows_statement =
            !matches!(outer.kind, FrameKind::Else { middle, .. } if middle == own.floor);
        let prefers_continue = is_empty
            || outer.end == UNKNOWN_END && !matches!(outer.kind, FrameKind::Whole)
            || (self.stack.frames.len() > DEEP && follows_statement);
        !(prefers_continue && self.may_continue_at(target))
    }

    /// Whether a branch that starts after the step at hand can end with `outer`, at a jump to `target`.
    fn can_run_to_end_of(&self, outer: &Frame, target: usize) -> bool {
        let end = match &outer.kind {
            FrameKind::Switch(switch) => switch.end_of_case_at(self.index).min(outer.limit),
            FrameKind::Test(test) if outer.end == UNKNOWN_END && test.target != target => {
                return false;
            }
            FrameKind::Else { target: own, .. } if outer.end == UNKNOWN_END => {
                return *own == target;
            }
            _ => outer.limit,
        };
        let leads_there = |index: usize| {
            index > self.index + 1
                && self.code.at(index).is_bypassed
                && self.code.destination(index) == target
        };
        // The last jump of a block is its own, unless it is in an `if` that also ends there.
        let has_inner_if = self
            .structure
            .jumps
            .last_to(self.code.destination(end), end - 1)
            > Some(self.index);
        leads_there(end) || (leads_there(end - 1) && !has_inner_if)
    }

    /// Reads the jump at hand as a `break` or `continue` whose tidying began at `start`.
    pub(super) fn leave(&mut self, start: usize) -> Result<()> {
        let kind = self.exit_to(self.target()?)?;
        self.push_statement(start, kind);
        Ok(())
    }

    /// The `break` or `continue` that leads to `target`.
    fn exit_to(&mut self, target: usize) -> Result<StmtKind> {
        // A doubtful one can leave an anonymous function, and starts its own case again.
        let is_doubtful = self.step().is_doubtful();
        let (mut is_innermost, mut is_innermost_loop) = (true, true);
        for level in (0..self.stack.breakable.len()).rev() {
            let position = self.stack.breakable[level];
            if position < self.function.depth && !is_doubtful {
                break;
            }
            let (exit, is_next_pass) = match &self.stack.frames[position].kind {
                FrameKind::Loop(open) => (open.exit(), open.continues_at(target, self.index)),
                FrameKind::Switch(open) => (
                    open.found.exit,
                    is_doubtful && is_innermost && target <= self.index && open.is_entry(target),
                ),
                _ => continue,
            };
            if self.code.destination(exit) == target {
                return Ok(StmtKind::Break(
                    (!is_innermost).then(|| self.label_of(level)),
                ));
            } else if is_next_pass {
                if let FrameKind::Loop(open) = &mut self.stack.frames[position].kind {
                    open.next_pass = Some(target);
                }
                return Ok(StmtKind::Continue(
                    (!is_innermost_loop).then(|| self.label_of(level)),
                ));
            }
            is_innermost = false;
            is_innermost_loop &=
                !is_doubtful && matches!(self.stack.frames[position].kind, FrameKind::Switch(_));
        }
        Err(self.failure("a jump fits no loop or branch"))
    }

    /// The label of the loop or `switch` at this depth, which gets one if it has none.
    fn label_of(&mut self, level: usize) -> Identifier {
        let text = if level == 0 {
            "outer".into()
        } else {
            format!("outer{}", level + 1)
        };
        let label = self.nodes.symbols.intern(text.as_bytes()).into();
        match &mut self.stack.frames[self.stack.breakable[level]].kind {
            FrameKind::Loop(open) => open.label = Some(label),
            FrameKind::Switch(open) => open.label = Some(label),
            _ => {}
        }
        label
    }

    /// Pushes a loop or `switch`, with its label if a jump names one.
    pub(super) fn push_labelled(
        &mut self,
        start: usize,
        label: Option<Identifier>,
        kind: StmtKind,
    ) {
        let kind = label.map_or(kind, |label| StmtKind::Labelled {
            label,
            body: self.nodes.stmt(kind),
        });
        self.push_statement(start, kind);
    }
}
