//! `switch`: the bodies come first, then the tests that jump back to them.

use super::generator::Generator;
use super::jump::{Construct, Enclosing};
use super::statement::Position;
use crate::bytecode::Op;
use crate::quirk::Quirk;
use crate::syntax::{CaseGroup, ExprId, List, Symbol};
use bytewright_core::Span;

impl Generator<'_> {
    pub(super) fn switch(
        &mut self,
        selector: ExprId,
        groups: List<CaseGroup>,
        label: Option<Symbol>,
        span: Span,
    ) {
        let (tree, tests, exit) = (self.tree, self.code.label(), self.code.label());
        let groups = &tree[groups];
        self.code.jump(Op::JUMP, tests);
        let mut entries = Vec::with_capacity(groups.len());
        let mut entry = tests;
        for group in groups {
            entry = self.code.label();
            self.code.bind(entry);
            entries.push(self.code.address());
            self.enclosing.push(Enclosing {
                label,
                construct: Construct::Switch { exit, group: entry },
            });
            self.statements(&tree[group.body], Position::Listed);
            self.enclosing.pop();
        }
        self.mark(span);
        if let Some(last) = groups
            .last()
            .filter(|last| tree.can_all_complete(last.body))
        {
            let place = tree[last.labels].last().map_or(span, |label| label.span);
            if !self.quirks.apply(Quirk::FallIntoDispatch, place) {
                self.code.jump(Op::JUMP, exit);
            }
        }
        self.code.bind(tests);
        // The reference lets a jump in an anonymous function here reach the last case.
        self.enclosing.push(Enclosing {
            label,
            construct: Construct::Switch { exit, group: entry },
        });
        self.expression(selector);
        self.case_tests(groups, &entries);
        self.enclosing.pop();
        self.code.bind(exit);
        self.mark(span);
        self.code.op(Op::POP);
    }

    fn case_tests(&mut self, groups: &[CaseGroup], entries: &[u32]) {
        let mut default = None;
        for (number, (group, &entry)) in groups.iter().zip(entries).enumerate() {
            // Stacked labels lead to the same place, so their order is free, and this is the reference's.
            for label in self.tree[group.labels].iter().rev() {
                self.mark(label.span);
                if let Some(value) = label.value {
                    self.code.op(Op::COPY);
                    self.expression(value);
                    self.code.op(Op::EQUAL);
                    self.code.jump_back(Op::JUMP_IF_TRUE, entry);
                } else if (number + 1 == groups.len() && default.is_none())
                    || self.quirks.apply(Quirk::DefaultHidesCases, label.span)
                {
                    self.code.jump_back(Op::JUMP, entry);
                } else {
                    default.get_or_insert(entry);
                }
            }
        }
        if let Some(entry) = default {
            self.code.jump_back(Op::JUMP, entry);
        }
    }
}
