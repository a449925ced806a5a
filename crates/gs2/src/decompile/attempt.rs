//! Reads a module as the output of one compiler, and compiles the text again to see how near it is.

use super::flow::Flow;
use super::lifter::{self, Failure, Lifter};
use super::{Dialect, notes};
use crate::bytecode::{Container, Module, Op, Outline};
use crate::compile::{self, Mode};
use crate::quirk::Quirks;
use crate::syntax::{Printer, StmtId, Style, Symbols, Tree};
use bytewright_core::{Diagnostics, Warnings, limits};
use std::ops::Range;

/// What to do about a part that cannot be structured.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gaps {
    Refuse,
    /// Keep it as commented assembly.
    List,
}

/// The first attempt that gives the same bytes again, or else the nearest.
pub(super) fn best(
    module: &Module<'_>,
    outline: &Outline<'_>,
    dialects: &[Dialect],
    gaps: Gaps,
) -> Option<Attempt> {
    let mut best: Option<Attempt> = None;
    for attempt in dialects
        .iter()
        .filter_map(|&dialect| Attempt::make(module, outline, dialect, gaps))
    {
        if attempt.is_identical() {
            return Some(attempt);
        } else if best
            .as_ref()
            .is_none_or(|best| attempt.distance() < best.distance())
        {
            best = Some(attempt);
        }
    }
    best
}

/// The source that comes of reading a module in one dialect.
pub(super) struct Attempt {
    pub(super) dialect: Dialect,
    pub(super) text: Vec<u8>,
    pub(super) failures: Vec<Failure>,
    /// Where compiling the text reproduced a defect.
    pub(super) quirks: Quirks,
    /// How many bytes of the module the text does not give again, from the first difference to the
    /// last. `None` if it does not compile.
    pub(super) mismatch: Option<usize>,
}

impl Attempt {
    fn make(
        module: &Module<'_>,
        outline: &Outline<'_>,
        dialect: Dialect,
        gaps: Gaps,
    ) -> Option<Self> {
        let (text, failures) = source(module, outline, dialect, gaps)?;
        let mut quirks = Quirks::of(if dialect == Dialect::Reference {
            Mode::Compat
        } else {
            Mode::Corrected
        });
        let whole = 0..text.len();
        let again = (text.len() <= limits::SCRIPT_BYTES).then(|| {
            let diagnostics = &mut Diagnostics::new(Warnings::None);
            compile::compile_parts(
                &text,
                &[whole],
                &mut quirks,
                false,
                &mut { limits::SCRIPT_BYTES },
                diagnostics,
            )
        });
        let segments = &module.container[..module.container.len() - module.trailer.len()];
        let mismatch = again.and_then(|script| {
            Some(mismatch(
                segments,
                script.bytecode?.strip_suffix(Container::TRAILER)?,
            ))
        });
        Some(Self {
            dialect,
            text,
            failures,
            quirks,
            mismatch,
        })
    }

    pub(super) fn is_identical(&self) -> bool {
        self.distance() == (0, 0)
    }

    fn distance(&self) -> (usize, usize) {
        (self.failures.len(), self.mismatch.unwrap_or(usize::MAX))
    }
}

/// How far two files are from being the same: 0 only if they are.
fn mismatch(original: &[u8], again: &[u8]) -> usize {
    if original == again {
        return 0;
    }
    let same_end = original
        .iter()
        .rev()
        .zip(again.iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    1 + original.len().abs_diff(again.len()) * original.len() + (original.len() - same_end)
}

/// The text of the whole module, with commented assembly for each part that cannot be structured.
/// There is none if it is too large.
fn source(
    module: &Module<'_>,
    outline: &Outline<'_>,
    dialect: Dialect,
    gaps: Gaps,
) -> Option<(Vec<u8>, Vec<Failure>)> {
    let (mut tree, mut symbols) = (Tree::default(), Symbols::default());
    let parts = lift(module, outline, dialect, gaps, &mut tree, &mut symbols)?;
    let style = Style {
        for_reference: dialect == Dialect::Reference,
        keeps_only_meaning: dialect == Dialect::Official,
    };
    let mut printer = Printer::new(&tree, &symbols, style);
    let mut listing = notes::Listing::new(module);
    let mut failures = Vec::new();
    for (range, statements) in parts {
        let printed = statements.and_then(|statements| {
            printer
                .print(&statements)
                .ok_or(Failure::too_deep(range.start))
        });
        if let Err(failure) = printed {
            for line in listing.commented(outline, range, &failure) {
                printer.insert(&line)?;
            }
            failures.push(failure);
        }
    }
    Some((printer.finish(), failures))
}

/// A range of code, and its statements.
type Part = (Range<usize>, lifter::Result<Vec<StmtId>>);

/// The parts that are not empty, after one for the constants that they need.
fn lift(
    module: &Module<'_>,
    outline: &Outline<'_>,
    dialect: Dialect,
    gaps: Gaps,
    tree: &mut Tree,
    symbols: &mut Symbols,
) -> Option<Vec<Part>> {
    let flow = Flow::of(module, dialect);
    // In WebAssembly, growing leaves gaps that count as used.
    let most_reserved = if cfg!(target_family = "wasm") {
        32 << 20
    } else {
        1 << 20
    };
    tree.reset(module.code.len().min(most_reserved));
    symbols.reset(module.strings.len() + 32);
    let mut lifter = Lifter::new(module, outline, &flow, dialect, tree, symbols);
    let mut lifted: Vec<Part> = vec![(0..0, Ok(Vec::new()))];
    for (range, body) in parts(module, outline) {
        let statements = lifter.part(range.clone(), body);
        if lifter.is_overfull() || (statements.is_err() && gaps == Gaps::Refuse) {
            return None;
        }
        lifted.push((range, statements));
    }
    lifted[0].1 = Ok(lifter.constant_declarations());
    lifted.retain(|(_, statements)| !statements.as_ref().is_ok_and(Vec::is_empty));
    Some(lifted)
}

/// The code cut into named functions, each with the index of its body, and the runs between them.
fn parts(
    module: &Module<'_>,
    outline: &Outline<'_>,
) -> impl Iterator<Item = (Range<usize>, Option<usize>)> {
    let named = outline
        .bodies
        .iter()
        .enumerate()
        .filter(|(_, body)| !body.anonymous);
    let functions = named.map(|(index, body)| (body.range.clone(), Some(index)));
    let (end, mut done) = (module.code.len(), 0);
    let with_runs = functions
        .chain([(end..end, None)])
        .filter_map(move |(range, body)| {
            let before = (range.start >= done).then(|| std::mem::replace(&mut done, range.end))?;
            let has_skip = body.is_some()
                && range.start > before
                && module.code[range.start - 1].op == Op::JUMP;
            Some([
                (before..range.start - usize::from(has_skip), None),
                (range, body),
            ])
        });
    with_runs.flatten().filter(|(range, _)| !range.is_empty())
}
