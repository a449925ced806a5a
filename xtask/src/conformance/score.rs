//! Counts passes, and names what failed.

use crate::workspace::File;
use anyhow::Result;

#[derive(Default)]
pub(super) struct Score {
    figures: usize,
    shortfalls: usize,
}

impl Score {
    pub(super) fn section(&self, title: &str) {
        println!("\n{title}");
    }

    /// A figure that every one of `files` must meet.
    pub(super) fn all<'a>(
        &mut self,
        claim: &str,
        files: impl IntoIterator<Item = &'a File>,
        test: impl Fn(&File) -> Result<()>,
    ) {
        let count = Count::of(files, test);
        let is_short = count.files == 0 || !count.failures.is_empty();
        count.print(if is_short { "FAIL" } else { "ok" }, claim);
        self.figures += 1;
        self.shortfalls += usize::from(is_short);
    }

    /// A figure that is worth knowing, but is no promise.
    pub(super) fn note<'a>(
        &self,
        claim: &str,
        files: impl IntoIterator<Item = &'a File>,
        test: impl Fn(&File) -> Result<()>,
    ) {
        Count::of(files, test).print("note", claim);
    }

    /// Returns whether every figure was reached.
    pub(super) fn finish(self) -> bool {
        println!(
            "\n{} of {} figures reached",
            self.figures - self.shortfalls,
            self.figures
        );
        self.shortfalls == 0
    }
}

struct Count {
    files: usize,
    failures: Vec<String>,
}

impl Count {
    fn of<'a>(
        files: impl IntoIterator<Item = &'a File>,
        test: impl Fn(&File) -> Result<()>,
    ) -> Self {
        let results: Vec<_> = files
            .into_iter()
            .map(|file| test(file).map_err(|cause| format!("{}: {cause:#}", file.name)))
            .collect();
        Self {
            files: results.len(),
            failures: results.into_iter().filter_map(Result::err).collect(),
        }
    }

    fn print(&self, verdict: &str, claim: &str) {
        println!(
            "{verdict:>4} {:>4}/{:<4} {claim}",
            self.files - self.failures.len(),
            self.files
        );
        for failure in &self.failures {
            println!("                 {failure:.160}");
        }
    }
}
