//! A text that is open in the editor.

use crate::lines::{Encoding, Lines};
use bytewright::Format;
use bytewright_core::{SourceText, text};
use lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};

pub(crate) struct Document {
    /// As the client spells it.
    pub(crate) uri: Uri,
    pub(crate) version: i32,
    /// The language that the user chose, which counts if the name does not tell.
    pub(crate) format: Option<Format>,
    text: String,
    /// The text in Latin-1, if saving would write that. A script can tell the difference.
    latin1: Option<Vec<u8>>,
}

impl Document {
    pub(crate) fn new(item: TextDocumentItem) -> Self {
        Self {
            uri: item.uri,
            version: item.version,
            format: Format::from_name(&item.language_id),
            text: item.text,
            latin1: None,
        }
    }

    pub(crate) fn apply(&mut self, change: TextDocumentContentChangeEvent, encoding: Encoding) {
        let Some(range) = change.range else {
            self.text = change.text;
            return;
        };
        let lines = Lines::new(self.text.as_bytes().into(), 0, encoding);
        let (start, end) = (lines.offset(range.start), lines.offset(range.end));
        self.text
            .replace_range(start.min(end)..start.max(end), &change.text);
    }

    /// Takes the encoding of the file on disk, if it can hold the text.
    pub(crate) fn encode_like(&mut self, saved: &[u8]) {
        let is_latin1 = str::from_utf8(SourceText::new(saved).bytes()).is_err();
        let encoded = || self.text.chars().map(|it| u8::try_from(it).ok()).collect();
        let latin1: Option<Vec<u8>> = is_latin1.then(encoded).flatten();
        self.latin1 = latin1.filter(|bytes| text::mixed(bytes) == self.text);
    }

    /// What saving would write, in effect.
    pub(crate) fn bytes(&self) -> &[u8] {
        self.latin1.as_deref().unwrap_or(self.text.as_bytes())
    }
}
