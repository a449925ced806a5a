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
    pub(crate) identical_with_official: usize,
    pub(crate) not_identical: usize,
    pub(crate) unchecked_server_halves: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub(crate) fixed: usize,
    /// The failed `files` that are really folders or archives with nothing to read.
    #[serde(skip)]
    pub(crate) without_inputs: usize,
}

impl Tally {
    pub(super) fn has_verdicts(&self) -> bool {
        self.identical
            + self.identical_with_compat
            + self.identical_with_official
            + self.not_identical
            > 0
    }

    /// One line, such as `Compiled 2 of 3 files: 2 written, 4 errors`.
    ///
    /// `only_output` says what became of the output, in a run that has just one.
    pub(super) fn summary(&self, done: &str, only_output: Option<String>) -> String {
        let files = self.files - self.without_inputs;
        let failed = self.failed - self.without_inputs;
        let all = count(files, "file");
        let subject = match failed {
            _ if failed == 0 || done == CHECKED => all,
            // A level or an archive may fail in part.
            _ if files == 1 && self.written + self.unchanged > 0 => format!("part of {all}"),
            _ => format!("{} of {all}", files - failed),
        };

        let if_any = |number, what| (number > 0).then(|| format!("{number} {what}"));
        let counted = |number, noun| (number > 0).then(|| count(number, noun));
        let facts = [
            if_any(self.identical, "identical"),
            if_any(self.identical_with_compat, "identical with --compat"),
            if_any(self.identical_with_official, "identical with --official"),
            if_any(self.not_identical, "not identical"),
            if_any(self.fixed, "fixed"),
            if_any(self.written, "written").filter(|_| only_output.is_none()),
            if_any(self.unchanged, "unchanged").filter(|_| only_output.is_none()),
            only_output,
            if_any(failed, "failed").filter(|_| done == CHECKED),
            counted(self.errors, "error"),
            counted(self.warnings, "warning"),
        ];
        let mut facts: Vec<_> = facts.into_iter().flatten().collect();
        if facts.is_empty() {
            facts.push("no errors".into());
        }
        let skipped = match self.skipped {
            0 => String::new(),
            1 => "; skipped 1 file that holds no script".into(),
            many => format!("; skipped {many} files that hold no script"),
        };
        let how = "check with `--side all`";
        let halves = match self.unchecked_server_halves {
            0 => String::new(),
            1 => format!("1 server half went unchecked; if it is GS2, {how}\n"),
            many => format!("{many} server halves went unchecked; if they are GS2, {how}\n"),
        };
        format!("{done} {subject}: {}{skipped}\n{halves}", facts.join(", "))
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// Unlike the other commands' words, this is true of a file that failed as well.
pub(crate) const CHECKED: &str = "Checked";

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.files += other.files;
        self.failed += other.failed;
        self.without_inputs += other.without_inputs;
        self.skipped += other.skipped;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.fixed += other.fixed;
        self.written += other.written;
        self.unchanged += other.unchanged;
        self.identical += other.identical;
        self.identical_with_compat += other.identical_with_compat;
        self.identical_with_official += other.identical_with_official;
        self.not_identical += other.not_identical;
        self.unchecked_server_halves += other.unchecked_server_halves;
    }
}
