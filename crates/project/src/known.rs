//! A finding that a project has read, and accepts.

use bytewright::{Diagnostic, Locator, Place};
use bytewright_core::{SourceText, text};
use std::ops::Deref;
use std::path::{Component, Path, PathBuf};

/// One `[[known]]` table. Each part of the place that is given must fit.
#[derive(Default)]
pub(crate) struct Known {
    pub(crate) code: String,
    /// A bare name fits in any folder. Any other path starts at the project's.
    pub(crate) file: PathBuf,
    pub(crate) line: Option<u32>,
    /// A part of the line.
    pub(crate) text: Option<String>,
    /// In bytecode.
    pub(crate) function: Option<String>,
}

impl Known {
    /// `path` leads from the project's folder to the file that has the finding.
    pub(crate) fn covers<'a>(
        &self,
        finding: &Diagnostic,
        path: &Path,
        locator: &impl Deref<Target = Locator<'a>>,
    ) -> bool {
        if finding.code.name != self.code || !self.is_about(path) {
            return false;
        }
        let (offset, function) = match &finding.place {
            Place::Text(span) => (Some(span.start), None),
            Place::Instruction { function, .. } => (None, function.as_ref()),
            _ => (None, None),
        };
        let has_line = |line| offset.is_some_and(|at| locator.locate(at).line == line);
        let has_text = |text: &String| offset.is_some_and(|at| line_at(locator, at).contains(text));
        let has_function = |name: &String| function.is_some_and(|it| it.eq_ignore_ascii_case(name));
        self.line.is_none_or(has_line)
            && self.text.as_ref().is_none_or(has_text)
            && self.function.as_ref().is_none_or(has_function)
    }

    /// Letter case does not count, as it does not in a SoulFu mod.
    fn is_about(&self, path: &Path) -> bool {
        let parts = |path: &Path| {
            let parts = path.components().filter(|&it| it != Component::CurDir);
            Vec::from_iter(parts.map(|it| it.as_os_str().to_ascii_uppercase()))
        };
        let (wanted, actual) = (parts(&self.file), parts(path));
        wanted == actual || (self.file.components().count() == 1 && actual.ends_with(&wanted))
    }
}

fn line_at(locator: &Locator<'_>, offset: u32) -> String {
    let text = SourceText::new(locator.text());
    text::mixed(&text.bytes()[text.line_around(offset)]).into_owned()
}
