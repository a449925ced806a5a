//! Constants and enums, as real scripts use them.

use crate::*;

/// Checks that each source has the code of one that spells its constant out.
#[track_caller]
fn check(pairs: &[(&str, &str)]) {
    for (source, plain) in pairs {
        assert_eq!(
            listing(&bytecode(source)),
            listing(&bytecode(plain)),
            "{source}"
        );
    }
}

#[test]
fn a_constant_holds_in_the_whole_file() {
    check(&[
        (
            "function a() { const LIVES = 8; } function b() { echo(LIVES); }",
            "function a() {} function b() { echo(8); }",
        ),
        (
            "function b() { x = E.B; } function a() { enum E { A, B } }",
            "function b() { x = 1; } function a() {}",
        ),
        ("const A = B; const B = 2; x = A;", "x = 2;"),
    ]);
}

#[test]
fn the_nearest_declaration_counts() {
    check(&[
        (
            "function a() { const N = 1; x = N; } function b() { x = N; const N = 2; }",
            "function a() { x = 1; } function b() { x = 2; }",
        ),
        (
            "const N = 1; function a() { const N = 2; f = function () { x = N; }; } x = N;",
            "function a() { f = function () { x = 2; }; } x = 1;",
        ),
    ]);
}

#[test]
fn the_constant_of_another_function_displaces_no_variable() {
    check(&[
        (
            "function a() { const n = 1; } function b(n) { x = n; }",
            "function a() {} function b(n) { x = n; }",
        ),
        (
            "function a() { const n = 1; } function b() { n = 2; x = n; }",
            "function a() {} function b() { n = 2; x = n; }",
        ),
    ]);
}

#[test]
fn any_constant_expression_is_worked_out() {
    check(&[
        (
            "const TILE = 16; const WIDTH = 6 * TILE; x = WIDTH;",
            "x = 96;",
        ),
        (
            "const A = \"a\"; const B = A @ 1 / 4 SPC \"b\"; x = B;",
            "x = \"a0.25 b\";",
        ),
        (
            "const A = (1 << 4 | 1) > 16 ? -1 / 4 : 0; x = A;",
            "x = -0.25;",
        ),
        ("const A = int(max(2.5, -7 % 3)) + !0; x = A;", "x = 3;"),
        (
            "enum { SLOW = 0.5, NAME = \"bat\", NEXT, BACK = -0.5 } x = {SLOW, NAME, NEXT, BACK};",
            "x = {0.5, \"bat\", 1.5, -0.5};",
        ),
        (
            "enum Dir { UP, DOWN } const START = Dir.DOWN; x = START;",
            "x = 1;",
        ),
        (
            "enum level { EASY, HARD }; x = level.HARD; y = level.name;",
            "x = 1; y = level.name;",
        ),
    ]);
}

#[test]
fn what_is_not_constant_is_named() {
    for (source, place) in [
        ("const A = 1 + x;", "1:15 bad-constant"),
        ("const A = random(0, 1);", "1:11 bad-constant"),
        ("const A = B; const B = A;", "1:24 bad-constant"),
        ("const A = 10 ^ 999;", "1:11 bad-constant"),
    ] {
        assert_eq!(
            places(
                source.as_bytes(),
                &compile_with(source, &Options::default()).1
            ),
            place
        );
    }
}

#[test]
fn a_text_that_doubles_stops_at_the_limit() {
    let doublings: String = (0..60)
        .map(|n| format!("const A{} = A{n} @ A{n};", n + 1))
        .collect();
    let (_, found) = compile_with(
        format!("const A0 = \"a\"; {doublings}"),
        &Options::default(),
    );
    assert_eq!(places(b"", &found), "too-large");
}

#[test]
fn an_operand_of_a_bit_operator_keeps_its_pattern() {
    check(&[
        ("x = v & 0xFFFFFF00;", "x = v & -256;"),
        (
            "v |= 0x80000000; x = ~0xFFFFFFFF;",
            "v |= -2147483648; x = ~-1;",
        ),
        (
            "const M = 0xFFFFFF00; x = v & M;",
            "const M = -256; x = v & M;",
        ),
        (
            "x = (v & 0xFF000000) == 0xFF000000;",
            "x = (v & -16777216) == -16777216;",
        ),
    ]);
    assert!(listing(&bytecode("x = 0xFFFFFF00;")).contains("4294967040"));
    assert_eq!(
        compile_with("x = v & 0xFFFFFF00;", &options(Mode::Compat)).1,
        []
    );
}

#[test]
fn a_store_to_a_text_shows_makevar() {
    let (_, found) = compile_with("(\"this.\" @ n) = 3;", &Options::default());
    assert_eq!(found[0].code.name, "not-assignable");
    assert!(
        found[0]
            .help
            .as_ref()
            .unwrap()
            .contains("makevar(\"this.\" @ n)")
    );
}
