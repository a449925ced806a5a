//! A language server, driven as an editor would drive it.

use anyhow::{Context, Result, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::{BufReader, BufWriter};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

pub(super) struct Server {
    process: Child,
    input: BufWriter<ChildStdin>,
    output: BufReader<ChildStdout>,
    uri: String,
    version: u32,
    /// How many times it has published diagnostics.
    pub(super) reports: usize,
}

impl Server {
    /// Returns when every file of the workspace has been checked.
    pub(super) fn open(program: &Path, root: &Path) -> Result<Self> {
        let mut command = Command::new(program);
        let mut process = command
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut server = Self {
            input: BufWriter::new(process.stdin.take().context("no input")?),
            output: BufReader::new(process.stdout.take().context("no output")?),
            process,
            uri: String::new(),
            version: 0,
            reports: 0,
        };
        let capabilities = json!({ "window": { "workDoneProgress": true } });
        server.request(
            "initialize",
            json!({ "rootPath": root, "capabilities": capabilities }),
        )?;
        server.notify("initialized", json!({}))?;
        server.wait_for(|params| params["value"]["kind"] == "end")?;
        Ok(server)
    }

    pub(super) fn open_document(&mut self, path: &Path, text: &str) -> Result<()> {
        self.uri = format!("file://{}", path.display());
        let document = json!({ "uri": self.uri, "languageId": "gs2", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }))?;
        self.wait_for(|params| params["version"] == 0)
    }

    /// Replaces the text between two lines and columns, and waits for the diagnostics.
    pub(super) fn edit(&mut self, start: [usize; 2], end: [usize; 2], text: &str) -> Result<()> {
        self.version += 1;
        let version = self.version;
        let [start, end] = [start, end].map(|it| json!({ "line": it[0], "character": it[1] }));
        let params = json!({
            "textDocument": { "uri": self.uri, "version": version },
            "contentChanges": [{ "range": { "start": start, "end": end }, "text": text }],
        });
        self.notify("textDocument/didChange", params)?;
        self.wait_for(|params| params["version"] == version)
    }

    pub(super) fn resident_megabytes(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        let line = status
            .lines()
            .find_map(|line| line.strip_prefix("VmRSS:"))?;
        Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
    }

    pub(super) fn close(mut self) -> Result<()> {
        self.request("shutdown", Value::Null)?;
        self.notify("exit", Value::Null)?;
        std::io::copy(&mut self.output, &mut std::io::sink())?;
        ensure!(self.process.wait()?.success(), "the server failed");
        Ok(())
    }

    fn request(&mut self, method: &str, params: Value) -> Result<()> {
        let request = Request::new(method.to_owned().into(), method.into(), params);
        Ok(Message::from(request).write(&mut self.input)?)
    }

    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.into(), params)).write(&mut self.input)?)
    }

    /// Reads up to a notification with such parameters.
    fn wait_for(&mut self, is_awaited: impl Fn(&Value) -> bool) -> Result<()> {
        loop {
            let message = Message::read(&mut self.output)?.context("the server has left")?;
            if let Message::Notification(notice) = message {
                self.reports += usize::from(notice.method == "textDocument/publishDiagnostics");
                if is_awaited(&notice.params) {
                    return Ok(());
                }
            }
        }
    }
}
