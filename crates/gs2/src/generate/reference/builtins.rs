//! How the reference passes a built-in's operands.

use crate::builtin::Builtin;
use crate::bytecode::Op;
use crate::generate::Need::{Any, Number, Object, Receiver, Text, TextReceiver};
use crate::generate::{Need, Operands};

pub(crate) fn operands(builtin: &Builtin) -> Operands {
    let (receiver, arguments): (_, &[Need]) = match builtin.op {
        Op::WAIT_FOR => (Any, &[Text, Text, Number]),
        Op::MAKE_VAR => (Any, &[TextReceiver]),
        Op::SET_ARRAY => (Any, &[Object, Number]),
        Op::SIZE if !builtin.is_method => (Any, &[Object]),
        Op::FORMAT | Op::LINK => (Any, &[]),
        Op::TRIM | Op::LENGTH | Op::STARTS | Op::ENDS | Op::TOKENIZE => (TextReceiver, &[]),
        Op::POS | Op::POSITIONS => (TextReceiver, &[Text]),
        Op::CHAR_AT => (TextReceiver, &[Number]),
        Op::SUBSTRING => (TextReceiver, &[Number, Number]),
        Op::SUBARRAY => (Receiver, &[Number, Number]),
        _ if builtin.is_method => (Receiver, &[]),
        _ if builtin.arity() == Some(1) => (Any, &[Number]),
        _ => (Any, &[Number, Number]),
    };
    let is_reversed = matches!(
        builtin.op,
        Op::MIN | Op::MAX | Op::RANDOM | Op::INSERT | Op::REPLACE
    );
    Operands {
        receiver,
        arguments,
        is_reversed,
    }
}
