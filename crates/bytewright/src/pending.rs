//! Stand-ins for the stages that the format crates do not have yet. Each only reports that.
#![allow(missing_docs, dead_code, unreachable_pub)]

use crate::{Decompiled, Diagnostic, Place};
use bytewright_core::Diagnostics;

fn missing(diagnostics: &mut Diagnostics) {
    diagnostics.push(Diagnostic::new(
        crate::codes::WRONG_KIND,
        Place::File,
        "this stage is not built yet",
    ));
}

pub fn gs2_decompile(_: &[u8], d: &mut Diagnostics) -> Option<Decompiled> {
    missing(d);
    None
}

pub fn renamed(graph: bytewright_core::graph::Graph, _: String) -> bytewright_core::graph::Graph {
    graph
}
