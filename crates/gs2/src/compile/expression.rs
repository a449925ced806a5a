//! Expressions as values.
//!
//! Flat text such as `a + b + c` or `a.b.c` makes a tree that is deep on its left. So an expression
//! is first opened, which leads to its leftmost operand, and closed once that has been written.
//! In long text the open ones wait in a list instead of on the call stack.

use super::generator::Generator;
use super::literal::Literal;
use super::logic::Use;
use super::types::Type;
use crate::builtin::Builtin;
use crate::bytecode::Op;
use crate::codes;
use crate::quirk::Quirk;
use crate::syntax::{self, BinaryOp, Cast, ExprId, ExprKind, List, PrefixOp, RangeMode, Step};
use bytewright_core::{Diagnostic, Span, limits};

/// Text no longer than this cannot make a deep tree, so it is simply written by recursion.
const SHALLOW_BYTES: u32 = 80;

enum Opened {
    Done(Type),
    /// With the leftmost operand, which a built-in function does not have.
    Pending(Pending, Option<ExprId>),
}

/// An expression that has been opened.
#[derive(Clone, Copy)]
pub(super) struct Pending {
    pub(super) id: ExprId,
    /// For a call, the built-in that it names.
    pub(super) builtin: Option<&'static Builtin>,
}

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
    /// Writes any expression.
    #[inline(never)]
    pub(super) fn general_expression(&mut self, id: ExprId) -> Type {
        if !self.is_shallow(id) {
            return self.long_expression(id);
        }
        match self.open(id) {
            Opened::Done(found) => found,
            Opened::Pending(pending, left) => {
                let found = left.map_or(Type::Any, |left| self.expression(left));
                self.close(pending, found)
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_shallow(&self, id: ExprId) -> bool {
        let span = self.tree[id].span;
        span.end.wrapping_sub(span.start) <= SHALLOW_BYTES
    }

    #[inline(never)]
    pub(super) fn short_binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Type {
        let found = self.expression(left);
        self.inline_binary(op, found, left, right)
    }

    #[inline(never)]
    fn long_expression(&mut self, mut id: ExprId) -> Type {
        let base = self.pending.len();
        let mut found = loop {
            let left = match self.open(id) {
                Opened::Done(found) => break found,
                Opened::Pending(pending, left) => {
                    self.pending.push(pending);
                    left
                }
            };
            match left {
                Some(left) if !self.is_shallow(left) => id = left,
                Some(left) => break self.expression(left),
                None => break Type::Any,
            }
        };
        while self.pending.len() > base
            && let Some(pending) = self.pending.pop()
        {
            found = self.close(pending, found);
        }
        found
    }

    /// Writes what comes before an expression's leftmost operand.
    #[inline(always)]
    fn open(&mut self, id: ExprId) -> Opened {
        let expr = &self.tree[id];
        let (left, builtin) = match expr.kind {
            ExprKind::Member { object, member }
                if self.try_enum_member(object, member, expr.span) =>
            {
                return Opened::Done(Type::Name);
            }
            ExprKind::Binary { left, .. }
            | ExprKind::Member { object: left, .. }
            | ExprKind::Index { object: left, .. }
            | ExprKind::InRange { value: left, .. }
            | ExprKind::Ternary {
                condition: left, ..
            } => (Some(left), None),
            ExprKind::Call { callee, arguments } => self.open_call(id, callee, arguments),
            ExprKind::Decimal(text) => {
                return Opened::Done(self.literal(Literal::Decimal(text), expr.span));
            }
            ExprKind::Integer(value) => {
                self.code.integer(Op::NUMBER, value);
                return Opened::Done(Type::Integer);
            }
            _ => return Opened::Done(self.self_contained(id)),
        };
        Opened::Pending(Pending { id, builtin }, left)
    }

    /// Writes the rest of an expression whose leftmost operand has left a value of type `left`.
    #[inline(always)]
    fn close(&mut self, pending: Pending, left: Type) -> Type {
        let expr = &self.tree[pending.id];
        match expr.kind {
            ExprKind::Binary {
                op,
                left: left_id,
                right,
            } => self.binary(op, left, left_id, right),
            ExprKind::Member { member, .. } => self.member(left, member),
            ExprKind::Index { indices, .. } => {
                let element = self.indices(left, indices, expr.span);
                self.load_element(element)
            }
            ExprKind::Call { callee, arguments } => {
                self.close_value_call(pending, callee, arguments)
            }
            ExprKind::InRange {
                low, high, mode, ..
            } => self.range(low, high, mode, expr.span),
            _ => self.choices(pending.id, left, Self::expression),
        }
    }

    /// Writes an expression that is not opened and closed.
    #[inline(never)]
    fn self_contained(&mut self, id: ExprId) -> Type {
        let expr = &self.tree[id];
        match expr.kind {
            ExprKind::Array(items) => {
                self.list(items);
                self.code.op(Op::ARRAY_END);
                Type::Array
            }
            ExprKind::Prefix { op, operand } => self.prefix(op, operand, expr.span),
            ExprKind::Postfix { step, operand } => {
                let found = self.on_the_left(expr.span, |generator| {
                    generator.unary_operand(operand, Use::Value)
                });
                self.code
                    .ops([Op::COPY, Op::TO_NUMBER, Op::SWAP, step.opcode(), Op::POP]);
                found
            }
            ExprKind::Cast { cast, operand } => self.cast(cast, operand),
            ExprKind::Logical { .. } => self.logical(id, Use::Value),
            ExprKind::Assign { .. } => self.assignment(id, true),
            ExprKind::NewObject { class, arguments } => {
                self.new_object(class, arguments, expr.span)
            }
            ExprKind::NewArray(sizes) => {
                for (dimension, &size) in self.tree[sizes].iter().enumerate() {
                    self.number(size);
                    self.code.op(if dimension == 0 {
                        Op::NEW_ARRAY
                    } else {
                        Op::NEW_DIMENSION
                    });
                }
                Type::Array
            }
            ExprKind::Name(name) => self.name(name, expr.span),
            ExprKind::String(text) => self.literal(Literal::String(text), expr.span),
            ExprKind::Lambda(function) => self.lambda(function),
            _ => self
                .number_literal(id, false)
                .map_or(Type::Any, |literal| self.literal(literal, expr.span)),
        }
    }

    /// Writes the left operand of an assignment or a postfix operator, within the nesting limit.
    #[inline(always)]
    pub(super) fn on_the_left(
        &mut self,
        span: Span,
        write: impl FnOnce(&mut Self) -> Type,
    ) -> Type {
        if self.left_depth > limits::NESTING {
            self.report(syntax::too_deep(span));
            return Type::Any;
        }
        self.left_depth += 1;
        let found = write(self);
        self.left_depth -= 1;
        found
    }

    /// A marker and then the items, last to first.
    #[inline]
    pub(super) fn list(&mut self, items: List<ExprId>) {
        self.code.op(Op::MARKER);
        for &item in self.tree[items].iter().rev() {
            self.expression(item);
        }
    }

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

    fn prefix(&mut self, op: PrefixOp, operand: ExprId, span: Span) -> Type {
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

    fn cast(&mut self, cast: Cast, operand: ExprId) -> Type {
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

    fn range(&mut self, low: ExprId, high: ExprId, mode: RangeMode, span: Span) -> Type {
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

    fn new_object(&mut self, class: ExprId, arguments: List<ExprId>, span: Span) -> Type {
        let class_name = self.class_name(class);
        if let Some(name) = class_name {
            // The class enters the string table before the object's name does.
            self.string_index(name);
        }
        match self.tree[arguments] {
            [name] => {
                self.expression(name);
                self.code.op(Op::OBJECT_NAME);
            }
            _ => self.unnamed_object(
                arguments.is_empty() || self.quirks.has(Quirk::UncheckedNewArguments),
                arguments,
                span,
            ),
        }
        match class_name {
            Some(name) => self.symbol_op(Op::STRING, name),
            None => self.string(class),
        }
        self.code.op(Op::NEW_OBJECT);
        Type::Object
    }

    pub(super) fn class_name(&self, class: ExprId) -> Option<syntax::Symbol> {
        match self.tree.bare(class) {
            Some(ExprKind::Name(name)) => Some(name),
            _ => None,
        }
    }

    /// Writes the name of an object whose `new` does not have exactly one argument.
    pub(super) fn unnamed_object(&mut self, is_allowed: bool, arguments: List<ExprId>, span: Span) {
        if !is_allowed {
            let message = format!(
                "`new` takes at most one argument, the object's name, but has {}",
                arguments.len()
            );
            self.report(
                Diagnostic::at(codes::ARGUMENT_COUNT, span, message)
                    .with_help("set the object's properties after making it"),
            );
        } else if !arguments.is_empty() {
            self.quirks.note(Quirk::UncheckedNewArguments, span);
        }
        self.text_op(Op::NAME, b"unknown_object");
    }
}
