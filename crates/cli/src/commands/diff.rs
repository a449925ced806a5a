//! `diff`.

use crate::arguments::{Common, Dialect, Inputs, WrongUsage};
use crate::batch::{Found, Opened, Outcome, Reporter, Search, search};
use crate::console::{Abilities, Console};
use crate::files;
use crate::parallel::{self, Pace};
use crate::render::count;
use crate::{interrupt, render};
use bytewright::{Change, CompileOptions, Diagnostic, Format, Kind};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// The files that hold one script, or a level's scripts.
#[derive(Default)]
struct Forms<'a> {
    source: Vec<Found<'a>>,
    bytecode: Vec<Found<'a>>,
}

/// The old forms and the new.
type Pair<'a> = [Forms<'a>; 2];

/// What was found in one pair.
#[derive(Default)]
struct Compared<'a> {
    has_scripts: bool,
    /// The old path, the new one, and the changes between them.
    differences: Vec<([Option<&'a Path>; 2], Vec<Change>)>,
    failures: Vec<Outcome<'a>>,
}

/// Returns whether both sides are the same.
pub(super) fn run(
    inputs: &Inputs,
    dialect: &Dialect,
    common: &Common,
    console: &mut Console,
) -> Result<bool, WrongUsage> {
    let [old, new] = &inputs.paths[..] else {
        return Err(WrongUsage("`diff` takes two paths: OLD NEW".into()));
    };
    if inputs.paths.iter().all(|path| path.as_os_str() == "-") {
        return Err(WrongUsage("only one side can be standard input".into()));
    }
    interrupt::catch([old, new].map(PathBuf::as_path));
    interrupt::watch();
    let kinds = &[Kind::Source, Kind::Bytecode];
    search(old, kinds, inputs, common, |old_files| {
        search(new, kinds, inputs, common, |new_files| {
            let common = &new_files.common;
            let (pairs, failures) = pair_up([(old, &old_files), (new, &new_files)]);
            let comparer = Comparer {
                dialect,
                common,
                abilities: console.abilities,
            };
            Ok(comparer.report(&pairs, failures, console))
        })
    })
}

/// Files belong together if their paths differ only in the extension. Two single files always do.
fn pair_up<'a>(sides: [(&PathBuf, &Search<'a>); 2]) -> (Vec<Pair<'a>>, Vec<Found<'a>>) {
    let are_files = sides.map(|(_, search)| search.is_one_file);
    let (mut pairs, mut failures) = (BTreeMap::<_, Pair<'_>>::new(), Vec::new());
    let mut unlisted = Vec::new();
    for (side, (root, search)) in sides.into_iter().enumerate() {
        for &found in &search.files {
            if found.failure().is_some() {
                let below = found.path().strip_prefix(root).unwrap_or(Path::new(""));
                unlisted.push(below.with_extension(""));
                failures.push(found);
                continue;
            }
            let name = files::name_of(found.path());
            let named_as = bytewright::by_extension(&name);
            let mut key = match found.path().strip_prefix(root) {
                Ok(below) if !search.is_one_file => below.with_extension(""),
                _ => Path::new(&*name).with_extension(""),
            };
            let is_bytecode = named_as.is_some_and(|it| it.1 == Kind::Bytecode);
            if is_bytecode && bytewright::npc_in(&name).is_some() {
                key.set_extension("");
            }
            if are_files == [true; 2] {
                key.clear();
            } else if named_as.is_some_and(|it| it.0 == Format::SoulFu) {
                key.set_file_name(key.file_name().unwrap_or_default().to_ascii_uppercase());
            }
            let forms = &mut pairs.entry(key).or_default()[side];
            match is_bytecode {
                true => forms.bytecode.push(found),
                false => forms.source.push(found),
            }
        }
    }
    // One file is compared with its namesake, and not with all else in a folder.
    let is_wanted = |pair: &Pair<'_>| (0..2).all(|it| !are_files[it] || !pair[it].is_empty());
    // What could not be listed would seem to be removed.
    pairs.retain(|key, _| !unlisted.iter().any(|path| key.starts_with(path)));
    let mut pairs = Vec::from_iter(pairs.into_values().filter(is_wanted));
    for forms in pairs.iter_mut().flatten() {
        (forms.bytecode).sort_by_key(|it| bytewright::npc_in(&files::name_of(it.path())));
    }
    (pairs, failures)
}

impl<'a> Forms<'a> {
    fn is_empty(&self) -> bool {
        self.source.is_empty() && self.bytecode.is_empty()
    }

    fn size(&self) -> u64 {
        self.source
            .iter()
            .chain(&self.bytecode)
            .map(Found::size)
            .sum()
    }

    fn best(&self) -> &[Found<'a>] {
        if self.source.is_empty() {
            &self.bytecode
        } else {
            &self.source
        }
    }
}

struct Comparer<'a> {
    dialect: &'a Dialect,
    common: &'a Common,
    abilities: Abilities,
}

impl<'a> Comparer<'a> {
    fn report(
        &self,
        pairs: &'a [Pair<'a>],
        failures: Vec<Found<'a>>,
        console: &mut Console,
    ) -> bool {
        let mut failed = Vec::new();
        for found in failures {
            failed.extend(found.failure().map(|it| self.failure(found, *it)));
        }
        let (mut compared, mut changed, mut changes, mut json) = (0, 0, 0, Vec::new());
        let size = |pair: &Pair<'_>| pair.iter().map(Forms::size).sum();
        let pace = Pace::new(self.common.jobs, pairs, size, 0);
        let print = |done: Compared<'a>| {
            compared += usize::from(done.has_scripts && done.failures.is_empty());
            changed += usize::from(!done.differences.is_empty());
            failed.extend(done.failures);
            for (paths, found) in done.differences {
                changes += found.len();
                if self.common.json {
                    json.push(render::diff::json(paths, &found));
                } else if !self.common.quiet {
                    console.result(render::diff::text(paths, &found, self.abilities).as_bytes());
                }
            }
            ControlFlow::Continue(())
        };
        parallel::in_order(pairs, pace, |pair| self.compare(pair), print);

        let failures = failed.len();
        let mut reporter = Reporter::new(console, self.common);
        failed.into_iter().for_each(|it| reporter.add(it));
        reporter.add_field(
            "differences",
            [b"[\n", &*json.join(&b",\n"[..]), b"\n]"].concat(),
        );
        reporter.finish("Compared", false);
        if !self.common.quiet && !self.common.json {
            let verdict = match changed {
                0 if compared == 0 => String::new(),
                0 => ": no differences".into(),
                _ => format!(
                    ": {} in {}",
                    count(changes, "change"),
                    count(changed, "file")
                ),
            };
            let rest = match failures {
                0 => String::new(),
                _ => format!("; {} could not be compared", count(failures, "file")),
            };
            console.message(&format!(
                "Compared {}{verdict}{rest}\n",
                count(compared, "file")
            ));
        }
        if failures > 0 {
            console.note_trouble();
        }
        changed == 0
    }

    /// Like is compared with like where both sides have it, as a RUN file may be stale or patched.
    fn compare(&self, [old, new]: &'a Pair<'a>) -> Compared<'a> {
        let mut done = Compared::default();
        let has_bytecode = !old.bytecode.is_empty() && !new.bytecode.is_empty();
        if !has_bytecode || (!old.source.is_empty() && !new.source.is_empty()) {
            for files in namesakes([old.best(), new.best()]) {
                self.compare_files(files, &mut done);
            }
        }
        if has_bytecode {
            self.compare_files([&old.bytecode, &new.bytecode], &mut done);
        }
        done
    }

    fn compare_files(&self, files: [&[Found<'a>]; 2], done: &mut Compared<'a>) {
        let mut opened: [Vec<(Found<'a>, Opened<'a>)>; 2] = Default::default();
        let (mut inputs, mut sources) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        let mut options: [CompileOptions; 2] = Default::default();
        for side in 0..2 {
            for &found in files[side] {
                match found.open() {
                    Ok(file) => opened[side].push((found, file)),
                    Err(problem) => return done.failures.push(self.failure(found, *problem)),
                }
            }
        }
        for side in 0..2 {
            for (found, file) in &opened[side] {
                match file.input() {
                    Ok((input, setting)) if setting.is_found && input.kind() == Kind::Other => {}
                    Ok((input, setting)) => {
                        let chosen = setting.project.compile_options(setting.path);
                        options[side] = self.dialect.over(chosen);
                        options[side].gs2_default = setting.gs2_default;
                        inputs[side].push(input);
                        sources[side].push(found.path());
                    }
                    Err(problem) => return done.failures.push(self.failure(*found, *problem)),
                }
            }
        }
        done.has_scripts |= inputs.iter().any(|side| !side.is_empty());
        let (mut changes, reports) =
            bytewright::diff_groups([&inputs[0], &inputs[1]], options.each_ref());
        for (side, reports) in reports.iter().enumerate() {
            for (at, report) in reports.iter().enumerate().filter(|it| !it.1.is_ok()) {
                let mut outcome = Outcome::new(sources[side][at], self.common, self.abilities);
                outcome.conclude(inputs[side][at], report, None);
                done.failures.push(outcome);
            }
        }
        // Bytecode need not repeat what its source has shown.
        let key = |it: &Change| (it.npc, it.section, it.function.clone());
        let shown = done.differences.iter().flat_map(|it| &it.1).map(key);
        let shown = std::collections::HashSet::<_>::from_iter(shown);
        let is_bytecode = inputs
            .iter()
            .flatten()
            .all(|it| it.kind() == Kind::Bytecode);
        changes.retain(|change| !is_bytecode || !shown.contains(&key(change)));
        let paths = sources.map(|side| side.first().copied());
        if !changes.is_empty() {
            done.differences.push((paths, changes));
        }
    }

    fn failure(&self, found: Found<'a>, problem: Diagnostic) -> Outcome<'a> {
        let mut outcome = Outcome::new(found.path(), self.common, self.abilities);
        outcome.fail(problem);
        outcome
    }
}

/// Several sources with one stem, such as `inn.nw` and `inn.graal`, go by their whole names.
fn namesakes<'f, 'a>(files: [&'f [Found<'a>]; 2]) -> Vec<[&'f [Found<'a>]; 2]> {
    let name = |found: &Found<'a>| found.path().file_name();
    let is_npc = |it: &Found<'_>| bytewright::npc_in(&files::name_of(it.path())).is_some();
    if (files.iter()).all(|side| side.len() <= 1 || side.iter().all(is_npc)) {
        return vec![files];
    }
    let mut by_name = BTreeMap::<_, [&[Found<'_>]; 2]>::new();
    for (side, files) in files.into_iter().enumerate() {
        for found in files {
            by_name.entry(name(found)).or_default()[side] = std::slice::from_ref(found);
        }
    }
    by_name.into_values().collect()
}
