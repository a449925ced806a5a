//! What the outcome of a condition says about the values in it.

use super::Evaluator;
use crate::bytecode::{Op, Operand, Variable, property_push};
use crate::hazard::graph::bit;
use crate::hazard::state::{Number, Risk, SEARCHES, State, Test, search_bit};

impl<'a> Evaluator<'a> {
    /// The state after a statement that has just run, if its condition can have this `outcome`.
    pub(in crate::hazard) fn branch(
        &self,
        statement: usize,
        outcome: bool,
        mut state: State<'a>,
    ) -> Option<State<'a>> {
        let last = self.body.statements.ranges[statement].end - 1;
        if self.body.code[last].op != Op::IFFALSEJUMP {
            return Some(state);
        }
        let condition = last - 1;
        let constant = self.values[condition].constant;
        if constant.is_some_and(|constant| constant.is_zero() == outcome) {
            return None;
        }
        // A call may have changed a property since it was tested, so this path is only unlikely.
        if self.expected(condition, &state) == Some(!outcome) {
            state.forget_risks();
        }
        self.assume(condition, outcome, &mut state);
        Some(state)
    }

    /// The outcome that constants and earlier tests give a condition.
    fn expected(&self, at: usize, state: &State<'a>) -> Option<bool> {
        if let Some(constant) = self.values[at].constant {
            return Some(!constant.is_zero());
        }
        let by_parts = || match self.body.code[at].op.int_twin() {
            Op::LOGICALNOT => self.expected(at - 1, state).map(|inner| !inner),
            op @ (Op::LOGICALAND | Op::LOGICALOR) => {
                let decisive = Some(op == Op::LOGICALOR);
                match self.body.sides(at).map(|side| self.expected(side, state)) {
                    sides if sides.contains(&decisive) => decisive,
                    [left, right] => left.and(right),
                }
            }
            _ => None,
        };
        state.outcome_of(self.code_of(at)).or_else(by_parts)
    }

    fn assume(&self, at: usize, outcome: bool, state: &mut State<'a>) {
        let instruction = &self.body.code[at];
        match instruction.op.int_twin() {
            Op::LOGICALNOT => return self.assume(at - 1, !outcome, state),
            Op::TOFLOAT => return self.assume(at - 1, outcome, state),
            op @ (Op::LOGICALAND | Op::LOGICALOR) => {
                let neutral = op == Op::LOGICALAND;
                let [left, right] = self.body.sides(at);
                for (side, other) in [(left, right), (right, left)] {
                    if outcome == neutral || self.expected(other, state) == Some(neutral) {
                        self.assume(side, outcome, state);
                    }
                }
                if outcome == neutral {
                    return;
                }
            }
            _ if instruction.op.is_comparison() => self.assume_comparison(at, outcome, state),
            Op::ACQUIRETARGET if outcome => state.found |= search_bit(Op::FINDTARGET),
            // A function that is asked about an object is taken to say no if there is none.
            Op::CALLFUNCTION if outcome => {
                let arguments = self.body.operands(at).into_iter();
                for local in arguments.filter_map(|argument| self.int_local(argument)) {
                    self.trust(local, state);
                }
            }
            op if outcome && search_bit(op) != 0 => state.found |= search_bit(op),
            _ => self.assume_truth(at, outcome, state),
        }
        self.remember(at, outcome, state);
    }

    fn assume_comparison(&self, at: usize, outcome: bool, state: &mut State<'a>) {
        let (op, [left, right]) = (self.body.code[at].op, self.body.sides(at));
        for (side, other) in [(left, right), (right, left)] {
            let Some(constant) = self.values[other].constant else {
                continue;
            };
            let is_possible = |value| {
                let mut operands = [Number::Int(value), constant];
                operands.rotate_left(usize::from(side == right));
                Number::apply(op, &operands) == Some(Number::of_truth(outcome))
            };
            let is_equal = op == [Op::ISNOTEQUAL, Op::ISEQUAL][usize::from(outcome)];
            if !is_possible(0) {
                self.assume(side, true, state);
            } else if is_equal {
                self.assume(side, false, state);
            }
            if is_equal && let Some(local) = self.int_local(side) {
                state.learn(local, |value| value.constant = Some(constant));
            }
        }
    }

    /// Learns that the value of the instruction `at` is 0, or that it is not.
    fn assume_truth(&self, at: usize, outcome: bool, state: &mut State<'a>) {
        let Some(local) = self.int_local(at) else {
            return;
        };
        let value = state.get(local);
        if outcome {
            self.trust(local, state);
        } else {
            state.learn(local, |value| value.constant = Some(Number::Int(0)));
        }
        // A flag stands for the condition that was stored in it, while that reads the same values.
        if let Some(store) = value.identity.map(usize::from)
            && let Some(condition) = store.checked_sub(1)
            && store < self.body.statements.starts[at]
            && self.is_undisturbed(condition, at)
        {
            self.assume_stored(condition, outcome, state);
        }
    }

    /// Learns that a local holds an object.
    pub(super) fn trust(&self, local: usize, state: &mut State<'a>) {
        if let Some(Risk::Null(origin)) = state.get(local).risk {
            state.found |= search_bit(self.body.code[usize::from(origin)].op);
        }
        state.learn(local, |value| value.risk = None);
    }

    /// As [`Self::assume`], for code whose values may be those of another path.
    fn assume_stored(&self, at: usize, outcome: bool, state: &mut State<'a>) {
        let is_zero = |side: usize| {
            let instruction = &self.body.code[side];
            matches!(instruction.operand, Operand::Int(0, _)) && instruction.string.is_none()
        };
        match (self.body.code[at].op, outcome) {
            (Op::LOGICALNOT, _) => self.assume_stored(at - 1, !outcome, state),
            (Op::LOGICALAND, true) | (Op::LOGICALOR, false) => {
                for side in self.body.sides(at) {
                    self.assume_stored(side, outcome, state);
                }
            }
            (op @ (Op::ISEQUAL | Op::ISNOTEQUAL | Op::ISGREATER), _) if is_zero(at - 1) => {
                self.assume_stored(
                    self.body.sides(at)[0],
                    outcome != (op == Op::ISEQUAL),
                    state,
                );
            }
            (Op::ACQUIRETARGET, true) => self.assume(at, true, state),
            (Op::PUSH, true) if let Some(local) = self.int_local(at) => self.trust(local, state),
            _ => {}
        }
    }

    /// Whether nothing assigns the locals of an expression between it and a nearby `later` place.
    fn is_undisturbed(&self, at: usize, later: usize) -> bool {
        const NEARBY: usize = 512;
        let reads = self.locals_in(at);
        let disturbs = |other: usize| match self.body.code[other].operand {
            Operand::Variable(local @ Variable::Int(_)) if self.body.code[other].op != Op::PUSH => {
                reads & bit(local) != 0
            }
            _ => false,
        };
        later - at <= NEARBY && !(at + 1..later).any(disturbs)
    }

    /// Remembers the outcome of a condition that would give it again.
    fn remember(&self, at: usize, outcome: bool, state: &mut State<'a>) {
        let code = &self.body.code[self.body.statements.starts[at]..=at];
        let is_repeatable = code.iter().all(|it| match it.op {
            Op::PUSH => it.string.is_none(),
            Op::SYSTEMGET => true,
            op if op.may_find_nothing() => op != Op::SPAWN && search_bit(op) == 0,
            op => it.operand == Operand::None && !op.is_builtin(),
        });
        if is_repeatable {
            state.remember(Test {
                code: self.code_of(at),
                reads: self.locals_in(at),
                outcome,
            });
        }
    }

    /// Forgets the tests that a store to a property may outdate.
    pub(super) fn forget_property(&self, base: u8, index: u8, state: &mut State<'a>) {
        state.forget_tests_with(&property_push(base, index));
        if state.found == 0 {
            return;
        }
        let name = self.program.surroundings.properties().spelling(index);
        if let Some(&(search, _)) = SEARCHES.iter().find(|(_, it)| Some(*it) == name) {
            state.found &= !search_bit(search);
        }
    }

    /// The bytes of the expression that ends in the instruction `at`.
    pub(super) fn code_of(&self, at: usize) -> &'a [u8] {
        let start = self.body.code[self.body.statements.starts[at]].offset;
        &self.program.module.bytes[start.into()..self.body.code[at].end()]
    }

    fn locals_in(&self, at: usize) -> u64 {
        let code = &self.body.code[self.body.statements.starts[at]..=at];
        code.iter().fold(0, |all, it| match it.operand {
            Operand::Variable(variable) => all | bit(variable),
            _ => all,
        })
    }

    /// The int local that has the value of the instruction `at`.
    fn int_local(&self, at: usize) -> Option<usize> {
        match (self.body.code[at].op, self.body.code[at].operand) {
            (Op::PUSH | Op::EQUALS, Operand::Variable(Variable::Int(local))) => Some(local.into()),
            _ => None,
        }
    }
}
