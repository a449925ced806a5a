//! Text copied from the script editor's protocol, which has `§` (byte 0xA7) for each line break.

use super::Side;
use super::markers::{self, is_quoted};
use crate::codes;
use bytewright_core::{Diagnostic, Diagnostics, Span};
use std::borrow::Cow;
use std::ops::Range;

const SECTION_SIGN: u8 = 0xA7;
const UTF8_LEAD: u8 = 0xC2;

/// Turns each `§` of a script into a line break, if that is what they stand for.
pub(super) fn restore(
    text: &mut Cow<'_, [u8]>,
    block: Range<usize>,
    side: Side,
    diagnostics: &mut Diagnostics,
) {
    let script = &text[block.clone()];
    let signs = section_signs(script);
    let Some(first) = signs
        .first()
        .filter(|first| stands_for_break(script, first.start))
    else {
        return;
    };
    let place = Span::new(block.start + first.start, block.start + first.end);
    let outcome = if side == Side::Unsplit {
        "the text is compiled as it is, so a `//` comment swallows what follows it"
    } else {
        "each is compiled as one, but a server does that only for text from its editor"
    };
    let message = format!("`§` stands for line breaks in this script; {outcome}");
    let warning = Diagnostic::at(codes::SERVER_READS_OTHERWISE, place, message);
    diagnostics.push(warning.with_help("replace each `§` with a real line break"));
    if side != Side::Unsplit {
        for sign in signs {
            let line_break = &b"\r\n"[2 - sign.len()..];
            text.to_mut()[block.start..][sign].copy_from_slice(line_break);
        }
    }
}

/// In UTF-8, the byte is also the end of other letters.
fn section_signs(script: &[u8]) -> Vec<Range<usize>> {
    let mut signs = memchr::memchr_iter(SECTION_SIGN, script).peekable();
    if signs.peek().is_some() && str::from_utf8(script).is_ok() {
        let whole = signs.filter(|&at| script[at - 1] == UTF8_LEAD);
        whole.map(|at| at - 1..at + 1).collect()
    } else {
        signs.map(|at| at..at + 1).collect()
    }
}

/// Whether the first `§` ends a marker, or a line's worth of a script that has no other line break.
fn stands_for_break(script: &[u8], first: usize) -> bool {
    let is_one_line = || memchr::memchr2(b'\n', b'\r', script.trim_ascii()).is_none();
    let before = script[..first].trim_ascii_end();
    let follows_marker = markers::ALL
        .iter()
        .any(|(_, name)| before.ends_with(name.as_bytes()));
    let ends_line = matches!(before, [] | [.., b';' | b'{' | b'}' | b')'])
        || memchr::memmem::find(before, b"//").is_some();
    (follows_marker || (ends_line && is_one_line())) && !is_quoted(script, first)
}
