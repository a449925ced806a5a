//! Packs a SoulFu mod.

use crate::{Answer, TypeError, unknown};
use bytewright::{Archive, Input, PackOptions, Report, Warnings, json};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// The report about the archive, with those about the files.
#[derive(Serialize)]
struct Shape<A, F> {
    #[serde(flatten)]
    archive: A,
    files: Vec<FileShape<F>>,
}

#[derive(Serialize)]
struct FileShape<F> {
    name: String,
    member: Option<String>,
    #[serde(flatten)]
    report: F,
}

/// `contents` holds the files one after another, and `sizes` says how long each is. The attachment
/// is the archive.
#[wasm_bindgen]
pub fn pack(
    names: Vec<String>,
    sizes: &[usize],
    mut contents: &[u8],
    base: Option<Vec<u8>>,
    allow_missing: bool,
    allow: Vec<String>,
) -> Result<Answer, TypeError> {
    let is_known = |name: &str| bytewright::codes().any(|code| code.name == name);
    if let Some(name) = allow.iter().find(|name| !is_known(name)) {
        return Err(unknown("code", name));
    }
    let base = base.as_deref().map(sound_archive).transpose()?;
    let mut options = PackOptions::default();
    options.base = base.as_ref();
    options.allow_missing = allow_missing;
    options.warnings = Warnings::Except(allow);
    let files = names.iter().zip(sizes);
    let files: Vec<_> = files
        .map_while(|(name, &size)| Some((name.as_str(), contents.split_off(..size)?)))
        .collect();
    let mut packed = bytewright::pack(&files, &options);

    let members = packed.files.iter().map(|file| file.report.output.clone());
    let members: Vec<_> = members.collect();
    let reports = packed.files.into_iter().map(|file| file.report.map(drop));
    let reports: Vec<Report<()>> = reports.collect();
    let each = files.iter().zip(members).zip(&reports);
    let told =
        each.filter(|(((name, _), _), report)| is_source(name) || !report.diagnostics.is_empty());
    let shape = Shape {
        archive: json::report(Input::new("datafile.sdf", b""), &packed.archive),
        files: told
            .map(|((&(name, bytes), member), report)| FileShape {
                name: name.into(),
                member,
                report: json::report(Input::new(name, bytes), report),
            })
            .collect(),
    };
    let answer = Answer::of_shape(&shape);
    drop(shape);
    Ok(answer.with(packed.archive.output.take()))
}

fn sound_archive(bytes: &[u8]) -> Result<Archive<'_>, TypeError> {
    let report = Archive::read(Input::new("", bytes));
    let is_sound = report.is_ok();
    let archive = report.output.filter(|_| is_sound);
    archive.ok_or_else(|| TypeError::new("base is not a SoulFu archive, or a damaged one"))
}

fn is_source(name: &str) -> bool {
    bytewright::by_extension(name) == Some((bytewright::Format::SoulFu, bytewright::Kind::Source))
}
