//! `extract`.

use crate::arguments::{Common, WrongUsage};
use crate::batch::{Content, Outcome, Reporter, Root, select_members};
use crate::console::Console;
use crate::files::{self, Artifact, Medium, Origin, Problem, Writer, Written};
use crate::parallel::{self, Pace};
use crate::{codes, interrupt, render};
use bytewright::{Archive, Input, Member};
use rustc_hash::FxHashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Returns whether every member was written.
pub(super) fn run(
    path: &Path,
    folder: Option<PathBuf>,
    common: &Common,
    console: &mut Console,
) -> Result<bool, WrongUsage> {
    interrupt::catch([path]);
    let (path, bytes, member) = match Root::open(path).content {
        Content::Archive {
            path,
            bytes,
            member,
        } => (path, Ok(bytes), member),
        Content::Unreadable(problem) => (path, Err(problem), None),
        // The library says why these are no archives.
        Content::Stream(bytes) => (path, Ok(bytes), None),
        Content::File | Content::Folder => (path, files::read(path), None),
    };
    let extraction = Extraction {
        path,
        member,
        folder: folder.unwrap_or_else(|| default_folder(path)),
        common,
    };
    extraction.check()?;

    let mut outcome = Outcome::new(path, common, console.abilities);
    match bytes {
        Ok(bytes) => extraction.unpack(&bytes, &mut outcome, console),
        Err(problem) => outcome.fail(*problem),
    }
    let mut reporter = Reporter::new(console, common);
    reporter.add(outcome);
    Ok(reporter.finish("Unpacked", !extraction.is_to_stdout()))
}

fn default_folder(archive: &Path) -> PathBuf {
    let stem = archive.file_stem().filter(|&stem| stem != "-");
    stem.unwrap_or("datafile".as_ref()).into()
}

struct Extraction<'a> {
    path: &'a Path,
    /// The one member that was asked for.
    member: Option<&'a str>,
    folder: PathBuf,
    common: &'a Common,
}

impl Extraction<'_> {
    fn is_to_stdout(&self) -> bool {
        self.folder.as_os_str() == "-"
    }

    fn check(&self) -> Result<(), WrongUsage> {
        let obstacle = match self.is_to_stdout() {
            true if self.common.json => "standard output cannot take both a member and JSON".into(),
            true if self.member.is_none() => {
                "standard output can take only one member, such as `datafile.sdf/WMAIN.SRC`".into()
            }
            false if self.folder.is_file() => {
                format!("`{}` is a file", files::shown(&self.folder))
            }
            _ => return Ok(()),
        };
        Err(WrongUsage(obstacle + "; name a folder with `-o`"))
    }

    fn unpack(&self, bytes: &[u8], outcome: &mut Outcome<'_>, console: &mut Console) {
        let name = files::name_of(self.path);
        let input = Input::new(&name, bytes);
        let mut report = Archive::read(input);
        if let Some(archive) = report.output.take() {
            let members = match self.member {
                Some(name) => select_members(&archive, name, |_| true),
                None => Ok(archive.members().iter().collect()),
            };
            let problems = match members {
                Err(problem) => vec![problem],
                Ok(members) if self.is_to_stdout() => {
                    Vec::from_iter(print(&members, console).err())
                }
                Ok(members) => self.write(members, bytes.len() as u64, outcome),
            };
            for problem in problems {
                files::add_to(&mut report, *problem);
            }
        }
        outcome.conclude(input, &report.map(drop), None);
    }

    fn write(
        &self,
        mut members: Vec<&Member<'_>>,
        archive_bytes: u64,
        outcome: &mut Outcome<'_>,
    ) -> Vec<Problem> {
        let mut problems = remove_repeats(&mut members);
        let writer = Writer::new(self.common.force);
        let write = |member: &&Member<'_>| {
            let path = self.folder.join(member.name());
            let contents = Artifact::new(member.contents(), Medium::Extracted, "");
            writer
                .write(Origin::file(self.path), &path, contents)
                .map(|written| (path, written))
        };
        let size = |member: &&Member<'_>| member.size() as u64;
        let pace = Pace::new(self.common.jobs, &members, size, archive_bytes);
        let (started, mut fresh) = (SystemTime::now(), Vec::new());
        parallel::in_order(&members, pace, write, |result| {
            match result {
                Ok((path, written)) => {
                    fresh.extend((written != Written::Unchanged).then(|| path.clone()));
                    problems.extend(outcome.wrote(path, written));
                }
                Err(problem) => problems.push(problem),
            }
            ControlFlow::Continue(())
        });
        if self.member.is_none() {
            files::date_as_built(fresh.iter().map(PathBuf::as_path), started);
        }
        problems
    }
}

/// The game finds only the first member of a name.
fn remove_repeats(members: &mut Vec<&Member<'_>>) -> Vec<Problem> {
    let mut names = FxHashSet::default();
    let repeats = members.extract_if(.., |member| {
        !names.insert(member.name().to_ascii_uppercase())
    });
    let problem = |member: &Member<'_>| {
        let message = format!(
            "the archive has another member named `{}`; only the first is extracted",
            member.name()
        );
        files::problem(codes::OUTPUT_CLASH, message).into()
    };
    repeats.map(problem).collect()
}

fn print(members: &[&Member<'_>], console: &mut Console) -> Result<(), Problem> {
    let [member] = members else {
        return Err(
            files::problem(codes::OUTPUT_CLASH, "several members have this name")
                .with_help("add the extension")
                .into(),
        );
    };
    let contents = member.contents();
    if console.abilities.results_on_terminal {
        console.result(render::for_terminal(&contents).as_bytes());
    } else {
        console.result(&contents);
    }
    Ok(())
}
