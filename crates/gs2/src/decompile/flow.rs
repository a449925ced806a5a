//! Facts about a module's jumps that one pass in order cannot see for itself.

use super::Dialect;
use crate::bytecode::{Module, Op};
use rustc_hash::FxHashMap;

const NONE: u32 = u32::MAX;

pub(super) struct Flow {
    /// The target of each jump.
    targets: Vec<u32>,
    /// The backward jumps that can close a loop or lead to a case, as target and source, sorted.
    backward: Vec<(u32, u32)>,
    /// For the official compiler only: whether each instruction is the jump that opens a `switch`.
    opens_switch: Vec<bool>,
    /// For it too, as its jump past a scope may be threaded: the end of each scope, by its start.
    scope_ends: FxHashMap<usize, usize>,
}

impl Flow {
    pub(super) fn of(module: &Module<'_>, dialect: Dialect) -> Self {
        let count = module.code.len();
        // The reference cuts addresses to 16 bits, and the bits that are left still tell most of them.
        let restore = |value: i32| {
            if dialect == Dialect::Reference && value < 0 {
                value & 0xFFFF
            } else {
                value
            }
        };
        let target = |value: i32| {
            u32::try_from(restore(value))
                .ok()
                .filter(|&target| target as usize <= count)
        };
        let targets = module.code.iter().map(|instruction| {
            instruction
                .integer()
                .filter(|_| instruction.op.is_jump())
                .and_then(target)
                .unwrap_or(NONE)
        });
        let mut flow = Self {
            targets: targets.collect(),
            backward: Vec::new(),
            opens_switch: Vec::new(),
            scope_ends: FxHashMap::default(),
        };
        if dialect == Dialect::Official {
            flow.unthread_switches(module);
            flow.pair_scopes(module);
        }
        for (source, (instruction, &target)) in module.code.iter().zip(&flow.targets).enumerate() {
            if target as usize <= source && matches!(instruction.op, Op::JUMP | Op::JUMP_IF_TRUE) {
                flow.backward.push((target, source as u32));
            }
        }
        flow.backward.sort_unstable();
        flow
    }

    /// The official compiler lets no jump land on a jump, so whatever leads to a `switch` goes
    /// straight to its tests. This points such jumps at the start of the `switch` again.
    fn unthread_switches(&mut self, module: &Module<'_>) {
        let mut openers = vec![NONE; module.code.len()];
        for (source, &target) in self.targets.iter().enumerate() {
            if module.code[source].op == Op::JUMP
                && target as usize > source
                && let Some(opener) = openers.get_mut(target as usize)
            {
                *opener = source as u32;
            }
        }
        self.opens_switch = vec![false; module.code.len()];
        // Going backwards: whether the statement that starts here is a selector and a first test.
        let (mut ends_in_test, mut has_copy) = (false, false);
        for (index, instruction) in module.code.iter().enumerate().rev() {
            match instruction.op {
                Op::JUMP_IF_TRUE => {
                    (ends_in_test, has_copy) =
                        (index > 0 && module.code[index - 1].op == Op::EQUAL, false)
                }
                Op::COPY => has_copy = true,
                op if op.info().is_none_or(|info| info.effect.pushes == 0)
                    && !matches!(op, Op::AND | Op::OR) =>
                {
                    ends_in_test = false
                }
                _ => {}
            }
            let follows_bodies =
                index > 0 && matches!(module.code[index - 1].op, Op::JUMP | Op::RETURN);
            match self.opens_switch.get_mut(openers[index] as usize) {
                Some(opens) if ends_in_test && has_copy && follows_bodies => *opens = true,
                _ => openers[index] = NONE,
            }
        }
        for (source, target) in self.targets.iter_mut().enumerate() {
            if let Some(&opener) = openers
                .get(*target as usize)
                .filter(|&&opener| opener != NONE && opener as usize != source)
            {
                *target = opener;
            }
        }
    }

    fn pair_scopes(&mut self, module: &Module<'_>) {
        let mut open = Vec::new();
        for (index, instruction) in module.code.iter().enumerate() {
            // An end that neither the scope's jump nor a threaded one leads past belongs to an early exit.
            let is_end_of = |start: &mut usize| {
                self.target(*start)
                    .is_some_and(|past| past == index + 1 || Some(past) == self.target(index + 1))
            };
            match instruction.op {
                Op::WITH => open.push(index),
                Op::WITH_END if let Some(start) = open.pop_if(is_end_of) => {
                    _ = self.scope_ends.insert(start, index)
                }
                _ => {}
            }
        }
    }

    pub(super) fn end_of_scope(&self, start: usize) -> Option<usize> {
        self.scope_ends.get(&start).copied()
    }

    /// Where the instruction at `index` jumps, if it is a jump to somewhere in the code.
    pub(super) fn target(&self, index: usize) -> Option<usize> {
        self.targets
            .get(index)
            .filter(|&&target| target != NONE)
            .map(|&target| target as usize)
    }

    /// The sources of the backward jumps to `target`, in order.
    fn sources(&self, target: usize) -> &[(u32, u32)] {
        let rest = &self.backward[self
            .backward
            .partition_point(|&(to, _)| (to as usize) < target)..];
        &rest[..rest.partition_point(|&(to, _)| to as usize == target)]
    }

    pub(super) fn count_jumps_back_to(&self, target: usize) -> usize {
        self.sources(target).len()
    }

    /// The last jump back to `target` from before `limit`.
    pub(super) fn last_jump_back_to(&self, target: usize, limit: usize) -> Option<usize> {
        let sources = self.sources(target);
        sources[..sources.partition_point(|&(_, from)| (from as usize) < limit)]
            .last()
            .map(|&(_, from)| from as usize)
    }

    pub(super) fn is_known_switch(&self, index: usize) -> bool {
        self.opens_switch.get(index) == Some(&true)
    }
}
