//! The conformance run: each promise, counted over a corpus.

mod drop_ins;
mod gs2;
mod levels;
mod planted;
mod score;
mod soulfu;
mod soulfu_mods;

use crate::workspace::{File, Programs, read_all};
use anyhow::{Result, bail, ensure};
use bytewright::{CompileOptions, GraphOptions, Input, Report};
use score::Score;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The corpus, with its `gs2` and `soulfu` folders
    corpus: PathBuf,
    /// SoulFu's `datadir`, to add the game's 256 scripts
    game: Option<PathBuf>,
    /// A folder of `.nw` and `.graal` levels, to add a whole world's scripts
    #[arg(long, value_name = "FOLDER")]
    levels: Option<PathBuf>,
    /// The original SoulFu analyser, to compare listings of the game with
    #[arg(long, value_name = "PROGRAM", requires = "game")]
    sbca: Option<PathBuf>,
    /// The SoulFu compiler ssc, to verify its build of the game
    #[arg(long, value_name = "PROGRAM", requires = "game")]
    ssc: Option<PathBuf>,
}

/// Returns whether every figure was reached.
pub(crate) fn run(options: &Options) -> Result<bool> {
    let programs = Programs::build(false)?;
    let mut score = Score::default();
    gs2::run(&options.corpus.join("gs2"), &programs, &mut score)?;
    planted::run(
        &read_all(&options.corpus.join("gs2/public/src"), ".gs2")?,
        &mut score,
    );
    if let Some(folder) = &options.levels {
        levels::run(folder, &mut score)?;
    }
    soulfu::samples(
        &options.corpus.join("soulfu/samples"),
        &programs,
        &mut score,
    )?;
    if let Some(datadir) = &options.game {
        soulfu::game(datadir, options, &programs, &mut score)?;
    }
    Ok(score.finish())
}

/// The output, if there were no errors.
fn output<T>(report: Report<T>) -> Result<T> {
    match (
        report.diagnostics.iter().find(|found| found.is_error()),
        report.output,
    ) {
        (Some(error), _) => bail!("{}: {}", error.code.name, error.message),
        (None, Some(output)) => Ok(output),
        (None, None) => bail!("no output"),
    }
}

/// The bytecode of the first script.
fn compiled(input: Input<'_>, options: &CompileOptions) -> Result<Vec<u8>> {
    match output(bytewright::compile(input, options))?
        .into_iter()
        .next()
    {
        Some(script) => Ok(script.bytecode),
        None => bail!("no script"),
    }
}

fn check(input: Input<'_>) -> Report<()> {
    bytewright::check(input, &CompileOptions::default())
}

fn has_no_finding(input: Input<'_>) -> Result<()> {
    match check(input).diagnostics.first() {
        Some(found) => bail!("{}: {}", found.code.name, found.message),
        None => Ok(()),
    }
}

/// Any error will not do: a file that is merely unreadable has one too.
fn has_error(input: Input<'_>, code: &str) -> Result<()> {
    let found = check(input).diagnostics;
    ensure!(
        found
            .iter()
            .any(|found| found.is_error() && found.code.name == code),
        "no `{code}` error"
    );
    Ok(())
}

fn same(ours: &[u8], expected: &[u8]) -> Result<()> {
    let agreed = ours
        .iter()
        .zip(expected)
        .take_while(|(ours, expected)| ours == expected)
        .count();
    ensure!(ours == expected, "differs at byte {agreed}");
    Ok(())
}

/// The file of `files` that has the stem of `file`.
fn partner<'a>(file: &File, files: &'a [File]) -> Result<&'a File> {
    match files.iter().find(|other| other.stem() == file.stem()) {
        Some(other) => Ok(other),
        None => bail!("the corpus has no counterpart"),
    }
}

/// Bytecode must come back from its listing, and must be describable and drawable.
fn survives_the_workbench(input: Input<'_>) -> Result<()> {
    let listing = output(bytewright::disassemble(input))?;
    same(
        &output(bytewright::assemble(Input::new(
            "",
            listing.text.as_bytes(),
        )))?,
        input.bytes(),
    )?;
    output(bytewright::info(input))?;
    output(bytewright::graph(input, &GraphOptions::default())).map(drop)
}

/// The rows of a table after its heading.
fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|row| row.split('\t').collect())
}
