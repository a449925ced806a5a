//! Seeded programs that have a meaning: each comes with the calls that it must make.
//!
//! The expected calls come from evaluating the generator's own tree, so they owe nothing to the
//! compiler. Programs use the default mode's syntax and run into most of the reference's defects.

mod evaluate;
mod expressions;
mod generate;
mod print;
mod tree;

/// A script and its meaning.
#[derive(Clone, Debug)]
pub struct Program {
    /// The script.
    pub source: String,
    /// What [`machine::run`](crate::machine::run) must record for its top-level code.
    pub trace: Vec<String>,
}

/// The program of this seed.
pub fn program(seed: u64) -> Program {
    let script = generate::script(seed);
    Program {
        source: print::source(&script),
        trace: evaluate::trace(&script),
    }
}
