//! What every command returns.

use crate::{Code, Diagnostic};
use bytewright_core::Diagnostics;

/// The output of a command, and its diagnostics.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Report<T> {
    /// What was made. There may be some in spite of errors: what could be read of a damaged file,
    /// or the sound NPCs of a level.
    pub output: Option<T>,
    /// Up to 100 findings, in the order of their places. Warnings never crowd out errors.
    pub diagnostics: Vec<Diagnostic>,
    /// The number of findings beyond those.
    pub omitted: usize,
    /// Those by their kind, for the command line's statistics.
    #[doc(hidden)]
    pub omitted_codes: Vec<(&'static Code, usize)>,
    /// The number of errors, omitted ones included.
    pub errors: usize,
    /// The number of warnings, omitted ones included.
    pub warnings: usize,
}

impl<T> Report<T> {
    pub(crate) fn new(output: Option<T>, found: Diagnostics) -> Self {
        let (errors, warnings) = (found.errors(), found.warnings());
        let (diagnostics, omitted_codes) = found.finish_by_code();
        Self {
            output,
            diagnostics,
            omitted: omitted_codes.iter().map(|(_, count)| count).sum(),
            omitted_codes,
            errors,
            warnings,
        }
    }

    /// Whether there are no errors.
    pub fn is_ok(&self) -> bool {
        self.errors == 0
    }

    /// Keeps only the diagnostics that `is_wanted` accepts, and takes the others off the counts.
    pub fn retain(&mut self, mut is_wanted: impl FnMut(&Diagnostic) -> bool) {
        for dropped in self.diagnostics.extract_if(.., |it| !is_wanted(it)) {
            let count = match dropped.is_error() {
                true => &mut self.errors,
                false => &mut self.warnings,
            };
            *count = count.saturating_sub(1);
        }
    }

    /// The same diagnostics with another output.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Report<U> {
        let Self {
            output,
            diagnostics,
            omitted,
            omitted_codes,
            errors,
            warnings,
        } = self;
        Report {
            output: output.map(convert),
            diagnostics,
            omitted,
            omitted_codes,
            errors,
            warnings,
        }
    }
}

/// No output and no diagnostics.
impl<T> Default for Report<T> {
    fn default() -> Self {
        Self::new(None, Diagnostics::default())
    }
}
