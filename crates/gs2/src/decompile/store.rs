//! Assignments, steps, and the slots in which the official compiler caches variables.

use super::Dialect;
use super::expression::has_compound_form;
use super::lifter::{Item, ItemKind, Lifter, Result};
use super::operands::Value;
use crate::builtin::Conversion;
use crate::bytecode::Op;
use crate::compile::Type;
use crate::syntax::{BinaryOp, ExprId, ExprKind, Step};
use bytewright_core::Span;

impl Lifter<'_> {
    /// Reads a copy, or the whole of `x++` that starts with one.
    pub(super) fn copy(&mut self) -> Result<usize> {
        for (step, op) in [(Step::Up, Op::INCREMENT), (Step::Down, Op::DECREMENT)] {
            if self.has_ops(self.index + 1, &[Op::TO_NUMBER, Op::SWAP, op, Op::POP]) {
                let value = self.pop()?;
                let operand = self.claim(value, Conversion::None);
                self.push_value(
                    ExprKind::Postfix { step, operand },
                    value.start,
                    value.found,
                );
                return Ok(5);
            }
        }
        self.push(self.index, ItemKind::Copy);
        Ok(1)
    }

    pub(super) fn eat_copy(&mut self) -> bool {
        let is_copy = matches!(
            self.own_items().last(),
            Some(Item {
                kind: ItemKind::Copy,
                ..
            })
        );
        self.items.pop_if(|_| is_copy).is_some()
    }

    pub(super) fn store(&mut self) -> Result<()> {
        let indices = match self.op_at(self.index) {
            Op::ASSIGN => 0,
            Op::ASSIGN_ELEMENT => 1,
            _ => 2,
        };
        let (mut op, mut value, mut found, value_start) = match self.own_items().last() {
            Some(&Item {
                kind: ItemKind::Update(op, value),
                start,
            }) if has_compound_form(op) => {
                self.items.pop();
                (Some(op), value, Type::Any, start)
            }
            _ => {
                let value = self.pop_later(Conversion::None)?;
                let value = self.spelt_out(value);
                (None, value.expr, value.found, value.start)
            }
        };
        let is_used = self.eat_copy();
        if indices > 0 && (is_used || op.is_some()) && self.dialect != Dialect::Reference {
            return Err(self.failure("an index is copied in place of its element"));
        }
        // The reference stores to `o.(@a[0])` as to an element, though it has no index.
        let is_mistyped = self.dialect == Dialect::Reference
            && self.peek(0).is_some_and(|target| {
                target.found.is_element() && !target.suits(Conversion::Number)
            });
        let target = if indices == 0 || is_mistyped {
            self.pop()?
        } else {
            self.pop_element(indices)?
        };
        let place = if indices == 0 {
            Span::default()
        } else {
            Span::new(target.start, value_start)
        };
        if let Some((compound, right)) = self.update_of(place, value) {
            (op, value) = (Some(compound), right);
        }
        if self.dialect != Dialect::Reference {
            found = Type::Any;
        }
        let kind = ExprKind::Assign {
            op,
            target: self.claim(target, Conversion::None),
            value,
            in_test: false,
        };
        let assignment = self.value(kind, target.start, found);
        let leaves_value = is_used && self.dialect != Dialect::Reference;
        self.push(
            target.start,
            if leaves_value {
                ItemKind::Value(assignment)
            } else {
                ItemKind::Effect {
                    value: assignment,
                    place,
                    read_again: None,
                }
            },
        );
        Ok(())
    }

    /// The operator and operand of `a[i] += x`, if `value` reads the element whose code is at `place`.
    fn update_of(&self, place: Span, value: ExprId) -> Option<(BinaryOp, ExprId)> {
        let ExprKind::Binary { op, left, right } = self.tree[value].kind else {
            return None;
        };
        let read = self.tree[left].span;
        let is_same = read.start == place.end
            && matches!(self.tree[left].kind, ExprKind::Index { .. })
            && self.is_same_code(place, read);
        (is_same && has_compound_form(op) && self.dialect != Dialect::Reference)
            .then_some((op, right))
    }

    /// Records the code of an element, and whether the item before it has just assigned to it.
    pub(super) fn note_read_again(&mut self, element: Value) {
        let code = Span::new(element.start, self.index);
        self.tree[element.expr].span = code;
        if self.dialect != Dialect::Reference
            && let Some(&Item {
                start,
                kind: ItemKind::Effect { value, place, .. },
            }) = self.own_items().last()
            && self.is_same_code(place, code)
        {
            self.items.pop();
            self.push(
                start,
                ItemKind::Effect {
                    value,
                    place,
                    read_again: Some(element.expr),
                },
            );
        }
    }

    /// Whether two ranges of instructions do the same, their jumps apart.
    fn is_same_code(&self, first: Span, second: Span) -> bool {
        let code = &self.module.code;
        first.range().len() == second.range().len()
            && first.range().zip(second.range()).all(|(a, b)| {
                code[a].op == code[b].op
                    && (code[a].op.is_jump()
                        || (code[a].operand() == code[b].operand()
                            && self.module.number_text(a) == self.module.number_text(b)))
            })
    }

    /// Reads the three instructions that put a variable into a slot.
    pub(super) fn fill_slot(&mut self) -> Result<usize> {
        let variable = self.pop()?;
        let is_name = |id: ExprId| matches!(self.tree[id].kind, ExprKind::Name(_));
        let is_plain = match self.tree[variable.expr].kind {
            ExprKind::Member { object, member } => is_name(object) && is_name(member),
            _ => is_name(variable.expr),
        };
        // Only a slot that is filled once, before anything else runs, stands for its name throughout.
        let is_prologue =
            self.own_items().is_empty() && self.frames.len() == self.function.depth + 1;
        match self
            .module
            .code
            .get(self.index + 1)
            .and_then(|store| store.integer())
        {
            Some(slot)
                if is_plain
                    && is_prologue
                    && self.has_ops(self.index + 1, &[Op::STORE_SLOT, Op::POP]) =>
            {
                self.function.slots.insert(slot, variable.expr);
                Ok(3)
            }
            _ => Err(self.failure("a slot holds something other than a cached variable")),
        }
    }

    pub(super) fn load_slot(&mut self) -> Result<()> {
        let slot = self.module.code[self.index]
            .integer()
            .and_then(|slot| self.function.slots.get(&slot));
        let &variable = slot.ok_or(self.failure("a slot is read that nothing has filled"))?;
        self.push_value(self.tree[variable].kind, self.index, Type::Name);
        Ok(())
    }
}
