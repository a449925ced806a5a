//! Finds the outputs that a level gave earlier and gives no longer.
//!
//! They are only reported. Nothing in bytecode proves which level it came from.

use crate::{codes, files};
use bytewright::{Diagnostic, Format};
use rustc_hash::FxHashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// A folder's files with names like `LEVEL.npc3.gs2bc`, by level, in the order of their numbers.
pub(super) struct NpcOutputs(FxHashMap<OsString, Vec<(u32, PathBuf)>>);

impl NpcOutputs {
    pub(super) fn list(folder: &Path) -> Self {
        let mut by_level = FxHashMap::<_, Vec<_>>::default();
        for name in files::entries(folder).map(|entry| entry.file_name()) {
            if let Some((level, number)) = level_and_number(Path::new(&name)) {
                let outputs = by_level.entry(level.to_owned()).or_default();
                outputs.push((number, folder.join(&name)));
            }
        }
        by_level.values_mut().for_each(|outputs| outputs.sort());
        Self(by_level)
    }

    /// A warning for each output of `level` that is not for one of the `npcs`, which are sorted.
    pub(super) fn stale(&self, level: &OsStr, npcs: &[u32]) -> Vec<Diagnostic> {
        let warning = |(number, path): &(u32, PathBuf)| {
            let message = format!(
                "`{}` is out of date: the level has no script for NPC {number}",
                files::shown(path)
            );
            files::problem(codes::STALE_OUTPUT, message).with_help("delete it if nothing needs it")
        };
        let outputs = self.0.get(level).into_iter().flatten();
        outputs
            .filter(|(number, _)| npcs.binary_search(number).is_err())
            .map(warning)
            .collect()
    }
}

fn level_and_number(name: &Path) -> Option<(&OsStr, u32)> {
    let stem = Path::new(name.file_stem()?);
    let number = stem.extension()?.to_str()?.strip_prefix("npc")?;
    (name.extension()? == Format::Gs2.bytecode_extension())
        .then_some((stem.file_stem()?, number.parse().ok()?))
}
