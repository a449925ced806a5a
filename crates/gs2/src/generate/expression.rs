//! Expressions as values.

use super::generator::Generator;
use super::{Need, Target};
use crate::analysis::Literal;
use crate::bytecode::Op;
use crate::codes;
use crate::syntax::{ExprId, ExprKind, List};
use bytewright_core::{Diagnostic, Span};

impl<T: Target> Generator<'_, T> {
    /// Writes an expression, which leaves one value.
    ///
    /// Flat text such as `a + b + c` or `a.b.c` makes a tree that is deep on its left, and has no
    /// limit. So this opens expressions down to the first operand, and closes them on the way back.
    pub(super) fn expression(&mut self, mut id: ExprId) {
        let outer = self.unfinished.len();
        while let Some(first_operand) = T::open(self, id) {
            self.unfinished.push(id);
            id = first_operand;
        }
        while self.unfinished.len() > outer
            && let Some(id) = self.unfinished.pop()
        {
            T::close(self, id);
        }
    }

    #[inline(always)]
    pub(super) fn plain_open(&mut self, id: ExprId) -> Option<ExprId> {
        let expr = &self.tree[id];
        match expr.kind {
            ExprKind::Name(name) => match self.facts.keyword(name) {
                Some(keyword) => self.code.op(keyword.opcode()),
                None if self.facts.constant(id).is_some() => self.constant(id),
                None => self.symbol_op(Op::NAME, name),
            },
            ExprKind::Member { .. } if self.facts.constant(id).is_some() => self.constant(id),
            ExprKind::Member { object: first, .. }
            | ExprKind::Index { object: first, .. }
            | ExprKind::Binary { left: first, .. }
            | ExprKind::InRange { value: first, .. }
            | ExprKind::Ternary {
                condition: first, ..
            } => return Some(first),
            ExprKind::Call { callee, arguments } => return self.open_call(id, callee, arguments),
            ExprKind::Integer(value) => self.code.integer(Op::NUMBER, value),
            ExprKind::String(text) => T::literal(self, Literal::String(text), expr.span),
            ExprKind::Decimal(_) | ExprKind::LargeInteger { .. } | ExprKind::Prefix { .. }
                if let Some(number) = Literal::of_number(self.tree, self.symbols, id) =>
            {
                self.value_of(id, number);
            }
            ExprKind::Prefix { op, operand } => self.prefix(op, operand),
            ExprKind::Postfix { step, operand } => self.postfix(step, operand, expr.span),
            ExprKind::Cast { cast, operand } => self.cast(cast, operand),
            ExprKind::Logical { .. } => {
                self.deciding_operand(id);
                self.code.op(Op::TO_BOOLEAN);
            }
            ExprKind::Assign { .. } => self.assignment_as_value(id),
            ExprKind::Array(items) => {
                self.list(items);
                self.code.op(Op::ARRAY_END);
            }
            ExprKind::NewArray(sizes) => self.new_array(sizes),
            ExprKind::NewObject { class, arguments } => {
                self.new_object(class, arguments, expr.span)
            }
            ExprKind::Lambda(function) => self.lambda(function),
            ExprKind::Variable(name) => {
                self.operand(name, Need::Text);
                self.code.op(Op::FROM_PATH);
            }
            ExprKind::Params => self.code.op(Op::PARAMS),
            // Numbers are written above, and GS1 has been lowered.
            ExprKind::Decimal(_)
            | ExprKind::LargeInteger { .. }
            | ExprKind::Gs1 { .. }
            | ExprKind::Text(_)
            | ExprKind::Nothing
            | ExprKind::Error => {}
        }
        None
    }

    #[inline(always)]
    pub(super) fn plain_close(&mut self, id: ExprId) {
        let expr = &self.tree[id];
        match expr.kind {
            ExprKind::Member { object, member } => {
                self.convert(object, Need::Owner);
                T::member(self, member, Need::MemberName);
            }
            ExprKind::Index { object, indices } => {
                self.indices(object, indices, expr.span);
                self.code.op(if indices.len() == 1 {
                    Op::ELEMENT
                } else {
                    Op::CELL
                });
            }
            ExprKind::Binary { op, left, right } => self.binary(op, left, right),
            ExprKind::InRange {
                low, high, mode, ..
            } => self.range(low, high, mode),
            ExprKind::Ternary { .. } => {
                self.choices(id, |generator, arm, _| generator.expression(arm))
            }
            ExprKind::Call { callee, arguments } => self.close_call(callee, arguments),
            _ => {}
        }
    }

    pub(super) fn plain_member(&mut self, member: ExprId, need: Need) {
        match self.tree[member].kind {
            ExprKind::Name(_)
                if self.facts.constant(member).is_some() && self.tree.is_parenthesized(member) =>
            {
                self.constant(member)
            }
            ExprKind::Name(name) => self.symbol_op(Op::NAME, name),
            _ => self.operand(member, need),
        }
        self.code.op(Op::MEMBER);
    }

    /// Writes the indices into `object`, which has just been written.
    pub(super) fn indices(&mut self, object: ExprId, indices: List<ExprId>, span: Span) {
        self.convert(object, Need::Owner);
        for &index in &self.tree[indices] {
            self.operand(index, Need::Number);
        }
        if indices.len() > 2 {
            let message = format!(
                "brackets hold one or two indices, but these have {}",
                indices.len()
            );
            let error = Diagnostic::at(codes::ARGUMENT_COUNT, span, message);
            self.report(
                error.with_help("give each dimension its own brackets, as in `a[i][j][k]`"),
            );
        }
    }

    /// A marker and then the items, last to first.
    pub(super) fn list(&mut self, items: List<ExprId>) {
        self.code.op(Op::MARKER);
        for &item in self.tree[items].iter().rev() {
            self.expression(item);
        }
    }

    pub(super) fn constant(&mut self, id: ExprId) {
        if let Some(constant) = self.facts.constant(id) {
            self.value_of(id, constant.value);
        }
    }

    fn value_of(&mut self, id: ExprId, value: Literal) {
        let value = self.facts.bit_pattern(id).map_or(value, Literal::Integer);
        T::literal(self, value, self.tree[id].span);
    }

    pub(super) fn plain_literal(&mut self, literal: Literal) {
        match literal {
            Literal::Integer(value) => self.code.integer(Op::NUMBER, value),
            Literal::String(text) => self.symbol_op(Op::STRING, text),
            Literal::Keyword(keyword) => self.code.op(keyword.opcode()),
            // A constant repeats its text at each use.
            Literal::Large { .. } | Literal::Decimal { .. } if !self.has_room() => {}
            Literal::Large {
                digits: text,
                is_negated,
                ..
            }
            | Literal::Decimal { text, is_negated } => {
                self.code
                    .number_text(is_negated.into(), self.symbols.text(text));
            }
        }
    }
}
