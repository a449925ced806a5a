//! Members and elements.

use super::generator::Generator;
use super::logic::Use;
use super::types::Type;
use crate::bytecode::{Encoded, Op};
use crate::codes;
use crate::quirk::Quirk;
use crate::syntax::{ExprId, ExprKind, List, PrefixOp};
use bytewright_core::{Diagnostic, Span};

impl Generator<'_> {
    /// Takes `member` from the value just written.
    #[inline(always)]
    pub(super) fn member(&mut self, object: Type, member: ExprId) -> Type {
        self.convert_to_container(object);
        self.access(member, false)
    }

    /// Writes a member's name and the instruction that looks it up.
    #[inline(always)]
    pub(super) fn access(&mut self, member: ExprId, is_callee: bool) -> Type {
        match self.tree[member].kind {
            ExprKind::Name(name) if self.try_access(Encoded::NOTHING, 0, name).is_some() => {
                Type::Name
            }
            _ => self.unusual_access(member, is_callee),
        }
    }

    /// The result has the type of the member's expression, so that conversions match the reference's.
    #[inline(never)]
    fn unusual_access(&mut self, member: ExprId, is_callee: bool) -> Type {
        let expr = self.tree[member];
        let found = match expr.kind {
            ExprKind::Name(name) => {
                if self.names[name.index()].is_constant
                    && (self.tree.is_parenthesized(member)
                        || self.quirks.apply(Quirk::ConstantReplacesMember, expr.span))
                {
                    self.constant(name, expr.span);
                } else {
                    self.symbol_op(Op::NAME, name);
                }
                Type::Name
            }
            ExprKind::Prefix {
                op: op @ (PrefixOp::Text | PrefixOp::Complement | PrefixOp::Step(_)),
                operand,
            } => {
                let found = self.unary_operand(operand, Use::Operand);
                if found == Type::Name && self.quirks.apply(Quirk::CorruptComputedMember, expr.span)
                {
                    self.convert_to_condition(found, operand);
                    self.code.ops([Op::ADD, Op::MEMBER]);
                    return found;
                }
                let result = self.apply_prefix(op, found, operand);
                if op == PrefixOp::Text && found == Type::Array {
                    // The reference's stray access after `@` is the one that is needed here.
                    if is_callee && self.quirks.apply(Quirk::StrayMemberAccess, expr.span) {
                        self.code.op(Op::MEMBER);
                    }
                    self.code.op(Op::MEMBER);
                    return result;
                }
                result
            }
            _ => match self.expression(member) {
                // Unconverted, a reference would be taken for the member's name.
                Type::Name => {
                    self.code.op(Op::TO_STRING);
                    Type::Name
                }
                found => found,
            },
        };
        if found.is_element() && !is_callee {
            if self.quirks.apply(Quirk::CorruptComputedMember, expr.span) {
                return found;
            }
            self.ensure_string();
            self.code.op(Op::MEMBER);
            return Type::Name;
        }
        self.code.op(Op::MEMBER);
        found.inherited()
    }

    /// Writes the indices into the value just written, and says which kind of element they name.
    #[inline]
    pub(super) fn indices(&mut self, object: Type, indices: List<ExprId>, span: Span) -> Type {
        self.convert_to_container(object);
        self.bare_indices(indices, span)
    }

    pub(super) fn bare_indices(&mut self, indices: List<ExprId>, span: Span) -> Type {
        for &index in &self.tree[indices] {
            self.number(index);
        }
        if indices.len() > 2 && !self.quirks.apply(Quirk::UncheckedOperandCount, span) {
            let error = Diagnostic::at(
                codes::ARGUMENT_COUNT,
                span,
                format!(
                    "brackets hold one or two indices, but these have {}",
                    indices.len()
                ),
            );
            self.report(
                error.with_help("give each dimension its own brackets, as in `a[i][j][k]`"),
            );
        }
        if indices.len() == 1 {
            Type::Array
        } else {
            Type::Grid
        }
    }

    #[inline]
    pub(super) fn load_element(&mut self, element: Type) -> Type {
        self.code.op(if element == Type::Array {
            Op::ELEMENT
        } else {
            Op::CELL
        });
        element
    }
}
