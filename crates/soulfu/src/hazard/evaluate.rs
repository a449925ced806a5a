//! Runs one statement on what is known, and notes what it meets.

mod condition;

use super::graph::{Locals, bit, each};
use super::state::{Number, Risk, Searches, State, Value, search_bit};
use super::{Finding, Hazard};
use crate::bytecode::{Function, LOCALS, Op, Operand, Type, Variable};
use crate::structure::{Body, Program};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// What a function's callers need to know of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    /// The int parameters whose properties it uses without a test.
    trusted: Locals,
    /// Whether it can return an object that was not found.
    may_give_null: bool,
}

/// The constant that an instruction gives on every path so far.
#[derive(Clone, Copy)]
enum Seen {
    Never,
    Always(Option<Number>),
}

pub(super) struct Evaluator<'a> {
    program: &'a Program<'a>,
    body: &'a Body<'a>,
    callees: &'a FxHashMap<&'a [u8], Summary>,
    parameters: Locals,
    /// The locals whose properties are used.
    objects: Locals,
    /// The locals that any statement assigns.
    assigned: Locals,
    /// The value of each instruction when its statement last ran.
    values: Vec<Value>,
    seen: Vec<Seen>,
    /// Whether the object of each instruction had a value on some path.
    was_set: Vec<bool>,
    /// The gravest risk that each instruction ran.
    risks: BTreeMap<usize, Risk>,
    summary: Summary,
    /// Each callee, and the searches that have succeeded at every call of it.
    pub(super) calls: FxHashMap<&'a [u8], Searches>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(
        program: &'a Program<'a>,
        body: &'a Body<'a>,
        entry: &Function<'_>,
        callees: &'a FxHashMap<&'a [u8], Summary>,
    ) -> Self {
        let (mut objects, mut assigned) = (0, 0);
        for instruction in body.code {
            match instruction.operand {
                Operand::Variable(property @ Variable::Property { .. }) => objects |= bit(property),
                Operand::Variable(local) if instruction.op != Op::PUSH => assigned |= bit(local),
                _ => {}
            }
        }
        let ints = entry.parameters().filter(|&kind| kind == Type::Int).count();
        Self {
            program,
            body,
            callees,
            parameters: (1 << ints.min(LOCALS.into())) - 1,
            objects,
            assigned,
            values: vec![Value::default(); body.code.len()],
            seen: vec![Seen::Never; body.code.len()],
            was_set: vec![false; body.code.len()],
            risks: BTreeMap::new(),
            summary: Summary::default(),
            calls: FxHashMap::default(),
        }
    }

    /// What is known at the function's entry, or else where no path leads.
    pub(super) fn first_state(&self, is_entry: bool) -> State<'a> {
        let mut state = State::default();
        let excused = if is_entry {
            0
        } else {
            self.assigned | self.parameters
        };
        for local in each(self.objects & !excused) {
            let risk = match self.parameters & 1 << local {
                0 => Risk::Unset,
                _ => Risk::Parameter(local as u8),
            };
            state.assign(local, Value::at_risk(risk));
        }
        state
    }

    /// Runs a statement, and says whether the function goes on after it.
    pub(super) fn run(&mut self, statement: usize, state: &mut State<'a>) -> bool {
        for at in self.body.statements.ranges[statement].clone() {
            let value = self.value_of(at, state);
            self.values[at] = value;
            self.seen[at] = Seen::Always(match self.seen[at] {
                Seen::Always(earlier) if earlier != value.constant => None,
                _ => value.constant,
            });
            if self.ends_function(at) {
                return false;
            }
        }
        true
    }

    fn ends_function(&self, at: usize) -> bool {
        let is_given = |value| self.values[at - 1].constant == Some(Number::Int(value));
        match self.body.code[at].op {
            Op::GOPOOF => is_given(0),
            Op::UPDATEFILES => is_given(2),
            op => op.is_return(),
        }
    }

    fn value_of(&mut self, at: usize, state: &mut State<'a>) -> Value {
        let instruction = &self.body.code[at];
        let op = instruction.op;
        match instruction.operand {
            _ if instruction.string.is_some() => Value::default(),
            Operand::Int(value, _) => Value::of(Some(Number::Int(value))),
            Operand::Float(bits) => Value::of(Some(Number::Float(bits))),
            Operand::FloatOne => Value::of(Some(Number::Float(1f32.to_bits()))),
            Operand::Variable(Variable::Property { base, index }) => {
                self.access(at, base.into(), state);
                if op != Op::PUSH {
                    self.forget_property(base, index, state);
                }
                Value::default()
            }
            Operand::Variable(local) if op == Op::PUSH => state.get(local.local_index()),
            Operand::Variable(local) => self.store(at, local, state),
            Operand::Call(call) => {
                *self.calls.entry(call.name).or_insert(state.found) &= state.found;
                self.call(at, call.name)
            }
            _ if op.may_find_nothing() => self.search(at, state),
            _ if op == Op::RETURNINT => {
                self.summary.may_give_null |= self.is_from_search(self.values[at - 1].risk);
                Value::default()
            }
            _ if op == Op::ACQUIRETARGET => {
                state.found &= !search_bit(Op::FINDTARGET);
                Value::default()
            }
            _ if op.is_builtin() && !matches!(op, Op::TOINT | Op::TOFLOAT) => Value::default(),
            // Most values are no constants, and the last operand is the cheapest to ask.
            _ if at == 0 || self.values[at - 1].constant.is_none() => Value::default(),
            _ => {
                let operands = self.body.operands(at).into_iter();
                let constants: Option<SmallVec<[_; 2]>> =
                    operands.map(|it| self.values[it].constant).collect();
                Value::of(constants.and_then(|constants| Number::apply(op, &constants)))
            }
        }
    }

    /// Notes the use of a property. Had the object been missing the game would be over, so the
    /// uses that follow run no further risk.
    fn access(&mut self, at: usize, object: usize, state: &mut State<'a>) {
        let risk = state.get(object).risk;
        self.was_set[at] |= risk != Some(Risk::Unset);
        match risk {
            None => return,
            Some(Risk::Parameter(number)) => self.summary.trusted |= 1 << number,
            Some(risk) => self.note(at, risk),
        }
        self.trust(object, state);
        state.learn(object, |value| value.constant = None);
    }

    fn note(&mut self, at: usize, risk: Risk) {
        let gravest = self.risks.entry(at).or_insert(risk);
        *gravest = risk.max(*gravest);
    }

    fn store(&self, at: usize, local: Variable, state: &mut State<'a>) -> Value {
        if self.body.code[at].op.int_twin() != Op::EQUALS {
            state.assign(local.local_index(), Value::default());
            return Value::default();
        }
        let (given, source) = (self.values[at - 1], &self.body.code[at - 1]);
        let identity = given.identity.or(Some(at as u16));
        if let (Op::PUSH, Operand::Variable(original @ Variable::Int(_))) =
            (source.op, source.operand)
        {
            state.learn(original.local_index(), |value| value.identity = identity);
        }
        let kind = match local {
            Variable::Float(_) => Type::Float,
            _ => Type::Int,
        };
        let constant = given.constant.and_then(|number| number.converted(kind));
        let is_null = constant == Some(Number::Int(0)) && self.objects & bit(local) != 0;
        let value = Value {
            constant,
            risk: given.risk.or(is_null.then_some(Risk::Null(at as u16))),
            identity,
        };
        state.assign(local.local_index(), value);
        value
    }

    fn call(&mut self, at: usize, name: &[u8]) -> Value {
        let (Some(summary), Some(callee)) =
            (self.callees.get(name), self.program.scope.callee(name))
        else {
            return Value::default();
        };
        let arguments = self.body.operands(at).into_iter().zip(&callee.parameters);
        let ints = arguments.filter(|(_, letter)| **letter == Type::Int.letter());
        for (number, (argument, _)) in ints.take(LOCALS.into()).enumerate() {
            // A plain 0 is passed on purpose, where another argument says that it is not used.
            if let Some(risk) = self.values[argument].risk
                && summary.trusted & 1 << number != 0
                && self.is_from_search(Some(risk))
            {
                self.note(at, risk);
            }
        }
        Value {
            risk: summary.may_give_null.then_some(Risk::Null(at as u16)),
            ..Value::default()
        }
    }

    /// The result of a built-in that looks for an object or makes one.
    fn search(&self, at: usize, state: &State<'a>) -> Value {
        let is_found = state.found & search_bit(self.body.code[at].op) != 0;
        let is_round_trip =
            self.body.code[at].op == Op::FINDBYINDEX && self.body.code[at - 1].op == Op::FINDINDEX;
        if is_found || is_round_trip || state.outcome_of(self.code_of(at)) == Some(true) {
            return Value::default();
        }
        Value::at_risk(Risk::Null(at as u16))
    }

    fn is_from_search(&self, risk: Option<Risk>) -> bool {
        matches!(risk, Some(Risk::Null(origin))
            if self.body.code[usize::from(origin)].op.int_twin() != Op::EQUALS)
    }

    /// Adds the function's findings, once every path has been followed.
    pub(super) fn conclude(&self, findings: &mut Vec<Finding>) -> Summary {
        let first = self.body.first;
        for (&at, &risk) in &self.risks {
            let hazard = match (risk, self.body.code[at].operand) {
                (Risk::Null(origin), Operand::Call(_)) => Hazard::UntestedArgument {
                    origin: first + usize::from(origin),
                },
                (Risk::Null(origin), _) => Hazard::UntestedObject {
                    origin: first + usize::from(origin),
                },
                _ => Hazard::UnsetObject {
                    is_certain: !self.was_set[at],
                },
            };
            findings.push((first + at, hazard));
        }
        let code = 0..self.body.code.len();
        findings.extend(code.filter_map(|at| Some((first + at, self.bad_constant(at)?))));
        self.summary
    }

    /// The hazard of an instruction whose operand has the same unfit value on every path.
    fn bad_constant(&self, at: usize) -> Option<Hazard> {
        let constant = |at: usize| match self.seen[at] {
            Seen::Always(constant) => constant,
            Seen::Never => None,
        };
        let instruction = &self.body.code[at];
        match (instruction.op.int_twin(), instruction.operand) {
            (Op::DIVIDE | Op::MODULUS, _) => {
                let is_zero = constant(at - 1)?.is_zero_divisor();
                is_zero.then_some(Hazard::ZeroDivisor)
            }
            // The game cuts the count to 8 bits, and the sides to 16.
            (Op::ROLLDICE, _) => {
                let [count, sides] = [self.body.operands(at)[0], at - 1].map(constant);
                match (count.map(Number::int), sides.map(Number::int)) {
                    (Some(count), _) if count as u8 == 0 => Some(Hazard::NoDice { count }),
                    (_, Some(sides)) if sides as u16 == 0 => Some(Hazard::NoSides { sides }),
                    _ => None,
                }
            }
            (Op::EQUALS, Operand::Variable(Variable::Property { index, .. })) => {
                let value = constant(at - 1)?.int();
                let bits = self.program.surroundings.properties().get(index)?.bits()?;
                // A negative number is the usual way to write a signed field.
                let fits = (-(1 << (bits - 1))..1 << bits).contains(&value);
                (!fits).then_some(Hazard::Overflow { value, bits })
            }
            _ => None,
        }
    }
}
