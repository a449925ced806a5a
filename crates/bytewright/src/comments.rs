//! Finds comments without parsing, so also in code that has errors or is not compiled.

use crate::hosted::CLIENT_MARKER;
use std::ops::Range;

/// The comments of one GS2 script.
pub(crate) fn of_gs2(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    // The server's half may be in another language, so nothing in it reaches into the client's.
    let starts_line = |&at: &usize| at == 0 || is_line_end(text[at - 1]);
    let client = memchr::memmem::find_iter(text, CLIENT_MARKER).find(starts_line);
    let client = client.unwrap_or(0);
    of_half(&text[..client], 0).chain(of_half(text, client))
}

fn of_half(text: &[u8], mut at: usize) -> impl Iterator<Item = Range<usize>> {
    // Without any closing quote, a search would be repeated for each opening one.
    let mut has_quotes_ahead = true;
    std::iter::from_fn(move || {
        loop {
            let start = at + memchr::memchr3(b'/', b'"', b'\'', text.get(at..)?)?;
            at = match text[start..] {
                [b'/', b'/', ..] => line_end(text, start),
                [b'/', b'*', ..] => memchr::memmem::find(&text[start + 2..], b"*/")
                    .map_or(text.len(), |length| start + length + 4),
                [b'\'', b'\\', _, b'\'', ..] => start + 4,
                [b'\'', _, b'\'', ..] => start + 3,
                [b'"', ..] if has_quotes_ahead => {
                    let end = string_end(text, start);
                    has_quotes_ahead = end.is_some();
                    end.filter(|&end| is_string(text, start..end))
                        .unwrap_or(start + 1)
                }
                _ => start + 1,
            };
            if text[start] == b'/' && at > start + 1 {
                return Some(start..at);
            }
        }
    })
}

fn string_end(text: &[u8], opening: usize) -> Option<usize> {
    let mut at = opening + 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// A GS2 string may run over lines, but a lone quote in a GS1 text opens nothing. What comes before
/// it tells them apart.
fn is_string(text: &[u8], quoted: Range<usize>) -> bool {
    let before = text[..quoted.start].trim_ascii_end();
    let words: [&[u8]; 5] = [b"return", b"case", b"SPC", b"NL", b"TAB"];
    !text[quoted].iter().copied().any(is_line_end)
        || before.last().is_some_and(|it| b"=(,@{[?:+/".contains(it))
        || words.iter().any(|word| before.ends_with(word))
}

/// The comments of a SoulFu text, whose strings end with their line and have no escapes.
pub(crate) fn of_soulfu(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + memchr::memchr3(b'/', b'"', b'\'', text.get(at..)?)?;
            at = match text[start..] {
                [b'/', b'/', ..] => {
                    at = line_end(text, start);
                    return Some(start..at);
                }
                [b'\'', _, b'\'', ..] => start + 3,
                [b'"', ref rest @ ..] => {
                    let length = rest.iter().position(|&it| it == b'"' || is_line_end(it));
                    start + 2 + length?
                }
                _ => start + 1,
            };
        }
    })
}

/// In an archive, NUL ends a line.
pub(crate) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | 0)
}

pub(crate) fn line_end(text: &[u8], from: usize) -> usize {
    memchr::memchr3(b'\n', b'\r', 0, &text[from..]).map_or(text.len(), |length| from + length)
}
