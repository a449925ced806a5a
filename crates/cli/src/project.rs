//! Finds each input's `bytewright.toml`, and lays the command line's flags over it.

use crate::arguments::{Common, WrongUsage};
use crate::files;
use bytewright::{Code, Warnings};
use bytewright_core::Diagnostics;
use bytewright_project::{Error, Project as Settings, resolved};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use bytewright_project::FILE_NAME;

#[derive(Default)]
pub(crate) struct Project {
    pub(crate) settings: Settings,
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
        let mut settings = Settings::default();
        for above in folder.ancestors() {
            if let Some(found) = self.by_folder.get(above) {
                return Ok(found.clone());
            }
            if let Some(found) = Settings::in_folder(above) {
                settings = found.map_err(wrong_usage)?;
                break;
            }
        }
        if !self.common.allow.is_empty() {
            settings.allow.clone_from(&self.common.allow);
        }
        let warnings = match self.common.warnings() {
            Warnings::None => Warnings::None,
            _ => Warnings::Except(settings.allow.clone()),
        };
        Ok(Arc::new(Project { settings, warnings }))
    }
}

impl Project {
    /// Whether findings of this kind are to be reported.
    pub(crate) fn wants(&self, code: &Code) -> bool {
        Diagnostics::new(self.warnings.clone()).wants(code)
    }
}

fn wrong_usage(error: Error) -> WrongUsage {
    let here = std::env::current_dir().unwrap_or_default();
    let path = files::shown(error.path.strip_prefix(here).unwrap_or(&error.path));
    let line = error.line.map(|it| format!(":{it}")).unwrap_or_default();
    WrongUsage(format!("{path}{line}: {}", error.message))
}
