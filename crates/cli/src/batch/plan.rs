//! Turns the paths on the command line into a list of files to work on.

use super::destination::{Destination, output_path};
use super::folder::Folder;
use super::{Content, Root};
use crate::codes;
use crate::files::{self, Artifact, Problem};
use bytewright::{Archive, Diagnostic, Format, Input, Kind, Member};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// What to look for, and where its results go.
pub(super) struct Request<'a> {
    pub(super) kinds: &'a [Kind],
    pub(super) format: Option<Format>,
    pub(super) defines: Option<&'a [u8]>,
    pub(super) whole_archives: bool,
    pub(super) destination: &'a Destination<'a>,
}

pub(super) struct Plan<'a> {
    pub(super) jobs: Vec<Job<'a>>,
    pub(super) folders: Vec<Folder<'a>>,
    /// The folders of the files that were named one by one, so that each mod is read once.
    parents: FxHashMap<Option<&'a Path>, usize>,
    request: &'a Request<'a>,
}

pub(super) struct Job<'a> {
    pub(super) path: PathBuf,
    /// An index into the plan's folders.
    pub(super) folder: usize,
    /// Whether it was found in a folder, and so may be passed over if it is no script.
    pub(super) is_found: bool,
    source: Source<'a>,
}

enum Source<'a> {
    File,
    Memory(&'a [u8]),
    Member(Member<'a>),
    Failed(Problem),
}

impl<'a> Plan<'a> {
    pub(super) fn new(roots: &'a [Root<'a>], request: &'a Request<'a>) -> Self {
        let mut plan = Self {
            jobs: Vec::new(),
            folders: Vec::new(),
            parents: FxHashMap::default(),
            request,
        };
        for root in roots {
            let before = plan.jobs.len();
            match &root.content {
                Content::Folder => plan.add_tree(root.path),
                Content::File => plan.add_named(root.path, root.path.parent(), Source::File),
                Content::Stream(bytes) => plan.add_named(root.path, None, Source::Memory(bytes)),
                Content::Archive {
                    path,
                    bytes,
                    member,
                } => plan.add_archive(path, bytes, *member),
                Content::Unreadable(problem) => plan.add_failure(root.path, (**problem).clone()),
            }
            if plan.jobs.len() == before {
                plan.add_failure(root.path, request.nothing_in(root.path));
            }
        }
        if roots.len() > 1 {
            // A file may be named as well as found in a folder.
            let mut seen = rustc_hash::FxHashSet::default();
            plan.jobs.retain(|job| {
                matches!(job.source, Source::Failed(_))
                    || seen.insert(job.path.strip_prefix(".").unwrap_or(&job.path).to_owned())
            });
        }
        plan
    }

    pub(super) fn folder_of(&self, job: &Job<'_>) -> &Folder<'a> {
        &self.folders[job.folder]
    }

    pub(super) fn output_of(&self, job: &Job<'_>, artifact: &Artifact) -> PathBuf {
        match self.request.destination {
            Destination::File(path) if artifact.npc.is_none() => path.to_path_buf(),
            _ => output_path(&self.folder_of(job).output, &job.path, artifact),
        }
    }

    fn add_tree(&mut self, root: &Path) {
        let first_job = self.jobs.len();
        let mut walk = WalkDir::new(root).follow_links(true).into_iter();
        // The folders that lead to the current entry, by depth.
        let mut open: Vec<usize> = Vec::new();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.add_walk_error(root, &error);
                    continue;
                }
            };
            open.truncate(entry.depth());
            match (open.last(), entry.file_type().is_dir()) {
                (Some(_), true) if entry.file_name().as_encoded_bytes().starts_with(b".") => {
                    walk.skip_current_dir()
                }
                (Some(&folder), false) => self.add_found(entry, folder),
                (parent, _) => {
                    let output = match parent {
                        Some(&parent) => self.folders[parent].output.join(entry.file_name()),
                        None => self.request.output_for(root),
                    };
                    open.push(self.folders.len());
                    self.folders
                        .push(Folder::whole(output, self.request.defines));
                }
            }
        }
        self.jobs[first_job..]
            .sort_unstable_by(|first, second| first.path.as_os_str().cmp(second.path.as_os_str()));
    }

    fn add_found(&mut self, entry: DirEntry, folder: usize) {
        let path = entry.path();
        let Some(named_as) = bytewright::by_extension(&files::text_of(path)) else {
            return;
        };
        // macOS leaves a `._NAME` beside each file on foreign disks.
        if !entry.file_type().is_file() || files::last_part(path).starts_with(b"._") {
            return;
        }
        self.folders[folder].add_file(path, named_as);
        if self.request.reads(named_as) {
            self.jobs.push(Job {
                path: entry.into_path(),
                folder,
                is_found: true,
                source: Source::File,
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
        let folder = self.folders.len();
        let as_mod = self.request.defines.map_or_else(
            || archive.to_mod(),
            |defines| archive.to_mod_with_defines(defines),
        );
        self.folders
            .push(Folder::of_archive(as_mod, self.request.output_for(path)));

        let is_input = |member: &&Member<'_>| {
            self.request.wants(member.name()) && !member.name().ends_with(".TXT")
        };
        let chosen = match wanted {
            None => Ok(archive.members().iter().filter(is_input).collect()),
            Some(name) => select_members(&archive, name, is_input),
        };
        match chosen {
            Ok(members) => self.jobs.extend(members.into_iter().map(|member| Job {
                path: path.join(member.name()),
                folder,
                is_found: false,
                source: Source::Member(member.clone()),
            })),
            Err(problem) => self.add_failure(path, *problem),
        }
    }

    fn add_named(&mut self, path: &Path, parent: Option<&'a Path>, source: Source<'a>) {
        let folder = *self.parents.entry(parent).or_insert_with(|| {
            let output = self.request.output_for(parent.unwrap_or(Path::new("")));
            self.folders
                .push(Folder::of_named_files(parent, output, self.request.defines));
            self.folders.len() - 1
        });
        self.jobs.push(Job {
            path: path.to_owned(),
            folder,
            is_found: false,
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

impl Request<'_> {
    fn wants(&self, name: &str) -> bool {
        bytewright::by_extension(name).is_some_and(|named_as| self.reads(named_as))
    }

    fn reads(&self, (format, kind): (Format, Kind)) -> bool {
        self.kinds.contains(&kind) && self.format.is_none_or(|wanted| wanted == format)
    }

    fn output_for(&self, input_folder: &Path) -> PathBuf {
        match self.destination {
            // A level has an output for each NPC, so even as the only input it needs a folder.
            Destination::Folder(path) | Destination::File(path) => path.to_path_buf(),
            _ => input_folder.to_owned(),
        }
    }

    fn nothing_in(&self, path: &Path) -> Diagnostic {
        let kinds: Vec<_> = self
            .kinds
            .iter()
            .filter(|&&kind| kind != Kind::Defines)
            .map(|kind| kind.name())
            .collect();
        files::problem(
            codes::NO_INPUT,
            format!(
                "found no {} in `{}`",
                kinds.join(" or "),
                files::shown(path)
            ),
        )
        .with_help("an archive, or a file with an unusual extension, is read only when it is named")
    }
}

impl Job<'_> {
    pub(super) fn name(&self) -> Cow<'_, str> {
        let name = files::text_of(self.path.file_name().unwrap_or_default());
        // A pipe's name is no script's name.
        if matches!(self.source, Source::Memory(_)) && bytewright::by_extension(&name).is_none() {
            "".into()
        } else {
            name
        }
    }

    pub(super) fn read<'s>(
        &'s self,
        name: &str,
        folder: &'s Folder<'_>,
    ) -> Result<Cow<'s, [u8]>, Problem> {
        match &self.source {
            Source::File => {
                // The mod has read its scripts already, to learn their functions.
                let is_script_of_mod = folder.is_mod()
                    && bytewright::by_extension(name)
                        .is_some_and(|(_, kind)| kind != Kind::Defines);
                match is_script_of_mod
                    .then(|| folder.as_mod().file(name))
                    .flatten()
                {
                    Some(bytes) => Ok(bytes.into()),
                    None => files::read(&self.path).map(Cow::Owned),
                }
            }
            Source::Memory(bytes) => Ok(Cow::Borrowed(bytes)),
            Source::Member(member) => Ok(member.contents().into()),
            Source::Failed(problem) => Err(problem.clone()),
        }
    }
}
