//! Warnings about source that compiles but is probably a mistake. Each must be rare in sound scripts.

mod functions;
mod grouping;
mod gs1;
mod stores;

pub(crate) use gs1::check_gs1;

use super::Facts;
use crate::codes;
use crate::defect::Defects;
use crate::syntax::gs1::Role;
use crate::syntax::{
    BinaryOp, Expr, ExprId, ExprKind, Grammar, Level, PrefixOp, StmtKind, Symbols, Tree,
};
use bytewright_core::escape::excerpt;
use bytewright_core::{Diagnostic, Diagnostics, Span, suggest};

pub(crate) fn check(
    text: &[u8],
    tree: &Tree,
    symbols: &Symbols,
    facts: &Facts,
    defects: &Defects,
    diagnostics: &mut Diagnostics,
) {
    let mut linter = Linter {
        text,
        tree,
        symbols,
        facts,
        defects,
        diagnostics,
    };
    linter.check_duplicate_functions();
    let mut element_stores = Vec::new();
    for (id, expr) in tree.expr_ids().zip(tree.exprs()) {
        match expr.kind {
            ExprKind::Binary { op, left, right } => {
                linter.check_operand(op, left, false);
                linter.check_operand(op, right, true);
            }
            ExprKind::Call { callee, .. } => linter.check_callee(callee),
            ExprKind::Assign {
                in_test: true,
                target,
                value,
                ..
            } => linter.assignment_in_condition(target, value, true),
            ExprKind::Assign { op, target, .. }
                if matches!(tree[target].kind, ExprKind::Index { .. }) =>
            {
                element_stores.push((id, op, target))
            }
            ExprKind::Assign { target, .. }
            | ExprKind::Postfix {
                operand: target, ..
            }
            | ExprKind::Prefix {
                op: PrefixOp::Step(_),
                operand: target,
            } => {
                linter.check_target(target);
            }
            ExprKind::Prefix { op, operand } => linter.check_prefix_operand(op, operand),
            ExprKind::InRange { value, .. } => linter.check_operand(BinaryOp::In, value, false),
            _ => {}
        }
    }
    linter.check_repeated_elements(&element_stores);
    for stmt in tree.stmts() {
        match stmt.kind {
            StmtKind::Expr(expr) => linter.check_effect(expr),
            StmtKind::If {
                then,
                otherwise: None,
                ..
            } if tree[then].kind == StmtKind::Empty => {
                let warning = Diagnostic::at(
                    codes::NO_EFFECT,
                    tree[then].span,
                    "this `;` is the whole body of the `if`",
                );
                linter.diagnostics.push(warning.with_fix(
                    "remove it, or write `{}` if that is meant",
                    tree[then].span,
                    "",
                ));
            }
            StmtKind::Sequence(items) => tree[items]
                .iter()
                .for_each(|&item| linter.check_effect(item)),
            StmtKind::For {
                condition: Some(condition),
                ..
            } => {
                if let Some(ExprKind::Assign {
                    op: None,
                    target,
                    value,
                    ..
                }) = tree.bare(condition)
                {
                    linter.assignment_in_condition(target, value, false);
                }
            }
            _ => {}
        }
    }
}

struct Linter<'a> {
    text: &'a [u8],
    tree: &'a Tree,
    symbols: &'a Symbols,
    facts: &'a Facts,
    defects: &'a Defects,
    diagnostics: &'a mut Diagnostics,
}

impl Linter<'_> {
    /// The text between two operands, without the white space around it.
    fn operator_between(&self, left: ExprId, right: ExprId) -> Span {
        let gap = Span {
            start: self.tree[left].span.end,
            end: self.tree[right].span.start,
        };
        let trimmed_start = gap.end as usize - self.text[gap.range()].trim_ascii_start().len();
        Span::new(
            trimmed_start,
            trimmed_start + self.text[gap.range()].trim_ascii().len(),
        )
    }

    fn assignment_in_condition(&mut self, target: ExprId, value: ExprId, in_test: bool) {
        let operator = self.operator_between(target, value);
        let compares = in_test && !self.defects.are_reproduced();
        if compares
            && [target, value]
                .into_iter()
                .any(|side| self.is_looser_than_comparison(side))
        {
            let message = "this `=` compares, but only after every other operator: it takes all that stands on either side";
            let warning = Diagnostic::at(codes::ASSIGNMENT_IN_CONDITION, operator, message);
            return self.diagnostics.push(warning.with_help(
                "`==` compares just its neighbours, which is most likely what is meant",
            ));
        } else if compares && self.tree.grammar == Grammar::Official {
            // That is how GS1 compares.
            return;
        }
        let message = if compares {
            "in this test `=` compares, as it does with the official compiler, and assigns nothing"
        } else {
            "this condition assigns with `=`"
        };
        let warning = Diagnostic::at(codes::ASSIGNMENT_IN_CONDITION, operator, message);
        self.diagnostics.push(warning.with_fix(
            "to compare, write `==`; to assign, use a statement of its own",
            operator,
            "==",
        ));
    }

    fn is_looser_than_comparison(&self, id: ExprId) -> bool {
        match self.tree.bare(id) {
            Some(ExprKind::Binary { op, .. }) => op.level() < Level::Sum,
            kind => matches!(
                kind,
                Some(ExprKind::Logical { .. } | ExprKind::Ternary { .. } | ExprKind::Assign { .. })
            ),
        }
    }

    fn check_callee(&mut self, callee: ExprId) {
        if let Expr {
            kind: ExprKind::Integer(_) | ExprKind::Decimal(_) | ExprKind::Array(_),
            span,
        } = self.tree[callee]
        {
            let warning = Diagnostic::at(
                codes::NOT_CALLABLE,
                span,
                "the `(` after this calls it, but it is no function",
            );
            self.diagnostics.push(warning.with_fix(
                "to end the statement here, add `;`",
                Span::gap(span.end),
                ";",
            ));
        }
    }

    fn check_effect(&mut self, id: ExprId) {
        let Expr { kind, span, .. } = self.tree[id];
        let warning = || Diagnostic::at(codes::NO_EFFECT, span, "this statement has no effect");
        self.diagnostics.push(match kind {
            // The reference's own warning is given for it.
            ExprKind::Name(name)
                if self
                    .symbols
                    .gs1_word(name)
                    .is_some_and(|id| id.word().role == Role::Command) =>
            {
                return;
            }
            ExprKind::Name(name)
                if let Some(keyword) = suggest::nearest(
                    self.symbols.text(name),
                    [&b"return"[..], b"break", b"continue"],
                )
                .map(excerpt) =>
            {
                warning().with_fix(format!("did you mean `{keyword}`?"), span, keyword)
            }
            ExprKind::Name(_) | ExprKind::Member { .. }
                if let Some(warning) = gs1::touching_command(&self.text[span.range()], span) =>
            {
                warning
            }
            ExprKind::Name(_) | ExprKind::Member { .. } => warning().with_fix(
                format!(
                    "to call it, write `{}();`",
                    excerpt(&self.text[span.range()])
                ),
                Span::gap(span.end),
                "()",
            ),
            ExprKind::Binary {
                op: BinaryOp::Equal,
                left,
                right,
            } => warning().with_fix(
                "to assign, write `=`",
                self.operator_between(left, right),
                "=",
            ),
            _ if kind.is_effect() || self.tree.any_within(id, ExprKind::is_effect) => return,
            _ => warning().with_help("use its value, or remove it"),
        });
    }
}
