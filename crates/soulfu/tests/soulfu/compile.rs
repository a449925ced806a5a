use crate::support::*;
use bytewright_core::Diagnostics;
use bytewright_soulfu::bytecode::Module;
use bytewright_soulfu::{Surroundings, compile};

#[test]
fn samples_give_the_games_bytes_without_warnings() {
    for name in SOUND {
        let bytecode = compiled_as(name, &sample(&format!("src/{name}.SRC")), &MOD).clean();
        assert_eq!(bytecode, sample(&format!("unlinked/{name}.RUN")), "{name}");
    }
}

#[test]
fn quirks_give_the_games_bytes_and_a_warning_each() {
    let source = sample("src/QUIRKS.SRC");
    let outcome = compiled(&source);
    expect("quirks.txt", outcome.report(&source));
    assert_eq!(outcome.value, Some(sample("unlinked/QUIRKS.RUN")));
}

/// The expected code is that of the standalone compiler ssc.
#[test]
fn odd_statements_give_the_games_code() {
    for (lines, expected) in [
        ("a = a + f++", "80 1e 25 c0 21 20 80"),
        ("f = f + (f = 1)", "c0 e1 00 1e c0 21 20 c0"),
        ("a = a++ - 1", "e1 10 00 80"),
        ("a = Dismount() + 1", "4c 1f e1 01 00 80"),
        ("f = -f % 2", "c0 30 e3 02 1e 17 20 c0"),
        ("a = RollDice(1 (a + b))", "e1 80 81 01 4d 00 80"),
        (
            "a = (Sqrt a + a) * 2 + (a)",
            "80 80 01 e3 02 03 80 01 00 80",
        ),
        ("a = a + 'a' -1", "80 e3 61 01 00 80"),
        ("a = i007", "80 00 80"),
        ("a = i00.300", "a0 2c 00 80"),
        ("int a\ni0 = 3", "e3 03 00 82"),
        ("a = 1.5e-3", "e6 3f c0 00 00 e3 03 1e 22 20 80"),
        ("a = 0x1.8p3", "e6 41 40 00 00 20 80"),
        ("a = 0x10", "e0 00 80"),
        ("a = 4294967297", "e1 00 80"),
        ("a = 99999999999999999999", "e3 ff 00 80"),
        ("a = -99999999999999999999", "e0 00 80"),
        ("a = --5.0", "e6 ff ff ff ff 20 80"),
        (
            "#define HALVED 4 / 2\na = 8 // note\na = HALVED",
            "e3 08 00 80 e3 04 00 80",
        ),
        ("#define FUEL a.oil\nFUEL = 1", "e1 00 a0 05"),
    ] {
        let bytecode = compiled(function(lines)).value.expect(lines);
        let start = Module::read(&bytecode, &mut Diagnostics::default())
            .unwrap()
            .code_start;
        let code: Vec<_> = bytecode[start..]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        assert_eq!(code.join(" "), format!("{expected} e1 41"), "{lines}");
    }
}

#[test]
fn further_traps_are_pointed_out() {
    let over_long = format!("a = - 1{}", " + 1".repeat(40));
    for (lines, expected) in [
        ("f = f + (a = 1)", "inner-store"),
        ("a = I0.px", "ignored-property"),
        ("a = f.px", "ignored-property"),
        ("a = Dismount()", "no-result"),
        ("return GoPoof(1)", "no-result"),
        ("f = f % 2", "float-bits"),
        ("int \"text\"", "odd-variable"),
        ("int c = 5", "odd-variable"),
        ("float a", "odd-variable"),
        (
            "#define FUEL a.oil\nint FUEL\na.oil = 1\n#define OIL2 c.oil\nint OIL2, c\nc.oil = 1",
            "odd-variable",
        ),
        ("if(a)\n  b = 1\nb = 2\n  b = 3", "retargeted-jump"),
        ("while(a)\n  a--\nelse\n  b = 3", "retargeted-jump"),
        ("a = FindSelf(-)", "early-operator"),
        ("a = FindSelf-()", "early-operator"),
        ("a = 0x10", "ignored-text"),
        ("a = 1e3", "ignored-text"),
        (&over_long, "ignored-text"),
        ("a = 1\n// one\n#DEFINE\n\n", ""),
        ("a = b = 1\nf = a + f++\na = b + a++\nf = 1.5f", ""),
    ] {
        let outcome = compiled(function(lines));
        assert_eq!(outcome.codes().concat(), expected, "{lines}");
        assert!(outcome.value.is_some(), "{lines}");
    }
    let twice = "int Twice()\n  return 1\nint Twice()\n  return 2\n";
    assert_eq!(compiled(twice).codes(), ["redefined-function"]);
    assert_eq!(
        compiled_as("ninechars.src", function("a = 1").as_bytes(), &MOD).codes(),
        ["long-file-name"]
    );
}

#[test]
fn errors_come_all_at_once_and_name_their_cause() {
    let source = include_bytes!("mistakes.SRC");
    let outcome = compiled(source);
    expect("mistakes.txt", outcome.report(source));
    assert_eq!(outcome.value, None);
}

#[test]
fn habits_from_other_languages_get_one_error_that_names_them() {
    for (source, expected) in [
        (function("a = 1 /* old value */"), "no `/* */` comments"),
        (function("a = a and b"), "write `&&`"),
        (function("a = a or b"), "write `||`"),
        (function("a = not a"), "write `!`"),
        (function("a = a ? 1 : 2"), "use `if` and `else`"),
        (function("a = a[1]"), "no arrays"),
        (function("a = a ^ b"), "no `^`"),
        ("void Test()\n  return 1\n".into(), "no `void`"),
    ] {
        let outcome = compiled(&source);
        let report = outcome.report(source.as_bytes());
        assert_eq!(outcome.findings.len(), 1, "{report}");
        assert!(report.contains(expected), "{report}");
    }
}

#[test]
fn a_script_needs_a_function() {
    assert_eq!(compiled("// nothing\n").codes(), ["bad-function-header"]);
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_bytes() {
    let source = String::from_utf8(sample("src/FLOW.SRC")).unwrap();
    let utf16 = "\u{feff}"
        .encode_utf16()
        .chain(source.encode_utf16())
        .flat_map(u16::to_le_bytes);
    for form in [
        source.replace('\n', "\r\n").into_bytes(),
        source.replace('\n', "\r").into_bytes(),
        source.replace('\n', "\0").into_bytes(),
        source.replace('\n', "\r\0").into_bytes(),
        source.replace(' ', "\t").into_bytes(),
        source.to_lowercase().into_bytes(),
        format!("\u{feff}{source}").into_bytes(),
        utf16.collect(),
    ] {
        assert!(compile::looks_like(&form));
        assert_eq!(
            compiled_as("flow.src", &form, &MOD).clean(),
            sample("unlinked/FLOW.RUN")
        );
    }
}

#[test]
fn names_that_differ_only_at_their_end_are_told_apart() {
    let script = |stem: &str| {
        let (short, long) = (format!("{stem}v"), format!("{stem}vv"));
        let head = format!("#define {stem}m 5\n#define {stem}n a.oil\nint {stem}f()\n  return 1\n");
        let body = format!(
            "int {short}, {long}\n{short} = {stem}m\n{long} = {stem}n\n{long}.oil = {short}"
        );
        let bytecode = compiled(head + &function(&body)).clean();
        let module = Module::read(&bytecode, &mut Diagnostics::default()).unwrap();
        bytecode[module.code_start..].to_vec()
    };
    let expected = script("q");
    for length in 2..=70 {
        assert_eq!(script(&"q".repeat(length)), expected, "{length}");
    }
}

#[test]
fn lines_and_strings_may_end_at_any_offset() {
    for length in 0..125 {
        let text = "x".repeat(length);
        let source = format!("Test()\n  \"{text}\"");
        let bytecode = compiled(&source).clean();
        let module = Module::read(&bytecode, &mut Diagnostics::default()).unwrap();
        assert_eq!(module.strings[0].text, text.as_bytes());
        assert_eq!(compiled(format!("{source}\r\n")).clean(), bytecode);
        let unclosed = format!("Test()\n  \"{text}\n// \"");
        assert_eq!(compiled(unclosed).codes(), ["bad-string"], "{length}");
    }
}

#[test]
fn other_languages_do_not_look_like_it() {
    for text in [
        "function onCreated() {\n  x = 1;\n}\n",
        "if (created)\n  x = 1;\n",
        "",
        "plain words\n",
    ] {
        assert!(!compile::looks_like(text.as_bytes()), "{text}");
    }
}

#[test]
fn a_real_signature_wins_over_an_assumed_one() {
    let call = function("Clamp(1, 2, 3)");
    let assuming = format!("#assume int Clamp(float a, float b, float c)\n{call}");
    assert_eq!(compiled(&assuming).clean(), compiled(&call).clean());
    assert_ne!(
        compiled_as("TEST", assuming.as_bytes(), &defines_only()).clean(),
        compiled(&call).clean()
    );
}

#[test]
fn the_source_map_leads_to_each_statement() {
    let source = function("if(a)\n  b = 1\nelse\n  b = 2");
    let options = compile::Options { source_map: true };
    let script = Outcome::of(|diagnostics| {
        compile::compile(source.as_bytes(), None, &MOD, &options, diagnostics)
    })
    .clean();
    let marks: Vec<_> = script
        .source_map
        .iter()
        .map(|mark| (mark.instruction, &source[mark.offset as usize..][..5]))
        .collect();
    assert_eq!(
        marks,
        [(0, "if(a)"), (2, "b = 1"), (5, "b = 2"), (7, "Test(")]
    );
}

/// The expected strings and sites are those of the standalone compiler ssc.
#[test]
fn a_macro_is_one_token_in_the_search_for_strings() {
    let defines = b"#define SUM 2 + 3\n#define DIV 4 / \"d\"\n#define SLASH \"/s\"\n";
    let within = Surroundings::with_defines(defines, &mut Diagnostics::default());
    for (lines, expected) in [
        ("a = 1 // note\na = SUM / \"b\"", ""),
        ("a = 1 // note\na = SUM\na = 1 / \"b\"", ""),
        ("a = 1 + 1 // note\na = SUM / \"b\"", "b unused"),
        ("a = 1 // note\na = DIV", "d unused"),
        ("a + SLASH\na++ / \"b\"", "/s used, b unused"),
        ("a = 1 // note\na = (SUM) / \"b\"", "b used"),
    ] {
        let bytes = compiled_as("TEST", function(lines).as_bytes(), &within).value;
        let bytes = bytes.expect(lines);
        let module = Module::read(&bytes, &mut Diagnostics::default()).unwrap();
        let entries = module.strings.iter().map(|entry| {
            let state = if entry.site == 0xffff {
                "unused"
            } else {
                "used"
            };
            format!("{} {state}", entry.text.escape_ascii())
        });
        assert_eq!(entries.collect::<Vec<_>>().join(", "), expected, "{lines}");
    }
}

#[test]
fn a_macro_for_a_scratch_string_is_its_tokens() {
    for line in [
        "LogMessage(S)",
        "f = S + 1.5",
        "a = (a + b * a) * 2 + S",
        "a = S -1",
    ] {
        let with_macro = function(&format!("#define S String(3)\n{line}"));
        let written_out = function(&line.replace('S', "String(3)"));
        assert_eq!(compiled(with_macro).value, compiled(written_out).value);
    }
}

#[test]
fn one_slip_gives_one_error() {
    let uses = "  self = FindSelf()\n  if(self.oil)\n    self.oil = self.oil - 1\n  else\n    self.oil = 9\n// end\n";
    for (start, line, expected) in [
        ("Test()\n  int slef\n", 3, "did you mean `slef`?"),
        ("Test()\n  itn self\n", 2, "did you mean `int`?"),
        ("Test()\n  double self\n", 2, "unknown type `double`"),
        ("Test()\n    int self\n", 2, "cannot be declared here"),
        ("Test()\nint self\n", 2, "indent it by two spaces"),
        ("Test()\n  int self = 0\n", 3, "a declaration has upset"),
        ("int Test int self)\n", 1, "expected a function header"),
        ("itn Test(int self)\n", 1, "expected a function header"),
        ("Test(self)\n", 2, "unknown name `self`"),
        ("Test(int self)\n  int i\ni = 0\n  i++\n", 3, "not indented"),
        (
            "Test(int self)\n  if(self)\n    1\n    2\n\t\t\t\t3\n      4\n",
            5,
            "each tab",
        ),
        ("Test(int self)\n  1\n   2\n    3\n", 3, "one space short"),
        ("Test(int self)\n  / an old note\n", 2, "two slashes"),
        (
            "Test(int self)\n  fi(self)\n    1\n  else\n    2\n",
            2,
            "`if`",
        ),
        ("Test(int self)\n  MAX_OIL = 1\n", 2, "`MAX_OIL` is a macro"),
        ("Test(int self)\n  RollDice(self + 1 6)\n", 2, "a comma or"),
    ] {
        let source = [start, uses].concat();
        let mut outcome = compiled(&source);
        outcome.findings.retain(|finding| finding.is_error());
        let report = outcome.report(source.as_bytes());
        assert_eq!(outcome.findings.len(), 1, "{start}{report}");
        assert!(report.starts_with(&format!("{line}:")), "{start}{report}");
        assert!(report.contains(expected), "{start}{report}");
    }
}

#[test]
fn text_that_the_game_skips_gets_a_warning() {
    for (line, expected) in [
        ("Other(a, b)", "`a` is ignored"),
        ("int Other(int a) {", "`{` is ignored"),
        ("if(1)", "this line starts a function"),
        ("\tGravity()", "a tab counts as one space"),
        ("#defnie A 1", "did you mean `#define`?"),
        ("#DEFINE A 1", "did you mean `#define`?"),
        ("# define A 1", "did you mean `#define`?"),
        ("#include \"MORE.TXT\"", "belong in DEFINE.TXT"),
        ("#ifdef A", "always compiled"),
        ("#proper a F 0", "declared in DEFINE.TXT"),
        ("int Other(void)", ""),
        ("# a remark", ""),
        ("#define A \"a\"\n#DEFINE A \"a\"", ""),
    ] {
        let source = format!("Test()\n  return 1\n{line}\n  return 2\n");
        let outcome = compiled(&source);
        let report = outcome.report(source.as_bytes());
        assert!(outcome.value.is_some(), "{report}");
        assert_eq!(outcome.findings.len(), expected.len().min(1), "{report}");
        assert!(report.contains(expected), "{report}");
    }
}
