//! The project's chores. Run them with `cargo xtask`.

mod bench;
mod bench_lsp;
mod conformance;
mod generate;
mod python_vm;
mod workspace;

use clap::Parser;
use std::process::ExitCode;

/// The project's chores
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Run a corpus through every command and print the totals
    Conformance(conformance::Options),
    /// Measure the release build beside the programs that it replaces
    Bench(bench::Options),
    /// Measure the language server: keystrokes, opening a workspace, and memory
    BenchLsp(bench_lsp::Options),
    /// Compare the results and the speed of `run` with the Python VM of reborn-protocol
    PythonVm(python_vm::Options),
    /// Write the opcode pages, the diagnostics page, the man pages and the GS1 grammar
    Generate(generate::Options),
}

fn main() -> anyhow::Result<ExitCode> {
    let passed = match Chore::parse() {
        Chore::Conformance(options) => conformance::run(&options)?,
        Chore::Bench(options) => bench::run(&options)?,
        Chore::BenchLsp(options) => bench_lsp::run(&options)?,
        Chore::PythonVm(options) => python_vm::run(&options)?,
        Chore::Generate(options) => generate::run(&options)?,
    };
    Ok(if passed {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
