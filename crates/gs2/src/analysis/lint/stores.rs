//! Stores that go nowhere, or that do their work twice.

use super::Linter;
use crate::codes;
use crate::syntax::{BinaryOp, ExprId, ExprKind, Level, PrefixOp};
use bytewright_core::escape::excerpt;
use bytewright_core::{Diagnostic, Span};
use rustc_hash::FxHashSet;
use std::cell::LazyCell;

impl Linter<'_> {
    pub(super) fn check_target(&mut self, target: ExprId) {
        let (expr, is_parenthesized) = (self.tree[target], self.tree.is_parenthesized(target));
        let help = match expr.kind {
            ExprKind::Member { .. } if self.facts.constant(target).is_some() => {
                "the member of an enum is a constant"
            }
            ExprKind::Member { .. }
            | ExprKind::Index { .. }
            | ExprKind::Call { .. }
            | ExprKind::Variable(_)
            | ExprKind::Params => return,
            ExprKind::Name(name) => match self.facts.keyword(name) {
                Some(keyword) if keyword.is_scope() => return,
                None if self.facts.constant(target).is_none() => return,
                _ => "store to a variable, a member or an element",
            },
            // These give a reference.
            ExprKind::Ternary { .. }
            | ExprKind::Assign { .. }
            | ExprKind::Prefix {
                op: PrefixOp::Step(_),
                ..
            } if is_parenthesized => return,
            ExprKind::Binary { op, .. }
                if is_parenthesized && op.level() == Level::Concatenation =>
            {
                return self.store_to_text(target);
            }
            ExprKind::Prefix {
                op: PrefixOp::Text, ..
            } if is_parenthesized => return self.store_to_text(target),
            ExprKind::Binary { .. } | ExprKind::Logical { .. } | ExprKind::Ternary { .. } => {
                "`=` binds more loosely than every other operator; to compare, write `==`"
            }
            _ => "store to a variable, a member or an element",
        };
        let message = format!(
            "`{}` is not something that can be stored to",
            excerpt(&self.text[expr.span.range()])
        );
        self.diagnostics
            .push(Diagnostic::at(codes::NOT_ASSIGNABLE, expr.span, message).with_help(help));
    }

    fn store_to_text(&mut self, target: ExprId) {
        let span = self.tree[target].span;
        let help = format!(
            "to store to the variable of that name, write `makevar{}`",
            excerpt(&self.text[span.range()])
        );
        let warning = Diagnostic::at(
            codes::NOT_ASSIGNABLE,
            span,
            "this is a text, and not the variable that it names",
        );
        self.diagnostics
            .push(warning.with_fix(help, Span::gap(span.start), "makevar"));
    }

    /// An element that is updated, or assigned and then used, is worked out again.
    pub(super) fn check_repeated_elements(
        &mut self,
        stores: &[(ExprId, Option<BinaryOp>, ExprId)],
    ) {
        if self.defects.are_reproduced() {
            return;
        }
        let tree = self.tree;
        let unused = LazyCell::new(|| FxHashSet::from_iter(tree.unused_values()));
        let has_side_effect = |kind| match kind {
            ExprKind::Call { callee, .. } => self
                .facts
                .callee(tree, callee)
                .builtin
                .is_none_or(|builtin| !builtin.is_pure()),
            kind => ExprKind::is_effect(kind),
        };
        let repeated = stores.iter().filter(|&&(id, op, target)| {
            tree.any_within(target, has_side_effect) && (op.is_some() || !unused.contains(&id))
        });
        for &(_, _, element) in repeated {
            let message = "this element is worked out more than once, side effects and all";
            let warning = Diagnostic::at(codes::EVALUATED_TWICE, tree[element].span, message);
            self.diagnostics
                .push(warning.with_help("keep the array and the index in variables first"));
        }
    }
}
