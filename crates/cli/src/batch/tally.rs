//! The totals of a run.

use crate::render::count;
use serde::Serialize;
use std::ops::AddAssign;

/// This is also the `summary` of the JSON document.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Tally {
    pub(crate) files: usize,
    pub(crate) failed: usize,
    pub(crate) skipped: usize,
    pub(crate) errors: usize,
    pub(crate) warnings: usize,
    pub(crate) written: usize,
    pub(crate) unchanged: usize,
    pub(crate) identical: usize,
    pub(crate) identical_with_compat: usize,
    pub(crate) not_identical: usize,
}

impl Tally {
    pub(super) fn has_verdicts(&self) -> bool {
        self.identical + self.identical_with_compat + self.not_identical > 0
    }

    /// One line, such as `Compiled 3 files: 2 written, 1 failed, 4 errors`.
    pub(super) fn summary(&self, done: &str, only_output: Option<String>) -> String {
        let outputs = |number| if only_output.is_some() { 0 } else { number };
        let counted = [
            (self.identical, "identical"),
            (self.identical_with_compat, "identical with --compat"),
            (self.not_identical, "not identical"),
            (outputs(self.written), "written"),
            (outputs(self.unchanged), "unchanged"),
        ];
        let mut parts: Vec<_> = counted
            .iter()
            .filter(|&&(number, _)| number > 0)
            .map(|(number, what)| format!("{number} {what}"))
            .collect();
        parts.extend(only_output);
        parts.extend(
            (self.failed > 0 && done == CHECKED).then(|| format!("{} failed", self.failed)),
        );
        let found = [(self.errors, "error"), (self.warnings, "warning")];
        parts.extend(
            found
                .iter()
                .filter(|&&(number, _)| number > 0)
                .map(|&(number, noun)| count(number, noun)),
        );
        if parts.is_empty() {
            parts.push("no errors".into());
        }
        let files = match self.failed {
            0 => count(self.files, "file"),
            // A level or an archive may fail in part.
            _ if done == CHECKED || (self.files == 1 && self.written + self.unchanged > 0) => {
                count(self.files, "file")
            }
            failed => format!("{} of {}", self.files - failed, count(self.files, "file")),
        };
        let skipped = match self.skipped {
            0 => String::new(),
            1 => "; skipped 1 file that holds no script".into(),
            many => format!("; skipped {many} files that hold no script"),
        };
        format!("{done} {files}: {}{skipped}\n", parts.join(", "))
    }
}

/// Unlike the other commands' words, this is true of a file that failed as well.
pub(crate) const CHECKED: &str = "Checked";

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.files += other.files;
        self.failed += other.failed;
        self.skipped += other.skipped;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.written += other.written;
        self.unchanged += other.unchanged;
        self.identical += other.identical;
        self.identical_with_compat += other.identical_with_compat;
        self.not_identical += other.not_identical;
    }
}
