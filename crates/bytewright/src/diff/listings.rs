//! The instructions of each SoulFu function, in a form that does not depend on where it stands.
//!
//! These decide whether a function has changed. Decompiled source cannot, as its names are inferred
//! from the rest of the script and of the mod.

use crate::{Input, ListedInstruction, disassemble, info};
use std::collections::HashMap;

/// The words that start what the linker has added to an instruction.
const LINKS: [&str; 4] = ["linked", "address", "member", "memory"];

/// By the functions' names in upper case.
pub(super) fn by_function(bytecode: Input<'_>) -> Option<HashMap<Vec<u8>, Vec<u8>>> {
    let listing = disassemble(bytecode).output?;
    let code = Vec::from_iter(listing.instructions());
    let labelled = code.iter().enumerate();
    let labels = HashMap::<_, _>::from_iter(labelled.filter_map(|(at, it)| Some((it.label?, at))));
    let mut listings = HashMap::<_, Vec<u8>>::new();
    for function in info(bytecode).output?.functions {
        let start = code.partition_point(|it| (it.offset as usize) < function.offset);
        let word = |word: &&str| match labels.get(word) {
            Some(&target) => format!(" {}", target as isize - start as isize),
            None => format!(" {word}"),
        };
        let line = |it: &ListedInstruction<'_>| {
            let own = (it.operands.iter()).take_while(|word| !LINKS.contains(word));
            format!("  {}{}\n", it.mnemonic, own.map(word).collect::<String>())
        };
        let text = listings
            .entry(function.name.to_ascii_uppercase())
            .or_default();
        // Any number of entries may share one body, and a name counts only once.
        if text.is_empty() {
            let lines = code[start..].iter().take(function.instructions).map(line);
            text.extend(format!("{}\n{}", function.signature?, lines.collect::<String>()).bytes());
        }
    }
    Some(listings)
}
