//! What a file defines.

use super::files::ReadFile;
use super::shown;
use crate::script::Part;
use crate::syntax::{FunctionName, StmtKind};
use bytewright_core::Span;
use bytewright_core::language::{Category, Symbol};

/// A longer value is left out.
const LONGEST_DETAIL: usize = 200;

pub(super) fn of(file: &ReadFile) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for script in &file.scripts {
        let children = Vec::from_iter(
            script
                .parts
                .iter()
                .flat_map(|part| of_part(&file.text, part)),
        );
        match script.npc.filter(|_| !script.parts.is_empty()) {
            None => symbols.extend(children),
            Some(number) => {
                let span = script.halves.span();
                symbols.push(Symbol {
                    name: format!("NPC {number}"),
                    category: Category::Script,
                    detail: String::new(),
                    span,
                    name_span: Span::gap(span.start),
                    children,
                });
            }
        }
    }
    symbols
}

fn of_part(text: &[u8], part: &Part) -> Vec<Symbol> {
    let tree = &part.tree;
    let symbol = |name_span: Span, category, detail: Span, span: Span| Symbol {
        name: shown(&text[name_span.range()]),
        category,
        detail: Some(&text[detail.range()])
            .filter(|it| it.len() <= LONGEST_DETAIL)
            .map(shown)
            .unwrap_or_default(),
        span: Span {
            start: span.start.min(name_span.start),
            end: span.end.max(name_span.end),
        },
        name_span,
        children: Vec::new(),
    };
    let mut symbols = Vec::new();
    for function in tree.functions() {
        if let FunctionName::Declared { object, name, .. } = function.name {
            let name_span = object.map_or(name.span, |object| object.span.to(name.span));
            symbols.push(symbol(
                name_span,
                Category::Function,
                function.heading,
                function.heading.to(tree[function.body].span),
            ));
        }
    }
    for stmt in tree.declarations.iter().map(|&id| tree[id]) {
        match stmt.kind {
            StmtKind::Const { name, value } => symbols.push(symbol(
                name.span,
                Category::Constant,
                tree[value].span,
                stmt.span,
            )),
            StmtKind::Enum { name, members } => {
                let members = tree[members].iter().map(|member| {
                    let value = member
                        .value
                        .map_or(Span::gap(member.name.span.end), |id| tree[id].span);
                    symbol(
                        member.name.span,
                        Category::Constant,
                        value,
                        member.name.span.to(value),
                    )
                });
                match name {
                    None => symbols.extend(members),
                    Some(name) => symbols.push(Symbol {
                        children: members.collect(),
                        ..symbol(name.span, Category::Constant, Span::default(), stmt.span)
                    }),
                }
            }
            _ => {}
        }
    }
    symbols.sort_by_key(|it| it.span.start);
    symbols
}
