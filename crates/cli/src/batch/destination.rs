//! Where results go.

use super::{Content, Product, Root};
use crate::arguments::{Common, WrongUsage};
use crate::console::Abilities;
use crate::files::{self, Artifact};
use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};

pub(super) enum Destination<'a> {
    Nowhere,
    Stdout,
    BesideInput,
    InPlace,
    File(&'a Path),
    /// A folder that mirrors the tree of the inputs.
    Folder(&'a Path),
}

impl<'a> Destination<'a> {
    pub(super) fn choose(
        product: Product,
        output: Option<&'a Path>,
        roots: &[Root<'_>],
        takes_archives: bool,
    ) -> Result<Self, WrongUsage> {
        let is_one_file = match roots {
            // `graph datafile.sdf -o all.svg` does not mean a folder of that name.
            [
                Root {
                    content: Content::Archive { member: None, .. },
                    ..
                },
            ] => takes_archives && output.is_some_and(|path| path.extension().is_some()),
            [
                Root {
                    content: Content::Folder,
                    ..
                },
            ] => false,
            _ => roots.len() == 1,
        };
        Ok(match (output, product) {
            (_, Product::Nothing | Product::TrialEdit) => Self::Nowhere,
            (_, Product::Edit) => return Self::in_place(roots),
            (Some(path), _) if path.as_os_str() == "-" => Self::Stdout,
            (Some(path), _) if is_one_file && !names_folder(path) => Self::File(path),
            (Some(path), _) if path.is_file() => {
                return Err(WrongUsage(format!(
                    "with a folder, an archive or several inputs, `-o` names a folder, but `{}` is a file",
                    files::shown(path)
                )));
            }
            (Some(path), _) => Self::Folder(path),
            (None, Product::Bytecode) => return Self::beside(roots),
            (None, _) => Self::Stdout,
        })
    }

    fn in_place(roots: &[Root<'_>]) -> Result<Self, WrongUsage> {
        for root in roots {
            let obstacle = match root.content {
                Content::Stream(_) if roots.len() == 1 => return Ok(Self::Stdout),
                Content::Stream(_) => "is not a file, so it must be the only input",
                Content::Archive { .. } => "is read-only; `extract` gives its members as files",
                _ => continue,
            };
            return Err(WrongUsage(format!(
                "`{}` {obstacle}",
                files::shown(root.path)
            )));
        }
        Ok(Self::InPlace)
    }

    fn beside(roots: &[Root<'_>]) -> Result<Self, WrongUsage> {
        for root in roots {
            let obstacle = match root.content {
                Content::Stream(_) if roots.len() == 1 => return Ok(Self::Stdout),
                Content::Stream(_) => "is not a file",
                Content::Archive { .. } => "is read-only",
                _ => continue,
            };
            return Err(WrongUsage(format!(
                "`{}` {obstacle}, so nothing can be written beside it; name an output with `-o`",
                files::shown(root.path)
            )));
        }
        Ok(Self::BesideInput)
    }

    /// Refuses what standard output cannot take.
    pub(super) fn check(
        &self,
        product: Product,
        inputs: usize,
        common: &Common,
        abilities: Abilities,
    ) -> Result<(), WrongUsage> {
        let obstacle = match (self, product) {
            (Self::Stdout, Product::Bytecode) if common.json => {
                "standard output cannot take both bytecode and JSON; name a file with `-o`"
            }
            (Self::Stdout, Product::Bytecode | Product::Image) if inputs > 1 && !common.json => {
                "standard output cannot take the outputs of several files; name a folder with `-o`"
            }
            (Self::Stdout, Product::Bytecode) if abilities.results_on_terminal && !common.force => {
                "bytecode would garble the terminal; name a file with `-o`, or pass `--force`"
            }
            _ => return Ok(()),
        };
        Err(WrongUsage(obstacle.into()))
    }

    /// Whether outputs become files of their own.
    pub(super) fn is_on_disk(&self) -> bool {
        !matches!(self, Self::Nowhere | Self::Stdout | Self::InPlace)
    }
}

fn names_folder(path: &Path) -> bool {
    let last = path.as_os_str().as_encoded_bytes().last();
    last.is_some_and(|&byte| path::is_separator(byte.into())) || path.is_dir()
}

/// The path in `folder` for what was made from the file `input`.
pub(crate) fn output_path(folder: &Path, input: &Path, artifact: &Artifact) -> PathBuf {
    const ROOM_FOR_ENDING: usize = 24;
    let stem = output_stem(input);
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + stem.len() + ROOM_FOR_ENDING);
    path.push(folder);
    // The game knows only upper-case names.
    path.push(if artifact.extension == "RUN" {
        Cow::Owned(stem.to_ascii_uppercase())
    } else {
        Cow::Borrowed(stem)
    });
    let name = path.as_mut_os_string();
    if let Some(number) = artifact.npc {
        name.push(format!(".npc{number}"));
    }
    name.push(".");
    name.push(artifact.extension);
    path
}

pub(super) fn output_stem(input: &Path) -> &OsStr {
    match input.file_stem() {
        Some(stem) if stem == "-" => "stdin".as_ref(),
        stem => stem.unwrap_or_default(),
    }
}
