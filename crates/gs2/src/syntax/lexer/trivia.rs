//! Comments, and characters that start no token.

use super::Lexer;
use crate::defect::Defect;
use crate::syntax::messages;
use crate::syntax::token::Kind;
use bytewright_core::{Diagnostic, Span};

/// How far on its line the partner of a wrong opening quote is looked for.
const QUOTE_SEARCH_BYTES: usize = 400;

impl Lexer<'_> {
    /// Records the comment at `start`, once however often look-ahead reads it, and gives its end.
    pub(super) fn comment(&mut self, start: usize) -> usize {
        let span = Span::new(start, self.comment_end(start));
        if self
            .comments
            .last()
            .is_none_or(|last| last.start < span.start)
        {
            self.comments.push(span);
        }
        span.end as usize
    }

    fn comment_end(&mut self, start: usize) -> usize {
        let rest = &self.text[start + 2..];
        let length = if self.text[start + 1] == b'*' {
            let was_searched = self
                .unclosed
                .comment
                .is_some_and(|earlier| earlier <= start);
            let searched = if was_searched { &[] } else { rest };
            let end =
                memchr::memchr_iter(b'/', searched).find(|&at| at > 0 && rest[at - 1] == b'*');
            if end.is_none() {
                self.unclosed.comment = self
                    .unclosed
                    .comment
                    .filter(|_| was_searched)
                    .or(Some(start));
                self.open_comment = Some(Span::new(start, start + 2));
            }
            end.map(|at| at + 1)
        } else {
            memchr::memchr2(b'\n', b'\r', rest).and_then(|end| {
                let is_lone_return = matches!(rest[end..], [b'\r', next, ..] if next != b'\n');
                if is_lone_return
                    && self.defects.apply(
                        Defect::KeepCarriageReturns,
                        Span::new(start, start + 2 + end),
                    )
                {
                    return memchr::memchr(b'\n', rest);
                }
                Some(end)
            })
        };
        start + 2 + length.unwrap_or(rest.len())
    }

    /// Deals with a character that starts no token. What was plainly meant is reported and then
    /// read as meant, so that it causes no further errors. Gives the end of the text if that is skipped.
    pub(super) fn stray(&mut self, start: usize) -> Option<usize> {
        let (character, length) = first_character(&self.text[start..]);
        let span = Span::new(start, start + length);
        if self.defects.apply(Defect::SkipStrayCharacters, span) {
            return Some(start + length);
        }
        if is_unusual_space(character) {
            let mut end = start;
            while end < self.text.len() && first_character(&self.text[end..]).0 == character {
                end += first_character(&self.text[end..]).1;
            }
            self.report(start, || {
                messages::unusual_space(Span::new(start, end), character)
            });
            return Some(end);
        }
        if is_wrong_quote(character)
            && let Some(closing) = self.closing_quote(start + length, character)
        {
            let (whole, contents) = (
                span.to(closing),
                &self.text[start + length..closing.start as usize],
            );
            self.report(start, || messages::wrong_quotes(whole, character, contents));
            let symbol = self.symbols.intern(contents);
            self.set_symbol(Kind::String, symbol, start, whole.end as usize);
            return None;
        }
        let mut end = start + length;
        if character == '"' {
            // The whole rest of the line goes with the quote, as it was meant to be text.
            let rest = &self.text[start..];
            end = start + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        }
        self.token.value = character.into();
        self.set(Kind::Stray, start, end);
        None
    }

    fn closing_quote(&self, mut at: usize, opening: char) -> Option<Span> {
        let limit = self.text.len().min(at + QUOTE_SEARCH_BYTES);
        while at < limit && !matches!(self.text[at], b'\n' | b'\r') {
            let (character, length) = first_character(&self.text[at..]);
            let closes = match opening {
                '\'' | '`' => character == opening,
                '‘' | '’' => matches!(character, '‘' | '’' | '\''),
                _ => matches!(character, '“' | '”' | '"'),
            };
            if closes {
                return Some(Span::new(at, at + length));
            }
            at += length;
        }
        None
    }

    /// Reports a fault once, however often look-ahead reads its text.
    fn report(&mut self, offset: usize, error: impl FnOnce() -> Diagnostic) {
        if offset >= self.reported_to {
            self.reported_to = offset + 1;
            self.diagnostics.push(error());
        }
    }
}

/// The first character of a text that is not empty, and its length. A byte that is not UTF-8 is
/// read as Windows-1252 as far as quotes go, and otherwise as Latin-1.
fn first_character(text: &[u8]) -> (char, usize) {
    match (bytewright_core::text::first_character(text), text[0]) {
        (Some(character), _) => (character, character.len_utf8()),
        (None, byte @ 0x91..=0x94) => (['‘', '’', '“', '”'][usize::from(byte - 0x91)], 1),
        (None, byte) => (byte.into(), 1),
    }
}

fn is_unusual_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200B}' | '\u{2060}' | '\u{FEFF}')
}

fn is_wrong_quote(character: char) -> bool {
    matches!(character, '\'' | '`' | '‘' | '’' | '“' | '”' | '„')
}
