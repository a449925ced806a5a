//! Tokens, and the ranks by which they are grouped.

use crate::bytecode::{Op, Operand, Variable};
use bytewright_core::Span;

/// A token after macros and variables have been replaced.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub(crate) kind: Kind,
    /// Its spelling: a word in upper case, a string with its quotes.
    pub(crate) text: &'a [u8],
    /// Where it stands, or where the macro stands that it came from.
    pub(crate) span: Span,
}

/// What a token means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Int(i32),
    /// The bits of a float.
    Float(u32),
    /// One of the four spellings of 1.0 that have an opcode of their own.
    FloatOne,
    String,
    Variable(Variable),
    /// An operator, named by its int opcode.
    Operator(Op),
    Comma,
    Open,
    Close,
    If,
    While,
    Else,
    Return,
    Builtin(Op),
    /// Anything else, which the game takes for the name of a script function.
    Name,
}

/// How tightly a token binds. A run of tokens is split at its loosest one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Assignment,
    Comma,
    Logical,
    Comparison,
    Bitwise,
    Sum,
    Product,
    /// Also `if`, `while`, `else` and `return`.
    Function,
    Prefix,
    Step,
    Operand,
}

impl Kind {
    /// What an upper-case word means if it is neither a macro nor a variable.
    pub(crate) fn of_word(word: &[u8]) -> Self {
        super::literal::word(word).0
    }

    #[inline]
    pub(crate) fn is_operand(self) -> bool {
        matches!(
            self,
            Self::Int(_) | Self::Float(_) | Self::FloatOne | Self::String | Self::Variable(_)
        )
    }

    /// What the instruction for a number or a variable holds.
    #[inline(always)]
    pub(crate) fn operand(self) -> Operand<'static> {
        match self {
            Self::Int(value) => Operand::int(value),
            Self::Float(bits) => Operand::Float(bits),
            Self::FloatOne => Operand::FloatOne,
            Self::Variable(variable) => Operand::Variable(variable),
            _ => Operand::None,
        }
    }

    pub(super) fn is_number(self) -> bool {
        matches!(self, Self::Int(_) | Self::Float(_) | Self::FloatOne)
    }

    /// Whether the token changes the variable that is emitted after it.
    pub(crate) fn is_store(self) -> bool {
        matches!(
            self,
            Self::Operator(Op::EQUALS | Op::INCREMENT | Op::DECREMENT)
        )
    }

    pub(crate) fn opens_block(self) -> bool {
        matches!(self, Self::If | Self::While | Self::Else)
    }

    pub(crate) fn is_function(self) -> bool {
        self.rank() == Some(Rank::Function)
    }

    /// The token's rank. Parentheses have none.
    #[inline]
    pub(super) fn rank(self) -> Option<Rank> {
        Some(match self {
            Self::Int(_) | Self::Float(_) | Self::FloatOne | Self::String | Self::Variable(_) => {
                Rank::Operand
            }
            Self::If | Self::While | Self::Else | Self::Return | Self::Builtin(_) | Self::Name => {
                Rank::Function
            }
            Self::Comma => Rank::Comma,
            Self::Open | Self::Close => return None,
            Self::Operator(op) => Rank::of(op),
        })
    }
}

impl Rank {
    #[inline]
    pub(crate) fn of(operator: Op) -> Self {
        match operator {
            Op::EQUALS => Self::Assignment,
            Op::LOGICALAND | Op::LOGICALOR => Self::Logical,
            Op::BITWISEAND | Op::BITWISEOR | Op::BITWISELEFT | Op::BITWISERIGHT => Self::Bitwise,
            Op::ADD | Op::SUBTRACT => Self::Sum,
            Op::MULTIPLY | Op::DIVIDE | Op::MODULUS => Self::Product,
            Op::LOGICALNOT | Op::NEGATE => Self::Prefix,
            Op::INCREMENT | Op::DECREMENT => Self::Step,
            _ => Self::Comparison,
        }
    }
}
