//! Byte offsets to the protocol's positions, and back.

use bytewright::Span;
use lsp_types::{Position, Range};
use std::borrow::Cow;

/// What a column counts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

/// A text as an editor shows it. A byte that is not UTF-8 is one Latin-1 character.
pub(crate) struct Lines<'a> {
    text: Cow<'a, [u8]>,
    starts: Vec<usize>,
    encoding: Encoding,
}

impl<'a> Lines<'a> {
    /// The editor's text begins at `start`.
    pub(crate) fn new(text: Cow<'a, [u8]>, start: usize, encoding: Encoding) -> Self {
        let ends = memchr::memchr2_iter(b'\n', b'\r', &text);
        let ends = ends.filter(|&at| !text[at..].starts_with(b"\r\n"));
        let starts = [start].into_iter().chain(ends.map(|at| at + 1)).collect();
        Self {
            text,
            starts,
            encoding,
        }
    }

    pub(crate) fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    fn position(&self, offset: u32) -> Position {
        let offset = offset as usize;
        let line = self
            .starts
            .partition_point(|&start| start <= offset)
            .saturating_sub(1);
        let before = self.characters(line).take_while(|&(at, _)| at < offset);
        Position::new(line as u32, before.map(|(_, units)| units).sum())
    }

    /// A position past the end of its line or of the text gives that end.
    pub(crate) fn offset(&self, position: Position) -> usize {
        let line = position.line as usize;
        if line >= self.starts.len() {
            return self.text.len();
        }
        let mut column = 0;
        let found = self.characters(line).find(|&(_, units)| {
            column += units;
            column > position.character
        });
        found.map_or_else(|| self.end_of(line), |(at, _)| at)
    }

    fn end_of(&self, line: usize) -> usize {
        match self.starts.get(line + 1) {
            Some(&next) if self.text[..next].ends_with(b"\r\n") => next - 2,
            Some(&next) => next - 1,
            None => self.text.len(),
        }
    }

    /// The offset and the width of each character of a line.
    fn characters(&self, line: usize) -> impl Iterator<Item = (usize, u32)> {
        let mut at = self.starts[line];
        let chunks = self.text[at..self.end_of(line)].utf8_chunks();
        let characters = chunks.flat_map(|chunk| {
            let valid = chunk.valid().chars().map(|it| (it, it.len_utf8()));
            valid.chain(chunk.invalid().iter().map(|&byte| (char::from(byte), 1)))
        });
        characters.map(move |(character, bytes)| {
            let units = match self.encoding {
                Encoding::Utf8 => character.len_utf8(),
                Encoding::Utf16 => character.len_utf16(),
                Encoding::Utf32 => 1,
            };
            at += bytes;
            (at - bytes, units as u32)
        })
    }
}
