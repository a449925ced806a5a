//! `if`, `?:` and `switch`.

use super::code::Label;
use super::exits::Construct;
use super::generator::Generator;
use super::logic::Exits;
use super::{Need, Target};
use crate::bytecode::Op;
use crate::syntax::{CaseGroup, CaseLabel, ExprId, ExprKind, StmtId, StmtKind, Symbol};
use bytewright_core::Span;

/// A `switch` whose bodies have been written.
pub(super) struct Switch {
    label: Option<Symbol>,
    span: Span,
    /// Where the selector and the tests come.
    dispatch: Label,
    pub(super) exit: Label,
    /// The start of each group's statements.
    pub(super) entries: Vec<Label>,
}

impl<T: Target> Generator<'_, T> {
    pub(super) fn if_statement(&mut self, id: StmtId) {
        self.branches(id, |generator, condition, then, on_false| {
            T::test(generator, condition, Need::Condition, on_false);
            generator.statement(then);
        });
    }

    /// Writes `if … else if … else …`, with each test and its statement written by `branch`.
    pub(super) fn branches(
        &mut self,
        mut id: StmtId,
        branch: impl Fn(&mut Self, ExprId, StmtId, Label),
    ) {
        let end = self.code.label();
        while let StmtKind::If {
            condition,
            then,
            otherwise,
        } = self.tree[id].kind
        {
            self.mark(self.tree[id].span);
            let Some(otherwise) =
                otherwise.filter(|&otherwise| self.tree[otherwise].kind != StmtKind::Empty)
            else {
                branch(self, condition, then, end);
                return self.code.bind(end);
            };
            let next = self.code.label();
            branch(self, condition, then, next);
            self.code.jump(Op::JUMP, end);
            self.code.bind(next);
            id = otherwise;
        }
        self.statement(id);
        self.code.bind(end);
    }

    /// Writes the rest of `a ? b : c ? d : e` after `a`. Each arm is written by `arm`, which is
    /// told where the latest test leads: to the end of it all, or to the next arm.
    pub(super) fn choices(&mut self, mut id: ExprId, arm: impl Fn(&mut Self, ExprId, Exits)) {
        let mut exits = Exits::both(self.code.label());
        while let ExprKind::Ternary {
            condition,
            then,
            otherwise,
        } = self.tree[id].kind
        {
            self.convert(condition, Need::Condition);
            exits.on_false = self.code.label();
            self.code.jump(Op::JUMP_IF_FALSE, exits.on_false);
            arm(self, then, exits);
            self.code.jump(Op::JUMP, exits.on_true);
            self.code.bind(exits.on_false);
            if let ExprKind::Ternary { condition, .. } = self.tree[otherwise].kind {
                self.expression(condition);
            }
            id = otherwise;
        }
        arm(self, id, exits);
        self.code.bind(exits.on_true);
    }

    /// The bodies come first, and then the tests that jump back to them.
    pub(super) fn switch(
        &mut self,
        selector: ExprId,
        groups: &[CaseGroup],
        label: Option<Symbol>,
        span: Span,
    ) {
        let switch = self.case_bodies(groups, label, span);
        if groups
            .last()
            .is_some_and(|last| self.tree.can_all_complete(last.body))
        {
            self.code.jump(Op::JUMP, switch.exit);
        }
        // `default` must not hide a later case. Among the last group's labels it hides nothing.
        let mut tests = self.case_tests(groups, &switch);
        let last_group = tests.len() - groups.last().map_or(0, |last| last.labels.len());
        if let Some(first) = tests[..last_group]
            .iter()
            .position(|(label, _)| label.value.is_none())
        {
            let default = tests[first];
            tests.retain(|(label, _)| label.value.is_some());
            tests.push(default);
        }
        self.dispatch(selector, &tests, &switch);
    }

    pub(super) fn case_bodies(
        &mut self,
        groups: &[CaseGroup],
        label: Option<Symbol>,
        span: Span,
    ) -> Switch {
        let (dispatch, exit) = (self.code.label(), self.code.label());
        self.code.jump(Op::JUMP, dispatch);
        let mut entries = Vec::with_capacity(groups.len());
        for group in groups {
            let case = self.code.here();
            entries.push(case);
            self.within(label, Construct::Switch { exit, case }, |generator| {
                generator.statements(&generator.tree[group.body])
            });
        }
        self.mark(span);
        Switch {
            label,
            span,
            dispatch,
            exit,
            entries,
        }
    }

    /// Each label with the place that it leads to. Stacked labels come last to first.
    pub(super) fn case_tests(
        &self,
        groups: &[CaseGroup],
        switch: &Switch,
    ) -> Vec<(CaseLabel, Label)> {
        let stacks = groups.iter().zip(&switch.entries);
        let tests = stacks.flat_map(|(group, &entry)| {
            self.tree[group.labels]
                .iter()
                .rev()
                .map(move |&label| (label, entry))
        });
        tests.collect()
    }

    pub(super) fn dispatch(
        &mut self,
        selector: ExprId,
        tests: &[(CaseLabel, Label)],
        switch: &Switch,
    ) {
        self.code.bind(switch.dispatch);
        let case = switch.entries.last().copied().unwrap_or(switch.dispatch);
        self.within(
            switch.label,
            Construct::Switch {
                exit: switch.exit,
                case,
            },
            |generator| {
                generator.expression(selector);
                for &(label, entry) in tests {
                    generator.case_test(label, entry);
                }
            },
        );
        self.code.bind(switch.exit);
        self.mark(switch.span);
        self.code.op(Op::POP);
    }

    fn case_test(&mut self, label: CaseLabel, entry: Label) {
        self.mark(label.span);
        let Some(value) = label.value else {
            return self.code.narrow_jump(Op::JUMP, entry);
        };
        self.code.op(Op::COPY);
        self.expression(value);
        self.code.op(Op::EQUAL);
        self.code.narrow_jump(Op::JUMP_IF_TRUE, entry);
    }
}
