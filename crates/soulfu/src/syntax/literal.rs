//! What a lexeme means when it is no macro: a number, a string, a local or a name.

use super::lexer::Shape;
use super::messages::Oddity;
use super::{Kind, vector};
use crate::bytecode::{LOCALS, Op, Variable};
use crate::words::{Word, Words};
use std::borrow::Cow;

/// The game's room for one token. A string's quotes count.
pub(super) const MAX_TOKEN_BYTES: usize = 127;

/// The spellings of 1.0 that get an opcode of their own.
const ONES: [&[u8]; 4] = [b"1.0", b"1.00", b"1.000", b"1.0000"];

/// The reserved words that are not mnemonics.
const KEYWORDS: [(&[u8], Kind); 6] = [
    (b"IF", Kind::If),
    (b"WHILE", Kind::While),
    (b"ELSE", Kind::Else),
    (b"RETURN", Kind::Return),
    (b"STRINGGETVALUE", Kind::Builtin(Op::FILEREADBYTE)),
    (b"STRINGSETVALUE", Kind::Builtin(Op::FILEWRITEBYTE)),
];

/// A meaning, and anything that is surprising about it.
pub(super) type Meaning = (Kind, Option<Oddity>);

#[inline(always)]
pub(super) fn meaning(shape: Shape, text: &[u8]) -> Meaning {
    match shape {
        Shape::Mark(kind) => (kind, None),
        Shape::Character(value) => (Kind::Int(value.into()), None),
        Shape::String => (Kind::String, string_fault(text)),
        _ => word(text),
    }
}

/// The meaning of an upper-case word or a negative number.
pub(super) fn word(text: &[u8]) -> Meaning {
    let kind = match text {
        _ if text.len() > MAX_TOKEN_BYTES => return (Kind::Name, Some(Oddity::LongWord)),
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9' | b'-', ..] => return number(text),
        [letter @ (b'I' | b'F'), rest @ ..] if rest.first().is_some_and(u8::is_ascii_digit) => {
            return local(*letter, rest);
        }
        _ => match KEYWORDS.iter().find(|(keyword, _)| *keyword == text) {
            Some(&(_, kind)) => kind,
            None => Op::named(text)
                .filter(|op| op.is_builtin())
                .map_or(Kind::Name, Kind::Builtin),
        },
    };
    (kind, None)
}

/// Whether a word, in any letter case, is a keyword or a built-in.
pub(crate) fn is_reserved(text: &[u8]) -> bool {
    let (kind, _) = word(&text.to_ascii_uppercase());
    kind != Kind::Name && kind.is_function()
}

/// Every word that starts with no digit or local's number, and yet is no [`Kind::Name`].
pub(super) fn reserved_words() -> Words<Kind> {
    let builtins = Op::all()
        .filter(|op| op.is_builtin())
        .map(|op| (op.mnemonic().as_bytes(), Kind::Builtin(op)));
    let mut words = Words::default();
    for (name, kind) in builtins.chain(KEYWORDS) {
        words.add(Word::new(name), kind);
    }
    words
}

/// The value and length of a short number of digits and at most one dot at the start of `text`.
#[inline(always)]
pub(crate) fn short_number(text: &[u8]) -> Option<(Kind, usize)> {
    // So few digits, and the power of ten, are exact as floats. One division then rounds correctly.
    const MAX_BYTES: usize = 8;
    const POWERS: [u32; MAX_BYTES] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];
    let (mut digits, mut dot) = (0, None);
    for (at, &byte) in text.first_chunk::<MAX_BYTES>()?.iter().enumerate() {
        match (byte, dot) {
            (b'0'..=b'9', _) => digits = digits * 10 + u32::from(byte - b'0'),
            (b'.', None) => dot = Some(at),
            (0, None) => return Some((Kind::Int(digits as i32), at)),
            (0, Some(1)) if digits == POWERS[at - 2] && ONES.contains(&&text[..at]) => {
                return Some((Kind::FloatOne, at));
            }
            (0, Some(dot)) => {
                return Some((
                    Kind::Float((digits as f32 / POWERS[at - dot - 1] as f32).to_bits()),
                    at,
                ));
            }
            _ => break,
        }
    }
    None
}

/// A local named by its number, as in `I3`, `F12` or `I3.7`. Whatever follows is ignored.
fn local(letter: u8, text: &[u8]) -> Meaning {
    let (digits, rest) = text.split_at(leading_digits(text).min(2));
    let number = byte_value(digits);
    let (variable, rest) = match rest {
        _ if number >= LOCALS => return (Kind::Name, None),
        _ if letter == b'F' => (Variable::Float(number), rest),
        [b'.', index @ ..] if leading_digits(index) > 0 => {
            let (digits, rest) = index.split_at(leading_digits(index));
            (
                Variable::Property {
                    base: number,
                    index: byte_value(digits),
                },
                rest,
            )
        }
        _ => (Variable::Int(number), rest),
    };
    let oddity = rest.first().map(|&next| {
        if next == b'.' {
            Oddity::IgnoredProperty
        } else {
            Oddity::CutLocal
        }
    });
    (Kind::Variable(variable), oddity)
}

/// A number as C's `sscanf` reads it: the longest start that is valid, or all ones if none is.
fn number(text: &[u8]) -> Meaning {
    let magnitude = text.strip_prefix(b"-").unwrap_or(text);
    let digits = leading_digits(magnitude);
    let negative = magnitude.len() < text.len();
    if magnitude[digits..].contains(&b'.') {
        return match text {
            _ if ONES.contains(&text) => (Kind::FloatOne, None),
            _ if digits == 0 => (Kind::Float(u32::MAX), Some(Oddity::CutNumber)),
            _ => {
                let (value, rest) = magnitude
                    .strip_prefix(b"0X")
                    .map_or_else(|| decimal_float(magnitude), hex_float);
                let is_whole = is_harmless(rest) && value.is_finite();
                (
                    Kind::Float(if negative { -value } else { value }.to_bits()),
                    (!is_whole).then_some(Oddity::CutNumber),
                )
            }
        };
    }
    let sign = if negative { -1 } else { 1 };
    let value = magnitude[..digits].iter().fold(0i64, |value, digit| {
        value
            .saturating_mul(10)
            .saturating_add(sign * i64::from(digit - b'0'))
    });
    let is_whole =
        is_harmless(&magnitude[digits..]) && (i32::MIN.into()..=u32::MAX.into()).contains(&value);
    (
        Kind::Int(if digits == 0 { -1 } else { value as i32 }),
        (!is_whole).then_some(Oddity::CutNumber),
    )
}

/// Whether what is ignored after a number could not have changed its value, like the `f` of `1.5f`.
fn is_harmless(rest: &[u8]) -> bool {
    !rest.starts_with(b"X") && !rest.iter().any(u8::is_ascii_digit)
}

/// The float at the start of `text`, and the rest.
fn decimal_float(text: &[u8]) -> (f32, &[u8]) {
    let mut end = leading_digits(text);
    if text.get(end) == Some(&b'.') {
        end += 1 + leading_digits(&text[end + 1..]);
    }
    if let [b'E', exponent @ ..] = &text[end..]
        && leading_digits(exponent) > 0
    {
        end += 1 + leading_digits(exponent);
    }
    let value = str::from_utf8(&text[..end])
        .ok()
        .and_then(|digits| digits.parse().ok());
    (value.unwrap_or_default(), &text[end..])
}

/// The same for what follows `0X`.
fn hex_float(mut text: &[u8]) -> (f32, &[u8]) {
    let (mut value, mut scale, mut past_dot) = (0f64, 1f64, false);
    while let [first, rest @ ..] = text {
        match char::from(*first).to_digit(16) {
            Some(digit) => {
                value = value * 16.0 + f64::from(digit);
                scale /= if past_dot { 16.0 } else { 1.0 };
            }
            None if *first == b'.' && !past_dot => past_dot = true,
            None => break,
        }
        text = rest;
    }
    if let [b'P', exponent @ ..] = text {
        let (digits, rest) = exponent.split_at(leading_digits(exponent));
        scale *= 2f64.powi(decimal_float(digits).0.min(1000.0) as i32);
        text = rest;
    }
    ((value * scale) as f32, text)
}

/// The bytes that a string token stands for.
pub(crate) fn string_value(token: &[u8]) -> Cow<'_, [u8]> {
    let inner = token.get(1..).unwrap_or_default();
    let mut rest = inner.strip_suffix(b"\"").unwrap_or(inner);
    if memchr::memchr3(b'\\', b'\t', b'\r', rest).is_none() {
        return Cow::Borrowed(rest);
    }
    let mut value = Vec::with_capacity(rest.len());
    while let [first, tail @ ..] = rest {
        let escape = if *first == b'\\' {
            leading_digits(tail)
        } else {
            0
        };
        match first {
            _ if escape > 0 => value.push(byte_value(&tail[..escape])),
            b'\r' => {}
            b'\t' => value.push(b' '),
            _ => value.push(*first),
        }
        rest = &tail[escape..];
    }
    Cow::Owned(value)
}

/// What is between the quotes of the string at the start of `text`, if that is also its value and
/// nothing is odd about it.
pub(crate) fn plain_string(text: &[u8]) -> Option<&[u8]> {
    let (value, rest) = text[1..].split_at(vector::plain_length(&text[1..]));
    let is_plain = value.len() + 2 <= MAX_TOKEN_BYTES && !value.starts_with(b"/");
    (is_plain && rest.starts_with(b"\"")).then_some(value)
}

fn string_fault(token: &[u8]) -> Option<Oddity> {
    if token.len() < 2 || !token.ends_with(b"\"") {
        Some(Oddity::UnclosedString)
    } else if token.len() > MAX_TOKEN_BYTES {
        Some(Oddity::LongString)
    } else {
        (token.contains(&b'\\') && string_value(token).contains(&0)).then_some(Oddity::NulInString)
    }
}

fn leading_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The value of decimal digits, modulo 256.
fn byte_value(digits: &[u8]) -> u8 {
    digits.iter().fold(0, |value: u8, digit| {
        value.wrapping_mul(10).wrapping_add(digit - b'0')
    })
}

/// A string token for these bytes. As far as there is room, it is plain ASCII.
pub(crate) fn string_token(value: &[u8]) -> Vec<u8> {
    let spell = |is_plain: fn(u8) -> bool| {
        let mut token = Vec::with_capacity(value.len() + 2);
        token.push(b'"');
        let mut after_escape = false;
        for (at, &byte) in value.iter().enumerate() {
            let starts_escape = byte == b'\\' && value.get(at + 1).is_some_and(u8::is_ascii_digit);
            // A leading slash could turn a later division into a comment.
            let misleads = starts_escape || byte == b'"' || (byte == b'/' && at == 0);
            after_escape = misleads || !is_plain(byte) || (after_escape && byte.is_ascii_digit());
            if after_escape {
                token.extend(format!("\\{byte}").bytes());
            } else {
                token.push(byte);
            }
        }
        token.push(b'"');
        token
    };
    let ascii = spell(|byte| matches!(byte, b' '..=b'~'));
    if ascii.len() <= MAX_TOKEN_BYTES {
        ascii
    } else {
        spell(|byte| !byte.is_ascii_control())
    }
}
