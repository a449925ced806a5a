//! What the client asks.

mod assistance;
mod edits;
mod navigation;
mod question;
mod symbols;

use crate::session::Session;
use crate::uri;
use crate::workspace::File;
use lsp_server::{ErrorCode, Request, Response};
use lsp_types::TextDocumentIdentifier;
use lsp_types::request::{self as kinds, Request as Kind};
use serde_json::Value;
use std::panic::{self, AssertUnwindSafe};

/// The answer to a request of the kind `R`, or why it is refused.
type Answer<R> = Result<<R as Kind>::Result, String>;

type Params<R> = <R as Kind>::Params;

pub(crate) fn answer(session: &Session<'_>, Request { id, method, params }: Request) -> Response {
    let answer = || dispatch(session, &method, params);
    let failure = |_| {
        Err((
            ErrorCode::InternalError,
            format!("an internal error in `{method}`"),
        ))
    };
    match panic::catch_unwind(AssertUnwindSafe(answer)).unwrap_or_else(failure) {
        Ok(result) => Response {
            id,
            response_result: Ok(result),
        },
        Err((code, message)) => Response::new_err(id, code as i32, message),
    }
}

fn dispatch(
    session: &Session<'_>,
    method: &str,
    params: Value,
) -> Result<Value, (ErrorCode, String)> {
    macro_rules! handlers {
        ($($kind:ident => $handler:path,)*) => {
            match method {
                $(kinds::$kind::METHOD => call::<kinds::$kind>($handler, session, params),)*
                _ => Err((ErrorCode::MethodNotFound, format!("unknown method `{method}`"))),
            }
        };
    }
    handlers! {
        CodeActionRequest => edits::fixes,
        Formatting => edits::format,
        GotoDefinition => navigation::definitions,
        References => navigation::references,
        PrepareRenameRequest => navigation::prepare_rename,
        Rename => navigation::rename,
        Completion => assistance::completions,
        HoverRequest => assistance::hover,
        SignatureHelpRequest => assistance::signature,
        DocumentSymbolRequest => symbols::of_document,
        WorkspaceSymbolRequest => symbols::of_workspace,
    }
}

fn call<R: Kind>(
    handler: fn(&Session<'_>, R::Params) -> Answer<R>,
    session: &Session<'_>,
    params: Value,
) -> Result<Value, (ErrorCode, String)> {
    let params = serde_json::from_value(params).map_err(|error| {
        (
            ErrorCode::InvalidParams,
            format!("wrong parameters: {error}"),
        )
    })?;
    let result = handler(session, params).map_err(|reason| (ErrorCode::RequestFailed, reason))?;
    serde_json::to_value(result).map_err(|error| (ErrorCode::InternalError, error.to_string()))
}

impl Session<'_> {
    fn file(&self, document: &TextDocumentIdentifier) -> Option<&File> {
        self.workspace.file(&uri::to_path(&document.uri))
    }
}
