//! Leaves out the findings that a mod's copy of a file has only because its base has them.
//!
//! An edit moves lines and offsets, so a finding is known by its code, its function and the text
//! of its line; in bytecode, by its message.

use crate::{Diagnostic, Format, Input, Kind, Mod, Place, Report, decompile};
use bytewright_core::SourceText;
use std::borrow::Cow;

/// Takes out of a `report` what the same `command` finds in the base's version of the input.
pub(crate) fn remove<T>(
    input: Input<'_>,
    report: &mut Report<T>,
    command: impl FnOnce(Input<'_>) -> Report<T>,
) {
    if report.diagnostics.is_empty() || input.format() != Format::SoulFu {
        return;
    }
    let Some(base) = input.within().base.as_deref() else {
        return;
    };
    let Some(original) = original_of(input, base) else {
        return;
    };
    let mut inherited = traits_of(
        &command(input.version_in(base, &original)).diagnostics,
        &original,
    );
    let own = traits_of(&report.diagnostics, input.bytes());
    // An error in text is a reason for there being no output, whoever made it.
    let may_go = |found: &Diagnostic| !found.is_error() || input.kind() == Kind::Bytecode;
    let mut is_inherited = vec![false; own.len()];
    // Of equal lines, the one with the same neighbours is the original. Decompiled source has
    // other lines altogether.
    let is_decompiled = matches!(original, Cow::Owned(_));
    for compared_lines in [3, usize::from(!is_decompiled)] {
        for (at, traits) in own.iter().enumerate() {
            let is_same = |other: &Traits| {
                (other.code, &other.function) == (traits.code, &traits.function)
                    && other.lines[..compared_lines] == traits.lines[..compared_lines]
            };
            if !is_inherited[at]
                && may_go(&report.diagnostics[at])
                && let Some(position) = inherited.iter().position(is_same)
            {
                inherited.swap_remove(position);
                is_inherited[at] = true;
            }
        }
    }
    let mut is_inherited = is_inherited.into_iter();
    report.retain(|_| is_inherited.next() == Some(false));
}

/// The base's version of an input. For a source that the base lacks, that is its decompiled RUN.
fn original_of<'a>(input: Input<'_>, base: &'a Mod) -> Option<Cow<'a, [u8]>> {
    let partner = |extension| base.partner(input.name(), extension);
    match input.kind() {
        Kind::Defines => base.defines().map(Cow::from),
        Kind::Bytecode => partner("RUN").map(|(_, bytes)| bytes.into()),
        Kind::Source if let Some((_, source)) = partner("SRC") => Some(source.into()),
        Kind::Source => {
            let (name, bytes) = partner("RUN")?;
            Some(
                decompile(Input::new(name, bytes).with_mod(base))
                    .output?
                    .text
                    .into(),
            )
        }
        _ => None,
    }
}

struct Traits {
    code: &'static str,
    function: Vec<u8>,
    /// Its line, the one before and the one after.
    lines: [Vec<u8>; 3],
}

fn traits_of(findings: &[Diagnostic], file: &[u8]) -> Vec<Traits> {
    let text = SourceText::new(file);
    let code_of = |line: &std::ops::Range<usize>| without_comment(&text.bytes()[line.clone()]);
    let is_code = |line: &_| !code_of(line).trim_ascii().is_empty();
    let lines: Vec<_> = text.lines().filter(is_code).collect();
    let essence = |at: usize| {
        lines
            .get(at)
            .map(code_of)
            .map(essence_of)
            .unwrap_or_default()
    };
    let traits = |finding: &Diagnostic| {
        let (function, lines) = match &finding.place {
            Place::Text(span) => {
                let at = lines.partition_point(|line| line.end <= span.start as usize);
                let mut margin = lines.iter().take(at + 1).map(code_of).rev();
                let header = margin.find(|line| line[0].is_ascii_alphabetic());
                let opening = header.and_then(|line| line.split(|&byte| byte == b'(').next());
                let name =
                    opening.and_then(|it| it.trim_ascii().rsplit(|&byte| byte == b' ').next());
                (
                    name.map(essence_of),
                    [at, at.wrapping_sub(1), at + 1].map(essence),
                )
            }
            place => {
                let function = match place {
                    Place::Instruction { function, .. } => function.clone().map(Vec::from),
                    _ => None,
                };
                let words = finding
                    .message
                    .split(' ')
                    .filter(|it| !it.starts_with("0x"));
                (
                    function,
                    [words.collect::<String>().into(), Vec::new(), Vec::new()],
                )
            }
        };
        Traits {
            code: finding.code.name,
            function: function.unwrap_or_default(),
            lines,
        }
    };
    findings.iter().map(traits).collect()
}

fn without_comment(line: &[u8]) -> &[u8] {
    let comment = line.array_windows().position(|pair| pair == b"//");
    &line[..comment.unwrap_or(line.len())]
}

/// A line without its blanks, and in one letter case.
fn essence_of(line: &[u8]) -> Vec<u8> {
    let marks = line.iter().filter(|byte| !byte.is_ascii_whitespace());
    marks.map(u8::to_ascii_uppercase).collect()
}
