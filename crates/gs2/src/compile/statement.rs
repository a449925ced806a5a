//! Statements.

use super::generator::Generator;
use super::jump::Construct;
use super::logic::{Exits, Form, Use};
use super::types::Type;
use crate::bytecode::Op;
use crate::quirk::Quirk;
use crate::syntax::{ExprId, ExprKind, List, PrefixOp, StmtId, StmtKind, Symbol, is_command};
use bytewright_core::Span;

/// Where a statement stands. The reference drops an unused value only in some places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Position {
    /// Directly in the file, a block or a case, or as the whole body of a function.
    Listed,
    /// The last part of a `for` heading.
    LoopStep,
    /// Anywhere else, such as an `if` without braces.
    Lone,
}

impl Generator<'_> {
    #[inline]
    pub(super) fn statement(&mut self, id: StmtId, position: Position) {
        match self.tree[id].kind {
            StmtKind::Block(statements) => {
                self.statements(&self.tree[statements], Position::Listed)
            }
            _ => self.statements(&[id], position),
        }
    }

    #[inline(never)]
    pub(super) fn statements(&mut self, statements: &[StmtId], position: Position) {
        let tree = self.tree;
        for &id in statements {
            let stmt = &tree[id];
            self.mark(stmt.span);
            match stmt.kind {
                StmtKind::Expr(expr) => self.effect(expr, position),
                StmtKind::If { .. } => self.if_chain(id),
                _ => self.other_statement(id, None),
            }
        }
    }

    #[inline(never)]
    fn other_statement(&mut self, id: StmtId, label: Option<Symbol>) {
        let span = self.tree[id].span;
        match self.tree[id].kind {
            StmtKind::Sequence(items) => self.effects(items, Position::Listed),
            StmtKind::While { condition, body } => self.while_loop(condition, body, label, span),
            StmtKind::DoWhile { body, condition } => self.do_loop(body, condition, label),
            StmtKind::For {
                init,
                condition,
                step,
                body,
            } => {
                self.effects(init, Position::Lone);
                self.for_loop(condition, step, body, label, span);
            }
            StmtKind::ForEach {
                variable,
                collection,
                body,
            } => self.for_each(variable, collection, body, label, span),
            StmtKind::Switch { selector, groups } => self.switch(selector, groups, label, span),
            StmtKind::With { object, body } => {
                self.expression(object);
                self.scope(Construct::With, body, span);
            }
            StmtKind::NewBlock {
                class,
                arguments,
                body,
            } => self.new_block(class, arguments, body, span),
            StmtKind::Labelled { label, body } => self.other_statement(body, Some(label)),
            StmtKind::Break(label) => self.leave(true, label, span),
            StmtKind::Continue(label) => self.leave(false, label, span),
            StmtKind::Return(value) => self.return_statement(value, span),
            StmtKind::Expr(_) | StmtKind::If { .. } | StmtKind::Block(_) => {
                self.statement(id, Position::Lone)
            }
            StmtKind::Empty
            | StmtKind::Const { .. }
            | StmtKind::Enum { .. }
            | StmtKind::Function(_) => {}
        }
    }

    pub(super) fn effects(&mut self, items: List<ExprId>, position: Position) {
        // The reference has no lists here, so there are no bytes of its to keep.
        let position = if items.len() > 1 {
            Position::Listed
        } else {
            position
        };
        self.tree[items]
            .iter()
            .for_each(|&item| self.effect(item, position));
    }

    /// Writes an expression for its effect, and drops its value.
    #[inline(always)]
    fn effect(&mut self, id: ExprId, position: Position) {
        match self.tree[id].kind {
            // The commonest statement has a path of its own.
            ExprKind::Assign {
                op: None,
                target,
                value,
                ..
            } if self.is_plain_store(target, value) => {
                self.expression(target);
                self.expression(value);
                self.code.op(Op::ASSIGN);
            }
            ExprKind::Assign { .. } => _ = self.assignment(id, false),
            ExprKind::Call { callee, arguments } => {
                let (first, builtin) = self.open_call(id, callee, arguments);
                first.map(|first| self.expression(first));
                let has_result = self.close_call(builtin, callee, arguments) != Type::Nothing;
                if has_result && (position == Position::Listed || !self.leaks(id)) {
                    self.code.op(Op::POP);
                }
            }
            _ => self.other_effect(id, position),
        }
    }

    #[inline(never)]
    fn other_effect(&mut self, id: ExprId, position: Position) {
        let span = self.tree[id].span;
        match self.tree[id].kind {
            ExprKind::Prefix {
                op: PrefixOp::Step(step),
                operand,
            }
            | ExprKind::Postfix { step, operand } => {
                if position == Position::Lone && self.leaks(id) {
                    self.expression(id);
                } else {
                    self.unary_operand(operand, Use::Value);
                    self.code.ops([step.opcode(), Op::POP]);
                }
            }
            ExprKind::Name(name)
                if is_command(self.symbols.text(name))
                    && self.is_variable(name)
                    && !self.quirks.apply(Quirk::CommandIsName, span) =>
            {
                self.code.op(Op::MARKER);
                self.symbol_op(Op::NAME, name);
                self.code.ops([Op::CALL, Op::POP]);
            }
            ExprKind::Ternary { condition, .. } if self.has_arm_without_value(id) => {
                let found = self.expression(condition);
                self.choices(id, found, |generator, arm| {
                    generator.effect(arm, Position::Lone);
                    Type::Nothing
                });
            }
            _ => {
                if position == Position::Listed && self.quirks.has(Quirk::PopCallInChain) {
                    self.note_calls_in_chain(id);
                }
                self.expression(id);
                if !self.leaks(id) {
                    self.code.op(Op::POP);
                }
            }
        }
    }

    /// Whether a choice is better written as two statements, because an arm of it leaves nothing.
    fn has_arm_without_value(&mut self, mut id: ExprId) -> bool {
        loop {
            id = match self.tree[id].kind {
                ExprKind::Ternary {
                    then, otherwise, ..
                } if !self.has_arm_without_value(then) => otherwise,
                ExprKind::Ternary { .. } | ExprKind::Assign { .. } => return true,
                ExprKind::Call { callee, .. } => return self.gives_nothing(callee),
                _ => return false,
            };
        }
    }

    /// The reference takes every call that is a link of a statement's chain for the whole statement.
    fn note_calls_in_chain(&mut self, mut id: ExprId) {
        let tree = self.tree;
        let mut note = |link: ExprId| {
            if matches!(tree[link].kind, ExprKind::Call { .. }) {
                self.reference.popped_calls.push(link);
            }
        };
        while let ExprKind::Member { object, .. } | ExprKind::Index { object, .. } = tree[id].kind {
            if let ExprKind::Member { member, .. } = tree[id].kind {
                note(member);
            }
            note(object);
            if tree.is_parenthesized(object) {
                break;
            }
            id = object;
        }
    }

    /// Whether to leave the unused value of `id` on the stack, as the reference does.
    #[inline]
    fn leaks(&mut self, id: ExprId) -> bool {
        self.quirks.has(Quirk::LeaveStatementValue)
            && self.leftover(Quirk::LeaveStatementValue, self.tree[id].span)
    }

    /// Applies a quirk that leaves values on the stack. That does harm only above a construct's state.
    pub(super) fn leftover(&mut self, quirk: Quirk, span: Span) -> bool {
        let mut in_function = self
            .enclosing
            .iter()
            .rev()
            .map(|outer| outer.construct)
            .take_while(|outer| !matches!(outer, Construct::Function));
        let buries = in_function.any(|outer| {
            matches!(
                outer,
                Construct::NewBlock
                    | Construct::Loop {
                        is_for_each: true,
                        ..
                    }
            )
        });
        self.quirks.apply(
            if buries {
                Quirk::LeftoverBuriesState
            } else {
                quirk
            },
            span,
        )
    }

    #[inline(never)]
    fn if_chain(&mut self, mut id: StmtId) {
        let tree = self.tree;
        let mut end = None;
        while let StmtKind::If {
            condition,
            then,
            otherwise,
        } = tree[id].kind
        {
            self.mark(tree[id].span);
            let exits = Exits {
                on_true: self.code.label(),
                on_false: self.code.label(),
            };
            let outer = self.reference.exits;
            self.reference.exits.lead_to(exits.on_true, exits.on_false);
            let found = self.test(condition, Use::IfTest(exits));
            self.convert_to_condition(found, condition);
            self.branch(exits);
            self.statement(then, Position::Lone);
            self.reference.exits.restore_targets(outer);
            let Some(otherwise) =
                otherwise.filter(|&otherwise| tree[otherwise].kind != StmtKind::Empty)
            else {
                self.code.bind(exits.on_false);
                break;
            };
            let end = *end.get_or_insert_with(|| self.code.label());
            self.code.jump(Op::JUMP, end);
            self.code.bind(exits.on_false);
            id = otherwise;
            if !matches!(tree[id].kind, StmtKind::If { .. }) {
                self.statement(id, Position::Lone);
            }
        }
        if let Some(end) = end {
            self.code.bind(end);
        }
    }

    #[inline]
    pub(super) fn test(&mut self, condition: ExprId, purpose: Use) -> Type {
        self.reference.exits.form = Form::Branch;
        let found = self.maybe_logical(condition, purpose);
        self.reference.exits.form = Form::Value;
        found
    }

    /// The jump that ends a test.
    #[inline]
    pub(super) fn branch(&mut self, exits: Exits) {
        self.code.bind(exits.on_true);
        self.code.jump(Op::JUMP_IF_FALSE, exits.on_false);
    }
}
