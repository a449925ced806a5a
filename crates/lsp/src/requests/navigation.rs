//! Definitions, references and rename.

use super::{Answer, Params};
use crate::session::Session;
use bytewright::editor::{Refusal, Replacement};
use lsp_types::request::{GotoDefinition, PrepareRenameRequest, References, Rename};
use lsp_types::{GotoDefinitionResponse, PrepareRenameResponse, TextEdit, WorkspaceEdit};

pub(super) fn definitions(
    session: &Session<'_>,
    params: Params<GotoDefinition>,
) -> Answer<GotoDefinition> {
    let at = params.text_document_position_params;
    Ok(session.ask(&at.text_document, |question| {
        let sites = question.language.definitions(question.cursor(at.position));
        Some(GotoDefinitionResponse::Array(question.locations(sites)))
    }))
}

pub(super) fn references(session: &Session<'_>, params: Params<References>) -> Answer<References> {
    let at = params.text_document_position;
    Ok(session.ask(&at.text_document, |question| {
        let cursor = question.cursor(at.position);
        let mut sites = question.language.references(cursor);
        if !params.context.include_declaration {
            let definitions = question.language.definitions(cursor);
            sites.retain(|site| !definitions.contains(site));
        }
        Some(question.locations(sites))
    }))
}

pub(super) fn prepare_rename(
    session: &Session<'_>,
    at: Params<PrepareRenameRequest>,
) -> Answer<PrepareRenameRequest> {
    let range = session.ask(&at.text_document, |question| {
        let span = question.language.renamable(question.cursor(at.position));
        Some(span.map(|span| question.lines(question.file).range(span)))
    });
    Ok(range
        .transpose()
        .map_err(refused)?
        .map(PrepareRenameResponse::Range))
}

pub(super) fn rename(session: &Session<'_>, params: Params<Rename>) -> Answer<Rename> {
    let at = params.text_document_position;
    let edit = session.ask(&at.text_document, |question| {
        let replacements = question
            .language
            .rename(question.cursor(at.position), &params.new_name);
        Some(replacements.map(|replacements| {
            let mut edit = WorkspaceEdit::default();
            for Replacement { site, text } in replacements {
                if let Some(location) = question.location(site) {
                    let edits = edit.changes.get_or_insert_default().entry(location.uri);
                    edits.or_default().push(TextEdit::new(location.range, text));
                }
            }
            edit
        }))
    });
    edit.transpose().map_err(refused)
}

fn refused(Refusal(reason): Refusal) -> String {
    format!("cannot rename: {reason}")
}
