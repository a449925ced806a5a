//! The reference's defects that change a result: right by default, and warned of otherwise.

use bytewright::Mode;
use bytewright_testkit::gs2::{compile, defect_warnings};

use crate::positions::Reference::{Silent, Wrong};
use crate::positions::{expression, refused, script, statements};

#[test]
fn negating_a_float_leaves_its_other_uses_alone() {
    statements(
        Wrong,
        "a = -1.5; b = 1.5; c = -1.5; out(a, b, c);",
        "-1.5, 1.5, -1.5",
    );
    expression(Wrong, "", "{1.5, -1.5}", "{1.5, -1.5}");
    expression(Wrong, "", r#"{"1.5", -(1.5)}"#, r#"{"1.5", -1.5}"#);
    script(Wrong, "const K = .5; a = -.5; out(a, K);", "-0.5, 0.5");
}

#[test]
fn a_negative_float_constant_keeps_its_sign() {
    script(Wrong, "const K = -1.5; out(K, -K, K * 2);", "-1.5, 1.5, -3");
    script(Wrong, "out(L); const K = -.25; const L = K;", "-0.25");
}

#[test]
fn logic_in_a_while_test_stays_in_the_loop() {
    statements(Wrong, "i = 0; while (i < 2 && 1) { i++; } out(i);", "2");
    statements(
        Wrong,
        "i = 0; while (i < 2 || i == 2) { i++; } out(i);",
        "3",
    );
    statements(
        Wrong,
        "i = 0; while (i < 3 && i != 1 || i == 1) { i++; } out(i);",
        "3",
    );
    statements(
        Wrong,
        "i = 0; if (1 || 0) { out(5); while (i < 1 || 0) { i++; } out(i); }",
        "5 | 1",
    );
}

#[test]
fn nested_logic_has_its_own_end() {
    statements(
        Wrong,
        "if (!(0 && 1) || 0) { out(1); } else { out(2); }",
        "1",
    );
    statements(Wrong, "if (out(1 || 0)) { out(2); }", "1");
    statements(Wrong, "if ((0 && 1) == 0) { out(1); } out(2);", "1 | 2");
    statements(Wrong, "if ((1 || 0) ? 0 : 1) { out(1); } out(2);", "2");
    statements(Wrong, "a = {5, 0}; if (a[2 || 0]) { out(1); } out(2);", "2");
    expression(Wrong, "", "1 && !(1 || 0)", "0");
    expression(Wrong, "", "0 || (0 && 1) + 1", "1");
    expression(Wrong, "", "-abs(1 + (0 && 1))", "-1");
    script(
        Wrong,
        "if (call(function () { return 1 + (2 && 0 || 3); })) { out(1); } function call(f) { out(f()); return 0; }",
        "2",
    );
}

#[test]
fn and_before_or_gives_one_value() {
    for (a, b, c) in (0..8).map(|bits| (bits & 1, bits & 2, bits & 4)) {
        let reference = if a == 0 { Wrong } else { Silent };
        let value = u8::from(a != 0 && b != 0 || c != 0).to_string();
        expression(
            reference,
            &format!("a = {a}; b = {b}; c = {c};"),
            "a && b || c",
            &value,
        );
    }
    expression(Wrong, "", "0 || 0 && 1 || 3", "1");
}

#[test]
fn the_last_switch_body_ends_the_switch() {
    statements(Wrong, "switch (1) { case 1: out(1); } out(2);", "1 | 2");
    statements(Wrong, "switch (5) { case 1: break; default: out(1); }", "1");
    statements(
        Wrong,
        "switch (1) { case 1: out(1); case 2: if (0) { break; } } out(2);",
        "1 | 2",
    );
    statements(
        Wrong,
        "switch (1) { case 1: switch (2) { case 2: out(1); break; } } out(2);",
        "1 | 2",
    );
}

#[test]
fn default_is_tried_last() {
    statements(
        Wrong,
        "switch (1) { default: out(0); break; case 1: out(1); break; }",
        "1",
    );
    statements(
        Wrong,
        "switch (2) { case 1: default: out(0); break; case 2: out(2); break; }",
        "2",
    );
    statements(
        Wrong,
        "for (i = 1; i < 3; i++) { switch (i) { default: out(0); case 2: out(2); break; } }",
        "0 | 2 | 2",
    );
}

#[test]
fn continue_in_a_switch_continues_the_loop() {
    let skip = "switch (i) { case 1: continue; } out(i);";
    statements(
        Wrong,
        &format!("for (i = 0; i < 3; i++) {{ {skip} }}"),
        "0 | 2",
    );
    statements(
        Wrong,
        &format!("for (i : {{0, 1, 2}}) {{ {skip} }}"),
        "0 | 2",
    );
    statements(
        Wrong,
        &format!("i = -1; while (++i < 3) {{ {skip} }}"),
        "0 | 2",
    );
    statements(
        Wrong,
        &format!("for (i : {{1, 2}}) {{ switch (0) {{ case 0: {skip} break; }} }}"),
        "2",
    );
}

#[test]
fn a_for_each_leaves_its_surroundings_intact() {
    statements(
        Wrong,
        "for (row : {{1, 2}, {3}}) { for (cell : row) { out(cell); } }",
        "1 | 2 | 3",
    );
    statements(
        Wrong,
        "for (a : {1, 2}) { for (b : {3, 4}) { break; } out(a); }",
        "1 | 2",
    );
    statements(
        Wrong,
        r#"new A("a") { for (v : {1}) { } }"#,
        "new A(a) | addcontrol(a)",
    );
}

#[test]
fn a_leftover_value_does_not_bury_a_loop_or_a_control() {
    statements(Wrong, "for (v : {1, 2}) out(v);", "1 | 2");
    statements(
        Wrong,
        r#"new A("a") { if (1) f(); }"#,
        "new A(a) | a.f() | addcontrol(a)",
    );
    for leftover in [
        "if (v) n++;",
        "v;",
        "-v;",
        "v && n++;",
        "v ? n++ : n--;",
        "with (this) abs(v);",
        "for (n; 0; n) { }",
    ] {
        statements(
            Wrong,
            &format!("n = 9; for (v : {{1, 2}}) {{ {leftover} out(v); }}"),
            "1 | 2",
        );
    }
}

#[test]
fn compound_assignment_reads_the_element() {
    let results = [
        ("+", "14"),
        ("-", "10"),
        ("*", "24"),
        ("/", "6"),
        ("%", "0"),
        ("<<", "48"),
        (">>", "3"),
        ("@", "\"122\""),
    ];
    for (operator, result) in results {
        statements(
            Wrong,
            &format!("a = {{0, 12}}; a[1] {operator}= 2; out(a[1]);"),
            result,
        );
        statements(
            Wrong,
            &format!("a = {{{{0, 12}}}}; a[0, 1] {operator}= 2; out(a[0, 1]);"),
            result,
        );
    }
    statements(
        Wrong,
        "this.a = {{5, 6}}; this.a[0][1] += 1; out(this.a);",
        "{{5, 7}}",
    );
}

#[test]
fn an_assignment_has_a_value() {
    expression(Wrong, "n = 4;", "(n += 1) % 3", "2");
    expression(Wrong, "", "(n = 2) + 1", "3");
    expression(Wrong, "n = 1;", "m = n += 1", "2");
    expression(Wrong, "a = {0, 0};", "m = a[1] = 5", "5");
    expression(Wrong, "a = {{0, 3}};", "(a[0, 1] *= 2) + 1", "7");
    statements(Wrong, "b = 1; a = b += 1; c = 7; out(a, b, c);", "2, 2, 7");
    statements(Wrong, "n = 3; while (n -= 1) { out(n); }", "2 | 1");
    statements(Wrong, "for (n = 2; m = n; n--) { out(m); }", "2 | 1");
}

#[test]
fn a_single_equals_in_a_test_compares() {
    statements(
        Wrong,
        "k = 2; if (k = 1) { out(1); } if (k = 2) { out(2); } out(k);",
        "2 | 2",
    );
    statements(Wrong, "k = 1; while (k = 1) { k++; } out(k);", "2");
}

#[test]
fn top_level_code_after_a_function_runs() {
    script(Wrong, "function f() { return 2; } out(f());", "2");
    script(
        Wrong,
        "out(1); function f() { } function g() { } out(2); function h() { } out(3);",
        "1 | 2 | 3",
    );
}

#[test]
fn a_function_that_ends_in_a_conditional_return_returns() {
    for end in [
        "if (0) return 1;",
        "if (0) { return 1; }",
        "if (1) { a = 1; } else { return 1; }",
        "if (0) return 1; else if (0) return 2;",
    ] {
        script(
            Wrong,
            &format!("out(f()); out(5); function f() {{ {end} }} function g() {{ }}"),
            "0 | 5",
        );
        statements(
            Wrong,
            &format!("f = function () {{ {end} }}; out(f()); out(5);"),
            "0 | 5",
        );
    }
}

#[test]
fn a_computed_member_is_found() {
    let setup = r#"o.k = 5; n = "k"; p.n = "k"; names = {"k"};"#;
    for member in ["o.(@n)", "o.(@p.n)", "o.(names[0])"] {
        expression(Wrong, setup, member, "5");
        statements(Wrong, &format!("{setup} {member} = 6; out(o.k);"), "6");
    }
    statements(Wrong, r#"n = "f"; o.(@n)(1);"#, "o.f(1)");
}

#[test]
fn an_element_can_be_cast_or_called() {
    expression(Wrong, "a = {5};", "@a[0]", "\"5\"");
    expression(Wrong, "", "@{1, 2}", "\"1,2\"");
    expression(
        Wrong,
        "a = {function (n) { return n + 1; }, 0};",
        "a[0](1)",
        "2",
    );
}

#[test]
fn a_call_inside_a_statement_chain_keeps_its_value() {
    statements(Wrong, "f().a; out(1);", "f() | 1");
    statements(Wrong, "f()[0]; out(1);", "f() | 1");
}

#[test]
fn an_omitted_count_runs_to_the_end() {
    expression(Wrong, r#"s = "hello";"#, "s.substring(2)", "\"llo\"");
    expression(Wrong, "a = {1, 2, 3};", "a.subarray(1)", "{2, 3}");
}

#[test]
fn a_built_in_needs_its_arguments() {
    for source in [
        "x = sin();",
        "x = sin(1, 2);",
        "x = min(1);",
        "x = s.substring();",
        "x = s.substring(1, 2, 3);",
        "x = s.length(1);",
        "a.insert(1);",
        "x = a.add(1);",
        "f(sleep(1));",
        "x = a[1, 2, 3];",
        "new X(a, b) { }",
        "x = new X(a, b);",
    ] {
        refused(source);
        assert!(compile(source.as_bytes(), Mode::Compat).is_ok(), "{source}");
        assert!(!defect_warnings(source.as_bytes()).is_empty(), "{source}");
    }
}

#[test]
fn built_ins_take_their_operands_in_order() {
    expression(Wrong, "a = {4, 5, 6, 5};", "a.subarray(1, 2)", "{5, 6}");
    expression(Wrong, "a = {4, 5, 6, 5};", "a.indices(5)", "{1, 3}");
    expression(Wrong, "", "log(2, 8)", "3");
}

#[test]
fn an_open_range_leaves_out_its_ends() {
    expression(
        Wrong,
        "",
        "{(1 in <1, 3>), (2 in <1, 3>), (3 in <1, 3>)}",
        "{0, 1, 0}",
    );
}

#[test]
fn unary_minus_binds_tightly() {
    expression(Wrong, "b = 2;", "12 / -b * 3", "-18");
    expression(Wrong, "", "-7 % 3", "2");
    expression(Wrong, "b = 7;", "-b * 1 % 3", "2");
    expression(Wrong, "b = 2;", "7 % -b * 3", "-3");
    expression(Wrong, "b = 2;", "12 * -b / 3 % 5", "2");
    expression(Wrong, "b = 2;", "2 ^ -b * 4", "1");
}

#[test]
fn the_ternary_groups_to_the_right() {
    expression(Wrong, "", "1 ? 1 : 0 ? 2 : 3", "1");
    expression(Wrong, "", "0 ? 1 : 1 ? 0 : 0 ? 3 : 4", "0");
}

#[test]
fn a_bare_command_is_called() {
    for command in ["destroy", "hide", "show", "enableweapons"] {
        statements(Wrong, &format!("{command};"), &format!("{command}()"));
    }
    statements(Wrong, "if (1) destroy; else hide;", "destroy()");
}

#[test]
fn a_new_block_needs_no_name() {
    let calls = "new A(unknown_object) | 1 | addcontrol(unknown_object)";
    statements(Wrong, "new A() { out(1); }", calls);
}

#[test]
fn jumps_reach_across_a_long_script() {
    for length in [11_000, 22_000] {
        let filler = "a = 1;".repeat(length);
        script(
            Wrong,
            &format!("out(f(0)); function f(c) {{ if (c) {{ {filler} }} return 2; }}"),
            "2",
        );
        script(
            Wrong,
            &format!("{filler} i = 0; while (i < 2) {{ i++; out(0 || i ? i : 0); }}"),
            "1 | 2",
        );
    }
}

#[test]
fn a_large_integer_keeps_its_value() {
    expression(Wrong, "", "3000000000", "3000000000");
    expression(Wrong, "", "-3000000000 + 1", "-2999999999");
    expression(
        Wrong,
        "",
        "{2147483648, -2147483648, -2147483649}",
        "{2147483648, -2147483648, -2147483649}",
    );
    script(Wrong, "const K = 3000000000; out(K);", "3000000000");
    script(Wrong, "enum { A = 2147483647, B } out(B);", "2147483648");
}

#[test]
fn a_string_can_end_in_a_backslash() {
    expression(Wrong, r#"n = "x";"#, r#""C:\\" @ n @ "\\""#, r#""C:\\x\\""#);
}

#[test]
fn a_stray_character_is_an_error() {
    for source in [
        "x = 'ab';",
        "s = \"abc;",
        "x = #z;",
        "x = `a`;",
        "x = 1;\0y = 2;",
        "x = \u{a7}1;",
    ] {
        refused(source);
        assert!(compile(source.as_bytes(), Mode::Compat).is_ok(), "{source}");
        assert!(!defect_warnings(source.as_bytes()).is_empty(), "{source}");
    }
}

#[test]
fn an_enum_member_can_follow_a_dot() {
    let declaration = "enum Color { RED, GREEN = 5, BLUE }";
    script(
        Wrong,
        &format!("{declaration} out(Color.GREEN, -Color.BLUE, Color::BLUE);"),
        "5, -6, 6",
    );
    script(
        Wrong,
        &format!("switch (6) {{ case Color.BLUE: out(1); break; }} {declaration}"),
        "1",
    );
}
