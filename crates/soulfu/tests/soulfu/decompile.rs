use crate::support::*;
use bytewright_core::Verdict;

/// The statements that come back for a function's body, which must be identical.
fn round_trip(lines: &str) -> String {
    let result = decompiled(&compiled(function(lines)).clean(), "TEST", &MOD).clean();
    assert_eq!(result.verdict, Verdict::Identical, "{lines}");
    let text = String::from_utf8(result.text)
        .unwrap()
        .replace("arg1", "a")
        .replace("arg2", "b")
        .replace("arg3", "f");
    text.lines()
        .filter_map(|line| line.strip_prefix("  "))
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn sound_samples_come_back_identical_linked_or_not_and_alone() {
    for name in SOUND {
        for (form, surroundings) in [
            ("unlinked", &*MOD),
            ("linked", &*MOD),
            ("linked", &defines_only()),
        ] {
            let result =
                decompiled(&sample(&format!("{form}/{name}.RUN")), name, surroundings).clean();
            assert_eq!(
                (result.verdict, result.complete),
                (Verdict::Identical, true),
                "{form}/{name}"
            );
            assert_eq!(
                compiled_as(name, &result.text, surroundings).clean(),
                sample(&format!("unlinked/{name}.RUN"))
            );
        }
    }
}

#[test]
fn the_source_is_readable() {
    for name in ["CALLER", "CRITTER", "FLOW", "TEXTS"] {
        let result = decompiled(
            &sample(&format!("unlinked/{name}.RUN")),
            name,
            &defines_only(),
        )
        .clean();
        expect(&format!("{name}.SRC"), result.text);
    }
}

#[test]
fn only_needed_parentheses_and_conversions_are_written() {
    for lines in [
        "a = a + b * 2 + 1",
        "a = (a + b) * (a - b)",
        "a = a - (b - 1)",
        "a = a > 0 && b > 0 && f > 0",
        "a = a > 0 && (b || a)",
        "a = (a & 1) == 0",
        "a = (a + (b * a)) * 2 + FindSelf()",
        "a = a % (-3) + a % -3",
        "a = -(3) - -3",
        "a = !(!a)",
        "a = b = 1",
        "f = ToFloat(a) / b",
        "f = Sqrt(a) * 2",
        "f = 1.00000 + 1.0",
        "return -1",
        "return(-1)",
        "return(a + 1)",
        r#"LogMessage("\47a\34\49 \92\50\200")"#,
    ] {
        assert_eq!(round_trip(lines), lines);
    }
    assert_eq!(round_trip("a = ((a) + (b * (2)))"), "a = a + b * 2");
    assert_eq!(
        round_trip("if(((f) > (1)))\n  return(f)"),
        "if(f > 1)\n  return f"
    );
}

#[test]
fn a_stray_jump_is_reproduced_and_marked() {
    let source = "int First(int a)\n  if(a)\n    if(a > 1)\n      a = 2\n  a = 3\n\
                  int Second(int a)\n  if(a)\n      if(a > 2)\n        a = 4\n      a = 5\n  a = 6\n";
    let outcome = decompiled(&compiled(source).value.unwrap(), "TEST", &MOD);
    assert_eq!(outcome.codes(), ["retargeted-jump"]);
    expect("stray.SRC", outcome.value.unwrap().text);
}

#[test]
fn code_without_a_source_form_stays_as_assembly() {
    let bytes =
        assembled(".format soulfu 1\n.function int SPIN()\ntop: JUMP top\nPUSH 1\nRETURNINT\n")
            .clean();
    let outcome = decompiled(&bytes, "TEST", &MOD);
    assert_eq!(outcome.codes(), ["not-structured"]);
    let result = outcome.value.unwrap();
    assert_eq!(
        (result.verdict, result.complete),
        (Verdict::NotIdentical, false)
    );
    expect("spin.SRC", result.text);
}
