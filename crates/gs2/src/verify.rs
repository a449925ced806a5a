//! Follows every path through a module and checks what each instruction finds there.

mod findings;
mod operands;
mod stack;

use crate::bytecode::{Effect, Module, Op, OperandKind, Outline};
use crate::codes;
use bytewright_core::{Code, Diagnostic, Diagnostics, Place, escape, limits};
use findings::Findings;
use rustc_hash::FxHashMap;
use stack::{Entry, Stack, Stacks};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt::{self, Display};

/// How often a block is checked again with a shallower stack. The bound keeps the cost linear.
const VISITS: u8 = 8;

/// Reports what would go wrong when the module runs. Code that cannot run is not checked.
pub fn verify(module: &Module<'_>, diagnostics: &mut Diagnostics) {
    let count = module.code.len();
    for function in module
        .functions
        .iter()
        .filter(|function| function.entry as usize >= count)
    {
        let (name, entry) = (escape::excerpt(function.name), function.entry);
        let message = format!(
            "function `{name}` starts at instruction {entry}, but the code has only {count}"
        );
        diagnostics.push(Diagnostic::new(codes::BAD_JUMP, Place::File, message));
    }
    let outline = Outline::of(module);
    let mut verifier = Verifier {
        module,
        outline: &outline,
        findings: Findings::new(module, &outline, diagnostics),
        stacks: Stacks::new(),
        starts_block: block_starts(module, &outline),
        arrivals: FxHashMap::with_capacity_and_hasher(count.min(1 << 20) / 16, Default::default()),
        pending: BinaryHeap::new(),
    };
    let entries = outline
        .bodies
        .iter()
        .filter(|body| !body.names.is_empty())
        .map(|body| body.range.start);
    for entry in (0..count.min(1)).chain(entries) {
        verifier.arrive(entry, entry, State::default());
    }
    // In address order, most blocks have heard from all their paths before they are checked.
    while let Some(Reverse(start)) = verifier.pending.pop() {
        if verifier.pending.peek() != Some(&Reverse(start)) {
            verifier.block(start);
        }
    }
    if verifier.stacks.is_overfull() {
        diagnostics.push(limits::too_large(
            "the code begins too many lists to be verified",
        ));
    }
}

/// For each instruction and for the end of the code, whether paths can meet or the owner changes there.
fn block_starts(module: &Module<'_>, outline: &Outline<'_>) -> Vec<bool> {
    let mut starts = module.jump_targets();
    outline.runs().for_each(|(_, run)| starts[run.end] = true);
    starts
}

#[derive(Clone, Copy, Default)]
struct State {
    stack: Stack,
    /// The number of open `with` scopes.
    scopes: u32,
}

struct Verifier<'a> {
    module: &'a Module<'a>,
    outline: &'a Outline<'a>,
    findings: Findings<'a>,
    stacks: Stacks,
    starts_block: Vec<bool>,
    /// For each block that is reached, how often it was queued and its shallowest state.
    arrivals: FxHashMap<u32, (u8, State)>,
    pending: BinaryHeap<Reverse<u32>>,
}

impl Verifier<'_> {
    /// Follows the code from `start` until it leaves, or until other paths can join it.
    fn block(&mut self, start: u32) {
        let (mut state, start) = (self.arrivals[&start].1, start as usize);
        let later = self.starts_block[start + 1..]
            .iter()
            .take_while(|&&starts| !starts);
        let last = start + later.count();
        for (instruction, index) in self.module.code[start..=last].iter().zip(start..) {
            let Some(info) = instruction.op.info().filter(|info| info.op != Op::NONE) else {
                return self.report(
                    index,
                    codes::UNKNOWN_OPCODE,
                    "is not an instruction that clients run",
                );
            };
            if !operands::is_usual(self.module, instruction, info) {
                operands::check(self.module, index, info, &mut self.findings);
            }
            let Effect {
                pops,
                ends_list,
                pushes,
            } = info.effect;
            let only_computes = !ends_list
                && info.operand != OperandKind::Target
                && !matches!(info.op, Op::MARKER | Op::RETURN | Op::WITH_END);
            if !(only_computes && state.stack.exchange(pops, pushes)) {
                match self.step(index, info.effect, state) {
                    Some(after) if !self.stacks.is_overfull() => state = after,
                    _ => return,
                }
            }
        }
        self.fall_through(last, state);
    }

    /// Follows any instruction. Gives the state in which it goes on to the next, if it can.
    #[inline(never)]
    fn step(&mut self, index: usize, effect: Effect, before: State) -> Option<State> {
        let instruction = self.module.code[index];
        if instruction.op == Op::RETURN {
            self.check_return(index, before);
            return None;
        }
        let mut after = State {
            stack: self.apply(index, effect, before.stack),
            ..before
        };
        if let Some(target) = instruction.integer().filter(|_| instruction.op.is_jump()) {
            self.jump(
                index,
                target,
                if matches!(instruction.op, Op::AND | Op::OR) {
                    before
                } else {
                    after
                },
            );
        }
        match instruction.op {
            Op::JUMP => return None,
            Op::WITH => after.scopes += 1,
            Op::WITH_END if after.scopes == 0 => self.report(
                index,
                codes::WITH_NESTING,
                "leaves a scope, but none is open",
            ),
            Op::WITH_END => after.scopes -= 1,
            Op::FOR_EACH => {
                let below = (0..3).fold(after.stack, |stack, _| {
                    self.stacks.pop(stack).map_or(stack, |(_, below)| below)
                });
                after.stack = (0..3).fold(below, |stack, _| self.stacks.push(stack, Entry::Held));
            }
            _ => {}
        }
        Some(after)
    }

    fn fall_through(&mut self, index: usize, after: State) {
        match (self.outline.owner(index), self.outline.owner(index + 1)) {
            (owner, next) if owner == next => self.arrive(index, index + 1, after),
            (None, _) => self.report(
                index,
                codes::RUNS_OFF_END,
                "runs on from top-level code into a function",
            ),
            _ => self.report(
                index,
                codes::RUNS_OFF_END,
                "runs past the end of the function without a return",
            ),
        }
    }

    /// The stack after an instruction that does not jump. After a fault it is a best guess.
    fn apply(&mut self, index: usize, effect: Effect, mut stack: Stack) -> Stack {
        let op = self.module.code[index].op;
        if op == Op::SWAP
            && let Some((top, rest)) = self.stacks.pop(stack)
            && let Some((second, rest)) = self.stacks.pop(rest)
        {
            let rest = self.stacks.push(rest, top);
            return self.stacks.push(rest, second);
        }
        for taken in 0..effect.pops {
            match self.stacks.pop(stack) {
                Some((Entry::Marker, _)) => {
                    self.report(
                        index,
                        codes::LIST_MARKER,
                        "takes the marker that begins a list as a value",
                    );
                    break;
                }
                Some((_, below)) => stack = below,
                None => {
                    let wanted = values(effect.pops.into());
                    self.report(
                        index,
                        codes::STACK_UNDERFLOW,
                        format_args!("takes {wanted}, but the stack holds {taken}"),
                    );
                    break;
                }
            }
        }
        if effect.ends_list {
            match self.stacks.pop_list(stack) {
                Some(below) => stack = below,
                None => self.report(
                    index,
                    codes::LIST_MARKER,
                    "ends a list, but no marker begins one",
                ),
            }
        }
        let entry = if op == Op::MARKER {
            Entry::Marker
        } else {
            Entry::Value
        };
        stack = (0..effect.pushes).fold(stack, |stack, _| self.stacks.push(stack, entry));
        // A `new` block assigns its object, enters its scope and keeps one more copy for `addcontrol`.
        let enters_new_block =
            op == Op::WITH && index >= 3 && self.module.code[index - 3].op == Op::NEW_OBJECT;
        if enters_new_block {
            self.stacks.hold(stack)
        } else {
            stack
        }
    }

    fn jump(&mut self, index: usize, target: i32, mut state: State) {
        let count = self.module.code.len();
        let Some(target) = usize::try_from(target)
            .ok()
            .filter(|&target| target <= count)
        else {
            return self.report(
                index,
                codes::BAD_JUMP,
                format_args!("jumps to {target}, but the code has {count} instructions"),
            );
        };
        let (owner, owner_there) = (self.outline.owner(index), self.outline.owner(target));
        if let Some(owner) = owner
            && owner_there != Some(owner)
            && target == self.outline.bodies[owner].range.end
        {
            return self.report(
                index,
                codes::RUNS_OFF_END,
                "jumps past the end of the function, which has no return there",
            );
        }
        if owner_there != owner {
            return self.report(
                index,
                codes::BAD_JUMP,
                format_args!("jumps to {target}, which is in another function or outside its own"),
            );
        }
        // Only a `switch` first reaches code from behind it. Its selector is on top.
        if target < index && !self.arrivals.contains_key(&(target as u32)) {
            state.stack = self.stacks.hold(state.stack);
        }
        self.arrive(index, target, state);
    }

    /// Records that a path from `origin` reaches `index`.
    fn arrive(&mut self, origin: usize, index: usize, state: State) {
        if index == self.module.code.len() {
            return self.check_leftovers(origin, state, 0);
        }
        let (visits, known) = self
            .arrivals
            .get(&(index as u32))
            .copied()
            .unwrap_or_default();
        let (new, old) = (state.stack, known.stack);
        if visits > 0 {
            if state.scopes != known.scopes {
                self.report(
                    index,
                    codes::WITH_NESTING,
                    "is reached with different numbers of `with` scopes open",
                );
            }
            if self.stacks.markers(new) != self.stacks.markers(old) {
                self.report(
                    index,
                    codes::LIST_MARKER,
                    "is reached both inside and outside a list",
                );
            } else if new.depth > old.depth
                && origin > index
                && self.module.code[index].op == Op::FOR_EACH
            {
                let fault = "finds leftovers on top of its counter after a pass, so the loop does not visit every element";
                self.report(index, codes::LOOP_STATE_BURIED, fault);
            } else if new.depth != old.depth {
                let extra = values(new.depth.abs_diff(old.depth));
                self.report(
                    index,
                    codes::STACK_LEAK,
                    format_args!("is reached with {extra} left over on one path"),
                );
            }
        }
        // Leftovers can only hide an underflow, so the shallowest stack is the one to follow.
        if visits == 0 || (new.depth < old.depth && visits < VISITS) {
            self.arrivals.insert(index as u32, (visits + 1, state));
            self.pending.push(Reverse(index as u32));
        }
    }

    fn check_return(&mut self, index: usize, state: State) {
        let in_function = self.outline.owner(index).is_some();
        if in_function {
            self.apply(
                index,
                Effect {
                    pops: 1,
                    ends_list: false,
                    pushes: 0,
                },
                state.stack,
            );
        }
        let ends_file =
            !in_function && index + 1 == self.module.code.len() && !self.module.is_official();
        self.check_leftovers(index, state, u32::from(!ends_file));
    }

    /// Checks the state in which a run ends, given how many results it may leave.
    fn check_leftovers(&mut self, index: usize, state: State, results: u32) {
        let left = self.stacks.values(state.stack);
        if state.scopes > 0 {
            self.report(
                index,
                codes::WITH_NESTING,
                "ends the run with a `with` scope still open",
            );
        }
        if self.stacks.markers(state.stack) > 0 {
            self.report(index, codes::LIST_MARKER, "ends the run inside a list");
        } else if left > results {
            self.report(
                index,
                codes::STACK_LEAK,
                format_args!("is reached with {} left over", values(left - results)),
            );
        }
    }

    fn report(&mut self, index: usize, code: &'static Code, fault: impl Display) {
        self.findings.report(index, code, fault);
    }
}

fn values(count: u32) -> impl Display {
    fmt::from_fn(move |out| write!(out, "{count} value{}", if count == 1 { "" } else { "s" }))
}
