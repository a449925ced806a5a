//! Reports a script that stands in many levels once, with the number of its copies.
//!
//! That number is known only at the end, so the levels' findings wait until then. Only the first
//! copy's are kept.

use crate::render::{self, Style, count};
use bytewright::{Diagnostic, Hosted, Input, Place};
use bytewright_project::OutputFormat;
use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Past this many findings in levels, a person needs an overview more than every excerpt.
const MOST_IN_FULL: usize = 100;

/// Tells scripts with their findings apart.
type Fingerprint = [u64; 2];

/// One script of a level that has findings.
pub(super) struct Sighting {
    fingerprint: Fingerprint,
    /// Empty if an earlier copy is known.
    findings: Vec<Finding>,
}

struct Finding {
    is_error: bool,
    /// Its code and message, without what that quotes. Each misspelt name is a kind of its own.
    kind: String,
    full: String,
    concise: String,
}

/// What the threads of a run share.
#[derive(Default)]
pub(super) struct Copies(Mutex<Scripts>);

#[derive(Default)]
struct Scripts {
    in_order: Vec<Script>,
    by_fingerprint: HashMap<Fingerprint, usize>,
    levels: usize,
}

struct Script {
    findings: Vec<Finding>,
    copies: usize,
    levels: usize,
    last_level: usize,
}

impl Copies {
    /// Divides the findings about a file: those in a level's scripts, and the others.
    pub(super) fn divide<'d>(
        &self,
        path: &str,
        input: Input<'_>,
        found: &'d [Diagnostic],
        style: Style,
    ) -> (Vec<Sighting>, Vec<&'d Diagnostic>) {
        let hosted = Hosted::of(input);
        let script_of = |finding: &Diagnostic| {
            let Place::Text(span) = finding.place else {
                return None;
            };
            let offset = span.start as usize;
            let index = hosted.scripts.partition_point(|it| it.end < offset);
            (hosted.scripts.get(index)).filter(|it| hosted.is_level() && it.start <= offset)
        };
        let locator = LazyCell::new(|| input.locator());
        let rendered = |finding: &Diagnostic| {
            let text = |format| Style { format, ..style }.diagnostic(path, &locator, finding);
            Finding {
                is_error: finding.is_error(),
                kind: match finding
                    .help
                    .as_ref()
                    .is_some_and(|it| it.starts_with("did you mean"))
                    && !finding.is_error()
                {
                    true => finding.to_string(),
                    false => finding.to_string().split('`').step_by(2).collect(),
                },
                full: text(OutputFormat::Full),
                concise: text(OutputFormat::Concise),
            }
        };
        let (mut sightings, mut others) = (Vec::new(), Vec::new());
        for group in found.chunk_by(|a, b| script_of(a) == script_of(b)) {
            let Some(script) = script_of(&group[0]) else {
                others.extend(group);
                continue;
            };
            let fingerprint = fingerprint(&hosted.text[script.clone()], group);
            // Files are added in order, so a known script came before this one on any thread.
            let is_known = self.lock().by_fingerprint.contains_key(&fingerprint);
            sightings.push(Sighting {
                fingerprint,
                findings: group.iter().filter(|_| !is_known).map(rendered).collect(),
            });
        }
        (sightings, others)
    }

    /// Takes the scripts of the next level.
    pub(super) fn add(&self, sightings: Vec<Sighting>) {
        let all = &mut *self.lock();
        all.levels += 1;
        for sighting in sightings {
            let entry = all.by_fingerprint.entry(sighting.fingerprint);
            let index = *entry.or_insert_with(|| {
                all.in_order.push(Script {
                    findings: sighting.findings,
                    copies: 0,
                    levels: 0,
                    last_level: 0,
                });
                all.in_order.len() - 1
            });
            let script = &mut all.in_order[index];
            script.copies += 1;
            script.levels += usize::from(script.last_level != all.levels);
            script.last_level = all.levels;
        }
    }

    /// The text about all the scripts.
    pub(super) fn report(&self, style: Style) -> String {
        let scripts = &self.lock().in_order;
        if scripts.iter().map(|it| it.findings.len()).sum::<usize>() > MOST_IN_FULL {
            return overview(scripts, style);
        }
        let mut text = String::new();
        for script in scripts {
            text.extend(script.findings.iter().map(|it| &*it.full));
            text.extend(script.copies().map(|it| render::note(&it, style)));
        }
        text
    }

    fn lock(&self) -> MutexGuard<'_, Scripts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Script {
    fn copies(&self) -> Option<String> {
        let (copies, levels) = (self.copies, count(self.levels, "level"));
        (copies > 1).then(|| format!("the script above has {copies} copies, in {levels}"))
    }
}

/// The first finding of each kind in full. Further errors get a line each, and warnings a count.
fn overview(scripts: &[Script], style: Style) -> String {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for script in scripts {
        for finding in &script.findings {
            // Errors come last, where a terminal leaves them in view.
            let kind = (finding.is_error, &finding.kind);
            kinds.entry(kind).or_default().push((finding, script));
        }
    }
    let mut text = String::new();
    for alike in kinds.values() {
        let (&(first, script), others) = alike.split_first().expect("a kind has a finding");
        text += &first.full;
        text.extend(script.copies().map(|it| render::note(&it, style)));
        let places = others.iter().map(|(_, script)| script.copies).sum();
        if places == 0 {
            continue;
        }
        let mut note = format!("levels have the like in {}", count(places, "more place"));
        for (finding, script) in others.iter().filter(|_| first.is_error) {
            note += &format!("\n{}", finding.concise.trim_end());
            note.extend((script.copies > 1).then(|| format!(", {} copies", script.copies)));
        }
        text += &render::note(&note, style);
    }
    let advice = "the levels have many findings, so each kind is shown once; `--output-format concise` lists every place, and `--statistics` counts them";
    text + &render::note(advice, style)
}

/// Line ends and indentation do not count, as they differ between the formats of levels.
fn fingerprint(script: &[u8], findings: &[Diagnostic]) -> Fingerprint {
    let mut hashers = [DefaultHasher::new(), DefaultHasher::new()];
    let lines = script.split(|byte| b"\r\n".contains(byte));
    let lines = lines.map(<[u8]>::trim_ascii).filter(|it| !it.is_empty());
    lines.for_each(|line| line.hash(&mut hashers[0]));
    for finding in findings {
        (finding.code.name, &finding.message).hash(&mut hashers[1]);
    }
    hashers.map(|hasher| hasher.finish())
}
