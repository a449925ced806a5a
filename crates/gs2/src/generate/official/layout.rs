//! The official compiler's conversions, and how it passes a built-in's operands.

use crate::builtin::Builtin;
use crate::bytecode::Op;
use crate::generate::Need::{self, Any, Number, Object, Text};
use crate::generate::Operands;
use crate::syntax::{ExprKind, Level, PrefixOp};

/// A new object of this class gets a call of [`LOAD_ACCOUNT`], which is written as [`LOADING`].
pub(crate) const PLAYER_CLASS: &[u8] = b"TServerPlayer";
pub(crate) const LOAD_ACCOUNT: &[u8] = b"loadAccount";
pub(crate) const LOADING: [Op; 7] = [
    Op::COPY,
    Op::MARKER,
    Op::SWAP,
    Op::NAME,
    Op::MEMBER,
    Op::CALL,
    Op::POP,
];

/// Whether an expression, whose code ends in `last_op`, is converted for this use.
pub(crate) fn converts(kind: ExprKind, last_op: Op, need: Need) -> bool {
    match need {
        Any | Need::MemberName | Need::MethodName => false,
        Number | Need::Condition => !is_number(kind, last_op),
        Text | Need::TextReceiver => !is_text(kind),
        Object | Need::Receiver | Need::Owner => !last_op.is_scope(),
    }
}

fn is_number(kind: ExprKind, last_op: Op) -> bool {
    match kind {
        ExprKind::Name(_) => matches!(last_op, Op::TRUE | Op::FALSE | Op::PI),
        ExprKind::Binary { .. } => !is_text(kind),
        ExprKind::Prefix { op, .. } => !matches!(op, PrefixOp::Text | PrefixOp::Step(_)),
        ExprKind::Assign { in_test, .. } => in_test,
        ExprKind::Integer(_)
        | ExprKind::LargeInteger { .. }
        | ExprKind::Decimal(_)
        | ExprKind::Logical { .. }
        | ExprKind::InRange { .. } => true,
        _ => false,
    }
}

fn is_text(kind: ExprKind) -> bool {
    match kind {
        ExprKind::String(_)
        | ExprKind::Prefix {
            op: PrefixOp::Text, ..
        } => true,
        ExprKind::Binary { op, .. } => op.level() == Level::Concatenation,
        _ => false,
    }
}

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
