//! Splits a text into lines, and measures their indentation.

use super::lexer::Shape;
use super::vector::{self, BLOCK_BYTES};
use super::{Header, MAX_PARTS};
use crate::words::Word;
use bytewright_core::{SourceText, Span, escape};
use std::ops::Range;

/// Room for lines of this length saves most files a reallocation.
const USUAL_LINE_BYTES: usize = 24;

/// A line that is not empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    /// From the end of the indentation to the end of the line.
    pub(crate) span: Span,
    /// The width of the indentation. To the game a tab is one space.
    indent: u16,
    /// Whether a line of comment stands between it and the line of code before.
    pub(crate) follows_comment: bool,
}

/// A text prepared for tokenizing.
pub(crate) struct Source<'a> {
    file: &'a SourceText<'a>,
    pub(crate) text: &'a [u8],
    /// The text's words in upper case, with NUL for all else and some more at the end.
    pub(crate) words: Vec<u8>,
    /// The lines of code, up to one more than [`MAX_PARTS`].
    pub(crate) lines: Vec<Line>,
    /// The lines that start with `#`.
    directives: Vec<Span>,
    /// The level of the last line that is not empty, be it only spaces.
    pub(crate) last_level: u32,
}

impl<'a> Source<'a> {
    pub(crate) fn new(file: &'a SourceText<'a>) -> Self {
        let text = file.bytes();
        let (blocks, rest) = text.as_chunks();
        let mut words = Vec::with_capacity(blocks.len() + 2);
        words.extend(blocks.iter().map(vector::word_bytes));
        words.extend([vector::word_bytes(&vector::last(rest)), [0; BLOCK_BYTES]]);

        let mut lines = Vec::with_capacity((text.len() / USUAL_LINE_BYTES).min(MAX_PARTS));
        let (mut directives, mut last_indent, mut follows_comment) = (Vec::new(), 0, false);
        for range in line_ranges(file) {
            let Some(line) = Line::measure(text, range) else {
                continue;
            };
            last_indent = line.indent;
            let start = line.span.start as usize;
            match text.get(start) {
                _ if line.span.start == line.span.end => {}
                Some(b'#') => directives.push(line.span),
                Some(b'/') if text.get(start + 1) == Some(&b'/') => follows_comment = true,
                _ if lines.len() > MAX_PARTS => {}
                _ => lines.push(Line {
                    follows_comment: std::mem::take(&mut follows_comment),
                    ..line
                }),
            }
        }
        Self {
            file,
            text,
            words: words.into_flattened(),
            lines,
            directives,
            last_level: u32::from(last_indent / 2),
        }
    }

    pub(crate) fn has_too_many_lines(&self) -> bool {
        self.lines.len() > MAX_PARTS
    }

    /// The lines of code and those of comment.
    pub(super) fn lines_and_comments(&self) -> impl Iterator<Item = Line> {
        lines(self.file).filter(|line| !matches!(self.text[line.span.range()], [] | [b'#', ..]))
    }

    /// The text at `span`, for a message.
    pub(crate) fn excerpt(&self, span: Span) -> String {
        escape::excerpt(&self.text[span.range()])
    }

    /// The word that a line starts with, in upper case.
    pub(super) fn first_word(&self, line: Line) -> &[u8] {
        Word::part(&self.words[line.span.start as usize..]).0.text
    }

    /// The blanks before the first token of a line, which stands at `start`.
    pub(crate) fn indent_before(&self, start: u32) -> Span {
        let before = self.text[..start as usize].iter().rev();
        let blanks = before.take_while(|it| matches!(it, b' ' | b'\t')).count();
        Span::new(start as usize - blanks, start as usize)
    }

    pub(super) fn is_after_tab(&self, line: Line) -> bool {
        self.text[..line.span.start as usize].ends_with(b"\t")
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
        u32::from(self.indent / 2)
    }

    #[inline(always)]
    fn measure(text: &[u8], range: Range<usize>) -> Option<Self> {
        if range.is_empty() {
            return None;
        }
        let chunk = text.get(range.start..).and_then(<[_]>::first_chunk);
        let spaces = chunk.map_or(0, vector::leading_spaces);
        let (mut start, mut indent) = (range.start + spaces, spaces as u16);
        while let Some(&blank @ ..=b' ') = text.get(start)
            && start < range.end
            && matches!(blank, b' ' | b'\t' | b'\r')
        {
            indent = indent.saturating_add((blank != b'\r').into());
            start += 1;
        }
        (indent > 0 || start < range.end).then_some(Self {
            span: Span::new(start, range.end),
            indent,
            follows_comment: false,
        })
    }
}

/// Whether a text is more likely a SoulFu script than one in a language with braces.
pub fn looks_like(source: &[u8]) -> bool {
    const LINES_CONSIDERED: usize = 40;
    let text = SourceText::new(source);
    let code = |line: &Line| {
        let line = &text.bytes()[line.span.range()];
        line[..memchr::memmem::find(line, b"//").unwrap_or(line.len())].trim_ascii()
    };
    let lines: Vec<_> = lines(&text)
        .take(MAX_PARTS)
        .filter(|line| !matches!(code(line), [] | [b'#' | b'/', ..]))
        .take(LINES_CONSIDERED)
        .collect();
    let Some(first) = lines.first() else {
        return false;
    };
    let ends_like_c = |line| matches!(code(line), [.., b';' | b'{' | b'}']);
    first.level() == 0
        && Header::is_on(text.bytes(), first.span)
        && (lines.iter().any(|line| line.indent > 0) || code(first).contains(&b' '))
        && !lines.iter().any(ends_like_c)
}

/// The lines of a text that are not empty.
fn lines<'a>(source: &'a SourceText<'_>) -> impl Iterator<Item = Line> + 'a {
    line_ranges(source).filter_map(|range| Line::measure(source.bytes(), range))
}

/// The lines that can be headers, and a few more. It passes over the others as fast as it can.
pub(crate) fn margin_lines<'a>(source: &'a SourceText<'_>) -> impl Iterator<Item = Line> + 'a {
    let text = source.bytes();
    line_ranges(source)
        .filter(|range| !matches!(text[range.start..], [b' ', b' ', ..] | [b'/' | b'#', ..]))
        .filter_map(|range| Line::measure(text, range))
        .filter(|line| line.span.start < line.span.end)
        .take(MAX_PARTS)
}

/// Every line. LF ends one, and so does NUL, as in an archive.
#[inline]
pub(crate) fn line_ranges<'a>(
    source: &'a SourceText<'_>,
) -> impl Iterator<Item = Range<usize>> + 'a {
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

/// The offsets at which lines end, the end of the text last. Lines are short, so finding all
/// their ends in a block at once is faster than a search for each.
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
                Some(whole) => vector::line_ends(whole, self.line_end),
                None => vector::line_ends(&vector::last(rest), self.line_end),
            };
            self.next_block += BLOCK_BYTES;
        }
        let end = self.next_block - BLOCK_BYTES + self.found.trailing_zeros() as usize;
        self.found &= self.found - 1;
        Some(end)
    }
}
