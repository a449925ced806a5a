//! Turns bytes into tokens, one at a time. It can start anywhere, which error recovery relies on.

mod block;
mod literal;
mod trivia;

use super::symbols::{BLOCK, Short};
use super::token::{Kind, Token};
use super::{Symbol, Symbols};
use crate::quirk::Quirks;
use bytewright_core::{Diagnostics, Span};

pub(crate) use literal::{is_decimal, large_integer, string_end};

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

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether `text` is one word, and so can follow a dot.
pub(crate) fn is_word(text: &[u8]) -> bool {
    let mut rest = text;
    loop {
        let [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', tail @ ..] = rest else {
            return false;
        };
        match &tail[tail.iter().take_while(|&&byte| is_word_byte(byte)).count()..] {
            [b':', b':', next @ ..] => rest = next,
            other => return other.is_empty(),
        }
    }
}

/// Whether `text` is one word that is no keyword.
pub(crate) fn is_name(text: &[u8]) -> bool {
    is_word(text) && Kind::of_word(text) == Kind::Name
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
impl Lexer<'_> {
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

    #[inline(never)]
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

    #[inline(never)]
    fn word(&mut self, start: usize) {
        self.inline_word(start);
    }

    #[inline(always)]
    fn inline_word(&mut self, start: usize) {
        if let Some(block) = self.block(start)
            && let length @ 1..BLOCK = block::word_length(block)
            && block[length] != b':'
        {
            self.token.span = Span::new(start, start + length);
            return match self.symbols.find(Short::new(block, length)) {
                Some((symbol, kind)) => (self.token.kind, self.token.value) = (kind, symbol.0),
                None => self.new_word(block, length),
            };
        }
        self.long_word(start);
    }

    #[inline(never)]
    fn new_word(&mut self, block: &[u8; BLOCK], length: usize) {
        match self.symbols.try_add_name(Short::new(block, length), length) {
            Some(symbol) => (self.token.kind, self.token.value) = (Kind::Name, symbol.0),
            None => self.any_new_word(block, length),
        }
    }

    #[inline(never)]
    fn any_new_word(&mut self, block: &[u8; BLOCK], length: usize) {
        let (symbol, kind) = self.symbols.add_short(Short::new(block, length), length);
        (self.token.kind, self.token.value) = (kind, symbol.0);
    }

    #[inline(never)]
    fn long_word(&mut self, start: usize) {
        let mut end = self.word_end(start + 1);
        if self.byte(end) == b':' {
            end = self.qualified_end(end);
        }
        let (symbol, kind) = self.symbols.intern_word(&self.text[start..end]);
        self.token.value = symbol.0;
        self.set(kind, start, end);
    }

    #[inline(always)]
    fn word_end(&self, mut end: usize) -> usize {
        while let Some(block) = self.block(end) {
            match block::word_length(block) {
                BLOCK => end += BLOCK,
                length => return end + length,
            }
        }
        end + self.text[end..]
            .iter()
            .take_while(|&&byte| is_word_byte(byte))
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

    #[inline(never)]
    fn operator(&mut self, start: usize) {
        let (kind, length) = match (self.byte(start), self.byte(start + 1)) {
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
            (b'/', next) if next != b'/' && next != b'*' => (Kind::Slash, 1),
            (b'%', b'=') => (Kind::PercentAssign, 2),
            (b'%', _) => (Kind::Percent, 1),
            (b'^', b'=') => (Kind::CaretAssign, 2),
            (b'^', _) => (Kind::Caret, 1),
            (b'.', next) if !next.is_ascii_digit() => (Kind::Dot, 1),
            (b'?', _) => (Kind::Question, 1),
            (b'~', _) => (Kind::Tilde, 1),
            (b'@', b'=') => (Kind::AtAssign, 2),
            (b'@', _) => (Kind::At, 1),
            _ => return self.rare(start),
        };
        self.set(kind, start, start + length);
    }

    /// A comment, an unusual literal or a stray character.
    #[inline(never)]
    fn rare(&mut self, mut start: usize) {
        loop {
            let skipped_to = match self.text[start..] {
                [b'/', b'/' | b'*', ..] => Some(self.comment_end(start)),
                [b'.' | b'0'..=b'9', ..] => return self.number(start),
                [b'"', ..] => self.string(start),
                [b'\'', ..] => self.character(start),
                _ => self.stray(start),
            };
            let Some(end) = skipped_to else { return };
            // Whatever else is skipped is dealt with here, so that no run of such things recurses.
            start = end
                + self.text[end..]
                    .iter()
                    .take_while(|&&byte| STARTS[usize::from(byte)] == SPACE)
                    .count();
            if !self.may_be_skipped(start) {
                return self.scan_past_space(start);
            }
        }
    }

    fn may_be_skipped(&self, start: usize) -> bool {
        match self.text[start..] {
            [] => false,
            [b'/', b'/' | b'*', ..] | [b'"', ..] => true,
            [byte, ..] => {
                STARTS[usize::from(byte)] == Kind::Stray && !b".=:!<>+-&|*/%^@?~".contains(&byte)
            }
        }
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
}

impl<'a> Lexer<'a> {
    /// The block of bytes from an offset on, unless the text ends inside it.
    #[inline(always)]
    fn block(&self, offset: usize) -> Option<&'a [u8; BLOCK]> {
        let offset = offset as u32 as usize;
        self.text.get(offset..offset + BLOCK)?.try_into().ok()
    }
}
