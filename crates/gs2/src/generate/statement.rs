//! Statements.

use super::Target;
use super::exits::{Construct, Exit};
use super::generator::Generator;
use crate::bytecode::Op;
use crate::syntax::{ExprId, ExprKind, List, PrefixOp, StmtId, StmtKind, Symbol};

impl<T: Target> Generator<'_, T> {
    pub(super) fn statements(&mut self, statements: &[StmtId]) {
        for &id in statements {
            self.statement(id);
        }
    }

    pub(super) fn statement(&mut self, id: StmtId) {
        if self.has_room() {
            self.mark(self.tree[id].span);
            T::statement(self, id, None);
        }
    }

    /// `label` is the name that stands before a loop or a `switch`.
    pub(super) fn plain_statement(&mut self, id: StmtId, label: Option<Symbol>) {
        let (tree, span) = (self.tree, self.tree[id].span);
        match tree[id].kind {
            StmtKind::Expr(expr) => T::effect(self, expr),
            StmtKind::Sequence(items) => self.effects(items),
            StmtKind::Block(statements) => self.statements(&tree[statements]),
            StmtKind::If { .. } => self.if_statement(id),
            StmtKind::Switch { selector, groups } => {
                self.switch(selector, &tree[groups], label, span)
            }
            StmtKind::While { condition, body } => self.while_loop(condition, body, label, span),
            StmtKind::DoWhile { body, condition } => self.do_loop(body, condition, label),
            StmtKind::For {
                init,
                condition,
                step,
                body,
            } => {
                self.effects(init);
                self.for_loop(condition, step, body, label, span);
            }
            StmtKind::ForEach {
                variable,
                collection,
                body,
            } => {
                self.for_each(variable, collection, body, label, span);
                self.drop_values(Construct::FOR_EACH_VALUES);
            }
            StmtKind::With { object, body } => {
                self.expression(object);
                self.scope(Construct::With, body, span);
            }
            StmtKind::NewBlock {
                class,
                arguments,
                body,
            } => {
                self.object_name(arguments, span.to(tree[class].span));
                self.new_block(class, body, span);
            }
            StmtKind::Labelled { label, body } => T::statement(self, body, Some(label.symbol)),
            StmtKind::Break(label) => self.leave(Exit::Break, label, span),
            StmtKind::Continue(label) => self.leave(Exit::Continue, label, span),
            StmtKind::Return(value) => self.return_statement(value),
            StmtKind::Function(function) => self.function(function),
            StmtKind::Empty | StmtKind::Error | StmtKind::Const { .. } | StmtKind::Enum { .. } => {}
        }
    }

    pub(super) fn effects(&mut self, items: List<ExprId>) {
        for &item in &self.tree[items] {
            T::effect(self, item);
        }
    }

    pub(super) fn plain_effect(&mut self, id: ExprId) {
        match self.tree[id].kind {
            ExprKind::Assign {
                op, target, value, ..
            } => self.assignment(op, target, value, self.tree[id].span),
            ExprKind::Call { callee, arguments }
                if let Some(builtin) = self.builtin_without_result(callee) =>
            {
                self.builtin_statement(id, builtin, callee, arguments);
            }
            ExprKind::Prefix {
                op: PrefixOp::Step(step),
                operand,
            }
            | ExprKind::Postfix { step, operand } => {
                self.expression(operand);
                self.code.ops(&[step.opcode(), Op::POP]);
            }
            ExprKind::Ternary { condition, .. } if self.has_arm_without_value(id) => {
                self.expression(condition);
                self.choices(id, |generator, arm, _| T::effect(generator, arm));
            }
            ExprKind::Nothing => {}
            _ => {
                self.expression(id);
                self.code.op(Op::POP);
            }
        }
    }

    /// Whether a choice is better written as two statements, because an arm of it leaves nothing.
    pub(super) fn has_arm_without_value(&self, mut id: ExprId) -> bool {
        loop {
            id = match self.tree[id].kind {
                ExprKind::Ternary {
                    then, otherwise, ..
                } if !self.has_arm_without_value(then) => otherwise,
                ExprKind::Ternary { .. } | ExprKind::Assign { .. } => return true,
                ExprKind::Call { callee, .. } => {
                    return self.builtin_without_result(callee).is_some();
                }
                _ => return false,
            };
        }
    }

    pub(super) fn drop_values(&mut self, count: usize) {
        (0..count).for_each(|_| self.code.op(Op::POP));
    }
}
