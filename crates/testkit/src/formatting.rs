//! The formatter's promises, checked without its own proof.

use anyhow::{Context, Result, ensure};
use bytewright::{CompileOptions, FormatOptions, Input, Mod};
use bytewright_core::SourceText;

/// Source that compiles is formatted. Only its blanks change, its bytecode does not, and a second
/// pass changes nothing. Gives the formatted file, if there is one.
pub fn holds(input: Input<'_>, within: &Mod) -> Result<Option<Vec<u8>>> {
    let input = input.with_mod(within);
    let options = FormatOptions::default();
    let (report, code) = (bytewright::format(input, &options), bytecode(input));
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
            code.is_none() || is_damaged,
            "source that compiles is refused\n{reason}"
        );
        return Ok(None);
    };
    let again = Input::new(input.name(), &formatted.text)
        .with_format(input.format())
        .with_mod(within);
    ensure!(bytecode(again) == code, "formatting changes the bytecode");
    ensure!(
        visible(again) == visible(input),
        "formatting changes more than blanks"
    );
    let second = bytewright::format(again, &options).output;
    let second = second.context("formatted source is refused")?;
    ensure!(
        second.text == formatted.text,
        "a second pass changes the text"
    );
    Ok(Some(formatted.text))
}

fn bytecode(input: Input<'_>) -> Option<Vec<Vec<u8>>> {
    let scripts = bytewright::compile(input, &CompileOptions::default()).output?;
    Some(scripts.into_iter().map(|script| script.bytecode).collect())
}

fn visible(input: Input<'_>) -> Vec<u8> {
    let mut text = SourceText::new(input.bytes()).bytes().to_vec();
    text.retain(|&byte| !byte.is_ascii_whitespace() && byte != 0);
    text
}
