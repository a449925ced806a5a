//! Calls and built-ins.

use super::Dialect;
use super::lifter::{ItemKind, Lifter, Result};
use super::operands::Value;
use crate::builtin::{BUILTINS, Builtin, Conversion, Layout, Omitted};
use crate::bytecode::Op;
use crate::compile::Type;
use crate::syntax::{ExprId, ExprKind};
use bytewright_core::Span;

/// How many instructions are looked at to tell how many values the rest of a statement needs.
const LOOKAHEAD: usize = 64;

impl Lifter<'_> {
    pub(super) fn call(&mut self) -> Result<()> {
        let value = self.pop_later(Conversion::None)?;
        let callee = self.claim(value, Conversion::None);
        let needs_parentheses = match self.tree[callee].kind {
            // Without parentheses, these would be a built-in and a stray member access.
            ExprKind::Member { member, .. } => self.names_builtin(member, true),
            ExprKind::Index { .. } => {
                self.dialect == Dialect::Reference && value.last_op != Op::MEMBER
            }
            _ => false,
        };
        if needs_parentheses {
            self.tree.parenthesize(callee);
        }
        let (arguments, start) = self.pop_list()?;
        let arguments = self.tree.add_list(&arguments);
        self.function.has_call = true;
        self.push_value(ExprKind::Call { callee, arguments }, start, Type::Any);
        Ok(())
    }

    fn names_builtin(&self, name: ExprId, is_method: bool) -> bool {
        let (ExprKind::Name(name) | ExprKind::String(name)) = self.tree[name].kind else {
            return false;
        };
        Builtin::row_of(self.symbols.text(name))
            .is_some_and(|row| BUILTINS[usize::from(row)].is_method == is_method)
    }

    pub(super) fn call_of(&mut self, name: &[u8], arguments: &[ExprId]) -> ExprKind {
        self.function.has_call = true;
        ExprKind::Call {
            callee: self.name(name),
            arguments: self.tree.add_list(arguments),
        }
    }

    /// Turns `a ^ b` into `pow(a, b)`, which differs only in its type and in counting as a call.
    pub(super) fn as_call_of_pow(&mut self, power: ExprId) -> ExprId {
        if let ExprKind::Binary { left, right, .. } = self.tree[power].kind {
            self.tree[power].kind = self.call_of(b"pow", &[left, right]);
        }
        power
    }

    pub(super) fn builtin(&mut self) -> Result<()> {
        let op = self.op_at(self.index);
        // `arraylen` shows only where the reference converts its operand wrongly.
        let is_arraylen = op == Op::SIZE
            && self.dialect == Dialect::Reference
            && self
                .peek(0)
                .is_some_and(|top| !top.suits(Conversion::Object));
        let builtin = BUILTINS
            .iter()
            .find(|builtin| builtin.op == op && !(is_arraylen && builtin.is_method));
        let builtin = builtin.ok_or(self.failure("an instruction has no source form"))?;
        let (receiver, arguments, start) = match builtin.arity() {
            Some(arity) => self.builtin_operands(builtin, arity)?,
            None => self
                .pop_list()
                .map(|(arguments, start)| (None, arguments, start))?,
        };
        let mut kind = self.call_of(builtin.name.as_bytes(), &arguments);
        if let (Some(object), ExprKind::Call { callee, .. }) = (receiver, &mut kind) {
            *callee = self.expr(ExprKind::Member {
                object,
                member: *callee,
            });
        }
        let value = self.value(kind, start, Type::Any);
        if !builtin.has_result() {
            self.function.without_result.insert(value.expr);
        }
        self.push(
            start,
            if builtin.has_result() {
                ItemKind::Value(value)
            } else {
                ItemKind::Effect {
                    value,
                    place: Span::default(),
                    read_again: None,
                }
            },
        );
        Ok(())
    }

    /// Pops the receiver and the arguments, and gives the index at which they start.
    fn builtin_operands(
        &mut self,
        builtin: &Builtin,
        arity: usize,
    ) -> Result<(Option<ExprId>, Vec<ExprId>, usize)> {
        let layout = self.layout_of(builtin);
        let count = if self.dialect == Dialect::Reference {
            self.argument_count(builtin, &layout, arity)
        } else {
            arity
        };
        let mut wanted: Vec<_> = (0..count)
            .map(|position| {
                layout
                    .conversions
                    .get(position)
                    .copied()
                    .unwrap_or(Conversion::None)
            })
            .collect();
        let receiver_at = builtin
            .is_method
            .then_some(if layout.receiver_last { count } else { 0 });
        receiver_at.inspect(|&position| wanted.insert(position, layout.receiver));

        let (mut receiver, mut arguments, mut start) = (None, Vec::new(), self.index);
        for position in (0..wanted.len()).rev() {
            let value = if position == 0 {
                self.pop()?
            } else {
                self.pop_later(wanted[position - 1])?
            };
            start = value.start;
            if Some(position) == receiver_at {
                receiver = Some(self.claim_always(value, layout.receiver));
            } else if builtin.op == Op::MAKE_VAR {
                arguments.push(self.claim_always(value, Conversion::String));
            } else if position + 1 < wanted.len()
                || count != arity
                || !self.is_default(builtin, value)
            {
                arguments.push(self.claim(value, wanted[position]));
            }
        }
        if !layout.reversed {
            arguments.reverse();
        }
        Ok((receiver, arguments, start))
    }

    fn layout_of(&self, builtin: &Builtin) -> Layout {
        use Conversion::{None as AsIs, Number, String};
        let layout = builtin.layout;
        match (self.dialect, builtin.op) {
            (Dialect::Reference, _) => builtin.in_reference.map_or(layout, |(_, layout)| layout),
            (Dialect::Official, Op::MIN | Op::MAX | Op::RANDOM) => Layout {
                reversed: false,
                ..layout
            },
            (Dialect::Official, Op::STARTS | Op::ENDS | Op::TOKENIZE) => Layout {
                conversions: &[String],
                ..layout
            },
            (Dialect::Official, Op::DELETE) => Layout {
                conversions: &[Number],
                ..layout
            },
            (Dialect::Official, Op::INSERT | Op::REPLACE) => Layout {
                conversions: &[AsIs, Number],
                ..layout
            },
            _ => layout,
        }
    }

    /// Whether a last argument is what the compiler supplies when it is left out.
    fn is_default(&self, builtin: &Builtin, value: Value) -> bool {
        value.conversion == Conversion::None
            && match (builtin.omitted, self.tree[value.expr].kind) {
                (Some(Omitted::Count), ExprKind::Integer(-1)) => self.dialect != Dialect::Reference,
                (Some(Omitted::Separators), ExprKind::String(text)) => {
                    self.symbols.text(text) == Omitted::SEPARATORS
                }
                _ => false,
            }
    }

    /// The reference never checks a built-in's argument count, so this goes by the conversions.
    fn argument_count(&self, builtin: &Builtin, layout: &Layout, arity: usize) -> usize {
        if layout.receiver_last {
            // Nothing marks where the arguments start, so take those that the rest can spare.
            return arity.min(self.spare_values().saturating_sub(1).max(1));
        }
        // The missing arguments may lie under the jump of an `&&` or `||` in the last one.
        if !builtin.is_method && self.own_items().len() < arity && self.is_inside_test() {
            return arity;
        }
        let fits = |&count: &usize| {
            let wanted = |position| {
                layout
                    .conversions
                    .get(position)
                    .copied()
                    .unwrap_or(Conversion::None)
            };
            let is_receiver = |value: Value| {
                if layout.receiver == Conversion::String {
                    value.conversion == Conversion::String
                } else {
                    value.suits(layout.receiver)
                }
            };
            (0..count).all(|position| {
                self.peek(count - 1 - position)
                    .is_some_and(|value| value.suits(wanted(position)))
            }) && (!builtin.is_method || self.peek(count).is_some_and(is_receiver))
        };
        [arity, arity.saturating_sub(1), arity + 1, arity + 2, 0]
            .into_iter()
            .find(fits)
            .unwrap_or(arity)
    }

    /// The instruction that takes the result of the one at hand, if no list or jump is in between.
    pub(super) fn taker(&self) -> Option<Op> {
        let mut above = 0;
        for instruction in self.module.code[self.index + 1..].iter().take(LOOKAHEAD) {
            let effect = instruction.op.info()?.effect;
            if usize::from(effect.pops) > above {
                return Some(instruction.op);
            } else if effect.ends_list || instruction.op.is_jump() {
                break;
            }
            above = above + usize::from(effect.pushes) - usize::from(effect.pops);
        }
        None
    }

    /// How many values the instruction at hand can take and still leave the rest of the statement enough.
    pub(super) fn spare_values(&self) -> usize {
        let items = self.own_items().iter().rev().take(LOOKAHEAD);
        let present = items
            .take_while(|item| matches!(item.kind, ItemKind::Value(_) | ItemKind::Copy))
            .count();
        let (mut height, mut needed) = (1, 0);
        for instruction in self.module.code[self.index + 1..].iter().take(LOOKAHEAD) {
            let Some(effect) = instruction
                .op
                .info()
                .map(|info| info.effect)
                .filter(|effect| !effect.ends_list)
            else {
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
