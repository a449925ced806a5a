//! The symbols of a document, and the search through those of the workspace.

// The protocol's structs must be given a field that it has deprecated.
#![expect(deprecated)]

use super::question::Question;
use super::{Answer, Params};
use crate::lines::Lines;
use crate::session::Session;
use bytewright::editor::{Category, Site, Symbol};
use lsp_types::request::{DocumentSymbolRequest, WorkspaceSymbolRequest};
use lsp_types::{DocumentSymbol, SymbolInformation, SymbolKind, WorkspaceSymbolResponse};
use std::collections::HashSet;

/// A client asks again as the query grows, so a short one need not give everything.
const MOST_MATCHES: usize = 1000;

pub(super) fn of_document(
    session: &Session<'_>,
    params: Params<DocumentSymbolRequest>,
) -> Answer<DocumentSymbolRequest> {
    Ok(session.ask(&params.text_document, |question| {
        Some(match session.abilities.nests_symbols {
            true => nested(
                question.language.symbols(question.file),
                question.lines(question.file),
            )
            .into(),
            false => flat(question, question.file, &|_| true).into(),
        })
    }))
}

pub(super) fn of_workspace(
    session: &Session<'_>,
    params: Params<WorkspaceSymbolRequest>,
) -> Answer<WorkspaceSymbolRequest> {
    let query = params.query.to_lowercase();
    let is_wanted =
        |symbol: &Symbol| symbol.category != Category::Local && has_letters(&symbol.name, &query);
    let (mut groups, mut found) = (HashSet::new(), Vec::new());
    for file in session
        .workspace
        .files()
        .filter(|file| file.problem().is_none())
    {
        if file.group().is_some_and(|group| groups.insert(group)) {
            session.ask_group(file, |question| {
                let files = 0..question.files.len();
                found.extend(files.flat_map(|file| flat(question, file, &is_wanted)));
                Some(())
            });
        }
    }
    found.sort_by_cached_key(|it| (!it.name.to_lowercase().contains(&query), it.name.len()));
    found.truncate(MOST_MATCHES);
    Ok(Some(WorkspaceSymbolResponse::Flat(found)))
}

/// Whether a name has the letters of a lower-case query, in their order.
fn has_letters(name: &str, query: &str) -> bool {
    let mut letters = name.chars().flat_map(char::to_lowercase);
    query
        .chars()
        .all(|wanted| letters.any(|letter| letter == wanted))
}

fn nested(symbols: Vec<Symbol>, lines: &Lines<'_>) -> Vec<DocumentSymbol> {
    let convert = |symbol: Symbol| DocumentSymbol {
        kind: kind(symbol.category),
        range: lines.range(symbol.span),
        selection_range: lines.range(symbol.name_span),
        name: symbol.name,
        detail: Some(symbol.detail),
        children: Some(nested(symbol.children, lines)),
        tags: None,
        deprecated: None,
    };
    symbols.into_iter().map(convert).collect()
}

fn flat(
    question: &Question<'_>,
    file: usize,
    is_wanted: &dyn Fn(&Symbol) -> bool,
) -> Vec<SymbolInformation> {
    let symbols = question.language.symbols(file);
    let mut unvisited = Vec::from_iter(symbols.iter().rev().map(|symbol| (symbol, None)));
    let mut found = Vec::new();
    while let Some((symbol, container)) = unvisited.pop() {
        unvisited.extend(
            symbol
                .children
                .iter()
                .rev()
                .map(|child| (child, Some(&symbol.name))),
        );
        if is_wanted(symbol)
            && let Some(location) = question.location(Site {
                file,
                span: symbol.span,
            })
        {
            found.push(SymbolInformation {
                name: symbol.name.clone(),
                kind: kind(symbol.category),
                location,
                container_name: container.cloned(),
                tags: None,
                deprecated: None,
            });
        }
    }
    found
}

fn kind(category: Category) -> SymbolKind {
    match category {
        Category::Function => SymbolKind::FUNCTION,
        Category::Local | Category::Variable => SymbolKind::VARIABLE,
        Category::Constant | Category::Keyword => SymbolKind::CONSTANT,
        Category::Property => SymbolKind::PROPERTY,
        Category::Script => SymbolKind::MODULE,
    }
}
