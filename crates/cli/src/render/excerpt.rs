//! Cuts one line out of a script and makes it fit to show.

use bytewright::Span;
use bytewright_core::{SourceText, escape, text};
use std::ops::Range;

/// How much of a long line is shown before the place, and from the place on.
const BYTES_BEFORE: usize = 70;
const BYTES_AFTER: usize = 60;

const CUT: &str = "...";

/// A line, or the part of a long line around one place, as UTF-8 without control characters.
pub(super) struct Excerpt<'a> {
    pub(super) text: String,
    bytes: &'a [u8],
    /// Where `bytes` lie in the script.
    range: Range<usize>,
    /// Where they begin in `text`.
    margin: usize,
}

impl<'a> Excerpt<'a> {
    pub(super) fn around(all: &'a [u8], offset: u32) -> Self {
        let line = SourceText::new(all).line_around(offset);
        let mut range = line.clone();
        if line.len() > BYTES_BEFORE + BYTES_AFTER {
            let offset = (offset as usize).clamp(line.start, line.end);
            let start =
                text::next_boundary(all, offset.saturating_sub(BYTES_BEFORE)).max(line.start);
            range = start..text::next_boundary(all, offset + BYTES_AFTER).clamp(start, line.end);
        }
        let mark = |is_cut| if is_cut { CUT } else { "" };
        let (before, after) = (mark(range.start > line.start), mark(range.end < line.end));
        let bytes = &all[range.clone()];
        Self {
            text: [before, &harmless(bytes), after].concat(),
            bytes,
            range,
            margin: before.len(),
        }
    }

    pub(super) fn holds(&self, offset: u32) -> bool {
        (self.range.start..=self.range.end).contains(&(offset as usize))
    }

    /// The part of `text` that shows `span`, as far as it is in the excerpt.
    pub(super) fn place_of(&self, span: Span) -> Range<usize> {
        let place = |offset: u32| {
            let within =
                (offset as usize).clamp(self.range.start, self.range.end) - self.range.start;
            let length = harmless(&self.bytes[..within]).len();
            self.text.floor_char_boundary(self.margin + length)
        };
        place(span.start)..place(span.end.max(span.start))
    }
}

fn harmless(bytes: &[u8]) -> String {
    let is_harmful = |character| character != '\t' && escape::is_unsafe(character);
    text::mixed(bytes).replace(is_harmful, "\u{FFFD}")
}
