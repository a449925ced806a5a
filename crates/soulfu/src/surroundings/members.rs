//! The members of a mod's archive, which `FILE:` strings refer to.

use crate::archive::{Archive, DECODED, MemberName};
use crate::bytecode::FILE_PREFIX;
use bytewright_core::suggest;
use rustc_hash::FxHashMap;

/// Near names are looked for only in a mod of a size that the game can load.
const MOST_SEARCHED: usize = 8192;

/// The members that the game can find, each with its number if it is in an archive already.
#[derive(Clone, Debug, Default)]
pub struct Members {
    names: FxHashMap<u32, String>,
    numbers: FxHashMap<MemberName, Option<u32>>,
}

impl Members {
    /// Those of an archive.
    pub fn of(archive: &Archive<'_>) -> Self {
        let mut members = Self::default();
        for member in archive.members() {
            members.names.insert(member.number, member.name.clone());
            let number = members.numbers.entry(member.stored_name);
            number.or_insert(Some(member.number));
        }
        members
    }

    /// Adds the member that packing makes of a file. A source also gives its RUN file.
    pub fn add_file(&mut self, file_name: &str) {
        if let Ok(name) = MemberName::of_file(file_name) {
            self.numbers.insert(name, None);
            if name.extension() == "SRC" {
                self.numbers.insert(name.with_extension("RUN"), None);
            }
        }
    }

    /// Adds what packing takes over from a base.
    pub fn add_all(&mut self, base: &Self) {
        for name in base.numbers.keys() {
            self.add_file(&name.to_string());
        }
    }

    pub(crate) fn name(&self, number: u32) -> Option<&str> {
        self.names.get(&number).map(String::as_str)
    }

    /// The number of the member that a `FILE:` string names, or of the one it is decoded from.
    pub(crate) fn find(&self, string: &[u8]) -> Option<u32> {
        self.entry(string).flatten()
    }

    /// Whether the linker finds what a `FILE:` string names.
    pub(crate) fn has_linked(&self, string: &[u8]) -> bool {
        self.entry(string).is_some()
    }

    pub(crate) fn has_script(&self, stem: &[u8]) -> bool {
        MemberName::new(stem, b"RUN").is_some_and(|name| self.numbers.contains_key(&name))
    }

    /// The name that a `FILE:` string without a member may have been meant to have.
    pub(crate) fn nearest(&self, string: &[u8]) -> Option<String> {
        let wanted =
            MemberName::of_string(string).filter(|_| self.numbers.len() <= MOST_SEARCHED)?;
        let is_usable =
            |name: &&MemberName| origins(wanted).any(|it| it.extension() == name.extension());
        let usable = self.numbers.keys().filter(is_usable);
        let mut stems: Vec<_> = usable.map(MemberName::stem).collect();
        stems.sort_unstable();
        let stem = suggest::nearest(wanted.stem(), stems)?;
        Some(MemberName::new(stem, wanted.extension().as_bytes())?.to_string())
    }

    fn entry(&self, string: &[u8]) -> Option<Option<u32>> {
        origins(MemberName::of_string(string)?).find_map(|name| self.numbers.get(&name).copied())
    }
}

/// Whether a `FILE:` string names a RUN file. The game lets a script name one that is not there.
pub(crate) fn names_script(string: &[u8]) -> bool {
    string.starts_with(FILE_PREFIX)
        && MemberName::of_string(string).is_some_and(|name| name.extension() == "RUN")
}

/// A name itself, and those of the members from which the game can decode it.
fn origins(name: MemberName) -> impl Iterator<Item = MemberName> {
    let pairs = DECODED
        .iter()
        .filter(move |(decoded, _)| *decoded == name.extension());
    std::iter::once(name).chain(pairs.map(move |(_, origin)| name.with_extension(origin)))
}
