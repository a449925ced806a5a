//! What the decompiler says about its own output: the verdict, defects, and what it could not read.

use super::lifter::Failure;
use super::{Attempt, Dialect};
use crate::asm::Lister;
use crate::bytecode::{Module, Outline};
use crate::codes;
use crate::quirk::{Quirk, as_clause};
use bytewright_core::escape::printable;
use bytewright_core::{Diagnostic, Diagnostics, Place, Verdict};
use std::ops::Range;

const COMMENT_WIDTH: usize = 88;
const EVENT_MASK: &str = "the bytecode subscribes to GS1 events, which source cannot express, so its top-level code may no longer be run for them";

/// The finished text: the verdict, the client marker, and the source with its defects pointed out.
pub(super) fn annotate(
    module: &Module<'_>,
    outline: &Outline<'_>,
    attempt: &Attempt,
    verdict: Verdict,
    is_whole: bool,
) -> Vec<u8> {
    let outcome = match (verdict, attempt.dialect) {
        (Verdict::Identical, _) => "identical by default. This compiles to the original bytecode.",
        (Verdict::IdenticalWithCompat, _) => {
            "identical with --compat. The bytecode has defects, marked below."
        }
        _ if !is_whole => "not identical. The file is damaged; this is what could be read.",
        _ if !attempt.failures.is_empty() => "not identical. Parts are kept as commented assembly.",
        _ if attempt.mismatch.is_none() => "not identical. This text does not compile.",
        (_, Dialect::Official) => {
            "not identical. The official compiler writes other bytes than ours."
        }
        (_, Dialect::Reference) => "not identical. It comes nearest with --compat.",
        (_, Dialect::Corrected) => "not identical. This does not compile to the original bytecode.",
    };
    let mut text = format!("// Decompiled by Bytewright: {outcome}\n//#CLIENTSIDE\n").into_bytes();
    if let Some(header) = module.header {
        let (kind, name) = (printable(header.kind()), printable(header.name()));
        push_comment(
            &mut text,
            &format!(
                "The verdict leaves out the network header. To write one, compile with --header {kind},{name}"
            ),
        );
    }
    if module.events != 0 {
        push_paragraph(
            &mut text,
            0,
            &format!("Warning: {EVENT_MASK} (mask {:#x}).", module.events),
        );
    }
    for body in &outline.bodies {
        for alias in body.names.iter().skip(1) {
            push_comment(
                &mut text,
                &format!(
                    "Warning: the bytecode also lists {} as {}; this text does not.",
                    body.title(),
                    printable(alias)
                ),
            );
        }
    }
    let mut defects = attempt.quirks.applied.clone();
    defects.sort_unstable();
    let (mut defects, mut line_end) = (&defects[..], 0);
    for line in attempt.text.split_inclusive(|&byte| byte == b'\n') {
        line_end += line.len();
        let on_line = defects
            .split_off(
                ..defects
                    .iter()
                    .take_while(|(span, _)| (span.start as usize) < line_end)
                    .count(),
            )
            .unwrap_or_default();
        let mut quirks: Vec<_> = on_line.iter().map(|&(_, quirk)| quirk).collect();
        quirks.sort_unstable();
        quirks.dedup();
        let (harmful, harmless): (Vec<Quirk>, Vec<Quirk>) =
            quirks.iter().partition(|quirk| quirk.code().is_some());
        for quirk in harmful {
            let indent = line.len() - line.trim_ascii_start().len();
            push_paragraph(
                &mut text,
                indent,
                &format!("Defect kept by --compat: {}.", as_clause(quirk.effect())),
            );
        }
        text.extend_from_slice(line);
        if let Some(quirk) = harmless.first() {
            text.pop();
            text.push(b' ');
            push_comment(
                &mut text,
                &format!("--compat: {}", as_clause(quirk.effect())),
            );
        }
    }
    text
}

/// Appends a comment, wrapped into lines.
fn push_paragraph(text: &mut Vec<u8>, indent: usize, mut rest: &str) {
    while !rest.is_empty() {
        let end = rest
            .get(..COMMENT_WIDTH)
            .and_then(|line| line.rfind(' '))
            .unwrap_or(rest.len());
        text.resize(text.len() + indent, b' ');
        push_comment(text, &rest[..end]);
        rest = rest[end..].trim_start();
    }
}

fn push_comment(text: &mut Vec<u8>, comment: &str) {
    // A marker counts even inside a comment.
    text.extend(format!("// {}\n", comment.replace("//#", "//\\x23")).into_bytes());
}

pub(super) fn warn(
    module: &Module<'_>,
    outline: &Outline<'_>,
    attempt: &Attempt,
    diagnostics: &mut Diagnostics,
) {
    for &Failure { index, cause } in &attempt.failures {
        let function = outline
            .owner(index)
            .map(|owner| outline.bodies[owner].title());
        let place = Place::Instruction {
            offset: module.start_of(index) as u32,
            index: index as u32,
            function,
        };
        let warning = Diagnostic::new(
            bytewright_core::codes::NOT_STRUCTURED,
            place,
            format!("this code is kept as commented assembly: {cause}"),
        );
        diagnostics
            .push(warning.with_help("`bytewright check` shows whether the bytecode is sound"));
    }
    if module.events != 0 {
        diagnostics.push(Diagnostic::new(codes::GS1_EVENT, Place::File, EVENT_MASK));
    }
}

/// Lists the parts that could not be structured.
pub(super) struct Listing<'a> {
    module: &'a Module<'a>,
    /// Worked out at the first failure, as most modules have none.
    lister: Option<Lister<'a>>,
}

impl<'a> Listing<'a> {
    pub(super) fn new(module: &'a Module<'a>) -> Self {
        Self {
            module,
            lister: None,
        }
    }

    pub(super) fn push_commented(
        &mut self,
        text: &mut Vec<u8>,
        outline: &Outline<'_>,
        range: Range<usize>,
        failure: &Failure,
    ) {
        let lister = self.lister.get_or_insert_with(|| Lister::of(self.module));
        let part = outline.owner(range.start).map_or_else(
            || "top-level code".into(),
            |owner| format!("function {}", outline.bodies[owner].title()),
        );
        push_comment(
            text,
            &format!(
                "Not decompiled: {part}. At instruction {}, {}.",
                failure.index, failure.cause
            ),
        );
        for index in range {
            let label = lister
                .label(index)
                .map_or_else(String::new, |label| label + ": ");
            push_comment(text, &format!("{index:5} | {label}{}", lister.text(index)));
        }
    }
}
