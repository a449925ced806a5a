//! Tests a claim that SoulFu source gives a file's bytes.

use bytewright::{CompileOptions, Format, Input, Mod};
use std::ops::Range;

/// The fast-function slots, at the start of a file.
const SLOTS: Range<usize> = 0..32;

/// What the linker writes in a call, and in the push of a string, counted from the opcode.
const CALL_WORDS: Range<usize> = 1..17;
const STRING_PUSH: Range<usize> = 0..5;

/// Whether `source` compiles in the mod to `bytecode`, apart from what a linker has put in that.
pub fn compiles_to(source: &[u8], bytecode: Input<'_>, within: &Mod) -> bool {
    let name = match bytecode.name().rsplit_once('.') {
        Some((stem, _)) => format!("{stem}.SRC"),
        None => bytecode.name().to_owned(),
    };
    let source = Input::new(&name, source)
        .with_format(Format::SoulFu)
        .with_mod(within);
    let report = bytewright::compile(source, &CompileOptions::default());
    let Some([script]) = report.output.as_deref() else {
        // In such a mod no script compiles, which says nothing against this one.
        return report
            .diagnostics
            .iter()
            .any(|found| found.code.name == "bad-defines");
    };
    let again = Input::new("", &script.bytecode).with_format(Format::SoulFu);
    let is_linked = bytewright::info(bytecode)
        .output
        .is_some_and(|info| info.linked == Some(true));
    if is_linked {
        without_links(again) == without_links(bytecode)
    } else {
        again.bytes() == bytecode.bytes()
    }
}

fn without_links(file: Input<'_>) -> Vec<u8> {
    let mut bytes = file.bytes().to_vec();
    let mut blank = |at: usize, part: Range<usize>| {
        let linked = bytes.iter_mut().skip(at + part.start).take(part.len());
        linked.for_each(|byte| *byte = 0);
    };
    blank(0, SLOTS);
    let listing = bytewright::disassemble(file).output;
    for instruction in listing.iter().flat_map(|listing| listing.instructions()) {
        let at = instruction.offset as usize;
        match (instruction.mnemonic, &instruction.operands[..]) {
            ("CALLFUNCTION", _) => blank(at, CALL_WORDS),
            ("PUSH", [text, ..]) if text.starts_with('"') => blank(at, STRING_PUSH),
            _ => {}
        }
    }
    bytes
}
