//! Splits a text into lines, and measures their indentation.

use super::block::{self, BLOCK_BYTES};
use super::lexer::Shape;
use bytewright_core::{SourceText, Span};
use std::ops::Range;

/// A line that is not empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    /// From the end of the indentation to the end of the line.
    pub(crate) span: Span,
    /// The width of the indentation. To the game a tab is one space.
    pub(crate) indent: u32,
}

/// A text prepared for tokenizing.
pub(crate) struct Source<'a> {
    pub(crate) text: &'a [u8],
    /// The text's words in upper case, with NUL for all else and some more at the end.
    pub(crate) words: Vec<u8>,
    /// The lines of code and comment.
    pub(crate) lines: Vec<Line>,
    /// The lines that start with `#`.
    directives: Vec<Span>,
    /// The level of the last line of either kind.
    pub(super) last_level: u32,
}

impl<'a> Source<'a> {
    pub(crate) fn new(source: &'a SourceText<'_>) -> Self {
        let text = source.bytes();
        let (blocks, rest) = text.as_chunks();
        let mut words = Vec::with_capacity(blocks.len() + 2);
        words.extend(blocks.iter().map(block::word_bytes));
        words.extend([block::word_bytes(&block::last(rest)), [0; BLOCK_BYTES]]);

        let (mut lines, mut directives, mut last_level) =
            (Vec::with_capacity(text.len() / 24), Vec::new(), 0);
        for range in line_ranges(source) {
            let Some(line) = Line::measure(text, range) else {
                continue;
            };
            last_level = line.level();
            if text.get(line.span.start as usize) == Some(&b'#') {
                directives.push(line.span);
            } else {
                lines.push(line);
            }
        }
        Self {
            text,
            words: words.into_flattened(),
            lines,
            directives,
            last_level,
        }
    }

    /// The text of a lexeme, in upper case if it is a word.
    #[inline]
    pub(super) fn spelling(&self, shape: Shape, range: Range<usize>) -> &[u8] {
        if shape == Shape::Word {
            &self.words[range]
        } else {
            &self.text[range]
        }
    }

    /// Whether the source has `text` at `span`, rather than a macro or variable that gives it.
    pub(crate) fn spells(&self, span: Span, text: &[u8]) -> bool {
        std::ptr::eq(&self.words[span.range()], text)
            || self.text[span.range()].eq_ignore_ascii_case(text)
    }

    /// What follows the `keyword` on each line that starts with it. No space is needed after it.
    pub(crate) fn directives(&self, keyword: &'static str) -> impl Iterator<Item = Span> {
        let spans = self
            .directives
            .iter()
            .filter(move |span| self.text[span.range()].starts_with(keyword.as_bytes()));
        spans.map(|span| Span {
            start: span.start + keyword.len() as u32,
            end: span.end,
        })
    }
}

impl Line {
    /// How deeply the line is nested: 0 for a header, 1 for the body of a function.
    pub(crate) fn level(self) -> u32 {
        self.indent / 2
    }

    #[inline(always)]
    fn measure(text: &[u8], range: Range<usize>) -> Option<Self> {
        if range.is_empty() {
            return None;
        }
        let spaces = text[range.start..]
            .first_chunk()
            .map_or(0, block::leading_spaces);
        let mut start = range.start + spaces;
        let mut indent = (start - range.start) as u32;
        while start < range.end && matches!(text[start], b' ' | b'\t' | b'\r') {
            indent += u32::from(text[start] != b'\r');
            start += 1;
        }
        (indent > 0 || start < range.end).then_some(Self {
            span: Span::new(start, range.end),
            indent,
        })
    }
}

/// The lines of a text that are not empty.
pub(crate) fn lines<'a>(source: &'a SourceText<'_>) -> impl Iterator<Item = Line> + 'a {
    line_ranges(source).filter_map(|range| Line::measure(source.bytes(), range))
}

/// At least those lines that can be headers. It passes over the others as fast as it can.
pub(crate) fn margin_lines<'a>(source: &'a SourceText<'_>) -> impl Iterator<Item = Line> + 'a {
    let text = source.bytes();
    line_ranges(source)
        .filter(|range| !matches!(text[range.start..].first_chunk(), Some(b"  " | b"//")))
        .filter_map(|range| Line::measure(text, range))
}

/// Every line. LF ends one, and so does NUL, as in an archive.
#[inline]
fn line_ranges<'a>(source: &'a SourceText<'_>) -> impl Iterator<Item = Range<usize>> + 'a {
    let text = source.bytes();
    // The game drops every CR, but a file with no other line ends can only mean them as such.
    let line_end = if memchr::memchr2(b'\n', 0, text).is_some() {
        b'\n'
    } else {
        b'\r'
    };
    let mut ends = LineEnds {
        text,
        line_end,
        next_block: 0,
        found: 0,
    };
    let mut next = source.start();
    std::iter::from_fn(move || {
        let end = ends.next()?;
        Some(std::mem::replace(&mut next, end + 1)..end)
    })
}

/// The offsets at which lines end, the end of the text last. Lines are too short for a search
/// each to pay, so this finds all their ends in a block at once.
struct LineEnds<'a> {
    text: &'a [u8],
    line_end: u8,
    next_block: usize,
    /// A bit for each line end left in the block before.
    found: u64,
}

impl LineEnds<'_> {
    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.found == 0 {
            let rest = self.text.get(self.next_block..)?;
            self.found = match rest.first_chunk() {
                Some(whole) => block::line_ends(whole, self.line_end),
                None => block::line_ends(&block::last(rest), self.line_end),
            };
            self.next_block += BLOCK_BYTES;
        }
        let end = self.next_block - BLOCK_BYTES + self.found.trailing_zeros() as usize;
        self.found &= self.found - 1;
        Some(end)
    }
}
