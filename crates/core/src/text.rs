//! Bytes from a script as characters. Scripts are UTF-8 or Latin-1, and some are a mixture.

use encoding_rs::mem::decode_latin1;
use std::borrow::Cow;

/// The text as UTF-8, or all of it as Latin-1. Whoever knows which can get the bytes back.
pub fn uniform(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| decode_latin1(bytes), Cow::Borrowed)
}

/// The text with each byte that is not UTF-8 as Latin-1. A part of it reads as it does in the
/// whole, so columns are counted in this.
pub fn mixed(bytes: &[u8]) -> Cow<'_, str> {
    let pieces =
        |chunk: std::str::Utf8Chunk<'_>| chunk.valid().to_owned() + &decode_latin1(chunk.invalid());
    str::from_utf8(bytes).map_or_else(|_| bytes.utf8_chunks().map(pieces).collect(), Cow::Borrowed)
}

/// The character that the text starts with, if that is UTF-8.
pub fn first_character(bytes: &[u8]) -> Option<char> {
    bstr::decode_utf8(bytes).0
}

/// The first offset from this one on that is not inside a character.
pub fn next_boundary(bytes: &[u8], offset: usize) -> usize {
    let end_of_character = |start: usize| {
        let (character, length) = bstr::decode_utf8(bytes.get(start..)?);
        character.and(Some(start + length))
    };
    let earlier = offset.saturating_sub(char::MAX_LEN_UTF8 - 1)..offset;
    earlier
        .filter_map(end_of_character)
        .fold(offset, usize::max)
}
