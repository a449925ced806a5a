//! Source that must come back word for word, and what is said when it cannot.

use crate::*;
use bytewright_core::{Decompiled, Verdict};
use bytewright_gs2::decompile::decompile;

fn decompiled(file: &[u8]) -> (Decompiled, Vec<Diagnostic>) {
    let (result, found) = reporting(|diagnostics| decompile(file, diagnostics));
    (result.unwrap(), found)
}

/// The text on one line, without its comments.
fn code(decompiled: &Decompiled) -> String {
    let text = String::from_utf8_lossy(&decompiled.text);
    text.lines()
        .flat_map(|line| line.split("//").next().unwrap().split_whitespace())
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn check(mode: Mode, verdict: Verdict, sources: &[&str]) {
    for source in sources {
        let (result, _) = decompiled(&bytecode_with(source, &options(mode)));
        assert_eq!((code(&result).as_str(), result.verdict), (*source, verdict));
    }
}

#[test]
fn every_construct_comes_back() {
    check(
        Mode::Corrected,
        Verdict::Identical,
        &[
            "if (a && (b || c)) { f(); } else if (!d) { g(); } else { h(); }",
            "for (i = 0; i < 3; i++) { if (i == 1) { continue; } f(i); } while (a) { break; }",
            "do { f(); } while (a && b); for (;;) { break; } for (v : list) { with (v) { x = 1; } }",
            "switch (x) { case 1: case 2: f(); default: g(); break; }",
            "outer: for (a : b) { while (c) { continue outer; } f(); }",
            "new GuiControl(\"n\") { x = new TStaticVar(); y = new[2][n]; }",
            "public function a.f(temp.x, y) { return function (z) { return z * 2; }; } f(1);",
            "x = a ? 1 : b ? 2 : 3; x = (a ? b : c) ? d : e; x = a && b || c;",
            "a += 1; a[i] *= 2; a @= b SPC c NL d TAB e; a = b = c; x = a++ + --b;",
            "x = -a * b; x = (-a) * b; x = a - (b - c); x = (a | b) << 2; x = a in <1, 2|;",
            "x = s.substring(1).tokenize(); a.insert(0, x); x = log(2, y) + pow(a, 2) + a ^ 2;",
            "this.(@name) = {1, {2, 3}}; x = this.(\"a\" @ i).y; x = format(\"%d\\n\", int(y));",
            "function f() { with (o) { return x; } }",
            "const NUMBER_3 = 3; x = NUMBER_3 + 1;",
            "if (a || b && float(g[i] = 1)) { f(); }",
            "function f() { return; a; if (c) { return; } }",
            "x = (@@a).length();",
            "x = ~float(a) + b;",
            "(\"-W\").open();",
        ],
    );
}

#[test]
fn defects_of_the_reference_come_back_for_compat() {
    check(
        Mode::Compat,
        Verdict::IdenticalWithCompat,
        &[
            "if (c) f(); else g();",
            "for (v : list) f(v);",
            "a = -1.5; b = 1.5; c = -1.5;",
            "x = s.substring(2); x = a.subarray(1); x = o.(@n); x = @a[0]; a[0](1);",
            "x = (n += 1) % 3; a[i] += 1; if (k = 1) { f(); }",
            "while (a && b) { f(); } if (f(a || b ? c : d)) { g(); }",
            "if (a ? b && c : d && e) { f(); }",
            "if (getdir(a, b || c)) { f(); }",
            "if (a ? b && c ? d : e : (f || g ? h : i)) { j(); }",
            "if (a ? b : c && d) f(); else g();",
            "if (k = vecx(a || b)) { f(); }",
            "function f() { if (a) { return; } } g();",
            "x = @({1} == @{2}); this.(@a[0]) = 1;",
        ],
    );
}

#[test]
fn the_text_says_what_it_is() {
    let (result, _) = decompiled(&bytecode_with(
        "if (c) f(); a[i] += 1;",
        &options(Mode::Compat),
    ));
    snapbox::assert_data_eq!(
        String::from_utf8(result.text).unwrap(),
        snapbox::str![[r#"
// Decompiled by Bytewright: identical with --compat. The bytecode has defects, marked below.
//#CLIENTSIDE

if (c) f(); // --compat: leaves a value on the stack
// Defect kept by --compat: this updates the element from its index instead of its old
// value.
a[i] += 1;

"#]]
    );
}

#[test]
fn the_official_shapes_are_read() {
    for (instructions, expected) in [
        (
            r#".function "f" f, SET_INDEX end, f:, TYPE_ARRAY, FUNC_PARAMS_END, JMP, TEMP, TYPE_VAR "i", MEMBER_ACCESS, UNKNOWN_47, UNKNOWN_45 0, INDEX_DEC, UNKNOWN_46 0, RET, end:"#,
            "function f() { return temp.i; }",
        ),
        (
            "top:, TYPE_TRUE, IF end, CMD_CALL, TYPE_FALSE, IF top, SET_INDEX end, SET_INDEX top, end:",
            "while (true) { if (false) { break; } }",
        ),
        (
            "TYPE_NUMBER 1, OR test, TYPE_NUMBER 2, IF end, TYPE_NUMBER 3, test:, IF end, TYPE_NUMBER 4, SLEEP, end:",
            "if (1 || 2 && 3) { sleep(4); }",
        ),
        (
            "TYPE_NUMBER 1, IF end, TYPE_NUMBER 2, IF else, TYPE_NUMBER 3, SLEEP, SET_INDEX end, else:, TYPE_NUMBER 4, SLEEP, end:",
            "if (1) { if (2) { sleep(3); } else { sleep(4); } }",
        ),
        (
            "top:, TYPE_TRUE, IF end, CMD_CALL, TYPE_FALSE, IF top, SET_INDEX rest, SET_INDEX top, rest:, TYPE_NUMBER 4, SLEEP, SET_INDEX top, end:",
            "while (true) { if (false) {} else { continue; } sleep(4); }",
        ),
        (
            "TYPE_NUMBER 1, IF outer, TYPE_NUMBER 2, IF inner, SET_INDEX end, inner:, TYPE_NUMBER 3, SLEEP, SET_INDEX end, outer:, TYPE_NUMBER 4, SLEEP, end:",
            "if (1) { if (2) {} else { sleep(3); } } else { sleep(4); }",
        ),
    ] {
        let (result, found) = decompiled(&assembled(&format!(".trailer \"\", {instructions}")));
        assert_eq!(
            (code(&result).as_str(), result.verdict, found),
            (expected, Verdict::NotIdentical, vec![])
        );
    }
}

#[test]
fn a_function_without_structure_is_kept_as_assembly() {
    let listing = listing(&bytecode(
        "function f() { x = -a; } function g() { y = 1; }",
    ));
    let (file, _) = reporting(|diagnostics| {
        asm::assemble(
            listing.replace("OP_UNARYSUB", "OP_UNKNOWN_200").as_bytes(),
            diagnostics,
        )
    });
    let (result, found) = decompiled(&file.unwrap());
    assert_eq!(
        (code(&result).as_str(), result.complete),
        ("function g() { y = 1; }", false)
    );
    assert!(
        String::from_utf8(result.text)
            .unwrap()
            .contains("//     7 | OP_UNKNOWN_200\n")
    );
    assert_eq!(places(b"", &found), "@7 not-structured");
}

#[test]
fn the_trailer_does_not_decide_which_compiler_it_was() {
    for (path, file) in files("probes", "gs2bc") {
        let verdict = decompiled(&file).0.verdict;
        for trailer in [&b""[..], b"\0\0"] {
            let captured = [&file[..file.len() - 1], trailer].concat();
            assert!(!read(&captured).is_official(), "{path:?}");
            let (result, _) = decompiled(&captured);
            assert_eq!(
                (result.verdict, result.trailer_differs),
                (verdict, true),
                "{path:?}"
            );
        }
    }
}
