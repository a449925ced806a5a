//! An editor's questions about a mod: what a name means, where it is used, and what could come next.
//!
//! Each file is read into an [`outline`] by the compiler's lexer alone, so that code with errors
//! has one too. [`resolve`] then looks names up in the compiler's order.

mod complete;
mod describe;
mod outline;
mod proof;
mod rename;
mod resolve;
mod symbols;

use bytewright_core::Span;
use bytewright_core::language::{
    Completions, Cursor, File, Hover, Language, Refusal, Replacement, Signature, Site, Symbol,
};
use resolve::Index;

/// The answers about a mod, which is its `DEFINE.TXT` and its `.SRC` and `.RUN` files. Any other
/// file that is given counts as a source.
pub fn of_mod<'a>(files: &'a [File<'a>]) -> impl Language + 'a {
    Index::new(files)
}

impl Language for Index<'_> {
    fn symbols(&self, file: usize) -> Vec<Symbol> {
        symbols::of_file(self, file)
    }

    fn definitions(&self, at: Cursor) -> Vec<Site> {
        let mention = self.mention_at(at);
        Vec::from_iter(mention.and_then(|mention| self.definition(mention.target)))
    }

    fn references(&self, at: Cursor) -> Vec<Site> {
        let mention = self.mention_at(at);
        mention.map_or_else(Vec::new, |mention| self.sites_of(mention.target))
    }

    fn renamable(&self, at: Cursor) -> Result<Span, Refusal> {
        rename::subject(self, at).map(|mention| mention.span)
    }

    fn rename(&self, at: Cursor, new_name: &str) -> Result<Vec<Replacement>, Refusal> {
        let replace = |site| Replacement {
            site,
            text: new_name.into(),
        };
        Ok(rename::sites(self, at, new_name)?
            .into_iter()
            .map(replace)
            .collect())
    }

    fn completions(&self, at: Cursor) -> Option<Completions> {
        complete::candidates(self, at)
    }

    fn hover(&self, at: Cursor) -> Option<Hover> {
        let mention = self.mention_at(at)?;
        Some(Hover {
            span: mention.span,
            code: describe::code(self, mention.target),
            note: describe::note(self, mention.target),
        })
    }

    fn signature(&self, at: Cursor) -> Option<Signature> {
        complete::open_call(self, at)
    }
}
