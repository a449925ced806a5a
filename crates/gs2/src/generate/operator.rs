//! Operators and casts, but for `&&`, `||`, `?:` and assignment.

use super::generator::Generator;
use super::{Need, Target};
use crate::bytecode::Op;
use crate::syntax::{BinaryOp, Cast, ExprId, ExprKind, PrefixOp, RangeMode, Step};
use bytewright_core::Span;

impl BinaryOp {
    /// What it needs its left and its right operand as.
    pub(crate) fn needs(self) -> [Need; 2] {
        match self {
            Self::Equal | Self::NotEqual => [Need::Any; 2],
            Self::In => [Need::Any, Need::Object],
            Self::Join | Self::JoinSpace | Self::JoinLine | Self::JoinTab => [Need::Text; 2],
            _ => [Need::Number; 2],
        }
    }
}

impl<T: Target> Generator<'_, T> {
    /// Applies an operator to `left`, which has just been written, and `right`.
    pub(super) fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) {
        let [left_need, right_need] = op.needs();
        self.convert(left, left_need);
        if let Some(separator) = op.separator() {
            self.text_op(Op::STRING, separator);
            self.code.op(Op::JOIN);
        }
        self.operand(right, right_need);
        self.code.op(op.opcode());
    }

    pub(super) fn prefix(&mut self, op: PrefixOp, operand: ExprId) {
        if let ExprKind::Logical { .. } = self.tree[operand].kind {
            // To `!`, any true value is as good as 1.
            if !self.deciding_operand(operand) && op != PrefixOp::Not {
                self.code.op(Op::TO_BOOLEAN);
            }
        } else {
            self.expression(operand);
        }
        self.apply_prefix(op, operand);
    }

    /// Applies a prefix operator to `operand`, which has just been written.
    pub(super) fn apply_prefix(&mut self, op: PrefixOp, operand: ExprId) {
        let (need, opcode) = match op {
            PrefixOp::Plus => return self.convert(operand, Need::Number),
            PrefixOp::Negate => (Need::Condition, Op::NEGATE),
            PrefixOp::Not => (Need::Condition, Op::NOT),
            PrefixOp::Complement => (Need::Condition, Op::BIT_NOT),
            PrefixOp::Text => (Need::Any, Op::TO_STRING),
            PrefixOp::Step(step) => (Need::Any, step.opcode()),
        };
        self.convert(operand, need);
        self.code.op(opcode);
    }

    pub(super) fn postfix(&mut self, step: Step, operand: ExprId, span: Span) {
        self.in_target(span, |generator| generator.expression(operand));
        self.apply_postfix(step);
    }

    /// Steps the reference just written, and leaves its old value.
    pub(super) fn apply_postfix(&mut self, step: Step) {
        self.code
            .ops(&[Op::COPY, Op::TO_NUMBER, Op::SWAP, step.opcode(), Op::POP]);
    }

    pub(super) fn cast(&mut self, cast: Cast, operand: ExprId) {
        let (need, opcode) = match cast {
            Cast::Int => (Need::Number, Op::INT),
            Cast::Float => (Need::Any, Op::TO_NUMBER),
            Cast::Translate => (Need::Text, Op::TRANSLATE),
        };
        self.operand(operand, need);
        self.code.op(opcode);
    }

    /// Tests whether the value just written lies in a range.
    pub(super) fn range(&mut self, low: ExprId, high: ExprId, mode: RangeMode) {
        self.operand(low, Need::Number);
        self.operand(high, Need::Number);
        match mode.bits() {
            0 => self.code.op(Op::IN_RANGE),
            bits => self.code.integer(Op::IN_RANGE, bits),
        }
    }
}
