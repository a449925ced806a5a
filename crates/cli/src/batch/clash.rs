//! Finds the outputs that two inputs would share, before either is written.

use super::plan::{Job, Plan};
use crate::codes;
use crate::files::{self, Problem};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The inputs behind each contested output.
#[derive(Default)]
pub(super) struct Clashes(BTreeMap<PathBuf, Vec<PathBuf>>);

/// `outputs_of` is slow, so it is asked only about inputs whose names are alike.
pub(super) fn find(plan: &Plan<'_>, outputs_of: impl Fn(&Job<'_>) -> Vec<PathBuf>) -> Clashes {
    let mut first_with_output = FxHashMap::default();
    let places: Vec<usize> = plan
        .folders
        .iter()
        .enumerate()
        .map(|(index, folder)| {
            *first_with_output
                .entry(identity(&folder.output))
                .or_insert(index)
        })
        .collect();
    let mut keyed: Vec<_> = plan
        .jobs
        .iter()
        .map(|job| ((places[job.folder], likeness(&job.path)), job))
        .collect();
    keyed.sort_by_key(|&(key, _)| key);

    let mut clashes = Clashes::default();
    for alike in keyed
        .chunk_by(|first, second| first.0 == second.0)
        .filter(|alike| alike.len() > 1)
    {
        for (_, job) in alike {
            for output in outputs_of(job) {
                clashes
                    .0
                    .entry(identity(&output))
                    .or_default()
                    .push(job.path.clone());
            }
        }
    }
    clashes.0.retain(|_, inputs| inputs.len() > 1);
    clashes
}

impl Clashes {
    pub(super) fn check(&self, output: &Path) -> Result<(), Problem> {
        let contested = if self.0.is_empty() {
            None
        } else {
            self.0.get(&identity(output))
        };
        let Some([first, second, ..]) = contested.map(Vec::as_slice) else {
            return Ok(());
        };
        let [first, second, output] = [first, second, output].map(files::shown);
        Err(files::problem(
            codes::OUTPUT_CLASH,
            format!("`{first}` and `{second}` would both be written to `{output}`"),
        )
        .with_help("rename one of them, or give each its own output with `-o`")
        .into())
    }
}

/// A hash that is equal for any two file names that could give the same output name.
fn likeness(input: &Path) -> u64 {
    let mut stem = input.file_stem().unwrap_or_default().as_encoded_bytes();
    // `inn.npc1.gs2` competes with the level `inn.nw`.
    while let Some(level) = without_npc_number(stem) {
        stem = level;
    }
    stem.iter().fold(0, |hash: u64, byte| {
        hash.wrapping_mul(131)
            .wrapping_add(byte.to_ascii_lowercase().into())
    })
}

fn without_npc_number(stem: &[u8]) -> Option<&[u8]> {
    stem[..=stem.iter().rposition(|byte| !byte.is_ascii_digit())?].strip_suffix(b".npc")
}

/// One spelling for the paths that name the same file.
fn identity(path: &Path) -> PathBuf {
    let mut path = path.strip_prefix(".").unwrap_or(path).to_owned();
    if cfg!(any(windows, target_os = "macos")) {
        path.as_mut_os_string().make_ascii_lowercase();
    }
    path
}
