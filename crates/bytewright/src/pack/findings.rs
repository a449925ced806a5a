//! Decides which findings stop the packing. That differs from what stops `check`.

use super::PackOptions;
use crate::{Diagnostic, Place, Report};
use bytewright_core::Diagnostics;
use bytewright_soulfu::codes;

/// Makes errors of the warnings that leave the game unplayable, and drops the unwanted ones.
pub(super) fn settle<T>(report: &mut Report<T>, options: &PackOptions<'_>) {
    if report.diagnostics.is_empty() {
        return;
    }
    for finding in &mut report.diagnostics {
        // Without its sources the game lacks only two editors, and some mods are shipped so.
        let is_missing = finding.code == codes::MISSING_ESSENTIAL
            || (finding.code == codes::MISSING_MEMBER
                && !finding.message.to_ascii_uppercase().contains(".SRC\""));
        if finding.code == codes::GAME_LIMIT || (is_missing && !options.allow_missing) {
            finding.code = codes::UNPLAYABLE;
            (report.errors, report.warnings) = (report.errors + 1, report.warnings - 1);
        }
        if is_missing && finding.is_error() && finding.help.is_none() {
            let help = "add the file, or name the archive that has it with `--base`";
            finding.help = Some(help.into());
        }
    }
    let wanted = Diagnostics::new(options.warnings.clone());
    report.retain(|finding| wanted.wants(finding.code));
    if !wanted.wants_warnings() {
        report.omitted -= std::mem::take(&mut report.warnings);
    }
}

/// A RUN file without a source is packed with its faults, unless it cannot be linked or run at all.
pub(super) fn tolerate_faults(report: &mut Report<()>) {
    let fatal = [
        bytewright_core::codes::DAMAGED,
        bytewright_core::codes::TOO_LARGE,
        codes::UNRESOLVED_CALL,
        codes::BREAKS_BASE,
    ];
    if report.diagnostics.iter().any(|it| fatal.contains(&it.code)) {
        return;
    }
    for finding in report.diagnostics.iter_mut().filter(|it| it.is_error()) {
        finding.code = codes::FAULTY_BYTECODE;
    }
    report.warnings += std::mem::take(&mut report.errors);
}

pub(super) fn failed_files(count: usize) -> Diagnostic {
    let message = match count {
        1 => "nothing is packed, because a file has errors".into(),
        _ => format!("nothing is packed, because {count} files have errors"),
    };
    Diagnostic::new(codes::UNPLAYABLE, Place::File, message)
}
