//! Checks of the toolchain by what its output does, and checks of the tools that do the checking.

mod findings;
mod formatting;
mod formatting_gs2;
mod limits;
mod machine;
mod other_defects;
mod positions;
mod properties;
mod shrink;
mod soulfu;
mod wrong_results;

/// A script that must compile. The promises hold trivially for one that does not.
#[track_caller]
fn valid(source: &str) -> &[u8] {
    let report = bytewright_testkit::gs2::compile(source.as_bytes(), bytewright::Mode::Corrected);
    assert!(report.is_ok(), "{source}\n{:?}", report.diagnostics);
    source.as_bytes()
}
