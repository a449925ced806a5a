//! Keeps the client's diagnostics current, in the time between messages: first those of the
//! document being edited, then those of the other open ones, then all others.

use crate::capabilities::Abilities;
use crate::client::Client;
use crate::transport::Inbox;
use crate::workspace::{File, Key, Workspace};
use crate::{diagnostics, parallel, uri};
use crossbeam_channel::Select;
use lsp_types::notification::{Progress, PublishDiagnostics};
use lsp_types::request::WorkDoneProgressCreate;
use lsp_types::{
    Diagnostic, ProgressParams, ProgressParamsValue, ProgressToken, PublishDiagnosticsParams, Uri,
    WorkDoneProgress, WorkDoneProgressBegin, WorkDoneProgressCreateParams,
};
use std::collections::{BTreeSet, HashMap};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{iter, mem};

/// Closed files wait until the user has not typed for this long.
const PAUSE: Duration = Duration::from_millis(150);

pub(crate) struct Checker<'a> {
    client: &'a Client,
    abilities: Abilities,
    pending: BTreeSet<Key>,
    /// Their files become pending only after the pause, as there may be thousands.
    pending_folders: BTreeSet<PathBuf>,
    resumes: Instant,
    /// What the client shows, for each file that has any.
    shown: Mutex<HashMap<PathBuf, (Uri, Vec<Diagnostic>)>>,
    faulty_projects: Vec<PathBuf>,
    opening: Opening,
}

/// The first check of the whole workspace, which the client may show as progress.
#[derive(PartialEq)]
enum Opening {
    Ahead,
    Running,
    Over,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(client: &'a Client, abilities: Abilities) -> Self {
        Self {
            client,
            abilities,
            pending: BTreeSet::new(),
            pending_folders: BTreeSet::new(),
            resumes: Instant::now(),
            shown: Mutex::default(),
            faulty_projects: Vec::new(),
            opening: if abilities.shows_progress {
                Opening::Ahead
            } else {
                Opening::Over
            },
        }
    }

    pub(crate) fn wait_for_a_pause(&mut self) {
        self.resumes = Instant::now() + PAUSE;
    }

    /// Works until all is done or a message waits.
    pub(crate) fn work(&mut self, workspace: &mut Workspace<'_>, inbox: &Inbox) {
        if !inbox.is_empty() {
            return;
        }
        self.begin_progress();
        self.check_edited(workspace);
        let open = workspace.files().filter(|file| file.is_open());
        for path in open.map(|file| &file.entry.path) {
            if inbox.is_empty() && self.pending.remove(path.as_os_str()) {
                self.check(workspace, path, false);
            }
        }
        let mut arrival = Select::new();
        arrival.recv(inbox);
        if !self.is_done() && arrival.ready_deadline(self.resumes).is_err() {
            let mut pending = mem::take(&mut self.pending);
            for folder in mem::take(&mut self.pending_folders) {
                pending.extend(
                    workspace
                        .under(&folder)
                        .map(|file| Key::from(&file.entry.path)),
                );
            }
            let count = pending.len();
            let paths = iter::from_fn(|| inbox.is_empty().then(|| pending.pop_first())?);
            parallel::for_each(paths, count, |path| {
                self.check(workspace, path.as_ref(), false)
            });
            self.pending = pending;
        }
        self.end_progress();
    }

    /// Takes note of all changes, and checks the documents that were opened or edited.
    pub(crate) fn check_edited(&mut self, workspace: &mut Workspace<'_>) {
        let changes = workspace.take_changes();
        let open = workspace
            .files()
            .filter(|file| file.is_open())
            .map(|file| &file.entry.path);
        let affected = open.filter(|path| changes.folders.iter().any(|it| path.starts_with(it)));
        self.pending
            .extend(affected.map(Key::from).chain(changes.files));
        self.pending_folders.extend(changes.folders);
        for path in &changes.edited {
            self.pending.remove(path);
            self.check(workspace, path.as_ref(), true);
        }
        if let Some(faults) = changes.faults {
            let paths = faults.iter().map(|fault| fault.path.clone()).collect();
            for path in mem::replace(&mut self.faulty_projects, paths) {
                if !self.faulty_projects.contains(&path) {
                    self.publish(&path, None, Vec::new(), false);
                }
            }
            for fault in &faults {
                self.publish(
                    &fault.path,
                    None,
                    vec![diagnostics::of_project(fault)],
                    false,
                );
            }
        }
    }

    fn check(&self, workspace: &Workspace<'_>, path: &Path, is_awaited: bool) {
        if path.ends_with(bytewright_project::FILE_NAME) {
            return;
        }
        let file = workspace.file(path);
        let found = |file| diagnostics::of_report(file, &workspace.check(file), self.abilities);
        match panic::catch_unwind(AssertUnwindSafe(|| file.map(found))) {
            Ok(found) => self.publish(path, file, found.unwrap_or_default(), is_awaited),
            Err(_) => {
                (self.client).log(format!("an internal error in checking {}", path.display()))
            }
        }
    }

    /// Unless they are awaited, diagnostics are sent only if the client shows others.
    fn publish(&self, path: &Path, file: Option<&File>, found: Vec<Diagnostic>, is_awaited: bool) {
        let shown = || self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        let (old_uri, old) = shown().remove(path).unzip();
        let is_news = is_awaited || old.unwrap_or_default() != found;
        if !is_news && found.is_empty() {
            return;
        }
        let spelt = file
            .filter(|file| file.is_open())
            .and_then(File::uri)
            .or(old_uri);
        let Some(uri) = spelt.or_else(|| uri::of_path(path)) else {
            return;
        };
        let params = PublishDiagnosticsParams::new(uri, found, file.and_then(File::version));
        if is_news {
            self.client.notify::<PublishDiagnostics>(&params);
        }
        if !params.diagnostics.is_empty() {
            shown().insert(path.to_owned(), (params.uri, params.diagnostics));
        }
    }

    fn is_done(&self) -> bool {
        self.pending.is_empty() && self.pending_folders.is_empty()
    }

    fn begin_progress(&mut self) {
        if self.opening == Opening::Ahead {
            self.opening = Opening::Running;
            let params = WorkDoneProgressCreateParams { token: token() };
            self.client.request::<WorkDoneProgressCreate>(params);
            self.progress(WorkDoneProgress::Begin(WorkDoneProgressBegin {
                title: "Checking the workspace".into(),
                ..Default::default()
            }));
        }
    }

    fn end_progress(&mut self) {
        if self.opening == Opening::Running && self.is_done() {
            self.opening = Opening::Over;
            self.progress(WorkDoneProgress::End(Default::default()));
        }
    }

    fn progress(&self, step: WorkDoneProgress) {
        let value = ProgressParamsValue::WorkDone(step);
        self.client.notify::<Progress>(&ProgressParams {
            token: token(),
            value,
        });
    }
}

fn token() -> ProgressToken {
    ProgressToken::String("bytewright/opening".into())
}
