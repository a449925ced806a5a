//! Lines and indentation. The grammar ignores them, but they show what a faulty script meant.

use super::Parser;
use crate::syntax::token::Kind;
use bytewright_core::Span;

/// How far a line is searched for its start or end. The bound keeps many errors on one line linear.
pub(super) const LINE_SEARCH_BYTES: usize = 512;

impl Parser<'_> {
    /// The place just after the last token used.
    pub(super) fn gap(&self) -> Span {
        Span::gap(self.lexer.previous_end)
    }

    /// Whether the token at hand cannot be part of the expression before it.
    pub(super) fn ends_something(&self) -> bool {
        self.kind().starts_statement()
            || matches!(
                self.kind(),
                Kind::CloseBrace | Kind::Else | Kind::ElseIf | Kind::Function | Kind::End
            )
    }

    pub(super) fn starts_line(&self) -> bool {
        self.spans_lines(Span {
            start: self.lexer.previous_end,
            end: self.lexer.token.span.start,
        })
    }

    pub(super) fn ends_line(&mut self) -> bool {
        let next = self.peek(1).span;
        self.spans_lines(Span {
            start: self.lexer.token.span.end,
            end: next.start,
        })
    }

    pub(super) fn spans_lines(&self, span: Span) -> bool {
        memchr::memchr2(b'\n', b'\r', self.text(span)).is_some()
    }

    pub(super) fn first_word(&self, start: u32) -> Span {
        let rest = &self.lexer.text[start as usize..];
        let length = rest
            .iter()
            .take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_')
            .count();
        Span {
            start,
            end: start + length as u32,
        }
    }

    pub(super) fn line_start(&self, offset: u32) -> usize {
        let from = (offset as usize).saturating_sub(LINE_SEARCH_BYTES);
        from + memchr::memrchr2(b'\n', b'\r', &self.lexer.text[from..offset as usize])
            .map_or(0, |at| at + 1)
    }

    pub(super) fn line_end(&self, offset: u32) -> usize {
        let rest = &self.lexer.text[offset as usize..];
        let rest = &rest[..rest.len().min(LINE_SEARCH_BYTES)];
        offset as usize + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
    }

    pub(super) fn indent(&self, offset: u32) -> usize {
        let line = &self.lexer.text[self.line_start(offset)..offset as usize];
        line.iter()
            .map_while(|&byte| {
                [(b' ', 1), (b'\t', 4)]
                    .iter()
                    .find(|space| space.0 == byte)
                    .map(|space| space.1)
            })
            .sum()
    }
}
