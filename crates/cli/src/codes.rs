//! The kinds of diagnostic that concern files and not their contents.

use crate::files::{self, Problem};
use crate::render;

pub use bytewright_project::codes::*;

pub(crate) fn warnings_denied(warnings: usize) -> Problem {
    let warnings = render::count(warnings, "warning");
    let message = format!("{warnings}, and `--deny-warnings` was given");
    files::problem(WARNINGS_DENIED, message).into()
}
