//! Puts a piece of source in many positions, and checks what it passes to `out` in each.

use std::ops::Range;

use bytewright::{Mode, Place};
use bytewright_testkit::gs2::{compile, defect_warnings};
use bytewright_testkit::machine::{self, Ending};
use bytewright_testkit::promises;

/// Where statements can stand, at `#`, and how often they run there. The reference gets each of
/// these right by itself.
const STATEMENT_POSITIONS: &[(&str, usize)] = &[
    ("#", 1),
    ("run(); function run() { # return 0; }", 1),
    ("run = function () { # return 0; }; run();", 1),
    ("if (1 || 0) { # }", 1),
    ("if (1 && 0) { out(0); } else { # }", 1),
    ("for (pass = 0; pass < 2; pass++) { # }", 2),
    ("for (pass : {1, 2}) { # }", 2),
    ("switch (1) { case 1: # break; }", 1),
    ("with (level) { # }", 1),
    ("new Panel(\"panel\") { # }", 1),
];

/// Where an expression can stand, and what `out` is then given. The value replaces `#` there too.
const EXPRESSION_POSITIONS: &[(&str, &str)] = &[
    ("out(#);", "#"),
    ("out(7, #, 8);", "7, #, 8"),
    ("result = #; out(result);", "#"),
    ("cells = {0}; cells[0] = #; out(cells);", "{#}"),
    ("out({7, #});", "{7, #}"),
    ("out(0 ? 7 : (#));", "#"),
    ("get = function () { return #; }; out(get());", "#"),
    ("if (out(#) == 0 && 1) { out(7); }", "# | 7"),
    ("result = !out(#); out(result);", "# | 1"),
];

/// What the reference's bytes do with a piece of source.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reference {
    /// They are wrong in some position, and compatibility mode warns wherever they are.
    Wrong,
    /// They may be wrong, with no warning promised.
    Doubtful,
    /// There are none, or they are right. Compatibility mode gives the right result or a warning.
    Silent,
}

/// Checks a whole script. `expected` has the arguments of each call to `out`, parted by ` | `.
#[track_caller]
pub(crate) fn script(reference: Reference, source: &str, expected: &str) {
    check_all(reference, source, [("#".to_owned(), expected.to_owned())]);
}

/// Checks statements in every position. They must set every variable that they read.
#[track_caller]
pub(crate) fn statements(reference: Reference, source: &str, expected: &str) {
    check_all(reference, source, everywhere("#", expected));
}

/// Checks an expression in every position, after the statements of `setup`.
#[track_caller]
pub(crate) fn expression(reference: Reference, setup: &str, source: &str, value: &str) {
    let positions = EXPRESSION_POSITIONS
        .iter()
        .flat_map(|(position, expected)| {
            everywhere(
                &format!("{setup} {position}"),
                &expected.replace('#', value),
            )
        });
    check_all(reference, source, positions);
}

/// Checks that the default mode refuses a script.
#[track_caller]
pub(crate) fn refused(source: &str) {
    assert!(
        !compile(source.as_bytes(), Mode::Corrected).is_ok(),
        "{source}"
    );
}

fn everywhere(statements: &str, expected: &str) -> Vec<(String, String)> {
    let place = |&(position, runs): &(&str, usize)| {
        (
            position.replace('#', statements),
            vec![expected; runs].join(" | "),
        )
    };
    STATEMENT_POSITIONS.iter().map(place).collect()
}

#[track_caller]
fn check_all(
    reference: Reference,
    piece: &str,
    positions: impl IntoIterator<Item = (String, String)>,
) {
    let mut was_wrong = false;
    for (position, expected) in positions {
        let source = position.replace('#', piece);
        let start = position.find('#').expect("a position has a `#`");
        if let Err(broken) = promises::default_output_verifies(source.as_bytes()) {
            panic!("{source}\n{broken}");
        }
        assert_eq!(outcome(&source, Mode::Corrected), expected, "{source}");

        let compat = outcome(&source, Mode::Compat);
        if compat != expected && reference != Reference::Doubtful {
            was_wrong = true;
            let is_warned = warns_within(&source, start..start + piece.len());
            assert!(
                is_warned,
                "{source}\ngives {compat} in compatibility mode, with no warning there"
            );
        }
    }
    assert!(
        was_wrong || reference != Reference::Wrong,
        "{piece}\nshows no defect"
    );
}

fn outcome(source: &str, mode: Mode) -> String {
    let report = compile(source.as_bytes(), mode);
    let Some([script]) = report.output.as_deref() else {
        panic!(
            "{source}\nis refused in {mode:?} mode: {:#?}",
            report.diagnostics
        );
    };
    let run = machine::run(&script.bytecode, 2000 + source.len());
    let mut outputs = Vec::new();
    for call in &run.trace {
        if let Some((_, arguments)) = call.split_once("out(") {
            outputs.push(&arguments[..arguments.len() - 1]);
        } else if !["new Panel(panel)", "addcontrol(panel)"].contains(&call.as_str()) {
            outputs.push(
                call.rsplit_once("level.")
                    .or(call.rsplit_once("panel."))
                    .map_or(call, |split| split.1),
            );
        }
    }
    match run.ending {
        Ending::Returned(_) => outputs.join(" | "),
        ending => format!("{ending:?}"),
    }
}

fn warns_within(source: &str, piece: Range<usize>) -> bool {
    defect_warnings(source.as_bytes()).iter().any(|warning| {
        matches!(warning.place, Place::Text(span) if (span.start as usize) < piece.end && piece.start < span.end as usize)
    })
}
