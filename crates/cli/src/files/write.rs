//! Writes outputs, but none in the place of something that would be lost.

use super::{
    Artifact, Medium, Problem, atomic, cause, identity, name_of, patch, problem, read_sized, seal,
    shown,
};
use crate::{codes, interrupt};
use bytewright::{Input, Mod};
use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Written {
    Anew,
    /// As `Anew`, but the file lost its owner or its other hard links, as this says.
    Detached(&'static str),
    /// The file already held these bytes, and keeps its modification time.
    Unchanged,
}

impl Written {
    /// What became of the output at `path`.
    pub(crate) fn describe(self, path: &Path) -> String {
        match self {
            Self::Anew | Self::Detached(_) => format!("wrote {}", shown(path)),
            Self::Unchanged => format!("{} is unchanged", shown(path)),
        }
    }

    /// What the user should know about the output at `path`.
    pub(crate) fn warning(self, path: &Path) -> Option<Problem> {
        let Self::Detached(effect) = self else {
            return None;
        };
        let message = format!("`{}` was replaced, but {effect}", shown(path));
        let warning = problem(codes::OUTPUT_DETACHED, message);
        Some(
            warning
                .with_help("only a file that you may write to can be changed in place")
                .into(),
        )
    }
}

/// What an output was made from.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub(crate) path: &'a Path,
    /// The mod of a SoulFu script.
    pub(crate) within: Option<&'a Mod>,
    /// When the macros and properties of that mod were last changed.
    pub(crate) defines_modified: Option<SystemTime>,
}

impl<'a> Origin<'a> {
    pub(crate) fn file(path: &'a Path) -> Self {
        Self {
            path,
            within: None,
            defines_modified: None,
        }
    }

    pub(super) fn sibling(self, name: &'a str, bytes: &'a [u8]) -> Input<'a> {
        let input = Input::new(name, bytes);
        self.within.map_or(input, |within| input.with_mod(within))
    }
}

/// Writes all the outputs of a run.
pub(crate) struct Writer {
    force: bool,
    create_folders: bool,
    /// For each file with several hard links, the first output that led to it, and its checksum.
    linked: Mutex<HashMap<(u64, u64), (PathBuf, u32)>>,
}

impl Writer {
    pub(crate) fn new(force: bool) -> Self {
        Self {
            force,
            create_folders: true,
            linked: Mutex::default(),
        }
    }

    pub(crate) fn without_creating_folders(mut self) -> Self {
        self.create_folders = false;
        self
    }

    pub(crate) fn write(
        &self,
        origin: Origin<'_>,
        path: &Path,
        mut artifact: Artifact,
    ) -> Result<Written, Problem> {
        if let Medium::Text(comment) = artifact.medium {
            artifact.bytes = seal::sealed(artifact.bytes, comment);
        }
        let failed = |error| cannot_write(path, &error);
        let (target, metadata) = match fs::symlink_metadata(path) {
            Ok(link) if link.is_symlink() => follow(path).map_err(failed)?,
            Ok(metadata) => (Cow::Borrowed(path), metadata),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return self.create(path, &artifact.bytes).map_err(failed);
            }
            Err(error) => return Err(failed(error)),
        };
        if !metadata.is_file() {
            // A device or a pipe is written to, not replaced. A folder gives the right error.
            interrupt::watch();
            return fs::write(path, artifact.bytes)
                .map(|()| Written::Anew)
                .map_err(failed);
        }
        interrupt::watch_if_large(metadata.len());
        let old = read_sized(path, metadata.len()).ok();
        if let Some(old) = old.as_ref().filter(|&old| *old != artifact.bytes) {
            artifact.keep_header_of(old);
        }
        self.claim(path, &metadata, &artifact.bytes)?;
        if old.as_ref() == Some(&artifact.bytes) {
            return Ok(Written::Unchanged);
        }
        if !self.force
            && let Some(reason) = objection(origin, path, old.as_deref(), &artifact)
        {
            return Err(would_overwrite(path, &reason));
        }
        let lost = identity::replace(&target, &artifact.bytes, &metadata).map_err(failed)?;
        Ok(lost.map_or(Written::Anew, Written::Detached))
    }

    /// Gives a file that was read as `old` its `new` contents, unless someone has changed it since.
    pub(crate) fn edit(&self, path: &Path, old: &[u8], new: &[u8]) -> Result<Written, Problem> {
        if old == new {
            return Ok(Written::Unchanged);
        }
        let failed = |error| cannot_write(path, &error);
        let (target, metadata) = follow(path).map_err(failed)?;
        // Hard links are written in place, and another thread may have come by another of them.
        let _turn = identity::shared_id(&metadata).map(|_| self.linked.lock());
        let present = read_sized(path, metadata.len())?;
        if present == new {
            return Ok(Written::Unchanged);
        } else if present != old {
            return Err(failed(io::Error::other("it was changed meanwhile")));
        }
        let lost = identity::replace(&target, new, &metadata).map_err(failed)?;
        Ok(lost.map_or(Written::Anew, Written::Detached))
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> io::Result<Written> {
        let attempt = || atomic::replace(path, bytes, |_| Ok(()));
        match attempt() {
            Err(error) if error.kind() == io::ErrorKind::NotFound && self.create_folders => {
                fs::create_dir_all(path.parent().ok_or(error)?)?;
                attempt()?;
            }
            result => result?,
        }
        Ok(Written::Anew)
    }

    /// Two outputs that are hard links to one file cannot hold different bytes.
    fn claim(&self, path: &Path, file: &Metadata, bytes: &[u8]) -> Result<(), Problem> {
        let Some(id) = identity::shared_id(file) else {
            return Ok(());
        };
        let checksum = crc32fast::hash(bytes);
        let mut linked = self.linked.lock().unwrap_or_else(PoisonError::into_inner);
        let (first, claimed) = linked
            .entry(id)
            .or_insert_with(|| (path.to_owned(), checksum));
        if *claimed == checksum {
            return Ok(());
        }
        let message = format!(
            "the outputs `{}` and `{}` differ, but are hard links to one file",
            shown(first),
            shown(path)
        );
        let error = problem(codes::OUTPUT_CLASH, message);
        Err(error
            .with_help("delete one of them, and run the command again")
            .into())
    }
}

/// Fails unless writing the artifact would leave the file at `path` as it is.
pub(crate) fn compare(path: &Path, mut artifact: Artifact) -> Result<(), Problem> {
    let state = match fs::metadata(path) {
        Ok(file) if file.is_file() => {
            let old = read_sized(path, file.len())?;
            if old != artifact.bytes {
                artifact.keep_header_of(&old);
            }
            if old == artifact.bytes {
                return Ok(());
            }
            "stale: it is not what this source compiles to"
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            return Err(super::cannot_read(path, &error));
        }
        _ => "missing",
    };
    let error = problem(codes::OUTDATED, format!("`{}` is {state}", shown(path)));
    Err(error
        .with_help("compile without `--check` to write it")
        .into())
}

/// Why the file at `path`, which holds `old`, must not be replaced, if it must not.
fn objection(
    origin: Origin<'_>,
    path: &Path,
    old: Option<&[u8]>,
    new: &Artifact,
) -> Option<String> {
    let name = name_of(path);
    match old {
        _ if same_file(origin.path, path) => Some("it is the input".into()),
        None => Some("it cannot be read, so there is no telling what it holds".into()),
        Some(old) => new
            .objection(
                origin.sibling(&name, old),
                origin.sibling(&name, &new.bytes),
            )
            .or_else(|| {
                let is_script = matches!(new.medium, Medium::Compiled) && origin.within.is_some();
                is_script.then(|| patch::sign_of_patch(origin, path, old, &new.bytes))?
            }),
    }
}

/// The file behind a link. That is what gets replaced, so that the link stays one.
fn follow(link: &Path) -> io::Result<(Cow<'_, Path>, Metadata)> {
    let metadata = fs::metadata(link)?;
    let target = if metadata.is_file() {
        fs::canonicalize(link)?.into()
    } else {
        link.into()
    };
    Ok((target, metadata))
}

pub(crate) fn same_file(first: &Path, second: &Path) -> bool {
    let pair = fs::canonicalize(first)
        .ok()
        .zip(fs::canonicalize(second).ok());
    pair.is_some_and(|(first, second)| first == second)
}

fn would_overwrite(path: &Path, reason: &str) -> Problem {
    problem(
        codes::WOULD_OVERWRITE,
        format!("refusing to replace `{}`: {reason}", shown(path)),
    )
    .with_help("name another output with `-o`, or replace it with `--force`")
    .into()
}

fn cannot_write(path: &Path, error: &io::Error) -> Problem {
    problem(
        codes::CANNOT_WRITE,
        format!("cannot write `{}`: {}", shown(path), cause(error)),
    )
    .into()
}
