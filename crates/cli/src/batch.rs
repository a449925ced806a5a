//! Runs one command over its inputs: finds them, works on them, and delivers the results in order.

mod clash;
mod destination;
mod folder;
mod outcome;
mod plan;
mod reporter;
mod root;
mod tally;

pub(crate) use destination::output_path;
pub(crate) use outcome::Outcome;
pub(crate) use plan::select_members;
pub(crate) use reporter::Reporter;
pub(crate) use root::{Content, Root};
pub(crate) use tally::{CHECKED, Tally};

use crate::arguments::{Common, Inputs, WrongUsage};
use crate::console::{Abilities, Console};
use crate::files::{self, Artifact, Medium, Problem, Writer};
use crate::{codes, parallel, render};
use bytewright::{Format, Input, Kind, Report, Warnings, json};
use destination::Destination;
use plan::{Job, Plan};
use std::path::{Path, PathBuf};

/// What a command does with one input.
pub(crate) trait Task: Sync {
    type Output: json::Output + Clone;

    /// How the summary starts.
    const DONE: &str;
    /// The kinds of file that it looks for in a folder or an archive.
    const READS: &[Kind];
    /// Whether its text needs a line that names the input, when several are printed.
    const NEEDS_HEADING: bool = true;
    /// Whether it takes an archive as one input, when there is no folder to write to.
    const TAKES_ARCHIVES: bool = false;

    fn makes(&self) -> Product {
        Product::Text
    }

    fn run(&self, input: Input<'_>) -> Report<Self::Output>;

    /// What to write or print. `path` names the input.
    fn artifacts(
        &self,
        input: Input<'_>,
        output: Self::Output,
        path: &Path,
        shown_on: Abilities,
    ) -> Vec<Artifact>;

    /// Adds what is particular to this command to the summary, and returns a remark for `-v`.
    fn remark(&self, _output: &Self::Output, _tally: &mut Tally) -> Option<String> {
        None
    }

    /// Why the input counts as failed, although its output is worth keeping.
    fn shortfall(&self, _output: &Self::Output) -> Option<Problem> {
        None
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Product {
    Nothing,
    /// It goes beside the input, unless `-o` is given.
    Bytecode,
    /// It goes to standard output, unless `-o` is given.
    Text,
    /// As text, but several of them in one stream would be no use.
    Image,
}

/// Returns whether every input succeeded.
pub(crate) fn run<T: Task>(
    task: &T,
    inputs: &Inputs,
    output: Option<&Path>,
    common: &Common,
    console: &mut Console,
) -> Result<bool, WrongUsage> {
    if inputs.paths.is_empty() {
        return Err(WrongUsage(
            "no input: give a PATH, or `-` for standard input".into(),
        ));
    }
    files::handle_interrupts(&inputs.paths);
    let defines = inputs
        .defines
        .as_deref()
        .map(files::read)
        .transpose()
        .map_err(|problem| WrongUsage(problem.message))?;
    let roots = Root::open_all(&inputs.paths);
    let destination = Destination::choose(task.makes(), output, &roots, T::TAKES_ARCHIVES)?;
    let request = plan::Request {
        kinds: T::READS,
        format: inputs.format(),
        defines: defines.as_deref(),
        whole_archives: T::TAKES_ARCHIVES && !matches!(destination, Destination::Folder(_)),
        destination: &destination,
    };
    let plan = Plan::new(&roots, &request);
    destination.check(task.makes(), plan.jobs.len(), common, console.abilities)?;

    let mut batch = Batch {
        task,
        plan: &plan,
        destination: &destination,
        format: inputs.format(),
        warnings: common.warnings(),
        common,
        abilities: console.abilities,
        clashes: clash::Clashes::default(),
    };
    if destination.is_on_disk() {
        batch.clashes = clash::find(&plan, |job| batch.outputs_of(job));
    }
    let is_batch = plan.jobs.len() > 1
        || roots
            .iter()
            .any(|root| matches!(root.content, Content::Folder));
    if is_batch && !common.quiet {
        console.start_progress(plan.jobs.len());
    }
    let mut reporter = Reporter::new(console, common);
    parallel::in_order(
        &plan.jobs,
        common.jobs,
        |job| batch.process(job),
        |outcome| reporter.add(outcome),
    );
    // A listing on standard output speaks for itself.
    let says_more = is_batch || !matches!(destination, Destination::Stdout);
    Ok(reporter.finish(T::DONE, says_more))
}

struct Batch<'a, T> {
    task: &'a T,
    plan: &'a Plan<'a>,
    destination: &'a Destination<'a>,
    format: Option<Format>,
    warnings: Warnings,
    common: &'a Common,
    abilities: Abilities,
    clashes: clash::Clashes,
}

impl<'a, T: Task> Batch<'a, T> {
    fn process(&self, job: &'a Job<'_>) -> Outcome<'a> {
        let mut outcome = Outcome::new(&job.path, self.common, self.abilities);
        let processed = self.with_input(job, |input| {
            if job.is_found && matches!(input.kind(), Kind::Other) {
                return outcome.skip();
            }
            let mut report = self.task.run(input);
            let shortfall = report
                .output
                .as_ref()
                .and_then(|output| self.task.shortfall(output));
            for problem in self
                .deliver(job, input, &mut report, &mut outcome)
                .into_iter()
                .chain(shortfall)
            {
                files::add_to(&mut report, *problem);
            }
            outcome.conclude(input, &report);
        });
        if let Err(problem) = processed {
            outcome.fail(*problem);
        }
        outcome
    }

    fn with_input<R>(
        &self,
        job: &Job<'_>,
        work: impl FnOnce(Input<'_>) -> R,
    ) -> Result<R, Problem> {
        let (name, folder) = (job.name(), self.plan.folder_of(job));
        let bytes = job.read(&name, folder)?;
        let mut input = Input::new(&name, &bytes).with_warnings(&self.warnings);
        if let Some(format) = self.format {
            input = input.with_format(format);
        }
        if folder.is_mod() || input.format() == Format::SoulFu {
            input = input.with_mod(folder.as_mod());
        }
        Ok(work(input))
    }

    /// Writes or prints what was made, and returns what went wrong.
    fn deliver(
        &self,
        job: &Job<'_>,
        input: Input<'_>,
        report: &mut Report<T::Output>,
        outcome: &mut Outcome<'_>,
    ) -> Vec<Problem> {
        if self.common.deny_warnings && report.warnings > 0 {
            let message = format!(
                "{}, and `--deny-warnings` was given",
                render::count(report.warnings, "warning")
            );
            return vec![files::problem(codes::WARNINGS_DENIED, message).into()];
        }
        let output = if self.common.json {
            report.output.clone()
        } else {
            report.output.take()
        };
        let Some(output) = output else {
            return Vec::new();
        };
        outcome.remark = self.task.remark(&output, &mut outcome.tally);
        match self.destination {
            Destination::Stdout if !self.common.json => {
                let artifacts = self
                    .task
                    .artifacts(input, output, &job.path, self.abilities);
                self.print(job, artifacts, outcome)
                    .err()
                    .into_iter()
                    .collect()
            }
            Destination::Stdout | Destination::Nowhere => Vec::new(),
            // What could be read of a damaged file is worth showing, but not worth keeping.
            _ if !report.is_ok() && self.task.makes() != Product::Bytecode => Vec::new(),
            _ => {
                let artifacts = self
                    .task
                    .artifacts(input, output, &job.path, Abilities::default());
                artifacts
                    .into_iter()
                    .filter_map(|artifact| self.write(job, artifact, outcome).err())
                    .collect()
            }
        }
    }

    fn write(
        &self,
        job: &Job<'_>,
        artifact: Artifact,
        outcome: &mut Outcome<'_>,
    ) -> Result<(), Problem> {
        let path = self.plan.output_of(job, &artifact);
        self.clashes.check(&path)?;
        let writer = Writer {
            force: self.common.force,
            create_folders: true,
        };
        let written = writer.write(&job.path, &path, artifact.bytes, artifact.medium)?;
        outcome.wrote(path, written);
        Ok(())
    }

    fn print(
        &self,
        job: &Job<'_>,
        mut artifacts: Vec<Artifact>,
        outcome: &mut Outcome<'_>,
    ) -> Result<(), Problem> {
        if artifacts.len() > 1 {
            let message = format!(
                "standard output cannot take the {} scripts of this level",
                artifacts.len()
            );
            return Err(files::problem(codes::OUTPUT_CLASH, message)
                .with_help("name a folder with `-o`")
                .into());
        }
        if let Some(artifact) = artifacts.pop() {
            if let Medium::Text(comment) = artifact.medium
                && T::NEEDS_HEADING
                && self.plan.jobs.len() > 1
            {
                outcome.heading = comment.line(&files::shown(&job.path));
            }
            outcome.result = artifact.bytes;
        }
        Ok(())
    }

    /// The paths that a job would write to. Only a dry run can tell, as it depends on the contents.
    fn outputs_of(&self, job: &Job<'_>) -> Vec<PathBuf> {
        let dry_run = self.with_input(job, |input| {
            let output = self.task.run(input).output;
            let artifacts = output.into_iter().flat_map(|output| {
                self.task
                    .artifacts(input, output, &job.path, Abilities::default())
            });
            artifacts
                .map(|artifact| self.plan.output_of(job, &artifact))
                .collect()
        });
        dry_run.unwrap_or_default()
    }
}
