//! The formatter's promises, on SoulFu scripts that are laid out as badly as can be.

use bytewright::{CompileOptions, FormatOptions, Input, Mod};
use bytewright_testkit::formatting;
use fastrand::Rng;

const SEEDS: u64 = 1500;

const OPERANDS: &[&str] = &[
    "a",
    "b",
    "f",
    "a.x",
    "1",
    "-1",
    "2.5",
    "--3",
    "'c'",
    "' '",
    "'/'",
    "\"/ x,\"",
    "\"//é \"",
    "TWO",
    "SUM",
    "a ++",
    "FindSelf ( )",
];
const OPERATORS: &[&str] = &[
    "+", "-", "-", "/", "/", "*", "%", "<", "<<", "==", "!=", "&", "&&",
];
const ASIDES: &[&str] = &[
    "",
    "",
    "// a , b",
    "//",
    "/ it's  so",
    "#define X  1",
    "#define Y \"x",
    "#note",
    "NONE",
    "int c , d",
];
const COMMENTS: &[&str] = &["", "", "", "", "", "// x", "//é  ", "/ y,z"];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Tokens with a `~` between them.
fn expression(rng: &mut Rng, depth: u32) -> String {
    let inner = |rng: &mut Rng| expression(rng, depth - 1);
    match rng.u32(..if depth == 0 { 1 } else { 6 }) {
        0 | 1 => pick(rng, OPERANDS).into(),
        2 => format!("{}~{}", pick(rng, &["-", "!"]), inner(rng)),
        3 => format!(
            "{}(~{}~)",
            pick(rng, &["", "Sqrt~", "Elsewhere~"]),
            inner(rng)
        ),
        _ => format!("{}~{}~{}", inner(rng), pick(rng, OPERATORS), inner(rng)),
    }
}

fn script(rng: &mut Rng) -> String {
    let ends = [
        &["\n"][..],
        &["\r\n"],
        &["\r"],
        &["\0"],
        &["\n\r"],
        &["\n", "\r\n", "\r\r\n"],
    ];
    let ends = ends[rng.usize(..ends.len())];
    let mut lines = vec![
        (0, pick(rng, &["", "// \"FILE:A.SRC\""]).to_owned()),
        (0, "#define TWO 2".into()),
        (0, "#define SUM 1+2".into()),
        (0, "#define NONE".into()),
        (0, "int Go~(~int a~,~int b~,~float f~)".into()),
    ];
    let (mut level, mut needs_body) = (1, false);
    while needs_body || lines.len() < 6 || rng.u32(..4) > 0 {
        level = if needs_body {
            level + 1
        } else {
            rng.usize(1..=level)
        };
        let (opening, closing) = [
            ("a~=~", ""),
            ("if~(~", "~)"),
            ("while~(~", "~)"),
            ("return ~", ""),
        ][rng.usize(..4)];
        needs_body = !closing.is_empty();
        let (value, comment) = (expression(rng, 2), pick(rng, COMMENTS));
        lines.push((level, format!("{opening}{value}{closing}~{comment}")));
        while rng.u32(..3) == 0 {
            lines.push((rng.usize(..4), pick(rng, ASIDES).into()));
        }
    }
    let mut text = String::new();
    for (level, line) in lines {
        text += &pick(rng, &["  ", "  ", "\t "]).repeat(level);
        text += pick(rng, &["", "", "", " "]);
        for piece in line.split('~') {
            text.extend([piece, pick(rng, &["", "", " ", " ", "  ", "\t"])]);
        }
        text += pick(rng, ends);
    }
    text.truncate(text.len() - rng.usize(..2));
    text
}

#[test]
fn generated_scripts_keep_their_bytecode_and_settle_in_one_pass() {
    let within = Mod::default();
    let is_changed = |&seed: &u64| {
        let source = script(&mut Rng::with_seed(seed));
        let formatted = formatting::holds(Input::new("A.SRC", source.as_bytes()), &within);
        let formatted =
            formatted.unwrap_or_else(|fault| panic!("{fault}\nseed {seed}: {source:?}"));
        formatted.is_some_and(|text| text != source.as_bytes())
    };
    // The promises hold trivially for a script with a syntax error.
    let changed = (0..SEEDS).filter(is_changed).count() as u64;
    assert!(changed > SEEDS / 4, "{changed}");
}

#[test]
fn decompiled_scripts_are_formatted() {
    let mut count = 0;
    for seed in 0..SEEDS {
        let source = script(&mut Rng::with_seed(seed));
        let source = Input::new("A.SRC", source.as_bytes());
        let scripts = bytewright::compile(source, &CompileOptions::default()).output;
        for script in scripts.iter().flatten() {
            let decompiled = bytewright::decompile(Input::new("A.RUN", &script.bytecode));
            let text = decompiled.output.unwrap().text;
            let report = bytewright::format(Input::new("A.SRC", &text), &FormatOptions::default());
            // Wrong code may give source that does not compile.
            let Some(formatted) = report.output else {
                continue;
            };
            assert_eq!(
                String::from_utf8_lossy(&formatted.text),
                String::from_utf8_lossy(&text)
            );
            count += 1;
        }
    }
    assert!(count > SEEDS / 10, "{count}");
}
