//! Runs the checks that take too long for `cargo test`, or need another program.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use bytewright::Mode;
use bytewright_testkit::hunt::hunt;
use bytewright_testkit::reference::{Outcome, Reference};
use bytewright_testkit::scaling::{self, Layout, SHAPES};
use bytewright_testkit::syntax::{Flavour, source};
use bytewright_testkit::{program, promises};
use clap::{Args, Parser, ValueEnum};

#[derive(Parser)]
#[command(about)]
enum Task {
    /// Compare `--compat` with the reference compiler on generated scripts
    Reference {
        /// The reference's `gs2test` program
        gs2test: PathBuf,
        #[command(flatten)]
        scripts: Scripts,
    },
    /// Check one promise on generated scripts
    Promise {
        promise: Promise,
        #[command(flatten)]
        scripts: Scripts,
    },
    /// Run generated programs, and compare with their direct evaluation
    Meaning {
        #[arg(value_parser = parse_seeds)]
        seeds: Range<u64>,
    },
    /// Print a generated script
    Source { flavour: Flavour, seed: u64 },
    /// Measure what ten times the input costs. Needs Valgrind and GNU time
    Scaling {
        /// A release build of the `bytewright` program
        bytewright: PathBuf,
        /// The shapes of input to try [default: all]
        shapes: Vec<String>,
        /// The number of parts in the smaller GS2 script
        #[arg(long, default_value_t = 10_000)]
        parts: usize,
    },
}

#[derive(Args)]
struct Scripts {
    flavour: Flavour,
    /// A range such as 0..10000
    #[arg(value_parser = parse_seeds)]
    seeds: Range<u64>,
    /// Stop after this many failures
    #[arg(long, default_value_t = 20)]
    enough: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum Promise {
    /// Default output passes the verifier
    Verifies,
    /// Default output decompiles to the same bytes
    Decompiles,
    /// The reference's bytes decompile to the same bytes
    CompatDecompiles,
    /// Where --official does not warn, its output behaves as the default's
    Official,
    /// The output of --official decompiles to identical bytes
    OfficialRoundTrip,
    /// Where `--compat` does not warn, it is right
    Warns,
    /// All that the fuzz target for source checks
    All,
}

fn main() -> Result<ExitCode> {
    let holds = match Task::parse() {
        Task::Reference { gs2test, scripts } => against_reference(&gs2test, &scripts)?,
        Task::Promise { promise, scripts } => scripts.all_pass(|script| match promise {
            Promise::Verifies => promises::default_output_verifies(script),
            Promise::Decompiles => promises::output_decompiles(script, Mode::Corrected),
            Promise::CompatDecompiles => promises::output_decompiles(script, Mode::Compat),
            Promise::Official => promises::unwarned_official_output_is_right(script).map(drop),
            Promise::OfficialRoundTrip => promises::output_decompiles(script, Mode::Official),
            Promise::Warns => promises::unwarned_output_is_right(script).map(drop),
            Promise::All => promises::gs2_source(script),
        }),
        Task::Meaning { seeds } => {
            let errors = seeds.filter_map(|seed| program::program(seed).check().err());
            let mut errors: Vec<_> = errors.map(|error| error.to_string()).collect();
            errors.sort_by_key(String::len);
            errors
                .iter()
                .take(3)
                .for_each(|error| println!("{error}\n"));
            println!("{} failures", errors.len());
            errors.is_empty()
        }
        Task::Source { flavour, seed } => {
            io::stdout().write_all(&source(flavour, seed))?;
            true
        }
        Task::Scaling {
            bytewright,
            shapes,
            parts,
        } => scales(&std::path::absolute(bytewright)?, &shapes, parts)?,
    };
    Ok(if holds {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn parse_seeds(text: &str) -> Result<Range<u64>> {
    let (start, end) = text.split_once("..").context("expected START..END")?;
    let seeds = start.parse()?..end.parse()?;
    ensure!(!seeds.is_empty(), "the range holds no seed");
    Ok(seeds)
}

impl Scripts {
    fn all_pass(&self, check: impl FnMut(&[u8]) -> Result<()>) -> bool {
        let failures = hunt(
            self.seeds.clone(),
            self.enough,
            |seed| source(self.flavour, seed),
            check,
        );
        for failure in &failures {
            println!(
                "seed {}: {}\n    {}",
                failure.seed, failure.script, failure.error
            );
        }
        println!("{} failures", failures.len());
        failures.is_empty()
    }
}

fn against_reference(gs2test: &Path, scripts: &Scripts) -> Result<bool> {
    let reference = Reference::new(gs2test)?;
    ensure!(
        reference.compare(b"a = 1;")? == Outcome::Same,
        "{} is not the reference",
        gs2test.display()
    );
    let mut outcomes = BTreeMap::new();
    let holds = scripts.all_pass(|script| {
        let outcome = reference.compare(script)?;
        *outcomes.entry(outcome).or_insert(0) += 1;
        ensure!(
            !matches!(outcome, Outcome::Different | Outcome::WeRefuse),
            "{outcome:?}"
        );
        Ok(())
    });
    println!("comparisons, those made while shrinking included: {outcomes:?}");
    ensure!(
        !holds || outcomes.contains_key(&Outcome::Same),
        "the reference compiled no script, so nothing was compared"
    );
    Ok(holds)
}

fn scales(program: &Path, names: &[String], parts: usize) -> Result<bool> {
    for name in names {
        ensure!(
            SHAPES.iter().any(|shape| shape.name == name),
            "there is no shape `{name}`"
        );
    }
    println!(
        "{:22}{:34}{:>14}{:>7}{:>10}{:>7}",
        "shape", "command", "instructions", "ratio", "KiB", "ratio"
    );
    let mut holds = true;
    for shape in SHAPES
        .iter()
        .filter(|shape| names.is_empty() || names.iter().any(|name| name == shape.name))
    {
        let parts = match shape.layout {
            Layout::Script if shape.is_gs2() => parts,
            // A SoulFu script ends at 64 KiB.
            Layout::Script => 200,
            // Here each part is a whole script.
            _ => parts / 10,
        };
        let measure = |parts| scaling::measure(program, shape, parts).context(shape.name);
        let (small, large) = (measure(parts)?, measure(10 * parts)?);

        for ((command, small), (_, large)) in small.into_iter().zip(large) {
            let work = large.instructions as f64 / small.instructions as f64;
            let memory = large.memory as f64 / small.memory as f64;
            let is_within = work.max(memory) <= scaling::LIMIT;
            holds &= is_within;
            let mark = if is_within { "" } else { "  too much" };
            println!(
                "{:22}{command:34}{:14}{work:7.1}{:10}{memory:7.1}{mark}",
                shape.name, large.instructions, large.memory
            );
        }
    }
    Ok(holds)
}
