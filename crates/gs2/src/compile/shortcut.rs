//! Writes the commonest expressions without a call, and so without saving registers.
//!
//! Two expressions in three are a name, a string, a small integer or `a.b`. The general path gives
//! the same code for them, and takes over whenever this one declines.

use super::generator::Generator;
use super::types::Type;
use crate::bytecode::{Encoded, Op, Width};
use crate::syntax::{ExprId, ExprKind, Symbol};

impl Generator<'_> {
    /// Writes an expression that leaves one value.
    #[inline(never)]
    pub(super) fn expression(&mut self, id: ExprId) -> Type {
        let written = match self.tree.exprs().get(id.index()).map(|expr| &expr.kind) {
            Some(&ExprKind::Name(name)) => self.try_name(name).map(|()| Type::Name),
            Some(&ExprKind::Member { object, member }) => {
                self.try_member(object, member).map(|()| Type::Name)
            }
            Some(&ExprKind::String(text)) => {
                self.try_symbol(Op::STRING, text).map(|()| Type::String)
            }
            Some(&ExprKind::Integer(value @ 0..128)) => {
                let encoded = Encoded::op(Op::NUMBER).then(Encoded::integer(value, Width::One));
                self.code
                    .try_write(encoded, 1, Op::NUMBER)
                    .map(|()| Type::Integer)
            }
            Some(&ExprKind::Integer(value @ 128..0x8000)) => {
                let encoded = Encoded::op(Op::NUMBER).then(Encoded::integer(value, Width::Two));
                self.code
                    .try_write(encoded, 1, Op::NUMBER)
                    .map(|()| Type::Integer)
            }
            Some(&ExprKind::Binary { op, left, right }) if self.is_shallow(id) => {
                return self.short_binary(op, left, right);
            }
            _ => None,
        };
        written.unwrap_or_else(|| self.general_expression(id))
    }

    #[inline(always)]
    fn try_name(&mut self, name: Symbol) -> Option<()> {
        match self.names.get(name.index())?.keyword {
            Op::NONE => self.try_symbol(Op::NAME, name),
            keyword => self.code.try_write(Encoded::op(keyword), 1, keyword),
        }
    }

    #[inline(always)]
    fn try_symbol(&mut self, op: Op, symbol: Symbol) -> Option<()> {
        match self.plain_index(symbol)? {
            index @ ..0x100 => self.code.try_write(
                Encoded::op(op).then(Encoded::string(index, Width::One)),
                1,
                op,
            ),
            index @ ..0x1_0000 => self.code.try_write(
                Encoded::op(op).then(Encoded::string(index, Width::Two)),
                1,
                op,
            ),
            _ => None,
        }
    }

    /// The index in the string table of a symbol that stands only for itself.
    #[inline(always)]
    fn plain_index(&mut self, symbol: Symbol) -> Option<u32> {
        let known = self
            .names
            .get_mut(symbol.index())
            .filter(|known| !known.is_special)?;
        Some(known.enter(&mut self.string_count))
    }

    #[inline(always)]
    fn try_member(&mut self, object: ExprId, member: ExprId) -> Option<()> {
        let exprs = self.tree.exprs();
        let (ExprKind::Name(object), ExprKind::Name(member)) = (
            &exprs.get(object.index())?.kind,
            &exprs.get(member.index())?.kind,
        ) else {
            return None;
        };
        match self.names.get(object.index())?.keyword {
            // Scopes have the highest opcodes of all keywords.
            scope if scope.0 >= Op::THIS.0 => self.try_access(Encoded::op(scope), 1, *member),
            Op::NONE => {
                let index = self.plain_index(*object).filter(|&index| index < 0x100)?;
                let variable = Encoded::op(Op::NAME).then(Encoded::string(index, Width::One));
                self.try_access(variable.then(Encoded::op(Op::TO_OBJECT)), 2, *member)
            }
            _ => None,
        }
    }

    /// Writes `count` instructions that give an object, and then takes its `member`.
    #[inline(always)]
    pub(super) fn try_access(&mut self, object: Encoded, count: u32, member: Symbol) -> Option<()> {
        match self.plain_index(member)? {
            index @ ..0x100 => self.code.try_write(
                object.then(access(index, Width::One)),
                count + 2,
                Op::MEMBER,
            ),
            index @ ..0x1_0000 if object.length <= 3 => self.code.try_write(
                object.then(access(index, Width::Two)),
                count + 2,
                Op::MEMBER,
            ),
            _ => None,
        }
    }
}

#[inline(always)]
fn access(name: u32, width: Width) -> Encoded {
    Encoded::op(Op::NAME)
        .then(Encoded::string(name, width))
        .then(Encoded::op(Op::MEMBER))
}
