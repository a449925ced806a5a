//! The SoulFu figures.

use super::{
    Options, Score, check, compiled, drop_ins, has_error, output, partner, rows, same, soulfu_mods,
    survives_the_workbench,
};
use crate::workspace::{File, Programs, read, read_all};
use anyhow::{Context, Result, bail, ensure};
use bytewright::{Archive, CompileOptions, Diagnostic, Input, Mod, Verdict};
use bytewright_testkit::formatting;
use sha2::{Digest, Sha256};
use std::path::Path;

/// The sample that collects the ways of getting wrong code.
const UNSOUND_SAMPLE: &str = "QUIRKS";

/// The game's scripts with a jump into another function.
const STRAY_JUMPS: [&str; 2] = ["CSQUIRE", "MREGEN"];

/// The game's scripts in which ssc passes an int for a float.
const MISCOMPILED_BY_SSC: [&str; 2] = ["PFALL", "PSPLASH"];

/// The verifier's error for that.
const STRAY_CONVERSION: &str = "wrong-operand-type";

pub(super) fn samples(folder: &Path, programs: &Programs, score: &mut Score) -> Result<()> {
    score.section("SoulFu: the sample mod");
    let files = read_all(&folder.join("src"), "")?;
    let sources = read_all(&folder.join("src"), ".SRC")?;
    let (unlinked, linked) = (
        read_all(&folder.join("unlinked"), ".RUN")?,
        read_all(&folder.join("linked"), ".RUN")?,
    );
    let within = mod_of(files.iter().chain(&unlinked));
    let is_sound = |file: &&File| file.stem() != UNSOUND_SAMPLE;
    let bytecode = || unlinked.iter().chain(&linked);

    score.all(
        "scripts compile to the game compiler's bytes",
        &sources,
        |source| same(&build(source, &within)?, &partner(source, &unlinked)?.bytes),
    );
    score.all(
        "sound scripts compile without a warning",
        sources.iter().filter(is_sound),
        |source| {
            let input = source.input().with_mod(&within);
            let found = bytewright::compile(input, &CompileOptions::default()).diagnostics;
            ensure!(found.is_empty(), "{}", found[0]);
            Ok(())
        },
    );
    formatted(&sources, &within, score);
    for (form, files) in [("unlinked", &unlinked), ("linked", &linked)] {
        score.all(
            &format!("{form} files get the original analyser's listing"),
            files,
            |file| {
                let expected = read(&folder.join(format!("listings/{}.{form}.txt", file.stem())))?;
                same(
                    &drop_ins::analysis(&programs.path("soulfu_analyser"), file)?,
                    &expected,
                )
            },
        );
    }
    score.all(
        "bytecode files come back from their listings",
        bytecode(),
        |file| survives_the_workbench(file.input().with_mod(&within)),
    );
    score.all(
        "sound files verify without an error",
        bytecode().filter(is_sound),
        |file| output(check(file.input().with_mod(&within))),
    );
    score.all(
        "ssc's stray conversion is caught",
        &read_all(&folder.join("ssc"), ".RUN")?,
        |file| has_only(Some(STRAY_CONVERSION), file, &within),
    );
    score.all(
        "sound files decompile to source that comes back identical",
        bytecode().filter(is_sound),
        |file| comes_back(file, &partner(file, &unlinked)?.bytes, &within),
    );
    score.all(
        "archives give back every member",
        &read_all(folder, ".sdf")?,
        |file| {
            let archive = output(Archive::read(file.input()))?;
            ensure!(
                archive.members().len() == files.len() + unlinked.len(),
                "it has {} members",
                archive.members().len()
            );
            for loose in unlinked
                .iter()
                .chain(&files)
                .filter(|loose| !loose.bytes.contains(&b'\r'))
            {
                same(
                    &archive
                        .member(&loose.name)
                        .context("a member is missing")?
                        .contents(),
                    &loose.bytes,
                )
                .context(loose.name.clone())?;
            }
            Ok(())
        },
    );
    Ok(())
}

pub(super) fn game(
    datadir: &Path,
    options: &Options,
    programs: &Programs,
    score: &mut Score,
) -> Result<()> {
    score.section("SoulFu: the game");
    let (sources, defines) = (read_all(datadir, ".SRC")?, read_all(datadir, "DEFINE.TXT")?);
    let hashes = String::from_utf8(read(&options.corpus.join("soulfu/game-sha256.tsv"))?)?;
    ensure!(
        sources.len() == rows(&hashes).count(),
        "{} is not the version of the game that the hashes are for",
        datadir.display()
    );
    let within = mod_of(sources.iter().chain(&defines));

    score.all(
        "scripts compile to the game compiler's bytes",
        &sources,
        |source| {
            let row = rows(&hashes)
                .find(|row| row[0] == source.stem())
                .context("it has no hash")?;
            ensure!(
                row.last() == Some(&&*format!("{:x}", Sha256::digest(build(source, &within)?))),
                "the hash differs"
            );
            Ok(())
        },
    );
    formatted(&sources, &within, score);
    soulfu_mods::packing(datadir, score)?;

    let as_file = |source: &File| {
        Some(File {
            name: format!("{}.RUN", source.stem()),
            bytes: build(source, &within).ok()?,
        })
    };
    let built: Vec<_> = sources.iter().filter_map(as_file).collect();
    let bare = mod_of(built.iter().chain(&defines));
    score.all(
        "bytecode files come back from their listings",
        &built,
        |file| survives_the_workbench(file.input().with_mod(&bare)),
    );
    score.all(
        "the verifier finds the two stray jumps, and no other error",
        &built,
        |file| has_only(stray_jump(file), file, &bare),
    );
    score.all(
        "files decompile to source that comes back identical",
        &built,
        |file| comes_back(file, &file.bytes, &bare),
    );
    soulfu_mods::macros(&sources, &built, &defines[0], &bare, score)?;

    if let Some(sbca) = &options.sbca {
        score.all(
            "files get the original analyser's listing",
            &built,
            |file| {
                same(
                    &drop_ins::analysis(&programs.path("soulfu_analyser"), file)?,
                    &drop_ins::analysis(sbca, file)?,
                )
            },
        );
    }
    if let Some(ssc) = &options.ssc {
        let theirs = drop_ins::ssc_compile(ssc, &[sources, defines].concat())?;
        let conversion = |file: &File| {
            MISCOMPILED_BY_SSC
                .contains(&file.stem())
                .then_some(STRAY_CONVERSION)
        };
        score.all(
            "in ssc's build it also finds the two stray conversions",
            &theirs,
            |file| has_only(stray_jump(file).or(conversion(file)), file, &bare),
        );
    }
    Ok(())
}

fn formatted(sources: &[File], within: &Mod, score: &mut Score) {
    score.all(
        "scripts are formatted to the same bytes, for good, and alike without their mod",
        sources,
        |source| {
            let text = formatting::holds(source.input(), within)?;
            let alone = formatting::holds(source.input(), &Mod::default())?;
            same(&alone.context("refused alone")?, &text.context("refused")?)
        },
    );
}

fn mod_of<'a>(files: impl Iterator<Item = &'a File>) -> Mod {
    Mod::new(files.map(|file| (&file.name, &file.bytes[..]))).whole()
}

fn build(source: &File, within: &Mod) -> Result<Vec<u8>> {
    compiled(source.input().with_mod(within), &CompileOptions::default())
}

fn stray_jump(file: &File) -> Option<&'static str> {
    STRAY_JUMPS.contains(&file.stem()).then_some("stray-jump")
}

/// The verifier must give the error with the `expected` code, and no other.
fn has_only(expected: Option<&str>, file: &File, within: &Mod) -> Result<()> {
    let input = file.input().with_mod(within);
    let is_unexpected = |found: &Diagnostic| found.is_error() && Some(found.code.name) != expected;
    match check(input).diagnostics.into_iter().find(is_unexpected) {
        Some(error) => bail!("{}: {}", error.code.name, error.message),
        None => expected.map_or(Ok(()), |code| has_error(input, code)),
    }
}

/// Decompiles, and does not take the verdict on trust.
fn comes_back(file: &File, unlinked: &[u8], within: &Mod) -> Result<()> {
    let source = output(bytewright::decompile(file.input().with_mod(within)))?;
    ensure!(
        source.verdict == Verdict::Identical,
        "reported as not identical"
    );
    let name = format!("{}.SRC", file.stem());
    let formatted = formatting::holds(Input::new(&name, &source.text), within)?;
    ensure!(
        formatted.as_ref() == Some(&source.text),
        "it is not formatted"
    );
    same(
        &compiled(
            Input::new(&name, &source.text).with_mod(within),
            &CompileOptions::default(),
        )?,
        unlinked,
    )
    .context("the verdict is false")
}
