//! Tells what an unconditional jump is for: `else`, `break`, `continue`, a `switch` or a function.

use super::Dialect;
use super::branch::Test;
use super::lifter::{Frame, FrameKind, Lifter, Result};
use crate::bytecode::Op;
use crate::syntax::{ExprKind, PrefixOp, StmtKind, Symbol};

/// Past this many open constructs, `continue` is preferred to an `else` that would nest the rest.
const DEEP: usize = 64;

impl Lifter<'_> {
    pub(super) fn jump(&mut self) -> Result<usize> {
        let target = self.target()?;
        if let Some(length) = self.lambda()? {
            return Ok(length);
        }
        self.close_chain_in_arm();
        if self.is_in_case_tests() {
            self.push_case(None, target);
        } else if self.starts_switch(target) {
            self.open_switch(target)?;
        } else if let Some(end) = self.else_end(target, true) {
            self.open_else(end);
        } else if target == self.index + 1
            && !self.may_continue_at(target)
            && !self.is_exit(target)
            && (self.breakable.is_empty() || self.could_be_case_tests(target))
        {
            // A `switch` with nothing between its jump and its tests.
            self.open_switch(target)?;
        } else if self.passes_dead_jump(target) {
            return Ok(2);
        } else if let Err(failure) = self.leave(self.index) {
            let end = self.else_end(target, false).ok_or(failure)?;
            self.open_else(end);
        }
        Ok(1)
    }

    /// In the official code of `if (a) {} else continue;`, the test leads straight to the next pass.
    /// That leaves a jump over a jump that nothing reaches.
    fn passes_dead_jump(&self, target: usize) -> bool {
        self.dialect == Dialect::Official
            && target == self.index + 2
            && target <= self.limit()
            && self.op_at(self.index + 1) == Op::JUMP
            && !self.flow.is_known_switch(self.index + 1)
    }

    /// Where the second branch ends, if the jump at hand ends the first branch of the open test.
    /// While it `may_be_exit`, a `break` or `continue` is preferred to an empty branch.
    fn else_end(&mut self, target: usize, may_be_exit: bool) -> Option<usize> {
        let [
            ..,
            outer,
            Frame {
                kind:
                    FrameKind::Test(Test {
                        op: Op::JUMP_IF_FALSE,
                        ..
                    }),
                end,
                ..
            },
        ] = &self.frames[..]
        else {
            return None;
        };
        if *end != self.index + 1 {
            return None;
        }
        let is_empty = self.own_items().is_empty();
        let else_end = self.unthreaded_within(outer, target);
        if !(self.index + 1..=outer.limit).contains(&else_end)
            || (may_be_exit && else_end != target && (is_empty || else_end == self.index + 1))
        {
            return None;
        }
        // The same jump can be either; `if (a) continue;` is likelier than `if (a) {} else`.
        let follows_statement = !matches!(outer.kind, FrameKind::Else { middle, .. } if Some(middle) == self.frames.last().map(|frame| frame.floor));
        let prefers_continue = is_empty || (self.frames.len() > DEEP && follows_statement);
        (!(prefers_continue && self.may_continue_at(target))).then_some(else_end)
    }

    /// Where a jump would lead if the official compiler had not sent it on past the jump that it landed on.
    pub(super) fn unthreaded(&self, target: usize) -> usize {
        self.frames
            .last()
            .map_or(target, |frame| self.unthreaded_within(frame, target))
    }

    fn unthreaded_within(&self, frame: &Frame, target: usize) -> usize {
        if self.dialect != Dialect::Official {
            return target;
        }
        let end = match &frame.kind {
            FrameKind::Switch(switch) => switch.end_of_case_at(self.index).min(frame.limit),
            _ => frame.limit,
        };
        if (self.index + 1..=end).contains(&target) {
            return target;
        }
        // A block may end in the jump over an `else`, or in a `break`.
        let leads_there = |&index: &usize| {
            index > self.index && self.destination(index) == self.destination(target)
        };
        let ends = if matches!(frame.kind, FrameKind::Loop(_)) {
            [end, end.saturating_sub(1)]
        } else {
            [end.saturating_sub(1), end]
        };
        ends.into_iter()
            .filter(|&index| self.op_at(index) == Op::JUMP)
            .find(leads_there)
            .unwrap_or(target)
    }

    /// Where a run that reaches `index` goes on. Only the official compiler makes use of it.
    fn destination(&self, index: usize) -> usize {
        let is_plain_jump = self.dialect == Dialect::Official
            && self.op_at(index) == Op::JUMP
            && !self.flow.is_known_switch(index);
        self.flow
            .target(index)
            .filter(|_| is_plain_jump)
            .unwrap_or(index)
    }

    fn is_exit(&self, target: usize) -> bool {
        self.breakable.last().is_some_and(|&position| matches!(&self.frames[position].kind, FrameKind::Switch(switch) if switch.exit == target))
    }

    /// Reads the jump at hand as a `break` or `continue` whose tidying began at `start`.
    pub(super) fn leave(&mut self, start: usize) -> Result<()> {
        let kind = self.exit_to(self.target()?)?;
        self.push_statement(start, kind);
        Ok(())
    }

    /// Reads a threaded conditional jump that leaves its block as `if (!condition) break;`.
    pub(super) fn conditional_exit(&mut self, test: Test) -> Result<()> {
        if test.op != Op::JUMP_IF_FALSE {
            return Err(self.failure("`&&` or `||` jumps out of its statement"));
        }
        let (exit, operand) = (self.exit_to(test.target)?, self.test_condition(test.value));
        let (exit, condition) = (
            self.stmt(exit),
            self.expr(ExprKind::Prefix {
                op: PrefixOp::Not,
                operand,
            }),
        );
        let then = self.block(&[exit]);
        self.push_statement(
            test.value.start,
            StmtKind::If {
                condition,
                then,
                otherwise: None,
            },
        );
        Ok(())
    }

    /// The `break` or `continue` that leads to `target`.
    pub(super) fn exit_to(&mut self, target: usize) -> Result<StmtKind> {
        let target = self.destination(target);
        let (mut is_innermost, mut is_innermost_loop) = (true, true);
        for level in (0..self.breakable.len()).rev() {
            let position = self.breakable[level];
            // Only the reference lets a jump leave an anonymous function.
            if position < self.function.depth && self.dialect != Dialect::Reference {
                break;
            }
            let (exit, is_next_pass) = match &self.frames[position].kind {
                FrameKind::Loop(open) => (open.exit, open.continues_at(target, self.index)),
                // In the reference, `continue` starts its own case again.
                FrameKind::Switch(open) => (
                    open.exit,
                    self.dialect == Dialect::Reference
                        && is_innermost
                        && open.entries.binary_search(&target).is_ok()
                        && target <= self.index,
                ),
                _ => continue,
            };
            if self.destination(exit) == target {
                return Ok(StmtKind::Break(
                    (!is_innermost).then(|| self.label_of(level)),
                ));
            }
            if is_next_pass {
                if let FrameKind::Loop(open) = &mut self.frames[position].kind {
                    open.next_pass = Some(target);
                }
                return Ok(StmtKind::Continue(
                    (!is_innermost_loop).then(|| self.label_of(level)),
                ));
            }
            is_innermost = false;
            is_innermost_loop &= self.dialect != Dialect::Reference
                && matches!(self.frames[position].kind, FrameKind::Switch(_));
        }
        Err(self.failure("a jump fits no loop or branch"))
    }

    /// The label of the loop or `switch` at this depth, which gets one if it has none.
    fn label_of(&mut self, level: usize) -> Symbol {
        let label = self.symbols.intern(
            if level == 0 {
                "outer".into()
            } else {
                format!("outer{}", level + 1)
            }
            .as_bytes(),
        );
        match &mut self.frames[self.breakable[level]].kind {
            FrameKind::Loop(open) => open.label = Some(label),
            FrameKind::Switch(open) => open.label = Some(label),
            _ => {}
        }
        label
    }

    /// Pushes a loop or `switch`, with its label if a jump names one.
    pub(super) fn push_labelled(&mut self, start: usize, label: Option<Symbol>, kind: StmtKind) {
        let kind = label.map_or(kind, |label| StmtKind::Labelled {
            label,
            body: self.stmt(kind),
        });
        self.push_statement(start, kind);
    }
}
