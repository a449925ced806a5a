//! The reference's static types, which decide where it leaves a conversion out.

use crate::bytecode::Op;
use crate::generate::Need;
use crate::syntax::{BinaryOp, Cast, ExprId, ExprKind, Level, PrefixOp, Tree};

/// What the reference knows about the value that an expression leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Integer,
    Number,
    /// A string or a reference that it takes for an integer, such as `@1`.
    SeemsInteger,
    /// One that it takes for a number.
    SeemsNumber,
    String,
    /// A name, even that of a constant, or a member.
    Name,
    /// `a[i]`, an array literal or `new [n]`.
    Array,
    /// `a[i, j]`.
    Grid,
    Object,
    Any,
}

impl Type {
    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Number)
    }

    pub(crate) fn is_element(self) -> bool {
        matches!(self, Self::Array | Self::Grid)
    }

    /// The type of what inherits this one without being the same value, as `@1` and `a.(1)` do.
    pub(crate) fn inherited(self) -> Self {
        match self {
            Self::Integer => Self::SeemsInteger,
            Self::Number => Self::SeemsNumber,
            other => other,
        }
    }

    /// The type of a choice between two values.
    pub(crate) fn or(self, other: Self) -> Self {
        if self == other {
            self
        } else if self.inherited() == other.inherited() {
            self.inherited()
        } else {
            Self::Any
        }
    }
}

/// Whether a value of type `found`, whose code ends in `last_op`, is converted for this use.
pub(crate) fn converts(found: Type, last_op: Op, need: Need) -> bool {
    match need {
        Need::Any => false,
        Need::Number => !found.is_number(),
        Need::Condition => !found.is_number() && !last_op.is_predicate(),
        Need::Text => found != Type::String,
        Need::TextReceiver => last_op != Op::TO_STRING,
        Need::Object => found != Type::Object,
        Need::Receiver => last_op != Op::TO_OBJECT && !last_op.is_scope(),
        Need::Owner => !found.is_element() && !last_op.is_scope(),
        // Unconverted, a reference would be taken for the member's name.
        Need::MemberName => found == Type::Name || (found.is_element() && last_op != Op::TO_STRING),
        Need::MethodName => found == Type::Name,
    }
}

/// Whether the reference wrongly leaves out a conversion that is due.
pub(crate) fn skips_conversion(found: Type, need: Need) -> bool {
    need.conversion() == Some(Op::TO_NUMBER)
        && matches!(found, Type::SeemsInteger | Type::SeemsNumber)
}

/// Whether `id` is a computed member such as `@name`, which has a name's type but is none.
pub(super) fn names_member(tree: &Tree, id: ExprId, found: Type, need: Need) -> bool {
    matches!(need, Need::MemberName | Need::MethodName)
        && found == Type::Name
        && matches!(tree[id].kind, ExprKind::Prefix { .. })
}

/// The type of an expression in right code.
pub(super) fn of(tree: &Tree, id: ExprId) -> Type {
    match tree[id].kind {
        ExprKind::Name(_) => Type::Name,
        ExprKind::Member { member, .. } if tree[member].kind.name().is_some() => Type::Name,
        ExprKind::Member { member, .. } => match (of(tree, member), tree[member].kind) {
            (
                Type::Array,
                ExprKind::Prefix {
                    op: PrefixOp::Text, ..
                },
            ) => Type::Array,
            (Type::Array | Type::Grid, _) => Type::Name,
            (other, _) => other.inherited(),
        },
        _ => of_other(tree, id, of),
    }
}

/// The type of any expression but a member, where `of` gives the types of its operands.
pub(super) fn of_other(tree: &Tree, mut id: ExprId, of: fn(&Tree, ExprId) -> Type) -> Type {
    match tree[id].kind {
        ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Variable(_) | ExprKind::Params => {
            Type::Name
        }
        ExprKind::Integer(_)
        | ExprKind::InRange { .. }
        | ExprKind::Cast {
            cast: Cast::Int, ..
        }
        | ExprKind::Binary {
            op: BinaryOp::In, ..
        } => Type::Integer,
        ExprKind::String(_)
        | ExprKind::Cast {
            cast: Cast::Translate,
            ..
        } => Type::String,
        ExprKind::Binary { op, .. } if op.level() == Level::Concatenation => Type::String,
        ExprKind::Decimal(_)
        | ExprKind::LargeInteger { .. }
        | ExprKind::Cast { .. }
        | ExprKind::Binary { .. }
        | ExprKind::Logical { .. }
        | ExprKind::Assign { in_test: true, .. }
        | ExprKind::Prefix {
            op: PrefixOp::Negate | PrefixOp::Plus | PrefixOp::Not,
            ..
        } => Type::Number,
        ExprKind::Index { indices, .. } if indices.len() > 1 => Type::Grid,
        ExprKind::Index { .. } | ExprKind::Array(_) | ExprKind::NewArray(_) => Type::Array,
        ExprKind::NewObject { .. } => Type::Object,
        ExprKind::Prefix {
            op: PrefixOp::Text,
            operand,
        } => of(tree, operand).inherited(),
        ExprKind::Prefix { operand, .. } => of(tree, operand),
        ExprKind::Postfix { .. } => {
            while let ExprKind::Postfix { operand, .. } = tree[id].kind {
                id = operand;
            }
            of(tree, id)
        }
        ExprKind::Ternary { then, .. } => {
            let mut common = of(tree, then);
            while let ExprKind::Ternary { otherwise, .. } = tree[id].kind {
                id = otherwise;
                common = common.or(of(
                    tree,
                    if let ExprKind::Ternary { then, .. } = tree[id].kind {
                        then
                    } else {
                        id
                    },
                ));
            }
            common
        }
        _ => Type::Any,
    }
}
