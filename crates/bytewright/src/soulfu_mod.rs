//! What surrounds a SoulFu script.

use crate::{Diagnostic, Format, Input, Kind, Place, Warnings, by_extension, codes, detect};
use bytewright_core::Diagnostics;
use bytewright_soulfu::Surroundings;
use std::fmt;
use std::sync::OnceLock;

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
        let files: Vec<(String, Vec<u8>)> = files
            .into_iter()
            .map(|(name, bytes)| (name.into(), bytes.into()))
            .collect();
        let mut by_name: Vec<usize> = (0..files.len()).collect();
        by_name.sort_by_key(|&index| &files[index].0);
        Self {
            files,
            by_name,
            ..Self::default()
        }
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

    /// The contents of a file given to [`Mod::new`] under exactly this name. This spares the command
    /// line a second reading; a mod does not promise to keep its files.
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
            let add = if kind == Kind::Source {
                Surroundings::add_source
            } else {
                Surroundings::add_bytecode
            };
            self.files_of(kind)
                .for_each(|(name, bytes)| add(&mut around.surroundings, name, bytes));
        }
        around.surroundings.set_whole(self.is_whole);
        Box::new(around)
    }

    fn files_of(&self, kind: Kind) -> impl Iterator<Item = (&str, &[u8])> {
        let files = self
            .files
            .iter()
            .map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
        files
            .filter(move |(name, bytes)| {
                by_extension(name) == Some((Format::SoulFu, kind))
                    && bytes.len() as u64 <= kind.size_limit()
            })
            .map(|(name, bytes)| (detect::base_name(name), bytes))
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

fn read_defines(defines: &[u8]) -> Around {
    let mut found = Diagnostics::new(Warnings::None);
    let surroundings = Surroundings::with_defines(defines, &mut found);
    let bad_defines = found.finish().0.into_iter().next().map(|error| {
        let line = match error.place {
            Place::Text(span) => {
                format!(
                    ", line {}",
                    Input::new("DEFINE.TXT", defines)
                        .locator()
                        .locate(span.start)
                        .line
                )
            }
            _ => String::new(),
        };
        Diagnostic::new(
            codes::BAD_DEFINES,
            Place::File,
            format!("in DEFINE.TXT{line}: {}", error.message),
        )
        .with_help("`check` on DEFINE.TXT shows all its errors")
    });
    Around {
        surroundings,
        bad_defines,
    }
}
