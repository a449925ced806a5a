//! Finds the family of each number in a file.
//!
//! A place with a known family hands it down into the expression that stands there, and an
//! expression with one hands it to what it is compared with or stored in. A local takes the family
//! on which all its uses agree, and a parameter passes that on to the callers.

use super::family::Family;
use super::roles::{self, Object};
use crate::archive::MemberName;
use crate::bytecode::{Instruction, LOCALS, Op, Operand, Type, Variable, Width};
use crate::structure::{Body, Program};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How far a chain of calls within a file is followed before its first function.
const MAX_CALL_DEPTH: usize = 16;

/// The families of a function's parameters and of its result.
#[derive(Clone, Debug, Default)]
pub(super) struct Summary {
    parameters: Vec<Option<Family>>,
    result: Option<Family>,
}

/// Those of a file, by the names of the functions.
pub(super) type Summaries = FxHashMap<Box<[u8]>, Arc<Summary>>;

/// Gives the summaries of another script.
type Elsewhere<'a> = dyn Fn(MemberName) -> Option<Arc<Summaries>> + 'a;

/// The summaries of the `wanted` functions and their callees, and for each of their instructions
/// the family of its place.
pub(super) fn infer(
    program: &Program<'_>,
    file_name: Option<&str>,
    wanted: impl Fn(&[u8]) -> bool,
    elsewhere: &Elsewhere<'_>,
) -> (Summaries, Vec<Option<Family>>) {
    let functions = program.module.functions.iter().enumerate().rev();
    let mut file = File {
        program,
        elsewhere,
        own_kind: file_name.and_then(roles::object_named),
        numbers: functions.map(|(number, it)| (it.name, number)).collect(),
        is_started: vec![false; program.module.functions.len()],
        summaries: Summaries::default(),
        families: vec![None; program.module.instructions.len()],
    };
    for (number, function) in program.module.functions.iter().enumerate() {
        if wanted(function.name) {
            file.function(number, 0);
        }
    }
    (file.summaries, file.families)
}

/// The int that an instruction pushes, if a macro for it would give the same bytes.
pub(super) fn number(instruction: &Instruction<'_>) -> Option<i32> {
    match instruction.operand {
        Operand::Int(value, width) if instruction.string.is_none() => {
            (width == Width::needed_for(value)).then_some(value)
        }
        _ => None,
    }
}

struct File<'a> {
    program: &'a Program<'a>,
    elsewhere: &'a Elsewhere<'a>,
    /// What `FindSelf` most likely gives.
    own_kind: Option<Object>,
    numbers: FxHashMap<&'a [u8], usize>,
    is_started: Vec<bool>,
    summaries: Summaries,
    families: Vec<Option<Family>>,
}

impl<'a> File<'a> {
    fn function(&mut self, number: usize, depth: usize) {
        if depth > MAX_CALL_DEPTH || std::mem::replace(&mut self.is_started[number], true) {
            return;
        }
        let Some(body) = self.program.body(number) else {
            return;
        };
        let mut callees = FxHashMap::default();
        for instruction in body.code {
            if let Operand::Call(call) = instruction.operand {
                let entry = callees.entry(call.name);
                entry.or_insert_with(|| self.summary(call.name, depth));
            }
        }
        let entry = &self.program.module.functions[number];
        let mut function = Function {
            program: self.program,
            body: &body,
            callees: &callees,
            handles_buttons: [&b"BUTTONEVENT"[..], b"PRESSED"]
                .iter()
                .any(|it| entry.name.ends_with(it)),
            objects: [None; _],
            locals: [None; _],
            votes: [Vote::None; _],
            result: Vote::None,
            families: &mut self.families[body.first..][..body.code.len()],
        };
        function.find_objects(self.own_kind);
        // The first round tells the locals, and the second what is compared with them.
        for _ in 0..2 {
            function.families.fill(None);
            (0..body.code.len()).for_each(|at| function.visit(at));
            function.locals = function.votes.map(Vote::winner);
        }
        let summary = function.summary(entry.parameters());
        let known = self.summaries.entry(entry.name.into());
        known.or_insert_with(|| summary.into());
    }

    fn summary(&mut self, call: &[u8], depth: usize) -> Option<Arc<Summary>> {
        let name = call.splitn(2, |&byte| byte == b'.').last()?;
        match self.program.scope.file_of(call) {
            Some(stem) => (self.elsewhere)(MemberName::new(stem, b"RUN")?)?
                .get(name)
                .cloned(),
            None => {
                self.function(*self.numbers.get(name)?, depth + 1);
                self.summaries.get(name).cloned()
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Vote<T> {
    None,
    Unanimous(T),
    Split,
}

impl<T: Copy + PartialEq> Vote<T> {
    fn add(&mut self, choice: Option<T>) {
        if let Some(vote) = choice.map(Self::Unanimous) {
            let agrees = *self == Self::None || *self == vote;
            *self = if agrees { vote } else { Self::Split };
        }
    }

    fn winner(self) -> Option<T> {
        match self {
            Self::Unanimous(choice) => Some(choice),
            _ => None,
        }
    }
}

struct Function<'a> {
    program: &'a Program<'a>,
    body: &'a Body<'a>,
    callees: &'a FxHashMap<&'a [u8], Option<Arc<Summary>>>,
    handles_buttons: bool,
    /// What each int local points to.
    objects: [Option<Object>; LOCALS as usize],
    /// The family of each int local, by the votes of the round before.
    locals: [Option<Family>; LOCALS as usize],
    votes: [Vote<Family>; LOCALS as usize],
    result: Vote<Family>,
    families: &'a mut [Option<Family>],
}

impl<'a> Function<'a> {
    /// The properties that are used tell more than the name of the script.
    fn find_objects(&mut self, own_kind: Option<Object>) {
        let (mut votes, mut selves) = ([Vote::None; LOCALS as usize], [None; LOCALS as usize]);
        for (at, instruction) in self.body.code.iter().enumerate() {
            match (instruction.op, instruction.operand) {
                (_, Operand::Variable(Variable::Property { base, index })) => {
                    votes[usize::from(base)]
                        .add(self.property_name(index).and_then(roles::owner_of));
                }
                (Op::EQUALS, Operand::Variable(Variable::Int(local))) => {
                    let local = usize::from(local);
                    match self.body.code[at - 1].op {
                        Op::FINDSELF => selves[local] = own_kind,
                        Op::SPAWN => {
                            let kind = self.name(self.body.operands(at - 1)[0], Family::ObjectType);
                            votes[local].add(kind.and_then(roles::object_named));
                        }
                        op => votes[local].add(roles::found_by(op)),
                    }
                }
                _ => {}
            }
        }
        self.objects = std::array::from_fn(|local| votes[local].winner().or(selves[local]));
    }

    /// Hands families down to the operands of an instruction.
    fn visit(&mut self, at: usize) {
        let Instruction { op, operand, .. } = self.body.code[at];
        match (op, operand) {
            (Op::PUSH, Operand::Variable(Variable::Property { base, .. })) => {
                self.votes[usize::from(base)].add(Some(Family::Pointer));
            }
            (Op::PUSH, _) => {}
            // A counter starts and ends at plain numbers, whatever it counts.
            (Op::INCREMENT | Op::DECREMENT, Operand::Variable(Variable::Int(local))) => {
                self.votes[usize::from(local)].add(Some(Family::CharacterIndex));
            }
            (Op::EQUALS, Operand::Variable(target)) => {
                if let Variable::Int(local) = target {
                    let family = self.family_of(at - 1);
                    self.votes[usize::from(local)].add(family);
                }
                self.expect(at - 1, self.family_of(at));
            }
            (Op::RETURNINT, _) => self.result.add(self.family_of(at - 1)),
            (Op::BITWISEAND | Op::BITWISEOR, _) => {
                let family = self.family_of(at).filter(|family| family.is_set());
                self.expect(at, family);
            }
            (_, Operand::Call(call)) => {
                let callee = self.callees[call.name].as_deref();
                let parameters = callee.map_or(&[][..], |callee| &callee.parameters);
                for (argument, &family) in self.body.operands(at).into_iter().zip(parameters) {
                    self.expect(argument, family);
                }
            }
            _ if op.is_comparison() => self.compare(at),
            _ if op.is_builtin() => {
                let system = self.system(at);
                for (number, argument) in self.body.operands(at).into_iter().enumerate() {
                    let selected = || system.get(number.checked_sub(1)?).copied()?;
                    self.expect(argument, roles::argument(op, number).or_else(selected));
                }
            }
            _ => {}
        }
    }

    fn compare(&mut self, at: usize) {
        let [left, right] = self.body.sides(at);
        let is_equality = matches!(self.body.code[at].op, Op::ISEQUAL | Op::ISNOTEQUAL);
        for (side, other) in [(left, right), (right, left)] {
            let family = self.family_of(other);
            // `> 0` asks whether there is any, and a set of bits is compared with 0 for the same.
            let is_plain = number(&self.body.code[side]) == Some(0)
                && (!is_equality || family.is_some_and(Family::is_set));
            self.expect(side, family.filter(|_| !is_plain));
        }
    }

    /// Notes that the expression which ends at `at` stands in a place for this family.
    fn expect(&mut self, at: usize, family: Option<Family>) {
        let Some(known) = family else {
            return;
        };
        let is_number = |at: usize| number(&self.body.code[at]).is_some();
        let op = self.body.code[at].op;
        if op == Op::PUSH {
            self.families[at] = family;
            if let Some(local) = self.local(at) {
                self.votes[local].add(family);
            }
            return;
        }
        if !matches!(op, Op::BITWISEAND | Op::BITWISEOR | Op::ADD | Op::SUBTRACT) {
            return;
        }
        let [left, right] = self.body.sides(at);
        match op {
            Op::BITWISEAND | Op::BITWISEOR | Op::ADD if known.is_set() => {
                self.expect(left, family);
                self.expect(right, family);
            }
            // `65535 - BIT` is the language's way to write all the other bits.
            Op::SUBTRACT if known.is_set() => self.expect(right, family),
            Op::ADD if known == Family::ModelSlot && !is_number(left) => {
                self.expect(right, family);
            }
            Op::ADD | Op::SUBTRACT | Op::BITWISEOR if known.is_base() => self.expect(left, family),
            _ => {}
        }
    }

    /// The family of the value of the expression that ends at `at`.
    fn family_of(&self, at: usize) -> Option<Family> {
        let instruction = &self.body.code[at];
        match (instruction.op, instruction.operand) {
            _ if instruction.string.is_some() => Some(Family::Pointer),
            (_, Operand::Variable(Variable::Int(local))) => self.locals[usize::from(local)],
            (_, Operand::Variable(Variable::Property { base, index })) => {
                let object = self.objects[usize::from(base)];
                roles::property(self.property_name(index)?, object, self.handles_buttons)
            }
            (_, Operand::Call(call)) => self.callees[call.name].as_ref()?.result,
            (Op::SYSTEMGET, _) => self.system(at)[2],
            (op @ (Op::BITWISEAND | Op::BITWISEOR), _) => {
                let [left, right] = self.body.sides(at);
                let family = self
                    .family_of(left)
                    .or_else(|| self.family_of(right))
                    .or_else(|| self.bits_of(left))?;
                // A mask that clears the low bits leaves an item without its variant.
                let keeps_kind = family != Family::Item
                    || op == Op::BITWISEOR
                    || number(&self.body.code[right]).is_some_and(|mask| mask >= 128);
                (keeps_kind && !family.is_limit() && family != Family::Pointer).then_some(family)
            }
            (op, _) => roles::result(op),
        }
    }

    fn bits_of(&self, at: usize) -> Option<Family> {
        match self.body.code[at].operand {
            Operand::Variable(Variable::Property { index, .. }) => {
                roles::bits_of(self.property_name(index)?)
            }
            _ => None,
        }
    }

    /// What the macro that selects a `SystemGet` or `SystemSet` says of the rest of it.
    fn system(&self, at: usize) -> [Option<Family>; 3] {
        if !matches!(self.body.code[at].op, Op::SYSTEMGET | Op::SYSTEMSET) {
            return [None; 3];
        }
        let arguments = self.body.operands(at);
        let selector = self.name(arguments[0], Family::System).unwrap_or_default();
        let [_, field, _] = roles::system(selector, None);
        roles::system(selector, field.and_then(|it| self.name(arguments[2], it)))
    }

    fn summary(&self, parameters: impl Iterator<Item = Type>) -> Summary {
        let mut ints = 0..usize::from(LOCALS);
        let family = |kind| {
            let local = (kind == Type::Int).then(|| ints.next())??;
            let family = self.locals[local].filter(|_| !self.is_given_a_number(local));
            family.or_else(|| self.is_only_tested(local).then_some(Family::Truth))
        };
        Summary {
            parameters: parameters.map(family).collect(),
            result: self.result.winner(),
        }
    }

    /// The uses of such a parameter may be about that number, and not about what callers pass.
    fn is_given_a_number(&self, local: usize) -> bool {
        let target = Operand::Variable(Variable::Int(local as u8));
        let mut pairs = self.body.code.array_windows();
        pairs.any(|[value, store]| {
            (store.op, store.operand) == (Op::EQUALS, target) && number(value).is_some()
        })
    }

    /// Whether a local is read, and only ever as a condition.
    fn is_only_tested(&self, local: usize) -> bool {
        let code = 0..self.body.code.len();
        let count = |at: usize| usize::from(self.local(at) == Some(local));
        let tests = |at: usize| match self.body.code[at].op {
            Op::IFFALSEJUMP | Op::LOGICALNOT => count(at - 1),
            Op::LOGICALAND | Op::LOGICALOR => self.body.sides(at).map(count).iter().sum(),
            _ => 0,
        };
        let reads: usize = code.clone().map(count).sum();
        reads > 0 && reads == code.map(tests).sum()
    }

    /// The int local that the instruction `at` pushes.
    fn local(&self, at: usize) -> Option<usize> {
        match (self.body.code[at].op, self.body.code[at].operand) {
            (Op::PUSH, Operand::Variable(Variable::Int(local))) => Some(local.into()),
            _ => None,
        }
    }

    /// The name in a family for the number that the instruction `at` pushes.
    fn name(&self, at: usize, family: Family) -> Option<&'a str> {
        let (surroundings, value) = (self.program.surroundings, number(&self.body.code[at])?);
        let families = &surroundings.knowledge().families;
        families.name(Some(family), value, &surroundings.defines().macros)
    }

    fn property_name(&self, index: u8) -> Option<&'a str> {
        self.program.surroundings.properties().spelling(index)
    }
}
