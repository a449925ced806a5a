//! The figures of a whole world.

use super::measure::{Work, race};
use super::{Bench, ratio};
use crate::workspace::{read_all, write_all};
use anyhow::Result;
use std::path::Path;

const COPIES: usize = 10;

pub(super) fn run(bench: &mut Bench<'_>, folder: &Path) -> Result<()> {
    let levels = read_all(folder, ".graal")?;
    println!(
        "\nGS2: checking {} levels on all cores, on a RAM disk",
        levels.len()
    );
    let [all, out] = ["worlds", "out"].map(|name| bench.in_ram.path().join(name));
    for copy in 0..COPIES {
        write_all(&all.join(copy.to_string()), &levels)?;
    }
    let one = all.join("0");
    // Some scripts of any real world have errors.
    let work = |command, folder: &Path| Work::new(&bench.bytewright, command, [folder]).may_fail();
    let (checking, compiling) = (
        work("check", &one),
        work("compile", &one).writing("-o", &out),
    );
    let [check, compile, copies] = race([
        Some(&checking),
        Some(&compiling),
        Some(&work("check", &all)),
    ])?;
    bench.note("check", check, "ms");
    bench.target(
        "against `compile`, it takes",
        ratio(check, compile),
        "times as long",
        ..=2.0,
    );
    bench.target(
        "ten copies take",
        ratio(copies, check),
        "times as long",
        ..=12.0,
    );
    bench.target("peak memory", checking.peak_memory()?, "MB", ..200.0);
    Ok(())
}
