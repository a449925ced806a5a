//! Which files a command wants from a folder or an archive.

use super::destination::Destination;
use super::surroundings::Surroundings;
use crate::{codes, files};
use bytewright::{Diagnostic, Format, Kind};
use bytewright_project::{Patterns, Project, resolved};
use std::path::{Path, PathBuf};

/// What to look for, and where its results go.
pub(super) struct Request<'a> {
    pub(super) kinds: &'a [Kind],
    pub(super) format: Option<Format>,
    /// The patterns of `--exclude`, which replace those of the projects.
    pub(super) exclude: Patterns,
    pub(super) surroundings: &'a Surroundings,
    /// Whether an archive is one input, and not a folder of them.
    pub(super) whole_archives: bool,
    pub(super) destination: &'a Destination<'a>,
}

impl Request<'_> {
    pub(super) fn wants(&self, name: &str) -> bool {
        bytewright::by_extension(name).is_some_and(|named_as| self.reads(named_as))
    }

    pub(super) fn reads(&self, (format, kind): (Format, Kind)) -> bool {
        self.kinds.contains(&kind) && self.format.is_none_or(|wanted| wanted == format)
    }

    /// Whether a search through `root` leaves out this file or folder, which it has reached.
    pub(super) fn excludes_found(&self, path: &Path, root: &Path, project: &Project) -> bool {
        if self.exclude.is_empty() {
            return !project.exclude.is_empty() && project.exclude.fit(&project.relative(path));
        }
        let from_root = path.strip_prefix(root).unwrap_or(path);
        self.exclude.fit(from_root)
            || self.exclude.fit(path.strip_prefix(".").unwrap_or(path))
            || self.exclude.fit(&resolved(path))
    }

    /// A flag also leaves out what a shell's pattern has named.
    pub(super) fn excludes_named(&self, path: &Path) -> bool {
        self.exclude.cover(path.strip_prefix(".").unwrap_or(path))
    }

    pub(super) fn output_for(&self, input_folder: &Path) -> PathBuf {
        match self.destination {
            Destination::Folder(path) => path.to_path_buf(),
            _ => input_folder.to_owned(),
        }
    }

    /// The error for a PATH that gave no input.
    pub(super) fn nothing_in(&self, path: &Path) -> Diagnostic {
        let mut kinds: Vec<_> = self
            .kinds
            .iter()
            .filter(|&&kind| kind != Kind::Defines)
            .map(|kind| kind.name())
            .collect();
        let last = kinds.pop().unwrap_or_default();
        let wanted = match kinds[..] {
            [] => last.to_owned(),
            _ => format!("{} or {last}", kinds.join(", ")),
        };
        files::problem(
            codes::NO_INPUT,
            format!("found no {wanted} in `{}`", files::shown(path)),
        )
        .with_help("an archive, or a file with an unusual extension, is read only when it is named")
    }
}
