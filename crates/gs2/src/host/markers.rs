//! The comments that split a script into server code, client code and GS1.

use crate::codes;
use bytewright_core::{Diagnostic, Diagnostics, Span};
use std::ops::Range;

/// How far a marker's line is searched for quotes, which keeps many markers on one line linear.
const QUOTE_SEARCH_BYTES: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Marker {
    ClientSide,
    Gs1,
    Gs2,
}

pub(super) const ALL: [(Marker, &str); 3] = [
    (Marker::ClientSide, "//#CLIENTSIDE"),
    (Marker::Gs1, "//#GS1"),
    (Marker::Gs2, "//#GS2"),
];

/// Every marker of a script. A server finds them by plain search; we pass over those in quotes.
pub(super) fn find(
    text: &[u8],
    script: Range<usize>,
    diagnostics: &mut Diagnostics,
) -> Vec<(Marker, Span)> {
    let code = &text[script.clone()];
    let mut found = Vec::new();
    for at in memchr::memchr_iter(b'#', code).filter_map(|hash| hash.checked_sub(2)) {
        let is_here = |(_, name): &(Marker, &str)| code[at..].starts_with(name.as_bytes());
        let Some((marker, name)) = ALL.into_iter().find(is_here) else {
            continue;
        };
        let span = Span::new(script.start + at, script.start + at + name.len());
        if !is_quoted(code, at) {
            found.push((marker, span));
        } else if found
            .iter()
            .take(ALL.len())
            .all(|&(earlier, _)| earlier != marker)
        {
            let message = "this marker is in quotes and is compiled as text, but a server splits the script here";
            let warning = Diagnostic::at(codes::SERVER_READS_OTHERWISE, span, message);
            diagnostics.push(warning.with_help("break it up, as in `\"//\" @ \"#…\"`"));
        }
    }
    found
}

/// Whether `offset` is in quotes that open and close on its line. Other lines have no say, as the
/// server's half may be in another language, and GS1 has quotes that open nothing.
pub(super) fn is_quoted(text: &[u8], offset: usize) -> bool {
    let near =
        offset.saturating_sub(QUOTE_SEARCH_BYTES)..text.len().min(offset + QUOTE_SEARCH_BYTES);
    let start = memchr::memrchr2(b'\n', b'\r', &text[near.start..offset]);
    let end = memchr::memchr2(b'\n', b'\r', &text[offset..near.end]);
    let line = &text[..end.map_or(near.end, |end| offset + end)];
    let mut at = start.map_or(near.start, |start| near.start + start + 1);
    while at < offset {
        at = match line[at..] {
            [b'/', b'/', ..] => return false,
            [b'"' | b'\'' | b'`', ..] => end_of_quotes(line, at).unwrap_or(at + 1),
            _ => at + 1,
        };
    }
    at > offset
}

fn end_of_quotes(line: &[u8], opening: usize) -> Option<usize> {
    let mut at = opening + 1;
    loop {
        at += memchr::memchr2(line[opening], b'\\', line.get(at..)?)?;
        if line[at] != b'\\' {
            return Some(at + 1);
        }
        at += 2;
    }
}
