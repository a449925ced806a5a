//! Works out what a file is: from its content, then from its extension.

use crate::{Format, Kind};
use bytewright_core::{SourceText, asm, encoding, limits};
use bytewright_gs2 as gs2;
use bytewright_gs2::host::{self, FileKind};
use bytewright_soulfu as soulfu;

/// What a file's name alone suggests, in any letter case. This picks the inputs out of a folder.
///
/// ```
/// use bytewright::{Format, Kind, by_extension};
///
/// assert_eq!(by_extension("mod/wmain.run"), Some((Format::SoulFu, Kind::Bytecode)));
/// assert_eq!(by_extension("body.png"), None);
/// ```
pub fn by_extension(name: &str) -> Option<(Format, Kind)> {
    let extension = extension(name);
    let mut buffer = [0; "gs2asm".len()];
    let lower_case = buffer.get_mut(..extension.len())?;
    lower_case
        .iter_mut()
        .zip(extension)
        .for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
    Some(match &*lower_case {
        b"txt" if base_name(name).eq_ignore_ascii_case("DEFINE.TXT") => {
            (Format::SoulFu, Kind::Defines)
        }
        b"gs2" | b"txt" | b"nw" | b"gani" | b"graal" | b"zelda" => (Format::Gs2, Kind::Source),
        b"gs2asm" => (Format::Gs2, Kind::Assembly),
        b"gs2bc" => (Format::Gs2, Kind::Bytecode),
        b"src" => (Format::SoulFu, Kind::Source),
        b"sfasm" => (Format::SoulFu, Kind::Assembly),
        b"run" => (Format::SoulFu, Kind::Bytecode),
        b"sdf" => (Format::SoulFu, Kind::Archive),
        _ => return None,
    })
}

pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn extension(name: &str) -> &[u8] {
    name.bytes()
        .rposition(|byte| byte == b'.')
        .map_or(&[], |dot| &name.as_bytes()[dot + 1..])
}

fn is_text_file(name: &str) -> bool {
    extension(name).eq_ignore_ascii_case(b"txt")
}

fn may_hold_no_script(name: &str) -> bool {
    is_text_file(name) || extension(name).eq_ignore_ascii_case(b"gani")
}

/// Whether only its extension makes a file GS2. In a SoulFu mod such a file is the game's text.
pub(crate) fn is_plain_text(name: &str, bytes: &[u8]) -> bool {
    is_text_file(name) && matches!(host::classify(name, bytes), FileKind::Script)
}

pub(crate) fn detect(name: &str, bytes: &[u8]) -> (Format, Kind) {
    if soulfu::archive::looks_like(bytes) {
        return (Format::SoulFu, Kind::Archive);
    }
    let named = by_extension(name);
    if bytes.len() > limits::SCRIPT_BYTES {
        return named.unwrap_or((Format::Gs2, Kind::Source));
    }
    if host::is_binary_level(bytes) {
        return (Format::Gs2, Kind::Source);
    }
    if let Some(format) = bytecode_format(bytes, named.map(|(format, _)| format)) {
        return (format, Kind::Bytecode);
    }
    if encoding::unmarked_utf16(bytes).is_some() {
        return named.unwrap_or((Format::Gs2, Kind::Source));
    }
    let text = SourceText::new(bytes);
    if let Some(format) =
        asm::format_name(&text).and_then(|name| Format::from_name(str::from_utf8(name).ok()?))
    {
        return (format, Kind::Assembly);
    }
    match named {
        Some((Format::Gs2, _))
            if may_hold_no_script(name)
                && matches!(host::classify(name, bytes), FileKind::Settings) =>
        {
            (Format::Gs2, Kind::Other)
        }
        Some(named) => named,
        None if soulfu::compile::looks_like(bytes) => (Format::SoulFu, Kind::Source),
        // The bytecode reader can say best what is wrong with it.
        None if starts_with_binary(text.bytes()) => (Format::Gs2, Kind::Bytecode),
        None if encoding::spelt_out_bytecode(bytes).is_some() => (Format::Gs2, Kind::Bytecode),
        None => (Format::Gs2, Kind::Source),
    }
}

fn starts_with_binary(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(32)].contains(&0)
}

/// Neither bytecode has a magic number, so a rare file passes for both.
fn bytecode_format(bytes: &[u8], named: Option<Format>) -> Option<Format> {
    // A RUN file starts with slots that are mostly zero. Seeing none saves searching a text for tables.
    let is_soulfu = starts_with_binary(bytes) && soulfu::bytecode::looks_like(bytes);
    match (gs2::bytecode::looks_like(bytes), is_soulfu) {
        (false, false) => None,
        (true, false) => Some(Format::Gs2),
        (false, true) => Some(Format::SoulFu),
        (true, true) => named.or(Some(Format::Gs2)),
    }
}
