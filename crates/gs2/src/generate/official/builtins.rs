//! How the official compiler passes a built-in's operands.

use crate::builtin::Builtin;
use crate::bytecode::Op;
use crate::generate::Need::{self, Any, Number, Object, Text};
use crate::generate::Operands;

pub(crate) fn operands(builtin: &Builtin) -> Operands {
    let (receiver, arguments): (_, &[Need]) = match builtin.op {
        Op::WAIT_FOR => (Any, &[Text, Text, Number]),
        Op::MAKE_VAR => (Any, &[Text]),
        Op::SET_ARRAY => (Any, &[Object, Number]),
        Op::SIZE if !builtin.is_method => (Any, &[Object]),
        Op::FORMAT => (Any, &[]),
        Op::TRIM | Op::LENGTH | Op::POS | Op::POSITIONS | Op::STARTS | Op::ENDS | Op::TOKENIZE => {
            (Text, &[Text])
        }
        Op::CHAR_AT | Op::SUBSTRING => (Text, &[Number, Number]),
        Op::DELETE | Op::SUBARRAY => (Object, &[Number, Number]),
        Op::INSERT | Op::REPLACE => (Object, &[Any, Number]),
        _ if builtin.is_method => (Object, &[]),
        _ => (Any, &[Number, Number]),
    };
    Operands {
        receiver,
        arguments,
        is_reversed: matches!(builtin.op, Op::INSERT | Op::REPLACE),
    }
}
