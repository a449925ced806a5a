//! Decides whether an output may take the place of what is there.

use super::seal::{self, Comment};
use super::{Problem, atomic, cause, problem, read, shown};
use crate::{codes, interrupt};
use bytewright::{Input, Kind};
use std::borrow::Cow;
use std::fs::{self, Metadata};
use std::io;
use std::path::Path;

/// Something that a command made from one input.
pub(crate) struct Artifact {
    pub(crate) bytes: Vec<u8>,
    pub(crate) medium: Medium,
    pub(crate) extension: &'static str,
    /// Its number, if the input is a level.
    pub(crate) npc: Option<u32>,
}

impl Artifact {
    pub(crate) fn new(bytes: impl Into<Vec<u8>>, medium: Medium, extension: &'static str) -> Self {
        Self {
            bytes: bytes.into(),
            medium,
            extension,
            npc: None,
        }
    }
}

/// What an output is, which decides what it may replace.
#[derive(Clone, Copy)]
pub(crate) enum Medium {
    /// Bytecode from source. It replaces any bytecode but the official Graal compiler's.
    Compiled,
    /// Bytecode from assembly. It replaces any bytecode.
    Assembled,
    /// Text. It replaces our own earlier text, if that is unedited.
    Text(Comment),
    /// A member of an archive. It replaces nothing.
    Extracted,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Written {
    Anew,
    /// The file already held these bytes, and keeps its modification time.
    Unchanged,
}

#[derive(Clone, Copy)]
pub(crate) struct Writer {
    pub(crate) force: bool,
    pub(crate) create_folders: bool,
}

impl Writer {
    /// Writes what was made from the file `input` to `path`.
    pub(crate) fn write(
        self,
        input: &Path,
        path: &Path,
        bytes: Vec<u8>,
        medium: Medium,
    ) -> Result<Written, Problem> {
        let bytes = &match medium {
            Medium::Text(comment) => seal::sealed(bytes, comment),
            _ => bytes,
        };
        let failed = |error| cannot_write(path, &error);
        let (target, metadata) = match fs::symlink_metadata(path) {
            Ok(link) if link.is_symlink() => follow(path).map_err(failed)?,
            Ok(metadata) => (Cow::Borrowed(path), metadata),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return self.create(path, bytes).map_err(failed);
            }
            Err(error) => return Err(failed(error)),
        };
        if !metadata.is_file() {
            // A device or a pipe is written to, not replaced. A folder gives the right error.
            interrupt::watch();
            return fs::write(path, bytes)
                .map(|()| Written::Anew)
                .map_err(failed);
        }
        let old = read(path);
        if old.as_deref().is_ok_and(|old| old == bytes) {
            return Ok(Written::Unchanged);
        }
        if !self.force {
            let objection = match old {
                _ if same_file(input, path) => Some("it is the input"),
                Ok(old) => objection(&old, medium),
                Err(_) => Some("it cannot be read, so there is no telling what it holds"),
            };
            if let Some(reason) = objection {
                return Err(would_overwrite(path, reason));
            }
        }
        atomic::replace(&target, bytes, Some(metadata.permissions())).map_err(failed)?;
        Ok(Written::Anew)
    }

    fn create(self, path: &Path, bytes: &[u8]) -> io::Result<Written> {
        match atomic::replace(path, bytes, None) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && self.create_folders => {
                fs::create_dir_all(path.parent().ok_or(error)?)?;
                atomic::replace(path, bytes, None)?;
            }
            result => result?,
        }
        Ok(Written::Anew)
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

/// Why a file that holds `old` must not be replaced, if it must not.
fn objection(old: &[u8], new: Medium) -> Option<&'static str> {
    let as_input = Input::new("", old);
    let is_official = || {
        bytewright::info(as_input)
            .output
            .is_some_and(|info| info.official == Some(true))
    };
    match new {
        _ if old.is_empty() => None,
        Medium::Text(comment) if seal::is_unbroken(old, comment) => None,
        Medium::Text(_) => Some("it was edited, or is not our own output of this kind"),
        Medium::Extracted => Some("it differs from the archive's copy"),
        _ if as_input.kind() != Kind::Bytecode => Some("it is not bytecode"),
        Medium::Compiled if is_official() => {
            Some("it looks like the official Graal compiler's bytecode, which cannot be made again")
        }
        Medium::Compiled | Medium::Assembled => None,
    }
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
