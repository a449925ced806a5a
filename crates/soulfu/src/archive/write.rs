//! Lays out an archive.

use super::{DATA_KEY, ENTRY_KEY, MAGIC, MemberName, ROW_BYTES, RULE};
use bytewright_core::SourceText;

/// An obfuscated archive with these names and sizes, which must have been checked. `fill` gets
/// the room for each member, and must put its data there.
pub fn write<E>(
    members: &[(MemberName, usize)],
    fill: impl FnOnce(Vec<Room<'_>>) -> Result<(), E>,
) -> Result<Vec<u8>, E> {
    let count = format!("{:ROW_BYTES$}", format!("{} files", members.len()));
    let mut head = [MAGIC, count.as_bytes(), &RULE].concat();
    let mut offset = 0;
    for &(name, size) in members {
        let type_and_size = u32::from(name.kind) << 24 | size as u32;
        let words = [offset, type_and_size].map(u32::to_be_bytes);
        let entry = words.as_flattened().iter().chain(&name.stem);
        head.extend(
            entry
                .zip(ENTRY_KEY)
                .map(|(byte, key)| byte.wrapping_add(key)),
        );
        offset += size as u32;
    }
    head.extend(RULE);

    let mut archive = vec![0; head.len() + offset as usize];
    let (start, mut rest) = archive.split_at_mut(head.len());
    start.copy_from_slice(&head);
    let room = |&(name, size): &(MemberName, usize)| {
        let bytes;
        (bytes, rest) = std::mem::take(&mut rest).split_at_mut(size);
        Room { name, bytes }
    };
    fill(members.iter().map(room).collect())?;
    Ok(archive)
}

/// The place of a member's data in an archive that is being written.
pub struct Room<'a> {
    /// The member.
    pub name: MemberName,
    bytes: &'a mut [u8],
}

impl Room<'_> {
    /// Lets `put` write the plain data, and obfuscates it.
    pub fn fill<E>(self, put: impl FnOnce(&mut [u8]) -> Result<(), E>) -> Result<(), E> {
        put(self.bytes)?;
        for byte in self.bytes {
            *byte = byte.wrapping_add(DATA_KEY);
        }
        Ok(())
    }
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
