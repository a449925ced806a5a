//! The second pass: finds the loops, switches and scopes, which their jumps alone give away.
//!
//! What a conditional jump is for shows only beside its operands, so branches are left to `build`.

mod jumps;

use super::code::{Code, Role};
use super::failure::{Failure, Result};
use super::parts::Part;
use crate::bytecode::{Body, Op, Outline};
pub(super) use jumps::Jumps;
use rustc_hash::FxHashMap;

/// The longest code that is taken for a `for` step when the bytes leave the choice open.
pub(super) const LONGEST_STEP: usize = 32;

/// The longest selector of a `switch` without statements.
const LONGEST_SELECTOR: usize = 4096;

pub(super) struct Structure {
    /// By the instruction that opens each.
    constructs: FxHashMap<usize, Result<Construct>>,
    pub(super) jumps: Jumps,
}

#[derive(Clone)]
pub(super) enum Construct {
    /// Opened by the jump that ends its test, or else by the instruction at its head.
    Loop(Loop),
    /// Opened by the jump to its tests.
    Switch(Switch),
    /// The scope of a `with` or a `new` block, with the instruction that closes it.
    Scope { end: usize },
    /// An anonymous function, by its place among the outline's bodies. Opened by the jump over it.
    Lambda(usize),
    /// The same for a named function that is the body of another.
    Function(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Loop {
    /// Where a pass starts.
    pub(super) head: usize,
    /// The jump back to the head.
    pub(super) back: usize,
}

#[derive(Clone)]
pub(super) struct Switch {
    /// Where the selector starts, just after the bodies.
    pub(super) tests: usize,
    /// The instruction that drops the selector.
    pub(super) exit: usize,
    /// Where the bodies start, sorted.
    pub(super) entries: Vec<usize>,
}

impl Structure {
    pub(super) fn opened_at(&self, index: usize) -> Result<Option<&Construct>> {
        self.constructs
            .get(&index)
            .map(|found| found.as_ref().map_err(|&failure| failure))
            .transpose()
    }
}

pub(super) fn find(code: &Code, outline: &Outline<'_>, parts: &[Part]) -> Structure {
    let finder = Finder {
        code,
        outline,
        jumps: Jumps::of(code),
    };
    let mut constructs = FxHashMap::default();
    for part in parts {
        // The ends of the constructs around an instruction, innermost last.
        let mut ends = vec![part.range.end];
        for index in part.range.clone() {
            while ends.pop_if(|end| *end <= index).is_some() {}
            let Some(found) = finder.opened_at(index, ends.last().copied().unwrap_or(index)) else {
                continue;
            };
            match &found {
                Ok(Construct::Loop(Loop { back: end, .. }) | Construct::Scope { end }) => {
                    ends.push(*end)
                }
                Ok(Construct::Switch(switch)) => ends.extend([switch.exit, switch.tests]),
                Ok(Construct::Lambda(body) | Construct::Function(body)) => {
                    ends.push(outline.bodies[*body].range.end)
                }
                Err(_) => {}
            }
            let is_failure = found.is_err();
            constructs.insert(index, found);
            if is_failure {
                break;
            }
        }
    }
    Structure {
        constructs,
        jumps: finder.jumps,
    }
}

struct Finder<'a> {
    code: &'a Code,
    outline: &'a Outline<'a>,
    jumps: Jumps,
}

impl Finder<'_> {
    /// The construct that the instruction at `index` opens. It must end before `limit`.
    fn opened_at(&self, index: usize, limit: usize) -> Option<Result<Construct>> {
        let fail = |cause| Failure { index, cause };
        Some(match self.code.op(index) {
            Op::JUMP if let Some((body, _)) = self.lambda_after(index) => {
                Ok(Construct::Lambda(body))
            }
            Op::JUMP if let Some(body) = self.named_function_after(index) => {
                Ok(Construct::Function(body))
            }
            Op::JUMP if self.opens_switch(index, limit) => self
                .switch(index, limit)
                .map(Construct::Switch)
                .ok_or(fail("a jump fits no loop, branch or `switch`")),
            Op::JUMP_IF_FALSE
                if self.code.op(index + 1) == Op::COUNT_PASS
                    && self.jumps.last_back_to(index + 1, limit).is_none() =>
            {
                self.tested_loop(index, limit)
                    .map(Construct::Loop)
                    .ok_or(fail("a loop does not jump back to its test"))
            }
            Op::COUNT_PASS => Ok(Construct::Loop(Loop {
                head: index,
                back: self.jumps.last_back_to(index, limit)?,
            })),
            Op::FOR_EACH => self
                .for_each(index, limit)
                .map(Construct::Loop)
                .ok_or(fail("a for-each does not step from 0 to its end")),
            Op::WITH => self
                .scope_end(index, limit)
                .map(|end| Construct::Scope { end })
                .ok_or(fail("a scope is not closed where it should be")),
            _ => return None,
        })
    }

    fn lambda_after(&self, index: usize) -> Option<(usize, &Body<'_>)> {
        let owner = self.outline.owner(index + 1)?;
        let body = &self.outline.bodies[owner];
        (body.anonymous && body.range.start == index + 1).then_some((owner, body))
    }

    fn named_function_after(&self, index: usize) -> Option<usize> {
        let (_, owner) = self
            .outline
            .owner(index)
            .zip(self.outline.owner(index + 1))?;
        (self.outline.bodies[owner].range.start == index + 1).then_some(owner)
    }

    /// The loop whose test ends at `test`. Its jump back comes just before the exit, unless the
    /// test has been threaded past that; then it is the last one to the nearest head.
    fn tested_loop(&self, test: usize, limit: usize) -> Option<Loop> {
        let exit = self.code.at(test).target()?;
        let closed_by = |back: usize| {
            let jump = self.code.at(back);
            let head = jump
                .target()
                .filter(|&head| head <= test && jump.op == Op::JUMP)?;
            ((test + 2..limit).contains(&back) && self.code.destination(back + 1) == exit)
                .then_some(Loop { head, back })
        };
        let nearest = || {
            self.jumps.heads_up_to(test).find_map(|head| {
                self.jumps
                    .last_back_to(head, limit)
                    .filter(|&back| back > test)
            })
        };
        exit.checked_sub(1)
            .and_then(closed_by)
            .or_else(|| closed_by(nearest()?))
    }

    fn for_each(&self, head: usize, limit: usize) -> Option<Loop> {
        let back = self.code.at(head).target()?.checked_sub(1)?;
        let is_whole = (head + 2..limit).contains(&back)
            && self
                .code
                .has_ops(back - 1, &[Op::INCREMENT, Op::JUMP, Op::POP])
            && self.code.at(back).target() == Some(head);
        is_whole.then_some(Loop { head, back })
    }

    fn scope_end(&self, start: usize, limit: usize) -> Option<usize> {
        let end = self.code.at(start).target()?.checked_sub(1)?;
        ((start + 1..limit).contains(&end) && self.code.op(end) == Op::WITH_END).then_some(end)
    }

    /// Whether the jump at `index` passes over code that is jumped back to from beyond it, or over
    /// no code to the tests of a `switch` without statements.
    fn opens_switch(&self, index: usize, limit: usize) -> bool {
        let jump = self.code.at(index);
        let Some(tests) = jump
            .target()
            .filter(|&tests| tests > index && !jump.is_bypassed)
        else {
            return false;
        };
        let closer = self.code.at(tests - 1);
        if (closer.op, closer.role) == (Op::JUMP, Role::Implied) {
            return true;
        } else if tests > index + 1 {
            return self
                .jumps
                .last_back_to(index + 1, limit)
                .is_some_and(|source| source >= tests);
        }
        // An empty `else` has the same jump, and so has a last `continue`.
        !self.jumps.is_tested_to(tests, self.code) && self.ends_in_pop(tests, limit)
    }

    /// Whether the code from `start` can be a selector and its pop, and is not just a loop's step.
    fn ends_in_pop(&self, start: usize, limit: usize) -> bool {
        let is_pop =
            |&index: &usize| self.code.op(index) == Op::POP && !self.code.ends_postfix(index);
        let is_last_of_loop = self
            .code
            .at(limit)
            .target()
            .is_some_and(|head| head < start)
            && limit - start <= LONGEST_STEP;
        let pop = (start..limit).take(LONGEST_SELECTOR).find(is_pop);
        pop.is_some_and(|pop| {
            !(is_last_of_loop
                && matches!(
                    self.code.op(pop - 1),
                    Op::INCREMENT | Op::DECREMENT | Op::CALL
                ))
        })
    }

    /// The selector and the labels are expressions, so the first pop that is not part of one ends the tests.
    fn switch(&self, opener: usize, limit: usize) -> Option<Switch> {
        let tests = self.code.at(opener).target()?;
        let (mut index, mut entries) = (tests, Vec::new());
        loop {
            let step = self.code.at(index);
            match step.op {
                _ if index >= limit => return None,
                Op::POP if !self.code.ends_postfix(index) => break,
                Op::JUMP if let Some((_, body)) = self.lambda_after(index) => {
                    index = body.range.end - 1
                }
                Op::JUMP | Op::JUMP_IF_TRUE => entries.extend(
                    step.target()
                        .filter(|entry| (opener + 1..=tests).contains(entry)),
                ),
                _ => {}
            }
            index += 1;
        }
        entries.sort_unstable();
        entries.dedup();
        Some(Switch {
            tests,
            exit: index,
            entries,
        })
    }
}
