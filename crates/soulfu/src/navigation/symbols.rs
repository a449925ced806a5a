//! The definitions of a file, as a tree.

use super::describe;
use super::outline::Role;
use super::resolve::{Index, Target};
use bytewright_core::Span;
use bytewright_core::language::{Category, Symbol};

pub(super) fn of_file(index: &Index<'_>, file: usize) -> Vec<Symbol> {
    let outline = index.outline(file);
    let symbol = |target, category, name_span: Span, span| Symbol {
        name: outline.written(name_span),
        category,
        detail: describe::code(index, target),
        span,
        name_span,
        children: Vec::new(),
    };
    let mut symbols = Vec::new();
    for (function, definition) in outline.functions.iter().enumerate() {
        let Some(name) = definition.name_span else {
            continue;
        };
        let variables = definition.variables.iter().enumerate().map(|(index, it)| {
            let target = Target::Variable {
                file,
                function,
                index,
            };
            symbol(target, Category::Local, it.name, it.name)
        });
        let target = Target::Function {
            file,
            index: function,
        };
        symbols.push(Symbol {
            children: variables.collect(),
            ..symbol(target, Category::Function, name, definition.span)
        });
    }
    for (index, it) in outline.macros.iter().enumerate() {
        let target = Target::Macro { file, index };
        symbols.push(symbol(target, Category::Constant, it.name, it.span));
    }
    for &word in outline
        .words
        .iter()
        .filter(|it| it.role == Role::PropertyName)
    {
        if let [Some(target), _] = index.meaning(file, word) {
            symbols.push(symbol(target, Category::Property, word.span, word.span));
        }
    }
    symbols.sort_by_key(|symbol| symbol.span);
    symbols
}
