#![no_main]

use bytewright_core::Diagnostics;
use bytewright_soulfu::{Surroundings, compile};
use bytewright_testkit::promises;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    promises::soulfu_source(input).unwrap();
    shortcut_changes_nothing(input);
});

fn shortcut_changes_nothing(source: &[u8]) {
    let (surroundings, options) = (Surroundings::default(), compile::Options::default());
    let (mut found, mut expected) = (Diagnostics::default(), Diagnostics::default());
    let quick = compile::compile(source, None, &surroundings, &options, &mut found);
    let parsed = compile::compile_traced(source, None, &surroundings, &mut expected);
    let essence = |script: compile::Script| (script.bytecode, script.regroupings);
    assert_eq!(quick.map(essence), parsed.map(essence));
    assert_eq!(found.finish(), expected.finish());
}
