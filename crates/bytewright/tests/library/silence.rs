use bytewright::{CompileOptions, Input};

const SILENCED: &str = "a == 1; // bytewright: allow(no-effect)\n";

fn lines_with_findings(name: &str, bytes: &[u8]) -> Vec<u32> {
    let input = Input::new(name, bytes);
    let report = bytewright::check(input, &CompileOptions::default());
    assert_eq!(report.warnings, report.diagnostics.len());
    let line = |found: &bytewright::Diagnostic| match found.place {
        bytewright::Place::Text(span) => input.locator().locate(span.start).line,
        _ => panic!("{found}"),
    };
    report.diagnostics.iter().map(line).collect()
}

#[test]
fn silenced_findings_do_not_count_towards_the_limit() {
    let source = SILENCED.repeat(500) + "b == 1;\n";
    assert_eq!(lines_with_findings("a.gs2", source.as_bytes()), [501]);
}

#[test]
fn comments_count_in_every_form_of_text() {
    let source = format!("// bytewright: allow(no-effect)\né == 1;\n{SILENCED}b == 1;\n");
    let source = source.replace('é', "\"é\"");
    let units = "\u{feff}".encode_utf16().chain(source.encode_utf16());
    for bytes in [
        source.replace('\n', "\r\n").into_bytes(),
        source.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{source}").into_bytes(),
        source.chars().map(|it| it as u8).collect(),
        units.flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(lines_with_findings("a.gs2", &bytes), [4]);
    }
}

#[test]
fn statistics_know_the_omitted_findings() {
    let source = "a == 1;\n".repeat(700) + &"if (a = 1) f();\n".repeat(5);
    let input = Input::new("a.gs2", source.as_bytes());
    let report = bytewright::check(input, &CompileOptions::default());
    let mut counts = Vec::from_iter(report.omitted_codes.iter().map(|it| (it.0.name, it.1)));
    counts.sort();
    assert_eq!(counts, [("assignment-in-condition", 5), ("no-effect", 600)]);
}
