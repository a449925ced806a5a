//! Byte offsets to lines and columns.

use crate::{Format, Input};
use bytewright_core::{SourceText, text};
use bytewright_gs2::host::LevelText;
use std::borrow::Cow;
use std::fmt;

/// The distance between two stored locations, which bounds the work of one look-up.
const STRIDE: usize = 1024;

/// A place in a text, as people and editors count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The line, from 1. LF, CRLF and a lone CR each end one.
    pub line: u32,
    /// The column in characters, from 1. A byte that is not UTF-8 is one character.
    pub column: u32,
    /// The index in UTF-16 code units, from 0, as JavaScript counts. A UTF-8 byte-order mark is one.
    pub utf16: u32,
    /// In a binary level, the NPC, from 1. The line then counts from the start of its script.
    pub npc: Option<u32>,
}

/// Turns the offsets in a [`Span`](crate::Span) or a [`SourceMark`](crate::SourceMark) into
/// locations. [`Input::locator`] makes one, which reads the whole text; each look-up is then quick.
#[derive(Clone)]
pub struct Locator<'a> {
    text: Cow<'a, [u8]>,
    /// An offset about every [`STRIDE`] bytes, with its location.
    marks: Vec<(usize, Location)>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(input: Input<'a>) -> Self {
        if let Some(level) = LevelText::of(input.bytes()) {
            let starts = level
                .scripts
                .iter()
                .zip(1..)
                .map(|(script, npc)| (script.start, Some(npc)));
            return Self::with_starts(level.text.into(), [(0, None)].into_iter().chain(starts));
        }
        let source = SourceText::new(input.bytes());
        let first = source.start();
        let mut text = source.into_bytes();
        if input.format() == Format::SoulFu && text.contains(&0) {
            text.to_mut()
                .iter_mut()
                .filter(|byte| **byte == 0)
                .for_each(|byte| *byte = b'\n');
        }
        Self::with_starts(text, [(first, None)])
    }

    /// Counts lines anew from each of the `starts`, which is that of the text or of an NPC's script.
    fn with_starts(
        text: Cow<'a, [u8]>,
        starts: impl IntoIterator<Item = (usize, Option<u32>)>,
    ) -> Self {
        let (mut starts, mut marks) = (starts.into_iter().peekable(), Vec::new());
        while let Some((start, npc)) = starts.next() {
            let end = starts.peek().map_or(text.len(), |&(next, _)| next);
            // Before a text there is at most a byte-order mark, and before a script only single bytes.
            let utf16 = npc.map_or(u32::from(start > 0), |_| start as u32);
            let mut mark = (
                start,
                Location {
                    line: 1,
                    column: 1,
                    utf16,
                    npc,
                },
            );
            marks.push(mark);
            while mark.0 + STRIDE < end {
                mark = advance(&text[..end], mark, mark.0 + STRIDE);
                marks.push(mark);
            }
        }
        Self { text, marks }
    }

    /// The text that offsets count in: the file's own bytes, or UTF-8 if the file is UTF-16. A NUL
    /// that ends a line of SoulFu text is an LF here. Of a binary level, it has the scripts and blanks.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The location of an offset. Any offset past the end gives the end.
    pub fn locate(&self, offset: u32) -> Location {
        let offset = (offset as usize).min(self.text().len());
        let nearest = self
            .marks
            .partition_point(|&(at, _)| at <= offset)
            .saturating_sub(1);
        advance(self.text(), self.marks[nearest], offset).1
    }
}

impl fmt::Debug for Locator<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Locator")
            .field("size", &self.text.len())
            .finish_non_exhaustive()
    }
}

/// Walks on to the first character that starts at or after `target`.
fn advance(bytes: &[u8], (at, from): (usize, Location), target: usize) -> (usize, Location) {
    let end = text::next_boundary(bytes, target.max(at));
    let passed = text::mixed(&bytes[at..end]);
    let line_ends = memchr::memchr2_iter(b'\n', b'\r', &bytes[at..end])
        .filter(|index| !bytes[at + index..].starts_with(b"\r\n"));
    // Of a CRLF that is cut in two, the CR neither ends the line nor takes a column.
    let is_cut = bytes[end..].starts_with(b"\n");
    let whole = passed
        .strip_suffix('\r')
        .filter(|_| is_cut)
        .unwrap_or(&passed);
    let (first_column, last_line) = match whole.rfind(['\n', '\r']) {
        Some(line_end) => (1, &whole[line_end + 1..]),
        None => (from.column, whole),
    };
    // A character of four bytes takes two units.
    let units = passed.chars().count() as u32
        + passed
            .bytes()
            .map(|byte| u32::from(byte >= 0xF0))
            .sum::<u32>();
    let location = Location {
        line: from.line + line_ends.count() as u32,
        column: first_column + last_line.chars().count() as u32,
        utf16: from.utf16 + units,
        npc: from.npc,
    };
    (end, location)
}
