//! What is known at one point of a function, on some of the paths that lead there.

use super::graph::Locals;
use crate::bytecode::{Op, Type};
use smallvec::SmallVec;

/// How many outcomes of conditions are remembered. The oldest is forgotten first.
const REMEMBERED_TESTS: usize = 6;

/// A constant. The game's ints have 64 bits, but one that needs them counts as unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Number {
    Int(i32),
    /// The bits of a float.
    Float(u32),
}

/// Why a value may be no object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Risk {
    /// It is the int parameter with this number, so the caller answers for it.
    Parameter(u8),
    /// The instruction with this index gave it, and may have given 0.
    Null(u16),
    Unset,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Value {
    pub(super) constant: Option<Number>,
    pub(super) risk: Option<Risk>,
    /// The instruction that computed it. Copies share this, so that a test of one holds for all.
    pub(super) identity: Option<u16>,
}

/// The outcome of a condition, which holds until something that it reads is assigned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Test<'a> {
    pub(super) code: &'a [u8],
    pub(super) reads: Locals,
    pub(super) outcome: bool,
}

/// A bit for each of [`SEARCHES`].
pub(super) type Searches = u8;

/// The built-ins that find the character whose index a property holds.
pub(super) const SEARCHES: [(Op, &str); 3] = [
    (Op::FINDTARGET, "TARGET"),
    (Op::FINDOWNER, "OWNER"),
    (Op::FINDBINDING, "BINDING"),
];

/// The bit of a built-in, or 0 if it is none of them.
pub(super) fn search_bit(op: Op) -> Searches {
    let position = SEARCHES.iter().position(|&(search, _)| search == op);
    position.map_or(0, |position| 1 << position)
}

#[derive(Default)]
pub(super) struct State<'a> {
    /// The searches that have succeeded, and so will again.
    pub(super) found: Searches,
    /// The locals of which anything is known. They are few, and states are copied at every branch.
    locals: SmallVec<[(u8, Value); 6]>,
    tests: SmallVec<[Test<'a>; REMEMBERED_TESTS]>,
}

impl Number {
    pub(super) fn of_truth(truth: bool) -> Self {
        Self::Int(truth.into())
    }

    pub(super) fn is_zero(self) -> bool {
        self.exact() == 0.0
    }

    pub(super) fn int(self) -> i64 {
        self.exact() as i64
    }

    /// Both types fit a double without loss.
    pub(super) fn exact(self) -> f64 {
        match self {
            Self::Int(value) => value.into(),
            Self::Float(bits) => f32::from_bits(bits).into(),
        }
    }

    pub(super) fn converted(self, kind: Type) -> Option<Self> {
        match kind {
            Type::Int => self.int().try_into().ok().map(Self::Int),
            Type::Float => Some(Self::Float((self.exact() as f32).to_bits())),
        }
    }

    /// What the game computes for an operator with these operands.
    pub(super) fn apply(op: Op, operands: &[Self]) -> Option<Self> {
        let (&left, &right) = (operands.first()?, operands.last()?);
        let (x, y, a, b) = (left.exact(), right.exact(), left.int(), right.int());
        let real = |value: f64| Some(Self::Float((value as f32).to_bits()));
        let whole = |value: i64| value.try_into().ok().map(Self::Int);
        let truth = |truth| Some(Self::of_truth(truth));
        match op {
            Op::TOINT | Op::TOFLOAT => left.converted(op.result()?),
            Op::DIVIDE | Op::F_DIVIDE | Op::MODULUS if right.is_zero_divisor() => Some(left),
            Op::F_ADD => real(x + y),
            Op::F_SUBTRACT => real(x - y),
            Op::F_MULTIPLY => real(x * y),
            Op::F_DIVIDE => real(x / y),
            Op::F_NEGATE => real(-x),
            _ => match op.int_twin() {
                Op::ADD => whole(a.checked_add(b)?),
                Op::SUBTRACT => whole(a.checked_sub(b)?),
                Op::MULTIPLY => whole(a.checked_mul(b)?),
                Op::DIVIDE => whole(a.checked_div(b)?),
                Op::MODULUS => whole(a.checked_rem(b)?),
                Op::NEGATE => whole(a.checked_neg()?),
                Op::BITWISEAND => whole(a & b),
                Op::BITWISEOR => whole(a | b),
                Op::BITWISELEFT if (0..32).contains(&b) => whole(a << b),
                Op::BITWISERIGHT if (0..32).contains(&b) => whole(a >> b),
                Op::ISEQUAL => truth(x == y),
                Op::ISNOTEQUAL => truth(x != y),
                Op::ISGREATEREQUAL => truth(x >= y),
                Op::ISLESSEREQUAL => truth(x <= y),
                Op::ISGREATER => truth(x > y),
                Op::ISLESSER => truth(x < y),
                Op::LOGICALAND => truth(x != 0.0 && y != 0.0),
                Op::LOGICALOR => truth(x != 0.0 || y != 0.0),
                Op::LOGICALNOT => truth(x == 0.0),
                _ => None,
            },
        }
    }

    /// Whether the game skips a division by this.
    pub(super) fn is_zero_divisor(self) -> bool {
        (self.exact() as f32).abs() < 0.0001
    }
}

impl Value {
    pub(super) fn of(constant: Option<Number>) -> Self {
        Self {
            constant,
            ..Self::default()
        }
    }

    pub(super) fn at_risk(risk: Risk) -> Self {
        Self {
            risk: Some(risk),
            ..Self::default()
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            constant: self.constant.filter(|_| self.constant == other.constant),
            risk: self.risk.max(other.risk),
            identity: self.identity.filter(|_| self.identity == other.identity),
        }
    }
}

/// A derived copy would go item by item.
impl Clone for State<'_> {
    fn clone(&self) -> Self {
        Self {
            found: self.found,
            locals: SmallVec::from_slice(&self.locals),
            tests: SmallVec::from_slice(&self.tests),
        }
    }
}

impl<'a> State<'a> {
    pub(super) fn get(&self, local: usize) -> Value {
        let entry = self.locals.iter().find(|(it, _)| usize::from(*it) == local);
        entry.map(|&(_, value)| value).unwrap_or_default()
    }

    pub(super) fn assign(&mut self, local: usize, value: Value) {
        *self.entry(local) = value;
        self.forget_tests_of(1 << local);
    }

    fn entry(&mut self, local: usize) -> &mut Value {
        let place = self
            .locals
            .iter()
            .position(|(it, _)| usize::from(*it) == local);
        let place = place.unwrap_or_else(|| {
            self.locals.push((local as u8, Value::default()));
            self.locals.len() - 1
        });
        &mut self.locals[place].1
    }

    /// Adds to what is known of a local, and of its copies.
    pub(super) fn learn(&mut self, local: usize, change: impl Fn(&mut Value)) {
        let identity = self.entry(local).identity;
        for (other, value) in &mut self.locals {
            if usize::from(*other) == local || (identity.is_some() && value.identity == identity) {
                change(value);
            }
        }
    }

    /// The locals that may hold no object. States that differ in these are kept apart.
    pub(super) fn risky(&self) -> Locals {
        let risky = self.locals.iter().filter(|(_, value)| value.risk.is_some());
        risky.fold(0, |all, (local, _)| all | 1 << local)
    }

    pub(super) fn forget_risks(&mut self) {
        self.found = Searches::MAX;
        self.locals
            .iter_mut()
            .for_each(|(_, value)| value.risk = None);
    }

    pub(super) fn keep_only(&mut self, live: Locals) {
        self.locals
            .retain(|(local, value)| live & 1 << *local != 0 && *value != Value::default());
    }

    pub(super) fn outcome_of(&self, code: &[u8]) -> Option<bool> {
        let test = self.tests.iter().find(|test| test.code == code)?;
        Some(test.outcome)
    }

    pub(super) fn remember(&mut self, test: Test<'a>) {
        self.tests.retain(|other| other.code != test.code);
        if self.tests.len() == REMEMBERED_TESTS {
            self.tests.remove(0);
        }
        self.tests.push(test);
    }

    /// Forgets the tests that may have this instruction in them.
    pub(super) fn forget_tests_with(&mut self, instruction: &[u8; 2]) {
        self.tests
            .retain(|test| !test.code.array_windows().any(|pair| pair == instruction));
    }

    fn forget_tests_of(&mut self, locals: Locals) {
        self.tests.retain(|test| test.reads & locals == 0);
    }

    /// Keeps only what holds in `other` too, and says whether that changed anything.
    pub(super) fn merge(&mut self, other: &Self) -> bool {
        let tests = self.tests.len();
        self.tests.retain(|test| other.tests.contains(test));
        let mut has_changed = self.tests.len() != tests || self.found & !other.found != 0;
        self.found &= other.found;
        for &(local, _) in other.locals.iter().filter(|(_, it)| it.risk.is_some()) {
            self.entry(local.into());
        }
        for (local, value) in &mut self.locals {
            let merged = value.or(other.get((*local).into()));
            has_changed |= std::mem::replace(value, merged) != merged;
        }
        has_changed
    }
}
