//! Assignments, `++` and `--`.

use super::Builder;
use super::nodes::Value;
use super::stack::{Item, ItemKind};
use crate::bytecode::Op;
use crate::decompile::failure::Result;
use crate::generate::Need;
use crate::generate::reference::Type;
use crate::syntax::{BinaryOp, ExprId, ExprKind, Level, Step};
use bytewright_core::Span;

impl Builder<'_> {
    /// Reads a copy, or the whole of `x++` that starts with one.
    pub(super) fn copy(&mut self) -> Result<usize> {
        let is_postfix = |step: &Step| {
            self.code.has_ops(
                self.index + 1,
                &[Op::TO_NUMBER, Op::SWAP, step.opcode(), Op::POP],
            )
        };
        let Some(step) = [Step::Up, Step::Down].into_iter().find(is_postfix) else {
            self.stack.push(self.index, ItemKind::Copy);
            return Ok(1);
        };
        let value = self.pop()?;
        let operand = self.nodes.claim(value, Need::Any);
        let result = self.value(
            ExprKind::Postfix { step, operand },
            value.start,
            value.found,
        );
        self.stack.push_value(Value {
            is_doubtful: value.is_doubtful,
            ..result
        });
        Ok(5)
    }

    pub(super) fn store(&mut self) -> Result<()> {
        let indices = match self.step().op {
            Op::ASSIGN => 0,
            Op::ASSIGN_ELEMENT => 1,
            _ => 2,
        };
        let (op, value, found, value_start) = self.pop_stored()?;
        let is_used = self.stack.eat_copy();
        if self.step().is_doubtful() {
            return self.doubtful_store(indices, op, value, found);
        } else if indices > 0 && (is_used || op.is_some()) {
            return Err(self.failure("an index is copied in place of its element"));
        }
        let target = if indices == 0 {
            self.pop()?
        } else {
            self.pop_element(indices)?
        };
        let place = if indices == 0 {
            Span::default()
        } else {
            Span::new(target.start, value_start)
        };
        let (op, value) = self
            .update_of(place, value)
            .map_or((op, value), |(op, right)| (Some(op), right));
        let kind = ExprKind::Assign {
            op,
            target: self.nodes.claim(target, Need::Any),
            value,
            in_test: false,
        };
        let value = self.value(kind, target.start, Type::Any);
        self.stack.push(
            target.start,
            if is_used {
                ItemKind::Value(value)
            } else {
                ItemKind::Effect {
                    value,
                    place,
                    read_again: None,
                }
            },
        );
        Ok(())
    }

    /// Pops the right side of an assignment: its operator, its expression, its type and its start.
    fn pop_stored(&mut self) -> Result<(Option<BinaryOp>, ExprId, Type, usize)> {
        if let Some(&Item {
            kind: ItemKind::Update(op, value),
            start,
        }) = self.stack.own_items().last()
            && has_compound_form(op)
        {
            self.stack.items.pop();
            return Ok((Some(op), value, Type::Any, start));
        }
        let value = self.pop_later(Need::Any)?;
        let value = self.nodes.spelt_out(value);
        Ok((None, value.expr, value.found, value.start))
    }

    /// The operator and operand of `a[i] += x`, if `value` reads the element whose code is at `place`.
    fn update_of(&self, place: Span, value: ExprId) -> Option<(BinaryOp, ExprId)> {
        let ExprKind::Binary { op, left, right } = self.nodes.kind(value) else {
            return None;
        };
        let read = self.nodes.tree[left];
        let is_same = read.span.start == place.end
            && matches!(read.kind, ExprKind::Index { .. })
            && self.is_same_code(place, read.span);
        (is_same && has_compound_form(op)).then_some((op, right))
    }

    /// Records whether the item before an element has just assigned to it.
    pub(super) fn note_read_again(&mut self, element: Value) {
        if let Some(ItemKind::Effect { value, place, .. }) = self.stack.top()
            && self.is_same_code(place, self.nodes.tree[element.expr].span)
            && let Some(before) = self.stack.items.last_mut()
        {
            before.kind = ItemKind::Effect {
                value,
                place,
                read_again: Some(element.expr),
            };
        }
    }

    /// Whether two ranges of steps do the same, their jumps apart.
    fn is_same_code(&self, first: Span, second: Span) -> bool {
        let (first, second) = (
            &self.code.steps[first.range()],
            &self.code.steps[second.range()],
        );
        first.len() == second.len()
            && first.iter().zip(second).all(|(a, b)| {
                a.op == b.op && (a.op.is_jump() || (a.form, a.value) == (b.form, b.value))
            })
    }
}

/// Whether `x op= y` exists.
fn has_compound_form(op: BinaryOp) -> bool {
    op == BinaryOp::Join
        || op.level() >= Level::Sum
        || (op.level() == Level::Bits && op != BinaryOp::BitXor)
}
