//! What surrounds a SoulFu script.

pub(crate) mod check;
pub(crate) mod decompile;
pub(crate) mod format;
pub(crate) mod inherited;

use crate::{Diagnostic, Format, Input, Kind, Place, Warnings, by_extension, codes, detect};
use bytewright_core::Diagnostics;
use bytewright_soulfu::archive::{Archive, MemberName};
use bytewright_soulfu::compatibility::Base;
use bytewright_soulfu::{Members, Surroundings};
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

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
    /// Whether its sources are checked along with its bytecode.
    is_checked_together: bool,
    /// All that its folder holds, if that was given.
    members: Option<Members>,
    base: Option<Arc<Mod>>,
    /// Indexes into `files`, by the names that they have in an archive.
    by_member: OnceLock<HashMap<MemberName, usize>>,
    /// For each source that a script reads as data, the index of that script in `files`.
    readers: OnceLock<HashMap<MemberName, usize>>,
    /// The sources that any of its texts names in a `FILE:` string.
    named_sources: OnceLock<Vec<MemberName>>,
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
        let (mut total, mut has_defines) = (0_usize, false);
        for (name, bytes) in files {
            let (name, bytes): (String, Vec<u8>) = (name.into(), bytes.into());
            let Some((Format::SoulFu, kind)) = by_extension(&name) else {
                continue;
            };
            total = total.saturating_add(bytes.len());
            let is_first_defines =
                kind == Kind::Defines && !std::mem::replace(&mut has_defines, true);
            if total <= KEPT_BYTES || is_first_defines {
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

    /// Gives the name of every file in the mod's folder, images and sounds too. With them,
    /// [`check`](crate::check) finds the `FILE:` strings that name nothing.
    #[must_use]
    pub fn with_members(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let members = self.members.get_or_insert_default();
        for name in names {
            members.add_file(detect::base_name(name.as_ref()));
        }
        self.resurveyed()
    }

    /// Puts the mod on top of another, such as the game's [`Archive`](crate::Archive), which
    /// supplies the `DEFINE.TXT`, scripts and members that it lacks.
    ///
    /// A finding that the base's version of a script has too is then not reported, and a change
    /// that breaks the base's other scripts is an error.
    #[must_use]
    pub fn with_base(mut self, base: impl Into<Arc<Self>>) -> Self {
        self.base = Some(base.into());
        self.resurveyed()
    }

    /// Declares that every source is checked too. A RUN file that is just what its source compiles
    /// to then does not repeat the hazards of that source.
    #[must_use]
    pub fn checked_together(mut self) -> Self {
        self.is_checked_together = true;
        self
    }

    fn resurveyed(mut self) -> Self {
        self.around_source.take();
        self.around_bytecode.take();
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

    /// The mod in an archive. Given `defines` take the place of the archive's own.
    pub(crate) fn of_archive(archive: &Archive<'_>, defines: Option<&[u8]>) -> Self {
        let is_script = |name: &str| by_extension(name).is_some_and(|(it, _)| it == Format::SoulFu);
        let scripts = archive.members().iter().filter(|it| is_script(&it.name));
        let scripts = scripts.map(|member| (member.name.as_str(), archive.contents(member)));
        let defines = defines.map(|text| ("DEFINE.TXT", text.to_vec()));
        Self {
            is_whole: true,
            is_archive: true,
            members: Some(Members::of(archive)),
            ..Self::new(defines.into_iter().chain(scripts))
        }
    }

    /// The first of its own scripts that is packed under this name.
    pub(crate) fn member(&self, name: MemberName) -> Option<(&str, &[u8])> {
        let by_member = self.by_member.get_or_init(|| {
            let files = self.files.iter().enumerate().rev();
            let named =
                |(index, (name, _)): (usize, &(String, _))| Some((member_name(name)?, index));
            files.filter_map(named).collect()
        });
        let (name, bytes) = &self.files[*by_member.get(&name)?];
        Some((name, bytes))
    }

    /// Its own file with the stem of `name` and this extension.
    pub(crate) fn partner(&self, name: &str, extension: &str) -> Option<(&str, &[u8])> {
        self.member(member_name(name)?.with_extension(extension))
    }

    /// The text of its `DEFINE.TXT`, or of its base's.
    pub fn defines(&self) -> Option<&[u8]> {
        let own = self.files_of(Kind::Defines).next().map(|(_, text)| text);
        own.or_else(|| self.base.as_ref()?.defines())
    }

    /// Its base, with the compiled scripts that go into the game as they are.
    pub(crate) fn kept_base(&self) -> Option<Base<'_>> {
        let base = self.base.as_ref()?;
        let is_kept = |(name, _): &(&str, _)| {
            self.partner(name, "SRC")
                .or(self.partner(name, "RUN"))
                .is_none()
        };
        Some(Base {
            surroundings: &base.around(Kind::Bytecode).surroundings,
            kept: base.files_of(Kind::Bytecode).filter(is_kept).collect(),
        })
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
        let mut found = Diagnostics::new(Warnings::None);
        let defines = self.defines();
        let mut surroundings = read_defines(defines, &mut found);
        if let Some(base) = self.kept_base() {
            base.check_properties(&surroundings, &mut found);
        }
        for kind in preferred_first {
            for (name, bytes) in self.files_of(kind) {
                add_script(&mut surroundings, kind, name, bytes);
            }
            if let Some(functions) = self.overflow.get(&kind) {
                surroundings.add_scripts_of(functions);
            }
        }
        // An archive is complete, and has its base only for comparison.
        let base = self.base.as_ref().filter(|_| !self.is_archive);
        let base = base.map(|base| &base.around(Kind::Bytecode).surroundings);
        if let Some(mut members) = self.members.clone() {
            base.and_then(Surroundings::members)
                .inspect(|inherited| members.add_all(inherited));
            surroundings.set_members(members);
        }
        if let Some(base) = base {
            surroundings.add_scripts_of(base);
        }
        surroundings.set_whole(self.is_whole);
        // The game reads only the properties of a packed DEFINE.TXT.
        let first_error = found
            .finish()
            .0
            .into_iter()
            .next()
            .filter(|_| !self.is_archive);
        Box::new(Around {
            surroundings,
            bad_defines: first_error
                .map(|error| blame_defines(defines.unwrap_or_default(), &error)),
        })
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

fn member_name(path: &str) -> Option<MemberName> {
    MemberName::of_file(detect::base_name(path)).ok()
}

fn read_defines(defines: Option<&[u8]>, found: &mut Diagnostics) -> Surroundings {
    let Some(defines) = defines else {
        return Surroundings::default();
    };
    match Kind::Defines.check_size(defines.len() as u64) {
        Ok(()) => Surroundings::with_defines(defines, found),
        Err(error) => {
            found.push(*error);
            Surroundings::default()
        }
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
