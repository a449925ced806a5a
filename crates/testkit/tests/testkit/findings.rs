//! Inputs that fuzzing and the generators have found faults with.

use bytewright::{Format, Input, Mode};
use bytewright_testkit::{gs2, promises};

use crate::positions::Reference::Silent;
use crate::positions::{expression, statements};
use crate::valid;

#[test]
fn a_string_whose_site_is_no_push_keeps_its_place_in_the_table() {
    let text = ".format soulfu 1\n.function int SETUP()\nPUSH \"first\"\n.string \"second\" at end\nPUSH 1\nend:\nRETURNINT\n";
    assert!(bytewright::assemble(Input::new("", text.as_bytes())).is_ok());
    promises::assembly(Format::SoulFu, text.as_bytes()).unwrap();
}

#[test]
fn a_bar_in_brackets_does_not_close_a_range() {
    expression(Silent, "", "(3 in |0, (1 | +2)|)", "1");
}

#[test]
fn a_lambda_does_not_take_the_name_of_a_function() {
    let source = "public function function_100_1() { f = function () { g(); }; }";
    let found = gs2::compile(source.as_bytes(), Mode::Corrected).diagnostics;
    assert!(found.iter().any(|error| error.code.name == "name-taken"));
}

#[test]
fn a_cast_can_start_the_body_of_do() {
    statements(Silent, "do int(out(1)); while (0);", "1");
}

#[test]
fn awkward_control_flow_decompiles() {
    for source in [
        "if (a || b && (g[i] <<= 1)) f();",
        "function f() { return; a; if (c) return; }",
        "for (;; a.add(1)) continue;",
        "do continue; while (a && b);",
    ] {
        promises::output_decompiles(valid(source), Mode::Corrected).expect(source);
    }
    for source in ["if (f(a || b ? c : d)) g();", "if (a ? b && c : d) f();"] {
        promises::output_decompiles(valid(source), Mode::Compat).expect(source);
    }
}
