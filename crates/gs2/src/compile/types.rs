//! Static types, which decide where a conversion can be left out.

use super::generator::Generator;
use crate::bytecode::Op;
use crate::quirk::Quirk;
use crate::syntax::ExprId;

/// What is known about the value that an expression leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Integer,
    Number,
    /// A string or a reference that the reference compiler takes for an integer.
    SeemsInteger,
    /// One that it takes for a number.
    SeemsNumber,
    String,
    /// A name, even that of a constant.
    Name,
    /// `a[i]`, an array literal or `new [n]`.
    Array,
    /// `a[i, j]`.
    Grid,
    Object,
    Any,
    /// A built-in without a result.
    Nothing,
}

impl Type {
    #[inline]
    pub(crate) fn is_element(self) -> bool {
        matches!(self, Self::Array | Self::Grid)
    }

    /// The type of what inherits this one without being the same value, as `@1` and `a.(1)` do.
    #[inline]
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

/// Whether an instruction leaves 0 or 1.
#[inline]
pub(crate) fn is_predicate(op: Op) -> bool {
    matches!(
        op,
        Op::NOT
            | Op::EQUAL
            | Op::NOT_EQUAL
            | Op::LESS
            | Op::GREATER
            | Op::LESS_EQUAL
            | Op::GREATER_EQUAL
            | Op::IN_RANGE
            | Op::IN
    )
}

/// Whether an instruction leaves an object that needs no resolving.
#[inline]
pub(crate) fn is_scope(op: Op) -> bool {
    matches!(
        op,
        Op::THIS | Op::THISO | Op::PLAYER | Op::PLAYERO | Op::LEVEL | Op::TEMP
    )
}

impl Generator<'_> {
    #[inline(always)]
    pub(super) fn number(&mut self, id: ExprId) {
        let found = self.expression(id);
        self.convert_to_number(found, id);
    }

    pub(super) fn string(&mut self, id: ExprId) {
        let found = self.expression(id);
        self.convert_to_string(found);
    }

    pub(super) fn object(&mut self, id: ExprId) {
        if self.expression(id) != Type::Object {
            self.code.op(Op::TO_OBJECT);
        }
    }

    /// Converts the value of `id`, which has just been written.
    #[inline(always)]
    pub(super) fn convert_to_number(&mut self, found: Type, id: ExprId) {
        match found {
            Type::Integer | Type::Number => {}
            Type::SeemsInteger | Type::SeemsNumber if self.skips_conversion(id) => {}
            _ => self.code.op(Op::TO_NUMBER),
        }
    }

    #[cold]
    fn skips_conversion(&mut self, id: ExprId) -> bool {
        self.quirks
            .apply(Quirk::SkipNeededConversion, self.tree[id].span)
    }

    #[inline]
    pub(super) fn convert_to_condition(&mut self, found: Type, id: ExprId) {
        if !is_predicate(self.code.last_op()) {
            self.convert_to_number(found, id);
        }
    }

    #[inline]
    pub(super) fn convert_to_string(&mut self, found: Type) {
        if found != Type::String {
            self.code.op(Op::TO_STRING);
        }
    }

    /// Converts a receiver, going by the last instruction and not by its type.
    pub(super) fn ensure_string(&mut self) {
        if self.code.last_op() != Op::TO_STRING {
            self.code.op(Op::TO_STRING);
        }
    }

    pub(super) fn ensure_object(&mut self) {
        if self.code.last_op() != Op::TO_OBJECT && !is_scope(self.code.last_op()) {
            self.code.op(Op::TO_OBJECT);
        }
    }

    /// Converts what a member or an index is about to be taken from.
    #[inline(always)]
    pub(super) fn convert_to_container(&mut self, found: Type) {
        if !found.is_element() && !is_scope(self.code.last_op()) {
            self.code.op(Op::TO_OBJECT);
        }
    }
}
