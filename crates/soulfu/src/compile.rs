//! Compiles a script to an unlinked RUN file, with exactly the bytes of the game's own compiler.
//!
//! The parser offers each statement to [`shortcut`], which compiles the plain ones at once. For
//! the rest, [`generate`] chooses [`types`], runs each [`check`] and looks for [`traps`]. It also
//! joins all statements into [`blocks`] and fills in the table of [`strings`].

mod blocks;
mod check;
mod generate;
mod names;
mod shortcut;
mod strings;
mod traps;
mod types;

use crate::bytecode::Module;
use crate::surroundings::{FunctionTable, Scope, stem};
use crate::syntax::{self, Header, Macros, Source};
use crate::{Surroundings, codes};
use bytewright_core::{Diagnostic, Diagnostics, Place, SourceMark, SourceText, escape};
use shortcut::Shortcut;

/// An archive keeps this many characters of a member's name.
const MAX_STEM_BYTES: usize = 8;

/// What to make besides the bytecode.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether to fill in [`Script::source_map`].
    pub source_map: bool,
}

/// A compiled script.
#[derive(Clone, Debug)]
pub struct Script {
    /// The RUN file.
    pub bytecode: Vec<u8>,
    /// Where each stretch of instructions comes from.
    pub source_map: Vec<SourceMark>,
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
    if let Some(file_name) = file_name {
        check_file_name(file_name, diagnostics);
    }
    let text = SourceText::new(source);
    let source = Source::new(&text);
    let run = |takes_shortcut, diagnostics: &mut Diagnostics| {
        let errors_before = diagnostics.errors();
        run(
            &source,
            file_name,
            surroundings,
            options,
            takes_shortcut,
            diagnostics,
        )
        .filter(|_| diagnostics.errors() == errors_before)
    };
    let (bytecode, marks) = run(true, diagnostics)?;
    debug_assert_eq!(
        run(false, &mut Diagnostics::default())
            .map(|(bytes, _)| bytes)
            .as_ref(),
        Some(&bytecode)
    );
    Some(Script {
        source_map: source_map(&bytecode, &marks),
        bytecode,
    })
}

fn run(
    source: &Source<'_>,
    file_name: Option<&str>,
    surroundings: &Surroundings,
    options: &Options,
    takes_shortcut: bool,
    diagnostics: &mut Diagnostics,
) -> Option<(Vec<u8>, generate::Marks)> {
    let headers = syntax::headers(source.text, source.lines.iter().copied());
    let scope = Scope::new(surroundings, file_name, FunctionTable::of_headers(&headers))
        .assuming(FunctionTable::of_headers(&syntax::assumed_headers(source)));
    let defines = surroundings.defines();
    let macros = Macros::read(source, "#define", &defines.macros, diagnostics);

    let mut shortcut = Shortcut::new(&scope, &defines.properties, source.lines.len());
    let offer = |line, expander: &mut _, script: &mut _| {
        if takes_shortcut {
            shortcut.take(line, expander, script)
        } else {
            None
        }
    };
    let script = syntax::parse(source, defines, &macros, offer, diagnostics)?;
    if script.functions.is_empty() && diagnostics.errors() == 0 {
        let error = Diagnostic::new(codes::BAD_HEADER, Place::File, "the script has no function");
        diagnostics.push(error.with_help("start one with a line like `int Spawn()`"));
    }
    let context = Context {
        source,
        macros: &macros,
        script: &script,
        compiled: &shortcut.compiled,
        scope: &scope,
        surroundings,
    };
    generate::generate(context, &headers, options, diagnostics)
        .filter(|_| !script.functions.is_empty())
}

/// Whether a text is more likely a SoulFu script than one in a language with braces.
pub fn looks_like(source: &[u8]) -> bool {
    const LINES_CONSIDERED: usize = 40;
    let text = SourceText::new(source);
    let code = |line: &syntax::Line| {
        let line = &text.bytes()[line.span.range()];
        line[..memchr::memmem::find(line, b"//").unwrap_or(line.len())].trim_ascii()
    };
    let lines: Vec<_> = syntax::lines(&text)
        .filter(|line| !matches!(code(line), [] | [b'#' | b'/', ..]))
        .take(LINES_CONSIDERED)
        .collect();
    lines
        .first()
        .is_some_and(|first| first.level() == 0 && Header::is_on(text.bytes(), first.span))
        && (lines.iter().any(|line| line.indent > 0) || code(&lines[0]).contains(&b' '))
        && !lines
            .iter()
            .any(|line| matches!(code(line), [.., b';' | b'{' | b'}']))
}

/// What every stage after the parser reads.
#[derive(Clone, Copy)]
struct Context<'a> {
    source: &'a Source<'a>,
    macros: &'a Macros,
    script: &'a syntax::Script<'a>,
    compiled: &'a shortcut::Compiled<'a>,
    scope: &'a Scope<'a>,
    surroundings: &'a Surroundings,
}

impl Context<'_> {
    /// The source at `span`, for a message.
    fn written(self, span: bytewright_core::Span) -> String {
        escape::excerpt(&self.source.text[span.range()])
    }
}

fn check_file_name(file_name: &str, diagnostics: &mut Diagnostics) {
    let stem = stem(file_name);
    if stem.len() > MAX_STEM_BYTES {
        let name = escape::excerpt(&stem);
        let message = format!(
            "the game cannot load `{name}`: a script's name holds at most {MAX_STEM_BYTES} characters"
        );
        diagnostics.push(
            Diagnostic::new(codes::LONG_FILE_NAME, Place::File, message)
                .with_help("rename the file"),
        );
    }
}

/// Turns pairs of a code offset and a source offset into marks.
fn source_map(bytecode: &[u8], marks: &[(u16, u32)]) -> Vec<SourceMark> {
    if marks.is_empty() {
        return Vec::new();
    }
    let module = Module::read(bytecode, &mut Diagnostics::default()).unwrap_or_default();
    // An `else` or an empty function gives no code, and shares its offset with the next mark.
    let last_at_each_offset = marks.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last);
    last_at_each_offset
        .filter_map(|&(at, offset)| {
            Some(SourceMark {
                instruction: module.instruction_at(at)? as u32,
                offset,
            })
        })
        .collect()
}
