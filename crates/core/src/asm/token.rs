//! Splits one line of assembly into tokens.

use crate::{Diagnostic, Span, codes, escape};
use std::ops::Range;

/// The role of a token, as far as its spelling and place show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TokenKind {
    /// The offset and raw bytes before an instruction, with the `|`.
    Annotation,
    /// A label's definition, with the `:`.
    Label,
    /// A line's first word, if it starts with a dot.
    Directive,
    /// Any other first word.
    Mnemonic,
    /// A later word that starts like a number.
    Number,
    /// Any other later word.
    Word,
    /// Text in double quotes.
    String,
    /// From `;` to the end of the line.
    Comment,
}

/// A piece of a line of assembly.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// Its role.
    pub kind: TokenKind,
    /// Its spelling.
    pub text: &'a [u8],
    /// Its place.
    pub span: Span,
}

/// The tokens of the `line` of `text`.
pub fn tokens(text: &[u8], line: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    let mut cursor = Cursor::new(text, line);
    let (mut annotation, mut seen_head) = (cursor.annotation(), false);
    std::iter::from_fn(move || {
        annotation.take().or_else(|| {
            let token = if seen_head {
                cursor.operand()
            } else {
                cursor.head()
            }?;
            seen_head |= token.kind != TokenKind::Label;
            Some(token)
        })
    })
}

/// What is left of a line.
#[derive(Clone, Debug, Default)]
pub(super) struct Cursor<'a> {
    rest: &'a [u8],
    end: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a [u8], line: Range<usize>) -> Self {
        Self {
            end: line.end,
            rest: &text[line],
        }
    }

    /// Takes the annotation from the start of a line, if it has one.
    pub(super) fn annotation(&mut self) -> Option<Token<'a>> {
        self.skip_separators();
        let length = run(self.rest, &IN_ANNOTATION);
        (self.rest.get(length) == Some(&b'|')).then(|| self.take(TokenKind::Annotation, length + 1))
    }

    /// Takes a token that starts a statement.
    pub(super) fn head(&mut self) -> Option<Token<'a>> {
        self.token(|word| match word {
            [_, .., b':'] => TokenKind::Label,
            [b'.', ..] => TokenKind::Directive,
            _ => TokenKind::Mnemonic,
        })
    }

    /// Takes a token that follows a directive or a mnemonic.
    pub(super) fn operand(&mut self) -> Option<Token<'a>> {
        self.token(|word| match word {
            [b'0'..=b'9' | b'-', ..] | [b'.', b'0'..=b'9', ..] => TokenKind::Number,
            _ => TokenKind::Word,
        })
    }

    fn token(&mut self, kind_of_word: impl Fn(&[u8]) -> TokenKind) -> Option<Token<'a>> {
        self.skip_separators();
        let rest = self.rest;
        let (kind, length) = match rest.first()? {
            b';' => (TokenKind::Comment, rest.len()),
            b'"' => (
                TokenKind::String,
                closing_quote(rest).map_or(rest.len(), |at| at + 1),
            ),
            _ => {
                let length = run(rest, &IN_WORD);
                (kind_of_word(&rest[..length]), length)
            }
        };
        Some(self.take(kind, length))
    }

    fn skip_separators(&mut self) {
        self.rest = &self.rest[run(self.rest, &SEPARATOR)..];
    }

    fn take(&mut self, kind: TokenKind, length: usize) -> Token<'a> {
        let start = self.end - self.rest.len();
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        Token {
            kind,
            text,
            span: Span::new(start, start + length),
        }
    }
}

/// For each byte, whether it is in a set.
type ByteSet = [bool; 256];

static SEPARATOR: ByteSet = set_of(b" \t,", true);
static IN_ANNOTATION: ByteSet = set_of(b"0123456789abcdefABCDEF \t.", true);
static IN_WORD: ByteSet = set_of(b" \t,;\"", false);

/// The set of these bytes, or of all the others.
const fn set_of(mut bytes: &[u8], are_members: bool) -> ByteSet {
    let mut set = [!are_members; 256];
    while let [byte, rest @ ..] = bytes {
        set[*byte as usize] = are_members;
        bytes = rest;
    }
    set
}

/// How many bytes at the start of `text` are in the set.
fn run(text: &[u8], set: &ByteSet) -> usize {
    let end = text.iter().position(|&byte| !set[usize::from(byte)]);
    end.unwrap_or(text.len())
}

fn closing_quote(literal: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match literal.get(at)? {
            b'"' => return Some(at),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

impl Token<'_> {
    /// The bytes that a string literal stands for.
    pub fn string(&self) -> Result<Vec<u8>, Box<Diagnostic>> {
        if self.kind != TokenKind::String {
            return Err(self.expected("text in double quotes"));
        }
        let Some(end) = closing_quote(self.text) else {
            let error = Diagnostic::at(codes::ASM_SYNTAX, self.span, "this string is never closed");
            return Err(error
                .with_fix("close it", Span::gap(self.span.end), "\"")
                .into());
        };
        let mut bytes = Vec::with_capacity(end);
        let mut rest = &self.text[1..end];
        while let Some(plain) = memchr::memchr(b'\\', rest) {
            bytes.extend_from_slice(&rest[..plain]);
            rest = &rest[plain..];
            let (byte, length) = unescape(rest).ok_or_else(|| {
                let at = self.span.start as usize + end - rest.len();
                Diagnostic::at(
                    codes::ASM_SYNTAX,
                    Span::new(at, at + 2),
                    "unknown escape in a string",
                )
                .with_help(r#"the escapes are \\, \", \n, \r, \t and \x with two hex digits"#)
            })?;
            bytes.push(byte);
            rest = &rest[length..];
        }
        bytes.extend_from_slice(rest);
        Ok(bytes)
    }

    /// The value of a decimal or `0x` integer, which must fit `T`. `what` names it for the error.
    pub fn integer<T: TryFrom<i64>>(&self, what: &str) -> Result<T, Box<Diagnostic>> {
        let text = str::from_utf8(self.text).unwrap_or_default();
        let (sign, magnitude) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        let (radix, digits) = magnitude
            .strip_prefix("0x")
            .map_or((10, magnitude), |rest| (16, rest));
        if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
            return Err(self.expected(what));
        }
        let value = i64::from_str_radix(digits, radix).ok();
        value
            .and_then(|value| T::try_from(sign * value).ok())
            .ok_or_else(|| {
                let message = format!(
                    "`{}` is out of range for {what}",
                    escape::excerpt(self.text)
                );
                Diagnostic::at(codes::ASM_OPERAND, self.span, message).into()
            })
    }

    /// The error for this token standing where `what` belongs.
    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        let message = format!("expected {what}, found `{}`", escape::excerpt(self.text));
        Diagnostic::at(codes::ASM_OPERAND, self.span, message).into()
    }
}

/// The byte that the escape at the start of `contents` stands for, and the length of its spelling.
fn unescape(contents: &[u8]) -> Option<(u8, usize)> {
    let hex = |digit: u8| char::from(digit).to_digit(16);
    Some(match *contents {
        [b'\\', b'n', ..] => (b'\n', 2),
        [b'\\', b'r', ..] => (b'\r', 2),
        [b'\\', b't', ..] => (b'\t', 2),
        [b'\\', byte @ (b'\\' | b'"'), ..] => (byte, 2),
        [b'\\', b'x', high, low, ..] => ((hex(high)? * 16 + hex(low)?) as u8, 4),
        _ => return None,
    })
}
