//! What the text before the cursor says. While it is being typed, that part seldom parses.

use super::name::Holder;
use std::ops::Range;

pub(super) struct Surroundings {
    is_in_comment: bool,
    /// The start of the contents of the string that the cursor is in.
    pub(super) string: Option<usize>,
    /// The open brackets, innermost last, above one for the script itself.
    pub(super) open: Vec<Open>,
}

#[derive(Clone, Copy)]
pub(super) struct Open {
    pub(super) bracket: u8,
    pub(super) offset: usize,
    /// Where the statement at hand starts in it.
    pub(super) statement: usize,
    /// The commas since then.
    pub(super) commas: usize,
}

impl Surroundings {
    /// `text` ends at the cursor, and its script starts at `at`.
    pub(super) fn of(text: &[u8], mut at: usize) -> Self {
        let opened = |bracket, offset, statement| Open {
            bracket,
            offset,
            statement,
            commas: 0,
        };
        let mut found = Self {
            is_in_comment: false,
            string: None,
            open: vec![opened(b'{', at, at)],
        };
        while at < text.len() {
            let rest = &text[at..];
            let length = match rest {
                [b'/', b'/', ..] => memchr::memchr2(b'\n', b'\r', rest),
                [b'/', b'*', inner @ ..] => {
                    memchr::memmem::find(inner, b"*/").map(|length| length + 4)
                }
                [b'\'', _, b'\'', ..] => Some(3),
                [b'"', ..] => string_length(rest),
                _ => Some(1),
            };
            let Some(length) = length else {
                (found.is_in_comment, found.string) =
                    (rest[0] == b'/', (rest[0] == b'"').then_some(at + 1));
                break;
            };
            match rest[0] {
                bracket @ (b'(' | b'[' | b'{') => found.open.push(opened(bracket, at, at + 1)),
                b')' | b']' => _ = found.open.pop_if(|it| it.bracket != b'{'),
                end @ (b'}' | b';') => found.end_statement(end, at + 1),
                b',' if let Some(open) = found.open.last_mut() => open.commas += 1,
                b'/' if let Some(open) = found.open.last_mut().filter(|it| {
                    length > 1 && text[it.statement..at].trim_ascii_end().is_empty()
                }) =>
                {
                    open.statement = at + length
                }
                _ => {}
            }
            at += length;
        }
        found
    }

    /// Any parenthesis that is still open here was forgotten, or is that of a `for`.
    fn end_statement(&mut self, end: u8, next: usize) {
        while self.open.pop_if(|it| it.bracket != b'{').is_some() {}
        if end == b'}' && self.open.len() > 1 {
            self.open.pop();
        }
        if let Some(open) = self.open.last_mut().filter(|it| it.bracket == b'{') {
            (open.statement, open.commas) = (next, 0);
        }
    }

    pub(super) fn is_code(&self) -> bool {
        !self.is_in_comment && self.string.is_none()
    }

    pub(super) fn is_in_comment(&self) -> bool {
        self.is_in_comment
    }
}

/// A quote that its line does not close most likely stands in a GS1 text, and opens nothing.
fn string_length(quoted: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match quoted.get(at)? {
            b'"' => return Some(at + 1),
            b'\n' | b'\r' => return Some(1),
            byte => at += 1 + usize::from(*byte == b'\\'),
        }
    }
}

fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_$".contains(byte)
}

/// The word that ends a text, which may be empty.
pub(super) fn last_word(text: &[u8]) -> &[u8] {
    &text[text.len() - text.iter().rev().take_while(|byte| is_letter(byte)).count()..]
}

pub(super) fn word_around(text: &[u8], offset: usize) -> Range<usize> {
    let (before, after) = text.split_at(offset);
    offset - last_word(before).len()
        ..offset + after.iter().take_while(|byte| is_letter(byte)).count()
}

/// A text without the `.` or `::` at its end, if it has one.
pub(super) fn object_before(text: &[u8]) -> Option<&[u8]> {
    let dotted = text.trim_ascii_end().strip_suffix(b".");
    text.strip_suffix(b"::")
        .or(dotted.filter(|_| !ends_in_comment(text)))
}

/// Whose member the word after a text is.
pub(super) fn holder_before(text: &[u8]) -> Holder {
    let Some(object) = object_before(text) else {
        return Holder::Bare;
    };
    let word = last_word(object);
    if let Some(quoted) = object.strip_suffix(b"\")")
        && let Some(opening) = memchr::memrchr(b'"', quoted)
        && let Some(before) = quoted[..opening]
            .trim_ascii_end()
            .strip_suffix(b"(")
            .or(quoted[..opening].strip_suffix(b"(@"))
        && (last_word(before).is_empty()
            || crate::analysis::mentions::finds_script(last_word(before)))
    {
        return Holder::Script(quoted[opening + 1..].to_ascii_lowercase());
    }
    match word {
        _ if word.is_empty() || object[..object.len() - word.len()].ends_with(b".") => {
            Holder::Other
        }
        b"this" | b"thiso" => Holder::This,
        b"temp" => Holder::Local { is_in_block: false },
        b"player" | b"playero" => Holder::Player,
        _ => Holder::Variable(word.to_ascii_lowercase()),
    }
}

/// Whether the last line with anything on it has a comment, whose full stop is no dot.
fn ends_in_comment(text: &[u8]) -> bool {
    let code = text.trim_ascii_end();
    let line = &code[memchr::memrchr2(b'\n', b'\r', code).unwrap_or(0)..];
    code.len() < text.len() && memchr::memmem::find(line, b"//").is_some()
}
