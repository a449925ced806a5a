//! Lays out what `diff` found between two files.

use crate::console::Abilities;
use crate::files;
use anstyle::{AnsiColor, Style};
use bytewright::Change;
use serde::Serialize;
use std::path::Path;

/// The old path and the new. A file that one side lacks has none.
type Paths<'a> = [Option<&'a Path>; 2];

#[derive(Serialize)]
struct FileShape<'a> {
    old: Option<String>,
    new: Option<String>,
    changes: Vec<ChangeShape<'a>>,
}

#[derive(Serialize)]
struct ChangeShape<'a> {
    kind: &'static str,
    npc: Option<u32>,
    section: Option<&'static str>,
    function: Option<&'a str>,
    old: Option<&'a str>,
    new: Option<&'a str>,
    patch: String,
}

pub(crate) fn json<'a>(paths: Paths<'_>, changes: &'a [Change]) -> Vec<u8> {
    let [old, new] = paths.map(|path| path.map(|it| it.to_string_lossy().into_owned()));
    let shape = |change: &'a Change| ChangeShape {
        kind: kind(change),
        npc: change.npc,
        section: change.section,
        function: change.function.as_deref(),
        old: change.old.as_deref(),
        new: change.new.as_deref(),
        patch: change.patch(),
    };
    let changes = changes.iter().map(shape).collect();
    super::json(&FileShape { old, new, changes })
}

pub(crate) fn text(paths: Paths<'_>, changes: &[Change], shown_on: Abilities) -> String {
    let painted = |style: Style, line: &str| match shown_on.coloured_results {
        true => format!("{style}{line}{style:#}\n"),
        false => format!("{line}\n"),
    };
    let [old, new] = paths.map(|path| path.map_or("(none)".into(), files::shown));
    let mut text = painted(Style::new().bold(), &format!("--- {old}\n+++ {new}"));
    for change in changes {
        let title = super::for_terminal(title(change).as_bytes());
        for line in super::for_terminal(change.patch().as_bytes()).lines() {
            text += &match line.as_bytes() {
                [b'@', ..] => painted(AnsiColor::Cyan.on_default(), &format!("{line} {title}")),
                [b'-', ..] => painted(AnsiColor::Red.on_default(), line),
                [b'+', ..] => painted(AnsiColor::Green.on_default(), line),
                _ => painted(Style::new(), line),
            };
        }
    }
    text
}

/// Such as `NPC 2, server, function onCreated: changed`.
fn title(change: &Change) -> String {
    let function = change.function.as_ref().map(|it| format!("function {it}"));
    let words = [
        change.npc.map(|npc| format!("NPC {npc}")),
        change.section.map(String::from),
        function.or_else(|| change.section.is_none().then(|| "top level".into())),
    ];
    let place = Vec::from_iter(words.into_iter().flatten()).join(", ");
    format!("{place}: {}", kind(change))
}

fn kind(change: &Change) -> &'static str {
    match (&change.old, &change.new) {
        (None, _) => "added",
        (_, None) => "removed",
        _ => "changed",
    }
}
