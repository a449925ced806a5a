//! The file system, as the language server sees it: what `check` would read, and with what settings.

use super::folder::belongs_to_mod;
use super::neighbours::NAMED_SCRIPTS;
use super::server::{Expectation, Position};
use crate::files::{self, Problem};
use bytewright::{Format, Kind};
use bytewright_lsp::{Disk, Entry, Folder, Role, Stamp, Survey};
use bytewright_project::{FILE_NAME, Project};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

pub(crate) struct FileSystem;

impl Disk for FileSystem {
    fn survey(&self, roots: &[PathBuf], open: &[&Path]) -> Survey {
        let mut surveyor = Surveyor {
            open,
            ..Surveyor::default()
        };
        // An outer root comes first, so that the files of an inner one count as its own.
        let mut roots = Vec::from_iter(roots);
        roots.sort();
        roots.into_iter().for_each(|root| surveyor.add_tree(root));
        open.iter().for_each(|path| surveyor.add_open(path));
        surveyor.add_named_scripts();
        surveyor.survey
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, Problem> {
        files::read(path)
    }
}

#[derive(Default)]
struct Surveyor<'a> {
    open: &'a [&'a Path],
    survey: Survey,
    folders: FxHashMap<PathBuf, (Arc<Folder>, Position)>,
}

impl Surveyor<'_> {
    fn add_tree(&mut self, root: &Path) {
        let mut walk = WalkDir::new(root).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            let Some(entry) = entry.ok().filter(|it| it.file_type().is_dir()) else {
                continue;
            };
            match self.position_of(&entry) {
                Some(position) => self.add_folder(entry.path(), position, top_of(root), true),
                None => walk.skip_current_dir(),
            }
        }
    }

    /// Gives `None` for a folder that is not to be entered.
    fn position_of(&self, entry: &DirEntry) -> Option<Position> {
        let path = entry.path();
        let position = match entry.depth() {
            _ if self.folders.contains_key(path) => return None,
            0 => Position::of(path),
            _ if entry.file_name().as_encoded_bytes().starts_with(b".") => return None,
            _ => {
                let (parent, position) = self.folders.get(path.parent()?)?;
                (!parent.project.excludes(path)).then(|| position.of_child(path))?
            }
        };
        (!position.holds_no_scripts()).then_some(position)
    }

    /// An open file counts whatever its name is, and even before it is saved.
    fn add_open(&mut self, path: &Path) {
        let parent = path.parent().unwrap_or(path);
        if !self.folders.contains_key(parent) {
            self.add_folder(parent, Position::as_found(parent), top_of(parent), false);
        }
        let (folder, position) = self.folders[parent].clone();
        self.add_file(path.to_owned(), &folder, &position);
    }

    /// Adds the scripts that those listed so far can reach by name.
    fn add_named_scripts(&mut self) {
        let tops = self.folders.values().map(|(folder, position)| {
            (
                position.top().unwrap_or(top_of(&folder.path)).to_owned(),
                folder.server.clone(),
            )
        });
        for (top, server) in BTreeSet::from_iter(tops) {
            for path in NAMED_SCRIPTS.map(|name| top.join(name)) {
                if !self.folders.contains_key(&path) && path.is_dir() {
                    self.add_folder(&path, Position::of(&path), &server, false);
                }
            }
        }
    }

    /// Unless it lies in a Graal server, its GS2 files belong with the others under `top`.
    fn add_folder(&mut self, path: &Path, position: Position, top: &Path, is_whole: bool) {
        let entries = files::entries(path).filter(|it| it.file_type().is_ok_and(|it| !it.is_dir()));
        let mut paths = Vec::from_iter(entries.map(|entry| path.join(entry.file_name())));
        paths.sort_unstable_by(|first, second| first.as_os_str().cmp(second.as_os_str()));
        let (project, project_stamp) = self.project_of(path);
        let names = || {
            paths
                .iter()
                .map(|path| files::name_of(path).into_owned())
                .collect()
        };
        let folder = Arc::new(Folder {
            path: path.to_owned(),
            project,
            project_stamp,
            server: position.top().unwrap_or(top).to_owned(),
            gs2_default: position.gs2_default().unwrap_or_default(),
            mod_members: paths.iter().any(|path| is_of_mod(path)).then(names),
            is_whole,
        });
        let has_named_scripts = top_of(path) != path;
        for path in paths {
            let is_wanted = named_as(&path).is_some_and(|named_as| match named_as {
                (_, Kind::Archive) => false,
                (Format::Gs2, Kind::Source) if has_named_scripts => true,
                _ => belongs_to_mod(named_as) || (is_whole && !folder.project.excludes(&path)),
            });
            if is_wanted {
                self.add_file(path, &folder, &position);
            }
        }
        self.folders.insert(path.to_owned(), (folder, position));
    }

    fn add_file(&mut self, path: PathBuf, folder: &Arc<Folder>, position: &Position) {
        let is_open = self.open.contains(&path.as_path());
        let stamp = stamp_of(&path);
        let expectation = match named_as(&path) {
            Some((Format::Gs2, Kind::Source)) => position.expects(&files::name_of(&path)),
            _ => Expectation::Either,
        };
        let role = match expectation {
            _ if !(folder.is_whole || is_open) || folder.project.excludes(&path) => Role::Neighbour,
            Expectation::NoScript => Role::Neighbour,
            Expectation::Script => Role::Script,
            Expectation::Either => Role::Found,
        };
        if is_open || (stamp.is_some() && expectation != Expectation::NoScript) {
            let folder = folder.clone();
            self.survey.entries.push(Entry {
                path,
                stamp,
                role,
                folder,
            });
        }
    }

    fn project_of(&mut self, path: &Path) -> (Arc<Project>, Option<Stamp>) {
        for above in path.ancestors() {
            if let Some((folder, _)) = self.folders.get(above) {
                return (folder.project.clone(), folder.project_stamp);
            }
            let stamp = stamp_of(&above.join(FILE_NAME));
            match Project::in_folder(above) {
                Some(Ok(project)) => return (project.into(), stamp),
                Some(Err(fault)) => {
                    self.survey.faults.push(fault);
                    break;
                }
                None => {}
            }
        }
        Default::default()
    }
}

/// A folder of scripts that go by name belongs with the folders beside it.
fn top_of(folder: &Path) -> &Path {
    let is_named = NAMED_SCRIPTS.iter().any(|name| folder.ends_with(name));
    folder.parent().filter(|_| is_named).unwrap_or(folder)
}

/// macOS leaves a `._NAME` beside each file on foreign disks.
fn named_as(path: &Path) -> Option<(Format, Kind)> {
    let name = files::name_of(path);
    bytewright::by_extension(&name).filter(|_| !name.starts_with("._"))
}

fn is_of_mod(path: &Path) -> bool {
    named_as(path).is_some_and(belongs_to_mod)
}

fn stamp_of(path: &Path) -> Option<Stamp> {
    fs::metadata(path)
        .ok()
        .filter(|it| it.is_file())
        .map(Stamp::from)
}
