//! Calls and built-ins.

use super::Builder;
use super::nodes::Value;
use super::stack::ItemKind;
use crate::builtin::{BUILTINS, Builtin, Omitted};
use crate::bytecode::Op;
use crate::decompile::failure::Result;
use crate::generate::Need;
use crate::generate::reference::Type;
use crate::syntax::{ExprId, ExprKind};

impl Builder<'_> {
    pub(super) fn call(&mut self) -> Result<()> {
        let value = self.pop_later(Need::Any)?;
        let callee = self.nodes.claim(value, Need::Any);
        let needs_parentheses = match self.nodes.kind(callee) {
            // Without parentheses, these would be a built-in and a stray member access.
            ExprKind::Member { member, .. } => self.names_builtin_method(member),
            ExprKind::Index { .. } => value.is_doubtful && value.last_op != Op::MEMBER,
            _ => false,
        };
        if needs_parentheses {
            self.nodes.tree.parenthesize(callee);
        }
        let (arguments, start) = self.pop_list()?;
        let arguments = self.nodes.tree.add_list(&arguments);
        self.nodes.has_call = true;
        self.push_value(ExprKind::Call { callee, arguments }, start, Type::Any);
        Ok(())
    }

    fn names_builtin_method(&self, name: ExprId) -> bool {
        let (ExprKind::Name(name) | ExprKind::String(name)) = self.nodes.kind(name) else {
            return false;
        };
        Builtin::row_of(self.nodes.symbols.text(name))
            .is_some_and(|row| BUILTINS[usize::from(row)].is_method)
    }

    pub(super) fn builtin(&mut self) -> Result<()> {
        let (op, is_arraylen) = (self.step().op, self.is_length_of_number());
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
        let mut kind = self.nodes.call_of(builtin.name.as_bytes(), &arguments);
        if let (Some(object), ExprKind::Call { callee, .. }) = (receiver, &mut kind) {
            *callee = self.nodes.expr(ExprKind::Member {
                object,
                member: *callee,
            });
        }
        let value = self.value(kind, start, Type::Any);
        if builtin.has_result() {
            self.stack.push_value(value);
        } else {
            self.function.without_result.insert(value.expr);
            self.stack.push(start, ItemKind::effect(value));
        }
        Ok(())
    }

    /// Pops the receiver and the arguments, and gives the index at which they start.
    fn builtin_operands(
        &mut self,
        builtin: &Builtin,
        arity: usize,
    ) -> Result<(Option<ExprId>, Vec<ExprId>, usize)> {
        let (operands, is_receiver_last) = (self.code.conventions.operands)(builtin);
        let count = if self.step().is_doubtful() {
            self.guess_argument_count(builtin, arity)
        } else {
            arity
        };
        let mut needs: Vec<_> = (0..count)
            .map(|position| operands.argument(position))
            .collect();
        if let (Op::MAKE_VAR, Some(last @ Need::Any)) = (builtin.op, needs.last_mut()) {
            *last = Need::TextReceiver;
        }
        let receiver_at = builtin
            .is_method
            .then_some(if is_receiver_last { count } else { 0 });
        receiver_at.inspect(|&position| needs.insert(position, operands.receiver));

        let (mut receiver, mut arguments, mut start) = (None, Vec::new(), self.index);
        for position in (0..needs.len()).rev() {
            let value = if position == 0 {
                self.pop()?
            } else {
                self.pop_later(needs[position - 1])?
            };
            start = value.start;
            if Some(position) == receiver_at {
                receiver = Some(self.nodes.claim(value, operands.receiver));
            } else if position + 1 < needs.len()
                || count != arity
                || !self.is_default(builtin, value)
            {
                arguments.push(self.nodes.claim(value, needs[position]));
            }
        }
        if !operands.is_reversed {
            arguments.reverse();
        }
        Ok((receiver, arguments, start))
    }

    /// Whether a last argument is what the compiler supplies when it is left out.
    fn is_default(&self, builtin: &Builtin, value: Value) -> bool {
        value.conversion.is_none()
            && match (builtin.omitted, self.nodes.kind(value.expr)) {
                // A compiler that does not count arguments supplies no count.
                (Some(Omitted::Count), ExprKind::Integer(-1)) => !self.step().is_doubtful(),
                (Some(Omitted::Separators), ExprKind::String(text)) => {
                    self.nodes.symbols.text(text) == Omitted::SEPARATORS
                }
                _ => false,
            }
    }
}
