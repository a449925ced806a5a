//! The GS2 figures, on the public scripts.

use super::measure::{Work, of_peer, race};
use super::{Bench, formatting, ratio};
use crate::workspace::{File, read_all, write_all};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

/// The clock needs more work than one copy of the set gives.
const COPIES: usize = 10;

const AGAINST_COPYING: &str = "against `cp -r` of the outputs, we take";

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    let public = bench.options.corpus.join("gs2/public");
    let sources = read_all(&public.join("src"), ".gs2")?;
    clock(bench, &sources)?;
    one_file(bench, &sources)?;
    instructions(bench, &sources)?;
    let bytecode = read_all(&public.join("reference"), ".gs2bc")?;
    from_bytecode(bench, &bytecode)?;
    assembling(bench, &bytecode)
}

/// The reference does not search folders, so it is given every path.
fn reference(bench: &Bench<'_>, folder: &Path, paths: &[PathBuf]) -> Option<Work> {
    Some(Work::new(bench.options.gs2test.as_ref()?, "", paths).writing_beside(folder, "gs2bc"))
}

fn instructions(bench: &mut Bench<'_>, sources: &[File]) -> Result<()> {
    println!("GS2: compiling {} scripts on one core", sources.len());
    let (folder, out) = (
        bench.in_ram.path().join("once"),
        bench.in_ram.path().join("out"),
    );
    let paths = write_all(&folder, sources)?;
    let ours = |flags| Work::new(&bench.bytewright, flags, [&folder]).writing("-o", &out);
    let [default, compat, warning, all_cores] = [
        "compile -q -j 1",
        "compile -q -j 1 --compat",
        "compile -j 1",
        "compile -q",
    ]
    .map(ours);
    let peer = reference(bench, &folder, &paths);

    for work in [&default, &compat].into_iter().chain(&peer) {
        work.must_write(sources.len())?;
    }

    let theirs = of_peer(peer.as_ref(), Work::instructions)?;
    bench.note("reference", theirs, "M instructions");
    for (what, work) in [
        ("compile -q -j 1", &default),
        ("compile -q -j 1 --compat", &compat),
    ] {
        let count = work.instructions()?;
        bench.note(what, count, "M instructions");
        bench.target(
            "  the reference takes",
            ratio(theirs, count),
            "times as many",
            6.5..,
        );
    }
    bench.note(
        "compile -j 1, with warnings",
        warning.instructions()?,
        "M instructions",
    );
    bench.note(
        "reference",
        of_peer(peer.as_ref(), Work::peak_memory)?,
        "MB",
    );
    bench.target("compile -q", all_cores.peak_memory()?, "MB", ..16.0);
    formatting(bench, "GS2", &folder, &out)
}

fn clock(bench: &mut Bench<'_>, sources: &[File]) -> Result<()> {
    for (in_ram, place) in [
        (true, bench.in_ram.path().to_owned()),
        (false, bench.on_disk.path().to_owned()),
    ] {
        println!(
            "\nGS2: compiling {COPIES} copies on all cores, on {}",
            if in_ram { "a RAM disk" } else { "a real disk" }
        );
        let [folder, out, built] = ["copies", "out", "built"].map(|name| place.join(name));
        let mut paths = Vec::new();
        for copy in 0..COPIES {
            paths.extend(write_all(&folder.join(copy.to_string()), sources)?);
        }
        let ours = |out| Work::new(&bench.bytewright, "compile", [&folder]).writing("-o", out);
        ours(&built).must_write(paths.len())?;
        let peer = reference(bench, &folder, &paths);
        peer.iter()
            .try_for_each(|peer| peer.must_write(paths.len()))?;
        let official =
            Work::new(&bench.bytewright, "compile --official", [&folder]).writing("-o", &out);
        let [ours, official, theirs, floor] = race([
            Some(&ours(&out)),
            Some(&official),
            peer.as_ref(),
            Some(&copying(&built, &out)),
        ])?;
        bench.note("compile", ours, "ms");
        bench.note("the reference takes", ratio(theirs, ours), "times as long");
        bench.target(
            "--official takes",
            ratio(official, ours),
            "times as long",
            ..=1.5,
        );
        if in_ram {
            bench.target(AGAINST_COPYING, ratio(ours, floor), "times as long", ..=1.5);
        } else {
            bench.note(AGAINST_COPYING, ratio(ours, floor), "times as long");
        }
    }
    Ok(())
}

/// What it takes merely to make the files of `built`.
fn copying(built: &Path, out: &Path) -> Work {
    Work::new(Path::new("cp"), "-r", [built]).writing("-t", out)
}

fn assembling(bench: &mut Bench<'_>, bytecode: &[File]) -> Result<()> {
    println!("\nGS2: assembling the listings of that bytecode, on a RAM disk");
    let [built, listings, out] =
        ["assembled", "listings", "out"].map(|name| bench.in_ram.path().join(name));
    for copy in 0..COPIES {
        write_all(&built.join(copy.to_string()), bytecode)?;
    }
    let files = COPIES * bytecode.len();
    let work =
        |flags, from: &Path, to| Work::new(&bench.bytewright, flags, [from]).writing("-o", to);
    work("disasm -q", &built, &listings).must_write(files)?;
    let (once, all) = (
        work("asm -q -j 1", &listings.join("0"), &out),
        work("asm", &listings, &out),
    );
    all.must_write(files)?;
    bench.note(
        "asm -q -j 1, one copy",
        once.instructions()?,
        "M instructions",
    );
    let [ours, floor] = race([Some(&all), Some(&copying(&built, &out))])?;
    bench.note(&format!("asm, {COPIES} copies on all cores"), ours, "ms");
    bench.note(AGAINST_COPYING, ratio(ours, floor), "times as long");
    Ok(())
}

fn one_file(bench: &mut Bench<'_>, sources: &[File]) -> Result<()> {
    let mut by_size = sources.to_vec();
    by_size.sort_by_key(|source| source.bytes.len());
    let small = by_size
        .get(by_size.len() / 4..=by_size.len() / 4)
        .context("there are no scripts")?;
    println!(
        "\nGS2: compiling one script of {} bytes, start-up included",
        small[0].bytes.len()
    );
    let folder = bench.in_ram.path().join("one");
    let path = write_all(&folder, small)?;
    let work = |program, flags| Work::new(program, flags, &path).writing_beside(&folder, "gs2bc");
    let (ours, drop_in) = (work(&bench.bytewright, "compile"), work(&bench.gs2test, ""));
    let peer = reference(bench, &folder, &path);
    let rivals = [Some(&ours), Some(&drop_in), peer.as_ref()];
    rivals
        .iter()
        .flatten()
        .try_for_each(|work| work.must_write(1))?;
    let [ours, drop_in, theirs] = race(rivals)?;
    bench.note("compile", ours, "ms");
    bench.target(
        "the reference takes",
        ratio(theirs, ours),
        "times as long",
        1.0..,
    );
    bench.target(
        "against our gs2test, it takes",
        ratio(theirs, drop_in),
        "times as long",
        1.0..,
    );
    Ok(())
}

fn from_bytecode(bench: &mut Bench<'_>, bytecode: &[File]) -> Result<()> {
    println!(
        "\nGS2: reading the reference's bytecode of {} scripts",
        bytecode.len()
    );
    let folder = bench.in_ram.path().join("bytecode");
    let paths = write_all(&folder, bytecode)?;
    let [disasm, check, decompile, all_cores] = [
        "disasm -q -j 1",
        "check -q -j 1",
        "decompile -q -j 1",
        "decompile -q",
    ]
    .map(|flags| Work::new(&bench.bytewright, flags, [&folder]));
    bench.target(
        "disasm -q -j 1",
        disasm.instructions()?,
        "M instructions",
        ..=60.0,
    );
    bench.note(
        "check -q -j 1",
        check.may_fail().instructions()?,
        "M instructions",
    );
    bench.note(
        "decompile -q -j 1",
        decompile.may_fail().instructions()?,
        "M instructions",
    );

    let all_cores = all_cores.writing("-o", &bench.in_ram.path().join("out"));
    let [batch, one_by_one] = [
        all_cores,
        Work::each(&bench.bytewright, "decompile -q", &paths),
    ]
    .map(Work::may_fail);
    let peer = bench.options.gbf_go.as_ref().map(|program| {
        Work::each(program, "", &paths)
            .writing_beside(&folder, "gs2")
            .may_fail()
    });
    let [batch, one_by_one, theirs] = race([Some(&batch), Some(&one_by_one), peer.as_ref()])?;
    bench.note(
        "decompile -q, which also recompiles and compares",
        batch,
        "ms",
    );
    bench.target(
        "gbf-go, a process for each file, takes",
        ratio(theirs, batch),
        "times as long",
        1.0..,
    );
    bench.note(
        "against a process of ours for each file, it takes",
        ratio(theirs, one_by_one),
        "times as long",
    );
    Ok(())
}
