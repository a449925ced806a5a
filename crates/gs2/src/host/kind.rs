//! Tells what a text file on a server is.

use super::no_code::has_no_code;
use super::{binary_level, blocks};
use bytewright_core::{Diagnostics, SourceText, Warnings};

/// What a text file on a server is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Plain source, such as a class.
    Script,
    /// A weapon.
    Weapon,
    /// A database NPC.
    Npc,
    /// A `.nw` level, with any number of NPCs.
    Level,
    /// A `.graal` or `.zelda` level.
    BinaryLevel,
    /// A `.gani` animation.
    Animation,
    /// Plainly no script: an account, settings, a log, a list or an animation without code.
    Settings,
}

/// Tells what a file is from its contents, and failing that from its name.
pub fn classify(name: &str, file: &[u8]) -> FileKind {
    let text = SourceText::new(file);
    let has_no_block =
        |kind| blocks::find(&text, kind, &mut Diagnostics::new(Warnings::None)).is_empty();
    match of_container(name, &text) {
        FileKind::Script if has_no_code(&text) => FileKind::Settings,
        kind @ FileKind::Animation if has_no_block(kind) => FileKind::Settings,
        kind => kind,
    }
}

/// The kind that a file's signature line gives. A server needs none in a level or an animation.
pub(super) fn of_container(name: &str, text: &SourceText<'_>) -> FileKind {
    let start = text.bytes()[text.start()..].trim_ascii_start();
    let first_word = start.split(u8::is_ascii_whitespace).next();
    match first_word.unwrap_or_default() {
        b"GRAWP001" => FileKind::Weapon,
        b"GRNPC001" => FileKind::Npc,
        b"GLEVNW01" => FileKind::Level,
        b"GANI0001" => FileKind::Animation,
        b"GRACC001" => FileKind::Settings,
        _ if binary_level::is_binary_level(text.bytes())
            || has_extension(name, "graal")
            || has_extension(name, "zelda") =>
        {
            FileKind::BinaryLevel
        }
        _ if has_extension(name, "nw") => FileKind::Level,
        _ if has_extension(name, "gani") => FileKind::Animation,
        _ => FileKind::Script,
    }
}

pub(super) fn has_extension(name: &str, wanted: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
}
