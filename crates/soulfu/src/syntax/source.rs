//! Splits a text into lines, and measures their indentation.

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

impl Line {
    /// How deeply the line is nested: 0 for a header, 1 for the body of a function.
    pub(crate) fn level(self) -> u32 {
        self.indent / 2
    }
}

/// A text prepared for tokenizing.
pub(crate) struct Source<'a> {
    pub(crate) text: &'a [u8],
    /// The text in upper case. Words are slices of this, and strings of the original.
    pub(crate) folded: Vec<u8>,
    pub(crate) lines: Vec<Line>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(text: &'a SourceText<'_>) -> Self {
        let mut all = Vec::with_capacity(text.bytes().len() / 24);
        all.extend(lines(text));
        Self {
            text: text.bytes(),
            folded: text.bytes().to_ascii_uppercase(),
            lines: all,
        }
    }

    /// The text of a lexeme. Only a string keeps its letter case.
    #[inline]
    pub(super) fn spelling(&self, shape: Shape, range: Range<usize>) -> &[u8] {
        if shape == Shape::String {
            &self.text[range]
        } else {
            &self.folded[range]
        }
    }

    pub(crate) fn is_directive(&self, line: Line) -> bool {
        self.text.get(line.span.start as usize) == Some(&b'#')
    }

    /// What follows the `keyword` on each line that starts with it. No space is needed after it.
    pub(crate) fn directives(&self, keyword: &'static str) -> impl Iterator<Item = Span> {
        let lines = self.lines.iter().filter(move |&&line| {
            self.is_directive(line) && self.text[line.span.range()].starts_with(keyword.as_bytes())
        });
        lines.map(|line| Span {
            start: line.span.start + keyword.len() as u32,
            end: line.span.end,
        })
    }
}

/// The lines of a text that are not empty. LF ends one, and so does NUL, as in an archive.
pub(crate) fn lines<'a>(source: &'a SourceText<'_>) -> impl Iterator<Item = Line> + 'a {
    let text = source.bytes();
    // The game drops every CR, but a file with no other line ends can only mean them as such.
    let line_end = if memchr::memchr2(b'\n', 0, text).is_some() {
        b'\n'
    } else {
        b'\r'
    };
    let mut next = source.start();
    memchr::memchr2_iter(line_end, 0, text)
        .chain([text.len()])
        .filter_map(move |end| {
            let start = std::mem::replace(&mut next, end + 1);
            let line = &text[start..end];
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            let (mut width, mut indent) = (0, 0);
            while let Some(&byte @ (b' ' | b'\t' | b'\r')) = line.get(width) {
                width += 1;
                indent += u32::from(byte != b'\r');
            }
            let span = Span::new(start + width, start + line.len());
            (indent > 0 || width < line.len()).then_some(Line { span, indent })
        })
}
