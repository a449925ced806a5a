//! The files of the workspace, with the editor's unsaved texts laid over those on disk.

mod file;
mod groups;
mod mods;
mod servers;

pub(crate) use file::File;

use crate::document::Document;
use crate::lines::Encoding;
use crate::{Disk, Entry, Role, parallel};
use mods::Mods;
use servers::Servers;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::mem;
use std::path::{Path, PathBuf};

/// A file's path. As bytes it is compared many times faster than by its parts.
pub(crate) type Key = OsString;

pub(crate) struct Workspace<'a> {
    disk: &'a dyn Disk,
    roots: Vec<PathBuf>,
    encoding: Encoding,
    files: BTreeMap<Key, File>,
    mods: Mods,
    servers: Servers,
    /// Whether the disk may differ from `files`.
    is_stale: bool,
    changes: Changes,
}

/// What has happened since the last look, for whoever keeps the diagnostics current.
#[derive(Default)]
pub(crate) struct Changes {
    /// The documents that were opened or edited.
    pub(crate) edited: BTreeSet<Key>,
    /// The files that have changed in any way, or are gone.
    pub(crate) files: BTreeSet<Key>,
    /// The folders under which any file's diagnostics may differ, for the sake of those.
    pub(crate) folders: BTreeSet<PathBuf>,
    /// What is wrong with the project files, if they were read again.
    pub(crate) faults: Option<Vec<bytewright_project::Error>>,
}

impl<'a> Workspace<'a> {
    pub(crate) fn new(disk: &'a dyn Disk, roots: Vec<PathBuf>, encoding: Encoding) -> Self {
        Self {
            disk,
            roots,
            encoding,
            files: BTreeMap::new(),
            mods: Mods::default(),
            servers: Servers::default(),
            is_stale: true,
            changes: Changes::default(),
        }
    }

    pub(crate) fn file(&self, path: &Path) -> Option<&File> {
        self.files.get(path.as_os_str())
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &File> {
        self.files.values()
    }

    pub(crate) fn under(&self, folder: &Path) -> impl Iterator<Item = &File> + use<'_> {
        // It ends in a separator.
        let prefix = Key::from(folder.join(""));
        let files = self.files.range(prefix.clone()..);
        files
            .take_while(move |(key, _)| {
                key.as_encoded_bytes()
                    .starts_with(prefix.as_encoded_bytes())
            })
            .map(|(_, file)| file)
    }

    pub(crate) fn take_changes(&mut self) -> Changes {
        self.refresh();
        mem::take(&mut self.changes)
    }

    pub(crate) fn open(&mut self, path: PathBuf, document: Document) {
        let file = self.files.entry(path.clone().into()).or_insert_with(|| {
            let (path, folder) = (path.clone(), Default::default());
            let entry = Entry {
                path,
                stamp: None,
                role: Role::Found,
                folder,
            };
            File::new(entry, self.encoding)
        });
        // Outside the roots, a file is checked only while it is open.
        self.is_stale |= path.is_absolute() && !file.entry.folder.is_whole;
        file.document = Some(document);
        self.edit(&path, |_| {});
    }

    pub(crate) fn edit(&mut self, path: &Path, edit: impl FnOnce(&mut Document)) {
        if self
            .files
            .get_mut(path.as_os_str())
            .is_some_and(|file| file.edit(edit))
        {
            self.changes.edited.insert(path.into());
            self.take_in([path.into()].into());
        }
    }

    pub(crate) fn close(&mut self, path: &Path) {
        if let Some(file) = self.files.get_mut(path.as_os_str()) {
            file.document = None;
            self.take_in([path.into()].into());
            self.touch(path);
        }
    }

    /// Notes that a file or folder has changed on disk, even if its time and size do not show it.
    pub(crate) fn touch(&mut self, path: &Path) {
        if let Some(file) = self.files.get_mut(path.as_os_str()) {
            file.entry.stamp = None;
        }
        self.is_stale = true;
    }

    pub(crate) fn change_roots(&mut self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        self.roots.retain(|root| !removed.contains(root));
        self.roots.extend(added);
        self.is_stale = true;
    }

    /// Catches up with the disk, reading only the files that have changed.
    fn refresh(&mut self) {
        if !mem::take(&mut self.is_stale) {
            return;
        }
        let mut old = mem::take(&mut self.files);
        let is_untitled =
            |_: &Key, file: &mut File| file.entry.path.is_relative() && file.is_open();
        self.files.extend(old.extract_if(.., is_untitled));
        let open = old.values().filter(|file| file.is_open());
        let open = Vec::from_iter(open.map(|file| file.entry.path.as_path()));
        let survey = self.disk.survey(&self.roots, &open);

        let mut changed = BTreeSet::new();
        for entry in survey.entries {
            let path = Key::from(&entry.path);
            if self.files.contains_key(&path) {
                continue;
            }
            let file = match old.remove(&path) {
                Some(file) if file.entry == entry => file,
                earlier => {
                    changed.insert(path.clone());
                    File::new(entry, self.encoding).after(earlier)
                }
            };
            self.files.insert(path, file);
        }
        let unread = self.files.values_mut().filter(|file| file.is_unread());
        parallel::for_each(unread, changed.len(), |file| file.read(self.disk));

        // A new server needs the files that have not changed, too.
        for top in self.servers.provide(self.files.values()) {
            changed.extend(self.under(&top).map(|file| Key::from(&file.entry.path)));
        }
        let gone = Vec::from_iter(old.values());
        self.changes.folders.extend(self.mods.update(&gone));
        self.changes.folders.extend(self.servers.remove(&gone));
        self.changes.files.extend(old.into_keys());
        self.changes.faults = Some(survey.faults);
        self.take_in(changed);
    }

    fn take_in(&mut self, mut changed: BTreeSet<Key>) {
        let files = Vec::from_iter(changed.iter().map(|path| &self.files[path]));
        self.changes.folders.extend(self.mods.update(&files));
        self.changes.folders.extend(self.servers.update(&files));
        self.changes.files.append(&mut changed);
    }
}
