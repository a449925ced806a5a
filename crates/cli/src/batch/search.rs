//! Finds the scripts of one PATH, for the commands that take them all together.

use super::destination::Destination;
use super::job::{Job, Source};
use super::plan::Plan;
use super::request::Request;
use super::server::Expectation;
use super::surroundings::Surroundings;
use super::{Content, Root, Setting};
use crate::arguments::{Common, Inputs, WrongUsage};
use crate::files::Problem;
use crate::project::Projects;
use bytewright::{Format, Input, Kind};
use std::borrow::Cow;
use std::path::Path;

/// What a PATH holds.
pub(crate) struct Search<'a> {
    /// At least one, if only to carry the reason for there being none.
    pub(crate) files: Vec<Found<'a>>,
    pub(crate) is_one_file: bool,
    /// The flags, with the project's choices.
    pub(crate) common: Common,
}

#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    plan: &'a Plan<'a>,
    job: &'a Job<'a>,
    format: Option<Format>,
}

/// A file in memory.
pub(crate) struct Opened<'a> {
    found: Found<'a>,
    name: Cow<'a, str>,
    bytes: Cow<'a, [u8]>,
}

/// Gives `work` the files of these `kinds` at `path`.
pub(crate) fn search<R>(
    path: &Path,
    kinds: &[Kind],
    inputs: &Inputs,
    common: &Common,
    work: impl FnOnce(Search<'_>) -> Result<R, WrongUsage>,
) -> Result<R, WrongUsage> {
    let roots = [Root::open(path)];
    let request = Request {
        kinds,
        format: inputs.format(),
        exclude: inputs.exclude.iter().cloned().collect(),
        surroundings: &Surroundings::read(inputs, false)?,
        whole_archives: false,
        destination: &Destination::Nowhere,
    };
    let plan = &Plan::new(&roots, &request, Projects::new(common))?;
    let jobs = (plan.jobs.iter()).filter(|job| job.expectation != Expectation::NoScript);
    work(Search {
        files: Vec::from_iter(jobs.map(|job| Found::new(plan, job, inputs.format()))),
        is_one_file: !matches!(
            roots[0].content,
            Content::Folder | Content::Archive { member: None, .. }
        ),
        common: common.over(&plan.projects[0].settings),
    })
}

impl<'a> Found<'a> {
    pub(super) fn new(plan: &'a Plan<'a>, job: &'a Job<'a>, format: Option<Format>) -> Self {
        Self { plan, job, format }
    }

    pub(crate) fn path(&self) -> &'a Path {
        &self.job.path
    }

    pub(crate) fn size(&self) -> u64 {
        self.job.size()
    }

    /// What went wrong, if this stands for a failure of the search.
    pub(crate) fn failure(&self) -> Option<Problem> {
        match &self.job.source {
            Source::Failed(problem) => Some(problem.clone()),
            _ => None,
        }
    }

    pub(crate) fn open(self) -> Result<Opened<'a>, Problem> {
        let name = self.job.name();
        Ok(Opened {
            bytes: self.job.read(&name, self.plan.folder_of(self.job))?,
            name,
            found: self,
        })
    }
}

impl Opened<'_> {
    pub(crate) fn input(&self) -> Result<(Input<'_>, Setting<'_>), Problem> {
        let Found { plan, job, format } = self.found;
        let (folder, project) = (plan.folder_of(job), &plan.projects[job.folder]);
        let mut input = Input::new(&self.name, &self.bytes).with_warnings(&project.warnings);
        if let Some(format) = format {
            input = input.with_format(format);
        }
        if folder.is_mod() || input.format() == Format::SoulFu {
            input = input.with_mod(folder.as_mod()?);
        }
        let gs2_default = match (input.format(), input.kind()) {
            (Format::Gs2, Kind::Source | Kind::Other) => folder.position.gs2_default()?,
            _ => None,
        };
        let setting = Setting {
            path: &job.path,
            project: &project.settings,
            gs2_default,
            is_found: job.expectation != Expectation::Script,
        };
        Ok((input, setting))
    }
}
