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
        let (kind, scripts) = match (input.format(), input.kind()) {
            (Format::Gs2, Kind::Source | Kind::Other) => host::blocks(input.name(), &source),
            _ => (
                FileKind::Script,
                Vec::from_iter(Some(source.start()..source.bytes().len())),
            ),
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

/// The number of scripts in a file with server code that these `options` leave unread.
pub fn unread_server_halves(input: Input<'_>, options: &CompileOptions) -> usize {
    let reads_client_alone =
        (options.side).map_or(options.mode != Mode::Compat, |side| side == Side::Client);
    if !reads_client_alone || (input.format(), input.kind()) != (Format::Gs2, Kind::Source) {
        return 0;
    }
    let has_marker =
        || memchr::memmem::find(SourceText::new(input.bytes()).bytes(), CLIENT_MARKER).is_some();
    match options.gs2_default.is_some() || has_marker() {
        true => host::server_halves(input.name(), input.bytes(), options.gs2_default),
        false => 0,
    }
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
