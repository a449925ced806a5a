//! One input of a run.

use super::folder::Folder;
use super::server::Expectation;
use crate::files::{self, Problem};
use bytewright::{Kind, Member};
use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::OnceLock;

pub(super) struct Job<'a> {
    pub(super) path: PathBuf,
    /// An index into the plan's folders.
    pub(super) folder: usize,
    /// Unless a script is expected, the file may be passed over.
    pub(super) expectation: Expectation,
    pub(super) source: Source<'a>,
}

pub(super) enum Source<'a> {
    /// A file, and its size once someone has asked.
    File(OnceLock<u64>),
    Memory(&'a [u8]),
    Member(Member<'a>),
    Failed(Problem),
}

impl Source<'_> {
    pub(super) fn file() -> Self {
        Self::File(OnceLock::new())
    }
}

impl Job<'_> {
    pub(super) fn name(&self) -> Cow<'_, str> {
        let name = files::name_of(&self.path);
        // A pipe's name is no script's name.
        if matches!(self.source, Source::Memory(_)) && bytewright::by_extension(&name).is_none() {
            "".into()
        } else {
            name
        }
    }

    pub(super) fn size(&self) -> u64 {
        match &self.source {
            _ if self.expectation == Expectation::NoScript => 0,
            Source::File(size) => *size.get_or_init(|| files::size_of(&self.path)),
            Source::Memory(bytes) => bytes.len() as u64,
            Source::Member(member) => member.size() as u64,
            Source::Failed(_) => 0,
        }
    }

    pub(super) fn read<'s>(
        &'s self,
        name: &str,
        folder: &'s Folder<'_>,
    ) -> Result<Cow<'s, [u8]>, Problem> {
        match &self.source {
            Source::File(_) => {
                // The mod has read its scripts already, to learn their functions.
                let is_script_of_mod = folder.is_mod()
                    && bytewright::by_extension(name)
                        .is_some_and(|(_, kind)| kind != Kind::Defines);
                if is_script_of_mod && let Some(bytes) = folder.as_mod()?.file(name) {
                    return Ok(bytes.into());
                }
                files::read_sized(&self.path, self.size()).map(Cow::Owned)
            }
            Source::Memory(bytes) => Ok(Cow::Borrowed(bytes)),
            Source::Member(member) => Ok(member.contents().into()),
            Source::Failed(problem) => Err(problem.clone()),
        }
    }
}
