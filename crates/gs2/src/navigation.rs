//! Answers an editor's questions about the scripts of a server. A file is parsed only when an
//! answer needs it, and may have any errors.

mod completion;
mod describe;
mod files;
mod links;
mod name;
mod outline;
mod rename;
mod surroundings;

use bytewright_core::Span;
use bytewright_core::language::{
    Completions, Cursor, File, Hover, Language, Refusal, Replacement, Signature, Site, Symbol,
};
use files::Files;

/// The answers about these files.
pub fn of_server<'a>(files: &'a [File<'a>]) -> impl Language + 'a {
    Files::new(files)
}

impl Language for Files<'_> {
    fn symbols(&self, file: usize) -> Vec<Symbol> {
        outline::of(self.read(file))
    }

    fn definitions(&self, at: Cursor) -> Vec<Site> {
        self.name_at(at)
            .map(|name| self.definitions_of(&name))
            .unwrap_or_default()
    }

    fn references(&self, at: Cursor) -> Vec<Site> {
        let uses = self
            .name_at(at)
            .map(|name| self.uses_of(&name).certain)
            .unwrap_or_default();
        let mut sites =
            Vec::from_iter(uses.iter().filter(|it| it.is_written).map(name::Name::site));
        sites.sort_unstable();
        sites.dedup();
        sites
    }

    fn renamable(&self, at: Cursor) -> Result<Span, Refusal> {
        self.renaming(at).map(|renaming| renaming.span())
    }

    fn rename(&self, at: Cursor, new_name: &str) -> Result<Vec<Replacement>, Refusal> {
        self.renaming(at)?.to(new_name)
    }

    fn completions(&self, at: Cursor) -> Option<Completions> {
        completion::at(self, at)
    }

    fn hover(&self, at: Cursor) -> Option<Hover> {
        self.hover_of(&self.name_at(at)?)
    }

    fn signature(&self, at: Cursor) -> Option<Signature> {
        self.signature_at(at)
    }
}

/// A name or a piece of source, for the editor.
fn shown(bytes: &[u8]) -> String {
    bytewright_core::text::mixed(bytes).into_owned()
}
