//! Makes members of a mod's own files.

use super::data::{Contents, Data, Given};
use crate::soulfu_mod::{check, inherited};
use crate::{CompileOptions, Diagnostic, Format, Input, Kind, Mod, Place, Report, detect};
use bytewright_core::{Diagnostics, codes::TOO_LARGE, escape};
use bytewright_soulfu::archive::{MAX_MEMBER_BYTES, MemberName, Unfit, imported_text};
use bytewright_soulfu::codes;
use bytewright_soulfu::compatibility::{Likeness, likeness};
use std::collections::HashMap;

/// The members that the files give, and a report for each file. A member that an error kept from
/// being made is empty, so that it is not reported as missing too.
pub(super) fn take_in<'a>(
    files: &[(&'a str, Given<'a>)],
    within: &Mod,
    threads: usize,
) -> (Contents<'a>, Vec<Report<String>>) {
    let is_source = |name| crate::by_extension(name) == Some((Format::SoulFu, Kind::Source));
    // Sources go first, so that each RUN file can be compared with what its source gave.
    let (sources, others): (Vec<_>, Vec<_>) =
        (0..files.len()).partition(|&it| is_source(files[it].0));
    let mut intake = Intake {
        within,
        contents: Contents::new(),
        owners: HashMap::new(),
    };
    let mut reports = vec![Report::default(); files.len()];
    let compiled = super::threads::map(sources.clone(), threads, |index| {
        compile(files[index].0, files[index].1.bytes(), within)
    });
    for (index, compiled) in sources.into_iter().zip(compiled) {
        reports[index] = intake.file(index, files[index], Some(compiled));
    }
    for index in others {
        reports[index] = intake.file(index, files[index], None);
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
        index: usize,
        (file_name, given): (&'a str, Given<'a>),
        compiled: Option<Report<Vec<u8>>>,
    ) -> Report<String> {
        let bytes = given.bytes();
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
        let data = match given {
            _ if name.is_text() => imported_text(bytes).into(),
            Given::Bytes(bytes) => Data::Held(bytes.into()),
            Given::Size(size) => Data::Unread { file: index, size },
        };
        if data.size() > MAX_MEMBER_BYTES {
            let message = format!(
                "this file is too large: a member holds at most {MAX_MEMBER_BYTES} bytes, not {}",
                data.size()
            );
            self.contents.insert(name, Vec::new().into());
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
        let fresh = self
            .contents
            .get(&name)
            .map(Data::bytes)
            .filter(|fresh| !fresh.is_empty());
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
