//! Makes members of a mod's own files.

use super::Contents;
use crate::soulfu_mod::{check, inherited};
use crate::{CompileOptions, Diagnostic, Format, Input, Kind, Mod, Place, Report, detect};
use bytewright_core::{Diagnostics, codes::TOO_LARGE, escape};
use bytewright_soulfu::archive::{MAX_MEMBER_BYTES, MemberName, Unfit, imported_text};
use bytewright_soulfu::codes;
use bytewright_soulfu::compatibility::{Likeness, likeness};
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The members that the files give, and a report for each file. A member that an error kept from
/// being made is empty, so that it is not reported as missing too.
pub(super) fn take_in<'a>(
    files: &[(&'a str, &'a [u8])],
    within: &Mod,
    threads: usize,
) -> (Contents<'a>, Vec<Report<String>>) {
    let is_source = |name| crate::by_extension(name) == Some((Format::SoulFu, Kind::Source));
    // Sources go first, so that each RUN file can be compared with what its source gave.
    let (sources, others): (Vec<_>, Vec<_>) =
        (0..files.len()).partition(|&it| is_source(files[it].0));
    let sources: Vec<_> = sources
        .into_iter()
        .map(|index| (index, files[index]))
        .collect();
    let mut intake = Intake {
        within,
        contents: Contents::new(),
        owners: HashMap::new(),
    };
    let mut reports = vec![Report::default(); files.len()];
    let compiled = map_on_threads(&sources, threads, |&(_, (name, bytes))| {
        compile(name, bytes, within)
    });
    for ((index, (name, bytes)), compiled) in sources.into_iter().zip(compiled) {
        reports[index] = intake.file(name, bytes, Some(compiled));
    }
    for index in others {
        reports[index] = intake.file(files[index].0, files[index].1, None);
    }
    (intake.contents, reports)
}

fn compile(file_name: &str, source: &[u8], within: &Mod) -> Report<Vec<u8>> {
    let input = Input::new(file_name, source).with_format(Format::SoulFu);
    let input = input.with_mod(within);
    let compile =
        |input: Input<'_>| input.run(&[Kind::Source], |found| check::source(input, found));
    let mut report = compile(input);
    inherited::remove(input, &mut report, compile);
    report
}

/// This thread works too, so the others are only a help, and one that cannot start is not missed.
fn map_on_threads<T: Sync, R: Send + Sync>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let take_turns = || {
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && let Some(item) = items.get(index)
        {
            results[index].get_or_init(|| work(item));
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads.min(items.len()) {
            let _ = thread::Builder::new().spawn_scoped(scope, take_turns);
        }
        take_turns();
    });
    results
        .into_iter()
        .filter_map(OnceLock::into_inner)
        .collect()
}

struct Intake<'a, 'm> {
    within: &'m Mod,
    contents: Contents<'a>,
    /// The file that each name was given to.
    owners: HashMap<MemberName, &'a str>,
}

impl<'a> Intake<'a, '_> {
    /// A source comes with what it `compiled` to.
    fn file(
        &mut self,
        file_name: &'a str,
        bytes: &'a [u8],
        compiled: Option<Report<Vec<u8>>>,
    ) -> Report<String> {
        let name = match MemberName::of_file(detect::base_name(file_name)) {
            Ok(name) => name,
            Err(unfit) => return only(left_out(unfit)),
        };
        if let Some(other) = self.owners.insert(name, file_name) {
            return only(collision(name, other));
        }
        if name.extension() == "RUN" && self.within.partner(file_name, "SRC").is_some() {
            return self.superseded(name, bytes);
        }
        let data = match name.is_text() {
            true => Cow::Owned(imported_text(bytes)),
            false => Cow::Borrowed(bytes),
        };
        if data.len() > MAX_MEMBER_BYTES {
            let message = format!(
                "this file is too large: a member holds at most {MAX_MEMBER_BYTES} bytes, not {}",
                data.len()
            );
            self.contents.insert(name, Cow::default());
            return only(Diagnostic::new(TOO_LARGE, Place::File, message));
        }
        self.contents.insert(name, data);
        let mut report = match compiled {
            Some(mut compiled) => {
                let bytecode = compiled.output.take().unwrap_or_default();
                self.contents
                    .insert(name.with_extension("RUN"), bytecode.into());
                compiled.map(drop)
            }
            None => self.check(file_name, bytes),
        };
        report.output = Some(());
        report.map(|()| name.to_string())
    }

    fn check(&self, file_name: &str, bytes: &[u8]) -> Report<()> {
        let Some((Format::SoulFu, kind)) = crate::by_extension(file_name) else {
            return Report::default();
        };
        let input = Input::new(file_name, bytes)
            .with_format(Format::SoulFu)
            .with_mod(self.within);
        if input.kind() != kind {
            return input.run(&[kind], |_| None);
        }
        let mut report = crate::check(input, &CompileOptions::default());
        if kind == Kind::Bytecode {
            super::findings::tolerate_faults(&mut report);
        }
        report
    }

    /// The report for a RUN file whose source is packed. A source with errors gave nothing.
    fn superseded(&self, name: MemberName, bytes: &[u8]) -> Report<String> {
        let fresh = self.contents.get(&name).filter(|fresh| !fresh.is_empty());
        match fresh.map(|fresh| likeness(bytes, fresh)) {
            Some(Likeness::Same) => Report::new(Some(name.to_string()), Diagnostics::default()),
            None => Report::default(),
            Some(_) => {
                let source = name.with_extension("SRC");
                let message = format!(
                    "this file is left out: it is not what `{source}` compiles to, which is packed instead"
                );
                let help =
                    format!("delete it if it is stale; to keep a patch, move `{source}` away");
                only(Diagnostic::new(codes::STALE_BYTECODE, Place::File, message).with_help(help))
            }
        }
    }
}

fn only(finding: Diagnostic) -> Report<String> {
    let mut found = Diagnostics::default();
    found.push(finding);
    Report::new(None, found)
}

fn left_out(unfit: Unfit) -> Diagnostic {
    let reason = match unfit {
        Unfit::UnknownType => "the game's archive has no type for its extension",
        Unfit::BadStem => "a member's name has one dot, with something before it",
    };
    let message = format!("this file is left out: {reason}");
    Diagnostic::new(codes::LEFT_OUT, Place::File, message)
}

fn collision(name: MemberName, other: &str) -> Diagnostic {
    let message = format!(
        "the names of this file and `{}` collide: both would be packed as `{name}`",
        escape::excerpt(other.as_bytes())
    );
    Diagnostic::new(codes::NAME_COLLISION, Place::File, message)
        .with_help("a member's name is in upper case, and has at most 8 characters before the dot")
}
