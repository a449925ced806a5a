//! Measures the release build beside the programs that it replaces.
//!
//! The clock decides. Its times vary with the machine, so they are given as ratios from one run.
//! Instruction counts repeat, and serve as a floor; they need valgrind. Peak memory needs GNU time.

mod gs2;
mod levels;
mod measure;
mod soulfu;

use crate::workspace::Programs;
use anyhow::{Context, Result};
use measure::{Work, race};
use std::ops::RangeBounds;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The corpus, with its `gs2` folder
    corpus: PathBuf,
    /// SoulFu's `datadir`
    game: Option<PathBuf>,
    /// A folder of levels, to add the checking of a whole world
    #[arg(long, value_name = "FOLDER")]
    levels: Option<PathBuf>,
    /// The reference GS2 compiler, built with optimisation
    #[arg(long, value_name = "PROGRAM")]
    gs2test: Option<PathBuf>,
    /// The GS2 decompiler gbf-go
    #[arg(long, value_name = "PROGRAM")]
    gbf_go: Option<PathBuf>,
    /// The SoulFu compiler ssc
    #[arg(long, value_name = "PROGRAM", requires = "game")]
    ssc: Option<PathBuf>,
    /// The SoulFu packer sdp
    #[arg(long, value_name = "PROGRAM", requires = "game")]
    sdp: Option<PathBuf>,
    /// The original SoulFu analyser
    #[arg(long, value_name = "PROGRAM", requires = "game")]
    sbca: Option<PathBuf>,
    /// A folder on a RAM disk
    #[arg(long, value_name = "FOLDER", default_value = "/dev/shm")]
    ram_disk: PathBuf,
    /// A folder on a real disk [default: the temporary folder]
    #[arg(long, value_name = "FOLDER")]
    disk: Option<PathBuf>,
}

struct Bench<'a> {
    options: &'a Options,
    bytewright: PathBuf,
    gs2test: PathBuf,
    in_ram: TempDir,
    on_disk: TempDir,
    misses: usize,
    unmeasured: usize,
}

/// Returns whether every target that could be measured was met.
pub(crate) fn run(options: &Options) -> Result<bool> {
    let programs = Programs::build(true)?;
    let scratch = |folder: &Path| {
        tempfile::tempdir_in(folder)
            .with_context(|| format!("cannot write in {}", folder.display()))
    };
    let mut bench = Bench {
        options,
        bytewright: programs.path("bytewright"),
        gs2test: programs.path("gs2test"),
        in_ram: scratch(&options.ram_disk)?,
        on_disk: scratch(&options.disk.clone().unwrap_or_else(std::env::temp_dir))?,
        misses: 0,
        unmeasured: 0,
    };
    gs2::run(&mut bench)?;
    if let Some(folder) = &options.levels {
        levels::run(&mut bench, folder)?;
    }
    if let Some(datadir) = &options.game {
        soulfu::run(&mut bench, datadir)?;
    }
    println!(
        "\ntargets missed: {}; not measured: {}",
        bench.misses, bench.unmeasured
    );
    Ok(bench.misses == 0)
}

impl Bench<'_> {
    /// Prints a figure that has no target. `None` is one that could not be measured here.
    fn note(&self, what: &str, value: Option<f64>, unit: &str) {
        println!("{}", row(what, value, unit));
    }

    /// Prints a figure beside its target.
    fn target(
        &mut self,
        what: &str,
        value: Option<f64>,
        unit: &str,
        target: impl RangeBounds<f64> + std::fmt::Debug,
    ) {
        let is_missed = value.is_some_and(|value| !target.contains(&value));
        println!(
            "{:<92} target {target:?}{}",
            row(what, value, unit),
            if is_missed { "  MISSED" } else { "" }
        );
        self.unmeasured += usize::from(value.is_none());
        self.misses += usize::from(is_missed);
    }
}

fn row(what: &str, value: Option<f64>, unit: &str) -> String {
    match value {
        Some(value) => format!("  {what:<62} {value:>10.2} {unit}"),
        None => format!("  {what:<62} not measured"),
    }
}

fn ratio(numerator: Option<f64>, denominator: Option<f64>) -> Option<f64> {
    Some(numerator? / denominator?)
}

/// Nearly every script would change, so each is laid out and proved. Neither command writes over a file.
fn formatting(bench: &mut Bench<'_>, language: &str, folder: &Path, out: &Path) -> Result<()> {
    println!("\n{language}: formatting on one core");
    let compile = Work::new(&bench.bytewright, "compile -j 1", [folder]).writing("-o", out);
    let format = Work::new(&bench.bytewright, "fmt --check -j 1", [folder]).may_fail();
    let counts = ratio(format.instructions()?, compile.instructions()?);
    bench.target(
        "fmt --check takes",
        counts,
        "times the instructions of compile",
        ..3.0,
    );
    let [format, compile] = race([Some(&format), Some(&compile)])?;
    bench.target(
        "fmt --check takes",
        ratio(format, compile),
        "times as long as compile",
        ..3.0,
    );
    Ok(())
}
