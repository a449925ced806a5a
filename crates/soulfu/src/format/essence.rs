//! What a script says, whatever its blanks.

use crate::compile::Reading;
use crate::syntax::{Lexer, Shape, Source, line_ranges};
use bytewright_core::{SourceText, Span};
use std::ops::Range;

/// The level and the tokens of each line of code and each directive, and the blocks that the
/// last line closes. Two texts that agree in these compile alike in every mod.
pub(super) fn tokens(source: &Source<'_>, reading: &Reading) -> Vec<u8> {
    let mut tokens = Vec::with_capacity(source.text.len());
    let mut add = |level: u32, span: Span| {
        tokens.extend(level.to_le_bytes());
        let lexemes = Lexer::new(source.text, span.range());
        for (_, range) in lexemes.take_while(|(shape, _)| *shape != Shape::Comment) {
            tokens.extend(&source.text[range]);
            tokens.push(b'\n');
        }
    };
    for line in &source.lines {
        add(line.level(), line.span);
    }
    for directive in source.directives("#") {
        add(0, directive);
    }
    tokens.extend(reading.left_open_by(source.last_level).to_le_bytes());
    tokens
}

/// Every comment, those that start at the `slash_comments` included.
pub(super) fn comments(source: &SourceText<'_>, slash_comments: &[u32]) -> Vec<Range<usize>> {
    let text = source.bytes();
    let mut next_slash = 0;
    let comment = |line: Range<usize>| {
        if next_slash < line.start {
            let distance = memchr::memchr(b'/', &text[line.start..]);
            next_slash = distance.map_or(text.len(), |distance| line.start + distance);
        }
        if next_slash >= line.end {
            return None;
        }
        let end = line.start + text[line.clone()].trim_ascii_end().len();
        let starts_comment = |(shape, range): &(Shape, Range<usize>)| {
            *shape == Shape::Comment || is_slash_comment(text, range.start, slash_comments)
        };
        let (_, first) = Lexer::new(text, line).find(starts_comment)?;
        Some(first.start..end)
    };
    line_ranges(source).filter_map(comment).collect()
}

#[inline]
pub(super) fn is_slash_comment(text: &[u8], at: usize, slash_comments: &[u32]) -> bool {
    text[at] == b'/' && slash_comments.binary_search(&(at as u32)).is_ok()
}
