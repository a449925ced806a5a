//! The findings about one file.

use crate::{Code, Diagnostic, Place, Severity, Span, limits};
use std::sync::Arc;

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

/// The name of a warning, and the text in which it is not wanted.
pub type Silence = (&'static str, Span);

/// How many findings there are of each kind.
pub type Counts = Vec<(&'static Code, usize)>;

/// Collects findings. Past the limit it only counts them, so that memory stays bounded.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    wanted: Warnings,
    /// Sorted by code, and then by place.
    silences: Option<Arc<[Silence]>>,
    kept: Vec<Diagnostic>,
    omitted: Counts,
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
        Self {
            silences: self.silences.clone(),
            ..Self::new(self.wanted.clone())
        }
    }

    /// Passes over later warnings that start in these places. Of two places for one code, the one
    /// that starts later must not end sooner.
    pub fn silence(&mut self, mut silences: Vec<Silence>) {
        silences.sort_unstable_by_key(|&(name, span)| (name, span.start));
        self.silences = Some(silences.into());
    }

    fn is_silenced(&self, finding: &Diagnostic) -> bool {
        let (Some(silences), Place::Text(span)) = (&self.silences, &finding.place) else {
            return false;
        };
        let place = (finding.code.name, span.start);
        let before = silences.partition_point(|&(name, span)| (name, span.start) <= place);
        let covers = |&(name, reach): &Silence| name == place.0 && span.start <= reach.end;
        !finding.is_error() && silences[..before].last().is_some_and(covers)
    }

    /// Adds the findings of a fork.
    pub fn merge(&mut self, fork: Self) {
        self.errors += fork.errors;
        self.warnings += fork.warnings;
        for (code, count) in fork.omitted {
            add_count(&mut self.omitted, code, count);
        }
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
        if !self.is_silenced(&diagnostic) && self.count(diagnostic.code).is_some() {
            self.keep(diagnostic);
        }
    }

    /// Adds a finding of a kind that can come by the million. After a flood it is only counted,
    /// which spares making it.
    pub fn push_with(&mut self, code: &'static Code, make: impl FnOnce() -> Diagnostic) {
        if self.silences.is_some() {
            return self.push(make());
        }
        match self.count(code) {
            Some(..=FLOOD) => self.keep(make()),
            Some(_) => add_count(&mut self.omitted, code, 1),
            None => {}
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
            self.keep_foremost();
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
    pub fn finish(self) -> (Vec<Diagnostic>, usize) {
        let (kept, omitted) = self.finish_by_code();
        (kept, omitted.iter().map(|(_, count)| count).sum())
    }

    /// As [`Self::finish`], with the number left out of each kind.
    pub fn finish_by_code(mut self) -> (Vec<Diagnostic>, Counts) {
        self.keep_foremost();
        self.kept.sort_by(|a, b| a.place.cmp(&b.place));
        (self.kept, self.omitted)
    }

    /// Cuts the list to the limit. Errors come first, so that warnings cannot crowd them out.
    fn keep_foremost(&mut self) {
        if self.kept.len() > limits::DIAGNOSTICS {
            (self.kept)
                .sort_by(|a, b| (a.code.severity, &a.place).cmp(&(b.code.severity, &b.place)));
            for dropped in self.kept.drain(limits::DIAGNOSTICS..) {
                add_count(&mut self.omitted, dropped.code, 1);
            }
        }
    }
}

fn add_count(counts: &mut Counts, code: &'static Code, count: usize) {
    match counts.iter_mut().find(|(own, _)| own.name == code.name) {
        Some((_, sum)) => *sum += count,
        None => counts.push((code, count)),
    }
}
