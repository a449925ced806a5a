//! Takes operands off the stack, and puts results on it.

use super::Builder;
use super::nodes::{Logic, Value};
use super::stack::{Item, ItemKind};
use crate::bytecode::Op;
use crate::decompile::failure::Result;
use crate::generate::Need;
use crate::generate::reference::Type;
use crate::syntax::{ExprId, ExprKind};
use std::ops::Range;

impl Builder<'_> {
    /// A value whose last step is the one at hand.
    pub(super) fn value(&mut self, kind: ExprKind, start: usize, found: Type) -> Value {
        let step = self.step();
        Value {
            expr: self.nodes.expr(kind),
            start,
            last_op: step.op,
            found,
            conversion: None,
            logic: Logic::None,
            is_doubtful: step.is_doubtful(),
        }
    }

    pub(super) fn push_value(&mut self, kind: ExprKind, start: usize, found: Type) {
        let value = self.value(kind, start, found);
        self.stack.push_value(value);
    }

    pub(super) fn pop(&mut self) -> Result<Value> {
        let value = self
            .stack
            .peek(0)
            .ok_or(self.failure("an instruction takes a value that is not there"))?;
        self.stack.items.pop();
        Ok(value)
    }

    /// Pops an operand that is not its instruction's first, so that whatever stands between it and
    /// the one before must be part of it. `before` is what that one is needed as.
    pub(super) fn pop_later(&mut self, before: Need) -> Result<Value> {
        let mut value = self.pop()?;
        while let Some(whole) = self
            .with_assignment_before(value)
            .or_else(|| self.with_stray_test_before(value))
            .or_else(|| self.with_lost_object_before(value, before))
        {
            value = whole;
        }
        Ok(value)
    }

    /// Pops the operands of an instruction, and claims the conversions that it implies.
    pub(super) fn operands<const N: usize>(
        &mut self,
        needs: [Need; N],
    ) -> Result<([ExprId; N], usize)> {
        let mut values = [None; N];
        for position in (0..N).rev() {
            values[position] = Some(if position == 0 {
                self.pop()?
            } else {
                self.pop_later(needs[position - 1])?
            });
        }
        let exprs = std::array::from_fn(|position| match values[position] {
            Some(value) => self.nodes.claim(value, needs[position]),
            None => self.nodes.expr(ExprKind::Error),
        });
        Ok((exprs, values[0].map_or(self.index, |first| first.start)))
    }

    /// Pops everything down to a list marker, first item first, and gives the marker's index.
    pub(super) fn pop_list(&mut self) -> Result<(Vec<ExprId>, usize)> {
        let mut exprs = Vec::new();
        loop {
            if let Some(&Item {
                start,
                kind: ItemKind::Marker,
            }) = self.stack.own_items().last()
            {
                self.stack.items.pop();
                return Ok((exprs, start));
            }
            let value = self.pop_later(Need::Any)?;
            exprs.push(self.nodes.claim(value, Need::Any));
        }
    }

    /// An element that is assigned and at once read again is an assignment used as a value.
    pub(super) fn with_assignment_before(&mut self, value: Value) -> Option<Value> {
        let before = *self.stack.own_items().last()?;
        let whole = self.as_used_assignment(before, value)?;
        self.stack.items.pop();
        Some(whole)
    }

    fn as_used_assignment(&mut self, before: Item, value: Value) -> Option<Value> {
        let ItemKind::Effect {
            value: assignment,
            read_again: Some(element),
            ..
        } = before.kind
        else {
            return None;
        };
        self.nodes.tree[element] = self.nodes.tree[assignment.expr];
        Some(Value {
            start: before.start,
            ..value
        })
    }

    /// The value of some items, if they are just one.
    pub(super) fn only_value(&mut self, items: Range<usize>) -> Option<Value> {
        match self.stack.items[items] {
            [only] => only.value(),
            [
                first,
                Item {
                    kind: ItemKind::Value(value),
                    ..
                },
            ] => self.as_used_assignment(first, value),
            _ => None,
        }
    }

    pub(super) fn convert(&mut self, conversion: Op) -> Result<()> {
        // The copy in a compound assignment is converted as its operator needs.
        if !matches!(self.stack.top(), Some(ItemKind::Copy)) {
            let value = self.pop()?;
            let value = Value {
                conversion: Some(conversion),
                ..self.nodes.spelt_out(value)
            };
            if self.nodes.last_cached >= Some(value.start) {
                self.nodes.holding_cached.insert(value.expr);
            }
            self.stack.push_value(value);
        }
        Ok(())
    }
}
