use bytewright::{CompileOptions, Input};

fn fixed(name: &str, bytes: &[u8]) -> Vec<u8> {
    let fix = |bytes| bytewright::fix(Input::new(name, bytes), &CompileOptions::default());
    let once = fix(bytes).output.unwrap();
    assert_eq!(fix(&once.text).output.unwrap().applied, 0);
    once.text.clone()
}

#[test]
fn every_form_of_text_keeps_its_form() {
    let (old, new) = (
        "x = \"é\"\ny = a | b << 2\nf();",
        "x = \"é\";\ny = (a | b) << 2;\nf();",
    );
    let forms: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}\n\x1a").into(),
        |text| text.chars().map(|it| it as u8).collect(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    for form in forms {
        assert_eq!(fixed("a.gs2", &form(old)), form(new));
    }
}

#[test]
fn a_binary_level_keeps_all_else() {
    // Tiles of 12 bits, no links and no baddies. Then one NPC.
    let level = |script: &[u8]| {
        let start = [b"GR-V1.01", &[0; 64 * 64 * 3 / 2][..], b"#\n\xff\xff\xff\n"];
        [
            &start.concat(),
            &b"!!door.png#"[..],
            script,
            b"\n#\nsigns\xa7\n",
        ]
        .concat()
    };
    assert_eq!(
        fixed("a.graal", &level(b"x = 1\xa7y = 2;")),
        level(b"x = 1;\xa7y = 2;")
    );
}

#[test]
fn there_may_be_more_fixes_than_a_report_holds() {
    assert_eq!(
        fixed("a.gs2", &b"x = 1\n".repeat(350)),
        b"x = 1;\n".repeat(350)
    );
}

#[test]
fn a_fix_that_changes_what_the_reference_makes_is_left_out_among_others() {
    let mut options = CompileOptions::default();
    options.mode = bytewright::Mode::Official;
    let input = Input::new("a.gs2", b"x = a * b % c;\ny = a | b << 2;\nz = a * b % c;");
    let found = bytewright::check(input, &options).diagnostics;
    assert_eq!(found.iter().filter(|it| it.fix.is_some()).count(), 3);
    let fixed = bytewright::fix(input, &options).output.unwrap();
    let expected = "x = a * b % c;\ny = (a | b) << 2;\nz = a * b % c;";
    assert_eq!(String::from_utf8(fixed.text).unwrap(), expected);
}

#[test]
fn a_call_that_may_be_meant_as_gs1_is_left_alone() {
    let source = b"x = keycode(c); y = imgwidth(map.png);";
    assert_eq!(fixed("a.gs2", source), source);
}

#[test]
fn a_semicolon_splits_no_word() {
    let source = b"timeout = 9; 2lamps += 1;";
    assert_eq!(fixed("a.gs2", source), source);
    assert_eq!(fixed("a.gs2", b"x = 2 lamps += 1;"), b"x = 2; lamps += 1;");
}
