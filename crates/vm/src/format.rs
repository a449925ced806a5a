//! `format`, which follows C's `printf`.

use crate::{Halt, Heap, Value};

/// No number has more digits than this that are not 0, and Rust refuses a huge precision.
const MOST_DECIMALS: usize = 1100;

/// What follows a `%`.
struct Field<'a> {
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
    conversion: u8,
}

/// Fills in the pattern, which is the first of `values`. A missing value is unset.
pub(crate) fn format(values: &[Value], heap: &mut Heap) -> Result<Value, Halt> {
    let mut values = values.iter().copied();
    let pattern = heap.text(values.next().unwrap_or_default())?;
    let pattern = heap.bytes(pattern).to_vec();
    heap.spend(8 + pattern.len())?;
    let (mut text, mut rest) = (Vec::new(), &pattern[..]);
    while let Some((&byte, after)) = rest.split_first() {
        rest = after;
        match (byte == b'%').then(|| Field::parse(after)).flatten() {
            None => text.push(byte),
            Some((field, after)) => {
                rest = after;
                match field.conversion {
                    b'%' => text.push(b'%'),
                    _ => field.write(values.next().unwrap_or_default(), heap, &mut text)?,
                }
            }
        }
    }
    heap.new_text(&text)
}

impl<'a> Field<'a> {
    fn parse(text: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let (flags, text) = text.split_at(text.iter().position(|it| !b"-+ 0#".contains(it))?);
        let (width, text) = split_count(text);
        let (precision, text) = match text.strip_prefix(b".").map(split_count) {
            Some((precision, text)) => (Some(precision), text),
            None => (None, text),
        };
        let (&conversion, text) = text.split_first()?;
        let field = Self {
            flags,
            width,
            precision,
            conversion,
        };
        (b"diuoxXcsfeEgG%".contains(&conversion)).then_some((field, text))
    }

    fn write(&self, value: Value, heap: &mut Heap, text: &mut Vec<u8>) -> Result<(), Halt> {
        let has = |flag| self.flags.contains(&flag);
        let (digits, code);
        let (sign, body): (&str, &[u8]) = match (self.conversion, value) {
            (b'c', Value::Number(number)) => {
                code = [number as i64 as u8];
                ("", &code)
            }
            (b'c' | b's', _) => {
                let most = (self.conversion == b'c').then_some(1).or(self.precision);
                let bytes = heap.text(value).map(|id| heap.bytes(id))?;
                ("", &bytes[..bytes.len().min(most.unwrap_or(usize::MAX))])
            }
            _ => {
                let number = match self.conversion {
                    b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => heap.number(value).trunc(),
                    _ => heap.number(value),
                };
                digits = self.digits(number.abs());
                heap.spend(16 + 8 * digits.len())?;
                let signs = [(number < 0.0, "-"), (has(b'+'), "+"), (has(b' '), " ")];
                let sign = signs.into_iter().find(|sign| sign.0);
                (sign.map_or("", |sign| sign.1), digits.as_bytes())
            }
        };
        let padding = self.width.saturating_sub(sign.len() + body.len());
        let length = (text.len() + body.len()).saturating_add(padding);
        heap.check_room(length.saturating_mul(2))?;
        let pad = |text: &mut Vec<u8>, byte, wanted: bool| {
            text.resize(text.len() + if wanted { padding } else { 0 }, byte);
        };
        let with_zeros = has(b'0') && !has(b'-') && !b"cs".contains(&self.conversion);
        pad(text, b' ', !has(b'-') && !with_zeros);
        text.extend(sign.bytes());
        pad(text, b'0', with_zeros);
        text.extend_from_slice(body);
        pad(text, b' ', has(b'-'));
        Ok(())
    }

    fn digits(&self, number: f64) -> String {
        let precision = self.precision.map(|digits| digits.min(MOST_DECIMALS));
        let (least, decimals) = (precision.unwrap_or(1), precision.unwrap_or(6));
        let digits = match self.conversion.to_ascii_lowercase() {
            _ if !number.is_finite() => number.to_string().to_ascii_lowercase(),
            b'o' => format!("{:0least$o}", number as u64),
            b'x' => format!("{:0least$x}", number as u64),
            b'f' => format!("{number:.decimals$}"),
            b'e' => {
                let (mantissa, exponent) = scientific(number, decimals);
                format!("{mantissa}e{exponent:+03}")
            }
            b'g' => shortest(number, decimals.max(1)),
            _ => format!("{:0least$}", number as u128),
        };
        match self.conversion.is_ascii_uppercase() {
            true => digits.to_ascii_uppercase(),
            false => digits,
        }
    }
}

fn split_count(text: &[u8]) -> (usize, &[u8]) {
    let (digits, rest) = text.split_at(text.iter().take_while(|it| it.is_ascii_digit()).count());
    let add =
        |count: usize, digit: &u8| (count.saturating_mul(10)).saturating_add((digit - b'0').into());
    (digits.iter().fold(0, add), rest)
}

fn scientific(number: f64, decimals: usize) -> (String, i32) {
    let text = format!("{number:.decimals$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, ""));
    (mantissa.to_owned(), exponent.parse().unwrap_or(0))
}

/// `%g`: so many significant digits, with an exponent only for very large and very small numbers.
fn shortest(number: f64, significant: usize) -> String {
    let trimmed = |digits: &str| match digits.contains('.') {
        true => (digits.trim_end_matches('0').trim_end_matches('.')).to_owned(),
        false => digits.to_owned(),
    };
    let (mantissa, exponent) = scientific(number, significant - 1);
    match usize::try_from(significant as i32 - 1 - exponent) {
        Ok(decimals) if exponent >= -4 => trimmed(&format!("{number:.decimals$}")),
        _ => format!("{}e{exponent:+03}", trimmed(&mantissa)),
    }
}
