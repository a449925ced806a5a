//! Turns the paths on the command line into a list of files to work on.

use super::destination::{Destination, output_path, output_stem};
use super::folder::Folder;
use super::job::{Job, Source};
use super::request::Request;
use super::server::{Expectation, Position};
use super::stale::NpcOutputs;
use super::{Content, Root};
use crate::arguments::WrongUsage;
use crate::codes;
use crate::files::{self, Artifact, Problem};
use crate::project::{Project, Projects};
use bytewright::{Archive, Diagnostic, Format, Input, Kind, Member};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

/// Every input of a run, in order, and the folders that they lie in.
pub(super) struct Plan<'a> {
    pub(super) jobs: Vec<Job<'a>>,
    pub(super) folders: Vec<Folder<'a>>,
    /// The project of each folder.
    pub(super) projects: Vec<Arc<Project>>,
    finder: Projects<'a>,
    /// The first mistake in a project's file.
    fault: Option<WrongUsage>,
    /// How many files and folders were left out by a pattern.
    excluded: usize,
    /// The folders of the files that were named one by one, so that each mod is read once.
    parents: FxHashMap<Option<&'a Path>, usize>,
    request: &'a Request<'a>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(
        roots: &'a [Root<'a>],
        request: &'a Request<'a>,
        finder: Projects<'a>,
    ) -> Result<Self, WrongUsage> {
        let mut plan = Self {
            jobs: Vec::new(),
            folders: Vec::new(),
            projects: Vec::new(),
            finder,
            fault: None,
            excluded: 0,
            parents: FxHashMap::default(),
            request,
        };
        for root in roots {
            let before = (plan.jobs.len(), plan.excluded);
            match &root.content {
                _ if request.excludes_named(root.path) => plan.excluded += 1,
                Content::Folder => plan.add_tree(root.path),
                Content::File => plan.add_named(root.path, root.path.parent(), Source::file()),
                Content::Stream(bytes) => plan.add_named(root.path, None, Source::Memory(bytes)),
                Content::Archive {
                    path,
                    bytes,
                    member,
                } => plan.add_archive(path, bytes, *member),
                Content::Unreadable(problem) => plan.add_failure(root.path, (**problem).clone()),
            }
            if (plan.jobs.len(), plan.excluded) == before {
                plan.add_failure(root.path, request.nothing_in(root.path));
            }
        }
        if plan.jobs.is_empty() {
            let help = "a pattern of `--exclude` or of bytewright.toml leaves out all the rest";
            let first = roots[0].path;
            plan.add_failure(first, request.nothing_in(first).with_help(help));
        }
        if roots.len() > 1 {
            plan.remove_repeats();
        }
        plan.fault.take().map_or(Ok(plan), Err)
    }

    /// Adds a folder that lies at `path`, and returns its index.
    fn add_folder(&mut self, folder: Folder<'a>, path: &Path) -> usize {
        let project = self.finder.of_folder(path).unwrap_or_else(|fault| {
            self.fault.get_or_insert(fault);
            Arc::default()
        });
        self.projects.push(project);
        self.folders.push(folder);
        self.folders.len() - 1
    }

    fn is_excluded(&mut self, path: &Path, root: &Path, folder: usize) -> bool {
        let project = &self.projects[folder].settings;
        let is_excluded = self.request.excludes_found(path, root, project);
        self.excluded += usize::from(is_excluded);
        is_excluded
    }

    /// A file may be named as well as found in a folder. It is then read once, as a named one.
    fn remove_repeats(&mut self) {
        let mut places = FxHashMap::<PathBuf, usize>::default();
        for job in std::mem::take(&mut self.jobs) {
            let key = job.path.strip_prefix(".").unwrap_or(&job.path).to_owned();
            let place = match job.source {
                Source::Failed(_) => self.jobs.len(),
                _ => *places.entry(key).or_insert(self.jobs.len()),
            };
            match self.jobs.get_mut(place) {
                None => self.jobs.push(job),
                Some(first) if job.expectation == Expectation::Script => {
                    first.expectation = job.expectation
                }
                Some(_) => {}
            }
        }
    }

    pub(super) fn folder_of(&self, job: &Job<'_>) -> &Folder<'a> {
        &self.folders[job.folder]
    }

    /// Whether no SoulFu bytecode comes before this job in its folder.
    pub(super) fn is_first_script(&self, job: &Job<'_>) -> bool {
        let is_script = |other: &&Job<'_>| {
            other.folder == job.folder
                && bytewright::by_extension(&other.name()) == Some((Format::SoulFu, Kind::Bytecode))
        };
        if !is_script(&job) {
            return false;
        }
        let first = self
            .folder_of(job)
            .first_script
            .get_or_init(|| self.jobs.iter().find(is_script).map(|it| it.path.clone()));
        first.as_ref() == Some(&job.path)
    }

    pub(super) fn output_of(&self, job: &Job<'_>, artifact: &Artifact) -> PathBuf {
        match self.request.destination {
            Destination::File(path) if artifact.npc.is_none() => path.to_path_buf(),
            _ => {
                let (folder, namesake) = self.output_place(job);
                output_path(folder, namesake, artifact)
            }
        }
    }

    /// A warning for each output that a level once gave, and that is for none of its `npcs`.
    pub(super) fn stale_outputs(&self, job: &Job<'_>, npcs: &[u32]) -> Vec<Diagnostic> {
        let (folder, namesake) = self.output_place(job);
        let outputs = &self.folder_of(job).npc_outputs;
        outputs
            .get_or_init(|| NpcOutputs::list(folder))
            .stale(output_stem(namesake), npcs)
    }

    /// The folder of a job's outputs, and the path after which they are named.
    fn output_place<'p>(&'p self, job: &'p Job<'_>) -> (&'p Path, &'p Path) {
        // One file cannot take a level's NPCs, so `-o` gives them their name or their folder.
        match self.request.destination {
            Destination::File(path) if path.extension().is_some() => {
                (path.parent().unwrap_or(path), path)
            }
            Destination::File(path) => (path, &job.path),
            _ => (&self.folder_of(job).output, &job.path),
        }
    }

    fn add_tree(&mut self, root: &Path) {
        let first_job = self.jobs.len();
        let mut walk = WalkDir::new(root).follow_links(true).into_iter();
        // The folders that lead to the current entry, by depth.
        let mut open: Vec<usize> = Vec::new();
        let mut without_scripts: Option<PathBuf> = None;
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    // A server's accounts and logs are often private to it.
                    let place = error.path().zip(without_scripts.as_ref());
                    let parent = error.depth().checked_sub(1).and_then(|it| open.get(it));
                    let is_excluded = (error.path().zip(parent))
                        .is_some_and(|(path, &folder)| self.is_excluded(path, root, folder));
                    if !is_excluded && !place.is_some_and(|(path, folder)| path.starts_with(folder))
                    {
                        self.add_walk_error(root, &error);
                    }
                    continue;
                }
            };
            open.truncate(entry.depth());
            match (open.last(), entry.file_type().is_dir()) {
                (Some(_), true) if entry.file_name().as_encoded_bytes().starts_with(b".") => {
                    walk.skip_current_dir()
                }
                (Some(&folder), true) if self.is_excluded(entry.path(), root, folder) => {
                    walk.skip_current_dir()
                }
                (Some(&folder), false) => self.add_found(entry, root, folder),
                (parent, _) => {
                    let (output, position) = match parent.map(|&parent| &self.folders[parent]) {
                        Some(parent) => (
                            parent.output.join(entry.file_name()),
                            parent.position.of_child(entry.path()),
                        ),
                        None => (self.request.output_for(root), Position::of(root)),
                    };
                    let is_inside = |folder| entry.path().starts_with(folder);
                    if position.holds_no_scripts()
                        && !without_scripts.as_ref().is_some_and(is_inside)
                    {
                        without_scripts = Some(entry.path().to_owned());
                    }
                    let folder = Folder::whole(output, position, self.request.surroundings);
                    open.push(self.add_folder(folder, entry.path()));
                }
            }
        }
        self.jobs[first_job..]
            .sort_unstable_by(|first, second| first.path.as_os_str().cmp(second.path.as_os_str()));
    }

    fn add_found(&mut self, entry: DirEntry, root: &Path, folder: usize) {
        let path = entry.path();
        let name = files::name_of(path);
        let Some(named_as) = bytewright::by_extension(&name) else {
            return;
        };
        // macOS leaves a `._NAME` beside each file on foreign disks.
        if !entry.file_type().is_file() || name.starts_with("._") {
            return;
        }
        self.folders[folder].add_file(path, named_as);
        // A script that is left out stays a part of its mod.
        if self.request.reads(named_as) && !self.is_excluded(path, root, folder) {
            let expectation = match named_as {
                (Format::Gs2, Kind::Source) => self.folders[folder].position.expects(&name),
                _ => Expectation::Either,
            };
            self.jobs.push(Job {
                path: entry.into_path(),
                folder,
                expectation,
                source: Source::file(),
            });
        }
    }

    fn add_walk_error(&mut self, root: &Path, error: &walkdir::Error) {
        let path = error.path().unwrap_or(root);
        let problem = match error.io_error() {
            // A link to nothing matters only if its name is that of an input.
            Some(cause)
                if cause.kind() == std::io::ErrorKind::NotFound
                    && !self.request.wants(&path.to_string_lossy()) =>
            {
                return;
            }
            Some(cause) => *files::cannot_read(path, cause),
            None => files::problem(
                codes::CANNOT_READ,
                format!(
                    "`{}` is a symbolic link that loops back to a folder above it",
                    files::shown(path)
                ),
            ),
        };
        self.add_failure(path, problem);
    }

    fn add_archive(&mut self, path: &'a Path, bytes: &'a [u8], wanted: Option<&str>) {
        if wanted.is_none() && self.request.whole_archives {
            return self.add_named(path, None, Source::Memory(bytes));
        }
        let report = Archive::read(Input::new("datafile.sdf", bytes));
        for diagnostic in report.diagnostics.into_iter().filter(Diagnostic::is_error) {
            self.add_failure(path, diagnostic);
        }
        let Some(archive) = report.output else { return };
        let surroundings = self.request.surroundings;
        let as_mod = surroundings.defines.as_ref().map_or_else(
            || archive.to_mod(),
            |defines| archive.to_mod_with_defines(defines),
        );
        let as_mod = surroundings.around(as_mod, wanted.is_none());
        let output = self.request.output_for(path);
        let folder = self.add_folder(Folder::of_archive(as_mod, output, surroundings), path);
        if surroundings.is_checking && wanted.is_none() && report.errors == 0 {
            self.add_named(path, path.parent(), Source::Memory(bytes));
        }

        let is_input = |member: &&Member<'_>| {
            // In a mod, a text file is no GS2 script.
            let named_as = bytewright::by_extension(member.name());
            named_as.is_some_and(|it| it.0 == Format::SoulFu && self.request.reads(it))
        };
        let chosen = match wanted {
            None => Ok((archive.members().iter().filter(is_input))
                .filter(|member| !self.is_excluded(&path.join(member.name()), path, folder))
                .collect()),
            Some(name) => select_members(&archive, name, is_input),
        };
        match chosen {
            Ok(members) => self.jobs.extend(members.into_iter().map(|member| Job {
                path: path.join(member.name()),
                folder,
                expectation: Expectation::Script,
                source: Source::Member(member.clone()),
            })),
            Err(problem) => self.add_failure(path, *problem),
        }
    }

    fn add_named(&mut self, path: &Path, parent: Option<&'a Path>, source: Source<'a>) {
        let folder = self.parents.get(&parent).copied().unwrap_or_else(|| {
            let output = self.request.output_for(parent.unwrap_or(Path::new("")));
            let folder = Folder::of_named_files(parent, output, self.request.surroundings);
            let index = self.add_folder(folder, path.parent().unwrap_or(path));
            self.parents.insert(parent, index);
            index
        });
        self.jobs.push(Job {
            path: path.to_owned(),
            folder,
            expectation: Expectation::Script,
            source,
        });
    }

    fn add_failure(&mut self, path: &Path, problem: Diagnostic) {
        self.add_named(path, None, Source::Failed(problem.into()));
    }
}

/// The member called `name`, or failing that the inputs with that name before their extension.
pub(crate) fn select_members<'m, 'a>(
    archive: &'m Archive<'a>,
    name: &str,
    is_input: impl Fn(&&Member<'a>) -> bool,
) -> Result<Vec<&'m Member<'a>>, Problem> {
    let has_stem = |member: &&Member<'_>| {
        member
            .name()
            .rsplit_once('.')
            .is_some_and(|(stem, _)| stem.eq_ignore_ascii_case(name))
    };
    let members: Vec<_> = match archive.member(name) {
        Some(member) => vec![member],
        None => archive
            .members()
            .iter()
            .filter(has_stem)
            .filter(is_input)
            .collect(),
    };
    if members.is_empty() {
        let message = format!(
            "the archive has no member `{}`",
            files::shown(name.as_ref())
        );
        return Err(files::problem(codes::CANNOT_READ, message)
            .with_help("`bytewright info` lists its members")
            .into());
    }
    Ok(members)
}
