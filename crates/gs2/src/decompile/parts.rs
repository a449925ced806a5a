//! Cuts the code into the parts that are decompiled, or fail, each by itself.

use crate::bytecode::{Module, Op, Outline};
use std::ops::Range;

/// A named function, or a run of top-level code between two of them.
pub(super) struct Part {
    pub(super) range: Range<usize>,
    /// The function's place among the outline's bodies.
    pub(super) body: Option<usize>,
}

pub(super) fn of(module: &Module<'_>, outline: &Outline<'_>) -> Vec<Part> {
    let (mut parts, mut done) = (Vec::new(), 0);
    for (index, body) in outline.bodies.iter().enumerate() {
        let Range { start, end } = body.range;
        if !body.anonymous && start >= done {
            let has_skip = start > done && module.code[start - 1].op == Op::JUMP;
            parts.push(Part {
                range: done..start - usize::from(has_skip),
                body: None,
            });
            parts.push(Part {
                range: start..end,
                body: Some(index),
            });
            done = end;
        }
    }
    parts.push(Part {
        range: done..module.code.len(),
        body: None,
    });
    parts.retain(|part| !part.range.is_empty());
    parts
}
