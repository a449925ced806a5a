//! How the reference lowers `&&` and `||`.
//!
//! It gives a chain no exits of its own unless the chain is a value outside every test and every
//! unary or logical operator. Any other chain takes whatever exits the constructs around it have
//! set, however much lies in between. The corrected mode keeps this state but never reads it.

use super::emitter::Label;
use super::generator::Generator;
use super::logic::{Exits, Form, Use};
use super::types::Type;
use crate::quirk::Quirk;
use crate::syntax::{ExprId, ExprKind, LogicalOp};

#[derive(Clone, Copy)]
pub(super) struct SharedExits {
    targets: Exits,
    pub(super) form: Form,
    /// Whether this is anywhere inside an operand of a logical, prefix or postfix operator.
    is_enclosed: bool,
    /// The operand that `targets` were made for, if they belong to a unary operator.
    made_for: Option<ExprId>,
}

impl Default for SharedExits {
    fn default() -> Self {
        Self {
            targets: Exits {
                on_true: Label::START,
                on_false: Label::START,
            },
            form: Form::Value,
            is_enclosed: false,
            made_for: None,
        }
    }
}

impl SharedExits {
    #[inline]
    pub(super) fn lead_to(&mut self, on_true: Label, on_false: Label) {
        self.targets = Exits { on_true, on_false };
    }

    #[inline]
    pub(super) fn restore_targets(&mut self, outer: Self) {
        self.targets = outer.targets;
    }

    /// Enters an operand, and gives the state to come back to.
    #[inline]
    pub(super) fn enclose(&mut self, targets: Exits) -> Self {
        std::mem::replace(
            self,
            Self {
                targets,
                is_enclosed: true,
                ..*self
            },
        )
    }

    #[inline]
    pub(super) fn restore_enclosure(&mut self, outer: Self) {
        *self = Self {
            form: self.form,
            ..outer
        };
    }
}

impl Generator<'_> {
    /// Writes the operand of a prefix or postfix operator.
    #[inline]
    pub(super) fn unary_operand(&mut self, operand: ExprId, purpose: Use) -> Type {
        let outer = self.reference.exits;
        if !self.quirks.has(Quirk::BorrowOuterExits) || outer.is_enclosed {
            return self.maybe_logical(operand, purpose);
        }
        let end = self.code.label();
        let targets = Exits {
            on_true: end,
            on_false: end,
        };
        self.reference.exits = SharedExits {
            targets,
            form: Form::Value,
            is_enclosed: true,
            made_for: Some(operand),
        };
        let found = self.maybe_logical(operand, purpose);
        self.code.bind(end);
        self.reference.exits = outer;
        found
    }

    /// Writes a chain with the exits that are around it, unless it gets its own.
    pub(super) fn logical_with_shared_exits(&mut self, id: ExprId, purpose: Use) -> bool {
        let shared = self.reference.exits;
        if !shared.is_enclosed && shared.form == Form::Value {
            return false;
        }
        let is_boolean = self.chain(id, shared.form, shared.targets);
        if !shared.is_enclosed && shared.targets.on_true != Label::START {
            self.code.bind(shared.targets.on_true);
        }
        let is_own = shared.made_for == Some(id);
        match purpose {
            Use::IfTest(_) => {}
            Use::Negated if is_own => {}
            Use::Operand if is_own && is_boolean => {}
            Use::WhileTest(_) => self.quirks.note(Quirk::WhileHasNoExits, self.tree[id].span),
            _ => self
                .quirks
                .note(Quirk::BorrowOuterExits, self.tree[id].span),
        }
        true
    }

    /// The form of the operators that start from here on. A test inside an anonymous function ends
    /// the branch form of a test around it.
    #[inline]
    pub(super) fn form_from_here(&self, form: Form) -> Form {
        if self.quirks.has(Quirk::BorrowOuterExits) {
            self.reference.exits.form
        } else {
            form
        }
    }

    /// Whether a false `&&` in `left` jumps past the `||` that follows.
    #[inline]
    pub(super) fn and_skips_or(&mut self, left: ExprId) -> bool {
        if !self.quirks.has(Quirk::AndSkipsOr) {
            return false;
        }
        let mut last = left;
        while let ExprKind::Logical { op, right, .. } = self.tree[last].kind {
            if op == LogicalOp::And {
                self.quirks.note(Quirk::AndSkipsOr, self.tree[last].span);
                break;
            }
            last = right;
        }
        true
    }
}
