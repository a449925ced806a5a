//! Code that means something else than it seems to, mostly by habit from another language.

use super::Checker;
use crate::analysis::Literal;
use crate::analysis::mentions::{Access, Mention, Owner};
use crate::bytecode::Op;
use crate::codes;
use crate::server::Fact;
use crate::syntax::{BinaryOp, CaseGroup, ExprId, ExprKind, Level, PrefixOp, StmtId, StmtKind};
use bytewright_core::escape::excerpt;
use bytewright_core::{Diagnostic, Span};
use std::collections::{BTreeMap, BTreeSet};

impl Checker<'_> {
    pub(super) fn check_slips(&mut self) {
        let tree = &self.part.tree;
        for expr in tree.exprs() {
            match expr.kind {
                ExprKind::Binary {
                    op: BinaryOp::Add,
                    left,
                    right,
                } => self.check_addition(left, right),
                ExprKind::Assign {
                    op: Some(BinaryOp::Add),
                    target,
                    value,
                    ..
                } => self.check_addition(target, value),
                ExprKind::Binary { op, left, right } if op.level() == Level::Bits => {
                    self.check_mask(op, left, right)
                }
                ExprKind::Call { callee, arguments }
                    if self
                        .part
                        .facts
                        .callee(tree, callee)
                        .builtin
                        .is_some_and(|it| it.op == Op::FORMAT)
                        && let [pattern, values @ ..] = &tree[arguments] =>
                {
                    self.check_format(*pattern, values.len())
                }
                _ => {}
            }
        }
        for stmt in tree.stmts() {
            match stmt.kind {
                StmtKind::Expr(expr) => self.check_dropped_result(expr),
                StmtKind::Block(statements) => self.check_reachable(&tree[statements]),
                StmtKind::Switch { groups, .. } => {
                    self.check_cases(&tree[groups]);
                    tree[groups]
                        .iter()
                        .for_each(|group| self.check_reachable(&tree[group.body]));
                }
                _ => {}
            }
        }
        self.check_reachable(&tree.top);
        self.check_uncalled_methods();
    }

    pub(super) fn literal(&self, id: ExprId) -> Option<Literal> {
        let part = self.part;
        match part.tree[id].kind {
            _ if let Some(constant) = part.facts.constant(id) => Some(constant.value),
            ExprKind::String(text) => Some(Literal::String(text)),
            ExprKind::Name(name) => part.facts.keyword(name).map(Literal::Keyword),
            _ => Literal::of_number(&part.tree, &part.symbols, id),
        }
    }

    fn check_addition(&mut self, left: ExprId, right: ExprId) {
        let tree = &self.part.tree;
        let is_words = |id| {
            let Some(Literal::String(text)) = self.literal(id) else {
                return false;
            };
            let text = self.part.text(text);
            !text.is_empty()
                && !str::from_utf8(text)
                    .is_ok_and(|text| text.trim().parse::<f64>().is_ok_and(f64::is_finite))
        };
        let Some(text) = [left, right].into_iter().find(|&id| is_words(id)) else {
            return;
        };
        let (start, end) = (
            tree[left].span.end as usize,
            tree[right].span.start as usize,
        );
        let between = self.text.get(start..end).unwrap_or_default();
        let message = "`+` adds numbers, and takes this text for 0";
        let (warning, help) = (
            Diagnostic::at(codes::TEXT_ADDITION, tree[text].span, message),
            "to join texts, write `@`",
        );
        self.diagnostics.push(match between.trim_ascii() {
            [b'+'] | [b'+', b'='] => {
                let sign = end - between.trim_ascii_start().len();
                warning.with_fix(help, Span::new(sign, sign + 1), "@")
            }
            _ => warning.with_help(help),
        });
    }

    /// `flags & F == F` is `flags & (F == F)`.
    fn check_mask(&mut self, op: BinaryOp, left: ExprId, right: ExprId) {
        let tree = &self.part.tree;
        let is_truth = |id: ExprId| match tree[id].kind {
            ExprKind::Binary { op, .. } => matches!(
                op.level(),
                Level::Less | Level::Greater | Level::Equality | Level::Bits
            ),
            ExprKind::Prefix { op, .. } => op == PrefixOp::Not,
            kind => matches!(
                kind,
                ExprKind::Logical { .. } | ExprKind::InRange { .. } | ExprKind::Call { .. }
            ),
        };
        let compared = |id| match tree.bare(id) {
            Some(ExprKind::Binary { op, left, right })
                if matches!(op.level(), Level::Less | Level::Greater | Level::Equality) =>
            {
                Some((op, left, right))
            }
            _ => None,
        };
        let (comparison, span, mask) = match (compared(left), compared(right)) {
            (None, Some((comparison, mask, _))) => {
                (comparison, tree[left].span.to(tree[mask].span), mask)
            }
            (Some((comparison, _, _)), None) => {
                (comparison, tree[left].span.to(tree[right].span), right)
            }
            _ => return,
        };
        let other = if mask == right { right } else { left };
        // With a variable for a mask, `&` may well stand for `&&`.
        let is_repeated = compared(right).is_some_and(|(_, a, b)| {
            self.text[tree[a].span.range()] == self.text[tree[b].span.range()]
        });
        let is_mask = self.literal(mask).is_some()
            || is_repeated
            || !(is_truth(other) || tree.has_gs1)
                && compared(right).is_some_and(|(_, _, b)| {
                    tree[b].kind == ExprKind::Integer(0) && self.is_in_capitals(mask)
                });
        if !is_mask {
            return;
        }
        let message = format!(
            "`{}` is applied before `{}` here",
            comparison.spelling(),
            op.spelling()
        );
        let (warning, help) = (
            Diagnostic::at(codes::COMPARISON_IN_MASK, span, message),
            "put the bit operation in parentheses",
        );
        self.diagnostics
            .push(match str::from_utf8(&self.text[span.range()]) {
                Ok(text) if mask != right && text.len() < 200 => {
                    warning.with_fix(help, span, format!("({text})"))
                }
                _ => warning.with_help(help),
            });
    }

    fn is_in_capitals(&self, id: ExprId) -> bool {
        let text = &self.text[self.part.tree[id].span.range()];
        text.last().is_some_and(u8::is_ascii_uppercase)
    }

    fn check_cases(&mut self, groups: &[CaseGroup]) {
        let mut first_of = BTreeMap::new();
        for label in groups
            .iter()
            .flat_map(|group| &self.part.tree[group.labels])
        {
            let value = match label.value.map(|value| self.literal(value)) {
                None => None,
                // Texts are compared whatever their letter case.
                Some(Some(Literal::String(text))) => {
                    Some([b"\"", &self.part.text(text).to_ascii_lowercase()[..]].concat())
                }
                Some(Some(Literal::Integer(number))) => Some(number.to_string().into()),
                Some(Some(Literal::Decimal { text, is_negated }))
                    if let Some(number) = decimal(self.part.text(text)) =>
                {
                    Some(
                        (if is_negated { -number } else { number })
                            .to_string()
                            .into(),
                    )
                }
                Some(Some(other)) => Some(format!("{other:?}").into()),
                Some(None) => continue,
            };
            let first = *first_of.entry(value).or_insert(label.span);
            if first != label.span {
                let message = format!(
                    "`{}` is never reached, as an earlier label has the same value",
                    excerpt(&self.text[label.span.range()])
                );
                self.diagnostics.push(
                    Diagnostic::at(codes::DUPLICATE_CASE, label.span, message)
                        .with_related(first, "this one is taken"),
                );
            }
        }
    }

    fn check_reachable(&mut self, statements: &[StmtId]) {
        let tree = &self.part.tree;
        let leaves = |&id: &StmtId| {
            matches!(
                tree[id].kind,
                StmtKind::Return(_)
                    | StmtKind::Break(_)
                    | StmtKind::Continue(_)
                    | StmtKind::If { .. }
            ) && !tree.can_complete(id)
        };
        let Some(exit) = statements.iter().position(leaves) else {
            return;
        };
        // A second jump, as in `return; break;`, is a harmless habit.
        let matters = |&&id: &&StmtId| {
            !matches!(
                tree[id].kind,
                StmtKind::Empty
                    | StmtKind::Function(_)
                    | StmtKind::Const { .. }
                    | StmtKind::Enum { .. }
                    | StmtKind::Break(_)
                    | StmtKind::Continue(_)
                    | StmtKind::Return(None)
            )
        };
        if let Some(&next) = statements[exit + 1..].iter().find(matters) {
            let first_line = |id: StmtId| {
                let span = tree[id].span;
                let end = memchr::memchr2(b'\n', b'\r', &self.text[span.range()])
                    .map_or(span.end, |length| span.start + length as u32);
                Span { end, ..span }
            };
            let warning = Diagnostic::at(
                codes::UNREACHABLE_CODE,
                first_line(next),
                "this code never runs",
            );
            self.diagnostics.push(warning.with_related(
                first_line(statements[exit]),
                "the block is always left here",
            ));
        }
    }

    /// `text.trim();` leaves the text as it is.
    fn check_dropped_result(&mut self, id: ExprId) {
        let tree = &self.part.tree;
        if let ExprKind::Call { callee, .. } = tree[id].kind
            && let Some(builtin) = self.part.facts.callee(tree, callee).builtin
            && builtin.is_pure()
            && builtin.op != Op::MAKE_VAR
        {
            let message = format!(
                "`{}` only gives a result, and that is not used",
                builtin.name
            );
            self.diagnostics
                .push(Diagnostic::at(codes::NO_EFFECT, tree[id].span, message));
        }
    }

    fn check_uncalled_methods(&mut self) {
        // An object that is loaded from a file, or a row of a database, may have any members.
        let object_of = |mention: &Mention| {
            let before = &self.text[..mention.span.start as usize];
            let mut words = before.rsplit(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
            words.nth(1).unwrap_or_default()
        };
        let loads = self.part.mentions.iter().filter(|it| {
            it.is_written
                && matches!(
                    self.key(it),
                    b"loadvars" | b"loadvarsfromarray" | b"loadini"
                )
        });
        let loaded = BTreeSet::from_iter(loads.map(object_of));
        let has_rows =
            self.own.has(Fact::Called, b"requestsql") || self.own.has(Fact::Called, b"requestsql2");
        for mention in self
            .part
            .mentions
            .iter()
            .filter(|it| it.is_written && it.access().is_some_and(Access::reads))
        {
            let key = self.key(mention);
            let has_receiver = matches!(mention.owner, Owner::Variable(_) | Owner::Other);
            let is_method = key == b"length"
                || (key == b"size" && !has_rows && !loaded.contains(object_of(mention)));
            let is_field =
                || self.own.has(Fact::Set, key) || self.script_of(mention.owner).is_some();
            if has_receiver && is_method && !is_field() {
                let message = format!(
                    "without `()`, this reads a member `{}`, which is 0",
                    self.quote(mention)
                );
                let warning = Diagnostic::at(codes::UNCALLED_METHOD, mention.span, message);
                let help = "an array has `size()`, and a text has `length()`";
                self.diagnostics
                    .push(warning.with_fix(help, Span::gap(mention.span.end), "()"));
            }
        }
    }
}

fn decimal(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.parse().ok()
}
