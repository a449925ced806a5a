//! Turns bytecode back into source, and proves the answer by compiling it again.
//!
//! | Pass | Gives |
//! |---|---|
//! | `normalise` | the code in one form for every compiler. No later pass knows which it was |
//! | `structure` | the loops, switches and scopes |
//! | `build` | the compiler's own tree, with the branches and expressions |
//! | `tidy` | that tree as a person would write it |
//! | `prove` | its formatted text, and how near that compiles to the original |

mod build;
mod code;
mod failure;
mod normalise;
mod notes;
mod parts;
mod prove;
mod structure;
mod tidy;

use crate::bytecode::{Module, Outline};
use crate::format;
use crate::syntax::{Printer, Symbols};
use bytewright_core::{Decompiled, Diagnostics, Verdict, limits};
use failure::Failure;
use normalise::Compiler;
use prove::Proof;

/// The source that comes of reading a module as one compiler's output.
struct Attempt {
    text: Vec<u8>,
    /// The parts that stand in it as commented assembly.
    failures: Vec<Failure>,
    proof: Proof,
}

/// What to do about a part that has no source form.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gaps {
    GiveUp,
    KeepAsAssembly,
}

enum Refusal {
    HasGaps,
    TooLarge,
}

/// Decompiles a file. There is no result if it is not GS2 bytecode, or is too large.
pub fn decompile(file: &[u8], diagnostics: &mut Diagnostics) -> Option<Decompiled> {
    let earlier_errors = diagnostics.errors();
    let module = Module::read(file, diagnostics)?;
    let is_whole = diagnostics.errors() == earlier_errors;
    let outline = Outline::of(&module);

    // Listing assembly is costly, and another compiler may need none.
    let best = match best_attempt(&module, &outline, Gaps::GiveUp) {
        Ok(attempt) if attempt.is_exact() => Ok(attempt),
        Ok(_) | Err(Refusal::HasGaps) if let Some(official) = as_unmarked_official(&module) => {
            Ok(official)
        }
        Err(Refusal::HasGaps) => best_attempt(&module, &outline, Gaps::KeepAsAssembly),
        other => other,
    };
    let Ok(attempt) = best else {
        diagnostics.push(limits::too_large(format!(
            "the file is too large to decompile: its source would be far past the limit of {} MiB",
            limits::SCRIPT_BYTES >> 20
        )));
        return None;
    };
    let complete = is_whole && attempt.failures.is_empty();
    let verdict = if complete {
        attempt.proof.verdict()
    } else {
        Verdict::NotIdentical
    };
    notes::warn(&module, &outline, &attempt, diagnostics);
    Some(Decompiled {
        text: notes::annotate(&module, &outline, &attempt, is_whole),
        verdict,
        trailer_differs: verdict != Verdict::NotIdentical && attempt.proof.trailer_differs,
        complete,
    })
}

/// The first attempt that gives the same bytes again, or else the nearest.
fn best_attempt(
    module: &Module<'_>,
    outline: &Outline<'_>,
    gaps: Gaps,
) -> Result<Attempt, Refusal> {
    let distance = |attempt: &Attempt| (attempt.failures.len(), attempt.proof.distance);
    let mut best = Err(Refusal::HasGaps);
    for &compiler in Compiler::candidates(module) {
        match attempt(module, outline, compiler, gaps) {
            Ok(attempt) if attempt.is_exact() => return Ok(attempt),
            Ok(attempt)
                if !best
                    .as_ref()
                    .is_ok_and(|best| distance(best) <= distance(&attempt)) =>
            {
                best = Ok(attempt)
            }
            Err(Refusal::TooLarge) => return best.or(Err(Refusal::TooLarge)),
            _ => {}
        }
    }
    best
}

/// Official code that ends in a `return` may show no sign of its origin, except that it comes back.
fn as_unmarked_official(module: &Module<'_>) -> Option<Attempt> {
    let found = (!module.is_official()).then(|| {
        attempt(
            module,
            &Outline::of_official(module),
            Compiler::Official,
            Gaps::GiveUp,
        )
    })?;
    found.ok().filter(Attempt::is_exact)
}

impl Attempt {
    fn is_exact(&self) -> bool {
        self.failures.is_empty() && self.proof.distance == 0
    }
}

fn attempt(
    module: &Module<'_>,
    outline: &Outline<'_>,
    compiler: Compiler,
    gaps: Gaps,
) -> Result<Attempt, Refusal> {
    let (text, failures) = source(module, outline, compiler, gaps)?;
    let text = formatted(compiler.source_encoding(text));
    let proof = prove::prove(module, &text, compiler.mode());
    Ok(Attempt {
        text,
        failures,
        proof,
    })
}

/// The text as `fmt` would leave it, after the empty line that parts it from the notes.
fn formatted(text: Vec<u8>) -> Vec<u8> {
    let can_be_read = (1..=limits::SCRIPT_BYTES).contains(&text.len());
    match can_be_read.then(|| format::laid_out(&text)).flatten() {
        Some(code) if code.is_empty() => code,
        Some(code) if code.len() < limits::SCRIPT_BYTES => [b"\n", &code[..]].concat(),
        _ => text,
    }
}

fn source(
    module: &Module<'_>,
    outline: &Outline<'_>,
    compiler: Compiler,
    gaps: Gaps,
) -> Result<(Vec<u8>, Vec<Failure>), Refusal> {
    let mut symbols = Symbols::for_about(module.strings.len() + 32);
    let code = normalise::normalise(module, outline, compiler, &mut symbols);
    let parts = parts::of(module, outline);
    let structure = structure::find(&code, outline, &parts);
    let (mut tree, built, holding_cached) =
        build::build(&code, outline, &structure, &parts, &mut symbols, gaps)?;
    let conventions = code.into_conventions();
    let style = tidy::tidy(&mut tree, &mut symbols, conventions.style, &holding_cached);

    let mut printer = Printer::new(&tree, &symbols, style);
    let (mut listing, mut failures) = (notes::Listing::new(module), Vec::new());
    for (range, statements) in built {
        let printed = statements.and_then(|statements| {
            printer
                .print(&statements)
                .ok_or(Failure::too_deep(range.start))
        });
        if let Err(failure) = printed {
            for line in listing.commented(outline, range, &failure) {
                printer.insert(&line).ok_or(Refusal::TooLarge)?;
            }
            failures.push(failure);
        }
    }
    Ok((printer.finish(), failures))
}
