//! Warnings about source that compiles but is probably a mistake. Each must be rare in sound scripts.

mod functions;
mod stores;

use super::Facts;
use crate::codes;
use crate::defect::Defects;
use crate::syntax::{
    BinaryOp, Expr, ExprId, ExprKind, Level, PrefixOp, StmtKind, Symbols, Tree, is_command,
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
    linter.check_repeated_elements();
    for expr in tree.exprs() {
        match expr.kind {
            ExprKind::Binary { op, left, right } => linter.check_grouping(op, left, right),
            ExprKind::Call { callee, .. } => linter.check_callee(callee),
            ExprKind::Assign {
                in_test: true,
                target,
                value,
                ..
            } => linter.assignment_in_condition(target, value, true),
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
            ExprKind::Prefix {
                op: PrefixOp::Text,
                operand,
            } => linter.check_text_operand(operand),
            _ => {}
        }
    }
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
    for &statement in &tree.top {
        if let StmtKind::If { condition, .. } = tree[statement].kind {
            linter.check_event(condition);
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
        let message = if in_test && !self.defects.are_reproduced() {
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
            ExprKind::Name(name) if is_command(self.symbols.text(name)) => return,
            ExprKind::Name(name)
                if let Some(keyword) = suggest::nearest(
                    self.symbols.text(name),
                    [&b"return"[..], b"break", b"continue"],
                )
                .map(excerpt) =>
            {
                warning().with_fix(format!("did you mean `{keyword}`?"), span, keyword)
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

    fn check_grouping(&mut self, op: BinaryOp, left: ExprId, right: ExprId) {
        for (operand, is_right) in [(left, false), (right, true)] {
            if let Expr {
                kind: ExprKind::Binary { op: inner, .. },
                span,
            } = self.tree[operand]
                && !self.tree.is_parenthesized(operand)
                && inner.expected_rank() < op.expected_rank() + u8::from(is_right)
            {
                self.mixed(
                    span,
                    format!(
                        "`{}` is applied before `{}` here, unlike in C",
                        inner.spelling(),
                        op.spelling()
                    ),
                );
            }
        }
    }

    fn check_text_operand(&mut self, operand: ExprId) {
        if let Expr {
            kind: ExprKind::Binary { op, .. },
            span,
        } = self.tree[operand]
            && op.level() < Level::Sum
            && !self.tree.is_parenthesized(operand)
        {
            self.mixed(span, format!("the `@` before this turns the result of `{}` into text, not only its left operand", op.spelling()));
        }
    }

    fn mixed(&mut self, inner: Span, message: String) {
        let warning = Diagnostic::at(codes::MIXED_OPERATORS, inner, message);
        let help = "add parentheses to show the grouping that you mean";
        self.diagnostics.push(
            match str::from_utf8(&self.text[inner.range()][..inner.range().len().min(200)]) {
                Ok(text) if text.len() == inner.range().len() => {
                    warning.with_fix(help, inner, format!("({text})"))
                }
                _ => warning.with_help(help),
            },
        );
    }

    /// Official bytecode has a mask of the events that top-level code tests. Its bits are not known.
    fn check_event(&mut self, condition: ExprId) {
        let mut pending = vec![condition];
        while let Some(id) = pending.pop() {
            match self.tree[id].kind {
                ExprKind::Logical { left, right, .. } => pending.extend([right, left]),
                ExprKind::Name(name) if let Some(handler) = handler_of(self.symbols.text(name)) => {
                    let message = format!(
                        "`{}` is a GS1 event, and the compiled script may never be run for it",
                        excerpt(self.symbols.text(name))
                    );
                    let warning = Diagnostic::at(codes::GS1_EVENT, self.tree[id].span, message);
                    return self.diagnostics.push(warning.with_help(format!(
                        "move the code into `function {handler}() {{ ... }}`"
                    )));
                }
                _ => {}
            }
        }
    }
}

/// The GS2 function that handles a GS1 event.
fn handler_of(event: &[u8]) -> Option<&'static str> {
    Some(match event {
        b"created" => "onCreated",
        b"timeout" => "onTimeout",
        b"playerenters" => "onPlayerEnters",
        b"playerleaves" => "onPlayerLeaves",
        b"playerchats" => "onPlayerChats",
        b"playerdies" => "onPlayerDies",
        b"playertouchsme" | b"playertouchesme" => "onPlayerTouchsMe",
        b"playertouchsother" | b"playertouchesother" => "onPlayerTouchsOther",
        b"playerhurt" | b"playerhurted" => "onPlayerHurt",
        b"washit" => "onWasHit",
        b"wasshot" | b"wasshooted" => "onWasShot",
        b"waspelt" => "onWasPelt",
        b"wasthrown" => "onWasThrown",
        b"exploded" => "onExploded",
        b"weaponfired" => "onWeaponFired",
        b"keypressed" => "onKeyPressed",
        b"mousedown" => "onMouseDown",
        b"mouseup" => "onMouseUp",
        _ => return None,
    })
}
