//! Source to bytecode.

use crate::{Format, Input, Kind, Report, Server, soulfu_mod};
use bytewright_core::Diagnostics;
use bytewright_gs2::compile as gs2;
use bytewright_soulfu::compile as soulfu;

pub use gs2::{Mode, Side};

/// How to compile. Start from the default and set fields. Only `source_map` concerns SoulFu.
///
/// ```
/// use bytewright::{CompileOptions, Header, Input};
///
/// let mut options = CompileOptions::default();
/// options.header = Some(Header::Named { kind: "weapon".into(), name: "Bow".into(), cacheable: true });
/// let scripts = bytewright::compile(Input::new("", b"shoot();"), &options).output.unwrap();
/// assert!(scripts[0].bytecode[2..].starts_with(b"weapon,Bow,1,"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompileOptions {
    /// Right code, or the exact bytes of the reference compiler or of the official one.
    pub mode: Mode,
    /// The half to compile where there is a `//#CLIENTSIDE`. `None` means the client's, or with
    /// [`Mode::Compat`] the whole text.
    pub side: Option<Side>,
    /// The `gs2default` setting of the server that the file is on: whether client code is GS2 until
    /// a `//#GS1`, or GS1 until a `//#GS2`. With `None`, and in a `.gs2` file, the markers decide.
    pub gs2_default: Option<bool>,
    /// With [`Mode::Official`], the number in the names of anonymous functions. `None` means the
    /// one that the first line of a decompiled source gives, or else 1000.
    pub lambda_id: Option<u32>,
    /// The network header to put in front of the bytecode.
    pub header: Option<Header>,
    /// Whether to fill in [`Script::source_map`].
    pub source_map: bool,
}

/// The header with which a Graal server sends a script. Its key is derived from the code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Header {
    /// Type and name come from the input, which must be a weapon file, or a class with a file name.
    FromFile,
    /// Type and name are given.
    Named {
        /// The type, such as `weapon` or `class`.
        kind: Vec<u8>,
        /// The script's name.
        name: Vec<u8>,
        /// Whether the client may keep the script on disk.
        cacheable: bool,
    },
}

/// A compiled script.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Script {
    /// In a level, the number of its NPC, counted from 1.
    pub npc: Option<u32>,
    /// The bytecode.
    pub bytecode: Vec<u8>,
    /// Whether a GS2 program has no code at all.
    pub is_empty: bool,
    /// The file that a weapon's `BYTECODE` line names, which a server sends in place of the script.
    pub deployed_bytecode: Option<Vec<u8>>,
    /// The classes that a GS2 script names in calls of `join`, sorted.
    pub joined_classes: Vec<Vec<u8>>,
    /// With [`Mode::Official`], a few words on each rule that the bytes depend on and that no known
    /// output of that compiler confirms. Like warnings, they are not sought with `Warnings::None`.
    pub inferences: Vec<&'static str>,
    /// Where its instructions come from, if [`CompileOptions::source_map`] asked for that.
    pub source_map: Vec<SourceMark>,
}

/// Says that the instructions from this one up to the next mark come from a place in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SourceMark {
    /// The index of the first instruction, counted from 0.
    pub instruction: u32,
    /// The byte offset in the source, for a [`Locator`](crate::Locator).
    pub offset: u32,
}

/// Compiles source.
///
/// The output is one script, or for a level one for each NPC that has code and no errors. It is
/// `None` if errors left no script at all. So ask [`Report::is_ok`] whether all went well:
///
/// ```
/// use bytewright::{CompileOptions, Input};
///
/// let level = b"GLEVNW01\nNPC - 1 1\nhide(;\nNPCEND\nNPC - 2 2\nhide();\nNPCEND\n";
/// let report = bytewright::compile(Input::new("inn.nw", level), &CompileOptions::default());
/// assert!(!report.is_ok());
/// assert_eq!(report.output.unwrap()[0].npc, Some(2));
/// ```
pub fn compile(input: Input<'_>, options: &CompileOptions) -> Report<Vec<Script>> {
    let mut report = input.run(&[Kind::Source, Kind::Other], |diagnostics| {
        let scripts = scripts(input, options, Purpose::Compile, diagnostics);
        (diagnostics.errors() == 0 || !scripts.is_empty()).then_some(scripts)
    });
    soulfu_mod::inherited::remove(input, &mut report, |original| compile(original, options));
    report
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Compile,
    /// The GS1 parts, which give no bytecode, are read too, and names are looked up.
    Check,
}

pub(crate) fn scripts(
    input: Input<'_>,
    options: &CompileOptions,
    purpose: Purpose,
    diagnostics: &mut Diagnostics,
) -> Vec<Script> {
    match input.format() {
        Format::Gs2 => gs2_scripts(input, options, purpose, diagnostics),
        Format::SoulFu => soulfu_script(input, options, diagnostics)
            .into_iter()
            .collect(),
    }
}

fn gs2_scripts(
    input: Input<'_>,
    options: &CompileOptions,
    purpose: Purpose,
    diagnostics: &mut Diagnostics,
) -> Vec<Script> {
    let header = match options.header.clone() {
        None => gs2::Header::None,
        Some(Header::FromFile) => gs2::Header::FromFile,
        Some(Header::Named {
            kind,
            name,
            cacheable,
        }) => gs2::Header::Named {
            kind,
            name,
            cacheable,
        },
    };
    let options = gs2::Options {
        mode: options.mode,
        lambda_id: options.lambda_id,
        side: options.side,
        only_checks: purpose == Purpose::Check,
        gs2_default: options.gs2_default,
        header,
        source_map: options.source_map,
    };
    let sound = |script: gs2::Script| {
        Some(Script {
            npc: script.npc,
            bytecode: script.bytecode?,
            is_empty: script.is_empty,
            deployed_bytecode: script.deployed_bytecode,
            joined_classes: script.joined_classes,
            inferences: script.inferences,
            source_map: marks(script.source_map),
        })
    };
    let scripts = gs2::compile(input.name(), input.bytes(), &options, diagnostics);
    if purpose == Purpose::Check && diagnostics.wants_warnings() {
        let alone = Server::default();
        let server = &input.server().unwrap_or(&alone).0;
        bytewright_gs2::check::check(input.name(), input.bytes(), &options, server, diagnostics);
    }
    scripts.into_iter().filter_map(sound).collect()
}

fn soulfu_script(
    input: Input<'_>,
    options: &CompileOptions,
    diagnostics: &mut Diagnostics,
) -> Option<Script> {
    let options = soulfu::Options {
        source_map: options.source_map,
    };
    let script = soulfu_mod::check::compiled(input, &options, diagnostics)?;
    Some(Script {
        npc: None,
        bytecode: script.bytecode,
        is_empty: false,
        deployed_bytecode: None,
        joined_classes: Vec::new(),
        inferences: Vec::new(),
        source_map: marks(script.source_map),
    })
}

fn marks(source_map: Vec<bytewright_core::SourceMark>) -> Vec<SourceMark> {
    let convert = |mark: bytewright_core::SourceMark| SourceMark {
        instruction: mark.instruction,
        offset: mark.offset,
    };
    source_map.into_iter().map(convert).collect()
}
