//! What the client tells the server.

use crate::document::Document;
use crate::session::Session;
use crate::uri;
use lsp_server::Notification;
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidChangeWorkspaceFolders, DidCloseTextDocument,
    DidOpenTextDocument, DidSaveTextDocument, Initialized, Notification as Kind,
};
use lsp_types::request::RegisterCapability;
use lsp_types::{FileChangeType, Registration, RegistrationParams, WorkspaceFolder};
use serde_json::{from_value, json};

/// Those of other kinds are ignored, as the protocol asks.
pub(crate) fn handle(session: &mut Session<'_>, Notification { method, params }: Notification) {
    let handled = match method.as_str() {
        Initialized::METHOD => {
            watch_files(session);
            Ok(())
        }
        DidOpenTextDocument::METHOD => from_value(params).map(|it| open(session, it)),
        DidChangeTextDocument::METHOD => from_value(params).map(|it| change(session, it)),
        DidSaveTextDocument::METHOD => from_value(params).map(|it| save(session, it)),
        DidCloseTextDocument::METHOD => from_value(params).map(|it| close(session, it)),
        DidChangeWatchedFiles::METHOD => from_value(params).map(|it| touch(session, it)),
        DidChangeWorkspaceFolders::METHOD => from_value(params).map(|it| set_roots(session, it)),
        _ => Ok(()),
    };
    if let Err(error) = handled {
        session.client.log(format!("ignored `{method}`: {error}"));
    }
}

type Params<N> = <N as Kind>::Params;

/// Any file may matter, as a mod's scripts name its images and sounds.
fn watch_files(session: &Session<'_>) {
    if session.abilities.watches_files {
        let registrations = vec![Registration {
            id: "files".into(),
            method: DidChangeWatchedFiles::METHOD.into(),
            register_options: Some(json!({ "watchers": [{ "globPattern": "**/*" }] })),
        }];
        (session.client).request::<RegisterCapability>(RegistrationParams { registrations });
    }
}

fn open(session: &mut Session<'_>, params: Params<DidOpenTextDocument>) {
    let path = uri::to_path(&params.text_document.uri);
    session
        .workspace
        .open(path, Document::new(params.text_document));
}

fn change(session: &mut Session<'_>, params: Params<DidChangeTextDocument>) {
    let (path, encoding) = (
        uri::to_path(&params.text_document.uri),
        session.abilities.encoding,
    );
    session.workspace.edit(&path, |document| {
        document.version = params.text_document.version;
        for change in params.content_changes {
            document.apply(change, encoding);
        }
    });
    session.checker.wait_for_a_pause();
}

fn save(session: &mut Session<'_>, params: Params<DidSaveTextDocument>) {
    session
        .workspace
        .touch(&uri::to_path(&params.text_document.uri));
}

fn close(session: &mut Session<'_>, params: Params<DidCloseTextDocument>) {
    session
        .workspace
        .close(&uri::to_path(&params.text_document.uri));
}

fn touch(session: &mut Session<'_>, params: Params<DidChangeWatchedFiles>) {
    for event in params.changes {
        let path = uri::to_path(&event.uri);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // Of other files only the names count, and a running game writes to its logs all the time.
        let is_read =
            bytewright::by_extension(&name).is_some() || name == bytewright_project::FILE_NAME;
        if is_read || event.typ != FileChangeType::CHANGED {
            session.workspace.touch(&path);
        }
    }
}

fn set_roots(session: &mut Session<'_>, params: Params<DidChangeWorkspaceFolders>) {
    let paths = |folders: &[WorkspaceFolder]| {
        Vec::from_iter(folders.iter().map(|it| uri::to_path(&it.uri)))
    };
    let (added, removed) = (paths(&params.event.added), paths(&params.event.removed));
    session.workspace.change_roots(added, &removed);
}
