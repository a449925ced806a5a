//! A folder or archive that holds inputs. To a SoulFu script it is the mod.

use super::server::Position;
use super::stale::NpcOutputs;
use super::surroundings::Surroundings;
use crate::files::{self, Problem};
use crate::interrupt;
use bytewright::{Format, Kind, Mod};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

pub(super) struct Folder<'a> {
    /// Where the outputs of its files go.
    pub(super) output: PathBuf,
    /// What levels gave in earlier runs. It is listed once, when the first level asks.
    pub(super) npc_outputs: OnceLock<NpcOutputs>,
    pub(super) position: Position,
    /// The input that brings the mod's DEFINE.TXT along to the outputs.
    pub(super) first_script: OnceLock<Option<PathBuf>>,
    defines_modified: OnceLock<Option<SystemTime>>,
    listing: Listing<'a>,
    surroundings: &'a Surroundings,
    as_mod: OnceLock<Result<Mod, Problem>>,
}

/// What is known of the files that make a folder a mod.
enum Listing<'a> {
    /// The user named the whole folder, so a callee that is not among these does not exist.
    Whole(Vec<PathBuf>),
    /// The user named files in this folder. It is searched only if one of them is SoulFu's.
    Unread(&'a Path),
    /// Standard input has no neighbours.
    Nothing,
    Archive,
}

impl<'a> Folder<'a> {
    /// A folder that is being walked, and is told of each file.
    pub(super) fn whole(
        output: PathBuf,
        position: Position,
        surroundings: &'a Surroundings,
    ) -> Self {
        Self {
            output,
            position,
            npc_outputs: OnceLock::new(),
            listing: Listing::Whole(Vec::new()),
            surroundings,
            first_script: OnceLock::new(),
            defines_modified: OnceLock::new(),
            as_mod: OnceLock::new(),
        }
    }

    pub(super) fn of_named_files(
        path: Option<&'a Path>,
        output: PathBuf,
        surroundings: &'a Surroundings,
    ) -> Self {
        Self {
            listing: path.map_or(Listing::Nothing, Listing::Unread),
            ..Self::whole(
                output,
                path.map(Position::of).unwrap_or_default(),
                surroundings,
            )
        }
    }

    pub(super) fn of_archive(as_mod: Mod, output: PathBuf, surroundings: &'a Surroundings) -> Self {
        Self {
            listing: Listing::Archive,
            as_mod: Ok(as_mod).into(),
            ..Self::whole(output, Position::default(), surroundings)
        }
    }

    pub(super) fn add_file(&mut self, path: &Path, named_as: (Format, Kind)) {
        if let Listing::Whole(paths) = &mut self.listing
            && belongs_to_mod(named_as)
        {
            paths.push(path.to_owned());
        }
    }

    /// Whether it is known to hold a SoulFu mod, whose text files are no GS2 scripts.
    pub(super) fn is_mod(&self) -> bool {
        match &self.listing {
            Listing::Whole(paths) => !paths.is_empty(),
            Listing::Archive => true,
            Listing::Unread(_) | Listing::Nothing => false,
        }
    }

    /// The mod, which is read when the first script needs it.
    pub(super) fn as_mod(&self) -> Result<&Mod, Problem> {
        let as_mod = self.as_mod.get_or_init(|| match &self.listing {
            Listing::Whole(paths) => self.read_mod(paths).map(Mod::whole),
            Listing::Unread(folder) => self.read_mod(&list_mod(folder)),
            Listing::Nothing | Listing::Archive => self.read_mod(&[]),
        });
        as_mod.as_ref().map_err(Problem::clone)
    }

    /// A script that cannot be read is left out, and its callers then say what is missing. But
    /// without its `DEFINE.TXT` a mod would silently get the game's properties.
    fn read_mod(&self, paths: &[PathBuf]) -> Result<Mod, Problem> {
        // Even a small script may have large neighbours.
        interrupt::watch();
        let mut paths: Vec<_> = paths.iter().collect();
        paths.sort_unstable_by_key(|path| path.as_os_str());
        let (own_defines, scripts): (Vec<&PathBuf>, Vec<_>) = paths.into_iter().partition(|path| {
            bytewright::by_extension(&files::name_of(path)) == Some((Format::SoulFu, Kind::Defines))
        });
        let defines = match (&self.surroundings.defines, own_defines.first()) {
            (Some(given), _) => Some(given.to_vec()),
            (None, Some(path)) => Some(files::read_companion(path, "the mod's DEFINE.TXT")?),
            (None, None) => None,
        };
        let own = own_defines.first().and_then(|path| files::modified(path));
        self.defines_modified
            .get_or_init(|| own.max(self.surroundings.modified));
        let is_whole = matches!(self.listing, Listing::Whole(_));
        // Bytecode alone is most likely a folder of outputs, whose images and sounds lie elsewhere.
        let is_source = |path: &&PathBuf| {
            bytewright::by_extension(&files::name_of(path)) == Some((Format::SoulFu, Kind::Source))
        };
        let is_complete = !own_defines.is_empty()
            || self.surroundings.base.is_some()
            || (is_whole && scripts.iter().any(is_source));
        let folder = own_defines
            .iter()
            .chain(&scripts)
            .next()
            .and_then(|path| path.parent());

        let defines = defines.map(|bytes| ("DEFINE.TXT".into(), bytes));
        let scripts = scripts
            .into_iter()
            .filter_map(|path| Some((files::name_of(path), files::read(path).ok()?)));
        let mut within = Mod::new(defines.into_iter().chain(scripts));
        if self.surroundings.is_checking && is_complete {
            let entries = folder.into_iter().flat_map(files::entries);
            let files = entries.filter(|entry| entry.file_type().is_ok_and(|it| !it.is_dir()));
            within = within.with_members(files.map(|it| files::name_of(&it.path()).into_owned()));
        }
        Ok(self.surroundings.around(within, is_whole))
    }

    /// When the mod's macros and properties were last changed, once it has been read.
    pub(super) fn defines_modified(&self) -> Option<SystemTime> {
        self.defines_modified.get().copied().flatten()
    }
}

fn list_mod(folder: &Path) -> Vec<PathBuf> {
    files::entries(folder)
        .filter(|entry| {
            entry
                .file_name()
                .to_str()
                .and_then(bytewright::by_extension)
                .is_some_and(belongs_to_mod)
        })
        .map(|entry| entry.path())
        .filter(|path| path.is_file())
        .collect()
}

pub(super) fn belongs_to_mod(named_as: (Format, Kind)) -> bool {
    matches!(
        named_as,
        (
            Format::SoulFu,
            Kind::Source | Kind::Bytecode | Kind::Defines
        )
    )
}
