//! Calls of functions, methods and built-ins.

use super::generator::Generator;
use super::{Need, Operands, Target};
use crate::builtin::{Builtin, Omitted};
use crate::bytecode::Op;
use crate::codes;
use crate::syntax::{ExprId, List};
use bytewright_core::{Diagnostic, Span};

impl<T: Target> Generator<'_, T> {
    /// An ordinary call is its arguments, its callee and `CALL`. A built-in starts with its receiver.
    pub(super) fn open_call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        arguments: List<ExprId>,
    ) -> Option<ExprId> {
        let callee = self.facts.callee(self.tree, callee);
        let Some(builtin) = callee.builtin else {
            self.list(arguments);
            return Some(callee.receiver.unwrap_or(callee.function));
        };
        let span = self.tree[id].span;
        self.check_argument_count(builtin, arguments.len(), span);
        if !builtin.has_result() {
            let message = format!(
                "the built-in `{}` has no result, but is used as a value",
                builtin.name
            );
            self.report(
                Diagnostic::at(codes::NO_VALUE, span, message)
                    .with_help("call it in a statement of its own"),
            );
        }
        if callee.receiver.is_none() {
            self.builtin(builtin, None, arguments);
        }
        callee.receiver
    }

    pub(super) fn close_call(&mut self, callee: ExprId, arguments: List<ExprId>) {
        let callee = self.facts.callee(self.tree, callee);
        if let Some(builtin) = callee.builtin {
            return self.builtin(builtin, callee.receiver, arguments);
        }
        if let Some(receiver) = callee.receiver {
            self.convert(receiver, Need::Receiver);
            T::member(self, callee.function, Need::MethodName);
        }
        self.code.op(Op::CALL);
    }

    pub(super) fn builtin_without_result(&self, callee: ExprId) -> Option<&'static Builtin> {
        self.facts
            .callee(self.tree, callee)
            .builtin
            .filter(|builtin| !builtin.has_result())
    }

    pub(super) fn builtin_statement(
        &mut self,
        id: ExprId,
        builtin: &Builtin,
        callee: ExprId,
        arguments: List<ExprId>,
    ) {
        self.check_argument_count(builtin, arguments.len(), self.tree[id].span);
        let receiver = self.facts.callee(self.tree, callee).receiver;
        if let Some(receiver) = receiver {
            self.expression(receiver);
        }
        self.builtin(builtin, receiver, arguments);
    }

    /// Writes the rest of a built-in after its `receiver`.
    fn builtin(&mut self, builtin: &Builtin, receiver: Option<ExprId>, arguments: List<ExprId>) {
        let operands = T::operands(builtin);
        if let Some(receiver) = receiver {
            self.convert(receiver, operands.receiver);
        }
        self.arguments(builtin, operands, arguments);
        match builtin
            .omitted
            .filter(|_| Some(arguments.len()) < builtin.arity())
        {
            Some(Omitted::Separators) => self.text_op(Op::STRING, Omitted::SEPARATORS),
            Some(Omitted::Count) => self.code.integer(Op::NUMBER, -1),
            None => {}
        }
        self.code.op(builtin.op);
    }

    pub(super) fn arguments(
        &mut self,
        builtin: &Builtin,
        operands: Operands,
        arguments: List<ExprId>,
    ) {
        if builtin.arity().is_none() {
            return self.list(arguments);
        }
        let arguments = &self.tree[arguments];
        for position in 0..arguments.len() {
            let written = if operands.is_reversed {
                arguments.len() - 1 - position
            } else {
                position
            };
            self.operand(arguments[written], operands.argument(position));
        }
    }

    pub(super) fn check_argument_count(&mut self, builtin: &Builtin, given: usize, span: Span) {
        let counts = builtin.argument_counts();
        if counts.contains(&given) {
            return;
        }
        let expected = match counts.into_inner() {
            (0, 0) => "no arguments".into(),
            (1, 1) => "1 argument".into(),
            (_, usize::MAX) => "at least 1 argument".into(),
            (least, most) if least == most => format!("{most} arguments"),
            (least, most) => format!("{least} or {most} arguments"),
        };
        let Builtin {
            name, parameters, ..
        } = builtin;
        let receiver = if builtin.is_method { "value." } else { "" };
        let message = format!("the built-in `{name}` takes {expected}, but has {given}");
        let help = format!(
            "it is called as `{receiver}{name}({parameters})`; a function of your own needs another name"
        );
        self.report(Diagnostic::at(codes::ARGUMENT_COUNT, span, message).with_help(help));
    }
}
