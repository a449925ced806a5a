//! Turns bytes into tokens, one at a time. It can start anywhere, which error recovery relies on.

mod literal;
mod operator;
mod trivia;
mod word;

use super::token::{Kind, Token};
use super::{Symbol, Symbols, block};
use crate::defect::Defects;
use bytewright_core::{Diagnostics, Span};

pub(crate) use literal::{is_decimal, large_integer};
pub(crate) use word::{is_keyword, is_name, is_word};

pub(super) struct Lexer<'a> {
    /// The text up to the end of the script, so that spans count from the file's start.
    pub(super) text: &'a [u8],
    /// The token at hand. The next one is looked for from its end.
    pub(super) token: Token,
    /// The end of the token before it.
    pub(super) previous_end: u32,
    pub(super) symbols: &'a mut Symbols,
    pub(super) comments: Vec<Span>,
    pub(super) defects: &'a mut Defects,
    pub(super) diagnostics: &'a mut Diagnostics,
    /// The opening of a comment that runs to the end of the text.
    pub(super) open_comment: Option<Span>,
    /// Faults before this offset have been reported, or lie in text that is being skipped.
    pub(super) reported_to: usize,
    unclosed: Unclosed,
    /// The bytes searched for the ends of strings, and those gone back over. Recovery can repeat both.
    pub(super) extra_work: usize,
}

/// The earliest opening of each kind that was found never to be closed. No later one can be, so
/// the search is not repeated.
#[derive(Default)]
struct Unclosed {
    comment: Option<usize>,
    string: Option<usize>,
}

/// What a byte starts.
#[derive(Clone, Copy)]
#[repr(u8)] // A tag of its own spares `scan` the decoding of a packed one.
enum Start {
    Blank,
    Word,
    Number,
    /// A token of one byte.
    Delimiter(Kind),
    Operator,
    /// A quote, a `/` or a stray character.
    Other,
}

static STARTS: [Start; 256] = {
    let (mut table, mut byte) = ([Start::Other; 256], 0);
    while byte < table.len() {
        table[byte] = match byte as u8 {
            b' ' | b'\t'..=b'\r' => Start::Blank,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => Start::Word,
            b'0'..=b'9' => Start::Number,
            b'(' => Start::Delimiter(Kind::OpenParen),
            b')' => Start::Delimiter(Kind::CloseParen),
            b'{' => Start::Delimiter(Kind::OpenBrace),
            b'}' => Start::Delimiter(Kind::CloseBrace),
            b'[' => Start::Delimiter(Kind::OpenBracket),
            b']' => Start::Delimiter(Kind::CloseBracket),
            b';' => Start::Delimiter(Kind::Semicolon),
            b',' => Start::Delimiter(Kind::Comma),
            b'=' | b':' | b'!' | b'<' | b'>' | b'+' | b'-' | b'&' | b'|' | b'*' | b'%' | b'^'
            | b'.' | b'?' | b'~' | b'@' => Start::Operator,
            _ => Start::Other,
        };
        byte += 1;
    }
    table
};

impl<'a> Lexer<'a> {
    /// A lexer that has no token yet.
    pub(super) fn new(
        text: &'a [u8],
        symbols: &'a mut Symbols,
        defects: &'a mut Defects,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Self {
            text,
            token: Token {
                kind: Kind::End,
                value: 0,
                span: Span::default(),
            },
            previous_end: 0,
            symbols,
            comments: Vec::new(),
            defects,
            diagnostics,
            open_comment: None,
            reported_to: 0,
            unclosed: Unclosed::default(),
            extra_work: 0,
        }
    }

    /// Reads the token at `offset`, and forgets what was seen from there on.
    pub(super) fn restart_at(&mut self, offset: usize) {
        self.extra_work += (self.token.span.end as usize).saturating_sub(offset);
        let earlier = self
            .comments
            .partition_point(|comment| (comment.start as usize) < offset);
        self.comments.truncate(earlier);
        self.token.span = Span::new(offset, offset);
        self.advance();
    }

    /// Moves on to the next token.
    pub(super) fn advance(&mut self) {
        self.previous_end = self.token.span.end;
        self.scan(self.previous_end as usize);
    }

    /// Reads the first token from `start` on. This ends in one call and makes no other, so it
    /// has no registers to save.
    #[inline(never)]
    fn scan(&mut self, mut start: usize) {
        start += usize::from(self.byte(start) == b' ');
        let Some(&byte) = self.text.get(start) else {
            return self.set(Kind::End, start, start);
        };
        match STARTS[usize::from(byte)] {
            Start::Word => self.word(start),
            Start::Delimiter(kind) => self.set(kind, start, start + 1),
            Start::Blank => self.token_after_blanks(start),
            Start::Number => self.number(start),
            Start::Operator => self.operator(start),
            Start::Other => self.token_after_trivia(start),
        }
    }

    #[inline(never)]
    fn token_after_blanks(&mut self, start: usize) {
        self.scan(block::blanks_end(self.text, start));
    }

    /// Goes on from text that may turn out to be skipped: a comment, a stray character or an open quote.
    #[inline(never)]
    fn token_after_trivia(&mut self, mut start: usize) {
        loop {
            let skipped_to = match self.text[start..] {
                [b'"', ..] => self.string(start),
                [b'/', b'/' | b'*', ..] => Some(self.comment(start)),
                [b'/', ..] => return self.operator(start),
                [b'\'', ..] => self.character(start),
                [byte, ..] if matches!(STARTS[usize::from(byte)], Start::Other) => {
                    self.stray(start)
                }
                _ => return self.scan(start),
            };
            let Some(end) = skipped_to else { return };
            start = block::blanks_end(self.text, end);
        }
    }

    /// The byte at an offset, or 0 past the end.
    fn byte(&self, offset: usize) -> u8 {
        self.text.get(offset).copied().unwrap_or(0)
    }

    fn set(&mut self, kind: Kind, start: usize, end: usize) {
        (self.token.kind, self.token.span) = (kind, Span::new(start, end));
    }

    fn set_symbol(&mut self, kind: Kind, symbol: Symbol, start: usize, end: usize) {
        self.token.value = symbol.0;
        self.set(kind, start, end);
    }
}
