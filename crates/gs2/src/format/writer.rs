//! Writes the tokens in their order, with the blanks between them.

use super::tokens::{Role, Token};
use crate::syntax::{Kind, Tree};
use bytewright_core::layout::{Style, line_end_near};
use bytewright_core::{Span, limits};

/// What the layout wants between two tokens. A comment may overrule it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    Tight,
    Space,
    Line,
}

pub(super) struct Writer<'a> {
    /// The whole file.
    pub(super) text: &'a [u8],
    pub(super) tree: &'a Tree,
    pub(super) tokens: &'a [Token],
    pub(super) style: Style,
    /// The index of the token to write next.
    pub(super) next: usize,
    /// The indent of the line that is being written.
    pub(super) line_indent: usize,
    /// The comments that are still to be written.
    pub(super) comments: &'a [Span],
    /// The offset in `text` up to which all is written.
    pub(super) done: usize,
    pub(super) out: &'a mut Vec<u8>,
    /// Where the line starts in `out`, plus a byte for each in it that takes no column.
    line_start: usize,
    /// The line end for new lines, and the offset in `text` up to which it serves.
    line_end: (&'a [u8], usize),
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        text: &'a [u8],
        part: &'a super::Part,
        tokens: &'a [Token],
        style: Style,
        out: &'a mut Vec<u8>,
    ) -> Self {
        Self {
            text,
            tree: &part.tree,
            tokens,
            style,
            next: 0,
            line_indent: 0,
            comments: &part.comments,
            done: part.range.start,
            line_start: out.len(),
            out,
            line_end: (b"\n", 0),
        }
    }

    pub(super) fn column(&self) -> usize {
        self.out.len() - self.line_start
    }

    /// Writes the next token. The gap before it has been written.
    pub(super) fn token(&mut self) {
        let Token { kind, span, .. } = self.tokens[self.next];
        match &self.text[span.range()] {
            bytes if matches!(kind, Kind::String | super::verbatim::TEXT) => self.any_text(bytes),
            &[byte] => self.out.push(byte),
            bytes => self.out.extend_from_slice(bytes),
        }
        (self.next, self.done) = (self.next + 1, span.end as usize);
    }

    /// Writes the gap that the next token has within a line. If a comment ends that line, the next
    /// has this `indent`.
    pub(super) fn usual_gap(&mut self, indent: usize) {
        let token = &self.tokens[self.next];
        if token.follows_comment || token.is_pinned {
            self.gap(usual(token), indent);
        } else if token.is_spaced {
            self.out.push(b' ');
        }
    }

    pub(super) fn gap(&mut self, gap: Gap, indent: usize) {
        self.gap_with_comments_at(gap, indent, indent);
    }

    /// Writes all that comes before the next token.
    pub(super) fn gap_with_comments_at(&mut self, mut gap: Gap, indent: usize, of_comments: usize) {
        let token = &self.tokens[self.next];
        if token.role == Role::Text || self.role_before() == Some(Role::Text) {
            return;
        }
        if token.is_pinned && token.must_start_line {
            gap = Gap::Line;
        } else if token.is_pinned && gap == Gap::Line {
            gap = usual(token);
        }
        if !token.follows_comment {
            let follows_code = self.role_before().is_some_and(|role| role != Role::Open);
            return self.blanks(gap, follows_code, indent);
        }
        // Comments take no columns, so that they cannot push code over the edge.
        let column = self.column() + usize::from(gap == Gap::Space);
        let starts_line = gap == Gap::Line || token.must_start_line;
        let gap = self.comments(gap, of_comments);
        self.blanks(gap, true, indent);
        let column = if starts_line {
            self.line_indent
        } else {
            column
        };
        self.line_start = self.out.len().saturating_sub(column);
    }

    pub(super) fn role_before(&self) -> Option<Role> {
        Some(self.tokens[self.next.checked_sub(1)?].role)
    }

    fn blanks(&mut self, gap: Gap, may_skip_line: bool, indent: usize) {
        let token = &self.tokens[self.next];
        let start = token.span.start as usize;
        match gap {
            _ if token.role == Role::End => self.end(start),
            Gap::Tight => {}
            Gap::Space => self.out.push(b' '),
            Gap::Line => self.new_line(start, may_skip_line && token.role != Role::Close, indent),
        }
    }

    /// A marker after the part stays on the line that it is on.
    fn end(&mut self, end: usize) {
        let blanks = &self.text[self.done..end];
        let is_before_marker = self.text[end..].starts_with(b"//#");
        if is_before_marker && !has_line_end(blanks) {
            self.out.extend_from_slice(blanks);
        } else {
            self.new_line(end, is_before_marker, 0);
        }
    }

    /// Starts a line in place of the blanks up to `end`. It keeps their first line end, and their
    /// second if it `may_skip_line`.
    pub(super) fn new_line(&mut self, end: usize, may_skip_line: bool, indent: usize) {
        let mut blanks = &self.text[self.done..end];
        let is_at_top = matches!(&self.out[..], b"" | b"\xEF\xBB\xBF");
        match take_line_end(&mut blanks) {
            _ if is_at_top => {}
            // The part starts a line, or with a marker.
            None if self.next == 0 && self.column() == 0 => {}
            None => {
                let line_end = self.nearest_line_end();
                self.out.extend_from_slice(line_end);
            }
            Some(first) => {
                self.out.extend_from_slice(first);
                if may_skip_line && let Some(second) = take_line_end(&mut blanks) {
                    let would_merge = first == b"\r" && second.ends_with(b"\n");
                    (self.out).extend_from_slice(if would_merge { first } else { second });
                }
            }
        }
        (self.line_start, self.line_indent) = (self.out.len(), indent);
        // Past the limit the text is refused, and deep indents would only take memory.
        if self.line_start <= limits::SCRIPT_BYTES {
            self.out.resize(self.line_start + indent, b' ');
        }
    }

    fn nearest_line_end(&mut self) -> &'a [u8] {
        if self.done >= self.line_end.1 {
            let mut rest = &self.text[self.done..];
            self.line_end = match take_line_end(&mut rest) {
                Some(next) => (next, self.text.len() - rest.len()),
                None => (line_end_near(self.text, self.done), usize::MAX),
            };
        }
        self.line_end.0
    }

    /// Writes what may have line ends, and letters of several bytes.
    pub(super) fn any_text(&mut self, bytes: &[u8]) {
        self.out.extend_from_slice(bytes);
        let mut last_line = bytes;
        if let Some(at) = memchr::memrchr2(b'\n', b'\r', bytes) {
            last_line = &bytes[at + 1..];
            self.line_start = self.out.len() - last_line.len();
        }
        self.line_start += last_line.len() - columns(last_line);
    }
}

pub(super) fn usual(token: &Token) -> Gap {
    if token.is_spaced {
        Gap::Space
    } else {
        Gap::Tight
    }
}

/// Moves past the first line end in `blanks`, and gives it. CR CR LF, which a second conversion
/// to CRLF leaves, is one.
fn take_line_end<'a>(blanks: &mut &'a [u8]) -> Option<&'a [u8]> {
    let rest = &blanks[blanks.iter().position(|it| matches!(it, b'\n' | b'\r'))?..];
    let line_end;
    (line_end, *blanks) = rest.split_at(match rest {
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\r', b'\n', ..] => 2,
        _ => 1,
    });
    Some(line_end)
}

pub(super) fn has_line_end(text: &[u8]) -> bool {
    text.iter().any(|byte| matches!(byte, b'\n' | b'\r'))
}

/// A column for each letter of UTF-8, or else for each byte.
pub(super) fn columns(line: &[u8]) -> usize {
    match line.is_ascii() {
        true => line.len(),
        false => str::from_utf8(line).map_or(line.len(), |line| line.chars().count()),
    }
}
