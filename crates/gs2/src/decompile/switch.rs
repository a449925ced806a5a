//! `switch`: a jump to the tests, the bodies, the selector, and tests that jump back to the bodies.

use super::Dialect;
use super::lifter::{Frame, FrameKind, Item, ItemKind, Lifter, Result};
use crate::builtin::Conversion;
use crate::bytecode::Op;
use crate::syntax::{BinaryOp, CaseGroup, CaseLabel, ExprId, StmtId, StmtKind, Symbol};
use bytewright_core::Span;

pub(super) struct Switch {
    /// Where the selector starts.
    tests: usize,
    /// The instruction that drops the selector.
    pub(super) exit: usize,
    /// Where the bodies start, sorted.
    pub(super) entries: Vec<usize>,
    pub(super) label: Option<Symbol>,
}

impl Switch {
    pub(super) fn end_of_case_at(&self, index: usize) -> usize {
        let later = self
            .entries
            .get(self.entries.partition_point(|&entry| entry <= index));
        later.copied().unwrap_or(if index < self.tests {
            self.tests
        } else {
            self.exit
        })
    }
}

impl Lifter<'_> {
    /// Whether the jump at hand passes over code that is jumped back to from beyond it.
    pub(super) fn starts_switch(&self, target: usize) -> bool {
        let is_entered_from_behind = || {
            self.flow
                .last_jump_back_to(self.index + 1, self.limit())
                .is_some_and(|source| source >= target)
        };
        self.flow.is_known_switch(self.index)
            || (target > self.index + 1 && is_entered_from_behind())
    }

    pub(super) fn open_switch(&mut self, tests: usize) -> Result<()> {
        let bodies = self.index + 1..=tests;
        let (mut index, mut entries) = (tests, Vec::new());
        // The selector and the labels are expressions, so the first pop that is not part of one ends the tests.
        loop {
            match self.op_at(index) {
                _ if index >= self.limit() => {
                    return Err(self.failure("a jump fits no loop, branch or `switch`"));
                }
                Op::POP if !self.is_inside_expression(index) => break,
                Op::JUMP if let Some(body) = self.anonymous_body_after(index) => {
                    index = body.range.end - 1
                }
                Op::JUMP | Op::JUMP_IF_TRUE => entries.extend(
                    self.flow
                        .target(index)
                        .filter(|target| bodies.contains(target)),
                ),
                _ => {}
            }
            index += 1;
        }
        entries.sort_unstable();
        entries.dedup();
        self.open(
            FrameKind::Switch(Switch {
                tests,
                exit: index,
                entries,
                label: None,
            }),
            self.index,
            tests,
            tests,
        )
    }

    /// Whether the code from `start` is expressions and jumps up to a pop, as tests are.
    pub(super) fn could_be_case_tests(&self, start: usize) -> bool {
        let ends_statement = |&index: &usize| {
            !self.leaves_value(index)
                && !self.op_at(index).is_jump()
                && !self.is_inside_expression(index)
        };
        (start..self.limit())
            .find(ends_statement)
            .is_some_and(|end| self.op_at(end) == Op::POP || end + 1 < self.limit())
    }

    /// Whether the pop at `index` is the end of `x++`.
    fn is_inside_expression(&self, index: usize) -> bool {
        index >= 2 && self.op_at(index - 2) == Op::SWAP
    }

    pub(super) fn is_in_case_tests(&self) -> bool {
        matches!(self.frames.last(), Some(Frame { kind: FrameKind::Switch(switch), .. }) if self.index >= switch.tests)
    }

    pub(super) fn case_test(&mut self) -> Result<()> {
        match self.own_items().last() {
            Some(&Item {
                kind: ItemKind::Update(BinaryOp::Equal, value),
                ..
            }) if self.is_in_case_tests() => {
                self.items.pop();
                self.push_case(Some(value), self.target()?);
                Ok(())
            }
            _ => Err(self.failure("a jump fits no loop or `switch`")),
        }
    }

    pub(super) fn push_case(&mut self, value: Option<ExprId>, target: usize) {
        self.push(self.index, ItemKind::Case { value, target });
    }

    /// Closes the bodies, and later the tests.
    pub(super) fn close_switch(&mut self, open: Switch, start: usize, floor: usize) -> Result<()> {
        let (tests, exit) = (open.tests, open.exit);
        if self.index < exit {
            return self.reopen(open, start, floor, exit);
        }
        let selector_at = self.first_item_from(floor, tests);
        let cases_at = self
            .items
            .iter()
            .rposition(|item| !matches!(item.kind, ItemKind::Case { .. }))
            .map_or(0, |last| last + 1)
            .max(selector_at);
        let selector = self
            .only_value(selector_at..cases_at)
            .ok_or(self.failure("a `switch` has no selector"))?;
        let selector = self.claim(selector, Conversion::None);
        let mut cases: Vec<_> = self
            .items
            .drain(selector_at..)
            .filter_map(as_case)
            .collect();
        if self.dialect != Dialect::Official {
            // Stacked labels are tested last to first.
            cases.reverse();
        }
        cases.sort_by_key(|&(target, _)| target);

        // A threaded test may lead straight out, so jumps must still find this `switch` open.
        self.reopen(open, start, floor, exit)?;
        let groups = self.groups(&cases, floor, start + 1..=tests)?;
        self.breakable.pop();
        let label = match self.frames.pop() {
            Some(Frame {
                kind: FrameKind::Switch(open),
                ..
            }) => open.label,
            _ => None,
        };
        self.items.truncate(floor);
        self.index += 1;
        let groups = self.tree.add_list(&groups);
        self.push_labelled(start, label, StmtKind::Switch { selector, groups });
        Ok(())
    }

    fn reopen(&mut self, open: Switch, start: usize, floor: usize, end: usize) -> Result<()> {
        self.open(FrameKind::Switch(open), start, end, end)?;
        self.frames
            .last_mut()
            .into_iter()
            .for_each(|frame| frame.floor = floor);
        Ok(())
    }

    fn groups(
        &mut self,
        cases: &[(usize, CaseLabel)],
        floor: usize,
        bodies: std::ops::RangeInclusive<usize>,
    ) -> Result<Vec<CaseGroup>> {
        let (inside, outside): (Vec<_>, Vec<_>) = cases
            .chunk_by(|a, b| a.0 == b.0)
            .partition(|stacked| bodies.contains(&stacked[0].0));
        let mut groups = Vec::new();
        for stacked in outside {
            let exit = self.exit_to(stacked[0].0)?;
            let exit = self.stmt(exit);
            groups.push(self.group(stacked, &[exit]));
        }
        let starts: Vec<_> = inside
            .iter()
            .map(|stacked| self.first_item_from(floor, stacked[0].0))
            .chain([self.items.len()])
            .collect();
        for (stacked, items) in inside.iter().zip(starts.windows(2)) {
            if self
                .items
                .get(items[0])
                .map_or(*bodies.end(), |item| item.start)
                != stacked[0].0
            {
                return Err(self.failure("a case starts inside a statement"));
            }
            let body = self.statements(items[0]..items[1])?;
            groups.push(self.group(stacked, &body));
        }
        Ok(groups)
    }

    fn group(&mut self, stacked: &[(usize, CaseLabel)], body: &[StmtId]) -> CaseGroup {
        let labels: Vec<_> = stacked.iter().map(|&(_, label)| label).collect();
        CaseGroup {
            labels: self.tree.add_list(&labels),
            body: self.tree.add_list(body),
        }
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
