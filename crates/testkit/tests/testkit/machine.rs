//! The interpreter is the measure of everything else, so it is tested on assembly alone.

use bytewright_core::Diagnostics;
use bytewright_testkit::behaviour::compare;
use bytewright_testkit::machine::{Ending, Fault, run};

/// Instructions are parted by commas, and written without their `OP_`.
fn assemble(directives: &str, code: &str) -> Vec<u8> {
    let mut text = format!(".format gs2 1\n{directives}\n");
    for line in code.split(',').map(str::trim) {
        let prefix = if line.ends_with(':') { "" } else { "OP_" };
        text.extend([prefix, line, "\n"]);
    }
    let mut diagnostics = Diagnostics::default();
    bytewright_gs2::asm::assemble(text.as_bytes(), &mut diagnostics)
        .unwrap_or_else(|| panic!("{:?}", diagnostics.finish()))
}

/// A file whose top-level code calls `f`, which has this body.
fn function(body: &str) -> Vec<u8> {
    let code = format!(
        r#"TYPE_ARRAY, TYPE_VAR "f", CALL, RET, f:, TYPE_ARRAY, TYPE_VAR "p", FUNC_PARAMS_END, {body}"#
    );
    assemble(r#".function "f" f"#, &code)
}

#[test]
fn wrong_code_is_a_fault() {
    let cases = [
        ("TYPE_TRUE, ADD", Fault::Underflow),
        ("RET", Fault::Underflow),
        (r#"TYPE_VAR "g", CALL"#, Fault::Underflow),
        ("TYPE_ARRAY, TYPE_TRUE, ADD", Fault::MarkerAsValue),
        ("TYPE_TRUE, TYPE_TRUE, ASSIGN", Fault::NotAReference),
        ("WITHEND", Fault::UnbalancedWith),
        (
            "THIS, WITH end, TYPE_TRUE, RET, end:",
            Fault::UnbalancedWith,
        ),
        (
            r#"THIS, TYPE_TRUE, TYPE_VAR "a", FOREACH end, end:"#,
            Fault::CounterBuried,
        ),
        ("TYPE_TRUE", Fault::RanOffEnd),
        ("UNKNOWN_46 0", Fault::Malformed),
        ("UNKNOWN_200", Fault::Malformed),
    ];
    for (body, expected) in cases {
        let ending = run(&function(body), 100).ending;
        assert!(
            matches!(ending, Ending::Faulted(fault, _) if fault == expected),
            "{body}: {ending:?}"
        );
    }
}

#[test]
fn unknown_calls_and_variables_are_recorded() {
    let done = run(
        &function(
            r#"THIS, TYPE_VAR "n", MEMBER_ACCESS, TYPE_NUMBER 1.5, ASSIGN,
           TYPE_ARRAY, TYPE_STRING "b", TYPE_NUMBER 7, PLAYER, TYPE_VAR "say", MEMBER_ACCESS, CALL, RET"#,
        ),
        100,
    );
    assert_eq!(done.trace, [r#"player.say(7, "b")"#]);
    assert_eq!(done.variables, ["this.n = 1.5"]);
}

#[test]
fn an_endless_loop_is_unfinished() {
    let endless = function("again:, SET_INDEX again");
    let comparison = compare(&endless, &endless);
    assert_eq!((comparison.same, comparison.unfinished.len()), (0, 2));
    assert_eq!(
        compare(&endless, &function("TYPE_TRUE, RET"))
            .different
            .len(),
        2
    );
}

#[test]
fn a_slot_behaves_as_the_name_that_it_holds() {
    let by_name = function(r#"TYPE_VAR "n", TYPE_VAR "p", ASSIGN, TYPE_VAR "n", INC, RET"#);
    let by_slot = function(
        r#"TYPE_VAR "n", UNKNOWN_47, UNKNOWN_45 0, INDEX_DEC,
           UNKNOWN_46 0, TYPE_VAR "p", ASSIGN, UNKNOWN_46 0, INC, RET"#,
    );
    let comparison = compare(&by_name, &by_slot);
    assert_eq!((comparison.same, comparison.different), (2, vec![]));
}

#[test]
fn a_difference_behind_a_condition_is_found() {
    let guarded = |action: &str| {
        function(&format!(
            r#"TYPE_VAR "p", IF end, {action}, end:, TYPE_FALSE, RET"#
        ))
    };
    let original = guarded(r#"TYPE_VAR "n", TYPE_TRUE, ASSIGN"#);
    for changed in [
        r#"TYPE_VAR "n", TYPE_FALSE, ASSIGN"#,
        r#"TYPE_VAR "n", TYPE_TRUE, ASSIGN, TYPE_TRUE, RET"#,
        r#"TYPE_VAR "n", TYPE_TRUE, ASSIGN, TYPE_TRUE, SLEEP"#,
    ] {
        let different = compare(&original, &guarded(changed)).different;
        assert!(
            different.iter().any(|line| line.starts_with("f: ")),
            "{changed}"
        );
    }
}
