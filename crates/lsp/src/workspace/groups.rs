//! The files that can refer to each other: those of a SoulFu mod, or of a Graal server.

use super::{File, Workspace};
use crate::{Folder, Role};
use bytewright::{CompileOptions, Format, Input, Kind, Mod, Report, Warnings};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Names a group by its format and its top folder.
pub(crate) type Group<'a> = (Format, &'a Path);

/// What the library needs to check a file among its neighbours. Each is made when first needed.
#[derive(Default)]
pub(super) struct Groups {
    mods: HashMap<PathBuf, OnceLock<Mod>>,
}

impl Groups {
    /// Forgets what was made of the `changed` files, and returns the files that depend on them.
    pub(super) fn renew<'a>(
        &mut self,
        changed: impl IntoIterator<Item = &'a File>,
        files: &BTreeMap<PathBuf, File>,
    ) -> Vec<PathBuf> {
        let is_in_mod =
            |file: &&File| file.nature().0 == Format::SoulFu && file.entry.path.is_absolute();
        let in_mods = changed.into_iter().filter(is_in_mod);
        let mods: HashSet<_> = in_mods
            .map(|file| file.entry.folder.path.as_path())
            .collect();
        if mods.is_empty() {
            return Vec::new();
        }
        let fresh = mods
            .iter()
            .map(|&folder| (folder.to_owned(), OnceLock::new()));
        self.mods.extend(fresh);
        let is_affected = |file: &&File| mods.contains(file.entry.folder.path.as_path());
        let affected = files.values().filter(is_affected);
        affected.map(|file| file.entry.path.clone()).collect()
    }
}

impl File {
    /// The group that it is a member of. An untitled document has none, and no script refers to
    /// assembly or to GS2 bytecode.
    pub(crate) fn group(&self) -> Option<Group<'_>> {
        let Folder { path, server, .. } = &*self.entry.folder;
        let (format, top) = match self.nature() {
            (format @ Format::SoulFu, Kind::Source | Kind::Defines | Kind::Bytecode) => {
                (format, path)
            }
            (format, Kind::Source) => (format, server),
            _ => return None,
        };
        top.is_absolute().then_some((format, top))
    }

    pub(crate) fn options(&self) -> CompileOptions {
        let folder = &self.entry.folder;
        let mut options = folder.project.check_options(&self.entry.path);
        options.gs2_default = folder.gs2_default;
        options
    }
}

impl Workspace<'_> {
    /// The members of a file's group, or else just the file.
    pub(crate) fn group_of<'a>(&'a self, file: &'a File) -> Vec<&'a File> {
        file.group()
            .map_or(vec![file], |group| self.members(group).collect())
    }

    fn members<'a>(&'a self, group: Group<'a>) -> impl Iterator<Item = &'a File> {
        let under = self.files.range(group.1.to_owned()..);
        let under = under.take_while(move |(path, _)| path.starts_with(group.1));
        (under.map(|(_, file)| file))
            .filter(move |file| file.group() == Some(group) && file.problem().is_none())
    }

    /// A file among its neighbours, unless it holds no script.
    pub(crate) fn input<'a>(&'a self, file: &'a File) -> Option<Input<'a>> {
        let (mut input, folder) = (file.input(), &file.entry.folder);
        if let Some(within) = self.groups.mods.get(&folder.path)
            && (folder.mod_members.is_some() || input.format() == Format::SoulFu)
        {
            input = input.with_mod(within.get_or_init(|| self.read_mod(folder)));
        }
        let is_script = input.kind() != Kind::Other || file.entry.role == Role::Script;
        (is_script && file.name != bytewright_project::FILE_NAME).then_some(input)
    }

    /// What `bytewright check` says about a file.
    pub(crate) fn check(&self, file: &File) -> Report<()> {
        let (mut report, project) = (Report::default(), &file.entry.folder.project);
        if file.entry.role == Role::Neighbour {
            return report;
        }
        if let Some(problem) = file.problem() {
            report.diagnostics.push(problem.clone());
        } else if let Some(input) = self.input(file) {
            let warnings = Warnings::Except(project.allow.clone());
            let input = input.with_warnings(&warnings);
            report = bytewright::check(input, &file.options());
            project.excuse(&file.entry.path, input, &mut report);
        }
        report
    }

    fn read_mod(&self, folder: &Folder) -> Mod {
        let files = Vec::from_iter(self.members((Format::SoulFu, &folder.path)));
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
}
