//! Where each member's data comes from, and how it all gets into one archive.

use crate::{Diagnostic, Member};
use bytewright_soulfu::archive::{self, MemberName, Room};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The members of the new archive.
pub(super) type Contents<'a> = BTreeMap<MemberName, Data<'a>>;

/// Fills a buffer with the file that has an index.
pub(super) type Reader<'a> = dyn Fn(usize, &mut [u8]) -> Result<(), Box<Diagnostic>> + Sync + 'a;

/// A file to pack. Images and sounds are most of a mod and are only copied, so they can go from
/// the disk straight to their place in the archive.
#[derive(Clone, Copy, Debug)]
pub enum Given<'a> {
    /// Its contents.
    Bytes(&'a [u8]),
    /// Only its size, which is enough unless [`is_examined`] holds for it.
    Size(usize),
}

/// Whether packing looks into a file of this name.
pub fn is_examined(name: &str) -> bool {
    MemberName::of_file(crate::detect::base_name(name)).is_ok_and(is_script_or_text)
}

pub(super) fn is_script_or_text(name: MemberName) -> bool {
    name.is_text() || name.extension() == "RUN"
}

pub(super) enum Data<'a> {
    /// As it is to be stored.
    Held(Cow<'a, [u8]>),
    Unread {
        file: usize,
        size: usize,
    },
    Inherited(&'a Member<'a>),
}

impl<'a> Given<'a> {
    pub(super) fn bytes(self) -> &'a [u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Size(_) => &[],
        }
    }
}

impl Data<'_> {
    /// The data of a script or a text, which is always held.
    pub(super) fn bytes(&self) -> &[u8] {
        match self {
            Self::Held(bytes) => bytes,
            _ => &[],
        }
    }

    pub(super) fn size(&self) -> usize {
        match self {
            Self::Held(bytes) => bytes.len(),
            Self::Unread { size, .. } => *size,
            Self::Inherited(member) => member.size(),
        }
    }
}

impl From<Vec<u8>> for Data<'_> {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Held(bytes.into())
    }
}

/// The names and sizes, in the order of the names as a listing shows them.
pub(super) fn index(contents: &Contents<'_>) -> Vec<(MemberName, usize)> {
    let mut index: Vec<_> = contents
        .iter()
        .map(|(&name, it)| (name, it.size()))
        .collect();
    index.sort_by_cached_key(|(name, _)| name.to_string());
    index
}

pub(super) fn write(
    index: &[(MemberName, usize)],
    contents: &Contents<'_>,
    read: &Reader<'_>,
    threads: usize,
) -> Result<Vec<u8>, Box<Diagnostic>> {
    let fill = |room: Room<'_>| {
        let data = &contents[&room.name];
        room.fill(|out| {
            match data {
                Data::Held(bytes) => out.copy_from_slice(bytes),
                Data::Unread { file, .. } => read(*file, out)?,
                Data::Inherited(member) => out.copy_from_slice(&member.contents()),
            }
            Ok(())
        })
    };
    archive::write(index, |rooms| {
        super::threads::map(rooms, threads, fill)
            .into_iter()
            .collect()
    })
}
