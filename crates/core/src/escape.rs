//! Turns bytes from a script into text that is safe to show.

use std::fmt::Write;

/// The most bytes of a script that one message quotes.
const EXCERPT_BYTES: usize = 60;

/// Appends `bytes` as a string literal of the assembly syntax, which gives the same bytes back.
pub fn push_quoted(out: &mut String, bytes: &[u8]) {
    out.push('"');
    push_escaped(out, bytes, true);
    out.push('"');
}

/// `bytes` with control characters and invalid UTF-8 written as escapes.
pub fn printable(bytes: &[u8]) -> String {
    let mut out = String::with_capacity(bytes.len());
    push_escaped(&mut out, bytes, false);
    out
}

/// As [`printable`], but cut to a length that suits a message.
pub fn excerpt(bytes: &[u8]) -> String {
    if bytes.len() <= EXCERPT_BYTES {
        return printable(bytes);
    }
    let starts_character = |&at: &usize| bytes[at] & 0xC0 != 0x80;
    let cut = (EXCERPT_BYTES - 3..=EXCERPT_BYTES).rfind(starts_character);
    printable(&bytes[..cut.unwrap_or(EXCERPT_BYTES)]) + "..."
}

/// Whether a character could steer a terminal, or hide or reorder the text around it.
pub fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

/// Whether `bytes` stand for themselves everywhere, inside quotes too.
#[inline]
pub fn is_plain(bytes: &[u8]) -> bool {
    static IS_PLAIN: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], b' ');
        while byte <= b'~' {
            table[byte as usize] = byte != b'"' && byte != b'\\';
            byte += 1;
        }
        table
    };
    bytes.iter().all(|&byte| IS_PLAIN[usize::from(byte)])
}

fn push_escaped(out: &mut String, bytes: &[u8], quoted: bool) {
    if is_plain(bytes)
        && let Ok(text) = str::from_utf8(bytes)
    {
        return out.push_str(text);
    }
    for chunk in bytes.utf8_chunks() {
        chunk
            .valid()
            .chars()
            .for_each(|character| push_character(out, character, quoted));
        push_hex_escapes(out, chunk.invalid());
    }
}

fn push_character(out: &mut String, character: char, quoted: bool) {
    match character {
        '"' | '\\' if quoted => out.extend(['\\', character]),
        '\n' => out.push_str("\\n"),
        '\r' => out.push_str("\\r"),
        '\t' => out.push_str("\\t"),
        _ if is_unsafe(character) => {
            push_hex_escapes(out, character.encode_utf8(&mut [0; 4]).as_bytes())
        }
        _ => out.push(character),
    }
}

fn push_hex_escapes(out: &mut String, bytes: &[u8]) {
    for byte in bytes {
        // Writing to a string cannot fail.
        let _ = write!(out, "\\x{byte:02x}");
    }
}
