//! Diagnostics of one line each, for editors, `grep` and GitHub's annotations.

use super::diagnostic::{omission, place_in_bytes};
use bytewright::{Diagnostic, Location, Locator, Place, Severity};
use std::ops::Deref;

/// `PATH:LINE:COLUMN: warning[CODE]: MESSAGE`. What has no line is put on the first.
pub(super) fn concise<'a>(
    path: &str,
    locator: &impl Deref<Target = Locator<'a>>,
    found: &Diagnostic,
) -> String {
    let start = ends(locator, found).map(|(start, _)| start);
    let (line, column) = start.map_or((1, 1), |it| (it.line, it.column));
    let detail = match start.and_then(|it| it.npc) {
        Some(npc) => Some(format!("NPC {npc}")),
        None => place_in_bytes(&found.place),
    };
    let detail = detail.map(|it| format!(" ({it})")).unwrap_or_default();
    format!("{path}:{line}:{column}: {found}{detail}\n")
}

/// A workflow command. It names its place in the message too, as the log shows nothing else.
pub(super) fn github<'a>(
    path: &str,
    locator: &impl Deref<Target = Locator<'a>>,
    found: &Diagnostic,
) -> String {
    let mut properties = format!("title={},file={}", found.code.name, property(path));
    // The lines of a binary level are not those of its file.
    if let Some((start, end)) = ends(locator, found).filter(|it| it.0.npc.is_none()) {
        properties += &format!(",line={},endLine={}", start.line, end.line);
        if start.line == end.line {
            properties += &format!(",col={},endColumn={}", start.column, end.column);
        }
    }
    let mut message = concise(path, locator, found);
    message.extend(found.help.iter().map(|help| format!("help: {help}")));
    let severity = severity(found.code.severity);
    format!("::{severity} {properties}::{}\n", data(message.trim_end()))
}

pub(super) fn concise_omission(path: &str, omitted: usize) -> String {
    format!("note: {}\n", omission(path, omitted))
}

pub(super) fn github_omission(path: &str, omitted: usize) -> String {
    let message = data(&omission(path, omitted));
    format!("::notice file={}::{message}\n", property(path))
}

pub(crate) fn severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        _ => "warning",
    }
}

fn ends<'a>(
    locator: &impl Deref<Target = Locator<'a>>,
    found: &Diagnostic,
) -> Option<(Location, Location)> {
    match found.place {
        Place::Text(span) => Some((locator.locate(span.start), locator.locate(span.end))),
        _ => None,
    }
}

fn data(text: &str) -> String {
    (text.replace('%', "%25").replace('\r', "%0D")).replace('\n', "%0A")
}

fn property(path: &str) -> String {
    let path = path.strip_prefix("./").unwrap_or(path);
    data(path).replace(':', "%3A").replace(',', "%2C")
}
