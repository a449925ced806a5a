//! Completion, hover and signature help.

use super::{Answer, Params};
use crate::session::Session;
use bytewright::editor::{Category, Signature};
use lsp_types::request::{Completion, HoverRequest, SignatureHelpRequest};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionResponse, Documentation, Hover, HoverContents,
    MarkupContent, MarkupKind, ParameterInformation, ParameterLabel, SignatureHelp,
    SignatureInformation, TextEdit,
};

pub(super) fn completions(session: &Session<'_>, params: Params<Completion>) -> Answer<Completion> {
    let at = params.text_document_position;
    Ok(session.ask(&at.text_document, |question| {
        let found = question
            .language
            .completions(question.cursor(at.position))?;
        let range = question.lines(question.file).range(found.span);
        let items = found
            .items
            .into_iter()
            .zip(0..)
            .map(|(item, rank)| CompletionItem {
                kind: Some(kind(item.category)),
                detail: Some(item.detail).filter(|detail| !detail.is_empty()),
                sort_text: Some(format!("{rank:06}")),
                text_edit: Some(TextEdit::new(range, item.name.clone()).into()),
                label: item.name,
                ..CompletionItem::default()
            });
        Some(CompletionResponse::Array(items.collect()))
    }))
}

fn kind(category: Category) -> CompletionItemKind {
    match category {
        Category::Function => CompletionItemKind::FUNCTION,
        Category::Local | Category::Variable => CompletionItemKind::VARIABLE,
        Category::Constant => CompletionItemKind::CONSTANT,
        Category::Property => CompletionItemKind::PROPERTY,
        Category::Script => CompletionItemKind::MODULE,
        Category::Keyword => CompletionItemKind::KEYWORD,
    }
}

pub(super) fn hover(session: &Session<'_>, params: Params<HoverRequest>) -> Answer<HoverRequest> {
    let at = params.text_document_position_params;
    Ok(session.ask(&at.text_document, |question| {
        let hover = question.language.hover(question.cursor(at.position))?;
        let (kind, value) = if session.abilities.shows_markdown {
            let language = question.files[question.file].nature().0.name();
            let (code, note) = (hover.code, as_markdown(&hover.note));
            (
                MarkupKind::Markdown,
                format!("```{language}\n{code}\n```\n\n{note}"),
            )
        } else {
            (
                MarkupKind::PlainText,
                format!("{}\n\n{}", hover.code, hover.note),
            )
        };
        let value = value.trim_end().to_owned();
        Some(Hover {
            contents: HoverContents::Markup(MarkupContent { kind, value }),
            range: Some(question.lines(question.file).range(hover.span)),
        })
    }))
}

/// A script's comment is plain text, and must not turn into a link, an image or a tag.
fn as_markdown(note: &str) -> String {
    let mut markdown = String::new();
    for character in note.chars() {
        if "\\*_[]<#".contains(character) {
            markdown.push('\\');
        }
        markdown.push(character);
    }
    markdown
}

pub(super) fn signature(
    session: &Session<'_>,
    params: Params<SignatureHelpRequest>,
) -> Answer<SignatureHelpRequest> {
    let at = params.text_document_position_params;
    Ok(session.ask(&at.text_document, |question| {
        let signature = question.language.signature(question.cursor(at.position))?;
        let note = Some(signature.note.clone()).filter(|note| !note.is_empty());
        Some(SignatureHelp {
            signatures: vec![SignatureInformation {
                label: signature.label(),
                documentation: note.map(Documentation::String),
                parameters: Some(parameters(
                    &signature,
                    session.abilities.takes_label_offsets,
                )),
                active_parameter: None,
            }],
            active_signature: Some(0),
            active_parameter: Some(signature.active as u32),
        })
    }))
}

/// Only offsets can tell two parameters of the same spelling apart.
fn parameters(signature: &Signature, as_offsets: bool) -> Vec<ParameterInformation> {
    let width = |text: &str| text.encode_utf16().count() as u32;
    let mut start = width(&signature.opening);
    let describe = |parameter: &String| {
        let offsets = [start, start + width(parameter)];
        start = offsets[1] + width(", ");
        let label = match as_offsets {
            true => ParameterLabel::LabelOffsets(offsets),
            false => ParameterLabel::Simple(parameter.clone()),
        };
        ParameterInformation {
            label,
            documentation: None,
        }
    };
    signature.parameters.iter().map(describe).collect()
}
