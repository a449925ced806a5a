//! `break`, `continue` and `return`, which must tidy up after each construct that they leave.

use super::emitter::Label;
use super::generator::Generator;
use crate::bytecode::Op;
use crate::codes;
use crate::quirk::Quirk;
use crate::syntax::{ExprId, ExprKind, PrefixOp, Symbol};
use bytewright_core::escape::excerpt;
use bytewright_core::{Diagnostic, Span};

/// A construct around the statement being written.
#[derive(Clone, Copy)]
pub(super) struct Enclosing {
    pub(super) label: Option<Symbol>,
    pub(super) construct: Construct,
}

#[derive(Clone, Copy)]
pub(super) enum Construct {
    Loop {
        exit: Label,
        next: Label,
        is_for_each: bool,
    },
    /// `group` is the start of the case being written.
    Switch {
        exit: Label,
        group: Label,
    },
    With,
    NewBlock,
    Function,
}

impl Construct {
    fn is_scope(self) -> bool {
        matches!(self, Self::With | Self::NewBlock)
    }

    /// The number of values that it keeps on the stack while its body runs.
    fn held_values(self) -> usize {
        match self {
            Self::Loop {
                is_for_each: true, ..
            } => 3,
            Self::Switch { .. } | Self::NewBlock => 1,
            _ => 0,
        }
    }
}

impl Generator<'_> {
    /// Writes `break` or `continue`.
    pub(super) fn leave(&mut self, is_break: bool, label: Option<Symbol>, span: Span) {
        let mut destination = None;
        for (depth, outer) in self.enclosing.iter().enumerate().rev() {
            let is_meant = label.is_none() || label == outer.label;
            let target = match outer.construct {
                Construct::Loop { exit, .. } | Construct::Switch { exit, .. }
                    if is_meant && is_break =>
                {
                    exit
                }
                Construct::Loop { next, .. } if is_meant => next,
                Construct::Switch { group, .. }
                    if label.is_none() && self.quirks.apply(Quirk::ContinueRepeatsCase, span) =>
                {
                    group
                }
                Construct::Function
                    if label.is_some() || !self.quirks.apply(Quirk::JumpWithoutLoop, span) =>
                {
                    break;
                }
                _ => continue,
            };
            destination = Some((depth, target));
            break;
        }
        let Some((depth, target)) = destination else {
            return self.report_lost_jump(is_break, label, span);
        };
        let crosses_scope = self.enclosing[depth + 1..]
            .iter()
            .any(|left| left.construct.is_scope());
        if label.is_some() || !(crosses_scope && self.quirks.apply(Quirk::LeaveScopeOpen, span)) {
            for left in self.enclosing[depth + 1..].iter().rev() {
                if left.construct.is_scope() {
                    self.code.op(Op::WITH_END);
                }
                (0..left.construct.held_values()).for_each(|_| self.code.op(Op::POP));
            }
        }
        self.code.jump(Op::JUMP, target);
    }

    #[cold]
    fn report_lost_jump(&mut self, is_break: bool, label: Option<Symbol>, span: Span) {
        if !self.is_parsed || (label.is_none() && self.quirks.apply(Quirk::JumpWithoutLoop, span)) {
            return;
        }
        let (keyword, needed) = if is_break {
            ("break", "loop or `switch`")
        } else {
            ("continue", "loop")
        };
        let error = |message: String| Diagnostic::at(codes::JUMP_OUTSIDE_LOOP, span, message);
        self.report(match label {
            Some(label) => error(format!(
                "no {needed} around this `{keyword}` has the label `{}`",
                excerpt(self.symbols.text(label))
            ))
            .with_help("a label stands before its loop, as in `outer: for (...)`"),
            None => error(format!("this `{keyword}` is not inside a {needed}")).with_fix(
                "to leave the function, write `return;`",
                span,
                "return;",
            ),
        });
    }

    pub(super) fn return_statement(&mut self, value: Option<ExprId>, span: Span) {
        let in_function = self
            .enclosing
            .iter()
            .rev()
            .take_while(|outer| !matches!(outer.construct, Construct::Function));
        let mut scopes = in_function
            .filter(|outer| outer.construct.is_scope())
            .count();
        if scopes > 0 && self.quirks.apply(Quirk::LeaveScopeOpen, span) {
            scopes = 0;
        }
        let (outer, end) = (self.reference.exits, self.code.label());
        self.reference.exits.lead_to(end, end);
        match value {
            None => self.code.integer(Op::NUMBER, 0),
            Some(value) if scopes > 0 && self.may_be_unresolved(value) => {
                // A name is looked up only when it is used, and by then the scope would be closed.
                // Putting it in an array and taking it out again resolves it and keeps its type.
                self.code.op(Op::MARKER);
                self.expression(value);
                self.code.op(Op::ARRAY_END);
                self.code.integer(Op::NUMBER, 0);
                self.code.op(Op::ELEMENT);
            }
            Some(value) => _ = self.expression(value),
        }
        self.reference.exits.restore_targets(outer);
        self.code.bind(end);
        (0..scopes).for_each(|_| self.code.op(Op::WITH_END));
        self.code.op(Op::RETURN);
    }

    /// Whether an expression can leave a bare name on the stack.
    fn may_be_unresolved(&self, mut id: ExprId) -> bool {
        loop {
            id = match self.tree[id].kind {
                ExprKind::Name(name) => return self.is_variable(name),
                ExprKind::Ternary { then, .. } if self.may_be_unresolved(then) => return true,
                ExprKind::Ternary {
                    otherwise: inner, ..
                }
                | ExprKind::Assign { target: inner, .. }
                | ExprKind::Prefix {
                    op: PrefixOp::Step(_),
                    operand: inner,
                } => inner,
                _ => return false,
            };
        }
    }
}
