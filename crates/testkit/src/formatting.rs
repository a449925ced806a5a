//! The formatter's promises, checked without its own proof.

use anyhow::{Context, Result, ensure};
use bytewright::{CompileOptions, Format, FormatOptions, Input, Mod, Mode, Side};
use bytewright_core::SourceText;

/// Source that compiles is formatted. Only its blanks change, its bytecode does not, and a second
/// pass changes nothing. Gives the formatted file, if there is one.
pub fn holds(input: Input<'_>, within: &Mod) -> Result<Option<Vec<u8>>> {
    holds_with(input.with_mod(within), within, &FormatOptions::default())
}

/// As [`holds`], in any style.
pub fn holds_with(
    input: Input<'_>,
    within: &Mod,
    options: &FormatOptions,
) -> Result<Option<Vec<u8>>> {
    let default = CompileOptions::default();
    let (report, code) = (
        bytewright::format(input, options),
        bytecode(input, &default),
    );
    ensure!(
        report.is_ok() == report.output.is_some(),
        "a refusal has no error"
    );
    let Some(formatted) = report.output else {
        let reason = &report.diagnostics[0].message;
        // Only UTF-16 can be damaged so that it cannot be written again.
        let is_damaged =
            SourceText::new(input.bytes()).is_transcoded() && reason.contains("UTF-16");
        ensure!(
            code.is_none() || is_damaged || is_misread_by_reference(input),
            "source that compiles is refused\n{reason}"
        );
        return Ok(None);
    };
    let again = Input::new(input.name(), &formatted.text)
        .with_format(input.format())
        .with_mod(within);
    ensure!(
        bytecode(again, &default) == code,
        "formatting changes the bytecode"
    );
    if input.format() == Format::Gs2 {
        other_builds_stay(input, again)?;
    }
    ensure!(
        visible(again) == visible(input),
        "formatting changes more than blanks"
    );
    let second = bytewright::format(again, options).output;
    let second = second.context("formatted source is refused")?;
    ensure!(
        second.text == formatted.text,
        "a second pass changes the text"
    );
    Ok(Some(formatted.text))
}

/// What the decompiler makes of this bytecode is formatted already.
pub fn decompiles_formatted(bytecode: &[u8]) -> Result<()> {
    let source = bytewright::decompile(Input::new("script.gs2bc", bytecode)).output;
    let text = source.context("it does not decompile")?.text;
    let formatted = holds(Input::new("script.gs2", &text), &Mod::default())?;
    let formatted = formatted.context("decompiled source is refused")?;
    let lines = |text| <[u8]>::split(text, |&byte| byte == b'\n').map(String::from_utf8_lossy);
    let change = lines(&text)
        .zip(lines(&formatted))
        .find(|(old, new)| old != new);
    ensure!(
        formatted == text,
        "decompiled source is not formatted\n{change:?}"
    );
    Ok(())
}

/// The reference's and the official bytes of the client's half stay, as does the server's half.
fn other_builds_stay(old: Input<'_>, new: Input<'_>) -> Result<()> {
    for (mode, side) in [
        (Mode::Compat, Side::Client),
        (Mode::Official, Side::Client),
        (Mode::Corrected, Side::Server),
    ] {
        let mut options = CompileOptions::default();
        (options.mode, options.side) = (mode, Some(side));
        let before = bytecode(old, &options);
        ensure!(
            before.is_none() || before == bytecode(new, &options),
            "formatting changes the bytecode of {mode:?}, {side:?}"
        );
    }
    Ok(())
}

/// Where the reference takes code for a string or a comment, blanks decide its bytes.
fn is_misread_by_reference(input: Input<'_>) -> bool {
    let mut options = CompileOptions::default();
    (options.mode, options.side) = (Mode::Compat, Some(Side::Client));
    let found = bytewright::compile(input, &options).diagnostics;
    let causes = ["compat-string-runs-on", "compat-carriage-return"];
    found.iter().any(|it| causes.contains(&it.code.name))
}

fn bytecode(input: Input<'_>, options: &CompileOptions) -> Option<Vec<Vec<u8>>> {
    let scripts = bytewright::compile(input, options).output?;
    Some(scripts.into_iter().map(|script| script.bytecode).collect())
}

fn visible(input: Input<'_>) -> Vec<u8> {
    let mut text = SourceText::new(input.bytes()).bytes().to_vec();
    text.retain(|&byte| !byte.is_ascii_whitespace() && !matches!(byte, 0 | 0x0B));
    text
}
