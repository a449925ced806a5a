//! Finds jumps by their targets.

use crate::bytecode::Op;
use crate::decompile::code::Code;

/// Anonymous functions in a loop's test can hold this many other loops before its head is missed.
const MOST_HEADS: usize = 64;

/// Pairs of target and source, sorted.
pub(crate) struct Jumps {
    /// The backward jumps that can close a loop or lead to a case.
    backward: Vec<(u32, u32)>,
    others: Vec<(u32, u32)>,
}

impl Jumps {
    pub(super) fn of(code: &Code) -> Self {
        let (mut backward, mut others) = (Vec::new(), Vec::new());
        for (source, step) in code.steps.iter().enumerate() {
            if let Some(target) = step.target() {
                let can_repeat = target <= source && matches!(step.op, Op::JUMP | Op::JUMP_IF_TRUE);
                if can_repeat {
                    &mut backward
                } else {
                    &mut others
                }
                .push((target as u32, source as u32));
            }
        }
        backward.sort_unstable();
        others.sort_unstable();
        Self { backward, others }
    }

    pub(crate) fn count_back_to(&self, target: usize) -> usize {
        to(&self.backward, target).len()
    }

    /// The last jump back to `target` from before `limit`.
    pub(crate) fn last_back_to(&self, target: usize, limit: usize) -> Option<usize> {
        last_before(to(&self.backward, target), limit)
    }

    /// The last jump of any kind to `target` from before `limit`.
    pub(crate) fn last_to(&self, target: usize, limit: usize) -> Option<usize> {
        last_before(to(&self.others, target), limit).max(self.last_back_to(target, limit))
    }

    /// Whether a test that fails leads to `target`, from just before a branch that ends there.
    pub(super) fn is_tested_to(&self, target: usize, code: &Code) -> bool {
        to(&self.others, target)
            .iter()
            .any(|&(_, source)| code.op(source as usize) == Op::JUMP_IF_FALSE)
    }

    /// The nearest targets of backward jumps, from `index` down.
    pub(super) fn heads_up_to(&self, index: usize) -> impl Iterator<Item = usize> {
        let below = |end: usize| {
            let earlier = self
                .backward
                .partition_point(|&(target, _)| (target as usize) < end);
            Some(self.backward[..earlier].last()?.0 as usize)
        };
        std::iter::successors(below(index + 1), move |&head| below(head)).take(MOST_HEADS)
    }
}

fn to(jumps: &[(u32, u32)], target: usize) -> &[(u32, u32)] {
    let rest = &jumps[jumps.partition_point(|&(to, _)| (to as usize) < target)..];
    &rest[..rest.partition_point(|&(to, _)| to as usize == target)]
}

fn last_before(jumps: &[(u32, u32)], limit: usize) -> Option<usize> {
    let earlier = &jumps[..jumps.partition_point(|&(_, source)| (source as usize) < limit)];
    earlier.last().map(|&(_, source)| source as usize)
}
