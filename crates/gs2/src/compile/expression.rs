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
use crate::syntax::{self, ExprId, ExprKind, List};
use bytewright_core::{Span, limits};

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
}
