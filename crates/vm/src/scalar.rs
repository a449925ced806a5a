//! How GS2 treats numbers and text.

use std::cmp::Ordering;
use std::ops::Range;

/// Numbers this close are equal.
const TOLERANCE: f64 = 0.0001;

#[inline]
pub(crate) fn compare(a: f64, b: f64) -> Ordering {
    if b > a + TOLERANCE {
        Ordering::Less
    } else if a > b + TOLERANCE {
        Ordering::Greater
    } else {
        Ordering::Equal
    }
}

pub(crate) fn compare_texts(a: &[u8], b: &[u8]) -> Ordering {
    let fold = u8::to_ascii_lowercase;
    a.iter().map(fold).cmp(b.iter().map(fold))
}

#[inline]
pub(crate) fn truth(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}

#[inline]
pub(crate) fn floor(number: f64) -> f64 {
    (number + TOLERANCE).floor()
}

/// The 32 bits that bitwise operators see.
#[inline]
pub(crate) fn bits(number: f64) -> i32 {
    floor(number) as i64 as i32
}

/// An index or a count, unless it is negative.
#[inline]
pub(crate) fn index(number: f64) -> Option<usize> {
    let nudged = number + TOLERANCE;
    (nudged >= 0.0).then_some(nudged as u32 as usize)
}

#[inline]
pub(crate) fn divide(a: f64, b: f64) -> f64 {
    if b == 0.0 { 0.0 } else { a / b }
}

#[inline]
pub(crate) fn remainder(a: f64, b: f64) -> f64 {
    if b == 0.0 {
        0.0
    } else {
        a - b * (a / b).floor()
    }
}

pub(crate) fn log(base: f64, number: f64) -> f64 {
    if base > 0.0 && number > 0.0 {
        divide(number.ln(), base.ln())
    } else {
        0.0
    }
}

/// Bit 0 of `mode` leaves out `high`, and bit 1 `low`.
pub(crate) fn in_range(value: f64, low: f64, high: f64, mode: u32) -> bool {
    let ascends = |a, b, open: bool| compare(a, b).is_lt() || (!open && compare(a, b).is_eq());
    ascends(low, value, mode & 2 != 0) && ascends(value, high, mode & 1 != 0)
}

/// Writes a number with up to so many `decimals`.
pub(crate) fn write(number: f64, decimals: usize, text: &mut Vec<u8>) {
    let whole = number as i64;
    if number.abs() < TOLERANCE || (whole as f64 == number && whole != i64::MAX) {
        text.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
    } else {
        let fixed = format!("{number:.decimals$}").to_ascii_lowercase();
        text.extend(fixed.trim_end_matches('0').trim_end_matches('.').bytes());
    }
}

/// The number that a text stands for. A word is -1, so that it is true and equals no unset variable.
pub(crate) fn read(text: &[u8]) -> f64 {
    match text {
        b"" | b"false" => 0.0,
        b"true" => 1.0,
        [b'0', b'x' | b'X', digits @ ..] => (digits.iter())
            .map_while(|&digit| char::from(digit).to_digit(16))
            .fold(0.0, |number, digit| number * 16.0 + f64::from(digit)),
        _ => leading_number(text.trim_ascii_start()).unwrap_or(-1.0),
    }
}

/// The longest decimal number that `text` starts with.
pub(crate) fn leading_number(text: &[u8]) -> Option<f64> {
    let past = |at: usize, bytes: &[u8]| {
        at + usize::from(text.get(at).is_some_and(|byte| bytes.contains(byte)))
    };
    let past_digits = |at: usize| at + text[at..].iter().take_while(|b| b.is_ascii_digit()).count();
    let mantissa = past_digits(past(past_digits(past(0, b"+-")), b"."));
    let exponent = past_digits(past(past(mantissa, b"eE"), b"+-"));
    [exponent, mantissa]
        .into_iter()
        .find_map(|end| str::from_utf8(&text[..end]).ok()?.parse().ok())
}

/// What `substring` and `subarray` take of `length` items. A negative count runs to the end.
pub(crate) fn part(length: usize, start: f64, count: f64) -> Range<usize> {
    let start = index(start).unwrap_or(0).min(length);
    start..start + index(count).unwrap_or(usize::MAX).min(length - start)
}
