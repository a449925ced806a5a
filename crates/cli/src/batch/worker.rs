//! Takes one input from reading to delivery.

use super::clash::Clashes;
use super::copies::Copies;
use super::destination::Destination;
use super::job::{Job, Source};
use super::neighbours::Neighbours;
use super::plan::Plan;
use super::server::Expectation;
use super::{Found, Outcome, Product, Reporter, Setting, Task};
use crate::arguments::Common;
use crate::codes;
use crate::console::Abilities;
use crate::files::{self, Artifact, Medium, Origin, Problem, Writer, Written};
use crate::project::Project;
use bytewright::{Format, Input, Kind, Report};
use std::path::{Path, PathBuf};

/// What all the threads of a run share.
pub(super) struct Worker<'a, T> {
    pub(super) task: &'a T,
    pub(super) plan: &'a Plan<'a>,
    pub(super) destination: &'a Destination<'a>,
    pub(super) format: Option<Format>,
    pub(super) copies: &'a Copies,
    pub(super) neighbours: Neighbours,
    pub(super) common: &'a Common,
    pub(super) abilities: Abilities,
    pub(super) writer: Writer,
    pub(super) clashes: Clashes,
}

impl<'a, T: Task> Worker<'a, T> {
    /// With a `reporter`, JSON goes straight there, as it may be too large to hold.
    pub(super) fn process(
        &self,
        job: &'a Job<'_>,
        reporter: Option<&mut Reporter<'_>>,
    ) -> Outcome<'a> {
        let copies = Some(self.copies).filter(|_| self.plan.jobs.len() > 1);
        let mut outcome = Outcome::new(&job.path, self.common, self.abilities).among(copies);
        if job.expectation == Expectation::NoScript {
            outcome.skip();
            return outcome;
        }
        let processed = self.with_input(job, |input, setting| {
            if setting.is_found && input.kind() == Kind::Other {
                return outcome.skip();
            }
            if setting.is_found && self.task.passes_over(input) {
                return;
            }
            let (fixed, mishap) = self.fix(job, input, setting, &mut outcome);
            let input = fixed.as_ref().map_or(input, |text| input.with_bytes(text));
            let mut report = self.task.run(input, setting);
            self.task.survey(input, setting, &mut outcome.tally);
            self.warn_of_stale_outputs(job, &mut report);
            self.project_of(job)
                .settings
                .excuse(&job.path, input, &mut report);
            let output = report.output.as_ref();
            let shortfall = output.and_then(|output| self.task.shortfall(output));
            let problems = self.deliver(job, input, &mut report, &mut outcome);
            let companion = self.bring_defines(job, &mut outcome).unwrap_or_else(Some);
            for problem in problems
                .into_iter()
                .chain(shortfall)
                .chain(companion)
                .chain(mishap)
            {
                files::add_to(&mut report, *problem);
            }
            self.project_of(job)
                .settings
                .excuse(&job.path, input, &mut report);
            // Writing may bring a warning of its own.
            if let Some(denial) = self.denial(&report).filter(|_| report.is_ok()) {
                files::add_to(&mut report, *denial);
            }
            outcome.conclude(input, &report, reporter);
        });
        if let Err(problem) = processed {
            outcome.fail(*problem);
        }
        outcome
    }

    fn project_of(&self, job: &Job<'_>) -> &Project {
        &self.plan.projects[job.folder]
    }

    fn with_input<R>(
        &self,
        job: &Job<'_>,
        work: impl FnOnce(Input<'_>, Setting) -> R,
    ) -> Result<R, Problem> {
        let opened = Found::new(self.plan, job, self.format).open()?;
        let (input, setting) = opened.input()?;
        let server = self.neighbours.of(job);
        Ok(work(
            server.map_or(input, |it| input.with_server(it)),
            setting,
        ))
    }

    /// Writes the task's fixes. Gives the input's new contents, and anything to say about that.
    fn fix(
        &self,
        job: &Job<'_>,
        input: Input<'_>,
        setting: Setting,
        outcome: &mut Outcome<'_>,
    ) -> (Option<Vec<u8>>, Option<Problem>) {
        let Some(fixed) = self.task.fix(input, setting).filter(|it| it.applied > 0) else {
            return (None, None);
        };
        if !matches!(job.source, Source::File(_)) {
            let message = "the fixes are not applied, as this is no file that can be written";
            let warning = files::problem(codes::NOT_FIXED, message)
                .with_help("`extract` an archive, or save standard input, and fix the files");
            return (
                None,
                self.common.wants(warning.code).then(|| warning.into()),
            );
        }
        match self.writer.edit(&job.path, input.bytes(), &fixed.text) {
            Ok(written) => {
                outcome.tally.fixed = fixed.applied;
                (Some(fixed.text), outcome.wrote(job.path.clone(), written))
            }
            Err(problem) => (None, Some(problem)),
        }
    }

    /// In a level with errors there is no telling a broken NPC from one that is gone.
    fn warn_of_stale_outputs(&self, job: &Job<'_>, report: &mut Report<T::Output>) {
        if report.is_ok()
            && self.destination.is_on_disk()
            && (T::ONLY_COMPARES || self.common.wants(codes::STALE_OUTPUT))
            && let Some(output) = &report.output
            && let Some(npcs) = self.task.npcs(output)
        {
            for mut finding in self.plan.stale_outputs(job, &npcs) {
                if T::ONLY_COMPARES {
                    finding.code = codes::OUTDATED;
                }
                files::add_to(report, finding);
            }
        }
    }

    fn denial(&self, report: &Report<T::Output>) -> Option<Problem> {
        (self.common.deny_warnings && report.warnings > 0)
            .then(|| codes::warnings_denied(report.warnings))
    }

    /// Copies a mod's DEFINE.TXT to its folder of outputs, and returns any warning about that.
    fn bring_defines(
        &self,
        job: &Job<'_>,
        outcome: &mut Outcome<'_>,
    ) -> Result<Option<Problem>, Problem> {
        let folder = self.plan.folder_of(job);
        if T::NEEDS_DEFINES
            && matches!(self.destination, Destination::Folder(_))
            && self.plan.is_first_script(job)
            && !job
                .path
                .parent()
                .is_some_and(|it| files::same_file(&Path::new(".").join(it), &folder.output))
            && let Some(defines) = folder.as_mod()?.defines()
        {
            let path = folder.output.join("DEFINE.TXT");
            let copy = Artifact::new(defines, Medium::Extracted, "TXT");
            let written = self.writer.write(Origin::file(&job.path), &path, copy)?;
            return Ok(outcome.wrote(path, written));
        }
        Ok(None)
    }

    /// Writes or prints what was made, and returns what went wrong.
    fn deliver(
        &self,
        job: &Job<'_>,
        input: Input<'_>,
        report: &mut Report<T::Output>,
        outcome: &mut Outcome<'_>,
    ) -> Vec<Problem> {
        if let Some(denial) = self.denial(report) {
            return vec![denial];
        }
        let Some(output) = &report.output else {
            return Vec::new();
        };
        outcome.remark = self.task.remark(output, &mut outcome.tally);
        // What could be read of a damaged file is worth showing, but not worth keeping.
        let is_worth_keeping = report.is_ok() || self.task.makes() == Product::Bytecode;
        let mut artifacts = |shown_on| {
            // The JSON describes the output too.
            let output = if self.common.json {
                report.output.clone()
            } else {
                report.output.take()
            };
            self.artifacts(job, input, output, shown_on)
        };
        match self.destination {
            Destination::Stdout if !self.common.json => {
                Vec::from_iter(self.print(job, artifacts(self.abilities), outcome).err())
            }
            Destination::InPlace => {
                let edit =
                    |new: Artifact| match self.writer.edit(&job.path, input.bytes(), &new.bytes) {
                        Ok(written) => outcome.wrote(job.path.clone(), written),
                        Err(problem) => Some(problem),
                    };
                artifacts(Abilities::default())
                    .into_iter()
                    .filter_map(edit)
                    .collect()
            }
            destination if destination.is_on_disk() && is_worth_keeping => {
                artifacts(Abilities::default())
                    .into_iter()
                    .filter_map(|artifact| {
                        self.write(job, input, artifact, outcome)
                            .unwrap_or_else(Some)
                    })
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn artifacts(
        &self,
        job: &Job<'_>,
        input: Input<'_>,
        output: Option<T::Output>,
        shown_on: Abilities,
    ) -> Vec<Artifact> {
        let made_of = |output| self.task.artifacts(input, output, &job.path, shown_on);
        output.map(made_of).unwrap_or_default()
    }

    /// Returns the warning about the output, if there is one.
    fn write(
        &self,
        job: &Job<'_>,
        input: Input<'_>,
        artifact: Artifact,
        outcome: &mut Outcome<'_>,
    ) -> Result<Option<Problem>, Problem> {
        let path = self.plan.output_of(job, &artifact);
        self.clashes.check(&path)?;
        if T::ONLY_COMPARES {
            files::compare(&path, artifact)?;
            return Ok(outcome.wrote(path, Written::Unchanged));
        }
        let within = (input.format() == Format::SoulFu).then(|| self.plan.folder_of(job).as_mod());
        let origin = Origin {
            path: &job.path,
            within: within.transpose()?,
            defines_modified: self.plan.folder_of(job).defines_modified(),
        };
        let written = self.writer.write(origin, &path, artifact)?;
        Ok(outcome.wrote(path, written))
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
    pub(super) fn outputs_of(&self, job: &Job<'_>) -> Vec<PathBuf> {
        if job.expectation == Expectation::NoScript {
            return Vec::new();
        }
        let dry_run = self.with_input(job, |input, setting| {
            let output = self.task.run(input, setting).output;
            self.artifacts(job, input, output, Abilities::default())
                .iter()
                .map(|artifact| self.plan.output_of(job, artifact))
                .collect()
        });
        dry_run.unwrap_or_default()
    }
}
