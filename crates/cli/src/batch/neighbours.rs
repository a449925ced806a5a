//! Gathers the GS2 files that belong together, so that each can be checked against the others.

use super::job::{Job, Source};
use super::plan::Plan;
use super::server::Expectation;
use crate::files;
use crate::parallel::{self, Pace};
use bytewright::{Format, Input, Kind, Server, Survey, Warnings};
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{self, Path, PathBuf};

/// Where a server keeps the scripts that others reach by name.
pub(super) const NAMED_SCRIPTS: [&str; 3] = ["scripts", "weapons", "npcs"];

#[derive(Default)]
pub(super) struct Neighbours {
    servers: Vec<Server>,
    /// For each of the plan's folders, the index of its server.
    of_folder: Vec<usize>,
}

/// A file to survey.
struct Neighbour<'a> {
    server: usize,
    /// Absolute, as the folder tells a class.
    path: PathBuf,
    /// Unless it is no input, and is read only for the sake of those.
    job: Option<&'a Job<'a>>,
}

impl Neighbours {
    /// The inputs of each Graal server form one set, and so do all the others.
    pub(super) fn survey(plan: &Plan<'_>, threads: Option<NonZeroUsize>) -> Self {
        let (mut found, mut indexes) = (Self::default(), BTreeMap::new());
        for (folder, project) in plan.folders.iter().zip(&plan.projects) {
            let key = (folder.position.top(), &project.settings.engine_names);
            found.of_folder.push(*indexes.entry(key).or_insert_with(|| {
                let mut server = Server::default();
                key.1.iter().for_each(|name| server.add_engine_name(name));
                found.servers.push(server);
                found.servers.len() - 1
            }));
        }
        let neighbours = found.list(plan);
        if neighbours.len() > 1 {
            let size =
                |it: &Neighbour<'_>| it.job.map_or_else(|| files::size_of(&it.path), Job::size);
            let pace = Pace::new(threads, &neighbours, size, 0);
            let survey = |it: &Neighbour<'_>| (it.server, it.survey(plan));
            parallel::in_order(&neighbours, pace, survey, |(server, survey)| {
                if let Some(survey) = survey {
                    found.servers[server].insert_survey(survey);
                }
                ControlFlow::Continue(())
            });
        }
        found
    }

    pub(super) fn of(&self, job: &Job<'_>) -> Option<&Server> {
        self.servers.get(*self.of_folder.get(job.folder)?)
    }

    fn list<'a>(&self, plan: &'a Plan<'a>) -> Vec<Neighbour<'a>> {
        let (mut neighbours, mut tops) = (Vec::new(), BTreeSet::new());
        let here = path::absolute(".").unwrap_or_default();
        for job in plan.jobs.iter().filter(|job| may_be_gs2_source(job, plan)) {
            let (server, path) = (self.of_folder[job.folder], here.join(&job.path));
            let folder = path
                .parent()
                .filter(|it| NAMED_SCRIPTS.iter().any(|name| it.ends_with(name)));
            let top = plan
                .folder_of(job)
                .position
                .top()
                .or(folder.and_then(Path::parent));
            tops.extend(top.map(|top| (server, top.to_owned())));
            neighbours.push(Neighbour {
                server,
                path,
                job: Some(job),
            });
        }
        let inputs = BTreeSet::from_iter(neighbours.iter().map(|it| (it.server, it.path.clone())));
        for (server, top) in tops {
            let entries = NAMED_SCRIPTS
                .iter()
                .flat_map(|name| files::entries(&top.join(name)));
            let is_source = |path: &PathBuf| {
                bytewright::by_extension(&files::name_of(path)) == Some((Format::Gs2, Kind::Source))
                    && path.is_file()
            };
            let paths = entries.map(|entry| entry.path()).filter(is_source);
            let others = paths.filter(|path| !inputs.contains(&(server, path.clone())));
            neighbours.extend(others.map(|path| Neighbour {
                server,
                path,
                job: None,
            }));
        }
        neighbours
    }
}

impl Neighbour<'_> {
    /// A file that cannot be read is reported if it is an input, and else only missed.
    fn survey(&self, plan: &Plan<'_>) -> Option<Survey> {
        let bytes = match self.job {
            Some(job) => job.read(&job.name(), plan.folder_of(job)).ok()?,
            None => files::read(&self.path).ok()?.into(),
        };
        let name = self.path.to_string_lossy();
        let input = Input::new(&name, &bytes);
        let is_class = self.path.parent().is_some_and(|it| it.ends_with("scripts"));
        (input.kind() == Kind::Source || is_class).then(|| Survey::of(input))
    }
}

fn may_be_gs2_source(job: &Job<'_>, plan: &Plan<'_>) -> bool {
    let named_as = bytewright::by_extension(&job.name());
    job.expectation != Expectation::NoScript
        && plan.projects[job.folder].warnings != Warnings::None
        && matches!(job.source, Source::File(_) | Source::Memory(_))
        && named_as.is_none_or(|it| it == (Format::Gs2, Kind::Source))
        && !plan.folder_of(job).is_mod()
}
