//! `Mode::Official`. The conformance run compares whole files with that compiler's; these tests
//! hold the rules that none of those files shows, and the warnings.

use crate::*;
use bytewright_core::Verdict;
use bytewright_gs2::decompile::decompile;

#[track_caller]
fn official(source: impl AsRef<[u8]>) -> Vec<u8> {
    bytecode_with(source, &options(Mode::Official))
}

/// The instructions without their `OP_`, and with addresses for labels.
#[track_caller]
fn code(source: &str) -> String {
    let listing = listing(&official(source));
    let instructions = listing
        .lines()
        .filter_map(|line| Some(line.split_once("| OP_")?.1));
    instructions.collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn same(source: &str, other: &str) {
    assert_eq!(
        listing(&official(source)),
        listing(&official(other)),
        "{source}"
    );
}

#[track_caller]
fn warns(source: &str, expected: &str) {
    let found = compile_with(source, &options(Mode::Official)).1;
    assert_eq!(places(source.as_bytes(), &found), expected, "{source}");
}

fn rows(file: &[u8]) -> Vec<String> {
    read(file)
        .functions
        .iter()
        .map(|row| row.name.escape_ascii().to_string())
        .collect()
}

#[test]
fn text_is_latin1() {
    assert_eq!(read(&official("x = \"é€\";")).strings[1], b"\xE9?");
    assert_eq!(official(b"x = \"\xE9\";"), official("x = \"é\";"));
    warns("x = \"é€\";", "1:5 official-character");
}

#[test]
fn tokens_and_precedence() {
    same(
        "x = {VK_LEFT, VK_UP, VK_RIGHT, VK_DOWN, VK_DELETE, 'c',};",
        "x = {37, 38, 39, 40, 46, \"c\"};",
    );
    same("x = \"a\nb\";", "x = \"a\\nb\";");
    same(
        "x = a < b + 1; y = o.(@n - 1); z = pi * r ^ 2;",
        "x = a < (b + 1); y = o.(@(n - 1)); z = pi * (r ^ 2);",
    );
}

#[test]
fn a_function_without_a_body_takes_the_next() {
    let source = "function a()\nfunction b() { return 1; }";
    let heading = "TYPE_ARRAY, FUNC_PARAMS_END, JMP";
    assert_eq!(
        code(source),
        format!(
            "SET_INDEX L12, {heading}, SET_INDEX L10, {heading}, TYPE_NUMBER 1, RET, TYPE_NUMBER 0, RET"
        )
    );
    assert_eq!(rows(&official(source)), ["a", "b"]);
    warns(source, "1:1 official-nested");
}

#[test]
fn numbers_are_spelt_by_value() {
    assert_eq!(
        code("f(1 / 6, pi / 2, 3.14159, .5, 1.0, 0.0001);"),
        code("f(0.1666666665, 1.5707963265, 3.14159, 0.5, 1, 0);")
    );
    for (source, spelling) in [
        ("1 / 6", "0.166666666"),
        ("pi / 2", "1.570796326"),
        ("3.14159", "3.14159"),
        ("0xFFFFFFFF", "-1"),
    ] {
        assert!(
            code(&format!("x = {source};")).contains(&format!("TYPE_NUMBER {spelling},")),
            "{source}"
        );
    }
    warns(
        "a = 1 / 30000;\nb = 1 / 6;\nc = 0x80000000;\nd = -2147483648 + 0.5 * 0;",
        "1:5 official-number, 2:5 official-decimals, 3:5 official-number, 4:5 official-number",
    );
}

#[test]
fn conversions_follow_three_types() {
    assert!(
        code("x = s.substring(\"abc\".length());")
            .contains("TYPE_NUMBER 3, CONV_TO_FLOAT, TYPE_NUMBER -1")
    );
    assert!(code("x = a++ + 1;").contains("INDEX_DEC, CONV_TO_FLOAT, TYPE_NUMBER 1"));
    assert!(code("x = y in {1};").contains("ARRAY_END, CONV_TO_OBJECT, IN_OBJ"));
    assert!(code("x = \"Panel\".x;").contains("TYPE_STRING \"Panel\", CONV_TO_OBJECT"));
    assert!(code("for (; a && b; ) f();").contains("INLINE_CONDITIONAL, IF"));
}

#[test]
fn idle_statements_vanish() {
    assert_eq!(code("join(\"door\"); int(f()); a.b;"), "");
    assert!(code("if (a) join(\"door\");").contains("CALL"));
    assert_eq!(
        code("if (c) s.trim();"),
        "TYPE_VAR \"c\", CONV_TO_FLOAT, IF L3"
    );
    warns(
        "join(\"door\");\nint(f());",
        "1:1 official-dropped, 2:1 official-dropped",
    );
}

#[test]
fn a_computed_member_can_hold_the_call() {
    assert!(code("function f() { x = o.(g()); }").contains("CMD_CALL"));
    assert!(!code("function f() { x = g().trim(); }").contains("CMD_CALL"));
}

#[test]
fn a_target_is_met_before_its_value() {
    let looped = code("function f() { while (1) temp.x = x; }");
    assert_eq!(looped.matches("UNKNOWN_46 0").count(), 2, "{looped}");
}

#[test]
fn names_without_a_slot_count_towards_the_table() {
    // Modulo 32 `echo` is 20 and `player` 22; modulo 256 they are 244 and 22.
    let first_slot = |others: usize| {
        let others: String = (0..others)
            .map(|number| format!("v{number} = 0;"))
            .collect();
        let source = format!("function f() {{ while (1) echo(player); {others} }}");
        read(&official(source)).strings[0].to_vec()
    };
    assert_eq!([first_slot(30), first_slot(31)], [&b"echo"[..], b"player"]);
}

#[test]
fn with_is_never_threaded() {
    let threaded = code("while (a) { if (b) with (c) f(); }");
    assert!(
        threaded.contains("IF L0, ")
            && threaded.contains("WITH L15")
            && threaded.ends_with("WITHEND, SET_INDEX L0"),
        "{threaded}"
    );
    assert_eq!(
        code("for (;;) continue;"),
        "TYPE_TRUE, IF L5, CMD_CALL, SET_INDEX L0, SET_INDEX L0"
    );
}

#[test]
fn gs1_keeps_its_own_bytes() {
    assert_eq!(code("message #n:#bHi;").matches("JOIN").count(), 3);
    assert!(code("addstring a,b;").contains("OBJ_FROM_STR, TYPE_STRING"));
    assert!(!code("function f() { while (1) setplayerprop #c,#n; }").contains("UNKNOWN_46"));
}

#[test]
fn code_that_means_something_else_draws_a_warning() {
    warns(
        "for (v : list) switch (v) { case 1: continue; }",
        "1:37 official-exit",
    );
    warns("function f() { with (o) return 1; }", "1:25 official-exit");
    warns(
        "function f() { for (temp.i : list) g(i); }",
        "1:38 official-slot",
    );
    warns(
        "function f(params) { temp.playery = playery; }",
        "1:12 official-alias, 1:37 official-alias",
    );
    warns("x = sarraylen(e);", "1:5 read-two-ways");
    warns(
        "f(function () {});\nif (a) {x = 1}",
        "1:3 official-refuses, 2:14 official-refuses",
    );
}

#[test]
fn inferred_rules_are_named() {
    let inferred = |source| {
        compile_with(source, &options(Mode::Official))
            .0
            .remove(0)
            .inferences
    };
    assert_eq!(
        inferred("for (;;) x |= 1;"),
        ["`&=` and `|=`", "a `for` without a test"]
    );
    assert!(inferred("if (a && b) x += 1;").is_empty());
}

#[test]
fn the_lambda_number_comes_back_through_the_first_line() {
    let numbered = Options {
        lambda_id: Some(737),
        ..options(Mode::Official)
    };
    let file = bytecode_with("function f() { g = function () {}; }", &numbered);
    assert!(rows(&file).contains(&"public.function_737_1".into()));
    let text = decompile(&file, &mut Diagnostics::default()).unwrap().text;
    assert!(
        text.split(|&byte| byte == b'\n')
            .next()
            .unwrap()
            .ends_with(b"bytewright compile --official --lambda-id 737 FILE")
    );
    assert_eq!(official(&text), file);
    assert_ne!(
        bytecode_with(
            &text,
            &Options {
                lambda_id: Some(1),
                ..numbered
            }
        ),
        file
    );
}

#[test]
fn what_leaves_only_a_trace_still_comes_back() {
    for source in [
        "x = 271 / 1.5; y = 5000000000; s = \"Ã©\";",
        "if (a) {} if (a && b) {} if (c) s.trim(); if (d) f(); else int(x);",
        "function a() function b() { f(); } function c() {} switch (x) {}",
        "switch (x) { case 1: case 2: break; default: f(); }",
        "switch (x) { case 1: if (c) break; case 3: break; }",
        "function f() { while (a) { g(); if (b) continue; } }",
        "function f() { for (temp.i = first; ; ) {} }",
        "function f() { temp.i = first; while (temp.i < 3) temp.i++; }",
        "function f() { while (a) g(+a, lowercase(@a), a.lower()); }",
        "p = new TServerPlayer(\"a\"); return 3;",
    ] {
        let file = official(source);
        let found = decompile(&file, &mut Diagnostics::default()).unwrap();
        assert_eq!(
            found.verdict,
            Verdict::IdenticalWithOfficial,
            "{source}\n{}",
            found.text.escape_ascii()
        );
        assert_eq!(official(&found.text), file);
    }
}
