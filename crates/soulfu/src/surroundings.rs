//! What a script needs to know about the mod that it is part of.

mod callees;
mod members;

pub(crate) use callees::{Callee, FunctionTable, Lookup, Scope};
pub use members::Members;
pub(crate) use members::names_script;

use crate::bytecode::{Module, Properties};
use crate::naming::Knowledge;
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
    knowledge: Knowledge,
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
            knowledge: Knowledge::default(),
            whole: false,
            table_bytes: 0,
        }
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

    /// The functions of the script with this upper-case stem.
    pub(crate) fn script(&self, stem: &[u8]) -> Option<&FunctionTable> {
        self.scripts.get(stem)
    }

    /// The mod's properties.
    pub(crate) fn properties(&self) -> &Properties {
        &self.defines.properties
    }

    pub(crate) fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    pub(crate) fn defines(&self) -> &Defines {
        &self.defines
    }

    /// Says which members the mod has, so that a `FILE:` string for any other is a hazard.
    pub fn set_members(&mut self, members: Members) {
        self.members = Some(members);
    }

    /// The members of the mod, if they are known.
    pub fn members(&self) -> Option<&Members> {
        self.members.as_ref()
    }
}

/// The name by which scripts call into a file: no folder, no extension, upper case.
pub(crate) fn stem(file_name: &str) -> Box<[u8]> {
    let name = file_name.rsplit(['/', '\\']).next().unwrap_or(file_name);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.as_bytes().to_ascii_uppercase().into()
}
