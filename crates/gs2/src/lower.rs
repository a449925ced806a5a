//! Rewrites what GS1 says in its own way as plain GS2, and makes the official compiler's
//! corrections: aliases, commands without parentheses and the like.

mod corrections;
mod template;
mod words;

pub(crate) use corrections::Correction;
pub(crate) use template::Template;

use crate::syntax::{Symbols, Tree};
use bytewright_core::Span;

/// Compilers differ in the corrections that they make, so `is_made` is asked about each.
pub(crate) fn lower(
    tree: &mut Tree,
    symbols: &mut Symbols,
    mut is_made: impl FnMut(&Correction, Span) -> bool,
) {
    let corrections = corrections::find(tree, symbols);
    words::lower(tree, symbols);
    for correction in corrections {
        if is_made(&correction, tree[correction.id].span) {
            correction.make(tree, symbols);
        }
    }
}
