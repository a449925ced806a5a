//! The values that the reference's statements leave on the stack, and its `switch`.

use super::{Use, Writer};
use crate::bytecode::Op;
use crate::defect::Defect;
use crate::generate::exits::Construct;
use crate::syntax::{CaseGroup, ExprId, ExprKind, PrefixOp, StmtKind, Symbol, Tree};
use bytewright_core::Span;
use rustc_hash::FxHashSet;

/// The expressions that are a whole body without braces, or a whole part of a `for` heading. It
/// drops no value there, except that of a `++` or `--` that steps a `for`.
pub(super) fn unlisted(tree: &Tree) -> FxHashSet<ExprId> {
    let mut unlisted = FxHashSet::default();
    for stmt in tree.stmts() {
        let bodies = match stmt.kind {
            StmtKind::If {
                then, otherwise, ..
            } => [Some(then), otherwise],
            StmtKind::For {
                init, step, body, ..
            } => {
                if let [only] = tree[init] {
                    unlisted.insert(only);
                }
                if let [only] = tree[step]
                    && step_of(tree[only].kind).is_none()
                {
                    unlisted.insert(only);
                }
                [Some(body), None]
            }
            StmtKind::While { body, .. }
            | StmtKind::DoWhile { body, .. }
            | StmtKind::ForEach { body, .. }
            | StmtKind::With { body, .. } => [Some(body), None],
            _ => continue,
        };
        for body in bodies.into_iter().flatten() {
            if let StmtKind::Expr(expr) = tree[body].kind {
                unlisted.insert(expr);
            }
        }
    }
    unlisted
}

fn step_of(kind: ExprKind) -> Option<(Op, ExprId)> {
    match kind {
        ExprKind::Prefix {
            op: PrefixOp::Step(step),
            operand,
        }
        | ExprKind::Postfix { step, operand } => Some((step.opcode(), operand)),
        _ => None,
    }
}

impl Writer<'_, '_> {
    /// It drops only the value of a call, `++` or `--`, and only in a list of statements.
    pub(super) fn leaky_effect(&mut self, id: ExprId) {
        let (kind, is_listed) = (self.tree[id].kind, !self.target.unlisted.contains(&id));
        match kind {
            ExprKind::Assign { .. } => self.assignment_without_value(id, false),
            ExprKind::Call { callee, arguments }
                if let Some(builtin) = self.builtin_without_result(callee) =>
            {
                self.unchecked_builtin_statement(id, builtin, callee, arguments);
            }
            ExprKind::Call { .. } if is_listed => {
                self.expression(id);
                self.code.op(Op::POP);
            }
            ExprKind::Ternary { condition, .. } if self.has_arm_without_value(id) => {
                self.expression(condition);
                self.choices_with_shared_exits(id, |writer, arm| {
                    writer.target.unlisted.insert(arm);
                    writer.leaky_effect(arm);
                });
            }
            _ if is_listed && let Some((step, operand)) = step_of(kind) => {
                self.unary_operand(operand, Use::Value);
                self.code.ops(&[step, Op::POP]);
            }
            _ => {
                if is_listed {
                    self.find_calls_to_drop(id);
                }
                self.expression(id);
                self.note_leftover(Defect::LeaveStatementValue, self.tree[id].span);
            }
        }
    }

    /// Values that are left on the stack do harm only above the state of a construct.
    pub(super) fn note_leftover(&mut self, harmless: Defect, span: Span) {
        let buries = self.constructs().any(|outer| {
            matches!(
                outer.construct,
                Construct::NewBlock | Construct::ForEach { .. }
            )
        });
        self.note(
            if buries {
                Defect::LeftoverBuriesState
            } else {
                harmless
            },
            span,
        );
    }

    /// The last case runs on into the tests, and `default` is taken where it stands.
    pub(super) fn switch_as_written(
        &mut self,
        selector: ExprId,
        groups: &[CaseGroup],
        label: Option<Symbol>,
        span: Span,
    ) {
        let switch = self.case_bodies(groups, label, span);
        if let Some((last, earlier)) = groups.split_last() {
            if self.tree.can_all_complete(last.body) {
                self.note(
                    Defect::FallIntoDispatch,
                    self.tree[last.labels]
                        .last()
                        .map_or(span, |label| label.span),
                );
            }
            let tree = self.tree;
            for default in earlier
                .iter()
                .flat_map(|group| &tree[group.labels])
                .filter(|label| label.value.is_none())
            {
                self.note(Defect::DefaultHidesCases, default.span);
            }
        }
        self.dispatch(selector, &self.case_tests(groups, &switch), &switch);
    }
}
