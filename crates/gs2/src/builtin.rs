//! The functions and methods that compile to an opcode of their own. A script's own function of
//! the same name does not win over one.

use crate::bytecode::Op;
use crate::word_index::{WordIndex, index_of};
use std::ops::RangeInclusive;

#[derive(Debug)]
pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    pub(crate) is_method: bool,
    pub(crate) op: Op,
    /// How it is called, for messages.
    pub(crate) parameters: &'static str,
    pub(crate) omitted: Option<Omitted>,
}

/// What stands for a last argument that is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Omitted {
    /// A count of -1, which runs to the end.
    Count,
    Separators,
}

impl Omitted {
    pub(crate) const SEPARATORS: &[u8] = b" ,";
}

impl Builtin {
    /// The row of [`BUILTINS`] with this name. No function shares its name with a method.
    pub(crate) fn row_of(name: &[u8]) -> Option<u8> {
        static INDEX: WordIndex<512> = index_of!(BUILTINS, name);
        INDEX
            .find(name, |row| BUILTINS[row].name)
            .map(|row| row as u8)
    }

    /// The number of arguments, with any that may be left out. `None` if it takes a list.
    pub(crate) fn arity(&self) -> Option<usize> {
        let effect = self.op.info()?.effect;
        (!effect.ends_list).then(|| usize::from(effect.pops) - usize::from(self.is_method))
    }

    /// How many arguments a call may have.
    pub(crate) fn argument_counts(&self) -> RangeInclusive<usize> {
        match self.arity() {
            Some(arity) => arity - usize::from(self.omitted.is_some())..=arity,
            None => 1..=usize::MAX,
        }
    }

    pub(crate) fn has_result(&self) -> bool {
        self.op.info().is_some_and(|info| info.effect.pushes > 0)
    }

    /// Whether calling it again gives the same result, and does nothing else.
    pub(crate) fn is_pure(&self) -> bool {
        self.has_result() && !matches!(self.op, Op::RANDOM | Op::WAIT_FOR)
    }

    const fn or_without_last(self, omitted: Omitted) -> Self {
        Self {
            omitted: Some(omitted),
            ..self
        }
    }
}

const fn function(name: &'static str, parameters: &'static str, op: Op) -> Builtin {
    Builtin {
        name,
        is_method: false,
        op,
        parameters,
        omitted: None,
    }
}

const fn method(name: &'static str, parameters: &'static str, op: Op) -> Builtin {
    Builtin {
        is_method: true,
        ..function(name, parameters, op)
    }
}

/// Where two share an opcode, the decompiler writes the first.
pub(crate) static BUILTINS: [Builtin; 43] = [
    function("sin", "angle", Op::SIN),
    function("cos", "angle", Op::COS),
    function("arctan", "x", Op::ARCTAN),
    function("abs", "x", Op::ABS),
    function("exp", "x", Op::EXP),
    function("char", "code", Op::CHAR),
    function("vecx", "direction", Op::VEC_X),
    function("vecy", "direction", Op::VEC_Y),
    function("log", "base, x", Op::LOG),
    function("min", "a, b", Op::MIN),
    function("max", "a, b", Op::MAX),
    function("random", "low, high", Op::RANDOM),
    function("pow", "base, exponent", Op::POWER),
    function("getangle", "dx, dy", Op::GET_ANGLE),
    function("getdir", "dx, dy", Op::GET_DIR),
    function("waitfor", "object, event, seconds", Op::WAIT_FOR),
    function("format", "pattern, ...", Op::FORMAT),
    function("makevar", "name", Op::MAKE_VAR),
    function("sleep", "seconds", Op::SLEEP),
    function("setarray", "array, size", Op::SET_ARRAY),
    method("size", "", Op::SIZE),
    method("type", "", Op::TYPE),
    method("trim", "", Op::TRIM),
    method("length", "", Op::LENGTH),
    method("link", "", Op::LINK),
    method("indices", "value", Op::INDICES),
    method("subarray", "start, count", Op::SUBARRAY).or_without_last(Omitted::Count),
    method("index", "value", Op::INDEX_OF),
    method("pos", "part", Op::POS),
    method("positions", "part", Op::POSITIONS),
    method("charat", "index", Op::CHAR_AT),
    method("substring", "start, count", Op::SUBSTRING).or_without_last(Omitted::Count),
    method("starts", "part", Op::STARTS),
    method("ends", "part", Op::ENDS),
    method("tokenize", "separators", Op::TOKENIZE).or_without_last(Omitted::Separators),
    method("clear", "", Op::CLEAR),
    method("add", "value", Op::APPEND),
    method("delete", "index", Op::DELETE),
    method("insert", "index, value", Op::INSERT),
    method("remove", "value", Op::REMOVE),
    method("replace", "index, value", Op::REPLACE),
    function("arraylen", "array", Op::SIZE),
    function("sarraylen", "array", Op::SIZE),
];
