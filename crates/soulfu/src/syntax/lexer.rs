//! Cuts one line, or one macro body, into lexemes.

use super::Kind;
use crate::bytecode::Op;
use std::ops::Range;

/// What a lexeme looks like, before any macro is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Letters, digits, `_` and `.`: a name or a number.
    Word,
    /// A number with a minus sign.
    Negative,
    /// `'c'`, with its value.
    Character(i8),
    /// Text in double quotes, or from a quote that is never closed to the end.
    String,
    /// An operator, a comma, a parenthesis or a stray character.
    Mark(Kind),
    /// From `//` to the end.
    Comment,
}

/// An iterator over lexemes, each with its range in the text.
pub(crate) struct Lexer<'a> {
    /// The text up to the end of the line.
    text: &'a [u8],
    at: usize,
    /// Whether a `-` before a digit is a sign. Only the lexeme before decides that.
    signs: bool,
}

static IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.';
        byte += 1;
    }
    table
};

fn is_word_byte(byte: u8) -> bool {
    IS_WORD_BYTE[usize::from(byte)]
}

/// The operator that follows an operand at `at`, and its end.
#[inline(always)]
pub(crate) fn operator_at(line: &[u8], at: usize) -> Option<(Op, usize)> {
    let mut lexer = Lexer {
        text: line,
        at: at + 1,
        signs: false,
    };
    match lexer.punctuation(*line.get(at)?) {
        Shape::Mark(Kind::Operator(op)) => Some((op, lexer.at)),
        _ => None,
    }
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(text: &'a [u8], range: Range<usize>) -> Self {
        Self {
            text: &text[..range.end],
            at: range.start,
            signs: true,
        }
    }

    /// Skips blanks, and gives the offset and the first byte of the next lexeme.
    #[inline(always)]
    pub(super) fn peek(&mut self) -> Option<(usize, u8)> {
        loop {
            match *self.text.get(self.at)? {
                first if first > b' ' || !matches!(first, b' ' | b'\t' | b'\r') => {
                    return Some((self.at, first));
                }
                _ => self.at += 1,
            }
        }
    }

    /// Moves past a word that the caller has measured.
    #[inline(always)]
    pub(super) fn skip_word(&mut self, length: usize) {
        (self.at, self.signs) = (self.at + length, false);
    }

    /// Reads the lexeme that [`Self::peek`] found, and gives its shape and its end.
    #[inline(always)]
    pub(super) fn read(&mut self, first: u8) -> (Shape, usize) {
        self.at += 1;
        let shape = if is_word_byte(first) {
            self.skip_while(is_word_byte);
            self.ending_signs(Shape::Word)
        } else {
            self.punctuation(first)
        };
        (shape, self.at)
    }

    #[inline]
    fn skip_while(&mut self, belongs: impl Fn(u8) -> bool) {
        let rest = &self.text[self.at..];
        self.at += rest
            .iter()
            .position(|&byte| !belongs(byte))
            .unwrap_or(rest.len());
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.text.get(self.at) == Some(&byte);
        self.at += usize::from(found);
        found
    }

    /// The lexeme that starts with `first`, which is no part of a word and was just read.
    #[inline(always)]
    fn punctuation(&mut self, first: u8) -> Shape {
        let signs = std::mem::replace(&mut self.signs, true);
        let op = match first {
            b'(' => return Shape::Mark(Kind::Open),
            b',' => return Shape::Mark(Kind::Comma),
            b')' => return self.ending_signs(Shape::Mark(Kind::Close)),
            b'"' => {
                self.at = memchr::memchr(b'"', &self.text[self.at..])
                    .map_or(self.text.len(), |length| self.at + length + 1);
                return self.ending_signs(Shape::String);
            }
            b'\'' if self.text.get(self.at + 1) == Some(&b'\'') => {
                let byte = self.text[self.at];
                (self.at, self.signs) = (self.at + 2, signs);
                return Shape::Character(if byte == b'\t' { b' ' } else { byte }.cast_signed());
            }
            b'/' if self.eat(b'/') => {
                self.at = self.text.len();
                return Shape::Comment;
            }
            b'-' => return self.minus(signs),
            b'+' if self.eat(b'+') => {
                return self.ending_signs(Shape::Mark(Kind::Operator(Op::INCREMENT)));
            }
            b'%' => return self.ending_signs(Shape::Mark(Kind::Operator(Op::MODULUS))),
            b'+' => Op::ADD,
            b'*' => Op::MULTIPLY,
            b'/' => Op::DIVIDE,
            b'=' if self.eat(b'=') => Op::ISEQUAL,
            b'=' => Op::EQUALS,
            b'!' if self.eat(b'=') => Op::ISNOTEQUAL,
            b'!' => Op::LOGICALNOT,
            b'<' if self.eat(b'=') => Op::ISLESSEREQUAL,
            b'<' if self.eat(b'<') => Op::BITWISELEFT,
            b'<' => Op::ISLESSER,
            b'>' if self.eat(b'=') => Op::ISGREATEREQUAL,
            b'>' if self.eat(b'>') => Op::BITWISERIGHT,
            b'>' => Op::ISGREATER,
            b'&' if self.eat(b'&') => Op::LOGICALAND,
            b'&' => Op::BITWISEAND,
            b'|' if self.eat(b'|') => Op::LOGICALOR,
            b'|' => Op::BITWISEOR,
            _ => {
                // A stray character is one mistake, however many bytes encode it.
                self.skip_while(|byte| first >= 0xc0 && byte & 0xc0 == 0x80);
                return Shape::Mark(Kind::Name);
            }
        };
        Shape::Mark(Kind::Operator(op))
    }

    #[inline(always)]
    fn minus(&mut self, signs: bool) -> Shape {
        let doubled = self.eat(b'-');
        if signs && self.text.get(self.at).is_some_and(u8::is_ascii_digit) {
            self.skip_while(|byte| byte.is_ascii_digit() || byte == b'.');
            self.ending_signs(Shape::Negative)
        } else if doubled {
            self.ending_signs(Shape::Mark(Kind::Operator(Op::DECREMENT)))
        } else {
            Shape::Mark(Kind::Operator(Op::SUBTRACT))
        }
    }

    #[inline]
    fn ending_signs(&mut self, shape: Shape) -> Shape {
        self.signs = false;
        shape
    }
}

impl Iterator for Lexer<'_> {
    type Item = (Shape, Range<usize>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (start, first) = self.peek()?;
        let (shape, end) = self.read(first);
        Some((shape, start..end))
    }
}
