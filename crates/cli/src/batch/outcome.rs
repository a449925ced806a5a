//! What became of one input, as text that is ready to print.

use super::{Reporter, Tally};
use crate::arguments::Common;
use crate::console::Abilities;
use crate::files::{self, Problem, Written};
use crate::{codes, render};
use bytewright::{Diagnostic, Input, Report, json};
use serde::Serialize;
use std::path::{Path, PathBuf};

/// Workers do the rendering, so that only the printing is done one file at a time.
pub(crate) struct Outcome<'a> {
    path: &'a Path,
    common: &'a Common,
    abilities: Abilities,
    pub(super) tally: Tally,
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
            tally: Tally::default(),
            heading: String::new(),
            result: Vec::new(),
            messages: String::new(),
            remark: None,
            outputs: Vec::new(),
        }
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
        if self.common.json {
            let file = self.json_file(json::report(input, report));
            match reporter {
                Some(reporter) => reporter.stream(&file),
                None => self.result = render::json(&file),
            }
        } else if !report.diagnostics.is_empty() {
            self.messages = render::diagnostics(
                &files::shown(self.path),
                input,
                &report.diagnostics,
                report.omitted,
                self.abilities.coloured_messages,
            );
        }
        if self.common.verbose {
            self.describe(report.is_ok());
        }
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
