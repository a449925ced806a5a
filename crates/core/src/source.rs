//! Text as people save it.

use std::borrow::Cow;
use std::ops::Range;

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// DOS editors and `copy a+b` end a file with this byte.
const CTRL_Z: u8 = 0x1A;

/// The text that spans refer to: the file's own bytes, or UTF-8 if the file is UTF-16. A final
/// Ctrl-Z is no part of it.
///
/// It need not be UTF-8, as Latin-1 scripts must keep their bytes.
#[derive(Clone, Debug)]
pub struct SourceText<'a> {
    bytes: Cow<'a, [u8]>,
}

impl<'a> SourceText<'a> {
    /// Decodes the contents of a file.
    pub fn new(file: &'a [u8]) -> Self {
        let bytes = match file {
            [0xFF, 0xFE, units @ ..] => Cow::Owned(from_utf16(units, u16::from_le_bytes)),
            [0xFE, 0xFF, units @ ..] => Cow::Owned(from_utf16(units, u16::from_be_bytes)),
            _ => Cow::Borrowed(before_ctrl_z(file)),
        };
        Self { bytes }
    }

    /// The whole text, to keep.
    pub fn into_bytes(self) -> Cow<'a, [u8]> {
        self.bytes
    }

    /// The whole text, with its UTF-8 byte-order mark if it has one.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The offset at which the text begins, after any byte-order mark.
    pub fn start(&self) -> usize {
        if self.bytes.starts_with(UTF8_MARK) {
            UTF8_MARK.len()
        } else {
            0
        }
    }

    /// Whether the file was UTF-16.
    pub fn is_transcoded(&self) -> bool {
        matches!(self.bytes, Cow::Owned(_))
    }

    /// The `file` that this was decoded from, with an `edited` text in place of its own. It keeps
    /// its encoding, byte-order mark and Ctrl-Z. Gives `None` for damaged UTF-16, which would lose
    /// bytes.
    pub fn encode(&self, file: &[u8], edited: Vec<u8>) -> Option<Vec<u8>> {
        let encoded = |text: Vec<u8>| {
            let unit = match file {
                [0xFF, 0xFE, ..] => u16::to_le_bytes,
                [0xFE, 0xFF, ..] => u16::to_be_bytes,
                _ => return Some(text),
            };
            let mut bytes = file[..2].to_vec();
            for each in str::from_utf8(&text).ok()?.encode_utf16() {
                bytes.extend(unit(each));
            }
            Some(bytes)
        };
        let tail = match &self.bytes {
            Cow::Borrowed(text) => &file[text.len()..],
            Cow::Owned(text) => file.strip_prefix(&*encoded(text.clone())?)?,
        };
        let mut bytes = encoded(edited)?;
        bytes.extend(tail);
        Some(bytes)
    }

    /// The line that holds a byte offset, without its line end.
    pub fn line_around(&self, offset: u32) -> Range<usize> {
        let mut offset = (offset as usize).clamp(self.start(), self.bytes.len());
        if offset > 0 && self.bytes[offset - 1..].starts_with(b"\r\n") {
            offset -= 1;
        }
        let (before, after) = self.bytes.split_at(offset);
        let start = memchr::memrchr2(b'\n', b'\r', before).map_or(self.start(), |at| at + 1);
        start..offset + memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len())
    }

    /// Every line, without its line end.
    pub fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = self.start();
        std::iter::from_fn(move || {
            let rest = self.bytes.get(start..).filter(|rest| !rest.is_empty())?;
            let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            let line = start..start + length;
            start = line.end
                + if rest[length..].starts_with(b"\r\n") {
                    2
                } else {
                    1
                };
            Some(line)
        })
    }
}

/// The decoder of `encoding_rs` would bring the tables of every other encoding with it: 150 KB,
/// which each visitor of a web page would download.
fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<u8> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let half = odd_byte.iter().map(|&byte| match byte {
        CTRL_Z => CTRL_Z.into(),
        _ => char::REPLACEMENT_CHARACTER as u16,
    });
    let units: Vec<_> = pairs.iter().copied().map(unit).chain(half).collect();
    before_ctrl_z(String::from_utf16_lossy(&units).as_bytes()).to_vec()
}

/// Some tools pad with Ctrl-Z, and an editor may add a line end after it.
fn before_ctrl_z(text: &[u8]) -> &[u8] {
    let is_padding = |byte: &&u8| **byte == CTRL_Z || byte.is_ascii_whitespace();
    let tail = text.len() - text.iter().rev().take_while(is_padding).count();
    memchr::memchr(CTRL_Z, &text[tail..]).map_or(text, |at| &text[..tail + at])
}
