//! Finds the blocks of code between lines such as `SCRIPT` and `SCRIPTEND`.
//!
//! A line that was plainly meant to open or close a block counts, with a warning if the server
//! would not take it.

use super::FileKind;
use crate::codes;
use bytewright_core::{Diagnostic, Diagnostics, SourceText, Span};
use std::ops::Range;

/// The sections of a level that hold free text, in which a line may start with `NPC`.
const TEXT_SECTIONS: [(&[u8], &[u8]); 2] = [(b"SIGN", b"SIGNEND"), (b"BADDY", b"BADDYEND")];

/// The words of `NPC image x y`.
const NPC_LINE_WORDS: usize = 4;

/// The code of each block that the server would compile, in order.
pub(super) fn find(
    source: &SourceText<'_>,
    kind: FileKind,
    diagnostics: &mut Diagnostics,
) -> Vec<Range<usize>> {
    let text = source.bytes();
    let (opener, closer) = match kind {
        FileKind::Script | FileKind::Settings => {
            return Vec::from_iter(Some(source.start()..text.len()));
        }
        FileKind::Weapon | FileKind::Animation => ("SCRIPT", "SCRIPTEND"),
        FileKind::Npc => ("NPCSCRIPT", "NPCSCRIPTEND"),
        FileKind::Level | FileKind::BinaryLevel => ("NPC", "NPCEND"),
    };
    let mut blocks: Vec<Range<usize>> = Vec::new();
    let mut lines = source.lines();
    while let Some(line) = lines.next() {
        let first_word = words(&text[line.clone()]).next().unwrap_or_default();
        let section = TEXT_SECTIONS.iter().find(|(start, _)| *start == first_word);
        if let (FileKind::Level, Some((_, end))) = (kind, section) {
            lines.find(|line| text[line.clone()].trim_ascii() == *end);
        } else if first_word.eq_ignore_ascii_case(opener.as_bytes()) {
            if let Some(fault) = fault_of_opener(&text[line.clone()], opener, kind) {
                let message = format!("a server sees no script here, as this line {fault}");
                diagnostics.push(overlooked(line.clone(), message));
            }
            let end = lines.find(|line| closes(&text[line.clone()], closer, kind));
            match &end {
                Some(end) if !server_closes(&text[end.clone()], closer, kind) => {
                    diagnostics.push(inexact_closer(end.clone(), closer));
                }
                Some(_) => {}
                None => diagnostics.push(unclosed(line.clone(), closer, text.len())),
            }
            if kind == FileKind::Animation
                && let Some(earlier) = blocks.pop()
            {
                diagnostics.push(replaced(earlier.start, line.clone()));
            }
            blocks.push(line.end..end.map_or(text.len(), |end| end.start));
        } else if text[line.clone()].trim_ascii() == closer.as_bytes() {
            let message = format!(
                "no `{opener}` line opens the script that this ends, so it is not compiled"
            );
            diagnostics.push(overlooked(line, message));
        }
    }
    blocks
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

/// Why the server would not take a line that starts with `opener`, if it would not.
fn fault_of_opener(line: &[u8], opener: &str, kind: FileKind) -> Option<&'static str> {
    let indent = &line[..line.len() - line.trim_ascii_start().len()];
    let may_be_indented = matches!(kind, FileKind::Level | FileKind::Animation);
    if !line[indent.len()..].starts_with(opener.as_bytes()) {
        Some("is not in capitals")
    } else if indent.iter().any(|&byte| !may_be_indented || byte != b' ') {
        Some("is indented")
    } else if kind == FileKind::Level && words(line).count() < NPC_LINE_WORDS {
        Some("lacks the image or a coordinate")
    } else {
        None
    }
}

fn closes(line: &[u8], closer: &str, kind: FileKind) -> bool {
    line.trim_ascii().eq_ignore_ascii_case(closer.as_bytes()) || server_closes(line, closer, kind)
}

fn server_closes(line: &[u8], closer: &str, kind: FileKind) -> bool {
    match kind {
        FileKind::Animation => line.starts_with(closer.as_bytes()),
        _ => line == closer.as_bytes(),
    }
}

fn overlooked(line: Range<usize>, message: String) -> Diagnostic {
    Diagnostic::at(
        codes::SERVER_READS_OTHERWISE,
        Span::new(line.start, line.end),
        message,
    )
}

fn inexact_closer(line: Range<usize>, closer: &str) -> Diagnostic {
    let span = Span::new(line.start, line.end);
    overlooked(
        line,
        "a server takes this line for code, and reads on".into(),
    )
    .with_fix(
        format!("write exactly `{closer}`, with no blanks around it"),
        span,
        closer,
    )
}

fn unclosed(line: Range<usize>, closer: &str, file_end: usize) -> Diagnostic {
    let message = format!("this script has no `{closer}` line, so it runs to the end of the file");
    Diagnostic::at(
        codes::UNCLOSED_SCRIPT,
        Span::new(line.start, line.end),
        message,
    )
    .with_fix(
        "the file may be cut short; if not, add the line",
        Span::new(file_end, file_end),
        format!("\n{closer}\n"),
    )
}

fn replaced(earlier: usize, line: Range<usize>) -> Diagnostic {
    Diagnostic::at(
        codes::NOT_COMPILED,
        Span::new(earlier, earlier),
        "this script is left out, as a server keeps only the last one of an animation",
    )
    .with_related(Span::new(line.start, line.end), "this one replaces it")
}
