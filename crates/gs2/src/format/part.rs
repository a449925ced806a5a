//! A stretch of code that is parsed by itself, and what decides its bytecode.

use super::verbatim;
use crate::budget::Budget;
use crate::compile::{Mode, Options, compile_script};
use crate::defect::Defects;
use crate::syntax::{self, Grammar, Kind, Lexeme, Tree};
use bytewright_core::{Diagnostics, Span, Warnings};
use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::ops::Range;

pub(super) struct Part {
    pub(super) range: Range<usize>,
    pub(super) tree: Tree,
    /// The last is the end of the part.
    pub(super) lexemes: Vec<Lexeme>,
    /// Without the blanks at their ends.
    pub(super) comments: Vec<Span>,
}

impl Part {
    /// Gives `None` after reporting a syntax error to `diagnostics`, which have no error yet.
    pub(super) fn read(
        text: &[u8],
        range: Range<usize>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let (grammar, defects) = (Grammar::Reference, &mut Defects::default());
        let (mut tree, mut symbols) =
            syntax::parse(text, range.clone(), grammar, defects, diagnostics);
        if tree.has_errors {
            return None;
        }
        // The trees of all a level's scripts are kept at once.
        tree.shrink_to_fit();
        let whole = verbatim::find(text, &tree, &symbols);
        let (lexemes, mut comments) = syntax::tokens(text, range.clone(), &whole, &mut symbols);
        for comment in &mut comments {
            comment.end = comment.start + text[comment.range()].trim_ascii_end().len() as u32;
        }
        Some(Self {
            range,
            tree,
            lexemes,
            comments,
        })
    }

    /// The kind of each node. A blank can change these alone, as `say ,a;` and `say,a;` show.
    pub(super) fn shape(&self) -> Vec<u8> {
        let (exprs, stmts) = (self.tree.exprs(), self.tree.stmts());
        let mut shape = Recorder(Vec::with_capacity(
            size_of::<isize>() * (exprs.len() + stmts.len()),
        ));
        exprs
            .iter()
            .for_each(|it| discriminant(&it.kind).hash(&mut shape));
        stmts
            .iter()
            .for_each(|it| discriminant(&it.kind).hash(&mut shape));
        shape.0
    }

    /// The tokens, each ended by a NUL, which none holds. With the shape they decide the bytecode.
    pub(super) fn spelling(&self, text: &[u8]) -> Vec<u8> {
        let mut spelling = Vec::with_capacity(self.range.len() + self.lexemes.len());
        for lexeme in &self.lexemes {
            match &text[lexeme.span.range()] {
                &[byte] => spelling.push(byte),
                bytes => spelling.extend_from_slice(bytes),
            }
            spelling.push(0);
        }
        spelling
    }

    /// The reference's bytecode, if it may see other tokens than we do: it reads on past the end
    /// of a string that ends in a backslash, and past a lone CR that ends a comment.
    pub(super) fn misread_bytecode(&self, text: &[u8]) -> Option<Vec<u8>> {
        let string_runs_on =
            |it: &Lexeme| it.kind == Kind::String && text[it.span.range()].ends_with(b"\\\"");
        let last_feed = memchr::memrchr(b'\n', &text[self.range.clone()]);
        let last_feed = last_feed.map_or(0, |at| self.range.start + at);
        // With no LF after it, the comment takes all the rest, however that is laid out.
        let comment_runs_on = |it: &Span| {
            let after = text.get(it.end as usize..last_feed).unwrap_or_default();
            let mut line = after.iter().take_while(|&&byte| byte != b'\n');
            text[it.range()].starts_with(b"//")
                && line.any(|&byte| byte == b'\r')
                && line.any(|byte| !byte.is_ascii_whitespace())
        };
        if !self.comments.iter().any(comment_runs_on) && !self.lexemes.iter().any(string_runs_on) {
            return None;
        }
        let options = Options {
            mode: Mode::Compat,
            ..Options::default()
        };
        let (budget, unseen) = (
            &mut Budget::for_one_file(),
            &mut Diagnostics::new(Warnings::None),
        );
        let (script, _) = compile_script(text, self.range.clone(), &options, budget, unseen);
        script.bytecode
    }
}

/// Keeps what it is given, which is the only way to the bytes of a discriminant.
struct Recorder(Vec<u8>);

impl Hasher for Recorder {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        0
    }
}
