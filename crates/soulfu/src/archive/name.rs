//! The names of members, as the index holds them.

use crate::bytecode::FILE_PREFIX;
use crate::syntax::ShortText;
use std::fmt::{self, Write};

/// An entry keeps this many characters of a member's name.
pub(crate) const STEM_BYTES: usize = 8;

/// The extension of each type of member. Type 0 marks a deleted one.
const EXTENSIONS: [&str; 16] = [
    "", "TXT", "JPG", "OGG", "RGB", "RAW", "SRF", "MUS", "DAT", "SRC", "RUN", "PCX", "LAN", "DDD",
    "RDY", "TIL",
];

/// The types that the game makes at start-up, each with a type that it makes them from.
pub(crate) const DECODED: [(&str, &str); 4] = [
    ("RGB", "JPG"),
    ("RGB", "PCX"),
    ("RAW", "OGG"),
    ("RDY", "DDD"),
];

/// A member's stem and type. It is shown as a name that is safe for a file on every system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MemberName {
    /// Padded with NUL.
    pub(super) stem: [u8; STEM_BYTES],
    pub(super) kind: u8,
}

/// Why a file cannot be a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfit {
    /// Its extension is none of the archive's types.
    UnknownType,
    /// It has no stem, or one with a dot, at which the game would take the extension to start.
    BadStem,
}

impl MemberName {
    /// The name that the game looks for: in upper case, and with the stem cut to fit.
    pub(crate) fn new(stem: &[u8], extension: &[u8]) -> Option<Self> {
        let extension = <[u8; 3]>::try_from(extension)
            .ok()?
            .map(|it| it.to_ascii_uppercase());
        let kind = EXTENSIONS
            .iter()
            .position(|it| *it.as_bytes() == extension)? as u8;
        Some(Self::stored(stem, kind)?.in_upper_case())
    }

    /// The name in an index entry, unless the entry is deleted.
    pub(super) fn stored(bytes: &[u8], kind: u8) -> Option<Self> {
        let mut stem = [0; STEM_BYTES];
        for (to, &from) in stem.iter_mut().zip(bytes.iter().take_while(|&&it| it != 0)) {
            *to = from;
        }
        (kind != 0).then_some(Self { stem, kind })
    }

    /// The name under which a file is packed. This undoes the `%XX` of a shown name.
    pub fn of_file(file_name: &str) -> Result<Self, Unfit> {
        let (stem, extension) = file_name.rsplit_once('.').ok_or(Unfit::UnknownType)?;
        let name = Self::new(&unescaped(stem), extension.as_bytes()).ok_or(Unfit::UnknownType)?;
        if stem.is_empty() || stem.contains('.') {
            return Err(Unfit::BadStem);
        }
        Ok(name)
    }

    /// The name in a `FILE:` string.
    pub(crate) fn of_string(string: &[u8]) -> Option<Self> {
        let name = string.strip_prefix(FILE_PREFIX)?;
        let (stem, extension) = name.split_at(memchr::memchr(b'.', name)?);
        Self::new(stem, &extension[1..extension.len().min(".EXT".len())])
    }

    /// Its type, such as `RUN`.
    pub fn extension(&self) -> &'static str {
        EXTENSIONS[usize::from(self.kind)]
    }

    /// The same stem with another of the archive's types.
    #[must_use]
    pub fn with_extension(self, extension: &str) -> Self {
        let kind = EXTENSIONS.iter().position(|it| *it == extension);
        Self {
            kind: kind.map_or(self.kind, |kind| kind as u8),
            ..self
        }
    }

    /// The game finds a member only if it is stored under this name.
    #[must_use]
    pub fn in_upper_case(mut self) -> Self {
        self.stem.make_ascii_uppercase();
        self
    }

    /// Whether NUL ends its lines.
    pub fn is_text(&self) -> bool {
        matches!(self.extension(), "SRC" | "TXT")
    }

    pub(crate) fn stem(&self) -> &[u8] {
        let padding = u64::from_le_bytes(self.stem).leading_zeros() as usize / 8;
        &self.stem[..STEM_BYTES - padding]
    }
}

impl fmt::Display for MemberName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_device = matches!(
            self.in_upper_case().stem(),
            b"CON"
                | b"PRN"
                | b"AUX"
                | b"NUL"
                | [b'C', b'O', b'M', b'0'..=b'9']
                | [b'L', b'P', b'T', b'0'..=b'9']
        );
        let is_plain = |byte: &u8| {
            byte.is_ascii_graphic()
                && !matches!(
                    byte,
                    b'/' | b'\\' | b':' | b'*' | b'?' | b'"' | b'<' | b'>' | b'|' | b'%' | b'.'
                )
        };
        let stem = &self.stem[..self.stem().len().max(1)];
        match str::from_utf8(stem) {
            Ok(plain) if !is_device && stem.iter().all(is_plain) => out.write_str(plain)?,
            _ => {
                for (at, byte) in stem.iter().enumerate() {
                    match is_plain(byte) && !(is_device && at == 0) {
                        true => out.write_char(char::from(*byte))?,
                        false => write!(out, "%{byte:02X}")?,
                    }
                }
            }
        }
        out.write_char('.')?;
        out.write_str(self.extension())
    }
}

fn unescaped(stem: &str) -> ShortText {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let (mut rest, mut bytes) = (stem.as_bytes(), ShortText::new());
    while let [first, after @ ..] = rest {
        rest = after;
        bytes.push(match after {
            [high, low, after @ ..]
                if *first == b'%'
                    && let Some((high, low)) = digit(high).zip(digit(low)) =>
            {
                rest = after;
                (high << 4 | low) as u8
            }
            _ => *first,
        });
    }
    bytes
}
