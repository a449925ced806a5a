//! The files in a mod's folder.

use crate::codes;
use crate::files::{self, Origin, Problem};
use crate::project::{self, Project};
use bytewright::{Archive, Format, Input, Kind, Report, by_extension};
use bytewright_soulfu::codes::LEFT_OUT;
use std::fs;
use std::path::{Path, PathBuf};

/// A file of the mod.
pub(super) struct File {
    pub(super) path: PathBuf,
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
    pub(super) report: Report<()>,
}

/// The files of a folder, in order, and the entries that are folders or cannot be read.
pub(super) fn read_folder(
    folder: &Path,
    output: &Path,
    project: &Project,
) -> Result<(Vec<File>, Vec<File>), Problem> {
    let listing = fs::read_dir(folder).and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
    let mut entries = listing.map_err(|error| files::cannot_read(folder, &error))?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    let (mut files, mut others) = (Vec::new(), Vec::new());
    for path in entries.iter().map(fs::DirEntry::path) {
        let name = files::name_of(&path).into_owned();
        let is_output = path.file_name() == output.file_name() && files::same_file(&path, output);
        let contents = match fs::metadata(&path) {
            _ if is_output || name == project::FILE_NAME => continue,
            Ok(entry) if entry.is_dir() && name.starts_with('.') => continue,
            Ok(entry) if !entry.is_file() => {
                let message =
                    "this is left out: only the files right in the mod's folder are packed";
                Err(files::problem(LEFT_OUT, message).into())
            }
            // The library says why it is left out.
            _ if !bytewright::is_packable(&name) => Ok(Vec::new()),
            Ok(entry) => files::read_sized(&path, entry.len()),
            Err(error) => Err(files::cannot_read(&path, &error)),
        };
        let (list, bytes, report) = match contents {
            Ok(bytes) => (&mut files, bytes, Report::default()),
            Err(problem) if project.wants(problem.code) => {
                (&mut others, Vec::new(), files::failure(*problem))
            }
            Err(_) => continue,
        };
        list.push(File {
            path,
            name,
            bytes,
            report,
        });
    }
    Ok((files, others))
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

    /// Images and sounds are only copied.
    pub(super) fn is_worth_telling(&self) -> bool {
        !self.report.diagnostics.is_empty() || self.is(Kind::Source)
    }
}
