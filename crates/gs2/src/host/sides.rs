//! Splits a script at its markers: into two halves, and each half into GS2 and GS1.

use super::kind::has_extension;
use super::markers::{self, Marker};
use super::{FileKind, Reading, near_misses};
use crate::codes;
use crate::engine::Machine;
use bytewright_core::{Diagnostic, Diagnostics, Span};
use std::ops::Range;

/// Which half of a GS2 script with a `//#CLIENTSIDE` line is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Side {
    /// What follows the line.
    Client,
    /// What precedes it.
    Server,
    /// Both, without their GS1 parts.
    All,
    /// The whole text as it is given, with every marker a comment. This is for a host that has
    /// split the script itself.
    Unsplit,
}

/// The parts of a script. Without a `//#CLIENTSIDE`, the same code serves either side.
#[derive(Clone)]
pub(crate) struct Halves {
    whole: Range<usize>,
    /// The GS2 code of each side.
    server: Range<usize>,
    pub(super) client: Range<usize>,
    client_start: usize,
    /// Whether a marker or the kind of file says which side each part is on.
    has_sides: bool,
}

impl Halves {
    pub(crate) fn wanted(&self, side: Side) -> Vec<Range<usize>> {
        let (server, client) = (self.server.clone(), self.client.clone());
        match side {
            Side::All if server.end <= client.start => vec![server, client],
            Side::All | Side::Server => vec![server],
            Side::Client | Side::Unsplit => vec![client],
        }
    }

    pub(super) fn gs1_parts(&self, side: Side) -> [Range<usize>; 2] {
        match side {
            Side::Server => Default::default(),
            _ => [
                self.client_start..self.client.start,
                self.client.end..self.whole.end,
            ],
        }
    }

    /// Each stretch that has code and is parsed by itself, with its side if that is settled.
    pub(crate) fn parts(
        &self,
        text: &[u8],
    ) -> impl Iterator<Item = (Range<usize>, Option<Machine>)> {
        let [before, after] = self.gs1_parts(Side::Client);
        let client = [before, self.client.clone(), after]
            .map(|part| (part, self.has_sides.then_some(Machine::Client)));
        let server = (self.whole.start..self.client_start, Some(Machine::Server));
        [server]
            .into_iter()
            .chain(client)
            .filter(|(part, _)| has_code(&text[part.clone()]))
    }

    pub(crate) fn span(&self) -> Span {
        Span::new(self.whole.start, self.whole.end)
    }

    /// The start and the side of the half that holds an offset.
    pub(crate) fn half_at(&self, offset: usize) -> Option<(usize, Option<Machine>)> {
        let is_server =
            offset < self.client_start || (self.has_sides && self.client_start == self.whole.end);
        (self.whole.start..=self.whole.end)
            .contains(&offset)
            .then(|| match is_server {
                true => (self.whole.start, Some(Machine::Server)),
                false => (self.client_start, self.has_sides.then_some(Machine::Client)),
            })
    }

    /// What stands before and after the client's GS2.
    pub(super) fn uncompiled(&self) -> [Range<usize>; 2] {
        [
            self.whole.start..self.client.start,
            self.client.end..self.whole.end,
        ]
    }
}

/// Splits the scripts of one file.
pub(super) struct Splitter {
    kind: FileKind,
    side: Side,
    gs2_default: Option<bool>,
    /// A level may have many scripts that the setting leaves out; one warning serves them all.
    has_named_setting: bool,
}

impl Splitter {
    pub(super) fn new(kind: FileKind, reading: Reading<'_>) -> Self {
        Self {
            kind,
            side: reading.side,
            // A server loads no `.gs2` file, so its settings say nothing about one.
            gs2_default: reading
                .gs2_default
                .filter(|_| !has_extension(reading.name, "gs2")),
            has_named_setting: false,
        }
    }

    pub(super) fn split(
        &mut self,
        text: &[u8],
        whole: Range<usize>,
        diagnostics: &mut Diagnostics,
    ) -> Halves {
        if self.side == Side::Unsplit || self.kind == FileKind::Animation {
            return Halves {
                server: whole.clone(),
                client: whole.clone(),
                client_start: whole.start,
                has_sides: self.kind == FileKind::Animation,
                whole,
            };
        }
        let markers = markers::find(text, whole.clone(), diagnostics);
        let split = markers
            .iter()
            .position(|&(marker, _)| marker == Marker::ClientSide);
        let (before, after) = markers.split_at(split.unwrap_or(0));
        let client_start = match split {
            Some(_) => after[0].1.start as usize,
            // Only a server that runs server halves loads a database NPC.
            None if self.kind == FileKind::Npc && self.gs2_default.is_some() => whole.end,
            None => whole.start,
        };
        let server = match split {
            Some(_) => gs2_part(text, whole.start..client_start, before, None),
            None => gs2_part(text, whole.clone(), &markers, None),
        };
        let half = client_start..whole.end;
        let after = if half.is_empty() { &[] } else { after };
        let client = gs2_part(text, half.clone(), after, self.gs2_default);
        if diagnostics.wants_warnings() {
            near_misses::warn(text, whole.clone(), client_start, diagnostics);
            warn_of_idle_markers(after, &client, diagnostics);
            if self.side != Side::Server {
                self.warn_of_setting(text, half.start..client.start, after, diagnostics);
            }
        }
        Halves {
            has_sides: split.is_some() || client_start > whole.start,
            whole,
            server,
            client,
            client_start,
        }
    }

    /// Warns if code that no marker declares to be GS1 is `left_out`.
    fn warn_of_setting(
        &mut self,
        text: &[u8],
        left_out: Range<usize>,
        markers: &[(Marker, Span)],
        diagnostics: &mut Diagnostics,
    ) {
        let declared = first(markers, Marker::Gs1).map_or(left_out.end, |at| at.min(left_out.end));
        let Some(start) = first_code(&text[left_out.start..declared]) else {
            return;
        };
        let (message, help) = match self.gs2_default {
            Some(_) if std::mem::replace(&mut self.has_named_setting, true) => return,
            Some(_) => (
                "the server has `gs2default = false`, so it sends this code as GS1 text, and it is not compiled",
                "to compile it, put a `//#GS2` line before it",
            ),
            None => (
                "this code is taken for GS1 and is not compiled, as a `//#GS2` line follows",
                "a server with `gs2default = true` would compile it; say which it is with `//#GS1`, or move the `//#GS2` line up",
            ),
        };
        let place = Span::new(left_out.start + start, left_out.start + start);
        diagnostics.push(Diagnostic::at(codes::NOT_COMPILED, place, message).with_help(help));
    }
}

/// The GS2 code of one half. A server changes the language once, away from its default.
fn gs2_part(
    text: &[u8],
    half: Range<usize>,
    markers: &[(Marker, Span)],
    gs2_default: Option<bool>,
) -> Range<usize> {
    let gs1 = first(markers, Marker::Gs1).unwrap_or(half.end);
    match (gs2_default, first(markers, Marker::Gs2)) {
        (Some(false), gs2) => gs2.unwrap_or(half.end)..half.end,
        (None, Some(gs2)) if gs2 < gs1 => gs2..gs1,
        // Only one of the two settings would leave any code.
        (None, Some(gs2)) if !has_code(&text[half.start..gs1]) => gs2..half.end,
        _ => half.start..gs1,
    }
}

fn first(markers: &[(Marker, Span)], wanted: Marker) -> Option<usize> {
    let found = markers.iter().find(|&&(marker, _)| marker == wanted);
    found.map(|(_, span)| span.start as usize)
}

/// Warns at each marker of the client's half that the code after it contradicts.
fn warn_of_idle_markers(
    markers: &[(Marker, Span)],
    gs2: &Range<usize>,
    diagnostics: &mut Diagnostics,
) {
    let mut seen = Vec::new();
    for &(marker, span) in markers {
        let is_in_gs2 = gs2.contains(&(span.start as usize));
        let effect = match marker {
            Marker::ClientSide if seen.contains(&marker) => {
                "all the code since the first `//#CLIENTSIDE` goes to players"
            }
            Marker::Gs1 if is_in_gs2 => {
                "the code after it is compiled as GS2; a server changes the language only once"
            }
            Marker::Gs2 if !is_in_gs2 => {
                "the code after it stays GS1 and is not compiled; a server changes the language only once"
            }
            _ if seen.contains(&marker) => "it changes nothing",
            _ => {
                seen.push(marker);
                continue;
            }
        };
        let message = format!("this marker comes too late and is only a comment, so {effect}");
        diagnostics.push(Diagnostic::at(codes::IGNORED_MARKER, span, message));
    }
}

/// Whether a text has more than blanks and comments.
pub(super) fn has_code(text: &[u8]) -> bool {
    first_code(text).is_some()
}

fn first_code(text: &[u8]) -> Option<usize> {
    let mut rest = text;
    loop {
        rest = match rest.trim_ascii_start() {
            [] => return None,
            [b'/', b'/', comment @ ..] => &comment[memchr::memchr2(b'\n', b'\r', comment)?..],
            [b'/', b'*', comment @ ..] => &comment[memchr::memmem::find(comment, b"*/")? + 2..],
            code => return Some(text.len() - code.len()),
        };
    }
}
