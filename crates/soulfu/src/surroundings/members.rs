//! The archive members that `FILE:` strings refer to.

use crate::archive::{Archive, STEM_BYTES, safe_stem};
use crate::bytecode::FILE_PREFIX;
use rustc_hash::FxHashMap;

/// The types that the game makes at start-up, each with a type that it makes them from.
const DECODED: [(&str, &str); 4] = [
    ("RGB", "JPG"),
    ("RGB", "PCX"),
    ("RAW", "OGG"),
    ("RDY", "DDD"),
];

/// The names and numbers of an archive's members.
#[derive(Clone, Debug, Default)]
pub(crate) struct Members {
    names: FxHashMap<u32, String>,
    numbers: FxHashMap<String, u32>,
}

impl Members {
    pub(super) fn of(archive: &Archive<'_>) -> Self {
        let mut members = Self::default();
        for member in archive.members() {
            members.names.insert(member.number, member.name.clone());
            members
                .numbers
                .entry(member.name.to_ascii_uppercase())
                .or_insert(member.number);
        }
        members
    }

    pub(crate) fn name(&self, number: u32) -> Option<&str> {
        self.names.get(&number).map(String::as_str)
    }

    /// The number of the member that a `FILE:` string names, or of the one it is decoded from.
    pub(crate) fn find(&self, string: &[u8]) -> Option<u32> {
        let name = string.strip_prefix(FILE_PREFIX)?.to_ascii_uppercase();
        let (stem, extension) = name.split_at(name.iter().position(|&byte| byte == b'.')?);
        let stem = safe_stem(&stem[..stem.len().min(STEM_BYTES)]);
        let extension = str::from_utf8(&extension[1..extension.len().min(4)]).ok()?;
        let origins = DECODED
            .iter()
            .filter(|(decoded, _)| *decoded == extension)
            .map(|&(_, origin)| origin);
        std::iter::once(extension)
            .chain(origins)
            .find_map(|extension| self.numbers.get(&format!("{stem}.{extension}")))
            .copied()
    }
}
