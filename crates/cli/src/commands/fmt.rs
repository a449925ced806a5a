//! `fmt`.

use crate::arguments::{Common, Formatting, WrongUsage};
use crate::batch::{self, CHECKED, Product, Setting, Task};
use crate::codes;
use crate::console::{Abilities, Console};
use crate::files::{self, Artifact, Medium, Problem};
use bytewright::{Formatted, Input, Kind, Report};
use bytewright_gs2::host;
use std::path::Path;

pub(super) fn run(
    formatting: &Formatting,
    common: &Common,
    console: &mut Console,
) -> Result<bool, WrongUsage> {
    let inputs = &formatting.inputs;
    match formatting.check {
        true => batch::run(&Fmt::<true>(formatting), inputs, None, common, console),
        false => batch::run(&Fmt::<false>(formatting), inputs, None, common, console),
    }
}

struct Fmt<'a, const CHECKS: bool>(&'a Formatting);

impl<const CHECKS: bool> Task for Fmt<'_, CHECKS> {
    type Output = Formatted;
    const DONE: &'static str = if CHECKS { CHECKED } else { "Formatted" };
    const READS: &'static [Kind] = &[Kind::Source];

    fn makes(&self) -> Product {
        if CHECKS {
            Product::TrialEdit
        } else {
            Product::Edit
        }
    }

    fn passes_over(&self, input: Input<'_>) -> bool {
        input.kind() != Kind::Source || host::is_binary_level(input.bytes())
    }

    fn run(&self, input: Input<'_>, setting: Setting) -> Report<Formatted> {
        let mut options = setting.project.format.clone();
        options.indent = self.0.indent.unwrap_or(options.indent);
        options.line_width = self.0.line_width.unwrap_or(options.line_width);
        options.gs2_default = setting.gs2_default;
        bytewright::format(input, &options)
    }

    fn artifacts(
        &self,
        input: Input<'_>,
        formatted: Formatted,
        _: &Path,
        _: Abilities,
    ) -> Vec<Artifact> {
        let extension = input.format().source_extension();
        vec![Artifact::new(formatted.text, Medium::Edited, extension)]
    }

    fn shortfall(&self, formatted: &Formatted) -> Option<Problem> {
        let message = "`fmt` would change this file";
        (CHECKS && formatted.changed).then(|| files::problem(codes::UNFORMATTED, message).into())
    }
}
