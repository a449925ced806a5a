//! `run`.

use crate::arguments::{Common, Running, WrongUsage};
use crate::batch::{Outcome, Position, Reporter};
use crate::console::Console;
use crate::files::{self, Problem};
use crate::project::{Project, Projects};
use crate::{codes, interrupt, render};
use bytewright::{Input, LineKind, Report, Run, RunOptions};
use std::path::{Path, PathBuf};

/// Where a folder has one class in several forms, the first of these counts.
const CLASS_EXTENSIONS: [&str; 3] = ["txt", "gs2", "gs2bc"];

pub(super) fn run(
    running: &Running,
    common: &Common,
    console: &mut Console,
) -> Result<bool, WrongUsage> {
    if let Some(folder) = running.classes.as_ref().filter(|folder| !folder.is_dir()) {
        let folder = files::shown(folder);
        return Err(WrongUsage(format!(
            "`--classes` takes a folder, and `{folder}` is none"
        )));
    }
    interrupt::catch([]);
    let path = &*running.path;
    let project = Projects::new(common).of_folder(path.parent().unwrap_or(path))?;
    let common = &common.over(&project.settings);
    let mut outcome = Outcome::new(path, common, console.abilities);
    let mut epilogue = String::new();
    match Script::read(running, &project, common) {
        Err(problem) => outcome.fail(*problem),
        Ok(script) => {
            let name = files::name_of(path);
            let input = Input::new(&name, &script.bytes).with_warnings(&project.warnings);
            let report = script.run(input, common);
            if let Some(run) = report.output.as_ref().filter(|_| !common.json) {
                print_lines(run, console);
                epilogue = render::run::call_stack(run, &files::shown(path));
                if !common.quiet {
                    epilogue += &render::run::summary(run, &script.options, report.is_ok());
                }
            }
            outcome.conclude(input, &report, None);
        }
    }
    let mut reporter = Reporter::new(console, common);
    reporter.add(outcome);
    let succeeded = reporter.finish("Ran", false);
    console.message(&epilogue);
    Ok(succeeded)
}

struct Script {
    bytes: Vec<u8>,
    options: RunOptions,
    class_folder: PathBuf,
}

impl Script {
    fn read(running: &Running, project: &Project, common: &Common) -> Result<Self, Problem> {
        let bytes = match running.path.as_os_str() == "-" {
            true => files::read_stdin()?,
            false => files::read(&running.path)?,
        };
        let folder = running.path.parent().unwrap_or(Path::new(""));
        let position = Position::of(folder);
        let mut words = running.call.iter();
        let mut options = RunOptions::default();
        options.compile = (running.dialect).over(project.settings.compile_options(&running.path));
        options.compile.gs2_default = position.gs2_default()?;
        options.call = words.next().map(|name| name.to_string_lossy().into());
        options.arguments = words.map(|word| word.as_encoded_bytes().into()).collect();
        options.npc = running.npc;
        options.seconds = running.seconds;
        options.seed = running.seed;
        options.steps = running.steps;
        options.trace = common.verbose;
        let class_folder = (running.classes.clone().or(position.classes()))
            .or(Some(folder.join("../scripts")).filter(|_| folder.ends_with("weapons")))
            .unwrap_or(folder.into());
        Ok(Self {
            bytes,
            options,
            class_folder,
        })
    }

    fn run(&self, input: Input<'_>, common: &Common) -> Report<Run> {
        let mut problems = Vec::new();
        let mut listing = None;
        let mut report = bytewright::run_with_classes(input, &self.options, |name| {
            let listing = listing.get_or_insert_with(|| self.class_files());
            let read = files::read(find_class(name, listing)?);
            read.map_err(|problem| problems.push(*problem)).ok()
        });
        if common.deny_warnings && report.warnings > 0 {
            problems.push(*codes::warnings_denied(report.warnings));
        }
        for problem in problems {
            files::add_to(&mut report, problem);
        }
        report
    }

    fn class_files(&self) -> Vec<PathBuf> {
        let entries = files::entries(&self.class_folder).map(|entry| entry.path());
        let mut paths: Vec<_> = entries.filter(|path| path.is_file()).collect();
        paths.sort();
        paths
    }
}

/// The name comes from the script, so it only ever chooses among the folder's files.
fn find_class<'a>(name: &str, listing: &'a [PathBuf]) -> Option<&'a PathBuf> {
    CLASS_EXTENSIONS.iter().find_map(|extension| {
        let wanted = format!("{name}.{extension}");
        let is_wanted = |own: &std::ffi::OsStr| own.eq_ignore_ascii_case(&wanted);
        (listing.iter()).find(|path| path.file_name().is_some_and(is_wanted))
    })
}

/// Echoes go to standard output and the trace to standard error, in the order in which they came.
fn print_lines(run: &Run, console: &mut Console) {
    for lines in run.lines.chunk_by(|a, b| a.kind == b.kind) {
        if lines[0].kind == LineKind::Echo {
            let parts: Vec<_> = lines.iter().flat_map(|it| [&it.text[..], b"\n"]).collect();
            match console.abilities.results_on_terminal {
                true => console.result(render::for_terminal(&parts.concat()).as_bytes()),
                false => console.result(&parts.concat()),
            }
        } else {
            console.message(&lines.iter().map(render::run::traced).collect::<String>());
        }
    }
}
