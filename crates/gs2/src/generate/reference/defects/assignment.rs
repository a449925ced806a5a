//! The reference's assignments leave no value.
//!
//! It copies the target only for the inner assignment of `a = b = c`, and then in whichever plain
//! assignment comes next. Of an element it copies only the last index.

use super::{Type, Writer, type_of};
use crate::bytecode::Op;
use crate::defect::Defect;
use crate::generate::Need;
use crate::syntax::{ExprId, ExprKind};
use bytewright_core::Span;

impl Writer<'_, '_> {
    pub(super) fn assignment_without_value(&mut self, id: ExprId, is_used: bool) {
        let span = self.tree[id].span;
        let ExprKind::Assign {
            op, target, value, ..
        } = self.tree[id].kind
        else {
            return;
        };
        self.mistyped_place(target, span);
        let (place, is_element) = (
            type_of(self.tree, target),
            matches!(self.tree[target].kind, ExprKind::Index { .. }),
        );
        let copies = op.is_some() || std::mem::take(&mut self.target.owes_copy);
        if copies {
            self.code.op(Op::COPY);
        }
        if place.is_element() && !is_element {
            self.note(Defect::StoreByInheritedType, span);
        } else if is_element && op.is_some() {
            self.note(Defect::UpdateReadsIndex, span);
        }
        let leaves_value = op.is_none() && copies;
        if is_used != leaves_value || (leaves_value && is_element) {
            self.note(Defect::AssignmentYieldsNothing, span);
        }
        match op {
            Some(op) => self.binary(op, target, value),
            None => {
                self.target.owes_copy = matches!(self.tree[value].kind, ExprKind::Assign { .. });
                self.expression(value);
            }
        }
        self.code.op(match place {
            Type::Array => Op::ASSIGN_ELEMENT,
            Type::Grid => Op::ASSIGN_CELL,
            _ => Op::ASSIGN,
        });
    }

    /// Writes a reference, or an array and its indices. It takes `o.(a[i])` for the element itself.
    fn mistyped_place(&mut self, target: ExprId, span: Span) {
        self.in_target(span, |writer| match writer.tree[target].kind {
            ExprKind::Index { object, indices } => {
                writer.operand(object, Need::Owner);
                writer.unchecked_indices(indices, writer.tree[target].span);
            }
            ExprKind::Member { object, member } if writer.ends_in_index(member) => {
                writer.operand(object, Need::Owner);
                writer.mistyped_place(member, span);
            }
            _ => writer.expression(target),
        });
    }

    fn ends_in_index(&self, mut id: ExprId) -> bool {
        while let ExprKind::Member { member, .. } = self.tree[id].kind {
            id = member;
        }
        matches!(self.tree[id].kind, ExprKind::Index { .. })
    }
}
