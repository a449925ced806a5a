//! What the library needs to check a GS2 file: the others of its Graal server.

use super::File;
use crate::{Folder, parallel};
use bytewright::{Format, Input, Kind, Server, Survey};
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// A server's top folder, and the names that a project adds to its engine.
type Key = (PathBuf, Vec<String>);

/// A server is dear to make, so its files are replaced one by one.
#[derive(Default)]
pub(super) struct Servers(BTreeMap<Key, Server>);

impl Servers {
    /// Keeps just the servers that the files need, and returns the tops of those that are new.
    pub(super) fn provide<'a>(&mut self, files: impl Iterator<Item = &'a File>) -> Vec<PathBuf> {
        let mut folders = Vec::from_iter(
            files
                .filter(|it| top_of(it).is_some())
                .map(|it| &*it.entry.folder),
        );
        folders.dedup_by(|first, second| std::ptr::eq(*first, *second));
        let needed = BTreeSet::from_iter(folders.into_iter().map(key));
        self.0.retain(|key, _| needed.contains(key));
        let mut new = Vec::new();
        for key in needed {
            self.0.entry(key).or_insert_with_key(|(top, engine_names)| {
                let mut server = Server::default();
                engine_names
                    .iter()
                    .for_each(|name| server.add_engine_name(name));
                new.push(top.clone());
                server
            });
        }
        new
    }

    /// Takes in files, and returns the tops of the servers whose other files may now read otherwise.
    pub(super) fn update(&mut self, changed: &[&File]) -> BTreeSet<PathBuf> {
        let shared = Mutex::new((self, BTreeSet::new()));
        parallel::for_each(changed.iter(), changed.len(), |file| {
            // A fault in the survey comes up again in the check of the file, which reports it.
            let survey = panic::catch_unwind(AssertUnwindSafe(|| survey(file))).unwrap_or_default();
            let (servers, tops) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            servers.replace(file, survey, tops);
        });
        shared
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .1
    }

    /// As [`Self::update`], for files that are gone.
    pub(super) fn remove(&mut self, gone: &[&File]) -> BTreeSet<PathBuf> {
        let mut tops = BTreeSet::new();
        gone.iter()
            .for_each(|file| self.replace(file, None, &mut tops));
        tops
    }

    fn replace(&mut self, file: &File, survey: Option<Survey>, tops: &mut BTreeSet<PathBuf>) {
        let own_top = top_of(file);
        for ((top, _), server) in &mut self.0 {
            let is_news = match survey.as_ref().filter(|_| own_top == Some(top)) {
                Some(survey) => server.insert_survey(survey.clone()),
                None => server.remove(&file.entry.path.to_string_lossy()),
            };
            if is_news && !tops.contains(top) {
                tops.insert(top.clone());
            }
        }
    }

    pub(super) fn get(&self, folder: &Folder) -> Option<&Server> {
        self.0.get(&key(folder))
    }
}

fn key(folder: &Folder) -> Key {
    (folder.server.clone(), folder.project.engine_names.clone())
}

fn top_of(file: &File) -> Option<&Path> {
    let (format, top) = file.group()?;
    (format == Format::Gs2).then_some(top)
}

fn survey(file: &File) -> Option<Survey> {
    top_of(file).filter(|_| file.problem().is_none())?;
    let path = file.entry.path.to_string_lossy();
    let input = Input::new(&path, file.bytes());
    let is_class = file.entry.folder.path.ends_with("scripts");
    (input.kind() == Kind::Source || is_class).then(|| Survey::of(input))
}
