//! What a script needs to know about the mod that it is part of.

mod callees;
mod members;

pub(crate) use callees::{FunctionTable, Lookup, Scope};
pub(crate) use members::Members;

use crate::archive::Archive;
use crate::bytecode::{MAX_FILE_BYTES, Module, Properties};
use crate::syntax::{self, Defines, ShortText};
use bytewright_core::{Diagnostics, SourceText};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::sync::OnceLock;

/// The most memory for the functions of a mod, which is some thousand times what the game's take.
/// Scripts added after that count as not at hand.
const MAX_TABLE_BYTES: usize = 128 << 20;

/// A mod's DEFINE.TXT, the functions of its scripts and the members of its archive.
///
/// The default has the game's properties, and no macros or scripts.
#[derive(Clone, Debug)]
pub struct Surroundings {
    defines: Defines,
    /// Each script's functions, by the upper-case stem of its file.
    scripts: FxHashMap<Box<[u8]>, FunctionTable>,
    /// For each function's name, the stems of the scripts that have it. Only errors need it.
    owners: OnceLock<FxHashMap<ShortText, Vec<Box<[u8]>>>>,
    members: Option<Members>,
    /// Whether every script of the mod was added.
    whole: bool,
    /// The memory that the scripts take, or would have taken.
    table_bytes: usize,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self::new(Defines::game())
    }
}

impl Surroundings {
    /// A mod with this DEFINE.TXT.
    pub fn with_defines(define_txt: &[u8], diagnostics: &mut Diagnostics) -> Self {
        Self::new(Defines::read(define_txt, diagnostics))
    }

    fn new(defines: Defines) -> Self {
        Self {
            defines,
            scripts: FxHashMap::default(),
            owners: OnceLock::new(),
            members: None,
            whole: false,
            table_bytes: 0,
        }
    }

    /// The mod in an archive. A `define_txt` takes the place of the archive's own.
    pub fn of_archive(archive: &Archive<'_>, define_txt: Option<&[u8]>) -> Self {
        let own = archive
            .find("DEFINE.TXT")
            .map(|member| archive.contents(member));
        let mut surroundings = define_txt
            .or(own.as_deref())
            .map_or_else(Self::default, |text| {
                Self::with_defines(text, &mut Diagnostics::default())
            });
        for member in archive.members() {
            if member.extension == "RUN" && member.size <= MAX_FILE_BYTES {
                surroundings.add_bytecode(&member.name, &archive.contents(member));
            }
        }
        // Nearly every source has its bytecode, and then need not be unpacked.
        for member in archive.members() {
            if member.extension == "SRC" && !surroundings.scripts.contains_key(&stem(&member.name))
            {
                surroundings.add_source(&member.name, &archive.contents(member));
            }
        }
        surroundings.members = Some(Members::of(archive));
        surroundings.whole = true;
        surroundings
    }

    /// Makes the functions of a source file callable, unless a script of its name is known already.
    pub fn add_source(&mut self, file_name: &str, source: &[u8]) {
        self.add(stem(file_name), || {
            let text = SourceText::new(source);
            let headers = syntax::headers(text.bytes(), syntax::margin_lines(&text));
            Some(FunctionTable::of_headers(&headers))
        });
    }

    /// Makes the functions of a RUN file callable, unless a script of its name is known already.
    pub fn add_bytecode(&mut self, file_name: &str, bytes: &[u8]) {
        self.add(stem(file_name), || {
            Some(FunctionTable::of_bytecode(&Module::functions_of(bytes)?))
        });
    }

    /// Makes the scripts of `other` callable, each unless a script of its name is known already.
    pub fn add_scripts_of(&mut self, other: &Self) {
        for (stem, table) in &other.scripts {
            self.add(stem.clone(), || Some(table.clone()));
        }
        self.table_bytes = self.table_bytes.max(other.table_bytes);
    }

    fn add(&mut self, stem: Box<[u8]>, read: impl FnOnce() -> Option<FunctionTable>) {
        if self.table_bytes <= MAX_TABLE_BYTES
            && let Entry::Vacant(entry) = self.scripts.entry(stem)
            && let Some(table) = read()
        {
            self.table_bytes += entry.insert(table).memory();
            self.owners.take();
        }
    }

    /// Says whether every script of the mod was added, so that a call into any other is an error.
    pub fn set_whole(&mut self, whole: bool) {
        self.whole = whole;
    }

    /// Whether a script that is not known does not exist.
    fn is_whole(&self) -> bool {
        self.whole && self.table_bytes <= MAX_TABLE_BYTES
    }

    /// The mod's properties.
    pub(crate) fn properties(&self) -> &Properties {
        &self.defines.properties
    }

    pub(crate) fn defines(&self) -> &Defines {
        &self.defines
    }

    /// The members of the mod's archive, if it is in one.
    pub(crate) fn members(&self) -> Option<&Members> {
        self.members.as_ref()
    }
}

/// The name by which scripts call into a file: no folder, no extension, upper case.
pub(crate) fn stem(file_name: &str) -> Box<[u8]> {
    let name = file_name.rsplit(['/', '\\']).next().unwrap_or(file_name);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.as_bytes().to_ascii_uppercase().into()
}
