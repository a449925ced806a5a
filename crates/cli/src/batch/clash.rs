//! Finds the outputs that two inputs would share, before either is written.

use super::job::Job;
use super::plan::Plan;
use crate::codes;
use crate::files::{self, Problem};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Two of the inputs behind each contested output.
#[derive(Default)]
pub(super) struct Clashes(BTreeMap<PathBuf, [PathBuf; 2]>);

/// `outputs_of` is slow, so it is asked only about inputs with like names and one output folder.
pub(super) fn find(plan: &Plan<'_>, outputs_of: impl Fn(&Job<'_>) -> Vec<PathBuf>) -> Clashes {
    let mut clashes = Clashes::default();
    // Folders that are one place get one number.
    let mut numbers = FxHashMap::<PathBuf, usize>::default();
    let mut places = vec![None; plan.folders.len()];
    for alike in groups_of_like_names(&plan.jobs) {
        let mut by_place = BTreeMap::<usize, Vec<&Job<'_>>>::new();
        for job in alike {
            let number = places[job.folder].get_or_insert_with(|| {
                *numbers
                    .entry(place(&plan.folder_of(job).output))
                    .or_insert(job.folder)
            });
            by_place.entry(*number).or_default().push(job);
        }
        for rivals in by_place.values().filter(|rivals| rivals.len() > 1) {
            clashes.add_among(rivals, &outputs_of);
        }
    }
    clashes
}

fn groups_of_like_names<'j, 'a>(jobs: &'j [Job<'a>]) -> impl Iterator<Item = Vec<&'j Job<'a>>> {
    let mut firsts = FxHashMap::with_capacity_and_hasher(jobs.len(), Default::default());
    let mut groups = BTreeMap::new();
    for (index, job) in jobs.iter().enumerate() {
        let first = *firsts.entry(likeness(&job.path)).or_insert(index);
        if first != index {
            let group = groups.entry(first).or_insert_with(|| vec![&jobs[first]]);
            group.push(job);
        }
    }
    groups.into_values()
}

impl Clashes {
    fn add_among(&mut self, rivals: &[&Job<'_>], outputs_of: impl Fn(&Job<'_>) -> Vec<PathBuf>) {
        let mut by_name = BTreeMap::<PathBuf, Vec<_>>::new();
        for job in rivals {
            for output in outputs_of(job) {
                let name = as_the_system_compares(output.file_name().unwrap_or_default().into());
                by_name.entry(name).or_default().push((&job.path, output));
            }
        }
        for claims in by_name.values() {
            // Links may lead to one file by several paths. That is no clash, as the outputs are equal.
            let first = claims[0].0;
            let mut others = claims[1..].iter().map(|&(input, _)| input);
            if let Some(second) = others.find(|other| !files::same_file(first, other)) {
                self.0.extend(
                    claims
                        .iter()
                        .map(|(_, output)| (output.clone(), [first.clone(), second.clone()])),
                );
            }
        }
    }

    pub(super) fn check(&self, output: &Path) -> Result<(), Problem> {
        let Some([first, second]) = self.0.get(output) else {
            return Ok(());
        };
        let [first, second, output] = [first, second, output].map(files::shown);
        let message = format!("`{first}` and `{second}` would both be written to `{output}`");
        Err(files::problem(codes::OUTPUT_CLASH, message)
            .with_help("rename one of them, or give each its own output with `-o`")
            .into())
    }
}

/// A hash that is equal for any two file names that could give the same output name.
fn likeness(input: &Path) -> u64 {
    let name = files::last_part(input);
    let mut stem = name
        .iter()
        .rposition(|&byte| byte == b'.')
        .filter(|&dot| dot > 0)
        .map_or(name, |dot| &name[..dot]);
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

/// One spelling for all the paths that name a folder. One that does not exist yet has only one.
fn place(folder: &Path) -> PathBuf {
    as_the_system_compares(
        fs::canonicalize(Path::new(".").join(folder)).unwrap_or_else(|_| folder.to_owned()),
    )
}

fn as_the_system_compares(mut path: PathBuf) -> PathBuf {
    if cfg!(any(windows, target_os = "macos")) {
        path.as_mut_os_string().make_ascii_lowercase();
    }
    path
}
