//! Rewrites what GS1 says in its own way as plain GS2, and makes the official compiler's
//! corrections: aliases, commands without parentheses and the like.

mod corrections;
mod template;
mod words;

pub(crate) use template::Template;

use crate::defect::Defects;
use crate::syntax::{Symbols, Tree};

/// The reference makes none of the corrections, so with its `defects` their places are only noted.
pub(crate) fn lower(tree: &mut Tree, symbols: &mut Symbols, defects: &mut Defects) {
    let corrections = corrections::find(tree, symbols);
    words::lower(tree, symbols);
    for correction in corrections {
        if !defects.apply(correction.defect(), tree[correction.id].span) {
            correction.make(tree, symbols);
        }
    }
}
