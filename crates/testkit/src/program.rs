//! Seeded programs that have a meaning: each comes with the calls that it must make.
//!
//! The expected calls come from evaluating the generator's own tree, so they owe nothing to the
//! compiler. Programs use the default mode's syntax and run into most of the reference's defects.

mod evaluate;
mod expressions;
mod generate;
mod print;
mod tree;

use anyhow::{Result, bail, ensure};
use bytewright::Mode;

use crate::gs2;
use crate::machine::{self, Ending};

/// A script and its meaning.
#[derive(Clone, Debug)]
pub struct Program {
    /// The script.
    pub source: String,
    /// What the interpreter must record for its top-level code.
    trace: Vec<String>,
}

/// The program of this seed.
pub fn program(seed: u64) -> Program {
    let script = generate::script(seed);
    Program {
        source: print::source(&script),
        trace: evaluate::trace(&script),
    }
}

impl Program {
    /// Compiles it in the default mode, runs it, and compares the calls.
    pub fn check(&self) -> Result<()> {
        let source = &self.source;
        let report = gs2::compile(source.as_bytes(), Mode::Corrected);
        let Some([script]) = report.output.as_deref() else {
            bail!(
                "{source}is refused: {:?}",
                report.diagnostics.iter().find(|finding| finding.is_error())
            );
        };
        let run = machine::run(&script.bytecode, 10_000_000);
        ensure!(
            matches!(run.ending, Ending::Returned(_)),
            "{source}ends as {:?}",
            run.ending
        );
        ensure!(
            run.trace == self.trace,
            "{source}makes the calls {:?}\n  and should make {:?}",
            run.trace,
            self.trace
        );
        Ok(())
    }
}
