//! The files in which a server keeps scripts.

mod markers;
mod no_code;

pub(crate) use markers::{parts_to_compile, warn_of_misspelt_marker};

use crate::codes;
use bytewright_core::{Diagnostic, Diagnostics, SourceText, Span};
use no_code::has_no_code;
use std::ops::Range;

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
    /// A `.gani` animation.
    Animation,
    /// Plainly no script: an account, settings, a log, a list or an animation without code.
    Settings,
}

/// Tells what a text file is from its contents.
pub fn classify(file: &[u8]) -> FileKind {
    let text = SourceText::new(file);
    match kind_by_first_line(&text) {
        FileKind::Script if has_no_code(&text) => FileKind::Settings,
        FileKind::Animation
            if !text
                .lines()
                .any(|line| text.bytes()[line].trim_ascii() == b"SCRIPT") =>
        {
            FileKind::Settings
        }
        kind => kind,
    }
}

pub(crate) fn kind_by_first_line(text: &SourceText<'_>) -> FileKind {
    let Some((signature, rest)) = text.bytes()[text.start()..].split_first_chunk() else {
        return FileKind::Script;
    };
    match signature {
        _ if !rest.first().is_none_or(u8::is_ascii_whitespace) => FileKind::Script,
        b"GRAWP001" => FileKind::Weapon,
        b"GRNPC001" => FileKind::Npc,
        b"GLEVNW01" => FileKind::Level,
        b"GANI0001" => FileKind::Animation,
        b"GRACC001" => FileKind::Settings,
        _ => FileKind::Script,
    }
}

/// One script in a file.
pub(crate) struct Embedded {
    pub(crate) range: Range<usize>,
    /// Whether its end line is there.
    pub(crate) is_whole: bool,
}

/// The scripts in a file of the given kind. A weapon or an NPC without code has an empty one.
pub(crate) fn scripts(
    text: &SourceText<'_>,
    kind: FileKind,
    diagnostics: &mut Diagnostics,
) -> Vec<Embedded> {
    let bytes = text.bytes();
    let (opener, closer) = match kind {
        FileKind::Script | FileKind::Settings => {
            return vec![Embedded {
                range: text.start()..bytes.len(),
                is_whole: true,
            }];
        }
        FileKind::Weapon | FileKind::Animation => ("SCRIPT", "SCRIPTEND"),
        FileKind::Npc => ("NPCSCRIPT", "NPCSCRIPTEND"),
        FileKind::Level => ("NPC", "NPCEND"),
    };
    let mut found = Vec::new();
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let first_word = bytes[line.clone()]
            .split(u8::is_ascii_whitespace)
            .next()
            .unwrap_or_default();
        let mut find_line =
            |wanted: &str| lines.find(|line| bytes[line.clone()].trim_ascii() == wanted.as_bytes());
        if kind == FileKind::Level && first_word == b"SIGN" {
            // A sign's text may have a line that starts with the word NPC.
            find_line("SIGNEND");
        } else if first_word == opener.as_bytes() {
            let end = find_line(closer).map(|end| end.start);
            if end.is_none() {
                let (opening, gap) = (
                    Span::new(line.start, line.end),
                    Span::gap(bytes.len() as u32),
                );
                let error = Diagnostic::at(
                    codes::BAD_HOST_FILE,
                    opening,
                    format!("this script has no `{closer}` line"),
                );
                diagnostics.push(error.with_fix(
                    "the file may be cut short; if not, add the line",
                    gap,
                    format!("\n{closer}\n"),
                ));
            }
            found.push(Embedded {
                range: line.end..end.unwrap_or(bytes.len()),
                is_whole: end.is_some(),
            });
        }
    }
    if kind != FileKind::Level {
        // A server takes the last script if there are several.
        found = vec![found.pop().unwrap_or(Embedded {
            range: 0..0,
            is_whole: true,
        })];
    }
    found
}

/// The name that a weapon file gives its weapon.
pub(crate) fn weapon_name<'a>(text: &'a SourceText<'_>) -> Option<&'a [u8]> {
    text.lines()
        .find_map(|line| text.bytes()[line].strip_prefix(b"REALNAME "))
        .map(<[u8]>::trim_ascii)
}
