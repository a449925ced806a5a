//! One file of the workspace.

use crate::document::Document;
use crate::lines::{Encoding, Lines};
use crate::{Disk, Entry, uri};
use bytewright::{Diagnostic, Format, Input, Kind};
use bytewright_core::{SourceText, text};
use lsp_types::Uri;

pub(crate) struct File {
    pub(crate) entry: Entry,
    /// The last part of its path. An untitled document has none.
    pub(crate) name: String,
    pub(super) document: Option<Document>,
    /// What is on disk, once that has been read.
    saved: Option<Result<Vec<u8>, Box<Diagnostic>>>,
    encoding: Encoding,
}

impl File {
    pub(super) fn new(entry: Entry, encoding: Encoding) -> Self {
        let name = entry.path.file_name().filter(|_| entry.path.is_absolute());
        Self {
            name: text::uniform(name.unwrap_or_default().as_encoded_bytes()).into_owned(),
            entry,
            document: None,
            saved: None,
            encoding,
        }
    }

    /// Takes over what still holds of an `earlier` state of the file.
    pub(super) fn after(mut self, earlier: Option<Self>) -> Self {
        if let Some(earlier) = earlier {
            self.document = earlier.document;
            self.saved = earlier
                .saved
                .filter(|_| earlier.entry.stamp == self.entry.stamp);
        }
        self
    }

    pub(super) fn is_unread(&self) -> bool {
        self.saved.is_none() && self.entry.stamp.is_some()
    }

    pub(super) fn read(&mut self, disk: &dyn Disk) {
        self.saved = Some(disk.read(&self.entry.path));
        self.edit(|_| {});
    }

    /// Returns whether the file is open.
    pub(super) fn edit(&mut self, edit: impl FnOnce(&mut Document)) -> bool {
        let Some(document) = &mut self.document else {
            return false;
        };
        edit(document);
        let saved = self.saved.as_ref().and_then(|saved| saved.as_deref().ok());
        document.encode_like(saved.unwrap_or_default());
        true
    }

    pub(crate) fn is_open(&self) -> bool {
        self.document.is_some()
    }

    pub(crate) fn version(&self) -> Option<i32> {
        self.document.as_ref().map(|document| document.version)
    }

    pub(crate) fn uri(&self) -> Option<Uri> {
        let own = self.document.as_ref().map(|document| document.uri.clone());
        own.or_else(|| uri::of_path(&self.entry.path))
    }

    /// Why it has no contents.
    pub(crate) fn problem(&self) -> Option<&Diagnostic> {
        let problem = self.saved.as_ref()?.as_ref().err()?;
        (!self.is_open()).then_some(problem)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        match (&self.document, &self.saved) {
            (Some(document), _) => document.bytes(),
            (None, Some(Ok(saved))) => saved,
            (None, _) => &[],
        }
    }

    /// The file by itself.
    pub(crate) fn input(&self) -> Input<'_> {
        let input = Input::new(&self.name, self.bytes());
        let chosen = self.document.as_ref().and_then(|document| document.format);
        let chosen = chosen.filter(|_| bytewright::by_extension(&self.name).is_none());
        chosen.map_or(input, |format| input.with_format(format))
    }

    /// What its name says that it is, or else its contents.
    pub(crate) fn nature(&self) -> (Format, Kind) {
        bytewright::by_extension(&self.name).unwrap_or_else(|| {
            let input = self.input();
            (input.format(), input.kind())
        })
    }

    pub(crate) fn is_binary_level(&self) -> bool {
        bytewright::editor::is_binary_level(self.bytes())
    }

    /// An editor hides the byte-order mark of a file. One that it sends is a character to it.
    pub(crate) fn lines(&self) -> Lines<'_> {
        let text = SourceText::new(self.bytes());
        let start = if self.is_open() { 0 } else { text.start() };
        Lines::new(text.into_bytes(), start, self.encoding)
    }
}
