//! `pack`.

mod folder;

use crate::arguments::{Common, Packing, WrongUsage};
use crate::batch::{Outcome, Reporter, base_archive, read_base};
use crate::console::Console;
use crate::files::{self, Artifact, Medium, Origin, Problem, Writer, Written};
use crate::parallel::Pace;
use crate::project::{Project, Projects};
use crate::{codes, interrupt, render};
use bytewright::{Archive, Input, PackOptions, Report};
use bytewright_soulfu::codes::STALE_BYTECODE;
use folder::{File, dropped_patch, read_folder};

/// Returns whether the archive was written.
pub(super) fn run(
    packing: &Packing,
    common: &Common,
    console: &mut Console,
) -> Result<bool, WrongUsage> {
    let Packing { folder, output, .. } = packing;
    if output.as_os_str() == "-" || output.is_dir() {
        let message = "`-o` names the archive's file, such as `datafile.sdf`";
        return Err(WrongUsage(message.into()));
    }
    interrupt::catch([folder.as_path()]);
    interrupt::watch();
    let project = Projects::new(common).of_folder(folder)?;
    let common = &common.over(&project.settings);
    let old = output.is_file().then(|| files::read(output).ok()).flatten();
    let (files, mut report) = match read_folder(folder, output, &project, common) {
        Ok((files, others)) => build(files, others, old.as_deref(), packing, &project, common)?,
        Err(problem) => (Vec::new(), files::failure(*problem)),
    };

    let abilities = console.abilities;
    let mut reporter = Reporter::new(console, common);
    let (mut errors, mut warnings) = (0, 0);
    for file in files.into_iter().filter(File::is_worth_telling) {
        let mut outcome = Outcome::new(&file.path, common, abilities);
        outcome.conclude(Input::new(&file.name, &file.bytes), &file.report, None);
        (errors, warnings) = (errors + file.report.errors, warnings + file.report.warnings);
        reporter.add(outcome);
    }
    let as_input = Input::new("datafile.sdf", b"");
    project.settings.excuse(output, as_input, &mut report);
    let all_warnings = warnings + report.warnings;
    if common.deny_warnings && all_warnings > 0 && report.is_ok() {
        files::add_to(&mut report, *codes::warnings_denied(all_warnings));
    }
    let mut outcome = Outcome::new(output, common, abilities);
    let archive = report
        .output
        .take()
        .filter(|_| report.is_ok() && errors == 0);
    let mut summary = "Packed nothing: ".to_owned();
    if let Some(archive) = archive {
        let members = Archive::read(Input::new("", &archive))
            .output
            .map_or(0, |it| it.members().len());
        let problem = match write(archive, old, packing, common) {
            Ok(written) => {
                let (members, what) = (render::count(members, "member"), written.describe(output));
                summary = format!("Packed {members}: {what}, ");
                outcome.wrote(output.clone(), written)
            }
            Err(problem) => Some(problem),
        };
        problem
            .into_iter()
            .for_each(|it| files::add_to(&mut report, *it));
    }
    outcome.conclude(as_input, &report, None);
    reporter.add(outcome);
    let succeeded = reporter.finish("Packed", false);
    if !common.quiet && !common.json {
        let counts = [
            (errors + report.errors, "error"),
            (warnings + report.warnings, "warning"),
        ];
        for (number, noun) in counts.into_iter().filter(|&(number, _)| number > 0) {
            summary += &format!("{}, ", render::count(number, noun));
        }
        console.message(&format!("{}\n", summary.trim_end_matches([',', ' '])));
    }
    Ok(succeeded)
}

/// Packs the files in memory, and gives all the entries with their findings.
fn build(
    mut files: Vec<File>,
    others: Vec<File>,
    old_bytes: Option<&[u8]>,
    packing: &Packing,
    project: &Project,
    common: &Common,
) -> Result<(Vec<File>, Report<Vec<u8>>), WrongUsage> {
    let base = packing.base.as_deref();
    let base_bytes = base.map(read_base).transpose()?;
    let base_archive = base
        .zip(base_bytes.as_deref())
        .map(|(path, bytes)| base_archive(path, bytes));
    let base_archive = base_archive.transpose()?;
    // What is no sound archive is the writer's to refuse.
    let old = old_bytes
        .filter(|_| !common.force)
        .and_then(|it| Archive::read(Input::new("", it)).output);

    let held_bytes = base_bytes
        .iter()
        .map(Vec::as_slice)
        .chain(old_bytes)
        .map(|it| it.len() as u64)
        .sum();
    let pace = Pace::new(common.jobs, &files, File::work_size, held_bytes);
    let mut options = PackOptions::default();
    options.base = base_archive.as_ref();
    options.replaces = old.as_ref();
    options.allow_missing = packing.allow_missing;
    options.warnings = project.warnings.clone();
    options.threads = pace.threads();
    let given: Vec<_> = files
        .iter()
        .map(|file| (&*file.name, file.given()))
        .collect();
    let packed = bytewright::pack_given(&given, &options, &|at, out| files[at].copy_to(out));

    let mut patches = Vec::new();
    if let Some(archive) = packed.archive.output.as_ref().filter(|_| !common.force) {
        let left_out = files.iter().zip(&packed.files).enumerate();
        let left_out = left_out.filter(|(_, (_, fate))| fate.report.output.is_none());
        patches.extend(
            left_out.filter_map(|(at, (file, _))| {
                Some((at, dropped_patch(file, &files, archive, base)?))
            }),
        );
    }
    for (file, fate) in files.iter_mut().zip(packed.files) {
        file.report = fate.report.map(drop);
    }
    for (at, problem) in patches {
        files[at]
            .report
            .retain(|finding| finding.code != STALE_BYTECODE);
        files::add_to(&mut files[at].report, *problem);
    }
    files.extend(others);
    for file in &mut files {
        if !file.report.diagnostics.is_empty() {
            project.settings.excuse(
                &file.path,
                Input::new(&file.name, &file.bytes),
                &mut file.report,
            );
        }
    }
    Ok((files, packed.archive))
}

fn write(
    archive: Vec<u8>,
    old: Option<Vec<u8>>,
    packing: &Packing,
    common: &Common,
) -> Result<Written, Problem> {
    // The writer would read all of the old archive again to find this out.
    if old.is_some_and(|old| old == archive) {
        return Ok(Written::Unchanged);
    }
    let input = Origin::file(packing.base.as_ref().unwrap_or(&packing.folder));
    let artifact = Artifact::new(archive, Medium::Packed, "sdf");
    Writer::new(common.force).write(input, &packing.output, artifact)
}
