//! The figures for modders: packing the game, its hazards, and the macros in decompiled source.

use super::{Score, output};
use crate::workspace::{File, read_all};
use anyhow::{Context, Result, ensure};
use bytewright::{Archive, Input, Mod, PackOptions, Packed, Place};
use sha2::{Digest, Sha256};
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// Of the game's own packer's archive, with the members sorted by name.
const DIGEST: &str = "60c140e3aec9eea12e4ca82f409d17ba602fefa217d99709aaf9d01c75b9d06e";

/// Every finding in the game's sources, by script and code. Each was read, and is a real fault.
const FINDINGS: [(&str, &str, &[u32]); 9] = [
    ("CSQUIRE", "comparison-as-statement", &[903]),
    ("CSQUIRE", "retargeted-jump", &[611, 872]),
    ("MREGEN", "retargeted-jump", &[26]),
    ("MREGEN", "untested-object", &[26]),
    ("PACDBALL", "assignment-as-condition", &[145]),
    ("PMEDUSA", "untested-object", &[42]),
    ("PSPAWN", "empty-roll", &[331]),
    (
        "PSPAWN",
        "untested-object",
        &[
            324, 352, 380, 413, 447, 481, 515, 543, 577, 611, 643, 677, 719, 747, 775, 810, 838,
            872, 907,
        ],
    ),
    ("WSAVE", "untested-object", &[28]),
];

/// The game's build makes these from other files, so a checkout lacks them.
const LANGUAGES: [&str; 6] = [
    "ENGLISH", "FRENCH", "GERMAN", "ITALIAN", "POLISH", "SPANISH",
];

pub(super) fn packing(datadir: &Path, score: &mut Score) -> Result<()> {
    let mut files = read_all(datadir, "")?;
    let has_languages = files.iter().any(|file| file.name.ends_with(".LAN"));
    if !has_languages {
        let is_refused = pack(&files).archive.output.is_none();
        score.at_least(
            1,
            "without its LAN files the game is refused",
            is_refused.into(),
            1,
        );
        files.extend(LANGUAGES.map(|language| File {
            name: format!("{language}.LAN"),
            bytes: Vec::new(),
        }));
    }
    let packed = pack(&files);
    let sources = files.iter().filter(|file| file.name.ends_with(".SRC"));
    score.all("sources have just their known faults", sources, |source| {
        has_known_findings(source, &packed)
    });

    let datafile = packed.archive.output.context("the game does not pack")?;
    if has_languages {
        let is_right = format!("{:x}", Sha256::digest(&datafile)) == DIGEST;
        score.at_least(
            1,
            "the archive has the digest of the game's packer",
            is_right.into(),
            1,
        );
    }
    let archive = output(Archive::read(Input::new("", &datafile)))?;
    let members = archive.members().iter().map(|member| File {
        name: member.name().into(),
        bytes: member.contents(),
    });
    let again = pack(&members.collect::<Vec<_>>()).archive.output;
    let is_same = again.as_ref() == Some(&datafile);
    score.at_least(1, "extracting and packing gives it back", is_same.into(), 1);
    Ok(())
}

fn pack(files: &[File]) -> Packed {
    let named: Vec<_> = files.iter().map(|file| (&file.name, &file.bytes)).collect();
    bytewright::pack(&named, &PackOptions::default())
}

fn has_known_findings(source: &File, packed: &Packed) -> Result<()> {
    let file = packed.files.iter().find(|file| file.name == source.name);
    let locator = source.input().locator();
    let line = |place: &Place| match place {
        Place::Text(span) => locator.locate(span.start).line,
        _ => 0,
    };
    let findings = file.context("it has no report")?.report.diagnostics.iter();
    let mut found: Vec<_> = findings.map(|it| (it.code.name, line(&it.place))).collect();
    found.sort_unstable();
    let known = FINDINGS.iter().filter(|(stem, ..)| *stem == source.stem());
    let known = known.flat_map(|&(_, code, lines)| lines.iter().map(move |&line| (code, line)));
    ensure!(found.iter().copied().eq(known), "it has {found:?}");
    Ok(())
}

/// Compares, script by script, how often each int macro of `defines` is used in the source and in
/// what its bytecode decompiles to. `bare` is the mod without its sources.
pub(super) fn macros(
    sources: &[File],
    built: &[File],
    defines: &File,
    bare: &Mod,
    score: &mut Score,
) -> Result<()> {
    let defines = String::from_utf8_lossy(&defines.bytes).to_ascii_uppercase();
    let names: HashSet<_> = defines.lines().filter_map(int_macro).collect();
    let (mut written, mut given, mut right) = (0, 0, 0);
    for (source, file) in sources.iter().zip(built) {
        let recovered = output(bytewright::decompile(file.input().with_mod(bare)))?;
        let [before, after] = [&source.bytes, &recovered.text].map(|text| uses(text, &names));
        written += before.values().sum::<usize>();
        given += after.values().sum::<usize>();
        let shared = |(name, &count): (_, &usize)| count.min(before.get(name).map_or(0, |&it| it));
        right += after.iter().map(shared).sum::<usize>();
    }
    score.at_least(
        written * 85 / 100,
        "uses of macros come back",
        right,
        written,
    );
    score.at_least(
        given * 98 / 100,
        "macros that are given are right",
        right,
        given,
    );
    Ok(())
}

/// `TRUE` and `FALSE` do not count, as 1 and 0 say as much.
fn int_macro(line: &str) -> Option<&str> {
    let mut words = line.split("//").next()?.split_whitespace();
    match (words.next()?, words.next()?, words.next()?, words.next()) {
        (_, "TRUE" | "FALSE", ..) => None,
        ("#DEFINE", name, value, None) => value.parse::<i32>().ok().map(|_| name),
        _ => None,
    }
}

fn uses<'a>(script: &[u8], names: &HashSet<&'a str>) -> HashMap<&'a str, usize> {
    let text = String::from_utf8_lossy(script).to_ascii_uppercase();
    let lines = text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    let mut counts = HashMap::new();
    for line in lines {
        let outside_strings: String = line.split('"').step_by(2).collect();
        let code = outside_strings.split("//").next().unwrap_or_default();
        let words = code.split(|it: char| !it.is_ascii_alphanumeric() && !"_.".contains(it));
        for name in words.filter_map(|word| names.get(word)) {
            *counts.entry(*name).or_default() += 1;
        }
    }
    counts
}
