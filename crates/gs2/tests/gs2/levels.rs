//! Binary levels.

use crate::*;

/// Seventeen runs of 255 tiles in 12-bit codes, a link, a baddy whose place looks like line ends,
/// and two NPCs, of which the first stands at the coordinate that is written `#`.
fn level() -> Vec<u8> {
    let lists = b"inn.graal 0 0 1 1 5 5\n#\n\n\n\x01Stop!\\Ouch!\\\n\xFF\xFF\xFF\n##door.png#// a door\xA7hide;\n!!#x = 1;\xA7y = ;\n#\n";
    [&b"GR-V1.01"[..], &[0xFF, 0x08, 0x00].repeat(17), lists].concat()
}

#[test]
fn each_npc_is_a_script() {
    let (scripts, found) = compile_with(level(), &Options::default());
    let results: Vec<_> = scripts
        .into_iter()
        .map(|script| (script.npc, script.bytecode))
        .collect();
    assert_eq!(
        results,
        [(Some(1), Some(bytecode("hide;"))), (Some(2), None)]
    );
    assert!(
        matches!(found[..], [Diagnostic { place: Place::Text(span), .. }] if level()[span.range()] == *b";")
    );
}

#[test]
fn a_level_that_is_cut_short_gets_an_error_with_the_offset() {
    for length in 8..level().len() - 2 {
        let (_, found) = compile_with(&level()[..length], &Options::default());
        let damage = found
            .iter()
            .find(|found| found.code.name == "bad-host-file");
        let is_list_end = level()[..length].ends_with(b"\n#");
        assert!(
            is_list_end
                || matches!(damage.unwrap().place, Place::Byte(at) if at as usize <= length),
            "{length}"
        );
    }
}
