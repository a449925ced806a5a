//! Lays out results and diagnostics for people.

mod diagnostic;
mod excerpt;
mod info;
mod json;
mod listing;
pub(crate) mod run;

pub(crate) use diagnostic::{diagnostics, plain_error};
pub(crate) use info::info;
pub(crate) use json::{json, write_json};
pub(crate) use listing::coloured_listing;

use bytewright_core::escape;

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
