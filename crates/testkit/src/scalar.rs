//! How GS2 treats numbers and text. This is for the direct evaluation, which shares no code with the
//! machine that it checks.

use std::cmp::Ordering;

/// Numbers this close are equal.
const TOLERANCE: f64 = 0.0001;

pub(crate) fn compare(a: f64, b: f64) -> Ordering {
    if (a - b).abs() < TOLERANCE {
        return Ordering::Equal;
    }
    a.partial_cmp(&b).unwrap_or(Ordering::Equal)
}

pub(crate) fn truth(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}

pub(crate) fn floor(number: f64) -> f64 {
    (number + TOLERANCE).floor()
}

/// The 32 bits that bitwise operators and indexes see.
pub(crate) fn integer(number: f64) -> i32 {
    floor(number) as i64 as i32
}

pub(crate) fn divide(a: f64, b: f64) -> f64 {
    if b == 0.0 { 0.0 } else { a / b }
}

pub(crate) fn remainder(a: f64, b: f64) -> f64 {
    if b == 0.0 {
        0.0
    } else {
        a - b * (a / b).floor()
    }
}

pub(crate) fn in_range(value: f64, low: f64, high: f64, open_low: bool, open_high: bool) -> bool {
    let ascends = |a, b, open: bool| compare(a, b).is_lt() || (!open && compare(a, b).is_eq());
    ascends(low, value, open_low) && ascends(value, high, open_high)
}

/// Six decimals at most, because the official compiler rounds the constants that it folds.
pub(crate) fn text_of(number: f64) -> String {
    if number.abs() < TOLERANCE {
        return "0".to_owned();
    }
    let fixed = format!("{number:.6}");
    (fixed.trim_end_matches('0').trim_end_matches('.')).to_lowercase()
}

/// The longest number that `text` starts with.
pub(crate) fn leading_number(text: &[u8]) -> Option<f64> {
    const LONGEST: usize = 400;
    let is_numeric = |byte: &&u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
    let length = text.iter().take(LONGEST).take_while(is_numeric).count();
    (1..=length)
        .rev()
        .find_map(|end| str::from_utf8(&text[..end]).ok()?.parse().ok())
}

/// What `substring` and `subarray` take. A negative count runs to the end.
pub(crate) fn slice<T>(items: &[T], start: f64, count: f64) -> &[T] {
    let start = usize::try_from(integer(start)).unwrap_or(0);
    let rest = items.get(start..).unwrap_or_default();
    let count = usize::try_from(integer(count)).unwrap_or(usize::MAX);
    &rest[..count.min(rest.len())]
}
