//! Runs one command over its inputs: finds them, works on them, and delivers the results in order.

mod clash;
mod copies;
mod destination;
mod disk;
mod folder;
mod job;
mod neighbours;
mod outcome;
mod plan;
mod reporter;
mod request;
mod root;
mod search;
mod server;
mod stale;
mod statistics;
mod surroundings;
mod tally;
mod task;
mod worker;

pub(crate) use destination::output_path;
pub(crate) use disk::FileSystem;
pub(crate) use outcome::Outcome;
pub(crate) use plan::select_members;
pub(crate) use reporter::Reporter;
pub(crate) use root::{Content, Root};
pub(crate) use search::{Found, Opened, Search, search};
pub(crate) use server::Position;
pub(crate) use surroundings::{base_archive, read_base};
pub(crate) use tally::{CHECKED, Tally};
pub(crate) use task::{Product, Setting, Task};

use crate::arguments::{Common, Inputs, WrongUsage};
use crate::console::Console;
use crate::parallel::{self, Pace};
use crate::project::Projects;
use crate::{files, interrupt};
use destination::Destination;
use job::Job;
use neighbours::Neighbours;
use plan::Plan;
use request::Request;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use surroundings::Surroundings;
use worker::Worker;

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
    let paths = inputs
        .paths
        .iter()
        .chain(&inputs.defines)
        .chain(&inputs.base);
    interrupt::catch(paths.map(PathBuf::as_path));
    let surroundings = Surroundings::read(inputs, task.makes() == Product::Nothing)?;
    let roots = Root::open_all(&inputs.paths);
    let destination = Destination::choose(task.makes(), output, &roots, T::TAKES_ARCHIVES)?;
    if T::ONLY_COMPARES && !destination.is_on_disk() {
        let message = "`--check` compares with files; name the output with `-o`";
        return Err(WrongUsage(message.into()));
    }
    let request = Request {
        kinds: T::READS,
        format: inputs.format(),
        exclude: inputs.exclude.iter().cloned().collect(),
        surroundings: &surroundings,
        whole_archives: T::TAKES_ARCHIVES && !matches!(destination, Destination::Folder(_)),
        destination: &destination,
    };
    let plan = Plan::new(&roots, &request, Projects::new(common))?;
    // The choices about the run as a whole are those of the first input's project.
    let common = &common.over(&plan.projects[0].settings);
    let copies = copies::Copies::default();
    destination.check(task.makes(), plan.jobs.len(), common, console.abilities)?;

    let mut worker = Worker {
        task,
        plan: &plan,
        destination: &destination,
        format: inputs.format(),
        copies: &copies,
        neighbours: match T::NEEDS_NEIGHBOURS {
            true => Neighbours::survey(&plan, common.jobs),
            false => Neighbours::default(),
        },
        common,
        abilities: console.abilities,
        writer: files::Writer::new(common.force),
        clashes: clash::Clashes::default(),
    };
    if destination.is_on_disk() {
        worker.clashes = clash::find(&plan, |job| worker.outputs_of(job));
    }
    let is_batch = plan.jobs.len() > 1
        || roots
            .iter()
            .any(|root| matches!(root.content, Content::Folder));
    let held_bytes = roots.iter().map(Root::bytes_held).sum();
    let pace = Pace::new(common.jobs, &plan.jobs, Job::size, held_bytes);
    let only_prints = matches!(destination, Destination::Stdout);
    let mut reporter = Reporter::new(console, common)
        .only_printing(only_prints)
        .gathering(&copies);
    if is_batch && !common.quiet {
        reporter.start_progress(plan.jobs.len());
    }
    let add = |reporter: &mut Reporter<'_>, outcome| {
        reporter.add(outcome);
        if reporter.is_unread() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    if pace.is_one_at_a_time() {
        let _ = plan.jobs.iter().try_for_each(|job| {
            let outcome = worker.process(job, Some(&mut reporter));
            add(&mut reporter, outcome)
        });
    } else {
        let process = |job| worker.process(job, None);
        parallel::in_order(&plan.jobs, pace, process, |outcome| {
            add(&mut reporter, outcome)
        });
    }
    // A listing on standard output speaks for itself.
    let says_more = is_batch || !only_prints;
    Ok(reporter.finish(T::DONE, says_more))
}
