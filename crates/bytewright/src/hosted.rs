//! Where the scripts stand in a file, for those who need no more than that.

use crate::{CompileOptions, Format, Input, Kind, Mode, Side};
use bytewright_core::SourceText;
use bytewright_gs2::host::{self, FileKind, LevelText};
use std::borrow::Cow;
use std::ops::Range;

pub(crate) const CLIENT_MARKER: &[u8] = b"//#CLIENTSIDE";

/// The text that spans count in, and the scripts in it.
pub struct Hosted<'a> {
    /// As [`Locator::text`](crate::Locator::text).
    pub text: Cow<'a, [u8]>,
    /// In order.
    pub scripts: Vec<Range<usize>>,
    kind: FileKind,
}

impl<'a> Hosted<'a> {
    /// Any file but a weapon, NPC, animation or level is one script.
    pub fn of(input: Input<'a>) -> Self {
        if let Some(level) = LevelText::of(input.bytes()) {
            return Self {
                text: level.text.into(),
                scripts: level.scripts,
                kind: FileKind::BinaryLevel,
            };
        }
        let source = SourceText::new(input.bytes());
        let kind = match input.format() {
            Format::Gs2 => host::classify(input.name(), input.bytes()),
            Format::SoulFu => FileKind::Script,
        };
        let scripts = match kind {
            FileKind::Weapon | FileKind::Animation => blocks(&source, "SCRIPT", "SCRIPTEND"),
            FileKind::Npc => blocks(&source, "NPCSCRIPT", "NPCSCRIPTEND"),
            FileKind::Level => blocks(&source, "NPC", "NPCEND"),
            _ => Vec::from_iter(Some(source.start()..source.bytes().len())),
        };
        Self {
            text: source.into_bytes(),
            scripts,
            kind,
        }
    }

    /// Whether each script is an NPC of its own.
    pub fn is_level(&self) -> bool {
        matches!(self.kind, FileKind::Level | FileKind::BinaryLevel)
    }
}

fn blocks(source: &SourceText<'_>, opener: &str, closer: &str) -> Vec<Range<usize>> {
    let text = source.bytes();
    let starts_with = |line: &Range<usize>, word: &str| {
        let mut words = text[line.clone()]
            .trim_ascii()
            .split(u8::is_ascii_whitespace);
        (words.next()).is_some_and(|first| first.eq_ignore_ascii_case(word.as_bytes()))
    };
    let (mut lines, mut blocks) = (source.lines(), Vec::new());
    while let Some(line) = lines.next() {
        if starts_with(&line, "SIGN") && opener == "NPC" {
            lines.find(|line| starts_with(line, "SIGNEND"));
        } else if starts_with(&line, opener) {
            let end = lines.find(|line| starts_with(line, closer));
            blocks.push(line.end..end.map_or(text.len(), |end| end.start));
        }
    }
    blocks
}

/// The number of scripts in a file with server code that these `options` leave unread.
pub fn unread_server_halves(input: Input<'_>, options: &CompileOptions) -> usize {
    let reads_client_alone =
        (options.side).map_or(options.mode != Mode::Compat, |side| side == Side::Client);
    if !reads_client_alone || (input.format(), input.kind()) != (Format::Gs2, Kind::Source) {
        return 0;
    }
    let find_marker = |text: &[u8]| memchr::memmem::find(text, CLIENT_MARKER);
    let is_on_server = options.gs2_default.is_some();
    if !is_on_server && find_marker(SourceText::new(input.bytes()).bytes()).is_none() {
        return 0;
    }
    let hosted = Hosted::of(input);
    let has_server_code = |script: &&Range<usize>| {
        let text = &hosted.text[(*script).clone()];
        let mut comments = crate::comments::of_gs2(text);
        let marker = comments.find(|it| find_marker(&text[it.clone()]).is_some());
        match (hosted.kind, marker) {
            (FileKind::Animation, _) => false,
            (_, Some(marker)) => has_code(&text[..marker.start]),
            (kind, None) => kind == FileKind::Npc && is_on_server && has_code(text),
        }
    };
    hosted.scripts.iter().filter(has_server_code).count()
}

pub(crate) fn has_code(text: &[u8]) -> bool {
    let mut rest = 0;
    for comment in crate::comments::of_gs2(text) {
        if !text[rest..comment.start].trim_ascii().is_empty() {
            return true;
        }
        rest = comment.end;
    }
    !text[rest..].trim_ascii().is_empty()
}
