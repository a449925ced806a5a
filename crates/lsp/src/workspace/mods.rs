//! What the library needs to check a SoulFu file: the mod in its folder.

use super::File;
use crate::Folder;
use bytewright::{Format, Kind, Mod};
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::OnceLock;

/// A mod is cheap to make, so it is made anew when it is next needed after a change.
#[derive(Default)]
pub(super) struct Mods(HashMap<PathBuf, OnceLock<Mod>>);

impl Mods {
    /// Takes note of files that have changed or gone, and returns the folders of their mods.
    pub(super) fn update(&mut self, touched: &[&File]) -> BTreeSet<PathBuf> {
        let is_in_mod =
            |file: &&&File| file.nature().0 == Format::SoulFu && file.entry.path.is_absolute();
        let folders = touched
            .iter()
            .filter(is_in_mod)
            .map(|file| file.entry.folder.path.clone());
        let folders = BTreeSet::from_iter(folders);
        self.0.extend(
            folders
                .iter()
                .map(|folder| (folder.clone(), OnceLock::new())),
        );
        folders
    }

    pub(super) fn get<'a>(
        &self,
        folder: &Folder,
        members: impl Iterator<Item = &'a File>,
    ) -> Option<&Mod> {
        Some(
            self.0
                .get(&folder.path)?
                .get_or_init(|| read(folder, members.collect())),
        )
    }
}

fn read(folder: &Folder, files: Vec<&File>) -> Mod {
    let has = |kind| files.iter().any(|file| file.nature().1 == kind);
    let mut within = Mod::new(files.iter().map(|file| (file.name.as_str(), file.bytes())));
    // Bytecode alone is most likely a folder of outputs, whose images and sounds lie elsewhere.
    if has(Kind::Defines) || (folder.is_whole && has(Kind::Source)) {
        within = within.with_members(folder.mod_members.iter().flatten());
    }
    match folder.is_whole {
        true => within.whole().checked_together(),
        false => within,
    }
}
