//! Runs `gs2test`, `soulfu_analyser` and the peers as programs, on copies.

use super::output;
use crate::workspace::{File, Programs, read, read_all, write_all};
use anyhow::{Result, ensure};
use std::path::Path;
use std::process::Command;
use std::slice;

/// What `gs2test` makes of `sources`, one run for each, as the original's test runner does it.
pub(super) fn gs2test_compile(programs: &Programs, sources: &[File]) -> Result<Vec<File>> {
    let folder = tempfile::tempdir()?;
    for path in write_all(folder.path(), sources)? {
        Command::new(programs.path("gs2test")).arg(path).output()?;
    }
    read_all(folder.path(), ".gs2bc")
}

pub(super) fn gs2test_lists_all(programs: &Programs, file: &File) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = write_all(folder.path(), slice::from_ref(file))?.remove(0);
    ensure!(
        Command::new(programs.path("gs2test"))
            .arg("-d")
            .arg(&path)
            .output()?
            .status
            .success(),
        "gs2test failed"
    );
    let text = String::from_utf8(read(&path.with_extension("gs2"))?)?;
    let listed = text
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix("// ")?.split(' ').next())
        .filter(|word| word.starts_with("OP_"));
    let listing = output(bytewright::disassemble(file.input()))?;
    ensure!(
        listed.eq(listing
            .instructions()
            .map(|instruction| instruction.mnemonic)),
        "the instructions differ"
    );
    Ok(())
}

/// What a SoulFu analyser prints for `file`.
pub(super) fn analysis(analyser: &Path, file: &File) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    write_all(folder.path(), slice::from_ref(file))?;
    let run = Command::new(std::path::absolute(analyser)?)
        .arg(&file.name)
        .current_dir(&folder)
        .output()?;
    ensure!(run.status.success(), "{} failed", analyser.display());
    Ok(run.stdout)
}

/// What ssc makes of a mod.
pub(super) fn ssc_compile(ssc: &Path, files: &[File]) -> Result<Vec<File>> {
    let (sources, built) = (tempfile::tempdir()?, tempfile::tempdir()?);
    write_all(sources.path(), files)?;
    let run = Command::new(ssc)
        .arg("-c")
        .arg("-i")
        .arg(sources.path())
        .arg("-o")
        .arg(built.path())
        .output()?;
    ensure!(run.status.success(), "ssc failed");
    read_all(built.path(), ".RUN")
}
