//! What the command line adds to every SoulFu mod of a run.

use crate::arguments::{Inputs, WrongUsage};
use crate::files;
use bytewright::{Archive, Input, Mod};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

pub(super) struct Surroundings {
    /// The contents of `--defines`.
    pub(super) defines: Option<Vec<u8>>,
    pub(super) base: Option<Arc<Mod>>,
    /// When the later of those two files was changed.
    pub(super) modified: Option<SystemTime>,
    /// Whether the command looks for hazards, for which it must know all of a mod's files.
    pub(super) is_checking: bool,
}

impl Surroundings {
    pub(super) fn read(inputs: &Inputs, is_checking: bool) -> Result<Self, WrongUsage> {
        let read_defines = |path| files::read_companion(path, "the file of `--defines`");
        let defines = inputs.defines.as_deref().map(read_defines).transpose();
        let read_base = |path| Ok(Arc::new(base_archive(path, &read_base(path)?)?.to_mod()));
        let paths = inputs.defines.iter().chain(&inputs.base);
        Ok(Self {
            defines: defines.map_err(|problem| WrongUsage(problem.message))?,
            base: inputs.base.as_deref().map(read_base).transpose()?,
            modified: paths.filter_map(|path| files::modified(path)).max(),
            is_checking,
        })
    }

    /// Puts a mod on the base. If `is_all_read`, every script of it is an input.
    pub(super) fn around(&self, mut within: Mod, is_all_read: bool) -> Mod {
        if let Some(base) = &self.base {
            within = within.with_base(base.clone());
        }
        if is_all_read {
            within = within.checked_together();
        }
        within
    }
}

/// The bytes of `--base`.
pub(crate) fn read_base(path: &Path) -> Result<Vec<u8>, WrongUsage> {
    files::read(path).map_err(|problem| unusable_base(&problem.message))
}

/// A damaged base is refused, as a mod on it would silently lack members.
pub(crate) fn base_archive<'a>(path: &Path, bytes: &'a [u8]) -> Result<Archive<'a>, WrongUsage> {
    let report = Archive::read(Input::new("", bytes));
    match report.diagnostics.into_iter().find(|it| it.is_error()) {
        Some(error) => Err(unusable_base(&format!(
            "in `{}`: {}",
            files::shown(path),
            error.message
        ))),
        None => Ok(report.output.expect("there is an output or an error")),
    }
}

fn unusable_base(reason: &str) -> WrongUsage {
    WrongUsage(format!("`--base` needs an archive: {reason}"))
}
