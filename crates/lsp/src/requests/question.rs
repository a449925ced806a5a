//! Puts a question to the language of a file.

use crate::lines::Lines;
use crate::session::Session;
use crate::workspace::File;
use bytewright::Kind;
use bytewright::editor::{self, Cursor, Language, Site};
use lsp_types::{Location, Position, TextDocumentIdentifier};
use std::cell::OnceCell;

/// A language, and the files that its answers refer to by index.
pub(super) struct Question<'a> {
    pub(super) language: &'a dyn Language,
    pub(super) files: &'a [&'a File],
    /// The index of the file that was asked about.
    pub(super) file: usize,
    lines: Vec<OnceCell<Lines<'a>>>,
}

impl Session<'_> {
    /// Gives `None` for a file that is unknown or holds no source.
    pub(super) fn ask<T>(
        &self,
        document: &TextDocumentIdentifier,
        ask: impl FnOnce(&Question<'_>) -> Option<T>,
    ) -> Option<T> {
        let file = self.file(document)?;
        let kind = self.workspace.input(file)?.kind();
        matches!(kind, Kind::Source | Kind::Defines | Kind::Other).then_some(())?;
        self.ask_group(file, ask)
    }

    pub(super) fn ask_group<T>(
        &self,
        member: &File,
        ask: impl FnOnce(&Question<'_>) -> Option<T>,
    ) -> Option<T> {
        let files = self.workspace.group_of(member);
        let paths = Vec::from_iter(files.iter().map(|file| file.entry.path.to_string_lossy()));
        let texts = paths.iter().zip(&files);
        let texts = Vec::from_iter(texts.map(|(name, file)| editor::File {
            name,
            bytes: file.bytes(),
        }));
        ask(&Question {
            language: &*editor::language(member.nature().0, &texts),
            file: files.iter().position(|&file| std::ptr::eq(file, member))?,
            lines: files.iter().map(|_| OnceCell::new()).collect(),
            files: &files,
        })
    }
}

impl<'a> Question<'a> {
    pub(super) fn lines(&self, file: usize) -> &Lines<'a> {
        self.lines[file].get_or_init(|| self.files[file].lines())
    }

    pub(super) fn cursor(&self, position: Position) -> Cursor {
        let offset = self.lines(self.file).offset(position) as u32;
        Cursor {
            file: self.file,
            offset,
        }
    }

    /// In a binary level, whose scripts have no lines in the file, it is the start.
    pub(super) fn location(&self, site: Site) -> Option<Location> {
        let file = self.files[site.file];
        let range = match file.is_binary_level() {
            true => Default::default(),
            false => self.lines(site.file).range(site.span),
        };
        Some(Location::new(file.uri()?, range))
    }

    pub(super) fn locations(&self, sites: Vec<Site>) -> Vec<Location> {
        sites
            .into_iter()
            .filter_map(|site| self.location(site))
            .collect()
    }
}
