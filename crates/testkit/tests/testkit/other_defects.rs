//! The reference's leaks, doubtful code, crashes and refusals: all run right by default.

use bytewright::Mode;
use bytewright_testkit::{gs2, machine};

use crate::positions::Reference::{Doubtful, Silent};
use crate::positions::{expression, refused, script, statements};

#[test]
fn no_statement_leaves_a_value_behind() {
    for statement in [
        "if (1) f();",
        "if (0) { } else n++;",
        "!n;",
        "-n;",
        "n;",
        "n ? f() : g();",
        "n && f();",
        "with (this) f();",
        "for (v : {1}) { }",
        "for (v : {1}) { break; }",
        "for (f(); 0; f()) { }",
        "for (j = 0; j < 1; j = j + 1) --n;",
    ] {
        let source = format!("for (i = 0; i < 100; i++) {{ {statement} }}");
        let peak = |mode| {
            machine::run(&gs2::bytecode(source.as_bytes(), mode).unwrap(), 10_000).stack_peak
        };
        assert!(peak(Mode::Corrected) < 10, "{statement}");
        assert!(peak(Mode::Compat) >= 100, "{statement}");
    }
}

#[test]
fn a_duplicate_function_is_jumped_over() {
    script(
        Doubtful,
        "function f() { return 1; } function f() { return 2; } out(f());",
        "1",
    );
}

#[test]
fn arraylen_counts_elements() {
    expression(Doubtful, "a = {4, 5};", "arraylen(a)", "2");
}

#[test]
fn a_constant_does_not_replace_a_member() {
    script(
        Doubtful,
        r#"enum { red = 3 } this.red = red; out(this.("r" @ "ed"), this.red);"#,
        "3, 3",
    );
}

#[test]
fn an_early_exit_closes_its_scopes() {
    let setup = "a.n = 1; b.n = 2; c.n = 3;";
    for (exit, expected) in [
        ("with (c) { break; }", "1"),
        ("with (b) { with (c) { continue; } }", "1"),
        (
            "with (b) { switch (1) { case 1: with (c) { break; } } out(this.n); }",
            "2 | 1",
        ),
        (
            "with (b) { for (v : {1}) { with (c) { break all; } } }",
            "1",
        ),
        (r#"new Panel("panel") { break; }"#, "1"),
    ] {
        let source =
            format!("{setup} with (a) {{ all: for (i : {{1}}) {{ {exit} }} out(this.n); }}");
        statements(Doubtful, &source, expected);
    }
    let function = "function () { with (b) { with (c) { return this.n; } } }";
    expression(Doubtful, &format!("{setup} f = {function};"), "f()", "3");
}

#[test]
fn a_body_can_be_empty() {
    statements(
        Silent,
        "if (out(1)); i = 0; while (i++ < 2); for (v : {4, 5}); out(i, v);",
        "1 | 3, 5",
    );
    statements(Silent, "if (0); else out(1);", "1");
}

#[test]
fn any_expression_can_name_a_member() {
    let setup = r#"o.k = 5; p.n = "k"; a = "k"; names = {a};"#;
    for member in ["o.(p.n)", "o.(1 ? a : b)", "o.(@names[0])"] {
        expression(Silent, setup, member, "5");
    }
}

#[test]
fn a_hex_number_too_wide_is_an_error() {
    refused("x = 0xFFFFFFFFFFFFFFFFF;");
}

#[test]
fn every_operator_has_a_compound_assignment() {
    statements(
        Silent,
        "a = 3; a ^= 2; b = 5; b |= 2; c = 6; c &= 3; out(a, b, c);",
        "9, 7, 2",
    );
    expression(Silent, "a = {5};", "a[0] |= 2", "7");
}

#[test]
fn do_while_tests_after_the_body() {
    statements(Silent, "do { out(1); } while (0);", "1");
    statements(Silent, "i = 0; do out(i); while (++i < 2 && 1);", "0 | 1");
    statements(
        Silent,
        "i = 0; do { if (++i == 1) { continue; } if (i == 3) { break; } out(i); } while (0 || i);",
        "2",
    );
    statements(Silent, "i = 0; do ++i; while (i < 2); out(i);", "2");
    statements(Silent, "do = 2; do++; out(do);", "3");
}

#[test]
fn a_label_names_the_loop_to_leave() {
    for (outer, inner) in [
        ("for (i = 1; i < 4; i++)", "for (j = 1; j < 3; j++)"),
        ("for (i : {1, 2, 3})", "for (j : {1, 2})"),
        ("for (i : {1, 2, 3})", "switch (i) { default:"),
    ] {
        let close = if inner.starts_with("switch") { "}" } else { "" };
        let body = "{ if (i == 1) { continue all; } out(i); break all; }";
        statements(
            Silent,
            &format!("all: {outer} {{ {inner} {body} {close} out(0); }} out(9);"),
            "2 | 9",
        );
    }
}

#[test]
fn parts_of_a_for_or_a_switch_can_be_missing() {
    statements(
        Silent,
        "i = 0; for (;;) { if (++i > 2) { break; } } out(i);",
        "3",
    );
    statements(
        Silent,
        "for (i = 0; i < 3;) { i += 2; continue; } out(i);",
        "4",
    );
    statements(
        Silent,
        "switch (out(1)) { } switch (2) { case 1: out(0); case 2: } out(3);",
        "1 | 3",
    );
}

#[test]
fn new_and_empty_lists_are_values_anywhere() {
    expression(Silent, "n = 2;", "new[n + 1]", "{0, 0, 0}");
    expression(Silent, "n = 2;", "new[n][n - 1]", "{{0}, {0}}");
    expression(Silent, "", "{}", "{}");
    statements(
        Silent,
        r#"out(new A("a")); new B("b");"#,
        "new A(a) | a | new B(b)",
    );
    statements(Silent, r#"c = "A"; x = new (c)("a");"#, "new A(a)");
}

#[test]
fn ordinary_spellings_are_accepted() {
    statements(Silent, "x = 1, y = 2; out(x, y,);", "1, 2");
    statements(
        Silent,
        "for (i = 0, j = 3; i < j; i++, j--;) { out(i, j) }",
        "0, 3 | 1, 2",
    );
    statements(
        Silent,
        "o.default = 1; o.int = 2; out(o.default + o.int);",
        "3",
    );
    statements(Silent, "const K = 4; out(K);", "4");
    expression(Silent, "", "{+1, 1e3, 5., {7, 8}[1]}", "{1, 1000, 5, 8}");
}

#[test]
fn a_range_can_be_half_open() {
    expression(
        Silent,
        "",
        "{(1 in <1, 5|), (5 in <1, 5|), (1 in |1, 5>), (5 in |1, 5>)}",
        "{0, 1, 1, 0}",
    );
}
