//! Sends messages, from any thread.

use lsp_server::{Message, Request, Response};
use lsp_types::notification::{LogMessage, Notification};
use lsp_types::{LogMessageParams, MessageType, request};
use serde::Serialize;
use serde_json::{Value, json};
use std::io::Write;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, PoisonError};

pub(crate) struct Client {
    output: Mutex<Box<dyn Write + Send>>,
    next_id: AtomicI32,
}

#[derive(Serialize)]
struct Envelope<T> {
    jsonrpc: &'static str,
    #[serde(flatten)]
    message: T,
}

#[derive(Serialize)]
struct Notice<P> {
    method: &'static str,
    params: P,
}

impl Client {
    pub(crate) fn new(output: impl Write + Send + 'static) -> Self {
        Self {
            output: Mutex::new(Box::new(output)),
            next_id: AtomicI32::new(1),
        }
    }

    pub(crate) fn respond(&self, response: Response) {
        self.send(Message::Response(response));
    }

    /// Answers a message that may have no id of the protocol's kinds.
    pub(crate) fn reject(&self, id: Value, code: i32, message: &str) {
        self.send(json!({ "id": id, "error": { "code": code, "message": message } }));
    }

    pub(crate) fn notify<N: Notification>(&self, params: &N::Params) {
        self.send(Notice {
            method: N::METHOD,
            params,
        });
    }

    /// Nothing depends on the answer.
    pub(crate) fn request<R: request::Request>(&self, params: R::Params) {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        self.send(Request::new(id.into(), R::METHOD.into(), params));
    }

    pub(crate) fn log(&self, message: String) {
        let typ = MessageType::WARNING;
        self.notify::<LogMessage>(&LogMessageParams { typ, message });
    }

    /// A client that is gone has closed the input too, which ends the session.
    fn send(&self, message: impl Serialize) {
        let Ok(body) = serde_json::to_string(&Envelope {
            jsonrpc: "2.0",
            message,
        }) else {
            return;
        };
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let mut output = self.output.lock().unwrap_or_else(PoisonError::into_inner);
        let _ = output
            .write_all(frame.as_bytes())
            .and_then(|()| output.flush());
    }
}
