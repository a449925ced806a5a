//! The scripts of a file, read for what they name. No bytecode is made, and no fault is reported.

use crate::analysis::mentions::{self, Mention};
use crate::analysis::{self, Facts};
use crate::budget::Budget;
use crate::defect::Defects;
use crate::engine::Machine;
use crate::host::{self, HostedScript, Identity, Reading, Side};
use crate::lower;
use crate::syntax::{self, Grammar, Symbol, Symbols, Tree};
use bytewright_core::{Diagnostics, SourceText, Warnings};
use std::ops::Range;

/// The names of a larger script would not fit into memory beside its tree.
const MOST_BYTES: usize = 8 << 20;

/// One script: a whole file's, or that of an NPC in a level.
pub(crate) struct Script<'a> {
    /// The file's text.
    pub(crate) text: &'a [u8],
    pub(crate) identity: &'a Identity,
    pub(crate) hosted: &'a HostedScript,
    /// If so, it has no parts.
    pub(crate) is_too_large: bool,
    pub(crate) parts: Vec<Part>,
}

/// A stretch of a script that is parsed by itself: a half, or the GS1 in one.
pub(crate) struct Part {
    /// The side that a `//#CLIENTSIDE` puts it on.
    pub(crate) machine: Option<Machine>,
    pub(crate) start: usize,
    pub(crate) tree: Tree,
    pub(crate) symbols: Symbols,
    pub(crate) facts: Facts,
    pub(crate) mentions: Vec<Mention>,
}

/// Visits each script in turn, so that only one is in memory.
pub(crate) fn for_each(
    name: &str,
    file: &[u8],
    gs2_default: Option<bool>,
    mut visit: impl FnMut(Script<'_>),
) {
    let source = SourceText::new(file);
    let reading = Reading {
        name,
        side: Side::Client,
        gs2_default,
    };
    let hosted = host::read(&source, reading, &mut Diagnostics::new(Warnings::None));
    let (identity, mut budget) = (hosted.known_as(name), Budget::for_one_file());
    for script in &hosted.scripts {
        let is_too_large = script.halves.span().range().len() > MOST_BYTES;
        let parts = script
            .halves
            .parts(&hosted.text)
            .take_while(|_| !is_too_large)
            .map(|(range, machine)| Part::read(&hosted.text, range, machine, &mut budget));
        visit(Script {
            text: &hosted.text,
            identity: &identity,
            hosted: script,
            is_too_large,
            parts: parts.collect(),
        });
    }
}

impl Part {
    fn read(
        text: &[u8],
        range: Range<usize>,
        machine: Option<Machine>,
        budget: &mut Budget,
    ) -> Self {
        let (start, unseen) = (range.start, &mut Diagnostics::new(Warnings::None));
        let (mut tree, mut symbols) = syntax::parse(
            text,
            range,
            Grammar::Reference,
            &mut Defects::default(),
            unseen,
        );
        lower::lower(&mut tree, &mut symbols, |correction, _| {
            !correction.is_shadowed
        });
        let facts = analysis::analyse(&tree, &mut symbols, budget, unseen);
        let mentions = mentions::find(text, &tree, &mut symbols, &facts);
        Self {
            machine,
            start,
            tree,
            symbols,
            facts,
            mentions,
        }
    }

    /// Every word in it, whether or not that was parsed.
    pub(crate) fn words(&self) -> impl Iterator<Item = &[u8]> {
        let symbols = (0..self.symbols.len() as u32).map(Symbol::at);
        symbols
            .filter(|&symbol| self.symbols.is_word(symbol))
            .map(|symbol| self.text(symbol))
    }

    pub(crate) fn text(&self, symbol: Symbol) -> &[u8] {
        self.symbols.text(symbol)
    }
}
