//! Stand-ins for the stages that the format crates do not have yet. Each only reports that.
#![allow(missing_docs, dead_code, unreachable_pub)]

use crate::{Decompiled, Diagnostic, Place, SourceMark};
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

pub mod soulfu {
    use super::*;
    use bytewright_soulfu::Surroundings;
    pub struct Options {
        pub source_map: bool,
    }
    pub struct Script {
        pub bytecode: Vec<u8>,
        pub source_map: Vec<SourceMark>,
    }
    pub fn compile(
        _: &[u8],
        _: Option<&str>,
        _: &Surroundings,
        _: &Options,
        d: &mut Diagnostics,
    ) -> Option<Script> {
        missing(d);
        None
    }
    pub fn decompile(
        _: &[u8],
        _: Option<&str>,
        _: &Surroundings,
        d: &mut Diagnostics,
    ) -> Option<Decompiled> {
        missing(d);
        None
    }
    pub fn looks_like(_: &[u8]) -> bool {
        false
    }
    pub fn add_source(_: &mut Surroundings, _: &str, _: &[u8]) {}
}

pub fn renamed(graph: bytewright_core::graph::Graph, _: String) -> bytewright_core::graph::Graph {
    graph
}
