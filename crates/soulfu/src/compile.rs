//! Compiles a script to an unlinked RUN file, with exactly the bytes of the game's own compiler.
//!
//! The [`generator`] goes through the lines once. It offers each to the [`shortcut`], which
//! compiles plain statements straight from their text. Any other [`statement`] is parsed, given
//! its [`types`], put through each [`check`] and searched by [`lint`]. Indentation becomes jumps
//! in [`blocks`], and the [`emitter`] puts the file together.

mod blocks;
mod check;
mod emitter;
mod generator;
mod lint;
mod names;
mod shortcut;
mod statement;
mod types;

pub use crate::syntax::looks_like;

use crate::bytecode::Properties;
use crate::surroundings::{FunctionTable, Scope, stem};
use crate::syntax::{self, Header, Macros, Source};
use crate::{Surroundings, archive, codes};
use bytewright_core::{Diagnostic, Diagnostics, Place, SourceMark, SourceText, Span, escape};
use generator::generate;

/// What to make besides the bytecode.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether to fill in [`Script::source_map`].
    pub source_map: bool,
}

/// A compiled script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    /// The RUN file.
    pub bytecode: Vec<u8>,
    /// Where each stretch of instructions comes from.
    pub source_map: Vec<SourceMark>,
    /// From [`compile_traced`]: each token that gave code, after the offset of that code.
    pub tokens: Vec<(u16, Span)>,
    /// The chains that group to the right. That is the language's rule, but also a
    /// [`hazard`](crate::hazard), which only the parser can see.
    pub regroupings: Vec<Diagnostic>,
    pub(crate) reading: Reading,
}

/// What only compiling a script can tell about its text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// The offset of each lone `/` that the game takes for the start of a comment.
    pub(crate) slash_comments: Vec<u32>,
    /// The level of the last statement of the last function.
    pub(crate) statement_level: u32,
    /// Whether statements were left out, as [`Detail::skips_unknown_words`] allows.
    pub(crate) has_gaps: bool,
}

impl Reading {
    /// The level of the blocks that stay open if the last line has this `level`.
    pub(crate) fn left_open_by(&self, level: u32) -> u32 {
        level.min(self.statement_level).max(1)
    }
}

/// Compiles a script. Its `file_name` resolves the calls in which it names itself.
/// Gives `None` after an error.
pub fn compile(
    source: &[u8],
    file_name: Option<&str>,
    surroundings: &Surroundings,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Script> {
    let detail = Detail {
        source_map: options.source_map,
        ..Detail::default()
    };
    let text = SourceText::new(source);
    compile_with(
        &Source::new(&text),
        file_name,
        surroundings,
        detail,
        diagnostics,
    )
}

/// As [`compile`], with a source map and [`Script::tokens`]. It parses every line, so it is also
/// the measure of the shortcut: both must give the same bytes, source map and diagnostics.
pub fn compile_traced(
    source: &[u8],
    file_name: Option<&str>,
    surroundings: &Surroundings,
    diagnostics: &mut Diagnostics,
) -> Option<Script> {
    let detail = Detail {
        source_map: true,
        tokens: true,
        ..Detail::default()
    };
    let text = SourceText::new(source);
    compile_with(
        &Source::new(&text),
        file_name,
        surroundings,
        detail,
        diagnostics,
    )
}

pub(crate) fn compile_with(
    source: &Source<'_>,
    file_name: Option<&str>,
    surroundings: &Surroundings,
    detail: Detail,
    diagnostics: &mut Diagnostics,
) -> Option<Script> {
    if let Some(file_name) = file_name {
        check_file_name(file_name, diagnostics);
    }
    let errors_before = diagnostics.errors();
    let headers = &syntax::headers(source.text, source.lines.iter().copied());
    let scope = &Scope::new(surroundings, file_name, FunctionTable::of_headers(headers))
        .assuming(FunctionTable::of_headers(&syntax::assumed_headers(source)));
    let defines = surroundings.defines();
    let macros = &Macros::read(source, "#define", &defines.macros, diagnostics);
    if diagnostics.wants_warnings() {
        syntax::check_directives(source, defines, macros, diagnostics);
    }
    let context = Context {
        source,
        headers,
        macros,
        scope,
        surroundings,
        detail,
    };
    generate(&context, diagnostics).filter(|_| diagnostics.errors() == errors_before)
}

/// Which optional parts of a [`Script`] to fill in.
#[derive(Clone, Copy, Default)]
pub(crate) struct Detail {
    pub(crate) source_map: bool,
    pub(crate) tokens: bool,
    /// Whether a word without a meaning is no error, as it may have one in the script's mod.
    pub(crate) skips_unknown_words: bool,
}

/// What is known about a script before its first statement is read.
struct Context<'a> {
    source: &'a Source<'a>,
    headers: &'a [Header],
    macros: &'a Macros,
    scope: &'a Scope<'a>,
    surroundings: &'a Surroundings,
    detail: Detail,
}

impl<'a> Context<'a> {
    fn properties(&self) -> &'a Properties {
        self.surroundings.properties()
    }
}

fn check_file_name(file_name: &str, diagnostics: &mut Diagnostics) {
    let stem = stem(file_name);
    if stem.len() > archive::STEM_BYTES {
        let message = format!(
            "the game cannot load `{}`: a script's name holds at most {} characters",
            escape::excerpt(&stem),
            archive::STEM_BYTES
        );
        let warning = Diagnostic::new(codes::LONG_FILE_NAME, Place::File, message);
        diagnostics.push(warning.with_help("rename the file"));
    }
}
