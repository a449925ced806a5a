//! `switch`: a jump to the tests, the bodies, the selector, and tests that jump back to the bodies.

use super::Builder;
use super::stack::{FrameKind, Item, ItemKind};
use crate::decompile::code::Role;
use crate::decompile::failure::Result;
use crate::decompile::structure::Switch;
use crate::generate::Need;
use crate::syntax::{BinaryOp, CaseGroup, CaseLabel, ExprId, Identifier, StmtKind};
use bytewright_core::Span;

pub(super) struct OpenSwitch {
    pub(super) found: Switch,
    /// The end of the last body, before any jump that the compiler adds there.
    bodies_end: usize,
    pub(super) label: Option<Identifier>,
}

impl OpenSwitch {
    pub(super) fn is_entry(&self, index: usize) -> bool {
        self.found.entries.binary_search(&index).is_ok()
    }

    pub(super) fn end_of_case_at(&self, index: usize) -> usize {
        let Switch {
            entries,
            tests,
            exit,
        } = &self.found;
        let later = entries.get(entries.partition_point(|&entry| entry <= index));
        later.copied().unwrap_or(if index < *tests {
            self.bodies_end
        } else {
            *exit
        })
    }
}

impl Builder<'_> {
    pub(super) fn open_switch(&mut self, found: &Switch) -> Result<()> {
        if found.exit >= self.stack.limit() {
            return Err(self.failure("a `switch` reaches out of the block that holds it"));
        }
        let tests = found.tests;
        let bodies_end = tests
            - usize::from(
                self.code.at(tests - 1).role == Role::Implied
                    && self.code.at(tests - 1).target().is_some(),
            );
        self.stack.open(
            FrameKind::Switch(OpenSwitch {
                found: found.clone(),
                bodies_end,
                label: None,
            }),
            self.index,
            tests,
            tests,
        )
    }

    pub(super) fn is_in_case_tests(&self) -> bool {
        matches!(self.stack.innermost(), Some(FrameKind::Switch(switch)) if self.index >= switch.found.tests)
    }

    pub(super) fn case_test(&mut self) -> Result<()> {
        let (Some(ItemKind::Update(BinaryOp::Equal, value)), true) =
            (self.stack.top(), self.is_in_case_tests())
        else {
            return Err(self.failure("a jump fits no loop or `switch`"));
        };
        self.stack.items.pop();
        self.push_case(Some(value), self.target()?);
        Ok(())
    }

    pub(super) fn push_case(&mut self, value: Option<ExprId>, target: usize) {
        self.stack
            .push(self.index, ItemKind::Case { value, target });
    }

    /// Closes the bodies, and later the tests.
    pub(super) fn close_switch(
        &mut self,
        open: OpenSwitch,
        start: usize,
        floor: usize,
    ) -> Result<()> {
        let Switch { tests, exit, .. } = open.found;
        if self.index < exit {
            self.stack
                .open(FrameKind::Switch(open), start, exit, exit)?;
            self.stack
                .frames
                .last_mut()
                .into_iter()
                .for_each(|frame| frame.floor = floor);
            return Ok(());
        }
        let selector_at = self.stack.first_item_from(floor, tests);
        let last_other = self
            .stack
            .items
            .iter()
            .rposition(|item| !matches!(item.kind, ItemKind::Case { .. }));
        let cases_at = last_other.map_or(0, |last| last + 1).max(selector_at);
        let selector = self
            .only_value(selector_at..cases_at)
            .ok_or(self.failure("a `switch` has no selector"))?;
        let selector = self.nodes.claim(selector, Need::Any);
        let mut cases: Vec<_> = self
            .stack
            .items
            .drain(selector_at..)
            .filter_map(as_case)
            .collect();
        if self.code.conventions.reverses_labels {
            cases.reverse();
        }
        cases.sort_by_key(|&(target, _)| target);
        let groups = self.groups(&cases, floor, open.bodies_end)?;
        self.stack.items.truncate(floor);
        self.index += 1;
        let groups = self.nodes.tree.add_list(&groups);
        self.push_labelled(start, open.label, StmtKind::Switch { selector, groups });
        Ok(())
    }

    /// Shares out the items from `floor` on among the cases.
    fn groups(
        &mut self,
        cases: &[(usize, CaseLabel)],
        floor: usize,
        bodies_end: usize,
    ) -> Result<Vec<CaseGroup>> {
        let stacks: Vec<_> = cases.chunk_by(|a, b| a.0 == b.0).collect();
        let firsts = stacks
            .iter()
            .map(|stacked| self.stack.first_item_from(floor, stacked[0].0));
        let firsts: Vec<_> = firsts.chain([self.stack.items.len()]).collect();
        if firsts[0] != floor {
            return Err(self.failure("a `switch` has code before its first case"));
        }
        let mut groups = Vec::new();
        for (stacked, items) in stacks.iter().zip(firsts.windows(2)) {
            if self
                .stack
                .items
                .get(items[0])
                .map_or(bodies_end, |item| item.start)
                != stacked[0].0
            {
                return Err(self.failure("a case starts inside a statement"));
            }
            let body = self.statements(items[0]..items[1])?;
            let labels: Vec<_> = stacked.iter().map(|&(_, label)| label).collect();
            groups.push(CaseGroup {
                labels: self.nodes.tree.add_list(&labels),
                body: self.nodes.tree.add_list(&body),
            });
        }
        Ok(groups)
    }
}

fn as_case(item: Item) -> Option<(usize, CaseLabel)> {
    let ItemKind::Case { value, target } = item.kind else {
        return None;
    };
    Some((
        target,
        CaseLabel {
            value,
            span: Span::default(),
        },
    ))
}
