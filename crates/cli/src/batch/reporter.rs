//! Prints the outcomes of a run, and its summary.

use super::copies::Copies;
use super::statistics::Statistics;
use super::{Outcome, Tally};
use crate::arguments::Common;
use crate::console::Console;
use crate::render;
use indicatif::ProgressBar;
use serde::Serialize;
use std::io::{self, BufWriter, IsTerminal};

const STREAM_BYTES: usize = 64 << 10;

pub(crate) struct Reporter<'a> {
    console: &'a mut Console,
    common: &'a Common,
    tally: Tally,
    statistics: Statistics,
    copies: Option<&'a Copies>,
    /// What a command adds to the JSON document.
    fields: Vec<u8>,
    has_results: bool,
    only_prints: bool,
    progress: Option<ProgressBar>,
    /// What became of the first output, for a run that has no other.
    first_output: Option<String>,
}

impl<'a> Reporter<'a> {
    pub(crate) fn new(console: &'a mut Console, common: &'a Common) -> Self {
        if common.json {
            console.result(b"{\"files\":[\n");
        }
        Self {
            console,
            common,
            tally: Tally::default(),
            statistics: Statistics::default(),
            copies: None,
            fields: Vec::new(),
            has_results: false,
            only_prints: false,
            progress: None,
            first_output: None,
        }
    }

    /// Says that all the results go to standard output, so that the run ends when that closes.
    pub(super) fn only_printing(mut self, only_prints: bool) -> Self {
        self.only_prints = only_prints;
        self
    }

    /// Says where the findings in levels wait for the end.
    pub(super) fn gathering(mut self, copies: &'a Copies) -> Self {
        self.copies = Some(copies);
        self
    }

    /// Shows a progress bar on a terminal, unless the results scroll by there.
    pub(super) fn start_progress(&mut self, files: usize) {
        let prints_results = self.only_prints || self.common.json;
        if io::stderr().is_terminal()
            && !(prints_results && self.console.abilities.results_on_terminal)
        {
            self.progress = Some(ProgressBar::new(files as u64));
        }
    }

    /// Whether further work is pointless. Files are written and checked whether or not anyone reads on.
    pub(super) fn is_unread(&self) -> bool {
        self.only_prints && self.console.is_closed()
    }

    pub(crate) fn add(&mut self, outcome: Outcome<'_>) {
        self.tally += outcome.tally;
        self.statistics.add(&outcome.counts);
        if let Some(copies) = self.copies.filter(|_| !outcome.sightings.is_empty()) {
            copies.add(outcome.sightings);
        }
        if !outcome.result.is_empty() {
            self.start_result();
            self.console.result(outcome.heading.as_bytes());
            self.console.result(&outcome.result);
        }
        if self.is_unread() {
            return;
        }
        let mut say = || self.console.message(&outcome.messages);
        match &self.progress {
            Some(bar) if !outcome.messages.is_empty() => bar.suspend(say),
            _ => say(),
        }
        self.progress.iter().for_each(|bar| bar.inc(1));
        if self.first_output.is_none() {
            self.first_output = outcome
                .outputs
                .first()
                .map(|(path, written)| written.describe(path));
        }
    }

    /// Adds a field to the JSON document. The `value` is JSON already.
    pub(crate) fn add_field(&mut self, name: &str, value: Vec<u8>) {
        self.fields
            .extend(format!(",\"{name}\":").bytes().chain(value));
    }

    /// Prints the next element of the JSON document's `files`, without holding it in memory.
    pub(super) fn stream(&mut self, file: &impl Serialize) {
        self.start_result();
        let out = BufWriter::with_capacity(STREAM_BYTES, &mut *self.console);
        // The console keeps the cause of a failure.
        let _ = render::write_json(out, file);
    }

    fn start_result(&mut self) {
        if std::mem::replace(&mut self.has_results, true) {
            self.console
                .result(if self.common.json { b",\n" } else { b"\n" });
        }
    }

    /// Returns whether every input succeeded. `done` starts the summary.
    pub(crate) fn finish(self, done: &str, wants_summary: bool) -> bool {
        self.progress.iter().for_each(ProgressBar::finish_and_clear);
        let is_unread = self.is_unread();
        let Self {
            console,
            common,
            tally,
            ..
        } = self;
        if let Some(copies) = self.copies {
            let style = render::Style::full(console.abilities.coloured_messages);
            console.message(&copies.report(style));
        }
        if !common.json {
            console.message(&self.statistics.table());
        }
        if common.json {
            console.result(&[b"\n],\"summary\":", &*render::json(&tally)].concat());
            if common.wants_statistics() {
                let rows = render::json(&self.statistics.rows());
                console.result(&[b",\"statistics\":", &*rows].concat());
            }
            console.result(&[&self.fields[..], b"}\n"].concat());
        } else if (wants_summary || tally.has_verdicts()) && !common.quiet && !is_unread {
            let only_output = self
                .first_output
                .filter(|_| tally.files == 1 && tally.written + tally.unchanged == 1);
            console.message(&tally.summary(done, only_output));
        }
        tally.failed == 0
    }
}
