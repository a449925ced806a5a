//! The files in which a server keeps scripts, read as GServer-v2 reads them.

mod binary_level;
mod blocks;
mod identity;
mod kind;
mod line_breaks;
mod markers;
mod near_misses;
mod no_code;
mod sides;
mod weapon;

pub use binary_level::{LevelText, is_binary_level};
pub(crate) use identity::{Identity, ScriptKind, file_name, stem};
pub use kind::{FileKind, classify};
pub(crate) use sides::Halves;
pub use sides::Side;
pub(crate) use weapon::Weapon;

use crate::engine::Machine;
use bytewright_core::{Diagnostics, SourceText, Warnings};
use std::borrow::Cow;
use std::ops::Range;

/// How a file is to be read.
#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    /// The file's name, whose extension may tell its kind.
    pub(crate) name: &'a str,
    pub(crate) side: Side,
    /// The server's `gs2default` setting, if the file is on a server.
    pub(crate) gs2_default: Option<bool>,
}

/// The scripts in one file.
pub(crate) struct HostFile<'a> {
    kind: FileKind,
    /// The file's text, with blanks over what interrupts a script. Offsets are those of the file.
    pub(crate) text: Cow<'a, [u8]>,
    pub(crate) scripts: Vec<HostedScript>,
    pub(crate) weapon: Option<Weapon>,
}

impl HostFile<'_> {
    /// The type and the name by which a server knows the weapon or class in the file at `path`.
    pub(crate) fn identity<'a>(&'a self, path: &'a str) -> Option<(&'a [u8], &'a [u8])> {
        if let Some(weapon) = &self.weapon {
            return Some((b"weapon", &self.text[weapon.name?.range()]));
        }
        let mut from_end = path.rsplit(['/', '\\']);
        let (stem, _) = from_end.next()?.rsplit_once('.')?;
        // Any other plain source could as well be a weapon's.
        let is_class = kind::has_extension(path, "txt") || from_end.next() == Some("scripts");
        (self.kind == FileKind::Script && is_class).then_some((b"class", stem.as_bytes()))
    }
}

/// One script in a file.
pub(crate) struct HostedScript {
    /// In a level, the NPC's number, counted from 1.
    pub(crate) npc: Option<u32>,
    /// The GS2 code of the chosen side.
    pub(crate) code: Range<usize>,
    /// The client's GS1 before and after its GS2, if that side is chosen.
    pub(crate) gs1_parts: [Range<usize>; 2],
    pub(crate) halves: Halves,
}

/// Finds the scripts in a file. A level has one for each NPC, and any other file exactly one.
pub(crate) fn read<'a>(
    source: &'a SourceText<'_>,
    reading: Reading<'_>,
    diagnostics: &mut Diagnostics,
) -> HostFile<'a> {
    let kind = kind::of_container(reading.name, source);
    let (mut text, mut blocks) = if kind == FileKind::BinaryLevel {
        let level = LevelText::read(source.bytes());
        level
            .damage
            .into_iter()
            .for_each(|error| diagnostics.push(error));
        (Cow::Owned(level.text), level.scripts)
    } else {
        (
            Cow::Borrowed(source.bytes()),
            blocks::find(source, kind, diagnostics),
        )
    };
    let is_level = matches!(kind, FileKind::Level | FileKind::BinaryLevel);
    let weapon = (kind == FileKind::Weapon).then(|| Weapon::read(source, &blocks));
    if !is_level {
        blocks = vec![join(&mut text, &blocks)];
    }
    let mut splitter = sides::Splitter::new(kind, reading);
    let scripts = blocks.into_iter().zip(1..).map(|(block, number)| {
        line_breaks::restore(&mut text, block.clone(), reading.side, diagnostics);
        let halves = splitter.split(&text, block, diagnostics);
        if let Some(weapon) = &weapon {
            weapon.warn(source, &text, &halves, diagnostics);
        }
        HostedScript {
            npc: is_level.then_some(number),
            gs1_parts: halves.gs1_parts(reading.side),
            code: join(&mut text, &halves.wanted(reading.side)),
            halves,
        }
    });
    HostFile {
        kind,
        scripts: scripts.collect(),
        text,
        weapon,
    }
}

/// The kind of a text file, and its blocks of code.
pub fn blocks(name: &str, source: &SourceText<'_>) -> (FileKind, Vec<Range<usize>>) {
    let kind = kind::of_container(name, source);
    (
        kind,
        blocks::find(source, kind, &mut Diagnostics::new(Warnings::None)),
    )
}

/// The number of scripts in a file that have code for the server alone.
pub fn server_halves(name: &str, file: &[u8], gs2_default: Option<bool>) -> usize {
    let (source, side) = (SourceText::new(file), Side::Client);
    let hosted = read(
        &source,
        Reading {
            name,
            side,
            gs2_default,
        },
        &mut Diagnostics::new(Warnings::None),
    );
    let parts = hosted
        .scripts
        .iter()
        .flat_map(|script| script.halves.parts(&hosted.text));
    parts
        .filter(|(_, machine)| *machine == Some(Machine::Server))
        .count()
}

/// Makes one range of several, by blanking the text between them. Its line ends stay.
fn join(text: &mut Cow<'_, [u8]>, parts: &[Range<usize>]) -> Range<usize> {
    for pair in parts.windows(2).filter(|pair| pair[0].end < pair[1].start) {
        for byte in &mut text.to_mut()[pair[0].end..pair[1].start] {
            if !matches!(byte, b'\n' | b'\r') {
                *byte = b' ';
            }
        }
    }
    let ends = parts.first().zip(parts.last());
    ends.map_or(0..0, |(first, last)| first.start..last.end)
}
