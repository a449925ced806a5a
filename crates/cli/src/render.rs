//! Lays out results and diagnostics for people.

mod diagnostic;
pub(crate) mod diff;
mod excerpt;
mod info;
mod json;
mod line;
mod listing;
pub(crate) mod run;

pub(crate) use diagnostic::{note, plain_error};
pub(crate) use info::info;
pub(crate) use json::{json, write_json};
pub(crate) use line::severity;
pub(crate) use listing::coloured_listing;

use bytewright::{Diagnostic, Input, Locator};
use bytewright_core::escape;
use bytewright_project::OutputFormat;
use std::cell::LazyCell;
use std::ops::Deref;

/// How diagnostics are laid out.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) format: OutputFormat,
    pub(crate) coloured: bool,
}

impl Style {
    pub(crate) fn full(coloured: bool) -> Self {
        let format = OutputFormat::Full;
        Self { format, coloured }
    }

    /// The findings about the `input` at `path`, with a note of how many were `omitted`.
    pub(crate) fn diagnostics<'d>(
        self,
        path: &str,
        input: Input<'_>,
        found: impl IntoIterator<Item = &'d Diagnostic>,
        omitted: usize,
    ) -> String {
        let locator = LazyCell::new(|| input.locator());
        let texts = found
            .into_iter()
            .map(|it| self.diagnostic(path, &locator, it));
        let omission = (omitted > 0).then(|| match self.format {
            OutputFormat::Full => note(&diagnostic::omission(path, omitted), self),
            OutputFormat::Concise => line::concise_omission(path, omitted),
            OutputFormat::Github => line::github_omission(path, omitted),
        });
        texts.chain(omission).collect()
    }

    pub(crate) fn diagnostic<'a>(
        self,
        path: &str,
        locator: &impl Deref<Target = Locator<'a>>,
        found: &Diagnostic,
    ) -> String {
        match self.format {
            OutputFormat::Full => diagnostic::full(path, locator, found, self.coloured),
            OutputFormat::Concise => line::concise(path, locator, found),
            OutputFormat::Github => line::github(path, locator, found),
        }
    }
}

/// `1 file`, `2 files`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Text with its layout kept, and anything else that could steer a terminal written as an escape.
pub(crate) fn for_terminal(text: &[u8]) -> String {
    let mut safe = String::with_capacity(text.len());
    for piece in text.split_inclusive(|byte| b"\n\t".contains(byte)) {
        match piece {
            [run @ .., layout @ (b'\n' | b'\t')] => {
                safe += &escape::printable(run);
                safe.push(char::from(*layout));
            }
            run => safe += &escape::printable(run),
        }
    }
    safe
}
