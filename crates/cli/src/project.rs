//! `bytewright.toml`: the choices of a project. The nearest one at or above an input counts.

mod known;
mod reader;

use crate::arguments::{Common, WrongUsage};
use crate::{codes, files};
use bytewright::{Code, Diagnostic, Input, Kind, Report, Warnings};
use bytewright_core::Diagnostics;
use known::Known;
use rustc_hash::FxHashMap;
use std::cell::LazyCell;
use std::path::{self, Component, Path, PathBuf};
use std::sync::Arc;

pub(crate) const FILE_NAME: &str = "bytewright.toml";

/// What one file says, with the command line's flags laid over it.
#[derive(Default)]
pub(crate) struct Project {
    /// The folder of the file, from which its paths start.
    folder: PathBuf,
    /// The codes of the findings to pass over.
    allow: Vec<String>,
    known: Vec<Known>,
    /// The warnings to look for.
    pub(crate) warnings: Warnings,
}

/// Finds the projects of a run, and looks into each folder once.
pub(crate) struct Projects<'a> {
    common: &'a Common,
    by_folder: FxHashMap<PathBuf, Arc<Project>>,
}

impl<'a> Projects<'a> {
    pub(crate) fn new(common: &'a Common) -> Self {
        Self {
            common,
            by_folder: FxHashMap::default(),
        }
    }

    /// The project of the inputs in a folder or an archive.
    pub(crate) fn of_folder(&mut self, folder: &Path) -> Result<Arc<Project>, WrongUsage> {
        let folder = resolved(folder);
        let project = self.nearest(&folder)?;
        self.by_folder.insert(folder, project.clone());
        Ok(project)
    }

    fn nearest(&self, folder: &Path) -> Result<Arc<Project>, WrongUsage> {
        let mut project = Project::default();
        for above in folder.ancestors() {
            if let Some(found) = self.by_folder.get(above) {
                return Ok(found.clone());
            }
            let path = above.join(FILE_NAME);
            if path.is_file() {
                project = reader::read(&path)?;
                project.folder = above.to_owned();
                break;
            }
        }
        if !self.common.allow.is_empty() {
            project.allow.clone_from(&self.common.allow);
        }
        project.warnings = match self.common.warnings() {
            Warnings::None => Warnings::None,
            _ => Warnings::Except(project.allow.clone()),
        };
        Ok(Arc::new(project))
    }
}

impl Project {
    /// Whether findings of this kind are to be reported.
    pub(crate) fn wants(&self, code: &Code) -> bool {
        Diagnostics::new(self.warnings.clone()).wants(code)
    }

    /// Takes what the project allows out of the report about the input at `path`.
    pub(crate) fn excuse<T>(&self, path: &Path, input: Input<'_>, report: &mut Report<T>) {
        if report.diagnostics.is_empty() || (self.allow.is_empty() && self.known.is_empty()) {
            return;
        }
        let path = resolved(path);
        let path = path.strip_prefix(&self.folder).unwrap_or(&path);
        let locator = LazyCell::new(|| input.locator());
        let is_allowed = |finding: &Diagnostic| {
            let may_pass = !finding.is_error()
                || (input.kind() == Kind::Bytecode && codes::can_be_allowed(finding.code));
            let is_known = |known: &Known| known.covers(finding, path, &locator);
            may_pass
                && (self.allow.iter().any(|code| code == finding.code.name)
                    || self.known.iter().any(is_known))
        };
        report.retain(|finding| !is_allowed(finding));
    }
}

/// An absolute path whose ancestors are the folders above it.
fn resolved(path: &Path) -> PathBuf {
    let absolute = path::absolute(Path::new(".").join(path)).unwrap_or_default();
    let mut resolved = PathBuf::new();
    for part in absolute.components() {
        match part {
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(part),
        }
    }
    resolved
}

/// The project file, as a message names it.
fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    files::shown(path.strip_prefix(here).unwrap_or(path))
}
