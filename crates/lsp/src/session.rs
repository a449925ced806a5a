//! The life of a server: `initialize`, messages with checking between them, `shutdown` and `exit`.

use crate::capabilities::Abilities;
use crate::checker::Checker;
use crate::client::Client;
use crate::transport::{Inbox, Malformed};
use crate::workspace::Workspace;
use crate::{Disk, notifications, requests, uri};
use lsp_server::{ErrorCode, Message, Request, Response};
use serde_json::Value;
use std::path::PathBuf;

pub(crate) struct Session<'a> {
    pub(crate) client: &'a Client,
    pub(crate) abilities: Abilities,
    pub(crate) workspace: Workspace<'a>,
    pub(crate) checker: Checker<'a>,
}

enum State<'a> {
    Uninitialized,
    Serving(Box<Session<'a>>),
    ShutDown,
}

/// Returns whether the client shut the server down before it left.
pub(crate) fn run(disk: &dyn Disk, inbox: &Inbox, client: &Client) -> bool {
    let mut state = State::Uninitialized;
    loop {
        if let State::Serving(session) = &mut state {
            session.checker.work(&mut session.workspace, inbox);
        }
        match (inbox.recv(), &mut state) {
            (Err(_), _) => break,
            (Ok(Ok(Message::Notification(notice))), _) if notice.method == "exit" => break,
            (Ok(Ok(Message::Notification(notice))), State::Serving(session)) => {
                notifications::handle(session, notice);
            }
            (Ok(Ok(Message::Request(request))), _) => {
                client.respond(answer(request, &mut state, disk, client));
            }
            (Ok(Err(Malformed { id, code, message })), _) => {
                client.reject(id, code as i32, &message);
            }
            (Ok(Ok(_)), _) => {}
        }
    }
    matches!(state, State::ShutDown)
}

fn answer<'a>(
    request: Request,
    state: &mut State<'a>,
    disk: &'a dyn Disk,
    client: &'a Client,
) -> Response {
    let (code, reason) = match (request.method.as_str(), &mut *state) {
        ("initialize", State::Uninitialized) => {
            let abilities = Abilities::of(&request.params["capabilities"]);
            *state = State::Serving(Box::new(Session {
                client,
                abilities,
                workspace: Workspace::new(disk, roots(&request.params), abilities.encoding),
                checker: Checker::new(client, abilities),
            }));
            return Response::new_ok(request.id, abilities.offer());
        }
        (_, State::Uninitialized) => (ErrorCode::ServerNotInitialized, "send `initialize` first"),
        (_, State::ShutDown) => (ErrorCode::InvalidRequest, "the server has been shut down"),
        ("initialize", _) => (
            ErrorCode::InvalidRequest,
            "the server is initialized already",
        ),
        ("shutdown", _) => {
            *state = State::ShutDown;
            return Response::new_ok(request.id, ());
        }
        (_, State::Serving(session)) => {
            // A client expects the diagnostics of its edits before the answers that follow them.
            session.checker.check_edited(&mut session.workspace);
            return requests::answer(session, request);
        }
    };
    Response::new_err(request.id, code as i32, reason.into())
}

/// The folders of the workspace, in the newest of the three forms that the client gives.
fn roots(params: &Value) -> Vec<PathBuf> {
    let path_of = |uri: &Value| Some(uri::to_path(&uri.as_str()?.parse().ok()?));
    let folders = params["workspaceFolders"].as_array().into_iter().flatten();
    let roots = Vec::from_iter(folders.filter_map(|folder| path_of(&folder["uri"])));
    if !roots.is_empty() {
        return roots;
    }
    let oldest = || {
        params["rootPath"]
            .as_str()
            .map(|it| bytewright_project::resolved(it.as_ref()))
    };
    Vec::from_iter(path_of(&params["rootUri"]).or_else(oldest))
}
