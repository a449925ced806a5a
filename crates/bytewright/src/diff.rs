//! What changed between two versions of a script, by function, as source.
//!
//! Source is compiled and all bytecode decompiled, so that layout and comments do not count.

mod listings;
mod parts;
mod version;

pub use version::npc_in;

use crate::{CompileOptions, Input, Report};
use bytewright_core::text;
use parts::{Part, Parts};
use similar::{Algorithm, DiffTag};
use std::collections::HashMap;
use version::{Unit, Version};

/// The unchanged lines that a patch shows around a change.
const CONTEXT_LINES: usize = 3;

/// Finding the least difference takes quadratic time, so more changed lines are replaced whole.
const MOST_LINES_MATCHED: usize = 20_000;

/// The result of [`diff`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Diff {
    /// The errors that kept the old file from being compared.
    pub old: Report<()>,
    /// The same for the new file.
    pub new: Report<()>,
    /// What differs. After an error there is nothing here.
    pub changes: Vec<Change>,
}

/// One part of a script that differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// In a level, the NPC's number: its new one, unless it was removed.
    pub npc: Option<u32>,
    /// The function's name, or `None` for what stands outside all functions.
    pub function: Option<String>,
    /// `server`, `GS1`, `header` or `listing`, where it is not the code that goes to players.
    pub section: Option<&'static str>,
    /// Its old source, or `None` if it was added. Bytes that are not UTF-8 are read as Latin-1.
    pub old: Option<String>,
    /// Its new source, or `None` if it was removed.
    pub new: Option<String>,
}

/// Compares two files, each source, assembly or bytecode. `options` say how source is compiled.
///
/// A source and its own bytecode are the same, in whichever mode that was compiled. Between two
/// sources, the server's half and the GS1 parts count too, unless `options` choose a side.
///
/// ```
/// use bytewright::{CompileOptions, Input};
///
/// let old = Input::new("old.gs2", b"function open() { show(); } function shut() { hide(); }");
/// let new = Input::new("new.gs2", b"function open() {\n  show(); // At last.\n}\n");
/// let changes = bytewright::diff(old, new, &CompileOptions::default()).changes;
/// assert_eq!(changes.len(), 1);
/// assert_eq!(changes[0].function.as_deref(), Some("shut"));
/// assert_eq!(changes[0].patch(), "@@ -1,3 +0,0 @@\n-function shut() {\n-  hide();\n-}\n");
/// ```
pub fn diff(old: Input<'_>, new: Input<'_>, options: &CompileOptions) -> Diff {
    let (changes, reports) = diff_groups([&[old], &[new]], [options; 2]);
    let [old, new] = reports.map(|mut reports| reports.pop().unwrap_or_default());
    Diff { old, new, changes }
}

/// As [`diff`], where a side may have no file, or one for each NPC of a level. Gives a report for
/// each file.
pub fn diff_groups(
    files: [&[Input<'_>]; 2],
    options: [&CompileOptions; 2],
) -> (Vec<Change>, [Vec<Report<()>>; 2]) {
    let [old, new] = [0, 1].map(|side| Version::read(files[side], files[1 - side], options[side]));
    let is_broken = |version: &Version<'_>| !version.reports.iter().all(Report::is_ok);
    let bytes = files.map(|side| Vec::from_iter(side.iter().map(Input::bytes)));
    let mut changes = Vec::new();
    // Equal files can still differ by their mods' macros, but not if neither compiles.
    if bytes[0] == bytes[1] && is_broken(&old) && is_broken(&new) {
        return (changes, files.map(|it| vec![Report::default(); it.len()]));
    }
    let mut reports = [&old, &new].map(|version| version.reports.clone());
    if !is_broken(&old) && !is_broken(&new) {
        for pair in pairs(&old.units, &new.units) {
            match parts::of_pair(pair) {
                Ok(parts) => changes.extend(compare(pair, parts)),
                Err((side, report)) => {
                    reports[side][pair[side].map_or(0, |unit| unit.file)] = report;
                    return (Vec::new(), reports);
                }
            }
        }
    }
    (changes, reports)
}

type Pair<'u, 'a> = [Option<&'u Unit<'a>>; 2];

/// The scripts that differ. Adding an NPC renumbers the later ones, so equal scripts find each
/// other whatever their numbers, and the rest go by number and then by order.
fn pairs<'u, 'a>(old: &'u [Unit<'a>], new: &'u [Unit<'a>]) -> Vec<Pair<'u, 'a>> {
    let (mut old, mut new) = (Vec::from_iter(old), Vec::from_iter(new));
    let mut pairs = Vec::new();
    take_pairs(&mut old, &mut new, |unit| (unit.npc, unit.essence()));
    take_pairs(&mut old, &mut new, Unit::essence);
    pairs.extend(take_pairs(&mut old, &mut new, |unit| unit.npc));
    pairs.extend(take_pairs(&mut old, &mut new, |_| ()));
    pairs.extend(old.into_iter().map(|unit| [Some(unit), None]));
    pairs.extend(new.into_iter().map(|unit| [None, Some(unit)]));
    pairs.sort_by_key(|[old, new]| new.or(*old).map(|unit| unit.npc));
    pairs
}

/// Takes the items with equal keys out of both lists.
fn take_pairs<'t, T, Key: std::hash::Hash + Eq>(
    old: &mut Vec<&'t T>,
    new: &mut Vec<&'t T>,
    key: impl Fn(&'t T) -> Key,
) -> Vec<[Option<&'t T>; 2]> {
    let mut by_key = HashMap::<Key, Vec<usize>>::new();
    for (index, &item) in old.iter().enumerate().rev() {
        by_key.entry(key(item)).or_default().push(index);
    }
    let (mut left, mut pairs) = (Vec::from_iter(old.drain(..).map(Some)), Vec::new());
    new.retain(|&item| {
        let partner = by_key.get_mut(&key(item)).and_then(Vec::pop);
        pairs.extend(partner.map(|index| [left[index].take(), Some(item)]));
        partner.is_none()
    });
    old.extend(left.into_iter().flatten());
    pairs
}

fn compare([old_unit, new_unit]: Pair<'_, '_>, [old, new]: [Parts; 2]) -> Vec<Change> {
    let (mut old, mut new) = (Vec::from_iter(&old), Vec::from_iter(&new));
    let mut pairs = take_pairs(&mut old, &mut new, |it| (it.section, &it.function));
    pairs.extend(old.into_iter().map(|part| [Some(part), None]));
    pairs.extend(new.into_iter().map(|part| [None, Some(part)]));
    let change = |[old, new]: [Option<&Part>; 2]| {
        let part = new.or(old)?;
        let differing = |form: fn(&Part) -> Option<&Vec<u8>>| {
            let forms = [old, new].map(|part| part.and_then(form));
            let is_whole = forms.map(|it| it.is_some()) == [old.is_some(), new.is_some()];
            is_whole.then_some((forms[0] != forms[1]).then_some(forms))
        };
        let text = differing(|part| Some(&part.text)).flatten();
        let decisive = differing(|part| part.listing.as_ref()).unwrap_or(text)?;
        // A mod's author knows the source as written, unless only its macros have changed.
        let written = differing(|part| part.written.as_ref()).flatten();
        let [old, new] = written.or(text).unwrap_or(decisive);
        let shown = |bytes: &Vec<u8>| text::mixed(bytes).into_owned();
        Some(Change {
            npc: new_unit.or(old_unit).and_then(|unit| unit.npc),
            function: part.function.as_ref().map(shown),
            section: part.section,
            old: old.map(shown),
            new: new.map(shown),
        })
    };
    pairs.into_iter().filter_map(change).collect()
}

impl Change {
    /// The lines that differ, as the hunks of a unified diff. Lines count from the part's start.
    pub fn patch(&self) -> String {
        let [old, new] = [&self.old, &self.new]
            .map(|text| Vec::from_iter(text.iter().flat_map(|text| text.lines())));
        let mut patch = String::new();
        for hunk in similar::group_diff_ops(steps(&old, &new), CONTEXT_LINES) {
            patch += &format!("{}\n", similar::udiff::UnifiedHunkHeader::new(&hunk));
            for (tag, gone, come) in hunk.iter().map(similar::DiffOp::as_tag_tuple) {
                let (sign, come) = match tag {
                    DiffTag::Equal => (" ", 0..0),
                    _ => ("-", come),
                };
                patch.extend(old[gone].iter().flat_map(|line| [sign, line, "\n"]));
                patch.extend(new[come].iter().flat_map(|line| ["+", line, "\n"]));
            }
        }
        patch
    }
}

fn steps(old: &[&str], new: &[&str]) -> Vec<similar::DiffOp> {
    let same_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let ends = old[same_start..]
        .iter()
        .rev()
        .zip(new[same_start..].iter().rev());
    let same = same_start + ends.take_while(|(a, b)| a == b).count();
    if old.len() + new.len() - 2 * same <= MOST_LINES_MATCHED {
        return similar::capture_diff_slices(Algorithm::Myers, old, new);
    }
    vec![similar::DiffOp::Replace {
        old_index: 0,
        old_len: old.len(),
        new_index: 0,
        new_len: new.len(),
    }]
}
