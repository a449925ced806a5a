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
        self.all_but(&[], claim, files, test);
    }

    /// A figure that all must meet but the `known` exceptions. Those must still miss it, so that
    /// the floor rises with every gain.
    pub(super) fn all_but<'a>(
        &mut self,
        known: &[&str],
        claim: &str,
        files: impl IntoIterator<Item = &'a File>,
        test: impl Fn(&File) -> Result<()>,
    ) {
        let (mut count, mut passes, mut surprises) = (0, 0, 0);
        let mut remarks = Vec::new();
        for file in files {
            let (result, is_known) = (test(file), known.contains(&&*file.name));
            count += 1;
            passes += usize::from(result.is_ok());
            surprises += usize::from(result.is_ok() == is_known);
            remarks.extend(match (result, is_known) {
                (Ok(()), false) => None,
                (Ok(()), true) => Some(format!(
                    "{}: passes, so it is no exception any more",
                    file.name
                )),
                (Err(cause), false) => Some(format!("{}: {cause:#}", file.name)),
                (Err(cause), true) => Some(format!("(known) {}: {cause:#}", file.name)),
            });
        }
        self.record(count > 0 && surprises == 0, passes, count, claim);
        for remark in remarks {
            println!("                 {remark:.160}");
        }
    }

    /// A figure that is met by `least` of its `count` cases.
    pub(super) fn at_least(&mut self, least: usize, claim: &str, passes: usize, count: usize) {
        self.record(
            passes >= least,
            passes,
            count,
            &format!("{claim} (at least {least})"),
        );
    }

    fn record(&mut self, is_reached: bool, passes: usize, count: usize, claim: &str) {
        let verdict = if is_reached { "ok" } else { "FAIL" };
        println!("{verdict:>4} {passes:>4}/{count:<4} {claim}");
        self.figures += 1;
        self.shortfalls += usize::from(!is_reached);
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
