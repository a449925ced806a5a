//! The line breaks that are not the formatter's to choose.

use super::tokens::{Token, index_at, started_line};
use super::writer::has_line_end;
use crate::syntax::Kind;
use bytewright_core::Span;

/// A comment with this in it is about one line, which must be neither split nor joined.
const SILENCER: &[u8] = b"bytewright:";
/// On a line of its own, each of these would end the script.
const CLOSERS: [&[u8]; 3] = [b"SCRIPTEND", b"NPCEND", b"NPCSCRIPTEND"];

pub(super) fn mark(text: &[u8], comments: &[Span], tokens: &mut [Token]) {
    let silencer = memchr::memmem::Finder::new(SILENCER);
    let (mut is_trailing, mut after) = (false, 0);
    for comment in comments {
        let next = index_at(tokens, comment.end);
        if !tokens[next].follows_comment {
            tokens[next].follows_comment = true;
            tokens[next].must_start_line |= started_line(text, tokens, next);
            (is_trailing, after) = (next > 0, tokens[next.saturating_sub(1)].span.end);
        }
        is_trailing = is_trailing && !has_line_end(&text[after as usize..comment.start as usize]);
        after = comment.start;
        if silencer.find(&text[comment.range()]).is_some() {
            pin_line(text, tokens, next - usize::from(is_trailing));
        }
    }
    for index in 0..tokens.len() {
        let Token { kind, span, .. } = tokens[index];
        let is_closer = |closer: &&[u8]| text[span.range()].eq_ignore_ascii_case(closer);
        if kind == Kind::Name && CLOSERS.iter().any(is_closer) {
            pin_line(text, tokens, index);
        }
    }
}

/// Pins the tokens on the line of the one at `index`, and the first of the next line.
fn pin_line(text: &[u8], tokens: &mut [Token], mut index: usize) {
    if tokens[index].is_pinned && tokens.get(index + 1).is_none_or(|next| next.is_pinned) {
        return;
    }
    while !started_line(text, tokens, index) {
        index -= 1;
    }
    for next in index..tokens.len() {
        let starts_line = started_line(text, tokens, next);
        tokens[next].is_pinned = true;
        tokens[next].must_start_line = starts_line;
        if starts_line && next > index {
            break;
        }
    }
}
