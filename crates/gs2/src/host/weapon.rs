//! The lines of a weapon file that stand outside its script.

use super::sides::{Halves, has_code};
use crate::codes;
use bytewright_core::escape::excerpt;
use bytewright_core::{Diagnostic, Diagnostics, SourceText, Span};
use std::ops::Range;

const SIGNATURE: &[u8] = b"GRAWP001";

/// Where a weapon file gives its settings.
pub(crate) struct Weapon {
    /// The value of `REALNAME`.
    pub(crate) name: Option<Span>,
    /// The value of `BYTECODE`: a file that the server sends in place of the script.
    pub(crate) bytecode: Option<Span>,
}

impl Weapon {
    pub(super) fn read(source: &SourceText<'_>, blocks: &[Range<usize>]) -> Self {
        let is_code = |line: &Range<usize>| {
            let block = blocks.get(blocks.partition_point(|block| block.end <= line.start));
            block.is_some_and(|block| block.contains(&line.start))
        };
        // As on the server, the last line with a key counts.
        let value_of = |key: &[u8]| {
            let values = source.lines().filter_map(|line| {
                let value = source.bytes()[line.clone()]
                    .strip_prefix(key)?
                    .trim_ascii_start();
                let start = line.end - value.len();
                let span = Span::new(start, start + value.trim_ascii_end().len());
                (!value.is_empty() && !is_code(&line)).then_some(span)
            });
            values.last()
        };
        Self {
            name: value_of(b"REALNAME "),
            bytecode: value_of(b"BYTECODE "),
        }
    }

    /// Warns where the server would skip the weapon, or drop some of its code.
    pub(super) fn warn(
        &self,
        source: &SourceText<'_>,
        text: &[u8],
        halves: &Halves,
        diagnostics: &mut Diagnostics,
    ) {
        if let Some(cause) = self.cause_of_skipping(source) {
            let start = Span::new(source.start(), source.start());
            let message = format!("a server skips this weapon, as {cause}");
            diagnostics.push(Diagnostic::at(
                codes::SERVER_READS_OTHERWISE,
                start,
                message,
            ));
        }
        let Some(file) = self.bytecode else { return };
        let loss = if halves
            .uncompiled()
            .into_iter()
            .any(|part| has_code(&text[part]))
        {
            "it drops the whole script, the server half and GS1 included"
        } else if !has_code(&text[halves.client.clone()]) {
            "this file has no code from which that could be made again"
        } else {
            return;
        };
        let message = format!(
            "with this `BYTECODE` line a server sends `weapon_bytecode/{}` in place of the script; {loss}",
            excerpt(&text[file.range()])
        );
        diagnostics.push(Diagnostic::at(codes::DEPLOYED_BYTECODE, file, message));
    }

    fn cause_of_skipping(&self, source: &SourceText<'_>) -> Option<&'static str> {
        let first_line = source.lines().next().map(|line| &source.bytes()[line]);
        if source.is_transcoded() {
            Some("it is saved as UTF-16")
        } else if source.start() > 0 {
            Some("it starts with a byte-order mark")
        } else if first_line != Some(SIGNATURE) {
            Some("its first line is not exactly `GRAWP001`")
        } else if self.name.is_none() {
            Some("it has no `REALNAME` line")
        } else {
            None
        }
    }
}
