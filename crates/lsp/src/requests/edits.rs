//! The fixes of diagnostics, and formatting.

use super::{Answer, Params};
use crate::Role;
use crate::diagnostics::Converter;
use crate::session::Session;
use bytewright::Span;
use bytewright_core::{SourceText, text};
use lsp_types::request::{CodeActionRequest, Formatting};
use lsp_types::{CodeAction, CodeActionKind, Range, TextEdit, WorkspaceEdit};

pub(super) fn fixes(
    session: &Session<'_>,
    params: Params<CodeActionRequest>,
) -> Answer<CodeActionRequest> {
    let is_fix =
        |kind: &CodeActionKind| [CodeActionKind::QUICKFIX, CodeActionKind::EMPTY].contains(kind);
    let are_wanted = params
        .context
        .only
        .is_none_or(|kinds| kinds.iter().any(is_fix));
    let file = session.file(&params.text_document);
    let Some(file) = file.filter(|file| are_wanted && !file.is_binary_level()) else {
        return Ok(Some(Vec::new()));
    };
    // A missing `;` has no width to put the cursor in, so the whole line counts.
    let is_near = |range: Range| {
        range.start.line <= params.range.end.line && params.range.start.line <= range.end.line
    };
    let converter = Converter::new(file, session.abilities);
    let action = |finding: bytewright::Diagnostic| {
        let diagnostic = Some(converter.convert(&finding)).filter(|it| is_near(it.range))?;
        let fix = finding.fix?;
        let edit = TextEdit::new(converter.lines.range(fix.span), fix.replacement);
        let action = CodeAction {
            title: finding.help.unwrap_or(finding.message),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostic]),
            edit: Some(WorkspaceEdit::new([(file.uri()?, vec![edit])].into())),
            ..CodeAction::default()
        };
        Some(action.into())
    };
    let findings = session.workspace.check(file).diagnostics;
    Ok(Some(findings.into_iter().filter_map(action).collect()))
}

/// The style is the project's, whatever the editor's own settings are. What it excludes stays.
pub(super) fn format(session: &Session<'_>, params: Params<Formatting>) -> Answer<Formatting> {
    let file = session.file(&params.text_document);
    let file = file.filter(|file| file.entry.role != Role::Neighbour);
    let Some((file, input)) = file.zip(file.and_then(|file| session.workspace.input(file))) else {
        return Ok(None);
    };
    let mut options = file.entry.folder.project.format.clone();
    options.gs2_default = file.entry.folder.gs2_default;
    let report = bytewright::format(input, &options);
    let Some(formatted) = report.output else {
        // An error would interrupt each save of a script that is half written.
        let cause = report
            .diagnostics
            .first()
            .map(ToString::to_string)
            .unwrap_or_default();
        session
            .client
            .log(format!("{} is not formatted: {cause}", file.name));
        return Ok(None);
    };
    let (old, new) = (
        SourceText::new(input.bytes()),
        SourceText::new(&formatted.text),
    );
    let edit = formatted.changed.then(|| {
        let (span, replacement) = difference(old.bytes(), new.bytes(), old.start());
        TextEdit::new(
            file.lines().range(span),
            text::mixed(replacement).into_owned(),
        )
    });
    Ok(Some(Vec::from_iter(edit)))
}

/// The lines from the first that differs to the last, and what takes their place. Both texts have
/// the same byte-order mark, up to `start`.
fn difference<'a>(old: &[u8], new: &'a [u8], start: usize) -> (Span, &'a [u8]) {
    fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
        text.split_inclusive(|&byte| byte == b'\n')
    }
    fn shared<'a>(pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> usize {
        pairs
            .take_while(|(old, new)| old == new)
            .map(|(line, _)| line.len())
            .sum()
    }
    let head = shared(lines(old).zip(lines(new))).max(start);
    let tail = shared(lines(&old[head..]).rev().zip(lines(&new[head..]).rev()));
    (
        Span::new(head, old.len() - tail),
        &new[head..new.len() - tail],
    )
}
