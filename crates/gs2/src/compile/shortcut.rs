//! Writes the commonest expressions from bytes that were encoded at their first use.
//!
//! Half of all expressions are a small integer, or a name, string or `temp.x` seen before. The
//! general path gives the same code for them, and takes over whenever this one declines. It makes
//! no call of its own, and so saves no registers.

use super::generator::Generator;
use super::types::Type;
use crate::bytecode::{Encoded, Op, Width};
use crate::syntax::{ExprId, ExprKind, Symbol};

impl Generator<'_> {
    /// Writes an expression that leaves one value.
    #[inline(never)]
    pub(super) fn expression(&mut self, id: ExprId) -> Type {
        let Some(expr) = self.tree.exprs().get(id.index()) else {
            return Type::Any;
        };
        match expr.kind {
            ExprKind::Name(name) if self.try_known(Op::NAME, name) => Type::Name,
            ExprKind::Name(name) => self.name(name, expr.span),
            ExprKind::String(text)
                if self.reference.negations.is_empty() && self.try_known(Op::STRING, text) =>
            {
                Type::String
            }
            ExprKind::String(text) => self.string_literal(text, expr.span),
            ExprKind::Integer(value @ 0..128)
                if self.code.try_write(
                    Encoded::op(Op::NUMBER).then(Encoded::integer(value, Width::One)),
                    1,
                    Op::NUMBER,
                ) =>
            {
                Type::Integer
            }
            ExprKind::Member { object, member }
                if self.try_member_of_scope(object, member).is_some() =>
            {
                Type::Name
            }
            _ => self.general_expression(id),
        }
    }

    #[inline(always)]
    pub(super) fn try_known(&mut self, op: Op, symbol: Symbol) -> bool {
        self.known(op, symbol)
            .is_some_and(|encoded| self.code.try_write(encoded, 1, op))
    }

    #[inline(always)]
    fn known(&self, op: Op, symbol: Symbol) -> Option<Encoded> {
        let known = self
            .names
            .get(symbol.index())
            .filter(|known| known.shortcut_length > 0)?;
        Some(Encoded {
            bytes: (known.shortcut | u32::from(op.0)).into(),
            length: known.shortcut_length.into(),
        })
    }

    #[inline(always)]
    fn try_member_of_scope(&mut self, object: ExprId, member: ExprId) -> Option<()> {
        let name = |id: ExprId| match self.tree.exprs().get(id.index())?.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        };
        // Scopes have the highest opcodes of all keywords.
        let scope = self
            .names
            .get(name(object)?.index())
            .map(|known| known.keyword)
            .filter(|keyword| keyword.0 >= Op::THIS.0)?;
        let whole = Encoded::op(scope)
            .then(self.known(Op::NAME, name(member)?)?)
            .then(Encoded::op(Op::MEMBER));
        self.code.try_write(whole, 3, Op::MEMBER).then_some(())
    }
}
