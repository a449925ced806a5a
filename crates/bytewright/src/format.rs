//! The formats, and the kinds of file in each.

use crate::Diagnostic;
use bytewright_core::limits;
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
    /// Text that plainly holds no script, such as a server's settings or a player's account. A
    /// search through a folder should pass it over; [`compile`](crate::compile) still tries it.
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
    ///
    /// ```
    /// let error = bytewright::Kind::Source.check_size(1 << 30).unwrap_err();
    /// assert_eq!(error.code.name, "too-large");
    /// ```
    pub fn check_size(self, bytes: u64) -> Result<(), Box<Diagnostic>> {
        if bytes <= self.size_limit() {
            return Ok(());
        }
        let limit = match self {
            Self::Archive => format!("{} GiB for an archive", self.size_limit() >> 30),
            _ => format!("{} MiB for one script", self.size_limit() >> 20),
        };
        let message = format!("the file is larger than the limit of {limit}");
        Err(limits::too_large(message).into())
    }
}
