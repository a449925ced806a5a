//! Where the official compiler converts a value.

use crate::bytecode::Op;
use crate::generate::Need::{self, Any, Number, Object, Text};
use crate::syntax::{ExprKind, Level, PrefixOp};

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
