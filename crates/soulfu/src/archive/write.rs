//! Lays out an archive.

use super::{DATA_KEY, ENTRY_KEY, MAGIC, MemberName, ROW_BYTES, RULE};
use bytewright_core::SourceText;

/// An obfuscated archive of these members, in this order. Their sizes must have been checked.
pub fn write(members: &[(MemberName, &[u8])]) -> Vec<u8> {
    let sizes = members.iter().map(|(_, data)| data.len());
    let mut archive = Vec::with_capacity(size_of_archive(sizes) as usize);
    archive.extend(MAGIC);
    archive.extend(format!("{:ROW_BYTES$}", format!("{} files", members.len())).bytes());
    archive.extend(RULE);
    let mut offset = 0;
    for (name, data) in members {
        let size = data.len() as u32;
        let type_and_size = u32::from(name.kind) << 24 | size;
        let words = [offset, type_and_size].map(u32::to_be_bytes);
        let entry = words.as_flattened().iter().chain(&name.stem);
        archive.extend(
            entry
                .zip(ENTRY_KEY)
                .map(|(byte, key)| byte.wrapping_add(key)),
        );
        offset += size;
    }
    archive.extend(RULE);
    for (_, data) in members {
        archive.extend(data.iter().map(|byte| byte.wrapping_add(DATA_KEY)));
    }
    archive
}

/// The size of an archive whose members have these sizes.
pub(super) fn size_of_archive(sizes: impl Iterator<Item = usize>) -> u64 {
    let frame = MAGIC.len() + 3 * ROW_BYTES;
    sizes.fold(frame as u64, |sum, size| sum + (ROW_BYTES + size) as u64)
}

/// A text file as the game imports it: no CR, a space for each tab, and NUL after every line.
pub fn imported_text(file: &[u8]) -> Vec<u8> {
    let decoded = SourceText::new(file);
    let text = &decoded.bytes()[decoded.start()..];
    // As for the compiler, CR ends the lines of a file that has no other line ends.
    let line_end = memchr::memchr2(b'\n', 0, text).map_or(b'\r', |_| b'\n');
    let import = |&byte: &u8| match byte {
        b'\t' => b' ',
        _ if byte == line_end => 0,
        _ => byte,
    };
    let mut imported: Vec<u8> = text.iter().map(import).collect();
    if imported.contains(&b'\r') {
        imported.retain(|&byte| byte != b'\r');
    }
    if imported.last().is_some_and(|&last| last != 0) {
        imported.push(0);
    }
    imported
}
