//! What a PATH on the command line turns out to be.

use crate::files::{self, Problem};
use bytewright::{Input, Kind};
use std::ffi::OsStr;
use std::fs;
use std::path::Path;

pub(crate) struct Root<'a> {
    pub(crate) path: &'a Path,
    pub(crate) content: Content<'a>,
}

pub(crate) enum Content<'a> {
    Folder,
    /// A file that is read when its turn comes.
    File,
    /// Standard input or a pipe, which can be read only once.
    Stream(Vec<u8>),
    Archive {
        /// The archive itself, where the PATH goes on to a member.
        path: &'a Path,
        bytes: Vec<u8>,
        member: Option<&'a str>,
    },
    Unreadable(Problem),
}

impl<'a> Root<'a> {
    /// A path that is given twice counts once.
    pub(crate) fn open_all(paths: &'a [impl AsRef<Path>]) -> Vec<Self> {
        let mut seen = rustc_hash::FxHashSet::default();
        let distinct = paths
            .iter()
            .map(AsRef::as_ref)
            .filter(|path| paths.len() == 1 || seen.insert(*path));
        distinct.map(Self::open).collect()
    }

    pub(crate) fn open(path: &'a Path) -> Self {
        Self {
            path,
            content: classify(path).unwrap_or_else(Content::Unreadable),
        }
    }

    /// How much of it stays in memory for the whole run.
    pub(crate) fn bytes_held(&self) -> u64 {
        match &self.content {
            Content::Stream(bytes) | Content::Archive { bytes, .. } => bytes.len() as u64,
            _ => 0,
        }
    }
}

fn classify(path: &Path) -> Result<Content<'_>, Problem> {
    let loaded = |bytes: Vec<u8>, otherwise: fn(Vec<u8>) -> Content<'static>| {
        if is_archive(path, &bytes) {
            Content::Archive {
                path,
                bytes,
                member: None,
            }
        } else {
            otherwise(bytes)
        }
    };
    if path.as_os_str() == "-" {
        return Ok(loaded(files::read_stdin()?, Content::Stream));
    }
    let named_as_script = || {
        bytewright::by_extension(&files::name_of(path))
            .is_some_and(|(_, kind)| kind != Kind::Archive)
    };
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => Ok(Content::Folder),
        Ok(metadata) if !metadata.is_file() => Ok(loaded(files::read(path)?, Content::Stream)),
        Ok(_) if named_as_script() => Ok(Content::File),
        Ok(_) => Ok(loaded(files::read(path)?, |_| Content::File)),
        Err(error) => within_archive(path)?.ok_or_else(|| files::cannot_read(path, &error)),
    }
}

/// Reads `datafile.sdf/WMAIN.RUN` as a member of that archive, and `datafile.sdf/` as all of it.
fn within_archive(path: &Path) -> Result<Option<Content<'_>>, Problem> {
    let (archive, member) = match (path.components().as_path(), path.parent()) {
        (whole, _) if whole.is_file() => (whole, None),
        (_, Some(parent)) if parent.is_file() => (
            parent,
            Some(path.file_name().and_then(OsStr::to_str).unwrap_or_default()),
        ),
        _ => return Ok(None),
    };
    let bytes = files::read(archive)?;
    Ok(is_archive(archive, &bytes).then_some(Content::Archive {
        path: archive,
        bytes,
        member,
    }))
}

fn is_archive(path: &Path, bytes: &[u8]) -> bool {
    Input::new(&files::name_of(path), bytes).kind() == Kind::Archive
}
