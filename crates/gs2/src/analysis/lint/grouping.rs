//! Operators that are mixed without parentheses, where not everyone would group them alike.

use super::Linter;
use crate::codes;
use crate::syntax::{BinaryOp, ExprId, ExprKind, Grammar, Level, PrefixOp};
use bytewright_core::{Code, Diagnostic, Span};

/// The longest text that a fix repeats.
const LONGEST_FIX: usize = 200;

impl Linter<'_> {
    pub(super) fn check_operand(&mut self, outer: BinaryOp, operand: ExprId, is_right: bool) {
        let (span, other) = (self.tree[operand].span, self.tree.grammar.other());
        let inner = match self.tree.bare(operand) {
            Some(ExprKind::Binary { op, .. }) => op,
            Some(ExprKind::InRange { .. }) if is_right => BinaryOp::In,
            Some(ExprKind::Prefix { op, .. }) if !is_right && takes_in(other, op, outer) => {
                return self.read_two_ways(
                    span,
                    format!(
                        "the operator before this is applied before `{}`",
                        outer.spelling()
                    ),
                );
            }
            _ => return,
        };
        let order = || {
            format!(
                "`{}` is applied before `{}` here",
                inner.spelling(),
                outer.spelling()
            )
        };
        if inner.expected_rank() < outer.expected_rank() + u8::from(is_right) {
            self.needs_parentheses(
                codes::MIXED_OPERATORS,
                span,
                format!("{}, unlike in C", order()),
            );
        } else if other.splits(inner, outer, is_right) {
            self.read_two_ways(span, order());
        }
    }

    pub(super) fn check_prefix_operand(&mut self, op: PrefixOp, operand: ExprId) {
        let (Some(ExprKind::Binary { op: inner, .. }), span) =
            (self.tree.bare(operand), self.tree[operand].span)
        else {
            return;
        };
        if op == PrefixOp::Text && inner.level() < Level::Sum {
            let message = format!(
                "the `@` before this turns the result of `{}` into text, not only its left operand",
                inner.spelling()
            );
            self.needs_parentheses(codes::MIXED_OPERATORS, span, message);
        } else if op == PrefixOp::Negate && inner == BinaryOp::Power {
            self.read_two_ways(span, "`^` is applied before the minus sign here".into());
        }
    }

    fn read_two_ways(&mut self, inner: Span, reading: String) {
        let cause = match self.tree.grammar {
            Grammar::Reference => {
                "the official compiler would group it otherwise, as we do in a script with GS1 text"
            }
            Grammar::Official => {
                "that is the official compiler's order, and the reference would group it otherwise"
            }
        };
        self.needs_parentheses(codes::READ_TWO_WAYS, inner, format!("{reading}; {cause}"));
    }

    fn needs_parentheses(&mut self, code: &'static Code, inner: Span, message: String) {
        let (warning, help) = (
            Diagnostic::at(code, inner, message),
            "add parentheses to show the grouping that you mean",
        );
        let text = Some(&self.text[inner.range()]).filter(|text| text.len() <= LONGEST_FIX);
        self.diagnostics
            .push(match text.and_then(|text| str::from_utf8(text).ok()) {
                Some(text) => warning.with_fix(help, inner, format!("({text})")),
                None => warning.with_help(help),
            });
    }
}

/// Whether a prefix operator would take in the operator after its operand, and so give another value.
fn takes_in(grammar: Grammar, prefix: PrefixOp, next: BinaryOp) -> bool {
    next.level() >= grammar.operand_level(prefix)
        && (prefix != PrefixOp::Negate || next == BinaryOp::Power)
}
