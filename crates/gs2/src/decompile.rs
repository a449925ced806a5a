//! Turns bytecode back into source, and proves the answer by compiling it again.
//!
//! The code is read once, in order, with a stack of half-built expressions and a stack of open
//! constructs (see `lifter`). It is read as the output of one known compiler at a time.

mod attempt;
mod branch;
mod call;
mod condition;
mod expression;
mod flow;
mod function;
mod jump;
mod lifter;
mod literal;
mod logic;
mod loops;
mod notes;
mod operands;
mod scope;
mod shared_exits;
mod statement;
mod store;
mod switch;

use crate::bytecode::{Container, Module, Outline};
use attempt::Gaps;
use bytewright_core::{Decompiled, Diagnostics, Verdict, limits};

/// The compiler whose shapes the code is read in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dialect {
    Corrected,
    /// The reference compiler, defects included.
    Reference,
    /// The official Graal compiler.
    Official,
}

/// Decompiles a file. There is no result if it is not GS2 bytecode, or is too large.
pub fn decompile(file: &[u8], diagnostics: &mut Diagnostics) -> Option<Decompiled> {
    let earlier_errors = diagnostics.errors();
    let module = Module::read(file, diagnostics)?;
    let is_whole = diagnostics.errors() == earlier_errors;
    let outline = Outline::of(&module);
    let dialects: &[Dialect] = if module.is_official() {
        &[Dialect::Official]
    } else {
        &[Dialect::Corrected, Dialect::Reference]
    };

    // Listing what cannot be structured is costly, so at first an attempt ends at such a part.
    let best = attempt::best(&module, &outline, dialects, Gaps::Refuse)
        .or_else(|| attempt::best(&module, &outline, dialects, Gaps::List));
    let Some(attempt) = best else {
        diagnostics.push(limits::too_large(format!(
            "the file is too large to decompile: its source would be far past the limit of {} MiB",
            limits::SCRIPT_BYTES >> 20
        )));
        return None;
    };
    let verdict = match attempt.dialect {
        _ if !attempt.is_identical() || !is_whole => Verdict::NotIdentical,
        Dialect::Reference => Verdict::IdenticalWithCompat,
        Dialect::Corrected | Dialect::Official => Verdict::Identical,
    };
    let trailer_differs = verdict != Verdict::NotIdentical && module.trailer != Container::TRAILER;
    notes::warn(&module, &outline, &attempt, diagnostics);
    Some(Decompiled {
        text: notes::annotate(
            &module,
            &outline,
            &attempt,
            verdict,
            trailer_differs,
            is_whole,
        ),
        verdict,
        trailer_differs,
        complete: is_whole && attempt.failures.is_empty(),
    })
}
