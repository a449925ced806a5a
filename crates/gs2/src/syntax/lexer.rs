//! Turns bytes into tokens, one at a time. It can start anywhere, which error recovery relies on.

mod block;
mod literal;
mod operator;
mod trivia;
mod word;

use super::symbols::BLOCK;
use super::token::{Kind, Token};
use super::{Symbol, Symbols};
use crate::quirk::Quirks;
use bytewright_core::{Diagnostics, Span};

pub(crate) use literal::{is_decimal, large_integer};
pub(crate) use word::{is_keyword, is_name, is_word};

pub(super) struct Lexer<'a> {
    /// The text up to the end of the part being read, so that spans count from the file's start.
    pub(super) text: &'a [u8],
    /// The token at hand. The next one is looked for from its end.
    pub(super) token: Token,
    /// The end of the token before it.
    pub(super) previous_end: u32,
    pub(super) symbols: Symbols,
    pub(super) quirks: &'a mut Quirks,
    pub(super) diagnostics: &'a mut Diagnostics,
    /// The opening of a comment that runs to the end of the text.
    pub(super) open_comment: Option<Span>,
    /// Faults before this offset have been reported, or lie in text that is being skipped.
    pub(super) reported_to: usize,
    pub(super) unclosed: Unclosed,
    /// The bytes searched for the ends of strings, and those gone back over. Recovery can repeat both.
    pub(super) extra_work: usize,
    /// Where the contents of a string with escapes are put together.
    pub(super) scratch: Vec<u8>,
}

/// The earliest opening of each kind that was found never to be closed. No later one can be, so
/// the search is not repeated.
#[derive(Default)]
pub(super) struct Unclosed {
    comment: Option<usize>,
    string: Option<usize>,
}

/// The token that each byte is by itself, or else the kind that stands for what it starts: `Name`,
/// `Integer`, `String`, `End` for white space, and `Stray` for all the rest.
static STARTS: [Kind; 256] = {
    let (mut table, mut byte) = ([Kind::Stray; 256], 0);
    while byte < table.len() {
        table[byte] = match byte as u8 {
            b' ' | b'\n' | b'\t' | b'\r' | 0x0B | 0x0C => SPACE,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => Kind::Name,
            b'0'..=b'9' => Kind::Integer,
            b'"' => Kind::String,
            b'(' => Kind::OpenParen,
            b')' => Kind::CloseParen,
            b'{' => Kind::OpenBrace,
            b'}' => Kind::CloseBrace,
            b'[' => Kind::OpenBracket,
            b']' => Kind::CloseBracket,
            b';' => Kind::Semicolon,
            b',' => Kind::Comma,
            _ => Kind::Stray,
        };
        byte += 1;
    }
    table
};

const SPACE: Kind = Kind::End;

// The common tokens each have a small function that calls no other except as its last act. Such a
// function saves no registers, which would otherwise cost more than its work.
impl<'a> Lexer<'a> {
    /// Moves on to the next token.
    #[inline(never)]
    pub(super) fn advance(&mut self) {
        self.previous_end = self.token.span.end;
        self.scan(self.token.span.end as usize);
    }

    /// Reads the token at `start`, or after one space.
    #[inline(always)]
    fn scan(&mut self, mut start: usize) {
        let Some(&[mut byte, next]) = self.text.get(start..start + 2) else {
            return self.scan_past_space(start);
        };
        if byte == b' ' {
            (start, byte) = (start + 1, next);
        }
        if byte <= b' ' {
            return self.scan_past_indent(start);
        }
        self.dispatch(start, STARTS[usize::from(byte)]);
    }

    /// White space is most often a line break and an indent, and ends within one block.
    #[inline(always)]
    fn scan_past_indent(&mut self, start: usize) {
        let Some(block) = self.block(start) else {
            return self.scan_past_space(start);
        };
        let length = block::blanks(block) % BLOCK;
        self.dispatch(start + length, STARTS[usize::from(block[length])]);
    }

    #[inline(always)]
    fn dispatch(&mut self, start: usize, kind: Kind) {
        if kind == Kind::Name {
            self.inline_word(start);
        } else if kind.is_delimiter() {
            self.set(kind, start, start + 1);
        } else {
            self.other(start, kind);
        }
    }

    #[inline(never)]
    fn scan_past_space(&mut self, mut start: usize) {
        while let Some(&byte) = self.text.get(start) {
            match STARTS[usize::from(byte)] {
                SPACE => start += 1 + self.block(start + 1).map_or(0, block::blanks),
                kind => return self.dispatch(start, kind),
            }
        }
        self.set(Kind::End, start, start);
    }

    #[inline(always)]
    fn other(&mut self, start: usize, kind: Kind) {
        match kind {
            Kind::Integer => self.small_integer(start),
            Kind::String => self.short_string(start),
            SPACE => self.scan_past_space(start),
            _ => self.operator(start),
        }
    }

    /// As [`Self::advance`], and quicker where a delimiter is likely to follow at once.
    #[inline(always)]
    pub(super) fn advance_after_operand(&mut self) {
        let end = self.token.span.end;
        match self
            .text
            .get(end as usize)
            .map(|&byte| STARTS[usize::from(byte)])
        {
            Some(kind) if kind.is_delimiter() => {
                self.previous_end = end;
                self.set(kind, end as usize, end as usize + 1);
            }
            _ => self.advance(),
        }
    }

    /// Whether one space and then a word follow the token at hand.
    #[inline]
    pub(super) fn is_before_spaced_word(&self) -> bool {
        let end = self.token.span.end as usize;
        self.byte(end) == b' ' && STARTS[usize::from(self.byte(end + 1))] == Kind::Name
    }

    /// If ` = ` directly follows the token at hand, moves on to the token after that.
    #[inline(always)]
    pub(super) fn advance_past_equals(&mut self) -> bool {
        let end = self.token.span.end as usize;
        let is_assignment = matches!(self.text.get(end..end + 3), Some(b" = "));
        if is_assignment {
            self.token.span.end += 2;
            self.advance();
        }
        is_assignment
    }

    /// If a dot and a letter directly follow the token at hand, moves on to that word.
    #[inline(always)]
    pub(super) fn advance_to_member(&mut self) -> bool {
        let dot = self.token.span.end as usize;
        let is_member = matches!(self.text.get(dot..dot + 2), Some(&[b'.', first]) if STARTS[usize::from(first)] == Kind::Name);
        if is_member {
            self.previous_end = dot as u32 + 1;
            self.word(dot + 1);
        }
        is_member
    }

    /// The byte at an offset, or 0 past the end.
    #[inline(always)]
    fn byte(&self, offset: usize) -> u8 {
        self.text.get(offset).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn set(&mut self, kind: Kind, start: usize, end: usize) {
        (self.token.kind, self.token.span) = (kind, Span::new(start, end));
    }

    fn set_symbol(&mut self, kind: Kind, symbol: Symbol, start: usize, end: usize) {
        self.token.value = symbol.0;
        self.set(kind, start, end);
    }

    /// The block of bytes from an offset on, unless the text ends inside it.
    #[inline(always)]
    fn block(&self, offset: usize) -> Option<&'a [u8; BLOCK]> {
        let offset = offset as u32 as usize;
        self.text.get(offset..offset + BLOCK)?.try_into().ok()
    }
}
