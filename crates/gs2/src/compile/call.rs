//! Calls of functions, methods and built-ins.

use super::expression::Pending;
use super::generator::Generator;
use super::types::Type;
use crate::builtin::{BUILTINS, Builtin, Conversion, Layout, Omitted};
use crate::bytecode::Op;
use crate::codes;
use crate::quirk::Quirk;
use crate::syntax::{ExprId, ExprKind, List};
use bytewright_core::{Diagnostic, Span};

/// What a name is when it is called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Callable {
    /// Not looked up yet.
    Unknown,
    Ordinary,
    /// The function that adds a class to an object.
    Join,
    /// A row of the table of built-ins.
    Builtin(u8),
}

impl Callable {
    #[inline(never)]
    fn of(name: &[u8]) -> Self {
        if name == b"join" {
            Self::Join
        } else {
            Builtin::row_of(name).map_or(Self::Ordinary, Self::Builtin)
        }
    }
}

impl Generator<'_> {
    /// Writes what comes before a call's receiver, or before its callee if it has no receiver.
    /// Gives that expression, if there is one to write, and the built-in that is called.
    #[inline(always)]
    pub(super) fn open_call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        arguments: List<ExprId>,
    ) -> (Option<ExprId>, Option<&'static Builtin>) {
        let (receiver, name) = self.split_callee(callee);
        let callable = self.callable(name);
        let Some(builtin) = builtin_of(callable, receiver) else {
            if let (Callable::Join, &[class]) = (callable, &self.tree[arguments])
                && let ExprKind::String(class) = self.tree[class].kind
            {
                self.joined_classes.push(class);
            }
            self.list(arguments);
            return match self.tree[callee].kind {
                ExprKind::Index { object, .. }
                    if self.quirks.has(Quirk::StrayMemberAccess)
                        && !self.tree.is_parenthesized(callee) =>
                {
                    (Some(object), None)
                }
                _ => (Some(receiver.unwrap_or(callee)), None),
            };
        };
        self.check_builtin(builtin, arguments.len(), self.tree[id].span);
        if self.layout(builtin).receiver_last {
            self.builtin_arguments(builtin, arguments);
        }
        (receiver, Some(builtin))
    }

    /// Writes the rest of an opened call.
    #[inline(always)]
    pub(super) fn close_call(
        &mut self,
        builtin: Option<&'static Builtin>,
        callee: ExprId,
        arguments: List<ExprId>,
    ) -> Type {
        if let Some(builtin) = builtin {
            return self.close_builtin(builtin, arguments);
        }
        match self.tree[callee].kind {
            ExprKind::Member { member, .. } if !self.tree.is_parenthesized(callee) => {
                self.ensure_object();
                self.access(member, true);
            }
            ExprKind::Index { indices, .. }
                if !self.tree.is_parenthesized(callee)
                    && self
                        .quirks
                        .apply(Quirk::StrayMemberAccess, self.tree[callee].span) =>
            {
                self.ensure_object();
                let element = self.bare_indices(indices, self.tree[callee].span);
                self.load_element(element);
                self.code.op(Op::MEMBER);
            }
            _ => {}
        }
        self.code.op(Op::CALL);
        Type::Any
    }

    /// As [`Self::close_call`], where the result is used.
    #[inline]
    pub(super) fn close_value_call(
        &mut self,
        call: Pending,
        callee: ExprId,
        arguments: List<ExprId>,
    ) -> Type {
        let span = self.tree[call.id].span;
        let found = self.close_call(call.builtin, callee, arguments);
        let is_popped = self
            .reference
            .popped_calls
            .pop_if(|popped| *popped == call.id)
            .is_some();
        if let Some(builtin) = call.builtin.filter(|_| found == Type::Nothing) {
            if !self.quirks.apply(Quirk::UncheckedOperandCount, span) {
                let error = Diagnostic::at(
                    codes::NO_VALUE,
                    span,
                    format!(
                        "the built-in `{}` has no result, but is used as a value",
                        builtin.name
                    ),
                );
                self.report(error.with_help("call it in a statement of its own"));
            }
        } else if is_popped && self.quirks.apply(Quirk::PopCallInChain, span) {
            self.code.op(Op::POP);
        }
        Type::Any
    }

    /// Whether `callee` names a built-in without a result.
    pub(super) fn gives_nothing(&mut self, callee: ExprId) -> bool {
        let (receiver, name) = self.split_callee(callee);
        builtin_of(self.callable(name), receiver).is_some_and(|builtin| !builtin.has_result())
    }

    /// Whether calling `callee`, which has been written before, can do more than give a result.
    pub(super) fn may_have_side_effect(&self, callee: ExprId) -> bool {
        let (receiver, name) = self.split_callee(callee);
        let ExprKind::Name(name) = self.tree[name].kind else {
            return true;
        };
        builtin_of(self.names[name.index()].callable, receiver)
            .is_none_or(|builtin| matches!(builtin.op, Op::RANDOM | Op::WAIT_FOR))
    }

    /// The receiver, if any, and the expression that names the function.
    #[inline]
    fn split_callee(&self, callee: ExprId) -> (Option<ExprId>, ExprId) {
        match self.tree[callee].kind {
            ExprKind::Member { object, member } if !self.tree.is_parenthesized(callee) => {
                (Some(object), member)
            }
            _ => (None, callee),
        }
    }

    #[inline(always)]
    fn callable(&mut self, mut name: ExprId) -> Callable {
        // The reference looks through casts for a built-in's name.
        while let ExprKind::Cast { operand, .. } = self.tree[name].kind {
            name = operand;
        }
        let (ExprKind::Name(name) | ExprKind::String(name)) = self.tree[name].kind else {
            return Callable::Ordinary;
        };
        let known = &mut self.names[name.index()].callable;
        if *known == Callable::Unknown {
            *known = Callable::of(self.symbols.text(name));
        }
        *known
    }

    fn layout(&self, builtin: &'static Builtin) -> &'static Layout {
        match &builtin.in_reference {
            Some((quirk, layout)) if self.quirks.has(*quirk) => layout,
            _ => &builtin.layout,
        }
    }

    #[inline(never)]
    fn check_builtin(&mut self, builtin: &Builtin, given: usize, span: Span) {
        if let Some((quirk, _)) = builtin.in_reference {
            self.quirks.apply(quirk, span);
        }
        let most = builtin.arity().unwrap_or(usize::MAX);
        let least = builtin
            .arity()
            .map_or(1, |arity| arity - usize::from(builtin.omitted.is_some()));
        let is_right = (least..=most).contains(&given);
        let lacks_count = given < most && builtin.omitted == Some(Omitted::Count);
        let is_unchecked =
            (!is_right || lacks_count) && self.quirks.apply(Quirk::UncheckedOperandCount, span);
        if is_right || is_unchecked {
            return;
        }
        let expected = match (least, most) {
            (0, 0) => "no arguments".into(),
            (1, 1) => "1 argument".into(),
            (_, usize::MAX) => "at least 1 argument".into(),
            _ if least == most => format!("{most} arguments"),
            _ => format!("{least} or {most} arguments"),
        };
        let Builtin {
            name, parameters, ..
        } = builtin;
        let error = Diagnostic::at(
            codes::ARGUMENT_COUNT,
            span,
            format!("the built-in `{name}` takes {expected}, but has {given}"),
        );
        let receiver = if builtin.is_method { "value." } else { "" };
        self.report(error.with_help(format!("it is called as `{receiver}{name}({parameters})`; a function of your own needs another name")));
    }

    #[inline(never)]
    fn close_builtin(&mut self, builtin: &'static Builtin, arguments: List<ExprId>) -> Type {
        let layout = self.layout(builtin);
        match layout.receiver {
            Conversion::String => self.ensure_string(),
            Conversion::Object => self.ensure_object(),
            Conversion::None | Conversion::Number => {}
        }
        if !layout.receiver_last {
            self.builtin_arguments(builtin, arguments);
        }
        if builtin.op == Op::MAKE_VAR {
            self.ensure_string();
        }
        self.code.op(builtin.op);
        if builtin.has_result() {
            Type::Any
        } else {
            Type::Nothing
        }
    }

    fn builtin_arguments(&mut self, builtin: &'static Builtin, arguments: List<ExprId>) {
        let Some(arity) = builtin.arity() else {
            return self.list(arguments);
        };
        let (layout, arguments) = (self.layout(builtin), &self.tree[arguments]);
        for position in 0..arguments.len() {
            let argument = arguments[if layout.reversed {
                arguments.len() - 1 - position
            } else {
                position
            }];
            match layout.conversions.get(position) {
                Some(Conversion::Number) => self.number(argument),
                Some(Conversion::String) => self.string(argument),
                Some(Conversion::Object) => self.object(argument),
                Some(Conversion::None) | None => _ = self.expression(argument),
            }
        }
        match builtin.omitted.filter(|_| arguments.len() < arity) {
            Some(Omitted::Separators) => self.text_op(Op::STRING, Omitted::SEPARATORS),
            Some(Omitted::Count) if !self.quirks.has(Quirk::UncheckedOperandCount) => {
                self.code.integer(Op::NUMBER, -1)
            }
            _ => {}
        }
    }
}

#[inline]
fn builtin_of(callable: Callable, receiver: Option<ExprId>) -> Option<&'static Builtin> {
    let Callable::Builtin(row) = callable else {
        return None;
    };
    BUILTINS
        .get(usize::from(row))
        .filter(|builtin| builtin.is_method == receiver.is_some())
}
