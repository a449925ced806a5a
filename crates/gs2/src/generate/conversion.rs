//! Conversions. A name stays a reference until one resolves it, so most operands need one. The
//! target knows which it can leave out.

use super::Target;
use super::generator::Generator;
use crate::bytecode::Op;
use crate::syntax::ExprId;

/// What a value is needed as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    /// Anything will do, even a reference.
    Any,
    Number,
    /// The number that an `if`, a `?:` or a prefix operator takes.
    Condition,
    Text,
    /// The text that a method is called on.
    TextReceiver,
    Object,
    /// The object that a method is called on.
    Receiver,
    /// The object that a member or an element is taken from.
    Owner,
    /// The `e` of `o.(e)`.
    MemberName,
    /// The `e` of `o.(e)()`.
    MethodName,
}

impl Need {
    /// The instruction that converts for it.
    pub(crate) fn conversion(self) -> Option<Op> {
        match self {
            Self::Any => None,
            Self::Number | Self::Condition => Some(Op::TO_NUMBER),
            Self::Text | Self::TextReceiver | Self::MemberName | Self::MethodName => {
                Some(Op::TO_STRING)
            }
            Self::Object | Self::Receiver | Self::Owner => Some(Op::TO_OBJECT),
        }
    }
}

/// How a built-in takes its operands. The receiver comes first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operands {
    pub(crate) receiver: Need,
    /// For the arguments in the order in which they are written to the code.
    pub(crate) arguments: &'static [Need],
    /// Whether that order is last to first.
    pub(crate) is_reversed: bool,
}

impl Operands {
    pub(crate) fn argument(&self, position: usize) -> Need {
        self.arguments.get(position).copied().unwrap_or(Need::Any)
    }
}

impl<T: Target> Generator<'_, T> {
    /// Writes an expression, converted as needed.
    pub(super) fn operand(&mut self, id: ExprId, need: Need) {
        self.expression(id);
        self.convert(id, need);
    }

    /// Converts the value of `id`, which has just been written.
    pub(super) fn convert(&mut self, id: ExprId, need: Need) {
        if let Some(conversion) = need.conversion()
            && T::converts(self, id, need)
        {
            self.code.op(conversion);
        }
    }
}
