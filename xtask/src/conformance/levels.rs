//! The figures of a world of levels. A script that many NPCs have counts once.

use super::gs2::{comes_back, is_clean, is_formatted_safely};
use super::{Score, compiled};
use crate::workspace::{File, read_all};
use anyhow::Result;
use bytewright::{CompileOptions, Input};
use bytewright_gs2::host::LevelText;
use bytewright_testkit::formatting;
use std::collections::BTreeMap;
use std::path::Path;

const LEAST_COMPILED_PERCENT: usize = 96;
const LEAST_IDENTICAL_PERCENT: usize = 99;

pub(super) fn run(folder: &Path, score: &mut Score) -> Result<()> {
    score.section("GS2: a world of levels");
    let mut scripts = BTreeMap::new();
    for level in [".graal", ".zelda", ".nw"]
        .map(|ending| read_all(folder, ending).unwrap_or_default())
        .iter()
        .flatten()
    {
        for (number, script) in (1..).zip(scripts_of(&level.bytes)) {
            if !script.trim_ascii().is_empty() {
                scripts
                    .entry(script)
                    .or_insert_with(|| format!("{}, NPC {number}", level.name));
            }
        }
    }
    anyhow::ensure!(
        !scripts.is_empty(),
        "{} has no level with a script",
        folder.display()
    );

    let (mut outputs, mut causes) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let mut sources = Vec::new();
    for (script, name) in &scripts {
        match compiled(Input::new("npc.gs2", script), &CompileOptions::default()) {
            Ok(bytes) => {
                let file = |bytes| File {
                    name: name.clone(),
                    bytes,
                };
                sources.push(file(script.clone()));
                outputs.push(file(bytes));
            }
            Err(error) => {
                let code = error
                    .to_string()
                    .split(':')
                    .next()
                    .unwrap_or_default()
                    .to_owned();
                causes.entry(code).or_default().push(name);
            }
        }
    }
    let share = |percent: usize, count: usize| (percent * count).div_ceil(100);
    score.at_least(
        share(LEAST_COMPILED_PERCENT, scripts.len()),
        "distinct scripts compile",
        outputs.len(),
        scripts.len(),
    );
    for (code, names) in causes {
        println!(
            "                 {} with `{code}` first, such as {}",
            names.len(),
            names[0]
        );
    }
    score.all(
        "their bytecode verifies without a finding",
        &outputs,
        |output| is_clean(&output.bytes),
    );
    let lost: Vec<_> = outputs
        .iter()
        .filter(|output| comes_back(&output.bytes).is_err())
        .collect();
    score.at_least(
        share(LEAST_IDENTICAL_PERCENT, outputs.len()),
        "it decompiles to identical bytes",
        outputs.len() - lost.len(),
        outputs.len(),
    );
    for output in lost.iter().take(10) {
        println!("                 not {}", output.name);
    }
    score.all(
        "those that compile are formatted to the same bytes, for good",
        &sources,
        |source| is_formatted_safely(Input::new("npc.gs2", &source.bytes)),
    );
    score.all(
        "their bytecode decompiles to formatted source",
        &outputs,
        |output| formatting::decompiles_formatted(&output.bytes),
    );
    Ok(())
}

fn scripts_of(level: &[u8]) -> Vec<Vec<u8>> {
    if let Some(LevelText { text, scripts, .. }) = LevelText::of(level) {
        return scripts
            .into_iter()
            .map(|script| text[script].to_vec())
            .collect();
    }
    let mut lines = level.split_inclusive(|&byte| byte == b'\n');
    let mut scripts = Vec::new();
    while lines.any(|line| line.starts_with(b"NPC ")) {
        let code = lines
            .by_ref()
            .take_while(|line| line.trim_ascii() != b"NPCEND");
        scripts.push(code.flatten().copied().collect());
    }
    scripts
}
