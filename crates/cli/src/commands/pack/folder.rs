//! The files in a mod's folder.

use crate::arguments::Common;
use crate::codes;
use crate::files::{self, Origin, Problem};
use crate::parallel::{self, Pace};
use crate::project::{self, Project};
use bytewright::{Archive, Format, Given, Input, Kind, Report, by_extension};
use bytewright_soulfu::codes::LEFT_OUT;
use std::fs;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// A file of the mod.
pub(super) struct File {
    pub(super) path: PathBuf,
    pub(super) name: String,
    /// Empty for a file that is only copied.
    pub(super) bytes: Vec<u8>,
    /// The size of such a file, and otherwise 0.
    size: u64,
    pub(super) report: Report<()>,
}

/// The files of a folder, in order, and the entries that are folders or cannot be read.
pub(super) fn read_folder(
    folder: &Path,
    output: &Path,
    project: &Project,
    common: &Common,
) -> Result<(Vec<File>, Vec<File>), Problem> {
    let listing = fs::read_dir(folder).and_then(|entries| {
        let paths = entries.map(|entry| Ok(entry?.path()));
        paths.collect::<Result<Vec<_>, _>>()
    });
    let mut paths = listing.map_err(|error| files::cannot_read(folder, &error))?;
    paths.sort_unstable_by(|first, second| first.as_os_str().cmp(second.as_os_str()));
    let (mut files, mut others) = (Vec::new(), Vec::new());
    // All of them are kept, so their sizes are no reason to go slowly.
    let pace = Pace::new(common.jobs, &paths, |_| 1, 0);
    parallel::in_order(
        &paths,
        pace,
        |path| read_entry(path, output),
        |entry| {
            match entry {
                Some(file) if file.report.diagnostics.is_empty() => files.push(file),
                Some(other) if project.wants(other.report.diagnostics[0].code) => {
                    others.push(other)
                }
                _ => {}
            }
            ControlFlow::Continue(())
        },
    );
    Ok((files, others))
}

/// Gives nothing for what is plainly no part of the mod.
fn read_entry(path: &Path, output: &Path) -> Option<File> {
    let name = files::name_of(path).into_owned();
    let is_output =
        files::last_part(path) == files::last_part(output) && files::same_file(path, output);
    let contents = match fs::metadata(path) {
        _ if is_output || name == project::FILE_NAME => return None,
        Ok(entry) if entry.is_dir() && name.starts_with('.') => return None,
        Ok(entry) if !entry.is_file() => {
            let message = "this is left out: only the files right in the mod's folder are packed";
            Err(files::problem(LEFT_OUT, message).into())
        }
        Ok(entry) if !bytewright::is_examined(&name) => Ok((Vec::new(), entry.len())),
        Ok(entry) => files::read_sized(path, entry.len()).map(|bytes| (bytes, 0)),
        Err(error) => Err(files::cannot_read(path, &error)),
    };
    let ((bytes, size), report) = match contents {
        Ok(contents) => (contents, Report::default()),
        Err(problem) => ((Vec::new(), 0), files::failure(*problem)),
    };
    Some(File {
        path: path.to_owned(),
        name,
        bytes,
        size,
        report,
    })
}

/// The error for a RUN file that is left out of the `archive` although it seems patched.
pub(super) fn dropped_patch(
    file: &File,
    all: &[File],
    archive: &[u8],
    base: Option<&Path>,
) -> Option<Problem> {
    let (stem, _) = file
        .name
        .rsplit_once('.')
        .filter(|_| file.is(Kind::Bytecode))?;
    let named = |name: &str| all.iter().find(|it| it.name.eq_ignore_ascii_case(name));
    let defines = named("DEFINE.TXT").map(|it| it.path.as_path());
    let source = Origin {
        defines_modified: defines.or(base).and_then(files::modified),
        ..Origin::file(&named(&format!("{stem}.SRC"))?.path)
    };
    let archive = Archive::read(Input::new("", archive)).output?;
    let compiled = archive.member(&file.name)?.contents();
    let sign = files::sign_of_patch(source, &file.path, &file.bytes, &compiled)?;
    let message = format!("refusing to pack the source in place of this file: {sign}");
    let help =
        "to keep the patch, move the source away; to drop it, delete this file or pass `--force`";
    Some(
        files::problem(codes::WOULD_OVERWRITE, message)
            .with_help(help)
            .into(),
    )
}

impl File {
    fn is(&self, kind: Kind) -> bool {
        by_extension(&self.name) == Some((Format::SoulFu, kind))
    }

    pub(super) fn given(&self) -> Given<'_> {
        match self.size {
            0 => Given::Bytes(&self.bytes),
            size => Given::Size(size.try_into().unwrap_or(usize::MAX)),
        }
    }

    /// Copies a file that was given by its size.
    pub(super) fn copy_to(&self, room: &mut [u8]) -> Result<(), Problem> {
        let copied = fs::File::open(&self.path).and_then(|mut file| file.read_exact(room));
        copied.map_err(|error| files::cannot_read(&self.path, &error))
    }

    /// How much of it is compiled.
    pub(super) fn work_size(&self) -> u64 {
        if self.is(Kind::Source) {
            self.bytes.len() as u64
        } else {
            0
        }
    }

    /// Images and sounds are only copied.
    pub(super) fn is_worth_telling(&self) -> bool {
        !self.report.diagnostics.is_empty() || self.is(Kind::Source)
    }
}
