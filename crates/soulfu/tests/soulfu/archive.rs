use crate::support::*;
use bytewright_soulfu::archive::{self, Archive, Member};
use std::io::Read;

/// Where the first entry of the index is.
const INDEX: usize = 64;

fn read(bytes: &[u8]) -> Outcome<Archive<'_>> {
    Outcome::of(|diagnostics| Archive::read(bytes, diagnostics))
}

/// The name and contents of each member.
fn files(archive: &Archive<'_>) -> Vec<(String, Vec<u8>)> {
    let members = archive.members().iter();
    members
        .map(|member| (member.name.clone(), archive.contents(member)))
        .collect()
}

fn packed_files() -> Vec<(String, Vec<u8>)> {
    files(&read(&sample("mod.sdf")).clean())
}

#[test]
fn members_are_the_files_that_were_packed() {
    for name in ["mod.sdf", "mod-plain.sdf"] {
        let bytes = sample(name);
        let archive = read(&bytes).clean();
        assert_eq!(archive.members().len(), 29);
        for member in archive.members() {
            let folder = if member.extension == "RUN" {
                "unlinked"
            } else {
                "src"
            };
            assert_eq!(
                archive.contents(member),
                sample(&format!("{folder}/{}", member.name))
            );
        }
    }
}

#[test]
fn writing_the_members_gives_the_bytes_of_the_games_packer() {
    let bytes = sample("mod.sdf");
    let archive = read(&bytes).clean();
    let stored = |member: &Member| {
        let mut data = archive.contents(member);
        if member.stored_name.is_text() {
            data.iter_mut()
                .filter(|it| **it == b'\n')
                .for_each(|it| *it = 0);
        }
        (member.stored_name, data)
    };
    let members: Vec<_> = archive.members().iter().map(stored).collect();
    let index: Vec<_> = members
        .iter()
        .map(|(name, data)| (*name, data.len()))
        .collect();
    let written = archive::write(&index, |rooms| {
        let mut pairs = rooms.into_iter().zip(&members);
        pairs.try_for_each(|(room, (_, data))| room.fill(|out| (&data[..]).read_exact(out)))
    });
    assert_eq!(written.unwrap(), bytes);
}

#[test]
fn a_cut_archive_gives_what_is_left() {
    let bytes = sample("mod.sdf");
    let outcome = read(&bytes[..bytes.len() - 1]);
    assert_eq!(outcome.codes(), ["damaged-file"]);
    assert_eq!(files(&outcome.value.unwrap()), packed_files()[..28]);
    for length in 0..INDEX + 30 * 16 {
        assert_eq!(read(&bytes[..length]).codes(), ["damaged-file"], "{length}");
    }
}

#[test]
fn no_name_can_leave_the_output_folder() {
    for (stem, expected) in [
        (b"../../AB", "%2E%2E%2F%2E%2E%2FAB.SRC"),
        (b"C:\\X\x1b\0\0\0", "C%3A%5CX%1B.SRC"),
        (b"CON\0\0\0\0\0", "%43ON.SRC"),
    ] {
        let mut bytes = sample("mod-plain.sdf");
        bytes[INDEX + 8..INDEX + 16].copy_from_slice(stem);
        assert_eq!(read(&bytes).clean().members()[0].name, expected);
    }
}

#[test]
fn members_cannot_unpack_to_more_than_the_archive_holds() {
    let mut bytes = sample("mod-plain.sdf");
    for entry in bytes[INDEX..INDEX + 29 * 16].chunks_mut(16) {
        entry[..8].copy_from_slice(&[0, 0, 0, 0, 8, 0, 0x30, 0]);
    }
    assert_eq!(read(&bytes).value.unwrap().members().len(), 1);
}

#[test]
fn a_lying_entry_costs_no_other_member() {
    let mut bytes = sample("mod-plain.sdf");
    let liar = read(&bytes).clean().members()[0].name.clone();
    bytes[INDEX + 6] += 0x20;
    let outcome = read(&bytes);
    assert_eq!(outcome.codes(), ["damaged-file"]);
    assert!(outcome.findings[0].message.starts_with(&liar));
    assert_eq!(files(&outcome.value.unwrap()), packed_files()[1..]);
}

#[test]
fn a_wrong_count_is_reported_and_the_members_are_still_read() {
    for count in [b"05", b"99"] {
        let mut bytes = sample("mod.sdf");
        bytes[32..34].copy_from_slice(count);
        let outcome = read(&bytes);
        assert_eq!(outcome.codes(), ["damaged-file"]);
        assert_eq!(files(&outcome.value.unwrap()), packed_files());
    }
}

#[test]
fn an_endless_index_is_refused() {
    let mut bytes = sample("mod-plain.sdf")[..INDEX].to_vec();
    bytes[32..40].copy_from_slice(b"300000 f");
    bytes.resize(INDEX + 300_000 * 16, 1);
    assert_eq!(read(&bytes).codes(), ["too-large"]);
}
