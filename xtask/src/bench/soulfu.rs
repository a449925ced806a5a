//! The SoulFu figures, on the game's scripts.

use super::measure::{Work, of_peer, race};
use super::{Bench, formatting, ratio};
use crate::workspace::{read_all, write_all};
use anyhow::Result;
use std::path::Path;

pub(super) fn run(bench: &mut Bench<'_>, datadir: &Path) -> Result<()> {
    let [folder, out, built] =
        ["mod", "out", "mod-built"].map(|name| bench.in_ram.path().join(name));
    write_all(&folder, &read_all(datadir, "")?)?;

    println!("\nSoulFu: compiling the game on one core");
    let compile =
        |out| Work::new(&bench.bytewright, "compile -q -j 1", [&folder]).writing("-o", out);
    let scripts = read_all(&folder, ".SRC")?.len();
    compile(&built).must_write(scripts)?;
    let ours = compile(&out);
    let ssc = bench
        .options
        .ssc
        .as_ref()
        .map(|ssc| Work::new(ssc, "-c -i", [&folder]).writing("-o", &out));
    let count = ours.instructions()?;
    bench.note("compile -q -j 1", count, "M instructions");
    bench.target(
        "ssc takes",
        ratio(of_peer(ssc.as_ref(), Work::instructions)?, count),
        "times as many",
        200.0..,
    );
    let [time, theirs] = race([Some(&ours), ssc.as_ref()])?;
    bench.note("compile -q -j 1", time, "ms");
    bench.target("ssc takes", ratio(theirs, time), "times as long", 50.0..);
    bench.target("compile -q -j 1", ours.peak_memory()?, "MB", ..32.0);

    formatting(bench, "SoulFu", &folder, &out)?;
    pack(bench, &folder, &built)?;

    println!("\nSoulFu: reading the game's bytecode on all cores");
    let paths: Vec<_> = read_all(&built, ".RUN")?
        .iter()
        .map(|file| built.join(&file.name))
        .collect();
    let sbca = bench
        .options
        .sbca
        .as_ref()
        .map(|sbca| Work::each(sbca, "", &paths));
    let [disasm, check, decompile] = ["disasm -q", "check -q", "decompile -q"]
        .map(|flags| Work::new(&bench.bytewright, flags, [&built]));
    let [disasm, check, decompile, theirs] = race([
        Some(&disasm),
        Some(&check.may_fail()),
        Some(&decompile.may_fail()),
        sbca.as_ref(),
    ])?;
    for (what, time) in [("disasm -q", disasm), ("check -q", check)] {
        bench.note(what, time, "ms");
        bench.target(
            "  the original analyser, a process for each file, takes",
            ratio(theirs, time),
            "times as long",
            4.0..,
        );
    }
    bench.note("decompile -q", decompile, "ms");
    Ok(())
}

/// Both pack the game's files with their `built` scripts, which only we compile again and check.
fn pack(bench: &mut Bench<'_>, sources: &Path, built: &Path) -> Result<()> {
    println!("\nSoulFu: packing the game on all cores");
    let [folder, out] = ["mod-whole", "packed"].map(|name| bench.in_ram.path().join(name));
    write_all(
        &folder,
        &[read_all(sources, "")?, read_all(built, ".RUN")?].concat(),
    )?;
    let archive = out.join("datafile.sdf");
    let work = |program, flags| {
        Work::new(program, flags, [&*folder, "-o".as_ref(), &archive]).writing_beside(&out, "sdf")
    };
    std::fs::create_dir(&out)?;
    // A checkout of the game lacks its LAN files.
    let ours = work(&bench.bytewright, "pack --allow-missing");
    let sdp = bench.options.sdp.as_ref().map(|sdp| work(sdp, "-p -n -i"));
    let [time, theirs] = race([Some(&ours), sdp.as_ref()])?;
    bench.note("pack", time, "ms");
    bench.target("sdp takes", ratio(theirs, time), "times as long", 4.0..);
    bench.target("pack", ours.peak_memory()?, "MB", ..64.0);
    Ok(())
}
