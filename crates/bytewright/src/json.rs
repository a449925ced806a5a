//! Reports in the shapes that the command line's `--json` and the JavaScript package give.
//!
//! The shapes are converted by hand from the library's types, so that neither can change the other.
//! A later release may add fields. Text that is not UTF-8 is read as Latin-1.

mod diagnostic;
mod output;
mod places;
mod run;

use crate::{Decompiled, Formatted, Info, Input, Listing, Report, Run, Script};
use bytewright_core::text::uniform as text;
use places::{Places, Point};
use serde::Serialize;

/// The output of one of the library's commands. No other type can implement this.
pub trait Output: output::Shaped {}

impl Output for () {}
impl Output for Vec<Script> {}
impl Output for Vec<u8> {}
impl Output for Listing {}
impl Output for Decompiled {}
impl Output for Formatted {}
impl Output for String {}
impl Output for Info {}
impl Output for Run {}

/// The `report` about `input`, for any of serde's serializers.
///
/// ```
/// use bytewright::{CompileOptions, Input, json};
///
/// let input = Input::new("typo.gs2", b"x = 1 y = 2;");
/// let report = bytewright::check(input, &CompileOptions::default());
/// let value = serde_json::to_value(json::report(input, &report)).unwrap();
/// assert_eq!(value["diagnostics"][0]["range"]["start"]["column"], 6);
/// ```
pub fn report<'a, T: Output>(input: Input<'a>, report: &'a Report<T>) -> impl Serialize + 'a {
    let places = Places::new(input);
    ReportShape {
        format: input.format().name(),
        kind: input.kind().name(),
        ok: report.is_ok(),
        errors: report.errors,
        warnings: report.warnings,
        omitted: report.omitted,
        diagnostics: report
            .diagnostics
            .iter()
            .map(|found| diagnostic::Shape::of(found, &places))
            .collect(),
        output: report
            .output
            .as_ref()
            .and_then(|output| output.shape(&places)),
    }
}

#[derive(Serialize)]
struct ReportShape<'a> {
    format: &'static str,
    kind: &'static str,
    ok: bool,
    errors: usize,
    warnings: usize,
    omitted: usize,
    diagnostics: Vec<diagnostic::Shape<'a>>,
    #[serde(flatten)]
    output: Option<output::Shape<'a>>,
}
