//! Errors and warnings in source: their codes, their places, and that nothing follows from them.

use crate::*;

#[track_caller]
pub(crate) fn check(source: &str, expected: &str) {
    let (_, found) = compile_with(source, &Options::default());
    assert_eq!(places(source.as_bytes(), &found), expected, "{source}");
}

/// The source after its first finding's fix.
pub(crate) fn fixed(source: &str) -> String {
    let fix = compile_with(source, &Options::default())
        .1
        .remove(0)
        .fix
        .unwrap();
    let mut text = source.to_owned();
    text.replace_range(fix.span.range(), &fix.replacement);
    text
}

#[test]
fn five_typos_give_five_errors() {
    let source = "function a() {\n  x = 1\n  y = f(2;\n  if (x == ) {\n    z = \"oops;\n  } else {\n    retrun 3;\n  }\n}\nfunction b() { g(\"fine\"); }\n";
    check(
        source,
        "2:8 missing-semicolon, 3:8 unclosed-bracket, 4:12 unexpected-token, 5:9 unclosed-string, 7:5 unexpected-token",
    );
}

#[test]
fn what_is_left_open_is_shown_at_its_opening() {
    check("a = \"one;\nb = \"two\";\n", "1:5 unclosed-string");
    check("f(\"one, \"two\");\ng();\n", "1:3 unclosed-string");
    check(
        "if (a == \"x) {\n  b = 1;\n} else {\n  c = \"y\";\n}\n",
        "1:10 unclosed-string",
    );
    check(
        "a = {\"two\nlines\n\"\",\n  \"b\"};\n",
        "3:2 unclosed-string",
    );
    check("function f() {\n  /* a = 1;\n}\n", "2:3 unclosed-comment");
    check(
        "function f() {\n  if (a) {\n    b();\n}\nfunction g() {}\n",
        "2:10 unclosed-bracket",
    );
    check("if (f(a) {\n  b();\n}\n", "1:4 unclosed-bracket");
    check("x = f(a[1);\n", "1:8 unclosed-bracket");
    check(
        "f(a));\nfunction g() {}\n}\n",
        "1:5 unmatched-bracket, 3:1 unmatched-bracket",
    );
}

#[test]
fn a_brace_too_many_is_found_by_its_indent() {
    check(
        "function a() {\n  if (x)\n    f();\n    g();\n  }\n  h();\n}\n",
        "2:9 unmatched-bracket",
    );
    check(
        "function a() {\n  if (x)\n    f();\n  } else {\n    g();\n  }\n}\n",
        "2:9 unmatched-bracket",
    );
    check(
        "function a()\n  f();\n  g();\n}\n",
        "1:13 unmatched-bracket",
    );
}

#[test]
fn a_missing_or_wrong_brace_gives_one_error_at_its_place() {
    check("new T(a)\n  x = 1;\n  y = 2;\n}\n", "1:9 unexpected-token");
    check(
        "switch (a)\n  case 1: f();\n  case 2: g();\n}\n",
        "1:11 unexpected-token",
    );
    check(
        "if (a) {\n  f();\nelse {\n  g();\n}\n",
        "1:8 unclosed-bracket",
    );
    check("if (a) {{\n  f();\n} else g();\n", "1:8 unclosed-bracket");
    check("if (a) {\n  f();\n) else g();\n", "3:1 unmatched-bracket");
    check("function f(\n{\n  g();\n}\n", "1:11 unclosed-bracket");
    let source = "function a() {\n  while (x)\n    f();\n    g();\n  }\n}\n";
    assert_eq!(fixed(source), source.replace("(x)", "(x) {"));
}

#[test]
fn one_wrong_character_gives_one_error() {
    check("f(1; 2);", "1:4 unexpected-token");
    check(
        "nwe GuiControl(\"a\") {\n  x = 1;\n}",
        "1:1 unexpected-token",
    );
    check("switch (x) { Case 1: f(); }", "1:14 unexpected-token");
    check("fi (a)\n  f();\nelse g();", "1:1 unexpected-token");
}

#[test]
fn errors_inside_errors_are_not_read_over_and_over() {
    let source = format!("{}x;{}", "fi (function () {".repeat(60), "}) {}".repeat(60));
    assert!(compile_with(source, &Options::default()).1.len() <= 60);
}

#[test]
fn characters_from_word_processors_are_named() {
    check(
        "a = “text”;\nb\u{a0}= 1;\nc = 'ab';\nd = 1 ` 2;",
        "1:5 typographic-quote, 2:2 unusual-space, 3:5 stray-character, 4:7 stray-character",
    );
    assert_eq!(fixed("a = “text”;"), "a = \"text\";");
}

#[test]
fn a_declaration_from_another_language_is_mended() {
    assert_eq!(fixed("var x = 1;"), "temp.x = 1;");
}

#[test]
fn the_generator_finds_what_the_grammar_cannot() {
    check(
        "x = sin(1, 2);\ny = a.add(1);\nz = a[1, 2, 3];\nnew T(1, 2) {}",
        "1:5 argument-count, 2:5 no-value, 3:5 argument-count, 4:1 argument-count",
    );
    check(
        "break;\nwhile (a) continue outer;\nwhile (a) f(function () { break; });",
        "1:1 jump-outside-loop, 2:11 jump-outside-loop, 3:27 jump-outside-loop",
    );
    check(
        "const A = 1;\nconst A = 2;\nconst B = f();\nx = 0xFFFFFFFFFFFFFFFFF;",
        "2:1 bad-constant, 3:11 bad-constant, 4:5 number-too-large",
    );
    check(
        "public function function_100_1() { x = function () {}; }",
        "1:40 name-taken",
    );
}

#[test]
fn likely_mistakes_draw_warnings() {
    check("if (a = 1) f();", "1:7 assignment-in-condition");
    check(
        "a + b = c;\nmakevar(s) = 1;\nconst K = 1;\nK++;",
        "1:1 not-assignable, 4:1 not-assignable",
    );
    check(
        "a == 1;\nunknown;\nc && f();",
        "1:1 no-effect, 2:1 no-effect",
    );
    check(
        "x = 5\n(a).f();\nif (x);\nretrun;",
        "1:5 not-callable, 3:7 no-effect, 4:1 no-effect",
    );
    check("secret = 1;\n// #clientside\n", "2:1 misspelt-marker");
    check("function f() {}\nfunction f() {}", "2:1 duplicate-function");
    check(
        "x = 2 * r ^ 2;\nx = a | b << 2;\nx = a @ b == c;\nx = @a == @b;\nx = a << 1 | b;",
        "1:5 mixed-operators, 2:5 mixed-operators, 3:9 mixed-operators, 4:6 mixed-operators",
    );
    check("a[i++] += 1;\na[i] += f();", "1:1 evaluated-twice");
    check("f();\n/* off", "2:1 comment-to-end");
}

#[test]
fn nesting_stops_at_the_limit() {
    let nested = |depth| format!("x = {}1{};", "(".repeat(depth), ")".repeat(depth));
    check(&nested(256), "");
    check(&nested(257), "1:262 too-deep");
}
