//! The findings about one file.

use crate::{Code, Diagnostic, Severity, limits};

/// After this many findings, a later one is unlikely to come before all that are shown.
const FLOOD: usize = 100 * limits::DIAGNOSTICS;

/// Which warnings to report.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warnings {
    /// Every warning.
    #[default]
    All,
    /// Every warning but those with these code names.
    Except(Vec<String>),
    /// No warning. This also saves the work of looking for them.
    None,
}

/// Collects findings. Past the limit it only counts them, so that memory stays bounded.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    wanted: Warnings,
    kept: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Diagnostics {
    /// An empty collection that takes all errors and the `wanted` warnings.
    pub fn new(wanted: Warnings) -> Self {
        Self {
            wanted,
            ..Self::default()
        }
    }

    /// An empty collection that takes the same findings, for work whose result may be thrown away.
    #[must_use]
    pub fn fork(&self) -> Self {
        Self::new(self.wanted.clone())
    }

    /// Adds the findings of a fork.
    pub fn merge(&mut self, fork: Self) {
        self.errors += fork.errors;
        self.warnings += fork.warnings;
        fork.kept
            .into_iter()
            .for_each(|diagnostic| self.keep(diagnostic));
    }

    /// Whether any warning is worth looking for.
    #[inline]
    pub fn wants_warnings(&self) -> bool {
        !matches!(self.wanted, Warnings::None)
    }

    /// Whether findings of this kind are taken.
    pub fn wants(&self, code: &Code) -> bool {
        code.severity == Severity::Error
            || match &self.wanted {
                Warnings::All => true,
                Warnings::Except(names) => !names.iter().any(|name| name == code.name),
                Warnings::None => false,
            }
    }

    /// Adds a finding.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if self.count(diagnostic.code).is_some() {
            self.keep(diagnostic);
        }
    }

    /// Adds a finding of a kind that can come by the million. After a flood it is only counted,
    /// which spares making it.
    pub fn push_with(&mut self, code: &Code, make: impl FnOnce() -> Diagnostic) {
        if self.count(code).is_some_and(|count| count <= FLOOD) {
            self.keep(make());
        }
    }

    /// Counts a finding if it is wanted, and says how many there are of its severity.
    fn count(&mut self, code: &Code) -> Option<usize> {
        self.wants(code).then(|| {
            let count = match code.severity {
                Severity::Error => &mut self.errors,
                Severity::Warning => &mut self.warnings,
            };
            *count += 1;
            *count
        })
    }

    fn keep(&mut self, diagnostic: Diagnostic) {
        self.kept.push(diagnostic);
        if self.kept.len() >= 4 * limits::DIAGNOSTICS {
            keep_foremost(&mut self.kept);
        }
    }

    /// The number of errors, kept or not.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// The number of warnings, kept or not.
    pub fn warnings(&self) -> usize {
        self.warnings
    }

    /// The findings to show, in the order of their places, and the number left out.
    pub fn finish(mut self) -> (Vec<Diagnostic>, usize) {
        keep_foremost(&mut self.kept);
        self.kept.sort_by(|a, b| a.place.cmp(&b.place));
        let omitted = self.errors + self.warnings - self.kept.len();
        (self.kept, omitted)
    }
}

/// Cuts the list to the limit. Errors come first, so that warnings cannot crowd them out.
fn keep_foremost(list: &mut Vec<Diagnostic>) {
    if list.len() > limits::DIAGNOSTICS {
        list.sort_by(|a, b| (a.code.severity, &a.place).cmp(&(b.code.severity, &b.place)));
        list.truncate(limits::DIAGNOSTICS);
    }
}
