//! Comments that look like a marker but are none, so that code lands on the wrong side.

use crate::codes;
use bytewright_core::{Diagnostic, Diagnostics, Span, suggest};
use std::ops::Range;

/// No comment longer than this is taken for a marker.
const LONGEST_COMMENT: usize = 100;

/// Warns at each near miss in `script`, of which players get what follows `client_start`.
pub(super) fn warn(
    text: &[u8],
    script: Range<usize>,
    client_start: usize,
    diagnostics: &mut Diagnostics,
) {
    let code = &text[..script.end];
    for slash in memchr::memchr_iter(b'/', &code[script.clone()]).map(|at| script.start + at) {
        let starts_comment = matches!(code.get(slash + 1), Some(b'/' | b'*'))
            && !code[script.start..slash].ends_with(b"/");
        let Some((name, length)) = starts_comment
            .then(|| resemblance(&code[slash..]))
            .flatten()
        else {
            continue;
        };
        let span = Span::new(slash, slash + length);
        if name == "SERVERSIDE" {
            if slash >= client_start {
                diagnostics.push(no_way_back(span));
            }
        } else if memchr::memmem::find(&text[span.range()], format!("//#{name}").as_bytes())
            .is_none()
        {
            diagnostics.push(misspelt(span, name, slash >= client_start));
        }
    }
}

/// The marker that the comment at the start of `rest` resembles, and the length of that comment.
fn resemblance(rest: &[u8]) -> Option<(&'static str, usize)> {
    let rest = &rest[..rest.len().min(LONGEST_COMMENT)];
    let first = rest.iter().position(u8::is_ascii_alphanumeric)?;
    // Most comments are ruled out by their first letter.
    if !b"CSG".contains(&rest[first].to_ascii_uppercase()) {
        return None;
    }
    let mut comment = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
    if comment.starts_with(b"/*") {
        comment = &comment[..memchr::memmem::find(comment, b"*/")? + 2];
    }
    let has_hash = comment.get(..first)?.contains(&b'#');
    let words = comment[first..].split(|byte| !byte.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    // Without a `#` it may be prose, so then it must be the name and nothing else.
    let counts = (1..=2).filter(|&count| count == words.len() || (has_hash && count < words.len()));
    let mut spellings = counts.map(|count| words[..count].concat().to_ascii_uppercase());
    let name = spellings.find_map(|spelling| meant_by(&spelling, has_hash))?;
    Some((name, comment.trim_ascii_end().len()))
}

fn meant_by(spelling: &[u8], has_hash: bool) -> Option<&'static str> {
    let is_near = |name: &&str| {
        let is_shortened =
            has_hash && name.strip_suffix("SIDE").map(str::as_bytes) == Some(spelling);
        let is_slip = spelling.len().abs_diff(name.len()) <= 1
            && (has_hash || spelling.ends_with(b"SIDE"))
            && suggest::nearest(spelling, [name.as_bytes()]).is_some();
        is_shortened || is_slip
    };
    match spelling {
        b"GS1" => Some("GS1"),
        b"GS2" => Some("GS2"),
        _ => ["CLIENTSIDE", "SERVERSIDE"].into_iter().find(is_near),
    }
}

fn misspelt(span: Span, name: &str, reaches_players: bool) -> Diagnostic {
    let effect = match name {
        "CLIENTSIDE" if reaches_players => "any server code before it is compiled for players too",
        "CLIENTSIDE" => "the code after it stays on the server",
        _ => "it does not change the language",
    };
    let marker = format!("//#{name}");
    Diagnostic::at(
        codes::MISSPELT_MARKER,
        span,
        format!("this is only a comment, so {effect}"),
    )
    .with_fix(format!("the marker is written `{marker}`"), span, marker)
}

fn no_way_back(span: Span) -> Diagnostic {
    let message = "this is only a comment, so the server code after it is compiled for players";
    Diagnostic::at(codes::MISSPELT_MARKER, span, message)
        .with_help("put all server code first, and then one `//#CLIENTSIDE` line")
}
