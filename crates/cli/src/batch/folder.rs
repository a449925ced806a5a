//! A folder or archive that holds inputs. To a SoulFu script it is the mod.

use crate::files;
use bytewright::{Format, Kind, Mod};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub(super) struct Folder<'a> {
    /// `None` for standard input, which has no neighbours.
    path: Option<PathBuf>,
    /// Where the outputs of its files go.
    pub(super) output: PathBuf,
    /// Whether it is known to hold a SoulFu mod, whose text files are no GS2 scripts.
    pub(super) is_mod: bool,
    /// Whether the user named all of it, so that a callee that is not in it does not exist.
    is_whole: bool,
    defines: Option<&'a [u8]>,
    as_mod: OnceLock<Mod>,
}

impl<'a> Folder<'a> {
    pub(super) fn new(path: Option<&Path>, output: PathBuf, defines: Option<&'a [u8]>) -> Self {
        Self {
            path: path.map(Path::to_owned),
            output,
            is_mod: false,
            is_whole: false,
            defines,
            as_mod: OnceLock::new(),
        }
    }

    pub(super) fn whole(path: &Path, output: PathBuf, defines: Option<&'a [u8]>) -> Self {
        Self {
            is_whole: true,
            ..Self::new(Some(path), output, defines)
        }
    }

    pub(super) fn of_archive(as_mod: Mod, output: PathBuf) -> Self {
        Self {
            is_mod: true,
            as_mod: as_mod.into(),
            ..Self::new(None, output, None)
        }
    }

    /// The mod, which is read when the first script needs it.
    pub(super) fn as_mod(&self) -> &Mod {
        self.as_mod.get_or_init(|| {
            let defines = self
                .defines
                .map(|bytes| ("DEFINE.TXT".to_owned(), bytes.to_vec()));
            let neighbours = self.path.as_deref().map(read_mod).unwrap_or_default();
            let found = Mod::new(defines.into_iter().chain(neighbours));
            if self.is_whole { found.whole() } else { found }
        })
    }
}

/// A neighbour that cannot be read is left out. A script that needs it then says what is missing.
fn read_mod(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let folder = if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    };
    let mut found: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| {
            let entry = entry.ok()?;
            let name = entry
                .file_name()
                .into_string()
                .ok()
                .filter(|name| belongs_to_mod(name))?;
            let path = entry.path();
            let is_file = entry.file_type().is_ok_and(|kind| kind.is_file()) || path.is_file();
            Some((name, is_file.then(|| files::read(&path))?.ok()?))
        })
        .collect();
    found.sort_unstable_by(|(first, _), (second, _)| first.cmp(second));
    found
}

pub(super) fn belongs_to_mod(name: &str) -> bool {
    matches!(
        bytewright::by_extension(name),
        Some((
            Format::SoulFu,
            Kind::Source | Kind::Bytecode | Kind::Defines
        ))
    )
}
