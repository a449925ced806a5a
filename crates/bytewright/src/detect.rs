//! Works out what a file is: from its content, then from its extension.

use crate::{Diagnostic, Place};
use bytewright_core::{SourceText, asm, codes, limits};
use bytewright_gs2 as gs2;
use bytewright_gs2::host::{self, FileKind};
use bytewright_soulfu as soulfu;
use std::fmt;

/// A script language with its bytecode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Graal Script 2.
    Gs2,
    /// The language of the game SoulFu.
    SoulFu,
}

impl Format {
    /// `gs2` or `soulfu`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gs2 => "gs2",
            Self::SoulFu => "soulfu",
        }
    }

    /// The format with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Gs2, Self::SoulFu]
            .into_iter()
            .find(|format| format.name() == name)
    }

    /// The usual extension of source, without the dot.
    pub fn source_extension(self) -> &'static str {
        match self {
            Self::Gs2 => "gs2",
            Self::SoulFu => "SRC",
        }
    }

    /// The usual extension of assembly text, without the dot.
    pub fn assembly_extension(self) -> &'static str {
        match self {
            Self::Gs2 => "gs2asm",
            Self::SoulFu => "sfasm",
        }
    }

    /// The usual extension of bytecode, without the dot.
    pub fn bytecode_extension(self) -> &'static str {
        match self {
            Self::Gs2 => "gs2bc",
            Self::SoulFu => "RUN",
        }
    }
}

/// The name as people write it.
impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Gs2 => "GS2",
            Self::SoulFu => "SoulFu",
        })
    }
}

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Source, by itself or inside a weapon, NPC, level or animation file.
    Source,
    /// Assembly text.
    Assembly,
    /// Bytecode.
    Bytecode,
    /// A SoulFu archive, such as `datafile.sdf`.
    Archive,
    /// A SoulFu mod's `DEFINE.TXT`.
    Defines,
    /// A server's file that plainly holds no script, such as its settings or a player's account.
    Other,
}

impl Kind {
    /// The variant's name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Assembly => "assembly",
            Self::Bytecode => "bytecode",
            Self::Archive => "archive",
            Self::Defines => "defines",
            Self::Other => "other",
        }
    }

    /// The most bytes that a file of this kind may have.
    pub fn size_limit(self) -> u64 {
        (if self == Self::Archive {
            limits::ARCHIVE_BYTES
        } else {
            limits::SCRIPT_BYTES
        }) as u64
    }

    /// Gives the error that every command gives for a file of this size, so that a host can refuse
    /// the file without reading it.
    pub fn check_size(self, bytes: u64) -> Result<(), Box<Diagnostic>> {
        if bytes <= self.size_limit() {
            return Ok(());
        }
        let limit = match self {
            Self::Archive => format!("{} GiB for an archive", self.size_limit() >> 30),
            _ => format!("{} MiB for one script", self.size_limit() >> 20),
        };
        Err(Diagnostic::new(
            codes::TOO_LARGE,
            Place::File,
            format!("the file is larger than the limit of {limit}"),
        )
        .into())
    }
}

/// What a file's name alone suggests, in any letter case. This picks the inputs out of a folder.
pub fn by_extension(name: &str) -> Option<(Format, Kind)> {
    let extension = extension(name);
    let mut buffer = [0; "gs2asm".len()];
    let lower_case = buffer.get_mut(..extension.len())?;
    lower_case
        .iter_mut()
        .zip(extension)
        .for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
    Some(match &*lower_case {
        b"txt" if base_name(name).eq_ignore_ascii_case("DEFINE.TXT") => {
            (Format::SoulFu, Kind::Defines)
        }
        b"gs2" | b"txt" | b"nw" | b"gani" => (Format::Gs2, Kind::Source),
        b"gs2asm" => (Format::Gs2, Kind::Assembly),
        b"gs2bc" => (Format::Gs2, Kind::Bytecode),
        b"src" => (Format::SoulFu, Kind::Source),
        b"sfasm" => (Format::SoulFu, Kind::Assembly),
        b"run" => (Format::SoulFu, Kind::Bytecode),
        b"sdf" => (Format::SoulFu, Kind::Archive),
        _ => return None,
    })
}

pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn extension(name: &str) -> &[u8] {
    name.bytes()
        .rposition(|byte| byte == b'.')
        .map_or(&[], |dot| &name.as_bytes()[dot + 1..])
}

fn is_text_file(name: &str) -> bool {
    extension(name).eq_ignore_ascii_case(b"txt")
}

fn may_hold_no_script(name: &str) -> bool {
    is_text_file(name) || extension(name).eq_ignore_ascii_case(b"gani")
}

/// Whether only its extension makes a file GS2. In a SoulFu mod such a file is the game's text.
pub(crate) fn is_plain_text(name: &str, bytes: &[u8]) -> bool {
    is_text_file(name) && matches!(host::classify(bytes), FileKind::Script)
}

pub(crate) fn detect(name: &str, bytes: &[u8]) -> (Format, Kind) {
    if soulfu::archive::looks_like(bytes) {
        return (Format::SoulFu, Kind::Archive);
    }
    let named = by_extension(name);
    if bytes.len() > limits::SCRIPT_BYTES {
        return named.unwrap_or((Format::Gs2, Kind::Source));
    }
    if let Some(format) = bytecode_format(bytes, named.map(|(format, _)| format)) {
        return (format, Kind::Bytecode);
    }
    let text = SourceText::new(bytes);
    if let Some(format) =
        asm::format_name(&text).and_then(|name| Format::from_name(str::from_utf8(name).ok()?))
    {
        return (format, Kind::Assembly);
    }
    match named {
        Some((Format::Gs2, _))
            if may_hold_no_script(name) && matches!(host::classify(bytes), FileKind::Settings) =>
        {
            (Format::Gs2, Kind::Other)
        }
        Some(named) => named,
        None if soulfu::compile::looks_like(bytes) => (Format::SoulFu, Kind::Source),
        // The bytecode reader can say best what is wrong with it.
        None if starts_with_binary(text.bytes()) => (Format::Gs2, Kind::Bytecode),
        None => (Format::Gs2, Kind::Source),
    }
}

fn starts_with_binary(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(32)].contains(&0)
}

/// Neither bytecode has a magic number, so a rare file passes for both.
fn bytecode_format(bytes: &[u8], named: Option<Format>) -> Option<Format> {
    // A RUN file starts with slots that are mostly zero. Seeing none saves searching a text for tables.
    let is_soulfu = starts_with_binary(bytes) && soulfu::bytecode::looks_like(bytes);
    match (gs2::bytecode::looks_like(bytes), is_soulfu) {
        (false, false) => None,
        (true, false) => Some(Format::Gs2),
        (false, true) => Some(Format::SoulFu),
        (true, true) => named.or(Some(Format::Gs2)),
    }
}
