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
        self.all_but(0, claim, files, test);
    }

    /// A figure that up to `allowed` of `files` may miss. Those are named all the same.
    pub(super) fn all_but<'a>(
        &mut self,
        allowed: usize,
        claim: &str,
        files: impl IntoIterator<Item = &'a File>,
        test: impl Fn(&File) -> Result<()>,
    ) {
        let files: Vec<_> = files.into_iter().collect();
        let failures: Vec<_> = files
            .iter()
            .filter_map(|file| Some((&file.name, test(file).err()?)))
            .collect();
        let is_short = files.is_empty() || failures.len() > allowed;
        println!(
            "{} {:>4}/{:<4} {claim}",
            if is_short { "FAIL" } else { "  ok" },
            files.len() - failures.len(),
            files.len()
        );
        for (name, cause) in failures {
            println!("                 {name}: {cause:#}");
        }
        self.figures += 1;
        self.shortfalls += usize::from(is_short);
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
