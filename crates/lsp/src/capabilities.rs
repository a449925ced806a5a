//! What the client and the server can do.

use crate::lines::Encoding;
use serde_json::{Value, json};

/// What the client declared. A declaration of the wrong shape counts as none.
#[derive(Clone, Copy)]
pub(crate) struct Abilities {
    pub(crate) encoding: Encoding,
    pub(crate) watches_files: bool,
    pub(crate) shows_progress: bool,
    pub(crate) shows_related: bool,
    pub(crate) shows_markdown: bool,
    pub(crate) nests_symbols: bool,
    pub(crate) takes_label_offsets: bool,
    pub(crate) prepares_renames: bool,
}

const ENCODINGS: [(&str, Encoding); 3] = [
    ("utf-8", Encoding::Utf8),
    ("utf-16", Encoding::Utf16),
    ("utf-32", Encoding::Utf32),
];

impl Abilities {
    pub(crate) fn of(declared: &Value) -> Self {
        let has = |path| declared.pointer(path) == Some(&Value::Bool(true));
        let list = |path| {
            declared
                .pointer(path)
                .and_then(Value::as_array)
                .into_iter()
                .flatten()
        };
        let known = |name: &Value| ENCODINGS.iter().find(|it| name == it.0).map(|it| it.1);
        Self {
            encoding: list("/general/positionEncodings")
                .find_map(known)
                .unwrap_or(Encoding::Utf16),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            shows_progress: has("/window/workDoneProgress"),
            shows_related: has("/textDocument/publishDiagnostics/relatedInformation"),
            shows_markdown: list("/textDocument/hover/contentFormat").any(|it| it == "markdown"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            takes_label_offsets: has(
                "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
            prepares_renames: has("/textDocument/rename/prepareSupport"),
        }
    }

    /// The answer to `initialize`.
    pub(crate) fn offer(self) -> Value {
        let encoding = ENCODINGS
            .iter()
            .find(|it| it.1 == self.encoding)
            .map(|it| it.0);
        let rename = match self.prepares_renames {
            true => json!({ "prepareProvider": true }),
            false => json!(true),
        };
        json!({
            "serverInfo": { "name": "bytewright", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": encoding,
                "textDocumentSync": {
                    "openClose": true,
                    "change": lsp_types::TextDocumentSyncKind::INCREMENTAL,
                    "save": true,
                },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
                "codeActionProvider": true,
                "completionProvider": { "triggerCharacters": ["."] },
                "definitionProvider": true,
                "documentFormattingProvider": true,
                "documentSymbolProvider": true,
                "hoverProvider": true,
                "referencesProvider": true,
                "renameProvider": rename,
                "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
                "workspaceSymbolProvider": true,
            },
        })
    }
}
