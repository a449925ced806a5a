use crate::support::*;
use bytewright_core::Verdict;
use bytewright_soulfu::Surroundings;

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

#[test]
fn the_commonest_traps_come_back_identical_and_marked() {
    for (source, code) in [
        ("  return a + 1\n", "early-return"),
        ("  return(a * 2) == Sqrt(a)\n", "early-return"),
        ("  if(a)\n    a = 1\n", "open-block"),
        ("  if(a)\n    a = 1\n  else\n    a = 2\n", "open-block"),
        ("  while(a)\n    if(a)\n      a--\n", "open-block"),
        (
            "  if(a)\n    while(a)\n      a--\n    // last\n",
            "open-block",
        ),
    ] {
        let bytes = compiled(format!("Test(int a)\n{source}")).value.unwrap();
        let outcome = decompiled(&bytes, "TEST", &MOD);
        assert_eq!(outcome.codes(), [code], "{source}");
        let result = outcome.value.unwrap();
        let text = String::from_utf8_lossy(&result.text);
        assert_eq!(result.verdict, Verdict::Identical, "{text}");
        assert!(text.contains("// Bug in the original"), "{text}");
    }
}

#[test]
fn names_avoid_the_games_macros_even_without_its_defines() {
    let source = "Test()\n  int a, b, c, d\n  a = FindByIndex(1)\n  b = FindParticle(1)\n  \
                  c = FindWindow(1, 2)\n  d = a.red\n";
    let alone = Surroundings::default();
    let bytes = compiled_as("TEST", source.as_bytes(), &alone).clean();
    let text = decompiled(&bytes, "TEST", &alone).clean().text;
    let macros = ["CHARACTER", "PARTICLE", "WINDOW", "RED"].map(|it| format!("#define {it} 2\n"));
    let beside_macros = [macros.concat().into_bytes(), text].concat();
    assert_eq!(compiled_as("TEST", &beside_macros, &alone).clean(), bytes);
}
