//! The statements and functions that the official compiler writes in its own way.

use super::Official;
use super::slots::Key;
use super::warnings;
use crate::bytecode::Op;
use crate::generate::exits::{Construct, Exit};
use crate::generate::generator::Generator;
use crate::generate::{Need, Target};
use crate::syntax::{
    CaseGroup, ExprId, ExprKind, FunctionId, Identifier, StmtId, StmtKind, Symbol,
};
use bytewright_core::Span;

impl Generator<'_, Official<'_>> {
    pub(super) fn official_statement(&mut self, id: StmtId, label: Option<Symbol>) {
        let (tree, span) = (self.tree, self.tree[id].span);
        match tree[id].kind {
            StmtKind::If { .. } => self.official_if(id),
            StmtKind::Switch { selector, groups } => {
                self.official_switch(selector, &tree[groups], label, span)
            }
            StmtKind::Break(label) => self.official_leave(Exit::Break, label, span),
            StmtKind::Continue(label) => self.official_leave(Exit::Continue, label, span),
            StmtKind::Return(value) => {
                if self.constructs().any(|outer| outer.construct.is_scope()) {
                    self.report(warnings::open_scope(span));
                }
                self.result(value);
                self.code.op(Op::RETURN);
            }
            _ => self.plain_statement(id, label),
        }
    }

    pub(super) fn official_effect(&mut self, id: ExprId) {
        let live = &self.target.live;
        match self.tree[id].kind {
            ExprKind::Call { callee, arguments }
                if let Some(builtin) = live.builtin(callee).filter(|_| live.vanishes(id)) =>
            {
                self.check_argument_count(builtin, arguments.len(), self.tree[id].span);
            }
            _ if live.vanishes(id) => {}
            ExprKind::Ternary { .. } if self.has_arm_that_is_only_a_statement(id) => {
                self.official_ternary(id, Self::official_effect)
            }
            ExprKind::Call { callee, .. } if live.builtin(callee).is_some() => {
                self.plain_effect(id)
            }
            ExprKind::Call { .. } | ExprKind::Ternary { .. } => {
                self.expression(id);
                self.code.op(Op::POP);
            }
            _ => self.plain_effect(id),
        }
    }

    fn has_arm_that_is_only_a_statement(&self, id: ExprId) -> bool {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            match self.tree[id].kind {
                ExprKind::Ternary {
                    then, otherwise, ..
                } => pending.extend([then, otherwise]),
                ExprKind::Call { callee, .. } if self.builtin_without_result(callee).is_some() => {
                    return true;
                }
                _ => {}
            }
        }
        false
    }

    /// Writes `if … else if … else …` without the branches that are dead or empty.
    fn official_if(&mut self, id: StmtId) {
        let (end, mut rest) = (self.code.label(), Some(id));
        while let Some(id) = rest {
            let StmtKind::If {
                condition,
                then,
                otherwise,
            } = self.tree[id].kind
            else {
                self.statement(id);
                break;
            };
            self.mark(self.tree[id].span);
            let live = &self.target.live;
            rest = otherwise.filter(|&otherwise| !live.is_empty(otherwise));
            match live.decided(condition) {
                Some(true) => rest = Some(then),
                Some(false) => {}
                None if rest.is_none() && live.is_empty(then) => self.idle_test(condition),
                None => {
                    let next = self.code.label();
                    Official::test(self, condition, Need::Condition, next);
                    self.statement(then);
                    if rest.is_some() {
                        self.code.jump(Op::JUMP, end);
                    }
                    self.code.bind(next);
                }
            }
        }
        self.code.bind(end);
    }

    /// The test of an `if` that has nothing to do.
    fn idle_test(&mut self, condition: ExprId) {
        match self.tree[condition].kind {
            _ if self.target.live.value(condition).is_some() => return,
            ExprKind::Logical { .. } => self.official_truth(condition),
            _ => self.expression(condition),
        }
        self.code.op(Op::POP);
    }

    fn official_switch(
        &mut self,
        selector: ExprId,
        groups: &[CaseGroup],
        label: Option<Symbol>,
        span: Span,
    ) {
        let switch = self.case_bodies(groups, label, span);
        self.code.jump(Op::JUMP, switch.exit);
        let mut tests = self.case_tests(groups, &switch);
        tests.sort_by_key(|(label, _)| (label.value.is_none(), label.span.start));
        tests.dedup_by(|(later, _), (earlier, _)| later.value.is_none() && earlier.value.is_none());
        self.dispatch(selector, &tests, &switch);
    }

    /// One jump, which tidies up after nothing that it leaves.
    fn official_leave(&mut self, kind: Exit, label: Option<Identifier>, span: Span) {
        let Some((left, destination)) = self.destination(kind, label, span) else {
            return;
        };
        let left = || self.constructs().take(left).map(|outer| outer.construct);
        let buries =
            |outer: Construct| matches!(outer, Construct::ForEach { .. } | Construct::NewBlock);
        if left().any(Construct::is_scope) {
            self.report(warnings::open_scope(span));
        } else if left().any(|construct| construct.held_values() > 0) {
            let is_harmful = self
                .constructs()
                .skip(left().count())
                .any(|outer| buries(outer.construct));
            self.report(warnings::leftover(span, is_harmful));
        }
        self.code.jump(Op::JUMP, destination);
    }

    pub(super) fn official_function_body(&mut self, function: FunctionId) {
        if self.target.live.has_call(function) {
            self.code.op(Op::COUNT_PASS);
        }
        for slot in 0..self.target.slots.variables(function).len() {
            self.variable(self.target.slots.variables(function)[slot]);
            self.code.op(Op::BIND);
            self.code.integer(Op::STORE_SLOT, slot as i32);
            self.code.op(Op::POP);
        }
        let body = self.tree[function].body;
        self.statement(body);
        if !self.ends_in_return(body) {
            self.closing_return(function);
        }
    }

    fn variable(&mut self, key: Key) {
        match key {
            Key::Name(name) => self.symbol_op(Op::NAME, name),
            Key::Params => self.code.op(Op::PARAMS),
            Key::Member(object, name) => {
                self.facts
                    .keyword(object)
                    .into_iter()
                    .for_each(|scope| self.code.op(scope.opcode()));
                self.symbol_op(Op::NAME, name);
                self.code.op(Op::MEMBER);
            }
        }
    }

    fn ends_in_return(&self, id: StmtId) -> bool {
        match self.tree[id].kind {
            StmtKind::Block(statements) => {
                let last = self.tree[statements]
                    .iter()
                    .rfind(|&&inner| !self.target.live.is_empty(inner));
                last.is_some_and(|&last| self.ends_in_return(last))
            }
            kind => matches!(kind, StmtKind::Return(_)),
        }
    }
}
