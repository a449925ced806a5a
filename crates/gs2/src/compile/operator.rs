//! Operators and casts, but for `&&`, `||` and assignment.

use super::generator::Generator;
use super::logic::Use;
use super::types::Type;
use crate::bytecode::Op;
use crate::quirk::Quirk;
use crate::syntax::{BinaryOp, Cast, ExprId, ExprKind, PrefixOp, RangeMode, Step};
use bytewright_core::Span;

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
    pub(super) fn opcode(self) -> Op {
        match self {
            Self::Up => Op::INCREMENT,
            Self::Down => Op::DECREMENT,
        }
    }
}

impl Generator<'_> {
    /// Applies an operator to the value of `left_id`, which has been written, and `right`.
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: Type,
        left_id: ExprId,
        right: ExprId,
    ) -> Type {
        self.inline_binary(op, left, left_id, right)
    }

    #[inline(always)]
    fn inline_binary(&mut self, op: BinaryOp, left: Type, left_id: ExprId, right: ExprId) -> Type {
        let result = match op {
            BinaryOp::Equal | BinaryOp::NotEqual => {
                self.expression(right);
                Type::Number
            }
            BinaryOp::In => {
                self.object(right);
                Type::Integer
            }
            BinaryOp::Join | BinaryOp::JoinSpace | BinaryOp::JoinLine | BinaryOp::JoinTab => {
                self.convert_to_string(left);
                if let Some(separator) = op.separator() {
                    self.text_op(Op::STRING, separator);
                    self.code.op(Op::JOIN);
                }
                self.string(right);
                Type::String
            }
            _ => {
                self.convert_to_number(left, left_id);
                self.number(right);
                Type::Number
            }
        };
        self.code.op(op.opcode());
        result
    }

    pub(super) fn prefix(&mut self, op: PrefixOp, operand: ExprId, span: Span) -> Type {
        if op == PrefixOp::Negate
            && let Some(literal) = self.number_literal(operand, true)
        {
            self.literal(literal, span);
            return Type::Number;
        }
        let found = self.unary_operand(
            operand,
            if op == PrefixOp::Not {
                Use::Negated
            } else {
                Use::Operand
            },
        );
        let result = self.apply_prefix(op, found, operand);
        if op == PrefixOp::Text
            && found == Type::Array
            && self.quirks.apply(Quirk::StrayMemberAccess, span)
        {
            self.code.op(Op::MEMBER);
        }
        result
    }

    /// Applies a prefix operator to the value of `operand`, which has been written.
    pub(super) fn apply_prefix(&mut self, op: PrefixOp, found: Type, operand: ExprId) -> Type {
        let (opcode, result) = match op {
            PrefixOp::Plus => {
                self.convert_to_number(found, operand);
                return Type::Number;
            }
            PrefixOp::Negate => (Op::NEGATE, Type::Number),
            PrefixOp::Not => (Op::NOT, Type::Number),
            PrefixOp::Complement => (Op::BIT_NOT, found),
            PrefixOp::Text => (Op::TO_STRING, found.inherited()),
            PrefixOp::Step(step) => (step.opcode(), found),
        };
        if matches!(op, PrefixOp::Negate | PrefixOp::Not | PrefixOp::Complement) {
            self.convert_to_condition(found, operand);
        }
        self.code.op(opcode);
        result
    }

    pub(super) fn cast(&mut self, cast: Cast, operand: ExprId) -> Type {
        let (op, result) = match cast {
            Cast::Int => (Op::INT, Type::Integer),
            Cast::Float => (Op::TO_NUMBER, Type::Number),
            Cast::Translate => (Op::TRANSLATE, Type::String),
        };
        let found = self.expression(operand);
        match cast {
            Cast::Int => self.convert_to_number(found, operand),
            Cast::Float => {}
            Cast::Translate => self.convert_to_string(found),
        }
        self.code.op(op);
        result
    }

    pub(super) fn range(&mut self, low: ExprId, high: ExprId, mode: RangeMode, span: Span) -> Type {
        self.number(low);
        self.number(high);
        match i32::from(mode.excludes_high) + 2 * i32::from(mode.excludes_low) {
            0 => self.code.op(Op::IN_RANGE),
            // The reference knows only the range that is open at both ends.
            3 if self.quirks.apply(Quirk::CloseEveryRange, span) => self.code.op(Op::IN_RANGE),
            mode => self.code.integer(Op::IN_RANGE, mode),
        }
        Type::Integer
    }

    /// The rest of `a ? b : c ? d : e` after `a`, with each arm written by `arm`.
    #[inline(never)]
    pub(super) fn choices(
        &mut self,
        mut id: ExprId,
        mut found: Type,
        arm: fn(&mut Self, ExprId) -> Type,
    ) -> Type {
        let (tree, end) = (self.tree, self.code.label());
        let outer = self.reference.exits;
        let mut result: Option<Type> = None;
        while let ExprKind::Ternary {
            condition,
            then,
            otherwise,
        } = tree[id].kind
        {
            if result.is_some() {
                found = self.expression(condition);
            }
            self.convert_to_condition(found, condition);
            let next = self.code.label();
            self.code.jump(Op::JUMP_IF_FALSE, next);
            self.reference.exits.lead_to(end, next);
            let chosen = arm(self, then);
            result = Some(result.map_or(chosen, |earlier| earlier.or(chosen)));
            self.code.jump(Op::JUMP, end);
            self.code.bind(next);
            id = otherwise;
        }
        let last = arm(self, id);
        self.code.bind(end);
        self.reference.exits.restore_targets(outer);
        result.map_or(last, |earlier| earlier.or(last))
    }

    #[inline(never)]
    pub(super) fn short_binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Type {
        let found = self.expression(left);
        self.inline_binary(op, found, left, right)
    }
}
