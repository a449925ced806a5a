//! Turns bytecode back into source, and proves the answer by compiling it again.
//!
//! The code is read once, in order, with a stack of half-built expressions and a stack of open
//! constructs (see `lifter`). It is read as the output of one known compiler at a time.

mod branch;
mod call;
mod condition;
mod expression;
mod flow;
mod function;
mod jump;
mod lifter;
mod literal;
mod loops;
mod notes;
mod operands;
mod scope;
mod statement;
mod store;
mod switch;

use crate::bytecode::{Module, Op, Outline};
use crate::compile::{self, Mode};
use crate::quirk::Quirks;
use crate::syntax::{Printer, Style, Symbols, Tree};
use bytewright_core::{Decompiled, Diagnostics, Verdict, Warnings};
use flow::Flow;
use lifter::{Failure, Lifter};
use std::ops::Range;

/// The compiler whose shapes the code is read in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dialect {
    Corrected,
    /// The reference compiler, defects included.
    Reference,
    /// The official Graal compiler.
    Official,
}

/// Decompiles a file. There is no result if it is not GS2 bytecode.
pub fn decompile(file: &[u8], diagnostics: &mut Diagnostics) -> Option<Decompiled> {
    let earlier_errors = diagnostics.errors();
    let module = Module::read(file, diagnostics)?;
    let is_whole = diagnostics.errors() == earlier_errors;
    let outline = Outline::of(&module);
    // The reference's output is known by its doubled last return even if its trailer is lost.
    let has_extra_return = matches!(module.code[..], [.., before, last] if before.op == Op::RETURN && last.op == Op::RETURN);
    let dialects: &[Dialect] = if module.is_official() && !has_extra_return {
        &[Dialect::Official]
    } else {
        &[Dialect::Corrected, Dialect::Reference]
    };

    let mut best: Option<Attempt> = None;
    for &dialect in dialects {
        let attempt = Attempt::make(&module, &outline, dialect);
        if best
            .as_ref()
            .is_none_or(|best| attempt.distance() < best.distance())
        {
            best = Some(attempt);
        }
        if best.as_ref().is_some_and(|best| best.distance() == (0, 0)) {
            break;
        }
    }
    let attempt = best?;
    let verdict = match attempt.dialect {
        _ if attempt.distance() != (0, 0) || !is_whole => Verdict::NotIdentical,
        Dialect::Reference => Verdict::IdenticalWithCompat,
        Dialect::Corrected | Dialect::Official => Verdict::Identical,
    };
    notes::warn(&module, &outline, &attempt, diagnostics);
    Some(Decompiled {
        text: notes::annotate(&module, &outline, &attempt, verdict, is_whole),
        verdict,
        complete: is_whole && attempt.failures.is_empty(),
    })
}

/// The source that comes of reading a module in one dialect.
struct Attempt {
    dialect: Dialect,
    text: Vec<u8>,
    failures: Vec<Failure>,
    /// Where compiling the text reproduced a defect.
    quirks: Quirks,
    /// How many bytes of the module the text does not give again, from the first difference to the
    /// last. `None` if it does not compile.
    mismatch: Option<usize>,
}

impl Attempt {
    fn make(module: &Module<'_>, outline: &Outline<'_>, dialect: Dialect) -> Self {
        let (text, failures) = source(module, outline, dialect);
        let mut quirks = Quirks::of(if dialect == Dialect::Reference {
            Mode::Compat
        } else {
            Mode::Corrected
        });
        let whole = 0..text.len();
        let script = compile::compile_parts(
            &text,
            &[whole],
            &mut quirks,
            false,
            &mut Diagnostics::new(Warnings::None),
        );
        let mismatch = script
            .bytecode
            .map(|again| mismatch(module.container, &again));
        Self {
            dialect,
            text,
            failures,
            quirks,
            mismatch,
        }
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
fn source(module: &Module<'_>, outline: &Outline<'_>, dialect: Dialect) -> (Vec<u8>, Vec<Failure>) {
    let flow = Flow::of(module, dialect);
    let (mut tree, mut symbols) = (Tree::default(), Symbols::default());
    symbols.reset(module.strings.len());
    let mut lifter = Lifter::new(module, outline, &flow, dialect, &mut tree, &mut symbols);
    let parts: Vec<_> = parts(module, outline)
        .into_iter()
        .map(|(range, body)| (range.clone(), lifter.part(range, body)))
        .collect();
    let constants = lifter.constant_declarations();

    let style = Style {
        for_reference: dialect == Dialect::Reference,
        keeps_only_meaning: dialect == Dialect::Official,
    };
    let mut printer = Printer::new(&tree, &symbols, style);
    let mut listing = notes::Listing::new(module);
    let (mut text, mut failures) = (Vec::new(), Vec::new());
    for (range, statements) in std::iter::once((0..0, Ok(constants))).chain(parts) {
        if statements.as_ref().is_ok_and(Vec::is_empty) {
            continue;
        }
        text.push(b'\n');
        match statements.and_then(|statements| {
            printer
                .print(&statements)
                .ok_or(Failure::too_deep(range.start))
        }) {
            Ok(source) => text.extend(source),
            Err(failure) => {
                listing.push_commented(&mut text, outline, range, &failure);
                failures.push(failure);
            }
        }
    }
    (text, failures)
}

/// The code cut into named functions, each with the index of its body, and the runs between them.
fn parts(module: &Module<'_>, outline: &Outline<'_>) -> Vec<(Range<usize>, Option<usize>)> {
    let mut parts = Vec::new();
    let mut done = 0;
    for (index, body) in outline
        .bodies
        .iter()
        .enumerate()
        .filter(|(_, body)| !body.anonymous)
    {
        if body.range.start >= done {
            let has_skip =
                body.range.start > done && module.code[body.range.start - 1].op == Op::JUMP;
            parts.extend([
                (done..body.range.start - usize::from(has_skip), None),
                (body.range.clone(), Some(index)),
            ]);
            done = body.range.end;
        }
    }
    parts.push((done..module.code.len(), None));
    parts
}
