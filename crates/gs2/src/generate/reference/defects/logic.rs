//! The reference's `&&` and `||`.
//!
//! They get exits of their own only as a value outside every test and every unary or logical
//! operator. Any others take the exits that the constructs around them have set, however much lies
//! in between.

use super::Writer;
use crate::bytecode::Op;
use crate::defect::Defect;
use crate::generate::Need;
use crate::generate::logic::{Exits, OnFalse, leaves_boolean};
use crate::syntax::{ExprId, ExprKind, LogicalOp, PrefixOp, StmtId};

#[derive(Clone, Copy)]
pub(super) struct SharedExits {
    /// `None` stands for the start of the script.
    exits: Option<Exits>,
    on_false: OnFalse,
    /// Whether this is anywhere inside an operand of a logical, prefix or postfix operator.
    is_enclosed: bool,
    /// The operand that `exits` were made for, if they belong to a unary operator.
    made_for: Option<ExprId>,
}

impl Default for SharedExits {
    fn default() -> Self {
        Self {
            exits: None,
            on_false: OnFalse::Keep,
            is_enclosed: false,
            made_for: None,
        }
    }
}

/// What the result of `&&` or `||` is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    IfTest,
    WhileTest,
    /// The operand of `!`.
    Negated,
    /// The operand of another prefix operator.
    Operand,
    Value,
}

impl Writer<'_, '_> {
    /// Writes something in which `&&` and `||` lead to these exits.
    pub(super) fn leading_to(&mut self, exits: Exits, write: impl FnOnce(&mut Self)) {
        let outer = self.target.shared.exits.replace(exits);
        write(self);
        self.target.shared.exits = outer;
    }

    /// The exits of an `if` hold in its first branch too.
    pub(super) fn if_with_shared_exits(&mut self, id: StmtId) {
        self.branches(id, |writer, condition, then, on_false| {
            let on_true = writer.code.label();
            writer.leading_to(Exits { on_true, on_false }, |writer| {
                writer.test_with_shared_exits(condition, Need::Condition, Use::IfTest);
                writer.code.bind(on_true);
                writer.code.jump(Op::JUMP_IF_FALSE, on_false);
                writer.statement(then);
            });
        });
    }

    pub(super) fn test_with_shared_exits(&mut self, condition: ExprId, need: Need, purpose: Use) {
        self.target.shared.on_false = OnFalse::Drop;
        self.used_as(condition, purpose);
        self.target.shared.on_false = OnFalse::Keep;
        self.convert(condition, need);
    }

    pub(super) fn choices_with_shared_exits(&mut self, id: ExprId, arm: fn(&mut Self, ExprId)) {
        let outer = self.target.shared.exits;
        self.choices(id, |writer, id, exits| {
            writer.target.shared.exits = Some(exits);
            arm(writer, id);
        });
        self.target.shared.exits = outer;
    }

    pub(super) fn prefix_with_shared_exits(&mut self, op: PrefixOp, operand: ExprId) {
        self.unary_operand(
            operand,
            if op == PrefixOp::Not {
                Use::Negated
            } else {
                Use::Operand
            },
        );
        self.apply_prefix(op, operand);
    }

    /// Only the outermost unary operator gives its operand exits.
    pub(super) fn unary_operand(&mut self, operand: ExprId, purpose: Use) {
        let outer = self.target.shared;
        if outer.is_enclosed {
            return self.used_as(operand, purpose);
        }
        let end = self.code.label();
        self.target.shared = SharedExits {
            exits: Some(Exits::both(end)),
            on_false: OnFalse::Keep,
            is_enclosed: true,
            made_for: Some(operand),
        };
        self.used_as(operand, purpose);
        self.code.bind(end);
        self.target.shared = outer;
    }

    fn used_as(&mut self, id: ExprId, purpose: Use) {
        match self.tree[id].kind {
            ExprKind::Logical { .. } => self.logical(id, purpose),
            _ => self.expression(id),
        }
    }

    pub(super) fn logical(&mut self, id: ExprId, purpose: Use) {
        let shared = self.target.shared;
        if !shared.is_enclosed && shared.on_false == OnFalse::Keep {
            let end = self.code.label();
            self.enclosed_operands(id, Exits::both(end));
            self.code.bind(end);
            return self.code.op(Op::TO_BOOLEAN);
        }
        let exits = shared
            .exits
            .unwrap_or_else(|| Exits::both(self.code.label_at(0)));
        let is_boolean = self.enclosed_operands(id, exits);
        if !shared.is_enclosed && shared.exits.is_some() {
            self.code.bind(exits.on_true);
        }
        let is_own = shared.made_for == Some(id);
        match purpose {
            Use::IfTest => {}
            Use::Negated if is_own => {}
            Use::Operand if is_own && is_boolean => {}
            Use::WhileTest => self.note(Defect::WhileHasNoExits, self.tree[id].span),
            _ => self.note(Defect::BorrowOuterExits, self.tree[id].span),
        }
    }

    /// Writes operands with `&&` and `||` between them. Says whether each is sure to be 0 or 1.
    fn enclosed_operands(&mut self, id: ExprId, exits: Exits) -> bool {
        let outer = self.target.shared;
        let (first, first_exits, operators) = self.operators(id, exits);
        self.target.shared = SharedExits {
            exits: Some(first_exits),
            is_enclosed: true,
            ..outer
        };
        self.operand(first, Need::Number);
        // A test inside an anonymous function there has ended the test around it.
        self.target.shared = SharedExits {
            on_false: self.target.shared.on_false,
            ..outer
        };
        let mut is_boolean = leaves_boolean(self.tree, first, self.code.last_op());
        for operator in operators {
            if operator.op == LogicalOp::Or && outer.on_false == OnFalse::Keep {
                self.note_and_before_or(operator.left);
            }
            self.operator_jump(&operator, outer.on_false, operator.op == LogicalOp::And);
            is_boolean &= self.enclosed_operands(operator.right, operator.exits);
        }
        is_boolean
    }

    /// A false `&&` at the end of `left` jumps past the `||` that should drop its value.
    fn note_and_before_or(&mut self, mut left: ExprId) {
        while let ExprKind::Logical { op, right, .. } = self.tree[left].kind {
            if op == LogicalOp::And {
                return self.note(Defect::AndSkipsOr, self.tree[left].span);
            }
            left = right;
        }
    }
}
