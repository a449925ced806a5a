//! The reference's jumps over functions, and its limit of two bytes on most jumps.

use super::Writer;
use crate::bytecode::Width;
use crate::defect::Defect;
use crate::generate::reference::functions::Table;
use crate::syntax::StmtKind;
use bytewright_core::Span;

/// The first address that a two-byte operand cannot hold.
const FAR: u32 = 1 << 15;

impl Writer<'_, '_> {
    /// Every jump over a function leads past the file's last return, or for a duplicate to its start.
    pub(super) fn skip_to_end_of_file(&mut self, table: &Table) {
        let code_end = self.code.address();
        for (number, (run, end)) in table.runs(self).into_iter().enumerate() {
            for entry in &run {
                self.code.bind_to(
                    entry.function.past,
                    if entry.is_duplicate { 0 } else { code_end + 1 },
                );
            }
            if number == 0 && run[0].is_duplicate {
                self.note(
                    Defect::DuplicateSkipsToStart,
                    self.tree[run[0].function.id].heading,
                );
            }
            if let Some(last) = run.last().filter(|_| end < code_end) {
                self.note(
                    Defect::SkipToEndOfFile,
                    self.next_top_level_code(self.tree[last.function.id].heading),
                );
            }
        }
    }

    fn next_top_level_code(&self, heading: Span) -> Span {
        let top = &self.tree.top;
        let later = &top[top.partition_point(|&id| self.tree[id].span.start <= heading.start)..];
        let has_code = |kind| match kind {
            StmtKind::Block(statements) => !statements.is_empty(),
            kind => !matches!(
                kind,
                StmtKind::Empty | StmtKind::Const { .. } | StmtKind::Enum { .. }
            ),
        };
        let next = later
            .iter()
            .map(|&id| self.tree[id])
            .find(|stmt| has_code(stmt.kind));
        next.map_or(heading, |stmt| stmt.span)
    }

    pub(super) fn note_if_far(&mut self, statement: Span) {
        if self.code.address() >= FAR {
            self.target.far_statement.get_or_insert(statement);
        }
    }

    pub(super) fn truncate_jumps(&mut self) {
        let mut has_truncated = false;
        for index in 0..self.code.jumps.len() {
            let jump = self.code.jumps[index];
            let address = self.code.address_of(jump.label);
            if jump.width == Width::Two && address >= FAR {
                self.code.jumps[index].label = self
                    .code
                    .label_at(i32::from(address as i16).cast_unsigned());
                has_truncated = true;
            }
        }
        if has_truncated {
            let last = self.tree.top.last().map(|&id| self.tree[id].span);
            let start = self.target.far_statement.or(last).unwrap_or_default().start;
            self.note(Defect::TruncateJumps, Span::gap(start));
        }
    }
}
