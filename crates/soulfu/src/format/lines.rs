//! Indents the lines, and decides which blank ones stay.

use super::alignment::Alignment;
use super::spacing;
use crate::compile::Reading;
use crate::syntax::line_ranges;
use bytewright_core::SourceText;
use bytewright_core::layout::line_end_near;
use std::ops::Range;

/// The formatted text of a script that has no syntax error.
pub(super) fn lay_out(source: &SourceText<'_>, reading: &Reading, is_data: bool) -> Vec<u8> {
    let text = source.bytes();
    let kept = match is_data {
        true => end_of_opening_comments(source),
        false => source.start(),
    };
    let mut page = Page {
        text,
        reading,
        out: Vec::with_capacity(text.len() + text.len() / 8),
        alignment: Alignment::default(),
        is_empty: kept == source.start(),
        blank: None,
        last_spaces: None,
        last_level: 0,
    };
    page.out.extend(&text[..kept]);
    for range in line_ranges(source).filter(|range| range.start >= kept) {
        page.add(Line::new(text, range));
    }
    page.finish()
}

/// Where the line after the last comment above the first function starts.
fn end_of_opening_comments(source: &SourceText<'_>) -> usize {
    let text = source.bytes();
    let lines = line_ranges(source).map(|range| Line::new(text, range));
    let opening =
        lines.take_while(|line| matches!(text[line.content.clone()], [] | [b'/' | b'#', ..]));
    let last = opening
        .filter(|line| text[line.content.clone()].starts_with(b"/"))
        .last();
    last.map_or(source.start(), |line| line.ending.end)
}

struct Line {
    start: usize,
    level: usize,
    /// Whether the game sees anything on it, be it only a space.
    counts: bool,
    /// What is between the blanks at either end.
    content: Range<usize>,
    /// Its line end, with any CR before that.
    ending: Range<usize>,
}

impl Line {
    #[inline]
    fn new(text: &[u8], range: Range<usize>) -> Self {
        let is_blank = |at: usize| matches!(text[at], b' ' | b'\t' | b'\r');
        let (mut content, mut ending, mut indent) = (range.clone(), range.end, 0);
        while ending > range.start && text[ending - 1] == b'\r' {
            ending -= 1;
        }
        while !content.is_empty() && is_blank(content.start) {
            indent += usize::from(text[content.start] != b'\r');
            content.start += 1;
        }
        while !content.is_empty() && is_blank(content.end - 1) {
            content.end -= 1;
        }
        Self {
            start: range.start,
            level: indent / 2,
            counts: indent > 0 || !content.is_empty(),
            content,
            ending: ending..text.len().min(range.end + 1),
        }
    }
}

struct Page<'a> {
    text: &'a [u8],
    reading: &'a Reading,
    out: Vec<u8>,
    alignment: Alignment,
    is_empty: bool,
    /// The ending of the first of the blank lines that were just read.
    blank: Option<Range<usize>>,
    /// The last of those that holds spaces.
    last_spaces: Option<Line>,
    /// The level of the last line that was written.
    last_level: usize,
}

impl Page<'_> {
    fn add(&mut self, line: Line) {
        let content = &self.text[line.content.clone()];
        if content.is_empty() {
            self.alignment.finish(&mut self.out);
            self.blank.get_or_insert(line.ending.clone());
            if line.counts {
                self.last_spaces = Some(line);
            }
            return;
        }
        if let Some(ending) = self.blank.take().filter(|_| !self.is_empty) {
            self.out.extend_from_slice(&self.text[ending]);
        }
        (self.is_empty, self.last_spaces, self.last_level) = (false, None, line.level);
        // The game drops a CR, but to an editor it ends a line.
        let margin = self.text[line.start..].iter();
        self.out.extend(margin.take_while(|&&byte| byte == b'\r'));
        match content[0] {
            b'/' | b'#' => self.comment_or_directive(&line),
            _ => self.code(&line),
        }
        self.end(&line);
    }

    /// Macros are often laid out as tables, so a directive stays as it is written.
    fn comment_or_directive(&mut self, line: &Line) {
        let before = &self.text[line.start..line.content.start];
        let content = &self.text[line.content.clone()];
        if content[0] == b'/' && self.alignment.is_continued_by(before) {
            self.alignment.add(before, self.out.len(), &mut self.out);
        } else {
            self.alignment.finish(&mut self.out);
            self.indent(line.level);
        }
        self.out.extend_from_slice(content);
    }

    fn code(&mut self, line: &Line) {
        let (text, line_start) = (self.text, self.out.len());
        self.indent(line.level);
        match spacing::write(
            text,
            line.content.clone(),
            &self.reading.slash_comments,
            &mut self.out,
        ) {
            Some(comment) => {
                self.out.push(b' ');
                let before = &text[line.start..comment];
                self.alignment.add(before, line_start, &mut self.out);
                self.out.extend(&text[comment..line.content.end]);
            }
            None => self.alignment.finish(&mut self.out),
        }
    }

    fn indent(&mut self, level: usize) {
        self.out.resize(self.out.len() + 2 * level, b' ');
    }

    fn end(&mut self, line: &Line) {
        self.out
            .extend_from_slice(match &self.text[line.ending.clone()] {
                [] => line_end_near(self.text, line.start),
                ending => ending,
            });
    }

    /// The last line closes the blocks down to its own level, even if it holds only spaces.
    fn finish(mut self) -> Vec<u8> {
        self.alignment.finish(&mut self.out);
        let closes_to = |level: usize| self.reading.left_open_by(level as u32);
        let is_needed = |line: &Line| closes_to(line.level) != closes_to(self.last_level);
        if let Some(line) = self.last_spaces.take().filter(is_needed) {
            self.indent(line.level.max(1));
            self.end(&line);
        }
        self.out
    }
}
