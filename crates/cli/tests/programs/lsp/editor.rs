//! A client of the language server.

use crate::sandbox::Sandbox;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Editor<'a> {
    sandbox: &'a Sandbox,
    server: Child,
    inbox: Receiver<Value>,
    /// The diagnostics of each file, by its name in the sandbox.
    pub(super) shown: BTreeMap<String, Vec<Value>>,
    /// The server's other requests and notifications.
    pub(super) heard: Vec<Value>,
}

impl<'a> Editor<'a> {
    pub(super) fn uninitialized(sandbox: &'a Sandbox) -> Self {
        let mut command = sandbox.command("bytewright lsp");
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, inbox) = mpsc::channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() + output.read_line(&mut header).unwrap()
                > 0
            {
                let length = header.strip_prefix("Content-Length: ").unwrap().trim();
                let mut body = vec![0; length.parse().unwrap()];
                output.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        let (shown, heard) = Default::default();
        Self {
            sandbox,
            server,
            inbox,
            shown,
            heard,
        }
    }

    /// Has the sandbox as its workspace, and declares no capabilities.
    pub(super) fn plain(sandbox: &'a Sandbox) -> Self {
        Self::new(sandbox, &[""], json!({}))
    }

    pub(super) fn new(sandbox: &'a Sandbox, roots: &[&str], capabilities: Value) -> Self {
        let mut editor = Self::uninitialized(sandbox);
        let folders = Vec::from_iter(roots.iter().map(|root| editor.folder(root)));
        editor.ask(
            "initialize",
            json!({ "capabilities": capabilities, "workspaceFolders": folders }),
        );
        editor.notify("initialized", json!({}));
        editor
    }

    pub(super) fn folder(&self, name: &str) -> Value {
        json!({ "uri": self.uri(name), "name": name })
    }

    /// A name with a colon is a URI already.
    pub(super) fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            return name.into();
        }
        let path = self.sandbox.path(name).to_str().unwrap().replace('\\', "/");
        let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        format!(
            "file:///{}",
            String::from_iter(path.trim_start_matches('/').bytes().map(escape))
        )
    }

    pub(super) fn name_of(&self, uri: &str) -> String {
        uri.strip_prefix(&self.uri("")).unwrap_or(uri).into()
    }

    pub(super) fn write(&mut self, bytes: &[u8]) {
        self.server
            .stdin
            .as_ref()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    pub(super) fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    /// Takes one message, and returns it if it is a response.
    #[track_caller]
    fn receive(&mut self) -> Option<Value> {
        let Ok(message) = self.inbox.recv_timeout(PATIENCE) else {
            panic!("the server has no more to say; it shows {:#?}", self.shown);
        };
        assert_eq!(message["jsonrpc"], "2.0");
        match message["method"].as_str() {
            None => return Some(message),
            Some("textDocument/publishDiagnostics") => {
                let (uri, found) = (&message["params"]["uri"], &message["params"]["diagnostics"]);
                let name = self.name_of(uri.as_str().unwrap());
                self.shown.insert(name, found.as_array().unwrap().clone());
            }
            Some(_) => self.heard.push(message),
        }
        None
    }

    #[track_caller]
    pub(super) fn response(&mut self) -> Value {
        loop {
            if let Some(response) = self.receive() {
                return response;
            }
        }
    }

    #[track_caller]
    pub(super) fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }));
        let response = self.response();
        assert_eq!(response["id"], method);
        response
    }

    /// The result of a request that must succeed.
    #[track_caller]
    pub(super) fn ask(&mut self, method: &str, params: Value) -> Value {
        let response = self.request(method, params);
        response
            .get("result")
            .unwrap_or_else(|| panic!("{response}"))
            .clone()
    }

    #[track_caller]
    pub(super) fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            assert_eq!(self.receive(), None);
        }
    }

    /// Waits until a file shows diagnostics with just these codes.
    #[track_caller]
    pub(super) fn expect(&mut self, name: &str, codes: &[&str]) -> Vec<Value> {
        let has_codes = |found: &Vec<Value>| found.iter().map(|it| &it["code"]).eq(codes);
        self.wait_until(|editor| editor.shown.get(name).is_some_and(has_codes));
        self.shown[name].clone()
    }

    pub(super) fn open(&mut self, name: &str, text: &str) {
        self.open_as(name, "", text);
    }

    pub(super) fn open_as(&mut self, name: &str, language: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(name), "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub(super) fn change(&mut self, name: &str, changes: Value) {
        let document = json!({ "uri": self.uri(name), "version": 2 });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    pub(super) fn document(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    /// Parameters that serve every request about a place.
    pub(super) fn at(&self, name: &str, line: u32, character: u32) -> Value {
        let position = json!({ "line": line, "character": character });
        json!({
            "textDocument": { "uri": self.uri(name) },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false },
            "options": { "tabSize": 8, "insertSpaces": false },
        })
    }

    #[track_caller]
    pub(super) fn ask_at(&mut self, method: &str, name: &str, line: u32, character: u32) -> Value {
        self.ask(
            &format!("textDocument/{method}"),
            self.at(name, line, character),
        )
    }

    /// Closes the server's input, and returns its exit status.
    pub(super) fn leave(mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let _ = self.server.wait();
    }
}

pub(super) fn range([line, column, end_line, end_column]: [u32; 4]) -> Value {
    json!({
        "start": { "line": line, "character": column },
        "end": { "line": end_line, "character": end_column },
    })
}

/// `LINE:COLUMN`, from 0, of the start of a diagnostic, location or edit.
pub(super) fn start(item: &Value) -> String {
    let start = &item["range"]["start"];
    format!("{}:{}", start["line"], start["character"])
}

/// An ASCII text after edits, which are in its order.
pub(super) fn edited(text: &str, edits: &Value) -> String {
    let offset = |position: &Value| {
        let lines = text
            .split_inclusive('\n')
            .take(position["line"].as_u64().unwrap() as usize);
        lines.map(str::len).sum::<usize>() + position["character"].as_u64().unwrap() as usize
    };
    let mut new = text.to_owned();
    for edit in edits.as_array().unwrap().iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        new.replace_range(range, edit["newText"].as_str().unwrap());
    }
    new
}
