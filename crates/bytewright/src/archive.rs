//! SoulFu's `datafile.sdf`.

use crate::{Input, Kind, Mod, Report};
use bytewright_core::Diagnostics;
use bytewright_soulfu::archive as inner;
use std::fmt;
use std::sync::Arc;

/// A SoulFu archive, read in place.
///
/// A member is an input like any other:
///
/// ```
/// # fn list(datafile: &[u8]) -> Option<bytewright::Listing> {
/// use bytewright::{Archive, Input};
///
/// let archive = Archive::read(Input::new("datafile.sdf", datafile)).output?;
/// let (member, within) = (archive.member("WMAIN.RUN")?, archive.to_mod());
/// bytewright::disassemble(Input::new(member.name(), &member.contents()).with_mod(&within)).output
/// # }
/// ```
#[derive(Clone)]
pub struct Archive<'a> {
    inner: Arc<inner::Archive<'a>>,
    members: Vec<Member<'a>>,
}

/// A file in an [`Archive`].
#[derive(Clone)]
pub struct Member<'a> {
    archive: Arc<inner::Archive<'a>>,
    index: usize,
}

impl<'a> Archive<'a> {
    /// Reads the index. A damaged archive gives errors, and the members that are intact.
    pub fn read(input: Input<'a>) -> Report<Self> {
        input.run(&[Kind::Archive], |diagnostics| {
            Self::parse(input.bytes(), diagnostics)
        })
    }

    pub(crate) fn parse(bytes: &'a [u8], diagnostics: &mut Diagnostics) -> Option<Self> {
        let inner = Arc::new(inner::Archive::read(bytes, diagnostics)?);
        let members = (0..inner.members().len())
            .map(|index| Member {
                archive: inner.clone(),
                index,
            })
            .collect();
        Some(Self { inner, members })
    }

    /// The members, in the order of the index.
    pub fn members(&self) -> &[Member<'a>] {
        &self.members
    }

    /// The first member with this name, in any letter case.
    pub fn member(&self, name: &str) -> Option<&Member<'a>> {
        self.members
            .iter()
            .find(|member| member.name().eq_ignore_ascii_case(name))
    }

    /// The mod that its scripts form, with the archive's own `DEFINE.TXT`.
    pub fn to_mod(&self) -> Mod {
        Mod::of_archive(&self.inner, None)
    }

    /// As [`to_mod`](Self::to_mod), but with this text as `DEFINE.TXT`.
    pub fn to_mod_with_defines(&self, defines: &[u8]) -> Mod {
        Mod::of_archive(&self.inner, Some(defines))
    }

    /// Reports what keeps the game from using an archive as a whole: missing or hidden members,
    /// too many of them, wrong line ends. Its scripts are for [`check`](crate::check).
    pub fn check(input: Input<'a>) -> Report<()> {
        input.run(&[Kind::Archive], |diagnostics| {
            let archive = inner::Archive::read(input.bytes(), diagnostics)?;
            // What a damaged archive lacks has been reported.
            (diagnostics.errors() == 0).then(|| archive.check(diagnostics))
        })
    }
}

impl Member<'_> {
    /// Its name, such as `WMAIN.RUN`. This is always safe to print and to use as one file name.
    pub fn name(&self) -> &str {
        &self.entry().name
    }

    /// Its size in the archive, in bytes.
    pub fn size(&self) -> usize {
        self.entry().size
    }

    /// Its contents. Source and text get ordinary line ends.
    pub fn contents(&self) -> Vec<u8> {
        self.archive.contents(self.entry())
    }

    pub(crate) fn entry(&self) -> &inner::Member {
        &self.archive.members()[self.index]
    }
}

impl fmt::Debug for Archive<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(&self.members).finish()
    }
}

impl fmt::Debug for Member<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Member")
            .field("name", &self.name())
            .field("size", &self.size())
            .finish()
    }
}
