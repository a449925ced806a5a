//! The test of a SoulFu verdict accepts the right source, and no other.

use bytewright::{Input, Mod, Verdict};
use bytewright_testkit::{promises, soulfu};
use std::fs;

#[test]
fn a_verdict_is_tested_with_calls_with_links_and_under_any_name() {
    let read = |path: &str| {
        let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/../soulfu/tests/samples");
        fs::read(format!("{samples}/{path}")).unwrap()
    };
    let callees = ["ARITH.RUN", "FLOATS.RUN", "FLOW.RUN", "GENERIC.RUN"];
    let whole = Mod::new(callees.map(|name| (name, read(&format!("unlinked/{name}")))));
    for (name, right, wrong) in [
        ("CALLER.RUN", "return 7", "return 8"),
        ("CALLER.RUN", "FLOW.GRID(", "FLOW.GRIT("),
        ("TEXTS.RUN", "\"Oil: \"", "\"Oak: \""),
    ] {
        for form in ["unlinked", "linked"] {
            for within in [&whole, &Mod::default()] {
                let file = read(&format!("{form}/{name}"));
                let input = Input::new(name, &file).with_mod(within);
                let verdict = promises::true_verdict_within(input, within).unwrap();
                assert_eq!(verdict, Some(Verdict::Identical), "{form}/{name}");

                let text = bytewright::decompile(input).output.unwrap().text;
                let altered = String::from_utf8_lossy(&text).replace(right, wrong);
                assert!(
                    !soulfu::compiles_to(altered.as_bytes(), input, within),
                    "{form}/{name}: {wrong}"
                );
            }
        }
    }
}
