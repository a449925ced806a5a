//! The functions and methods that compile to an opcode of their own. A script's own function of
//! the same name does not win over one.

use crate::bytecode::Op;
use crate::quirk::Quirk;

/// What is done to an operand before the opcode takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conversion {
    None,
    Number,
    String,
    Object,
}

/// The order and the conversions of the operands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub(crate) receiver: Conversion,
    /// Whether the receiver comes after the arguments.
    pub(crate) receiver_last: bool,
    /// Whether the arguments come last to first.
    pub(crate) reversed: bool,
    /// For the arguments in the order in which they come. Any further ones are not converted.
    pub(crate) conversions: &'static [Conversion],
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

#[derive(Debug)]
pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    pub(crate) is_method: bool,
    pub(crate) op: Op,
    /// How it is called, for messages.
    pub(crate) parameters: &'static str,
    pub(crate) layout: Layout,
    /// The reference's layout, where that is wrong.
    pub(crate) in_reference: Option<(Quirk, Layout)>,
    pub(crate) omitted: Option<Omitted>,
}

impl Builtin {
    /// The row of [`BUILTINS`] with this name. No function shares its name with a method.
    pub(crate) fn row_of(name: &[u8]) -> Option<u8> {
        /// For each first letter and length, one bit for each row that has them.
        static CANDIDATES: [[u64; 16]; 32] = {
            let (mut candidates, mut row) = ([[0; 16]; 32], 0);
            while row < BUILTINS.len() {
                let name = BUILTINS[row].name.as_bytes();
                candidates[name[0] as usize % 32][name.len()] |= 1 << row;
                row += 1;
            }
            candidates
        };
        let mut rows = *CANDIDATES[usize::from(*name.first()?) % 32].get(name.len())?;
        while rows != 0 && BUILTINS[rows.trailing_zeros() as usize].name.as_bytes() != name {
            rows &= rows - 1;
        }
        (rows != 0).then(|| rows.trailing_zeros() as u8)
    }

    /// The number of arguments, with any that may be left out. `None` if it takes a list.
    pub(crate) fn arity(&self) -> Option<usize> {
        let effect = self.op.info()?.effect;
        (!effect.ends_list).then(|| usize::from(effect.pops) - usize::from(self.is_method))
    }

    pub(crate) fn has_result(&self) -> bool {
        self.op.info().is_some_and(|info| info.effect.pushes > 0)
    }

    const fn or_in_reference(self, quirk: Quirk, layout: Layout) -> Self {
        Self {
            in_reference: Some((quirk, layout)),
            ..self
        }
    }

    const fn or_without_last(self, omitted: Omitted) -> Self {
        Self {
            omitted: Some(omitted),
            ..self
        }
    }
}

const fn in_order(receiver: Conversion, conversions: &'static [Conversion]) -> Layout {
    Layout {
        receiver,
        receiver_last: false,
        reversed: false,
        conversions,
    }
}

const fn reversed(receiver: Conversion, conversions: &'static [Conversion]) -> Layout {
    Layout {
        reversed: true,
        ..in_order(receiver, conversions)
    }
}

const fn receiver_last(layout: Layout) -> Layout {
    Layout {
        receiver_last: true,
        ..layout
    }
}

const fn function(name: &'static str, parameters: &'static str, op: Op, layout: Layout) -> Builtin {
    Builtin {
        name,
        is_method: false,
        op,
        parameters,
        layout,
        in_reference: None,
        omitted: None,
    }
}

const fn method(name: &'static str, parameters: &'static str, op: Op, layout: Layout) -> Builtin {
    Builtin {
        is_method: true,
        ..function(name, parameters, op, layout)
    }
}

const AS_IS: Conversion = Conversion::None;
const N: Conversion = Conversion::Number;
const S: Conversion = Conversion::String;
const O: Conversion = Conversion::Object;

/// Where two share an opcode, the decompiler writes the first.
#[rustfmt::skip]
pub(crate) static BUILTINS: [Builtin; 43] = [
    function("sin", "angle", Op::SIN, reversed(AS_IS, &[N])),
    function("cos", "angle", Op::COS, reversed(AS_IS, &[N])),
    function("arctan", "x", Op::ARCTAN, reversed(AS_IS, &[N])),
    function("abs", "x", Op::ABS, reversed(AS_IS, &[N])),
    function("exp", "x", Op::EXP, reversed(AS_IS, &[N])),
    function("char", "code", Op::CHAR, reversed(AS_IS, &[N])),
    function("vecx", "direction", Op::VEC_X, reversed(AS_IS, &[N])),
    function("vecy", "direction", Op::VEC_Y, reversed(AS_IS, &[N])),
    function("log", "base, x", Op::LOG, in_order(AS_IS, &[N, N])).or_in_reference(Quirk::ReverseOperands, reversed(AS_IS, &[N, N])),
    function("min", "a, b", Op::MIN, reversed(AS_IS, &[N, N])),
    function("max", "a, b", Op::MAX, reversed(AS_IS, &[N, N])),
    function("random", "low, high", Op::RANDOM, reversed(AS_IS, &[N, N])),
    function("pow", "base, exponent", Op::POWER, in_order(AS_IS, &[N, N])),
    function("getangle", "dx, dy", Op::GET_ANGLE, in_order(AS_IS, &[N, N])),
    function("getdir", "dx, dy", Op::GET_DIR, in_order(AS_IS, &[N, N])),
    function("waitfor", "object, event, seconds", Op::WAIT_FOR, in_order(AS_IS, &[S, S, N])),
    function("format", "pattern, ...", Op::FORMAT, reversed(AS_IS, &[])),
    function("makevar", "name", Op::MAKE_VAR, reversed(AS_IS, &[])),
    function("sleep", "seconds", Op::SLEEP, in_order(AS_IS, &[N])),
    function("setarray", "array, size", Op::SET_ARRAY, in_order(AS_IS, &[O, N])),
    method("size", "", Op::SIZE, receiver_last(reversed(O, &[]))),
    method("type", "", Op::TYPE, receiver_last(reversed(O, &[]))),
    method("trim", "", Op::TRIM, receiver_last(reversed(S, &[]))),
    method("length", "", Op::LENGTH, receiver_last(reversed(S, &[]))),
    method("link", "", Op::LINK, receiver_last(reversed(AS_IS, &[]))),
    method("indices", "value", Op::INDICES, in_order(O, &[])).or_in_reference(Quirk::ReverseOperands, receiver_last(reversed(AS_IS, &[]))),
    method("subarray", "start, count", Op::SUBARRAY, in_order(O, &[N, N])).or_in_reference(Quirk::ReverseOperands, receiver_last(reversed(AS_IS, &[]))).or_without_last(Omitted::Count),
    method("index", "value", Op::INDEX_OF, in_order(O, &[])),
    method("pos", "part", Op::POS, in_order(S, &[S])),
    method("positions", "part", Op::POSITIONS, in_order(S, &[S])),
    method("charat", "index", Op::CHAR_AT, in_order(S, &[N])),
    method("substring", "start, count", Op::SUBSTRING, in_order(S, &[N, N])).or_without_last(Omitted::Count),
    method("starts", "part", Op::STARTS, in_order(S, &[])),
    method("ends", "part", Op::ENDS, in_order(S, &[])),
    method("tokenize", "separators", Op::TOKENIZE, in_order(S, &[])).or_without_last(Omitted::Separators),
    method("clear", "", Op::CLEAR, receiver_last(in_order(O, &[]))),
    method("add", "value", Op::APPEND, in_order(O, &[])),
    method("delete", "index", Op::DELETE, in_order(O, &[])),
    method("insert", "index, value", Op::INSERT, reversed(O, &[])),
    method("remove", "value", Op::REMOVE, reversed(O, &[])),
    method("replace", "index, value", Op::REPLACE, reversed(O, &[])),
    function("arraylen", "array", Op::SIZE, reversed(AS_IS, &[O])).or_in_reference(Quirk::ArrayLengthOfNumber, reversed(AS_IS, &[N])),
    function("sarraylen", "array", Op::SIZE, reversed(AS_IS, &[O])).or_in_reference(Quirk::ArrayLengthOfNumber, reversed(AS_IS, &[N])),
];
