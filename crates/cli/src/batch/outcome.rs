//! What became of one input, as text that is ready to print.

use super::copies::{Copies, Sighting};
use super::{Reporter, Tally};
use crate::arguments::Common;
use crate::console::Abilities;
use crate::files::{self, Problem, Written};
use crate::{codes, render};
use bytewright::{Code, Diagnostic, Input, Report, json};
use bytewright_project::OutputFormat;
use serde::Serialize;
use std::path::{Path, PathBuf};

/// Workers do the rendering, so that only the printing is done one file at a time.
pub(crate) struct Outcome<'a> {
    path: &'a Path,
    common: &'a Common,
    abilities: Abilities,
    copies: Option<&'a Copies>,
    pub(super) tally: Tally,
    /// For `--statistics`.
    pub(super) counts: Vec<(&'static Code, usize)>,
    /// The findings in a level's scripts, which are printed at the end.
    pub(super) sightings: Vec<Sighting>,
    /// A line that names the input, for standard output.
    pub(super) heading: String,
    /// For standard output.
    pub(super) result: Vec<u8>,
    /// For standard error.
    pub(super) messages: String,
    /// What `-v` adds to the line about this file.
    pub(super) remark: Option<String>,
    pub(super) outputs: Vec<(PathBuf, Written)>,
}

/// One element of the JSON document's `files`.
#[derive(Serialize)]
struct JsonFile<R> {
    path: String,
    #[serde(flatten)]
    report: R,
    outputs: Vec<JsonOutput>,
}

#[derive(Serialize)]
struct JsonOutput {
    path: String,
    changed: bool,
}

impl<'a> Outcome<'a> {
    pub(crate) fn new(path: &'a Path, common: &'a Common, abilities: Abilities) -> Self {
        Self {
            path,
            common,
            abilities,
            copies: None,
            tally: Tally::default(),
            counts: Vec::new(),
            sightings: Vec::new(),
            heading: String::new(),
            result: Vec::new(),
            messages: String::new(),
            remark: None,
            outputs: Vec::new(),
        }
    }

    /// Says where to gather findings, if other inputs may hold the same scripts.
    pub(super) fn among(mut self, copies: Option<&'a Copies>) -> Self {
        self.copies = copies;
        self
    }

    /// Records an output, and returns the warning about it, if there is one.
    pub(crate) fn wrote(&mut self, path: PathBuf, written: Written) -> Option<Problem> {
        match written {
            Written::Anew | Written::Detached(_) => self.tally.written += 1,
            Written::Unchanged => self.tally.unchanged += 1,
        }
        let warning = written.warning(&path);
        self.outputs.push((path, written));
        warning.filter(|warning| self.common.wants(warning.code))
    }

    pub(super) fn skip(&mut self) {
        self.tally.skipped = 1;
        if self.common.verbose {
            self.messages = format!(
                "{}: skipped, as it holds no script\n",
                files::shown(self.path)
            );
        }
    }

    /// Ends with an input that could not be read.
    pub(crate) fn fail(&mut self, problem: Diagnostic) {
        self.tally.without_inputs = usize::from(problem.code == codes::NO_INPUT);
        let name = files::name_of(self.path);
        self.conclude(Input::new(&name, b""), &files::failure::<()>(problem), None);
    }

    /// JSON goes straight to the `reporter` if there is one, and otherwise waits for its turn.
    pub(crate) fn conclude<T: json::Output>(
        &mut self,
        input: Input<'_>,
        report: &Report<T>,
        reporter: Option<&mut Reporter<'_>>,
    ) {
        self.tally.files = 1;
        self.tally.failed = usize::from(!report.is_ok());
        self.tally.errors = report.errors;
        self.tally.warnings = report.warnings;
        if self.common.wants_statistics() {
            let shown = report.diagnostics.iter().map(|it| (it.code, 1));
            self.counts = shown.chain(report.omitted_codes.clone()).collect();
        }
        if self.common.json {
            let file = self.json_file(json::report(input, report));
            match reporter {
                Some(reporter) => reporter.stream(&file),
                None => self.result = render::json(&file),
            }
        } else if let Some(format) = self.common.listing()
            && !report.diagnostics.is_empty()
        {
            self.list(input, report, format);
        }
        if self.common.verbose {
            self.describe(report.is_ok());
        }
    }

    fn list<T>(&mut self, input: Input<'_>, report: &Report<T>, format: OutputFormat) {
        let coloured = self.abilities.coloured_messages;
        let (style, path) = (render::Style { format, coloured }, files::shown(self.path));
        let mut found = Vec::from_iter(&report.diagnostics);
        if let Some(copies) = self.copies.filter(|_| format == OutputFormat::Full) {
            (self.sightings, found) = copies.divide(&path, input, &report.diagnostics, style);
        }
        self.messages = style.diagnostics(&path, input, found, report.omitted);
    }

    fn json_file<R>(&self, report: R) -> JsonFile<R> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let outputs = self.outputs.iter().map(|(path, written)| JsonOutput {
            path: text(path),
            changed: *written != Written::Unchanged,
        });
        JsonFile {
            path: text(self.path),
            report,
            outputs: outputs.collect(),
        }
    }

    fn describe(&mut self, succeeded: bool) {
        let mut facts: Vec<_> = self
            .outputs
            .iter()
            .map(|(path, written)| written.describe(path))
            .collect();
        facts.extend(self.remark.take());
        if !succeeded || facts.is_empty() {
            facts.push(if succeeded { "ok" } else { "failed" }.into());
        }
        self.messages += &format!("{}: {}\n", files::shown(self.path), facts.join("; "));
    }
}
