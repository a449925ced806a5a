//! `extract`.

use crate::arguments::{Common, WrongUsage};
use crate::batch::{Content, Outcome, Reporter, Root, select_members};
use crate::console::Console;
use crate::files::{self, Medium, Problem, Writer};
use crate::{codes, parallel};
use bytewright::{Archive, Input, Member};
use std::path::{Path, PathBuf};

/// Returns whether every member was written.
pub(super) fn run(
    path: &Path,
    folder: Option<PathBuf>,
    common: &Common,
    console: &mut Console,
) -> Result<bool, WrongUsage> {
    files::handle_interrupts(&[path]);
    let (path, bytes, wanted) = match Root::open(path).content {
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
    let folder = folder.unwrap_or_else(|| {
        path.file_stem()
            .filter(|&stem| stem != "-")
            .unwrap_or("datafile".as_ref())
            .into()
    });
    let to_stdout = folder.as_os_str() == "-";
    if to_stdout && (wanted.is_none() || common.json) {
        return Err(WrongUsage("standard output can take only one member, such as `datafile.sdf/WMAIN.SRC`, and no JSON beside it".into()));
    }

    let mut outcome = Outcome::new(path, common, console.abilities);
    match bytes {
        Err(problem) => outcome.fail(*problem),
        Ok(bytes) => {
            let name = path.to_string_lossy();
            let input = Input::new(&name, &bytes);
            let mut report = Archive::read(input);
            let problems = match report
                .output
                .as_ref()
                .map(|archive| choose(archive, wanted))
            {
                None => Vec::new(),
                Some(Err(problem)) => vec![problem],
                Some(Ok(members)) if to_stdout => {
                    print(&members, console).err().into_iter().collect()
                }
                Some(Ok(members)) => write(&members, path, &folder, common, &mut outcome),
            };
            problems
                .into_iter()
                .for_each(|problem| files::add_to(&mut report, *problem));
            outcome.conclude(input, &report.map(drop));
        }
    }
    let mut reporter = Reporter::new(console, common);
    let _ = reporter.add(outcome);
    Ok(reporter.finish("Unpacked", !to_stdout))
}

fn choose<'m, 'a>(
    archive: &'m Archive<'a>,
    wanted: Option<&str>,
) -> Result<Vec<&'m Member<'a>>, Problem> {
    match wanted {
        Some(name) => select_members(archive, name, |_| true),
        None => Ok(archive.members().iter().collect()),
    }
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
        console.result(crate::render::for_terminal(&contents).as_bytes());
    } else {
        console.result(&contents);
    }
    Ok(())
}

fn write(
    members: &[&Member<'_>],
    archive: &Path,
    folder: &Path,
    common: &Common,
    outcome: &mut Outcome<'_>,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    // The game finds only the first member of a name.
    let mut names = rustc_hash::FxHashSet::default();
    let (members, repeats): (Vec<&Member<'_>>, Vec<_>) = members
        .iter()
        .partition(|member| names.insert(member.name().to_ascii_uppercase()));
    for member in repeats {
        let message = format!(
            "the archive has another member named `{}`; only the first is extracted",
            member.name()
        );
        problems.push(files::problem(codes::OUTPUT_CLASH, message).into());
    }

    let writer = Writer {
        force: common.force,
        create_folders: true,
    };
    let extract = |member: &&Member<'_>| {
        let path = folder.join(member.name());
        writer
            .write(archive, &path, member.contents(), Medium::Extracted)
            .map(|written| (path, written))
    };
    parallel::in_order(&members, common.jobs, extract, |result| {
        match result {
            Ok((path, written)) => outcome.wrote(path, written),
            Err(problem) => problems.push(problem),
        }
        std::ops::ControlFlow::Continue(())
    });
    problems
}
