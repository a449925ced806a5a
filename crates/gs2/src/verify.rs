//! Follows every path through a module and checks what each instruction finds there.

mod operands;
mod stack;

use crate::bytecode::{Effect, Module, Op, Outline};
use crate::codes;
use bytewright_core::{Code, Diagnostic, Diagnostics, Place, escape};
use rustc_hash::FxHashSet;
use stack::{Entry, Stack, Stacks};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How often an instruction is checked again with a shallower stack. The bound keeps the cost linear.
const VISITS: u8 = 8;
/// Within this many instructions of a fault in the stack, another is taken for its consequence.
const FOLLOW_ON: usize = 4;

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
        diagnostics,
        stacks: Stacks::new(),
        arrivals: vec![(0, State::default()); count],
        pending: BinaryHeap::new(),
        reported: FxHashSet::default(),
        last_stack_fault: None,
    };
    let entries = outline
        .bodies
        .iter()
        .filter(|body| !body.names.is_empty())
        .map(|body| body.range.start);
    for entry in (0..count.min(1)).chain(entries) {
        verifier.arrive(entry, entry, State::default());
    }
    // In address order, most instructions have heard from all their paths before they are checked.
    while let Some(Reverse(index)) = verifier.pending.pop() {
        if verifier.pending.peek() != Some(&Reverse(index)) {
            verifier.step(index);
        }
    }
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
    diagnostics: &'a mut Diagnostics,
    stacks: Stacks,
    /// For each instruction, how often it was queued and the shallowest state that reaches it.
    arrivals: Vec<(u8, State)>,
    pending: BinaryHeap<Reverse<usize>>,
    reported: FxHashSet<(usize, &'static str)>,
    /// The latest instruction that found the stack wrong.
    last_stack_fault: Option<usize>,
}

impl Verifier<'_> {
    fn step(&mut self, index: usize) {
        let instruction = self.module.code[index];
        let Some(info) = instruction.op.info().filter(|info| info.op != Op::NONE) else {
            return self.report(
                index,
                codes::UNKNOWN_OPCODE,
                "is not an instruction that clients run",
            );
        };
        if let Some(fault) = operands::fault(self.module, index, info) {
            self.report(index, codes::BAD_OPERAND, &fault);
        } else if let Some(fault) = operands::malformed_number(self.module, index) {
            self.report(index, codes::MALFORMED_NUMBER, &fault);
        }
        let before = self.arrivals[index].1;
        if instruction.op == Op::RETURN {
            return self.check_return(index, before);
        }
        let mut after = State {
            stack: self.apply(index, info.effect, before.stack),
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
            Op::JUMP => return,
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
                    let fault = format!(
                        "takes {}, but the stack holds {taken}",
                        values(effect.pops.into())
                    );
                    self.report(index, codes::STACK_UNDERFLOW, &fault);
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
                &format!("jumps to {target}, but the code has {count} instructions"),
            );
        };
        if let Some(owner) = self.outline.owner(index)
            && self.outline.owner(target) != Some(owner)
            && target == self.outline.bodies[owner].range.end
        {
            return self.report(
                index,
                codes::RUNS_OFF_END,
                "jumps past the end of the function, which has no return there",
            );
        }
        if self.outline.owner(target) != self.outline.owner(index) {
            return self.report(
                index,
                codes::BAD_JUMP,
                &format!("jumps to {target}, which is in another function or outside its own"),
            );
        }
        // Only a `switch` first reaches code from behind it. Its selector is on top.
        if target < index && self.arrivals[target].0 == 0 {
            state.stack = self.stacks.hold(state.stack);
        }
        self.arrive(index, target, state);
    }

    /// Records that a path from `origin` reaches `index`.
    fn arrive(&mut self, origin: usize, index: usize, state: State) {
        let Some(&(visits, known)) = self.arrivals.get(index) else {
            return self.check_leftovers(origin, state, 0);
        };
        let (new, old) = (
            self.stacks.shape(state.stack),
            self.stacks.shape(known.stack),
        );
        if visits > 0 {
            if state.scopes != known.scopes {
                self.report(
                    index,
                    codes::WITH_NESTING,
                    "is reached with different numbers of `with` scopes open",
                );
            }
            if new.markers != old.markers {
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
                let fault = format!(
                    "is reached with {} left over on one path",
                    values(new.depth.abs_diff(old.depth))
                );
                self.report(index, codes::STACK_LEAK, &fault);
            }
        }
        // Leftovers can only hide an underflow, so the shallowest stack is the one to follow.
        if visits == 0 || (new.depth < old.depth && visits < VISITS) {
            self.arrivals[index] = (visits + 1, state);
            self.pending.push(Reverse(index));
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
        let shape = self.stacks.shape(state.stack);
        if state.scopes > 0 {
            self.report(
                index,
                codes::WITH_NESTING,
                "ends the run with a `with` scope still open",
            );
        }
        if shape.markers > 0 {
            self.report(index, codes::LIST_MARKER, "ends the run inside a list");
        } else if shape.values > results {
            self.report(
                index,
                codes::STACK_LEAK,
                &format!(
                    "is reached with {} left over",
                    values(shape.values - results)
                ),
            );
        }
    }

    #[cold]
    fn report(&mut self, index: usize, code: &'static Code, fault: &str) {
        // One missing value upsets the next few instructions too.
        if code == codes::STACK_UNDERFLOW || code == codes::LIST_MARKER {
            let earlier = self.last_stack_fault.replace(index);
            if earlier.is_some_and(|earlier| (earlier..earlier + FOLLOW_ON).contains(&index)) {
                return;
            }
        }
        if self.diagnostics.wants(code) && self.reported.insert((index, code.name)) {
            let instruction = self.module.code[index];
            let function = self
                .outline
                .owner(index)
                .map(|owner| self.outline.bodies[owner].title());
            let place = Place::Instruction {
                offset: instruction.offset,
                index: index as u32,
                function,
            };
            self.diagnostics.push(Diagnostic::new(
                code,
                place,
                format!("`{}` {fault}", instruction.op.mnemonic()),
            ));
        }
    }
}

fn values(count: u32) -> String {
    format!("{count} value{}", if count == 1 { "" } else { "s" })
}
