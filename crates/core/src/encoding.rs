//! Names the encodings that we do not read. Taken as they are, such files would give errors that
//! point nowhere near the cause, or an empty program.

use crate::{Diagnostic, Place, SourceText, codes};

/// How much of a file shows whether it is UTF-16.
const SAMPLE_BYTES: usize = 1024;

/// No bytecode file is spelt with fewer characters, but a word might be.
const FEWEST_DIGITS: usize = 16;

/// The error for a text that is UTF-16 without a byte-order mark, if it is.
pub fn unmarked_utf16(file: &[u8]) -> Option<Diagnostic> {
    let sample = &file[..file.len().min(SAMPLE_BYTES)];
    memchr::memchr(0, sample)?;
    let (units, _) = sample.as_chunks::<2>();
    let is_mostly_ascii = |unit: fn([u8; 2]) -> u16| {
        let is_ascii = |&&pair: &&[u8; 2]| matches!(unit(pair), 0x09 | 0x0A | 0x0D | 0x20..0x7F);
        units.iter().filter(is_ascii).count() * 2 > units.len().max(2)
    };
    let is_unmarked = encoding_rs::Encoding::for_bom(file).is_none()
        && (is_mostly_ascii(u16::from_le_bytes) || is_mostly_ascii(u16::from_be_bytes));
    is_unmarked.then(|| {
        let message = "the text looks like UTF-16 without a byte-order mark";
        Diagnostic::new(codes::WRONG_ENCODING, Place::File, message)
            .with_help("save it as UTF-8, or as UTF-16 with the mark")
    })
}

/// The error for bytecode that is spelt out as text, if it is.
pub fn spelt_out_bytecode(file: &[u8]) -> Option<Diagnostic> {
    let text = SourceText::new(file);
    let text = text.bytes()[text.start()..].trim_ascii();
    let (found, command) = if text.len() < FEWEST_DIGITS {
        return None;
    } else if is_dump(text) {
        ("a hexadecimal dump", "xxd -r")
    } else if is_hexadecimal(text) {
        ("hexadecimal text", "xxd -r -p")
    } else if is_base64(text) {
        ("base64 text", "base64 -d")
    } else {
        return None;
    };
    let message = format!("expected bytecode, found {found}");
    let error = Diagnostic::new(codes::WRONG_ENCODING, Place::Byte(0), message);
    Some(error.with_help(format!(
        "turn it into bytes first, with a tool such as `{command}`"
    )))
}

/// Whether it starts with the offset of a dump's first line, as `xxd` and `hexdump` print it.
fn is_dump(text: &[u8]) -> bool {
    (text.starts_with(b"00000000: ") || text.starts_with(b"00000000  ")) && !text.contains(&0)
}

/// The digits may be grouped, or written as `0x1F,` or `\x1f`.
fn is_hexadecimal(text: &[u8]) -> bool {
    let is_spelling = |byte: &u8| byte.is_ascii_hexdigit() || b" \t\r\n,:-\\xX".contains(byte);
    text.iter().all(is_spelling)
        && text.iter().filter(|byte| byte.is_ascii_hexdigit()).count() >= FEWEST_DIGITS
}

fn is_base64(text: &[u8]) -> bool {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte);
    let digits = text.iter().take_while(|byte| is_digit(byte)).count();
    // A row of slashes is a comment.
    digits >= FEWEST_DIGITS
        && !text.starts_with(b"//")
        && (text
            .iter()
            .skip_while(|byte| is_digit(byte) || b"\r\n".contains(byte)))
        .all(|byte| b"=\r\n".contains(byte))
}
