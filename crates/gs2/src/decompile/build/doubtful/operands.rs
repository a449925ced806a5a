//! Steps with too few or too many operands.

use crate::builtin::Builtin;
use crate::bytecode::Op;
use crate::decompile::build::Builder;
use crate::decompile::build::nodes::Value;
use crate::decompile::build::objects::UNNAMED;
use crate::decompile::build::operators::LOOKAHEAD;
use crate::decompile::build::stack::{FrameKind, ItemKind};
use crate::decompile::failure::Result;
use crate::generate::Need;
use crate::generate::reference::Type;
use crate::syntax::{BinaryOp, ExprId, ExprKind, PrefixOp};

impl Builder<'_> {
    /// Whether the value `depth` below the top is as a compiler leaves one to take a member from.
    fn is_owner(&self, depth: usize) -> bool {
        self.stack.peek(depth).is_some_and(|value| {
            self.is_object(value) || (value.found.is_element() && value.conversion.is_none())
        })
    }

    fn is_object(&self, value: Value) -> bool {
        self.nodes.suits(value, Need::Receiver) || self.nodes.suits(value, Need::Object)
    }

    /// Whether the member access at hand has no object of its own, or would take one that the rest
    /// of the statement needs. That follows `@a[0]`, and an element that is called.
    pub(in crate::decompile::build) fn is_stray_access(&self) -> bool {
        let follows_element = || {
            self.stack
                .peek(1)
                .is_some_and(|object| object.conversion.is_none() && object.found.is_element())
        };
        self.step().is_doubtful()
            && self.stack.peek(0).is_some_and(|top| top.found.is_element())
            && (!self.is_owner(1) || (follows_element() && self.spare_values() < 2))
    }

    pub(in crate::decompile::build) fn stray_access(&mut self) -> Result<()> {
        let value = self.pop()?;
        let value = Value {
            last_op: Op::MEMBER,
            ..self.nodes.spelt_out(value)
        };
        self.stack.push_value(value);
        Ok(())
    }

    /// Whether the addition at hand has only one operand, and stands for the `@` of `o.(@name)`.
    pub(in crate::decompile::build) fn is_corrupt_member(&self) -> bool {
        self.step().is_doubtful()
            && self.code.op(self.index + 1) == Op::MEMBER
            && self
                .stack
                .peek(0)
                .is_some_and(|top| top.found == Type::Name)
            && self.is_owner(1)
    }

    pub(in crate::decompile::build) fn corrupt_member(&mut self) -> Result<usize> {
        let ([object, operand], start) = self.operands([Need::Object, Need::Number])?;
        let member = self.nodes.expr(ExprKind::Prefix {
            op: PrefixOp::Text,
            operand,
        });
        self.push_value(ExprKind::Member { object, member }, start, Type::Name);
        Ok(2)
    }

    /// `o.(a[0])` lacks its access, so the converted object is still there.
    pub(in crate::decompile::build) fn with_lost_object_before(
        &mut self,
        value: Value,
        before: Need,
    ) -> Option<Value> {
        if !value.is_doubtful
            || before.conversion() == Some(Op::TO_OBJECT)
            || !value.found.is_element()
        {
            return None;
        }
        let object = self
            .stack
            .peek(0)
            .filter(|object| object.conversion == Some(Op::TO_OBJECT))?;
        self.stack.items.pop();
        let expr = self.nodes.expr(ExprKind::Member {
            object: object.expr,
            member: value.expr,
        });
        Some(Value {
            expr,
            start: object.start,
            ..value
        })
    }

    /// Whether an element has more indices than the two that its opcode takes.
    pub(in crate::decompile::build) fn has_surplus_index(&self) -> bool {
        self.step().is_doubtful()
            && !self.is_owner(0)
            && self
                .stack
                .peek(0)
                .is_some_and(|more| self.nodes.suits(more, Need::Number))
    }

    /// `arraylen` shows only where its operand is converted wrongly.
    pub(in crate::decompile::build) fn is_length_of_number(&self) -> bool {
        self.step().op == Op::SIZE
            && self.step().is_doubtful()
            && self.stack.peek(0).is_some_and(|top| !self.is_object(top))
    }

    /// `new X() { }` may take a name although it has none.
    pub(in crate::decompile::build) fn eat_missing_object_name(&mut self) -> bool {
        let is_missing = self.step().is_doubtful()
            && !self.stack.has_value_on_top()
            && self.code.op(self.index + 1) == Op::COPY;
        if is_missing {
            let none = self.nodes.symbols.intern(UNNAMED);
            let name = Value {
                last_op: Op::NAME,
                ..self.value(ExprKind::Name(none), self.index, Type::Name)
            };
            self.stack.push_value(name);
        }
        is_missing
    }

    /// A store that leaves nothing, though its value may be used.
    pub(in crate::decompile::build) fn doubtful_store(
        &mut self,
        indices: usize,
        op: Option<BinaryOp>,
        value: ExprId,
        found: Type,
    ) -> Result<()> {
        // `o.(@a[0])` is stored to as an element, though it has no index.
        let is_mistyped = self.stack.peek(0).is_some_and(|target| {
            target.found.is_element() && !self.nodes.suits(target, Need::Number)
        });
        let target = if indices == 0 || is_mistyped {
            self.pop()?
        } else {
            self.pop_element(indices)?
        };
        // In a test it has the code that a plain `=` has there, so it needs no shielding.
        let kind = ExprKind::Assign {
            op,
            target: self.nodes.claim(target, Need::Any),
            value,
            in_test: true,
        };
        let assignment = self.value(kind, target.start, found);
        self.stack.push(target.start, ItemKind::effect(assignment));
        Ok(())
    }

    /// The number of a built-in's arguments, going by their conversions.
    pub(in crate::decompile::build) fn guess_argument_count(
        &self,
        builtin: &Builtin,
        arity: usize,
    ) -> usize {
        let (operands, is_receiver_last) = (self.code.conventions.operands)(builtin);
        if is_receiver_last {
            // Nothing marks where the arguments start, so take those that the rest can spare.
            return arity.min(self.spare_values().saturating_sub(1).max(1));
        }
        // The missing arguments may lie under the jump of an `&&` or `||` in the last one.
        if !builtin.is_method
            && self.stack.own_items().len() < arity
            && matches!(self.stack.innermost(), Some(FrameKind::Test(_)))
        {
            return arity;
        }
        let suits = |depth: usize, need: Need| {
            self.stack.peek(depth).is_some_and(|value| match need {
                Need::TextReceiver => value.conversion == Some(Op::TO_STRING),
                Need::Object | Need::Receiver => self.is_object(value),
                _ => self.nodes.suits(value, need),
            })
        };
        let fits = |&count: &usize| {
            (0..count).all(|position| suits(count - 1 - position, operands.argument(position)))
                && (!builtin.is_method || suits(count, operands.receiver))
        };
        [arity, arity.saturating_sub(1), arity + 1, arity + 2, 0]
            .into_iter()
            .find(fits)
            .unwrap_or(arity)
    }

    /// How many values the step at hand can take and still leave the rest of the statement enough.
    fn spare_values(&self) -> usize {
        let items = self.stack.own_items().iter().rev().take(LOOKAHEAD);
        let present = items
            .take_while(|item| matches!(item.kind, ItemKind::Value(_) | ItemKind::Copy))
            .count();
        let (mut height, mut needed) = (1, 0);
        for step in self.code.steps[self.index + 1..].iter().take(LOOKAHEAD) {
            let Some(effect) = step.effect().filter(|effect| !effect.ends_list) else {
                break;
            };
            needed += usize::from(effect.pops).saturating_sub(height);
            height = height.saturating_sub(effect.pops.into()) + usize::from(effect.pushes);
            if effect.pushes == 0 {
                break;
            }
        }
        present.saturating_sub(needed)
    }
}
