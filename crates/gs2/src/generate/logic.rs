//! `&&` and `||`, which jump away as soon as their result is known.

use super::code::Label;
use super::generator::Generator;
use super::{Need, Target};
use crate::bytecode::Op;
use crate::syntax::{ExprId, ExprKind, LogicalOp, Tree};

/// Where `&&` and `||` go once their result is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Exits {
    pub(super) on_true: Label,
    pub(super) on_false: Label,
}

impl Exits {
    pub(super) fn both(label: Label) -> Self {
        Self {
            on_true: label,
            on_false: label,
        }
    }
}

/// What becomes of a false operand when it jumps. A true one always stays on the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OnFalse {
    /// It stays, as the value.
    Keep,
    /// It is dropped, as in a test.
    Drop,
}

/// An operator that follows its left operand.
pub(super) struct Operator {
    pub(super) op: LogicalOp,
    pub(super) left: ExprId,
    pub(super) right: ExprId,
    /// Where the left operand goes when its result does not decide this operator's.
    pub(super) undecided: Label,
    pub(super) exits: Exits,
}

impl Operator {
    /// The jump that it makes when its left operand decides it.
    pub(super) fn jump(&self, on_false: OnFalse) -> (Op, Label) {
        match (self.op, on_false) {
            (LogicalOp::And, OnFalse::Keep) => (Op::AND, self.exits.on_false),
            (LogicalOp::And, OnFalse::Drop) => (Op::JUMP_IF_FALSE, self.exits.on_false),
            (LogicalOp::Or, _) => (Op::OR, self.exits.on_true),
        }
    }
}

impl<T: Target> Generator<'_, T> {
    pub(super) fn plain_test(&mut self, condition: ExprId, need: Need, on_false: Label) {
        if let ExprKind::Logical { .. } = self.tree[condition].kind {
            let on_true = self.code.label();
            self.short_circuit(condition, OnFalse::Drop, Exits { on_true, on_false });
            self.code.bind(on_true);
        } else {
            self.operand(condition, need);
        }
        self.code.jump(Op::JUMP_IF_FALSE, on_false);
    }

    /// Leaves the operand that decides `id`. Says whether that is sure to be 0 or 1.
    pub(super) fn deciding_operand(&mut self, id: ExprId) -> bool {
        let end = self.code.label();
        let is_boolean = self.short_circuit(id, OnFalse::Keep, Exits::both(end));
        self.code.bind(end);
        is_boolean
    }

    /// Writes operands with `&&` and `||` between them. Says whether each is sure to be 0 or 1.
    fn short_circuit(&mut self, id: ExprId, on_false: OnFalse, exits: Exits) -> bool {
        let (first, _, operators) = self.operators(id, exits);
        self.operand(first, Need::Number);
        let mut is_boolean = leaves_boolean(self.tree, first, self.code.last_op());
        for operator in operators {
            // A false value that is still on the stack must meet the `OR`, which drops it.
            let meets_jump = operator.op == LogicalOp::And || on_false == OnFalse::Keep;
            self.operator_jump(&operator, on_false, meets_jump);
            is_boolean &= self.short_circuit(operator.right, on_false, operator.exits);
        }
        is_boolean
    }

    /// Splits `a && b || c` into its first operand, the exits of that, and the operators in order.
    pub(super) fn operators(
        &mut self,
        mut id: ExprId,
        mut exits: Exits,
    ) -> (ExprId, Exits, Vec<Operator>) {
        let mut operators = Vec::new();
        while let ExprKind::Logical { op, left, right } = self.tree[id].kind {
            let undecided = self.code.label();
            operators.push(Operator {
                op,
                left,
                right,
                undecided,
                exits,
            });
            match op {
                LogicalOp::And => exits.on_true = undecided,
                LogicalOp::Or => exits.on_false = undecided,
            }
            id = left;
        }
        operators.reverse();
        (id, exits, operators)
    }

    /// Writes an operator's jump. An undecided left operand either meets it, or lands just past it.
    pub(super) fn operator_jump(
        &mut self,
        operator: &Operator,
        on_false: OnFalse,
        meets_jump: bool,
    ) {
        self.code.bind_to(
            operator.undecided,
            self.code.address() + u32::from(!meets_jump),
        );
        let (op, exit) = operator.jump(on_false);
        self.code.jump(op, exit);
    }
}

/// Whether `id`, whose code ends in `last_op`, is sure to leave 0 or 1.
pub(super) fn leaves_boolean(tree: &Tree, id: ExprId, last_op: Op) -> bool {
    last_op.is_predicate() && !matches!(tree[id].kind, ExprKind::Ternary { .. })
}
