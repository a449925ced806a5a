//! The page that lists every diagnostic code.

use super::{code, table};
use bytewright::{Code, Severity};

const INTRODUCTION: &str = "\
# Diagnostic codes

Every error and warning shows its code, as in `error[too-deep]`. Codes are stable, and [JSON](json.md) gives the same ones.
`bytewright explain CODE` gives the reason, with an example.
`--allow CODE` or [a comment](command-line.md#silencing-a-warning) silences a warning, and `--deny-warnings` fails a file that has any. Errors cannot be silenced.
";

pub(super) fn page() -> String {
    let (gs2, soulfu) = (bytewright_gs2::codes::ALL, bytewright_soulfu::codes::ALL);
    let shared: Vec<_> = bytewright::codes()
        .filter(|code| !gs2.contains(code) && !soulfu.contains(code))
        .collect();
    let sections = [
        ("GS2", gs2),
        ("SoulFu", soulfu),
        ("Both formats", &shared[..]),
        ("Files and folders", bytewright_cli::codes::ALL),
    ];
    sections
        .iter()
        .fold(INTRODUCTION.to_owned(), |page, (title, codes)| {
            page + &format!("\n## {title}\n\n{}", section(codes))
        })
}

fn section(codes: &[&Code]) -> String {
    let mut codes = codes.to_vec();
    codes.sort_by_key(|kind| (kind.severity, kind.name));
    let severity = |kind: &Code| {
        if kind.severity == Severity::Error {
            "error"
        } else {
            "warning"
        }
    };
    table(
        ["Code", "Severity", "Meaning"],
        codes
            .iter()
            .map(|kind| [code(kind.name), severity(kind).into(), kind.summary.into()]),
    )
}
