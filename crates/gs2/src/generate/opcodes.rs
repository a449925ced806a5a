//! The instruction that each operator and keyword stands for.

use crate::analysis::Keyword;
use crate::bytecode::Op;
use crate::syntax::{BinaryOp, RangeMode, Step};

impl BinaryOp {
    pub(crate) fn opcode(self) -> Op {
        use BinaryOp::*;
        match self {
            Add => Op::ADD,
            Subtract => Op::SUBTRACT,
            Multiply => Op::MULTIPLY,
            Divide => Op::DIVIDE,
            Modulo => Op::MODULO,
            Power => Op::POWER,
            BitAnd => Op::BIT_AND,
            BitOr => Op::BIT_OR,
            BitXor => Op::BIT_XOR,
            ShiftLeft => Op::SHIFT_LEFT,
            ShiftRight => Op::SHIFT_RIGHT,
            Less => Op::LESS,
            LessEqual => Op::LESS_EQUAL,
            Greater => Op::GREATER,
            GreaterEqual => Op::GREATER_EQUAL,
            Equal => Op::EQUAL,
            NotEqual => Op::NOT_EQUAL,
            In => Op::IN,
            Join | JoinSpace | JoinLine | JoinTab => Op::JOIN,
        }
    }
}

impl Step {
    pub(crate) fn opcode(self) -> Op {
        match self {
            Self::Up => Op::INCREMENT,
            Self::Down => Op::DECREMENT,
        }
    }
}

impl Keyword {
    pub(crate) fn opcode(self) -> Op {
        match self {
            Self::This => Op::THIS,
            Self::Thiso => Op::THISO,
            Self::Player => Op::PLAYER,
            Self::Playero => Op::PLAYERO,
            Self::Level => Op::LEVEL,
            Self::Temp => Op::TEMP,
            Self::True => Op::TRUE,
            Self::False => Op::FALSE,
            Self::Null => Op::NULL,
            Self::Pi => Op::PI,
        }
    }
}

impl RangeMode {
    /// The operand of the range test.
    pub(super) fn bits(self) -> i32 {
        i32::from(self.excludes_high) + 2 * i32::from(self.excludes_low)
    }
}
