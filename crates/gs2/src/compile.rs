//! Turns source into bytecode, either corrected or exactly as the reference compiler does.

mod assignment;
mod call;
mod chain;
mod constants;
mod emitter;
mod expression;
mod function;
mod generator;
mod jump;
mod lint;
mod literal;
mod logic;
mod loops;
mod operator;
mod scope;
mod shared_exits;
mod shortcut;
mod statement;
mod switch;
mod types;

pub(crate) use constants::KEYWORD_VALUES;
pub(crate) use types::{Type, is_predicate, is_scope};

use crate::bytecode::Header as NetworkHeader;
use crate::host::{self, FileKind};
use crate::quirk::Quirks;
use crate::{codes, syntax};
use bytewright_core::{Diagnostic, Diagnostics, Place, SourceMark, SourceText, Warnings, limits};
use std::cell::Cell;
use std::ops::Range;

/// Which bytes the GS2 compiler writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// The reference compiler's bytes where those are right, and the right ones elsewhere.
    #[default]
    Corrected,
    /// Exactly the reference compiler's bytes, with a warning wherever they are wrong.
    Compat,
}

/// Which half of a GS2 script with a `//#CLIENTSIDE` line is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Side {
    /// What follows the line.
    Client,
    /// What precedes it.
    Server,
    /// Both.
    All,
}

/// The network header to put before the bytecode.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// None.
    #[default]
    None,
    /// One made from a weapon file's own name.
    FromFile,
    /// One with these fields.
    Named {
        /// The type, such as `weapon` or `class`.
        kind: Vec<u8>,
        /// The script's name.
        name: Vec<u8>,
        /// Whether the client may keep the script on disk.
        cacheable: bool,
    },
}

/// How to compile.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Which bytes to write.
    pub mode: Mode,
    /// By default the client's half, but in [`Mode::Compat`] the whole text, markers unheeded.
    pub side: Option<Side>,
    /// The network header.
    pub header: Header,
    /// Whether to record where each instruction comes from.
    pub source_map: bool,
}

/// One compiled script.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// For a level, the NPC's number, counted from 1.
    pub npc: Option<u32>,
    /// The bytecode, unless the script has errors.
    pub bytecode: Option<Vec<u8>>,
    /// The class names that it passes to `join` as literals, sorted.
    pub joined_classes: Vec<Vec<u8>>,
    /// Where its instructions come from, if that was asked for.
    pub source_map: Vec<SourceMark>,
}

/// Compiles plain source or a host file. A level gives one script for each NPC, any other file one.
pub fn compile(file: &[u8], options: &Options, diagnostics: &mut Diagnostics) -> Vec<Script> {
    let text = SourceText::new(file);
    let kind = host::kind_by_first_line(&text);
    let header =
        header_text(&options.header, &text, kind).map_err(|error| diagnostics.push(*error));
    let mut scripts = match (options.mode == Mode::Compat && text.is_transcoded())
        .then(|| undecoded(file, diagnostics))
        .flatten()
    {
        Some(script) => vec![script],
        None => compile_text(&text, kind, options, diagnostics),
    };
    for script in &mut scripts {
        script.bytecode = script.bytecode.take().and_then(|container| match &header {
            Ok(Some(text)) => Some(
                NetworkHeader {
                    text,
                    key: NetworkHeader::key_of(&container),
                }
                .prepend_to(&container),
            ),
            Ok(None) => Some(container),
            Err(()) => None,
        });
    }
    scripts
}

fn compile_text(
    text: &SourceText<'_>,
    kind: FileKind,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Vec<Script> {
    let side = options
        .side
        .or((options.mode == Mode::Corrected).then_some(Side::Client))
        .filter(|_| kind != FileKind::Animation);
    let embedded = host::scripts(text, kind, diagnostics);
    let mut room = limits::SCRIPT_BYTES;
    let compile_one = |(embedded, number): (host::Embedded, u32)| {
        let npc = (kind == FileKind::Level).then_some(number);
        if !embedded.is_whole || room == 0 {
            return Script {
                npc,
                ..Script::default()
            };
        }
        if side == Some(Side::Client) && diagnostics.wants_warnings() {
            host::warn_of_misspelt_marker(text.bytes(), embedded.range.clone(), diagnostics);
        }
        let parts = match side {
            Some(side) => host::parts_to_compile(text.bytes(), embedded.range, side),
            None => vec![embedded.range],
        };
        let mut quirks = Quirks::of(options.mode);
        let script = compile_parts(
            text.bytes(),
            &parts,
            &mut quirks,
            options.source_map,
            &mut room,
            diagnostics,
        );
        if script.bytecode.is_some() {
            quirks.warn(diagnostics);
        } else {
            quirks.warn_about_text(diagnostics);
        }
        Script { npc, ..script }
    };
    embedded.into_iter().zip(1..).map(compile_one).collect()
}

/// The largest script whose working memory is kept.
const REUSE_UP_TO: usize = 256 << 10;

thread_local! {
    /// The working memory of this thread's last script. Allocating it anew would be a twentieth of
    /// the work for a typical one. Nothing in it is read again.
    static SPARE_MEMORY: Cell<Option<(syntax::Syntax, generator::Buffers)>> = const { Cell::new(None) };
}

/// Compiles the given parts of `text` as one script. The scripts of a file share the `room` for
/// bytecode: this takes what it needs, and leaves none if that is too little.
pub(crate) fn compile_parts(
    text: &[u8],
    parts: &[Range<usize>],
    quirks: &mut Quirks,
    source_map: bool,
    room: &mut usize,
    diagnostics: &mut Diagnostics,
) -> Script {
    let earlier_errors = diagnostics.errors();
    let (spare_syntax, spare_buffers) = SPARE_MEMORY.take().unwrap_or_default();
    let mut syntax = syntax::parse(text, parts, quirks, diagnostics, spare_syntax);
    // A broken tree is still compiled, to find the errors that only the generator sees.
    let is_parsed = diagnostics.errors() == earlier_errors;
    let (script, buffers) = generator::generate(
        &mut syntax,
        quirks,
        source_map,
        is_parsed,
        room,
        diagnostics,
        spare_buffers,
    );
    if is_parsed && script.bytecode.is_some() && diagnostics.wants_warnings() {
        lint::check(text, &syntax.tree, &syntax.symbols, quirks, diagnostics);
    }
    if text.len() <= REUSE_UP_TO
        && script
            .bytecode
            .as_ref()
            .is_some_and(|bytes| bytes.len() <= REUSE_UP_TO)
    {
        SPARE_MEMORY.set(Some((syntax, buffers)));
    }
    if diagnostics.errors() == earlier_errors {
        script
    } else {
        Script::default()
    }
}

/// What the reference makes of a UTF-16 file, if it accepts it: it reads up to the first NUL.
fn undecoded(file: &[u8], diagnostics: &mut Diagnostics) -> Option<Script> {
    let whole = 0..file.len();
    let script = compile_parts(
        file,
        &[whole],
        &mut Quirks::of(Mode::Compat),
        false,
        &mut { limits::SCRIPT_BYTES },
        &mut Diagnostics::new(Warnings::None),
    );
    script.bytecode.is_some().then(|| {
        let warning = Diagnostic::new(
            codes::COMPAT_NUL,
            Place::File,
            "the file is UTF-16, so its first NUL byte ends the source and nothing runs",
        );
        diagnostics.push(warning.with_help("`bytewright compile` without `--compat` reads UTF-16"));
        script
    })
}

/// The text of the header, `type,name,flag,`.
fn header_text(
    header: &Header,
    file: &SourceText<'_>,
    kind: FileKind,
) -> Result<Option<Vec<u8>>, Box<Diagnostic>> {
    let refuse = |message: &str| Box::new(Diagnostic::new(codes::BAD_HEADER, Place::File, message));
    let (kind, name, cacheable): (&[u8], &[u8], _) = match header {
        Header::None => return Ok(None),
        Header::Named {
            kind,
            name,
            cacheable,
        } => (kind, name, *cacheable),
        Header::FromFile => match (kind == FileKind::Weapon)
            .then(|| host::weapon_name(file))
            .flatten()
        {
            Some(name) => (b"weapon", name, true),
            None => {
                return Err(refuse(
                    "the header needs a type and a name, as this is not a weapon file with a REALNAME line",
                ));
            }
        },
    };
    let text = [kind, b",", name, if cacheable { b",1," } else { b",0," }].concat();
    if text.len() > NetworkHeader::MAX_TEXT {
        return Err(refuse(
            "the type and name are too long for the header's length field",
        ));
    }
    Ok(Some(text))
}
