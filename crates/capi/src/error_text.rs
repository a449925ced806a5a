//! The text of `ErrMsg`.

use bytewright::{Diagnostic, Location, Locator, Mode, Place};

/// One line for each error. Existing hosts match on the reference's wording, so only a host that
/// has left compatibility mode gets the cause here.
pub(crate) fn error_text(diagnostics: &[Diagnostic], locator: &Locator<'_>, mode: Mode) -> Vec<u8> {
    let mut text = Vec::new();
    let mut quoted_line = None;
    for error in diagnostics.iter().filter(|found| found.is_error()) {
        if let Place::Text(span) = error.place {
            let Location { line, column, .. } = locator.locate(span.start);
            if mode != Mode::Compat {
                text.extend(format!("line {line}, column {column}: {}", error.message).bytes());
            } else if quoted_line.replace(line) == Some(line) {
                continue;
            } else {
                text.extend(format!("malformed input at line {line}: ").bytes());
                text.extend(line_around(locator.text(), span.start as usize));
            }
        } else {
            text.extend(error.message.bytes());
        }
        text.push(b'\n');
    }
    text
}

fn line_around(text: &[u8], offset: usize) -> impl Iterator<Item = &u8> {
    let ends_line = |byte: &u8| matches!(byte, b'\n' | b'\r' | 0);
    let previous_end = text.iter().take(offset).rposition(ends_line);
    let start = previous_end.map_or(0, |end| end + 1);
    text[start..]
        .iter()
        .take_while(move |byte| !ends_line(byte))
}
