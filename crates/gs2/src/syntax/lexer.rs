//! Turns bytes into tokens, one at a time. It can start anywhere, which error recovery relies on.

mod literal;
mod trivia;

use super::Symbols;
use super::symbols::head_of;
use super::token::{Kind, Token};
use crate::quirk::Quirks;
use bytewright_core::{Diagnostics, Span};

pub(crate) use literal::{is_decimal, large_integer, string_end};

pub(super) struct Lexer<'a> {
    /// The text up to the end of the part being read, so that spans count from the file's start.
    pub(super) text: &'a [u8],
    pub(super) position: usize,
    pub(super) symbols: Symbols,
    pub(super) quirks: &'a mut Quirks,
    pub(super) diagnostics: &'a mut Diagnostics,
    /// The opening of a comment that runs to the end of the text.
    pub(super) open_comment: Option<Span>,
    /// Faults before this offset have been reported, or lie in text that is being skipped.
    pub(super) reported_to: usize,
    /// Where the contents of a string with escapes are put together.
    pub(super) scratch: Vec<u8>,
}

static IS_WORD_BYTE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
        byte += 1;
    }
    table
};

/// Whether `text` is one word, and so can follow a dot.
pub(crate) fn is_word(text: &[u8]) -> bool {
    let mut rest = text;
    loop {
        let [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', tail @ ..] = rest else {
            return false;
        };
        match &tail[tail
            .iter()
            .take_while(|&&byte| IS_WORD_BYTE[usize::from(byte)])
            .count()..]
        {
            [b':', b':', next @ ..] => rest = next,
            other => return other.is_empty(),
        }
    }
}

/// Whether `text` is one word that is no keyword.
pub(crate) fn is_name(text: &[u8]) -> bool {
    is_word(text) && Kind::of_word(text) == Kind::Name
}

impl Lexer<'_> {
    #[inline(always)]
    pub(super) fn next(&mut self) -> Token {
        let text = self.text;
        let mut start = self.position;
        loop {
            let Some(&byte) = text.get(start) else {
                return self.token(Kind::End, 0, text.len(), text.len());
            };
            let kind = match byte {
                b' ' | b'\n' | b'\t' | b'\r' | 0x0B | 0x0C => {
                    start += 1;
                    while text.get(start) == Some(&b' ') {
                        start += 1;
                    }
                    continue;
                }
                b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => return self.word(start),
                b'(' => Kind::OpenParen,
                b')' => Kind::CloseParen,
                b'{' => Kind::OpenBrace,
                b'}' => Kind::CloseBrace,
                b'[' => Kind::OpenBracket,
                b']' => Kind::CloseBracket,
                b';' => Kind::Semicolon,
                b',' => Kind::Comma,
                b'?' => Kind::Question,
                b'~' => Kind::Tilde,
                b'.' if !self.byte(start + 1).is_ascii_digit() => Kind::Dot,
                b'0'..=b'9' | b'.' => return self.number(start),
                b'/' if matches!(self.byte(start + 1), b'/' | b'*') => {
                    start = self.comment_end(start);
                    continue;
                }
                _ => match self.uncommon(start) {
                    Some(token) => return token,
                    None => {
                        start = self.position;
                        continue;
                    }
                },
            };
            return self.token(kind, 0, start, start + 1);
        }
    }

    #[inline(always)]
    fn word(&mut self, start: usize) -> Token {
        let mut end = self.word_end(start + 1);
        if self.byte(end) == b':' {
            end = self.qualified_end(end);
        }
        let word = &self.text[start..end];
        let head = match self.text[start..].first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes) & (u64::MAX >> (64 - 8 * word.len().min(8))),
            None => head_of(word),
        };
        let (symbol, kind) = self.symbols.intern_word(word, head);
        self.token(kind, symbol.0, start, end)
    }

    #[inline(always)]
    fn word_end(&self, mut end: usize) -> usize {
        // Whole chunks spare a bounds check for each byte.
        while let Some(chunk) = self.text.get(end..end + 16) {
            match chunk
                .iter()
                .position(|&byte| !IS_WORD_BYTE[usize::from(byte)])
            {
                Some(length) => return end + length,
                None => end += 16,
            }
        }
        end + self.text[end..]
            .iter()
            .take_while(|&&byte| IS_WORD_BYTE[usize::from(byte)])
            .count()
    }

    /// The end of a name that may go on with `::`, as `$pref::Video::width` does.
    #[cold]
    fn qualified_end(&self, mut end: usize) -> usize {
        while matches!(
            self.text[end..],
            [b':', b':', b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', ..]
        ) {
            end = self.word_end(end + 3);
        }
        end
    }

    /// An operator, a quoted literal or a stray character. `None` if the text was skipped.
    #[inline(never)]
    fn uncommon(&mut self, start: usize) -> Option<Token> {
        let (kind, length) = match (self.text[start], self.byte(start + 1)) {
            (b'"', _) => return self.string(start),
            (b'\'', _) => return self.character(start),
            (b'=', b'=') => (Kind::Equal, 2),
            (b'=', b'<') | (b'<', b'=') => (Kind::LessEqual, 2),
            (b'=', b'>') | (b'>', b'=') => (Kind::GreaterEqual, 2),
            (b'=', _) => (Kind::Assign, 1),
            (b':', b'=') => (Kind::Assign, 2),
            (b':', _) => (Kind::Colon, 1),
            (b'!', b'=') | (b'<', b'>') => (Kind::NotEqual, 2),
            (b'!', _) => (Kind::Bang, 1),
            (b'<', b'<') if self.byte(start + 2) == b'=' => (Kind::ShiftLeftAssign, 3),
            (b'<', b'<') => (Kind::ShiftLeft, 2),
            (b'<', _) => (Kind::Less, 1),
            (b'>', b'>') if self.byte(start + 2) == b'=' => (Kind::ShiftRightAssign, 3),
            (b'>', b'>') => (Kind::ShiftRight, 2),
            (b'>', _) => (Kind::Greater, 1),
            (b'+', b'+') => (Kind::PlusPlus, 2),
            (b'+', b'=') => (Kind::PlusAssign, 2),
            (b'+', _) => (Kind::Plus, 1),
            (b'-', b'-') => (Kind::MinusMinus, 2),
            (b'-', b'=') => (Kind::MinusAssign, 2),
            (b'-', _) => (Kind::Minus, 1),
            (b'&', b'&') => (Kind::AndAnd, 2),
            (b'&', b'=') => (Kind::AmpersandAssign, 2),
            (b'&', _) => (Kind::Ampersand, 1),
            (b'|', b'|') => (Kind::OrOr, 2),
            (b'|', b'=') => (Kind::BarAssign, 2),
            (b'|', _) => (Kind::Bar, 1),
            (b'*', b'=') => (Kind::StarAssign, 2),
            (b'*', _) => (Kind::Star, 1),
            (b'/', b'=') => (Kind::SlashAssign, 2),
            (b'/', _) => (Kind::Slash, 1),
            (b'%', b'=') => (Kind::PercentAssign, 2),
            (b'%', _) => (Kind::Percent, 1),
            (b'^', b'=') => (Kind::CaretAssign, 2),
            (b'^', _) => (Kind::Caret, 1),
            (b'@', b'=') => (Kind::AtAssign, 2),
            (b'@', _) => (Kind::At, 1),
            _ => return self.stray(start),
        };
        Some(self.token(kind, 0, start, start + length))
    }

    /// The byte at an offset, or 0 past the end.
    #[inline(always)]
    fn byte(&self, offset: usize) -> u8 {
        self.text.get(offset).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn token(&mut self, kind: Kind, value: u32, start: usize, end: usize) -> Token {
        self.position = end;
        Token {
            kind,
            value,
            span: Span::new(start, end),
        }
    }
}
