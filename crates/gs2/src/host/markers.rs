//! The comments that split a script into server code, client code and GS1.

use crate::codes;
use crate::compile::Side;
use crate::syntax::string_end;
use bytewright_core::{Diagnostic, Diagnostics, Span};
use memchr::{memchr_iter, memchr2, memchr3, memmem};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Marker {
    ClientSide,
    Gs1,
    Gs2,
}

/// The GS2 code of one side of the script at `script` in `text`. Without a `//#CLIENTSIDE` the
/// whole script serves either side.
pub(crate) fn parts_to_compile(text: &[u8], script: Range<usize>, side: Side) -> Vec<Range<usize>> {
    let markers = markers(&text[..script.end], script.start);
    let split = markers
        .iter()
        .find(|&&(_, marker)| marker == Marker::ClientSide)
        .map(|&(offset, _)| offset);
    let wanted = match (side, split) {
        (Side::Client, Some(split)) => split..script.end,
        (Side::Server, Some(split)) => script.start..split,
        _ => script,
    };
    let mut parts = Vec::new();
    let mut open = Some(wanted.start);
    for &(offset, marker) in markers.iter().filter(|(offset, _)| wanted.contains(offset)) {
        match marker {
            Marker::Gs1 => parts.extend(open.take().map(|start| start..offset)),
            Marker::ClientSide if Some(offset) != split => {}
            Marker::ClientSide | Marker::Gs2 => open = open.or(Some(offset)),
        }
    }
    parts.extend(open.map(|start| start..wanted.end));
    parts
}

/// Warns if a script has no `//#CLIENTSIDE`, but the same in other letters or with spaces.
pub(crate) fn warn_of_misspelt_marker(
    text: &[u8],
    script: Range<usize>,
    diagnostics: &mut Diagnostics,
) {
    const NAME: &[u8] = b"#CLIENTSIDE";
    let is_name = |&hash: &usize| {
        text[hash..script.end]
            .get(..NAME.len())
            .is_some_and(|name| name.eq_ignore_ascii_case(NAME))
    };
    let mut misspelt = None;
    for hash in memchr_iter(b'#', &text[script.clone()])
        .map(|at| script.start + at)
        .filter(is_name)
    {
        if let Some(before) = text[..hash].trim_ascii_end().strip_suffix(b"//") {
            let span = Span::new(before.len(), hash + NAME.len());
            if &text[span.range()] == b"//#CLIENTSIDE" {
                return;
            }
            misspelt.get_or_insert(span);
        }
    }
    if let Some(span) = misspelt {
        let warning = Diagnostic::at(
            codes::MISSPELT_MARKER,
            span,
            "this is only a comment, so any server code before it is compiled for players too",
        );
        diagnostics.push(warning.with_fix(
            "the marker is written `//#CLIENTSIDE`",
            span,
            "//#CLIENTSIDE",
        ));
    }
}

/// Every marker from `start` on that is not inside a string literal.
fn markers(text: &[u8], start: usize) -> Vec<(usize, Marker)> {
    let mut found: Vec<(usize, Marker)> = Vec::new();
    let mut scanner = Scanner {
        text,
        position: start,
        in_string: false,
    };
    for hash in memchr_iter(b'#', &text[start..])
        .map(|at| start + at)
        .filter(|&hash| text[start..hash].ends_with(b"//"))
    {
        let names = [
            (&b"#CLIENTSIDE"[..], Marker::ClientSide),
            (b"#GS1", Marker::Gs1),
            (b"#GS2", Marker::Gs2),
        ];
        let Some(&(_, marker)) = names
            .iter()
            .find(|(name, _)| text[hash..].starts_with(name))
        else {
            continue;
        };
        let offset = hash - 2;
        if found.last().is_some_and(|&(_, last)| last == Marker::Gs1) {
            // GS1 writes text without quotes, so a quote in it opens nothing.
            scanner = Scanner {
                position: offset,
                in_string: false,
                ..scanner
            };
        }
        if !scanner.is_in_string(offset) {
            found.push((offset, marker));
        }
    }
    found
}

/// Follows strings and comments only, as the server's half may be in another language.
struct Scanner<'a> {
    text: &'a [u8],
    position: usize,
    /// Whether what ends at `position` is a string.
    in_string: bool,
}

impl Scanner<'_> {
    /// Offsets must be asked for in rising order.
    fn is_in_string(&mut self, offset: usize) -> bool {
        while self.position <= offset {
            let Some(at) = memchr3(b'"', b'\'', b'/', &self.text[self.position..offset])
                .map(|at| self.position + at)
            else {
                (self.position, self.in_string) = (offset, false);
                break;
            };
            let rest = &self.text[at..];
            let string_end = (rest[0] == b'"')
                .then(|| string_end(self.text, at))
                .flatten();
            self.in_string = string_end.is_some();
            self.position = string_end.unwrap_or_else(|| {
                at + match rest {
                    [b'/', b'/', ..] => memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                    [b'/', b'*', comment @ ..] => {
                        memmem::find(comment, b"*/").map_or(rest.len(), |end| end + 4)
                    }
                    [b'\'', b'"', b'\'', ..] => 3,
                    [b'\'', b'\\', _, b'\'', ..] => 4,
                    // After a quote that is never closed, there are no more strings.
                    [b'"', ..] => rest.len(),
                    _ => 1,
                }
            });
        }
        self.in_string
    }
}
