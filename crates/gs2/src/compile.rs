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
pub use crate::host::Side;
use crate::host::{self, HostFile, Reading};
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

/// The network header to put before the bytecode.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// None.
    #[default]
    None,
    /// One made from a weapon's `REALNAME`, or from the name of a class's file.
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
    /// The server's `gs2default` setting, if the file is on a server.
    pub gs2_default: Option<bool>,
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
    /// Whether the program has no code at all.
    pub is_empty: bool,
    /// The file that a weapon's `BYTECODE` line names.
    pub deployed_bytecode: Option<Vec<u8>>,
    /// The class names that it passes to `join` as literals, sorted.
    pub joined_classes: Vec<Vec<u8>>,
    /// Where its instructions come from, if that was asked for.
    pub source_map: Vec<SourceMark>,
}

/// Compiles plain source or a host file. A level gives one script for each NPC, any other file one.
pub fn compile(
    name: &str,
    file: &[u8],
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Vec<Script> {
    let source = SourceText::new(file);
    let side = options.side.unwrap_or(match options.mode {
        Mode::Corrected => Side::Client,
        Mode::Compat => Side::Unsplit,
    });
    let reading = Reading {
        name,
        side,
        gs2_default: options.gs2_default,
    };
    let hosted = host::read(&source, reading, diagnostics);
    let header =
        header_text(&options.header, name, &hosted).map_err(|error| diagnostics.push(*error));
    let mut scripts = match (options.mode == Mode::Compat && source.is_transcoded())
        .then(|| undecoded(file, diagnostics))
        .flatten()
    {
        Some(script) => vec![script],
        None => compile_hosted(&hosted, options, diagnostics),
    };
    let deployed = hosted.weapon.as_ref().and_then(|weapon| weapon.bytecode);
    for script in &mut scripts {
        script.deployed_bytecode = deployed.map(|file| hosted.text[file.range()].to_vec());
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

fn compile_hosted(
    hosted: &HostFile<'_>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Vec<Script> {
    let mut room = limits::SCRIPT_BYTES;
    let compile_one = |script: &host::HostedScript| {
        let npc = script.npc;
        if room == 0 {
            return Script {
                npc,
                ..Script::default()
            };
        }
        let mut quirks = Quirks::of(options.mode);
        let script = compile_parts(
            &hosted.text,
            std::slice::from_ref(&script.code),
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
    hosted.scripts.iter().map(compile_one).collect()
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
    file_name: &str,
    file: &HostFile<'_>,
) -> Result<Option<Vec<u8>>, Box<Diagnostic>> {
    let refuse = |message: &str| Box::new(Diagnostic::new(codes::BAD_HEADER, Place::File, message));
    let (kind, name, cacheable): (&[u8], &[u8], _) = match header {
        Header::None => return Ok(None),
        Header::Named {
            kind,
            name,
            cacheable,
        } => (kind, name, *cacheable),
        Header::FromFile => match file.identity(file_name) {
            Some((kind, name)) => (kind, name, true),
            None => {
                return Err(refuse(
                    "the header needs a type and a name, as this is neither a class's `.txt` file nor a weapon file with a REALNAME line",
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
