//! What surrounds a SoulFu script.

use crate::{Diagnostic, Format, Input, Kind, Place, Warnings, by_extension, codes, detect};
use bytewright_core::Diagnostics;
use bytewright_soulfu::Surroundings;
use std::collections::HashMap;
use std::fmt;
use std::sync::OnceLock;

/// Scripts are kept whole up to this total, and searched for functions only when an input needs that.
const KEPT_BYTES: usize = 32 << 20;

/// A SoulFu mod: its `DEFINE.TXT`, and the scripts that call each other.
///
/// Make one and share it between all of the mod's inputs, on any number of threads.
///
/// ```
/// use bytewright::{CompileOptions, Input, Mod};
///
/// let generic = b"int Twice(int n)\n  return(n * 2)\n";
/// let within = Mod::new([("DEFINE.TXT", &b"#define LIVES 3\n"[..]), ("GENERIC.SRC", generic)]);
/// let input = Input::new("CBAT.SRC", b"Spawn()\n  Twice(LIVES)\n").with_mod(&within);
/// assert!(bytewright::compile(input, &CompileOptions::default()).is_ok());
/// ```
#[derive(Clone, Default)]
pub struct Mod {
    files: Vec<(String, Vec<u8>)>,
    /// Indexes into `files`, in the order of the names.
    by_name: Vec<usize>,
    /// The functions of the scripts that were too much to keep.
    overflow: HashMap<Kind, Surroundings>,
    is_whole: bool,
    is_archive: bool,
    // Where a script's source and its bytecode disagree, each kind of input goes by its own kind.
    around_source: OnceLock<Box<Around>>,
    around_bytecode: OnceLock<Box<Around>>,
}

#[derive(Clone)]
pub(crate) struct Around {
    pub(crate) surroundings: Surroundings,
    /// Set if `DEFINE.TXT` has errors, which would spoil every script compiled with it.
    pub(crate) bad_defines: Option<Diagnostic>,
}

impl Mod {
    /// A mod of these files, each given by name and contents.
    ///
    /// `DEFINE.TXT`, `.SRC` and `.RUN` count, in any letter case. Of two with one name, the first
    /// counts. Without a `DEFINE.TXT`, the properties are the game's.
    pub fn new(files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>) -> Self {
        let mut new = Self::default();
        let mut total = 0_usize;
        for (name, bytes) in files {
            let (name, bytes): (String, Vec<u8>) = (name.into(), bytes.into());
            let Some((Format::SoulFu, kind)) = by_extension(&name) else {
                continue;
            };
            total = total.saturating_add(bytes.len());
            if total <= KEPT_BYTES || kind == Kind::Defines {
                new.files.push((name, bytes));
            } else {
                let functions = new.overflow.entry(kind).or_default();
                add_script(functions, kind, &name, &bytes);
            }
        }
        new.by_name = (0..new.files.len()).collect();
        new.by_name.sort_by_key(|&index| &new.files[index].0);
        new
    }

    /// Declares that no script is missing. A call into a file that is not there is then an error in
    /// bytecode; otherwise it only cannot be checked.
    #[must_use]
    pub fn whole(mut self) -> Self {
        self.is_whole = true;
        let surveyed = [self.around_source.get_mut(), self.around_bytecode.get_mut()];
        surveyed
            .into_iter()
            .flatten()
            .for_each(|around| around.surroundings.set_whole(true));
        self
    }

    /// The contents of a file given to [`Mod::new`] under exactly this name, if it was kept. This
    /// spares the command line a second reading.
    #[doc(hidden)]
    pub fn file(&self, name: &str) -> Option<&[u8]> {
        let position = self
            .by_name
            .partition_point(|&index| self.files[index].0.as_str() < name);
        let (found, bytes) = &self.files[*self.by_name.get(position)?];
        (found == name).then_some(bytes)
    }

    pub(crate) fn of_archive(surroundings: Surroundings) -> Self {
        let around = Around {
            surroundings,
            bad_defines: None,
        };
        Self {
            is_archive: true,
            around_bytecode: Box::new(around).into(),
            ..Self::default()
        }
    }

    pub(crate) fn around(&self, kind: Kind) -> &Around {
        match kind {
            Kind::Source | Kind::Other if !self.is_archive => self
                .around_source
                .get_or_init(|| self.survey([Kind::Source, Kind::Bytecode])),
            _ => self
                .around_bytecode
                .get_or_init(|| self.survey([Kind::Bytecode, Kind::Source])),
        }
    }

    fn survey(&self, preferred_first: [Kind; 2]) -> Box<Around> {
        let mut around = match self.files_of(Kind::Defines).next() {
            Some((_, defines)) => read_defines(defines),
            None => Around {
                surroundings: Surroundings::default(),
                bad_defines: None,
            },
        };
        for kind in preferred_first {
            for (name, bytes) in self.files_of(kind) {
                add_script(&mut around.surroundings, kind, name, bytes);
            }
            if let Some(functions) = self.overflow.get(&kind) {
                around.surroundings.add_scripts_of(functions);
            }
        }
        around.surroundings.set_whole(self.is_whole);
        Box::new(around)
    }

    fn files_of(&self, kind: Kind) -> impl Iterator<Item = (&str, &[u8])> {
        self.files
            .iter()
            .filter(move |(name, _)| by_extension(name) == Some((Format::SoulFu, kind)))
            .map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }
}

impl fmt::Debug for Mod {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Mod")
            .field("files", &self.files.len())
            .finish_non_exhaustive()
    }
}

fn add_script(surroundings: &mut Surroundings, kind: Kind, name: &str, bytes: &[u8]) {
    match kind {
        _ if bytes.len() as u64 > kind.size_limit() => {}
        Kind::Source => surroundings.add_source(detect::base_name(name), bytes),
        Kind::Bytecode => surroundings.add_bytecode(detect::base_name(name), bytes),
        _ => {}
    }
}

fn read_defines(defines: &[u8]) -> Around {
    let mut found = Diagnostics::new(Warnings::None);
    let surroundings = match Kind::Defines.check_size(defines.len() as u64) {
        Ok(()) => Surroundings::with_defines(defines, &mut found),
        Err(error) => {
            found.push(*error);
            Surroundings::default()
        }
    };
    let first_error = found.finish().0.into_iter().next();
    Around {
        surroundings,
        bad_defines: first_error.map(|error| blame_defines(defines, &error)),
    }
}

/// An `error` in `DEFINE.TXT`, as the error of a script that depends on it.
fn blame_defines(defines: &[u8], error: &Diagnostic) -> Diagnostic {
    let line = match error.place {
        Place::Text(span) => {
            let locator = Input::new("DEFINE.TXT", defines).locator();
            format!(", line {}", locator.locate(span.start).line)
        }
        _ => String::new(),
    };
    let message = format!("in DEFINE.TXT{line}: {}", error.message);
    Diagnostic::new(codes::BAD_DEFINES, Place::File, message)
        .with_help("`check` on DEFINE.TXT shows all its errors")
}
