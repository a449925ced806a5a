//! What the verifier finds, on the smallest code that shows it.

use crate::*;
use bytewright_gs2::verify::verify;

#[track_caller]
fn check_file(file: &[u8], expected: &str) {
    let ((), found) = reporting(|diagnostics| verify(&read(file), diagnostics));
    assert_eq!(places(b"", &found), expected);
}

#[track_caller]
fn check(instructions: &str, expected: &str) {
    check_file(&assembled(instructions), expected);
}

#[track_caller]
fn check_reference(source: &str, expected: &str) {
    check_file(&bytecode_with(source, &options(Mode::Compat)), expected);
}

#[test]
fn operands_must_suit_their_opcodes() {
    check(
        "TYPE_VAR 1, TYPE_STRING index 5, ASSIGN 2, UNKNOWN_46 1024, INDEX_DEC, RET",
        "@0 bad-operand, @1 bad-operand, @2 bad-operand, @3 bad-operand",
    );
    check("UNKNOWN_200", "@0 unknown-opcode");
    check("SET_INDEX 9", "@0 bad-jump");
}

#[test]
fn the_stack_is_followed_on_every_path() {
    check(
        "TYPE_TRUE, IF skip, TYPE_TRUE, skip:, INDEX_DEC, RET",
        "@3 stack-leak, @3 stack-underflow",
    );
    check(
        "TYPE_ARRAY, NOT, NOT, ARRAY_END, INDEX_DEC, RET",
        "@1 list-marker",
    );
    check("TYPE_TRUE, CALL, INDEX_DEC, RET", "@1 list-marker");
    check("WITHEND, RET", "@0 with-nesting");
    check("RET, INDEX_DEC, UNKNOWN_200", "");
}

#[test]
fn the_defects_of_the_reference_are_caught() {
    check_reference("x = s.substring(2);", "@5 stack-underflow");
    check_reference("function f() { if (c) return 1; }", "@6 runs-off-end");
    check_reference("function f() { while (a && b); }", "@6 bad-jump");
    check_reference("function f() { with (o) return 1; }", "@8 with-nesting");
    check_reference("if (c) f();", "@6 stack-leak");
    check_reference("for (v : a) f(v);", "@4 loop-state-buried, @13 stack-leak");
}

#[test]
fn a_return_may_abandon_what_constructs_hold() {
    check_file(
        &bytecode(
            "function f() { for (v : a) { switch (v) { default: new T(n) { return v; } } } }",
        ),
        "",
    );
}
