//! Numbers and strings.

use super::Lexer;
use crate::defect::Defect;
use crate::syntax::block;
use crate::syntax::token::Kind;
use bytewright_core::Span;

impl Lexer<'_> {
    #[inline(never)]
    pub(super) fn number(&mut self, start: usize) {
        let (mut end, mut value) = (start, 0_u64);
        while let digit @ b'0'..=b'9' = self.byte(end) {
            value = (value * 10 + u64::from(digit - b'0')).min(u32::MAX.into());
            end += 1;
        }
        if end == start + 1
            && value == 0
            && self.byte(end) == b'x'
            && self.byte(end + 1).is_ascii_hexdigit()
        {
            end += 1;
            while let Some(digit) = char::from(self.byte(end)).to_digit(16) {
                value = (value * 16 + u64::from(digit)).min(u32::MAX.into());
                end += 1;
            }
        } else if matches!(self.byte(end), b'.' | b'e' | b'E') {
            let decimal_end = self.decimal_end(end);
            if decimal_end > end {
                let (symbol, _) = self
                    .symbols
                    .intern_start(&self.text[start..], decimal_end - start);
                return self.set_symbol(Kind::Decimal, symbol, start, decimal_end);
            }
        }
        let kind = if value <= i32::MAX as u64 {
            Kind::Integer
        } else {
            Kind::LargeInteger
        };
        self.token.value = value as u32;
        self.set(kind, start, end);
    }

    /// The end of the fraction and the exponent that may follow a number's first digits.
    fn decimal_end(&self, mut end: usize) -> usize {
        let digits_end = |from: usize| {
            from + self.text[from..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit())
                .count()
        };
        if matches!(self.text[end..], [b'.', b'0'..=b'9', ..]) {
            end = digits_end(end + 1);
        }
        match self.text[end..] {
            [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
                digits_end(end + 2)
            }
            _ => end,
        }
    }

    /// Reads a string. If its quote is skipped instead, it gives the end of that.
    pub(super) fn string(&mut self, start: usize) -> Option<usize> {
        let end = block::plain_text_end(self.text, start + 1);
        if self.byte(end) != b'"' {
            return self.string_with_escapes(start);
        }
        let (symbol, _) = self
            .symbols
            .intern_start(&self.text[start + 1..], end - start - 1);
        self.set_symbol(Kind::String, symbol, start, end + 1);
        None
    }

    fn string_with_escapes(&mut self, start: usize) -> Option<usize> {
        let mut end = self.string_end(start);
        if self.defects.are_reproduced() {
            let run_on = run_on_string_end(self.text, start);
            if let Some(wrong) = run_on.filter(|_| run_on != end) {
                self.defects.note(
                    Defect::RunOnAfterBackslash,
                    Span::new(start, end.unwrap_or(wrong)),
                );
            }
            self.extra_work += run_on.map_or(0, |end| end - start);
            end = run_on;
        }
        match end {
            Some(end) => self.quoted(start, end),
            None => self.stray(start),
        }
    }

    /// As [`string_end`], without searching the rest of the text twice.
    pub(crate) fn string_end(&mut self, start: usize) -> Option<usize> {
        if self.unclosed.string.is_some_and(|earlier| earlier <= start) {
            return None;
        }
        let end = string_end(self.text, start);
        match end {
            Some(end) => self.extra_work += end - start,
            None => self.unclosed.string = Some(start),
        }
        end
    }

    /// `'c'` or `'\c'`, which is a string of one character.
    pub(super) fn character(&mut self, start: usize) -> Option<usize> {
        match self.text[start + 1..] {
            [b'\\', escaped, b'\'', ..] if escaped != b'\n' => self.quoted(start, start + 4),
            [byte, b'\'', ..] if !matches!(byte, b'\\' | b'\'') => self.quoted(start, start + 3),
            _ => self.stray(start),
        }
    }

    /// Reads the literal from `start` to `end`, quotes included.
    fn quoted(&mut self, start: usize, end: usize) -> Option<usize> {
        let keep_returns = self.defects.are_reproduced();
        let mut contents = Vec::with_capacity(end - start);
        let mut rest = &self.text[start + 1..end - 1];
        while let Some(plain) = memchr::memchr2(b'\\', b'\r', rest) {
            contents.extend_from_slice(&rest[..plain]);
            let (byte, length) = match rest[plain..] {
                [b'\\', byte @ (b'\\' | b'"' | b'\''), ..] => (byte, 2),
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b'r', ..] => (b'\r', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\r', b'\n', ..] if !keep_returns => (b'\n', 2),
                [b'\r', ..] if !keep_returns => (b'\n', 1),
                _ => (rest[plain], 1),
            };
            contents.push(byte);
            rest = &rest[plain + length..];
        }
        contents.extend_from_slice(rest);
        let symbol = self.symbols.intern(&contents);
        self.set_symbol(Kind::String, symbol, start, end);
        None
    }
}

/// The offset just past the quote that closes the string opened at `start`.
fn string_end(text: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// The reference takes any quote after a backslash for an escaped one, and failing all else ends
/// the string at the last quote in the file.
fn run_on_string_end(text: &[u8], start: usize) -> Option<usize> {
    let mut end = None;
    for quote in memchr::memchr_iter(b'"', &text[start + 1..]).map(|at| start + 1 + at) {
        end = Some(quote + 1);
        if text[quote - 1] != b'\\' {
            break;
        }
    }
    end
}

/// The decimal digits of an integer literal, and what the reference cuts it to. `None` if it is
/// hexadecimal and past 64 bits.
pub(crate) fn large_integer(spelling: &[u8]) -> Option<(String, i32)> {
    let spelling = str::from_utf8(spelling).ok()?;
    match spelling.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16)
            .ok()
            .map(|value| (value.to_string(), value as i32)),
        None => Some((
            spelling.trim_start_matches('0').to_owned(),
            spelling.parse().unwrap_or(i64::MAX) as i32,
        )),
    }
}

/// Whether `text` is an unsigned decimal number as source spells one.
pub(crate) fn is_decimal(text: &[u8]) -> bool {
    let has_bare_point = text
        .windows(2)
        .any(|pair| pair[0] == b'.' && !pair[1].is_ascii_digit());
    matches!(text, [b'0'..=b'9' | b'.', ..])
        && !has_bare_point
        && str::from_utf8(text).is_ok_and(|text| text.parse::<f64>().is_ok())
}
