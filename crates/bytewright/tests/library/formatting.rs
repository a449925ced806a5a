//! `format` on SoulFu scripts, and what it does for any language.

use bytewright::{FormatOptions, Formatted, Input, Mod, Report};

fn report(file: &[u8]) -> Report<Formatted> {
    bytewright::format(Input::new("CBAT.SRC", file), &FormatOptions::default())
}

#[track_caller]
fn check(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) {
    let (old, new) = (old.as_ref(), new.as_ref());
    let first = report(old);
    assert_eq!(first.diagnostics, []);
    let first = first.output.unwrap();
    assert_eq!(
        first.text.escape_ascii().to_string(),
        new.escape_ascii().to_string()
    );
    assert_eq!(first.changed, old != new);
    assert!(!report(new).output.unwrap().changed);
}

#[track_caller]
fn check_body(old: &str, new: &str) {
    let script = |body| format!("int Go(int a, int b)\n{body}\n// end\n");
    check(script(old), script(new));
}

#[test]
fn tokens_are_spaced_and_keep_their_spelling() {
    check(
        "INT  Go ( int a,float f )\n  return a\n",
        "INT Go(int a, float f)\n  return a\n",
    );
    for (old, new) in [
        ("a=(a+010)*b>>2", "a = (a + 010) * b >> 2"),
        ("a=ToInt( 1.50f*-2. )", "a = ToInt(1.50f * -2.)"),
        ("a=a-1", "a = a - 1"),
        ("a= - b- -a", "a = -b - -a"),
        ("a=a%-1", "a = a % -1"),
        ("a=! ( a&&!b )", "a = !(a && !b)"),
        ("a ++", "a++"),
        ("RETURN   - a", "RETURN -a"),
        ("return (a)", "return(a)"),
        ("a=' '+','", "a = ' ' + ','"),
        ("a=\"x ,\t// y\"  ", "a = \"x ,\t// y\""),
        ("a=RollDice(1\t2)", "a = RollDice(1 2)"),
    ] {
        check_body(&format!("  {old}"), &format!("  {new}"));
    }
}

#[test]
fn a_space_that_decides_the_tokens_stays() {
    check_body("  a=-  1", "  a = - 1");
    check_body("  a=- -1", "  a = - -1");
    check("Go( );  //  x\n  return 1\n", "Go();  //  x\n  return 1\n");
}

#[test]
fn lines_keep_the_level_that_the_game_sees() {
    check_body(
        "   if (a)\n     a=1\n\t\tb=2",
        "  if(a)\n    a = 1\n  b = 2",
    );
    check_body("  if(a)\n      a=1", "  if(a)\n      a = 1");
}

#[test]
fn single_blank_lines_stay() {
    check("\n\nGo()\n \n\n\n  return 1\n\n\n", "Go()\n\n  return 1\n");
    check("Go()\n  return 1", "Go()\n  return 1\n");
}

#[test]
fn a_last_line_of_spaces_stays_if_it_closes_a_block() {
    let open = "Go(int a)\n  while(a)\n    a--\n";
    check(format!("{open}\n  \n\n"), format!("{open}  \n"));
    check(format!("{open} "), format!("{open}  \n"));
    check(format!("{open}      \n"), open);
    let after_no_statement = format!("#define NONE\n{open}NONE\n    \n");
    check(&after_no_statement, &after_no_statement);
    check(
        format!("{open}// end\n    \n"),
        format!("{open}// end\n    \n"),
    );
    check(format!("{open}// end\n \n"), format!("{open}// end\n"));
}

#[test]
fn comments_and_directives_stay_where_they_were() {
    check_body(
        "//  a=1 \n      // deep\n  a=2//x",
        "//  a=1\n      // deep\n  a = 2 //x",
    );
    check_body(
        "#define  ONE   1+0  // x\n  a=ONE",
        "#define  ONE   1+0  // x\n  a = ONE",
    );
    check_body(
        "  a=1      // one\n  b=a+20   // two\n           // more\n  a=3    // alone",
        "  a = 1      // one\n  b = a + 20 // two\n             // more\n  a = 3 // alone",
    );
}

#[test]
fn a_comment_of_one_slash_is_a_comment() {
    check_body("// a\n/   b,c\n  a=1", "// a\n/   b,c\n  a = 1");
    check_body("  a=1 // a\n\n  b=2 / b,c", "  a = 1 // a\n\n  b = 2 / b,c");
}

#[test]
fn opening_comments_that_are_read_as_data_stay() {
    let opening = "\n // Walk  \n#define A 1 \n\n\n// Run\t \n";
    let script =
        |opening, gap, name| format!("{opening}{gap}Go()\n  return(\"FILE:{name}.SRC\" + 3)\n");
    check(
        script(opening, "\n\n", "CBAT"),
        script(opening, "\n", "CBAT"),
    );

    let plain = format!("{opening}Go()\n  return 1\n");
    check(&plain, "// Walk\n#define A 1\n\n// Run\nGo()\n  return 1\n");
    let within = Mod::new([("WMENU.SRC", script("", "", "CBAT"))]);
    let input = Input::new("cbat.src", plain.as_bytes()).with_mod(&within);
    let formatted = bytewright::format(input, &FormatOptions::default());
    assert!(!formatted.output.unwrap().changed);
}

#[test]
fn a_script_needs_no_mod() {
    check_body(
        "  if (a==TRUE)\n    a=FUNKY.Go(b,MAX-1)",
        "  if(a == TRUE)\n    a = FUNKY.Go(b, MAX - 1)",
    );
}

#[test]
fn encoding_and_line_ends_are_kept() {
    let (old, new) = (
        "Go( )\n\n\n  return  \"é\" //é",
        "Go()\n\n  return \"é\" //é\n",
    );
    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(unit)
            .collect()
    }
    let forms: [fn(&str) -> Vec<u8>; 9] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replacen('\n', "\r\n", 1).into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("{text}\x1a\r\n").into(),
        |text| text.chars().map(|it| it as u8).collect(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_be_bytes),
        |text| utf16(&format!("{text}\x1a"), u16::to_le_bytes),
    ];
    for form in forms {
        check(form(old), form(new));
    }
}

#[test]
fn a_faulty_file_gives_its_error_and_no_text() {
    let mut damaged: Vec<_> = "\u{feff}Go( )\n  return 1 //".encode_utf16().collect();
    damaged.push(0xD800);
    let damaged: Vec<_> = damaged.into_iter().flat_map(u16::to_le_bytes).collect();
    for (file, code) in [
        (&b"Go()\n  return(1\n"[..], "unbalanced-parentheses"),
        (b"Go()\n  return(1);\n", "unknown-name"),
        (b"Go(int a)\n  if(a)\n  a=MAX\n", "missing-body"),
        (b"Go()\n  return \"a\n", "bad-string"),
        (&damaged, "not-formatted"),
    ] {
        let report = report(file);
        assert_eq!(
            (report.output, report.diagnostics[0].code.name),
            (None, code)
        );
    }
}
