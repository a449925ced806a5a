//! `&&` and `||`.

use super::emitter::Label;
use super::generator::Generator;
use super::types::{Type, is_predicate};
use crate::bytecode::Op;
use crate::quirk::Quirk;
use crate::syntax::{ExprId, ExprKind, LogicalOp};

/// Where a chain goes once its result is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Exits {
    /// Reached with the deciding value on the stack.
    pub(super) on_true: Label,
    /// Reached with it too, except in [`Form::Branch`].
    pub(super) on_false: Label,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    #[default]
    Value,
    /// In a test, where a false operand is dropped as it jumps.
    Branch,
}

/// What a chain's result is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Use {
    IfTest(Exits),
    WhileTest(Exits),
    /// The operand of `!`, which needs no 1 in place of another true value.
    Negated,
    /// The operand of another prefix operator.
    Operand,
    Value,
}

/// An operator whose left operand is being written.
pub(super) struct PendingOperator {
    id: ExprId,
    /// Where its left operand goes when that does not decide it.
    middle: Label,
    exits: Exits,
}

impl Generator<'_> {
    /// Writes an expression that may be a chain.
    #[inline]
    pub(super) fn maybe_logical(&mut self, id: ExprId, purpose: Use) -> Type {
        match self.tree[id].kind {
            ExprKind::Logical { .. } => self.logical(id, purpose),
            _ => self.expression(id),
        }
    }

    /// Writes a whole chain, of which `id` is the outermost operator.
    #[inline(never)]
    pub(super) fn logical(&mut self, id: ExprId, purpose: Use) -> Type {
        if self.quirks.has(Quirk::BorrowOuterExits) && self.logical_with_shared_exits(id, purpose) {
            return Type::Number;
        }
        if let Use::IfTest(exits) | Use::WhileTest(exits) = purpose {
            self.chain(id, Form::Branch, exits);
            return Type::Number;
        }
        let end = self.code.label();
        let is_boolean = self.chain(
            id,
            Form::Value,
            Exits {
                on_true: end,
                on_false: end,
            },
        );
        self.code.bind(end);
        if purpose == Use::Value || (purpose == Use::Operand && !is_boolean) {
            self.code.op(Op::TO_BOOLEAN);
        }
        Type::Number
    }

    /// Writes an operand of a chain, or a chain. Says whether every operand in it leaves 0 or 1.
    pub(super) fn chain(&mut self, mut id: ExprId, form: Form, mut exits: Exits) -> bool {
        let (tree, base) = (self.tree, self.pending_operators.len());
        while let ExprKind::Logical { op, left, .. } = tree[id].kind {
            let middle = self.code.label();
            self.pending_operators
                .push(PendingOperator { id, middle, exits });
            match op {
                LogicalOp::And => exits.on_true = middle,
                LogicalOp::Or => exits.on_false = middle,
            }
            id = left;
        }
        let outer = self.reference.exits.enclose(exits);
        self.number(id);
        self.reference.exits.restore_enclosure(outer);
        let mut is_boolean =
            is_predicate(self.code.last_op()) && !matches!(tree[id].kind, ExprKind::Ternary { .. });
        while self.pending_operators.len() > base
            && let Some(PendingOperator { id, middle, exits }) = self.pending_operators.pop()
            && let ExprKind::Logical { op, left, right } = tree[id].kind
        {
            // A false value that is still on the stack must meet the `OR`, which drops it.
            let meets_operator =
                op == LogicalOp::And || (form == Form::Value && !self.and_skips_or(left));
            if meets_operator {
                self.code.bind(middle);
            }
            match (op, form) {
                (LogicalOp::And, Form::Value) => self.code.jump(Op::AND, exits.on_false),
                (LogicalOp::And, Form::Branch) => self.code.jump(Op::JUMP_IF_FALSE, exits.on_false),
                (LogicalOp::Or, _) => self.code.jump(Op::OR, exits.on_true),
            }
            if !meets_operator {
                self.code.bind(middle);
            }
            is_boolean &= self.chain(right, self.form_from_here(form), exits);
        }
        is_boolean
    }
}
