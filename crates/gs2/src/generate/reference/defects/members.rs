//! The reference's members and elements.

use super::{Type, Writer, type_of};
use crate::bytecode::Op;
use crate::defect::Defect;
use crate::generate::Need;
use crate::syntax::{ExprId, ExprKind, List, PrefixOp};
use bytewright_core::Span;

impl Writer<'_, '_> {
    pub(super) fn corrupt_member(&mut self, member: ExprId, need: Need) {
        let (span, found) = (self.tree[member].span, type_of(self.tree, member));
        match self.tree[member].kind {
            ExprKind::Name(_) if self.facts.constant(member).is_some() => {
                if !self.tree.is_parenthesized(member) {
                    self.note(Defect::ConstantReplacesMember, span);
                }
                self.unsigned_constant(member);
            }
            ExprKind::Name(name) => self.symbol_op(Op::NAME, name),
            // It overwrites the operator, which becomes an addition with one operand.
            ExprKind::Prefix { operand, .. } if found == Type::Name => {
                self.note(Defect::CorruptComputedMember, span);
                self.unary_operand(operand, super::Use::Operand);
                self.convert(operand, Need::Condition);
                self.code.op(Op::ADD);
            }
            // The stray access after `@a[0]` is the very one that is needed here.
            ExprKind::Prefix {
                op: op @ PrefixOp::Text,
                operand,
            } if found == Type::Array && need == Need::MemberName => {
                self.prefix_with_shared_exits(op, operand);
            }
            _ if found.is_element() && need == Need::MemberName => {
                self.expression(member);
                return self.note(Defect::CorruptComputedMember, span);
            }
            _ => self.operand(member, need),
        }
        self.code.op(Op::MEMBER);
    }

    /// `@a[0]` is followed by a member access.
    pub(super) fn stray_access_after(&mut self, id: ExprId) {
        if matches!(
            self.tree[id].kind,
            ExprKind::Prefix {
                op: PrefixOp::Text,
                ..
            }
        ) && type_of(self.tree, id) == Type::Array
        {
            self.note(Defect::StrayMemberAccess, self.tree[id].span);
            self.code.op(Op::MEMBER);
        }
    }

    pub(super) fn unchecked_element(&mut self, indices: List<ExprId>, span: Span) {
        self.unchecked_indices(indices, span);
        self.code.op(if indices.len() == 1 {
            Op::ELEMENT
        } else {
            Op::CELL
        });
    }

    pub(super) fn unchecked_indices(&mut self, indices: List<ExprId>, span: Span) {
        for &index in &self.tree[indices] {
            self.operand(index, Need::Number);
        }
        if indices.len() > 2 {
            self.note(Defect::UncheckedOperandCount, span);
        }
    }
}
