//! A SoulFu mod's files to a `datafile.sdf`.

mod base;
mod data;
mod files;
mod findings;
mod threads;

pub use data::{Given, is_examined};

use crate::{Archive, Diagnostic, Kind, Mod, Place, Report, Warnings};
use bytewright_core::Diagnostics;
use bytewright_soulfu::archive;
use bytewright_soulfu::codes;
use data::{Contents, Data, Reader};
use std::sync::Arc;

/// How to pack. Start from the default and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PackOptions<'a> {
    /// The archive that supplies every member that the files lack.
    pub base: Option<&'a Archive<'a>>,
    /// The archive that the new one is to replace. Losing any of its members is then an error.
    pub replaces: Option<&'a Archive<'a>>,
    /// Whether to pack although members are missing that the game or a script needs.
    pub allow_missing: bool,
    /// The warnings to report. This never changes what is packed or refused.
    pub warnings: Warnings,
    /// How many threads may work. With the default, 0, no thread is started.
    pub threads: usize,
}

/// What came of packing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Packed {
    /// The archive, and the findings about it as a whole. It has an error if any file has one.
    pub archive: Report<Vec<u8>>,
    /// One entry for each file, in the order given.
    pub files: Vec<PackedFile>,
}

/// What came of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackedFile {
    /// Its name, as it was given.
    pub name: String,
    /// Its findings. The output is its name in the archive, unless it was left out.
    pub report: Report<String>,
}

/// Packs a SoulFu mod, whose files are given by name and contents.
///
/// Every source is compiled and checked as by [`check`](crate::check), and its bytecode takes the
/// place of any RUN file of that name. There is no archive if the game could not start with it.
///
/// ```
/// use bytewright::{Archive, Input, PackOptions};
///
/// let files = [
///     ("CONFIG.DAT", &[0; 64][..]),
///     ("RANDOM.DAT", &[7; 256]),
///     ("DEFINE.TXT", b"#define LIVES 3\n"),
///     ("WSTART.SRC", b"Spawn()\n  return LIVES\n"),
/// ];
/// let datafile = bytewright::pack(&files, &PackOptions::default()).archive.output.unwrap();
/// let archive = Archive::read(Input::new("datafile.sdf", &datafile)).output.unwrap();
/// assert!(archive.member("WSTART.RUN").is_some());
/// ```
pub fn pack(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], options: &PackOptions<'_>) -> Packed {
    let files = files
        .iter()
        .map(|(name, bytes)| (name.as_ref(), Given::Bytes(bytes.as_ref())));
    pack_given(&files.collect::<Vec<_>>(), options, &|_, _| Ok(()))
}

/// As [`pack`]. `read` is called for each file that was given only by its size.
pub fn pack_given(
    files: &[(&str, Given<'_>)],
    options: &PackOptions<'_>,
    read: &Reader<'_>,
) -> Packed {
    let base = options.base.map(|archive| Arc::new(archive.to_mod()));
    let mut within = mod_of(files);
    if let Some(base) = &base {
        within = within.with_base(base.clone());
    }
    let (mut contents, mut reports) = files::take_in(files, &within, options.threads);
    let (mut found, mut notes) = (Diagnostics::default(), Vec::new());
    if let Some((archive, base)) = options.base.zip(base.as_deref()) {
        base::take_over(archive, base, &within, &mut contents, &mut notes);
    }
    for report in &mut reports {
        findings::settle(report, options);
    }
    match reports.iter().filter(|report| !report.is_ok()).count() {
        0 => {
            let script = |name| contents.get(&name).map(Data::bytes);
            archive::check_startup(
                script,
                &within.around(Kind::Source).surroundings,
                &mut found,
            );
            if let Some(old) = options.replaces {
                check_losses(old, &contents, &mut notes);
            }
        }
        failed => found.push(findings::failed_files(failed)),
    }
    let index = data::index(&contents);
    archive::check_index(&index, &mut found);
    // These come last, so that they cannot crowd out a warning that stops the packing.
    notes.into_iter().for_each(|note| found.push(note));
    let mut archive = Report::new(None, found);
    findings::settle(&mut archive, options);
    match archive
        .is_ok()
        .then(|| data::write(&index, &contents, read, options.threads))
        .transpose()
    {
        Ok(output) => archive.output = output,
        Err(error) => {
            archive.errors += 1;
            archive.diagnostics.push(*error);
        }
    }
    let named = |(&(name, _), report): (&(&str, _), _)| PackedFile {
        name: name.into(),
        report,
    };
    Packed {
        archive,
        files: files.iter().zip(reports).map(named).collect(),
    }
}

fn mod_of(files: &[(&str, Given<'_>)]) -> Mod {
    let is_script =
        |name| crate::by_extension(name).is_some_and(|it| it.0 == crate::Format::SoulFu);
    let scripts = files
        .iter()
        .filter(|(name, _)| is_script(name) && is_examined(name));
    // A RUN file that its source replaces must not stand in for it as a callee.
    let sources = Mod::new(scripts.clone().map(|&(name, _)| (name, [])));
    let counts = |(name, _): &&(&str, _)| {
        crate::by_extension(name).is_some_and(|it| it.1 != Kind::Bytecode)
            || sources.partner(name, "SRC").is_none()
    };
    let names = files.iter().map(|&(name, _)| name);
    Mod::new(scripts.filter(counts).map(|&(name, it)| (name, it.bytes())))
        .with_members(names)
        .whole()
}

fn check_losses(old: &Archive<'_>, contents: &Contents<'_>, notes: &mut Vec<Diagnostic>) {
    let new_data =
        |member: &crate::Member<'_>| contents.get(&member.entry().stored_name.in_upper_case());
    let lost = old.members().iter().filter(|it| new_data(it).is_none());
    let lost: Vec<_> = lost.map(|member| member.name()).collect();
    if !lost.is_empty() {
        let message = format!(
            "the archive to be replaced has members that the new one lacks: {}",
            archive::listed(lost.iter())
        );
        return notes.push(
            Diagnostic::new(codes::WOULD_LOSE, Place::File, message)
                .with_help("take them from an archive with `--base`, or drop them with `--force`"),
        );
    }
    let as_mod = std::cell::LazyCell::new(|| old.to_mod());
    for member in old
        .members()
        .iter()
        .filter(|it| it.entry().extension == "RUN")
    {
        if new_data(member).is_some_and(|new| new.bytes() != member.contents()) {
            base::note_dropped_patch(member.name(), &as_mod, "the old archive", notes);
        }
    }
}
