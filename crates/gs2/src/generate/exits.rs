//! `break`, `continue` and `return`, which must tidy up after each construct that they leave.

use super::Target;
use super::code::Label;
use super::generator::Generator;
use crate::bytecode::Op;
use crate::codes;
use crate::syntax::{ExprId, ExprKind, Identifier, PrefixOp, Symbol};
use bytewright_core::escape::excerpt;
use bytewright_core::{Diagnostic, Span};

/// A construct around the statement being written.
#[derive(Clone, Copy)]
pub(super) struct Enclosing {
    label: Option<Symbol>,
    pub(super) construct: Construct,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Construct {
    Loop {
        next: Label,
        exit: Label,
    },
    ForEach {
        next: Label,
        exit: Label,
    },
    /// `case` is the start of the case being written.
    Switch {
        exit: Label,
        case: Label,
    },
    With,
    NewBlock,
    Function,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Break,
    Continue,
}

impl Construct {
    pub(super) const FOR_EACH_VALUES: usize = 3;

    /// Where an exit leads that is meant for this construct, if it can be.
    pub(super) fn destination(self, kind: Exit) -> Option<Label> {
        match (self, kind) {
            (
                Self::Loop { exit, .. } | Self::ForEach { exit, .. } | Self::Switch { exit, .. },
                Exit::Break,
            ) => Some(exit),
            (Self::Loop { next, .. } | Self::ForEach { next, .. }, Exit::Continue) => Some(next),
            _ => None,
        }
    }

    pub(super) fn is_scope(self) -> bool {
        matches!(self, Self::With | Self::NewBlock)
    }

    /// The number of values that it keeps on the stack while its body runs.
    pub(super) fn held_values(self) -> usize {
        match self {
            Self::ForEach { .. } => Self::FOR_EACH_VALUES,
            Self::Switch { .. } | Self::NewBlock => 1,
            _ => 0,
        }
    }
}

impl<T: Target> Generator<'_, T> {
    pub(super) fn within(
        &mut self,
        label: Option<Symbol>,
        construct: Construct,
        write: impl FnOnce(&mut Self),
    ) {
        self.enclosing.push(Enclosing { label, construct });
        write(self);
        self.enclosing.pop();
    }

    /// The constructs around the statement, from the innermost out to its function.
    pub(super) fn constructs(&self) -> impl Iterator<Item = &Enclosing> {
        self.enclosing
            .iter()
            .rev()
            .take_while(|outer| outer.construct != Construct::Function)
    }

    /// Writes `break` or `continue`.
    pub(super) fn leave(&mut self, kind: Exit, label: Option<Identifier>, span: Span) {
        let Some((left, destination)) = self.destination(kind, label, span) else {
            return;
        };
        for level in (self.enclosing.len() - left..self.enclosing.len()).rev() {
            let construct = self.enclosing[level].construct;
            if construct.is_scope() {
                self.code.op(Op::WITH_END);
            }
            self.drop_values(construct.held_values());
        }
        self.code.jump(Op::JUMP, destination);
    }

    /// How many constructs an exit leaves on its way, and where it leads. If nowhere, that is reported.
    pub(super) fn destination(
        &mut self,
        kind: Exit,
        label: Option<Identifier>,
        span: Span,
    ) -> Option<(usize, Label)> {
        let found = self.constructs().enumerate().find_map(|(left, outer)| {
            let is_meant = label.is_none_or(|label| outer.label == Some(label.symbol));
            Some((
                left,
                outer.construct.destination(kind).filter(|_| is_meant)?,
            ))
        });
        // In a broken tree, the loop may have been lost to an error that has been reported.
        if found.is_none() && !self.tree.has_errors {
            self.report(self.lost_exit(kind, label, span));
        }
        found
    }

    fn lost_exit(&self, kind: Exit, label: Option<Identifier>, span: Span) -> Diagnostic {
        let (keyword, needed) = match kind {
            Exit::Break => ("break", "loop or `switch`"),
            Exit::Continue => ("continue", "loop"),
        };
        let error = |message: String| Diagnostic::at(codes::JUMP_OUTSIDE_LOOP, span, message);
        match label.map(|label| excerpt(self.symbols.text(label.symbol))) {
            Some(label) => error(format!(
                "no {needed} around this `{keyword}` has the label `{label}`"
            ))
            .with_help("a label stands before its loop, as in `outer: for (...)`"),
            None => error(format!("this `{keyword}` is not inside a {needed}")).with_fix(
                "to leave the function, write `return;`",
                span,
                "return;",
            ),
        }
    }

    pub(super) fn return_statement(&mut self, value: Option<ExprId>) {
        let scopes = self
            .constructs()
            .filter(|outer| outer.construct.is_scope())
            .count();
        match value {
            Some(value) if scopes > 0 && self.may_be_unresolved(value) => {
                // A name is looked up only when it is used, and by then the scope would be closed.
                // Putting it in an array and taking it out again resolves it and keeps its type.
                self.code.op(Op::MARKER);
                self.expression(value);
                self.code.op(Op::ARRAY_END);
                self.code.integer(Op::NUMBER, 0);
                self.code.op(Op::ELEMENT);
            }
            _ => self.result(value),
        }
        (0..scopes).for_each(|_| self.code.op(Op::WITH_END));
        self.code.op(Op::RETURN);
    }

    /// Writes what a function returns.
    pub(super) fn result(&mut self, value: Option<ExprId>) {
        match value {
            Some(value) => self.expression(value),
            None => self.code.integer(Op::NUMBER, 0),
        }
    }

    /// Whether an expression can leave a bare name on the stack.
    fn may_be_unresolved(&self, mut id: ExprId) -> bool {
        loop {
            id = match self.tree[id].kind {
                ExprKind::Name(name) => return self.facts.is_variable(id, name),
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
