//! Tells a SoulFu RUN file that was patched from one that is merely stale.
//!
//! Both differ from what their source compiles to. Nothing in the bytes says why, so the order of
//! the edits decides.

use super::seal::{self, Comment};
use super::{Origin, read, shown};
use bytewright::{Format, Kind};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}

/// Why the file at `path`, which holds `old`, seems patched, if its source now gives `compiled`.
pub(crate) fn sign_of_patch(
    source: Origin<'_>,
    path: &Path,
    old: &[u8],
    compiled: &[u8],
) -> Option<String> {
    if !bytewright::may_be_patched(old, compiled) {
        return None;
    }
    let written = modified(path)?;
    let edited =
        modified(source.path).map(|own| source.defines_modified.map_or(own, |it| it.max(own)));
    if edited.is_some_and(|edited| edited < written) {
        return Some(format!(
            "it is newer than `{}` and is not what that compiles to, so it may be patched",
            shown(source.path)
        ));
    }
    let is_its_origin = |listing: &PathBuf| {
        let assembles_to_old = |text: Vec<u8>| {
            let assembled = bytewright::assemble(source.sibling("", &text)).output;
            !seal::is_unbroken(&text, Comment::SEMICOLON) && assembled.as_deref() == Some(old)
        };
        modified(listing).is_some_and(|edited| edited <= written)
            && read(listing).is_ok_and(assembles_to_old)
    };
    let listings =
        [path, source.path].map(|it| it.with_extension(Format::SoulFu.assembly_extension()));
    let listing = listings.into_iter().find(is_its_origin)?;
    Some(format!(
        "it was assembled from `{}`, and the source lacks that patch",
        shown(&listing)
    ))
}

/// Dates the sources among freshly extracted files before the RUN files, as after a build, so
/// that a patch in the archive is not taken for an edit of the source.
pub(crate) fn date_as_built<'a>(written: impl Iterator<Item = &'a Path>, started: SystemTime) {
    // Some file systems keep times only to two seconds.
    let earlier = started - std::time::Duration::from_secs(4);
    for path in written {
        if let Some((Format::SoulFu, Kind::Source | Kind::Defines)) =
            bytewright::by_extension(&super::name_of(path))
        {
            // Without the date, only this safeguard is weaker.
            let file = fs::File::options().write(true).open(path);
            let _ = file.and_then(|file| file.set_modified(earlier));
        }
    }
}
