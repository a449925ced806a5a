//! The files that can refer to each other: those of a SoulFu mod, or of a Graal server.

use super::{File, Workspace};
use crate::{Folder, Role};
use bytewright::{CompileOptions, Format, Input, Kind, Report, Warnings};
use std::path::Path;

/// Names a group by its format and its top folder.
pub(crate) type Group<'a> = (Format, &'a Path);

impl File {
    /// The group that it is a member of. An untitled document has none, and no script refers to
    /// assembly or to GS2 bytecode.
    pub(crate) fn group(&self) -> Option<Group<'_>> {
        let Folder {
            path,
            server,
            mod_members,
            ..
        } = &*self.entry.folder;
        let (format, top) = match self.nature() {
            (format @ Format::SoulFu, Kind::Source | Kind::Defines | Kind::Bytecode) => {
                (format, path)
            }
            (format, Kind::Source) if mod_members.is_none() => (format, server),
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
        let is_member = move |file: &&File| file.group() == Some(group) && file.problem().is_none();
        self.under(group.1).filter(is_member)
    }

    /// A file among its neighbours, unless it holds no script.
    pub(crate) fn input<'a>(&'a self, file: &'a File) -> Option<Input<'a>> {
        let (mut input, folder) = (file.input(), &file.entry.folder);
        if (folder.mod_members.is_some() || input.format() == Format::SoulFu)
            && let Some(within) = self
                .mods
                .get(folder, self.members((Format::SoulFu, &folder.path)))
        {
            input = input.with_mod(within);
        }
        if let Some(server) = self.servers.get(folder) {
            input = input.with_server(server);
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
}
