//! What the decompiler says about its own output: the verdict, defects, and what it could not read.

use super::Attempt;
use super::failure::Failure;
use super::prove::Proof;
use crate::asm::Lister;
use crate::bytecode::{Module, Outline};
use crate::codes;
use crate::compile::Mode;
use crate::compile::rebuild::{DECOMPILED, LAMBDA_FLAG};
use crate::defect::{Defect, as_clause};
use bytewright_core::escape::printable;
use bytewright_core::layout::Style;
use bytewright_core::{Diagnostic, Diagnostics, Place, Span, Verdict, limits};
use std::ops::Range;

const COMMENT_WIDTH: usize = 88;
const EVENT_MASK: &str =
    "the bytecode subscribes to GS1 events that its code does not test, so this text does not";

/// The finished text: the verdict, the client marker, and the source with its defects pointed out.
pub(super) fn annotate(
    module: &Module<'_>,
    outline: &Outline<'_>,
    attempt: &Attempt,
    is_whole: bool,
) -> Vec<u8> {
    let outcome = outcome(module, outline, attempt, is_whole);
    let mut text = comment(&format!("{DECOMPILED} {outcome}"));
    text.extend(b"//#CLIENTSIDE\n");
    if let Some(header) = module.header {
        let (kind, name) = (printable(header.kind()), printable(header.name()));
        text.extend(comment(&format!(
                "The verdict leaves out the network header. To write one, compile with --header {kind},{name}"
            )));
    }
    if attempt.proof.loses_events {
        push_paragraph(
            &mut text,
            0,
            &format!("Warning: {EVENT_MASK} (mask {:#x}).", module.events),
        );
    }
    let is_identical = attempt.proof.verdict() != Verdict::NotIdentical;
    for body in outline.bodies.iter().filter(|_| !is_identical) {
        for alias in body.names.iter().skip(1) {
            text.extend(comment(&format!(
                "Warning: the bytecode also lists {} as {}; this text does not.",
                body.title(),
                printable(alias)
            )));
        }
    }
    push_marking_defects(
        &mut text,
        &attempt.text,
        attempt.proof.defects.applied.clone(),
    );
    text
}

/// The verdict, and for "not identical" the reason.
fn outcome(
    module: &Module<'_>,
    outline: &Outline<'_>,
    attempt: &Attempt,
    is_whole: bool,
) -> String {
    let proof = &attempt.proof;
    let known = match (proof.verdict(), proof.trailer_differs) {
        _ if !is_whole => "not identical. The file is damaged; this is what could be read.",
        _ if !attempt.failures.is_empty() => "not identical. Parts are kept as commented assembly.",
        (Verdict::Identical, false) => {
            "identical by default. This compiles to the original bytecode."
        }
        (Verdict::Identical, true) => {
            "identical by default. Only the trailer, which clients ignore, differs."
        }
        (Verdict::IdenticalWithCompat, false) => {
            "identical with --compat. The bytecode has defects, marked below."
        }
        (Verdict::IdenticalWithCompat, true) => {
            "identical with --compat. Only the trailer differs. The defects are marked below."
        }
        (Verdict::IdenticalWithOfficial, trailer_differs) => {
            let exception = if trailer_differs {
                ", apart from the trailer"
            } else {
                ""
            };
            return format!(
                "identical with --official{exception}. Rebuild it with: {}",
                official_command(proof)
            );
        }
        _ if attempt.text.len() > limits::SCRIPT_BYTES => {
            "not identical. This text is too large to compile."
        }
        _ => {
            let nearest = match proof.mode {
                Mode::Corrected => String::new(),
                Mode::Compat => " It comes nearest with --compat.".into(),
                Mode::Official => format!(" It comes nearest with `{}`.", official_command(proof)),
            };
            let reason = proof
                .difference(module, outline)
                .unwrap_or_else(|| "This text does not compile.".into());
            return format!("not identical.{nearest} {reason}");
        }
    };
    known.into()
}

fn official_command(proof: &Proof) -> String {
    let lambda_id = proof
        .lambda_id
        .map_or_else(String::new, |id| format!(" {LAMBDA_FLAG} {id}"));
    format!("bytewright compile --official{lambda_id} FILE")
}

/// Appends source, with a comment above each line that does harm and after each that is only odd.
fn push_marking_defects(text: &mut Vec<u8>, source: &[u8], mut defects: Vec<(Span, Defect)>) {
    defects.sort_unstable();
    let (mut defects, mut copied) = (&defects[..], 0);
    while let Some(offset) = defects.first().map(|(span, _)| span.start as usize)
        && let Some(length) = source
            .get(offset..)
            .and_then(|rest| memchr::memchr(b'\n', rest))
    {
        let line =
            memchr::memrchr(b'\n', &source[..offset]).map_or(0, |at| at + 1)..offset + length;
        let (on_line, later) =
            defects.split_at(defects.partition_point(|(span, _)| span.start as usize <= line.end));
        let mut distinct = Vec::new();
        for &(_, defect) in on_line {
            if !distinct.contains(&defect) {
                distinct.push(defect);
            }
        }
        text.extend_from_slice(&source[copied..line.start]);
        (defects, copied) = (later, line.end + 1);

        let line = &source[line];
        for defect in distinct.iter().filter(|defect| defect.code().is_some()) {
            let code = line.trim_ascii_start();
            // Above a closing bracket, a comment is inside the brackets.
            let is_inside = matches!(code, [b'}' | b')', ..]);
            let indent = line.len() - code.len() + usize::from(is_inside) * Style::DEFAULT.indent;
            push_paragraph(
                text,
                indent,
                &format!("Defect kept by --compat: {}.", as_clause(defect.effect())),
            );
        }
        text.extend_from_slice(line);
        match distinct.iter().find(|defect| defect.code().is_none()) {
            Some(harmless) => {
                text.push(b' ');
                text.extend(comment(&format!(
                    "--compat: {}",
                    as_clause(harmless.effect())
                )));
            }
            None => text.push(b'\n'),
        }
    }
    text.extend_from_slice(&source[copied..]);
}

/// Appends a comment, wrapped into lines.
fn push_paragraph(text: &mut Vec<u8>, indent: usize, mut rest: &str) {
    while !rest.is_empty() {
        let end = rest
            .get(..COMMENT_WIDTH)
            .and_then(|line| line.rfind(' '))
            .unwrap_or(rest.len());
        text.resize(text.len() + indent, b' ');
        text.extend(comment(&rest[..end]));
        rest = rest[end..].trim_start();
    }
}

fn comment(text: &str) -> Vec<u8> {
    // A marker counts even inside a comment.
    format!("// {}\n", text.replace("//#", "//\\x23")).into_bytes()
}

pub(super) fn warn(
    module: &Module<'_>,
    outline: &Outline<'_>,
    attempt: &Attempt,
    diagnostics: &mut Diagnostics,
) {
    for &Failure { index, cause } in &attempt.failures {
        let place = outline.place(module, index);
        let warning = Diagnostic::new(
            bytewright_core::codes::NOT_STRUCTURED,
            place,
            format!("this code is kept as commented assembly: {cause}"),
        );
        diagnostics
            .push(warning.with_help("`bytewright check` shows whether the bytecode is sound"));
    }
    if attempt.proof.loses_events {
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

    /// The lines for a part, after an empty one.
    pub(super) fn commented(
        &mut self,
        outline: &Outline<'_>,
        range: Range<usize>,
        failure: &Failure,
    ) -> impl Iterator<Item = Vec<u8>> {
        let lister = &*self.lister.get_or_insert_with(|| Lister::of(self.module));
        let part = outline.owner(range.start).map_or_else(
            || "top-level code".into(),
            |owner| format!("function {}", outline.bodies[owner].title()),
        );
        let Failure { index, cause } = failure;
        let heading = comment(&format!(
            "Not decompiled: {part}. At instruction {index}, {cause}."
        ));
        [b"\n".to_vec(), heading]
            .into_iter()
            .chain(range.map(|index| {
                let label = lister
                    .label(index)
                    .map_or_else(String::new, |label| label + ": ");
                comment(&format!("{index:5} | {label}{}", lister.text(index)))
            }))
    }
}
