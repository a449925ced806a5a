//! Help with a line that is being typed. Only what stands before the cursor counts.

use super::describe;
use super::outline::lexemes;
use super::resolve::{Index, Target, base_name, split};
use crate::bytecode::Op;
use crate::surroundings::stem;
use crate::syntax::{Kind, Lexer, Shape};
use bytewright_core::language::{Category, Completion, Completions, Cursor, Signature};
use bytewright_core::{Span, text};
use std::collections::HashSet;

const KEYWORDS: [&str; 6] = ["if", "else", "while", "return", "int", "float"];

pub(super) fn candidates(index: &Index<'_>, at: Cursor) -> Option<Completions> {
    let outline = index.outline(at.file);
    let (text, typed) = (outline.source().bytes(), typed(index, at));
    let end = typed.end as usize;
    let word = match Lexer::new(text, typed.range()).last() {
        Some((Shape::Comment, _)) => return None,
        Some((Shape::String, range)) if !matches!(text[range.clone()], [b'"', .., b'"']) => {
            return None;
        }
        Some((Shape::Word | Shape::Negative, range)) if range.end == end => range,
        _ => end..end,
    };
    let (typed_name, items) = match split(outline.key(Span::new(word.start, word.end))) {
        ([b'0'..=b'9' | b'-', ..], _) | ([], Some(_)) => return None,
        (object, Some(field)) => (field, members(index, at, object)),
        (name, None) => (name, bare_names(index, at)),
    };
    let span = Span::new(end - typed_name.len(), end);
    Some(Completions { span, items })
}

pub(super) fn open_call(index: &Index<'_>, at: Cursor) -> Option<Signature> {
    let outline = index.outline(at.file);
    // For each open parenthesis, the word before it and the commas since.
    let mut open: Vec<(Option<Span>, usize)> = Vec::new();
    let mut word = None;
    for (shape, span) in lexemes(outline.source().bytes(), typed(index, at)) {
        match (shape, open.last_mut()) {
            (Shape::Mark(Kind::Open), _) => open.push((word, 0)),
            (Shape::Mark(Kind::Close), _) => drop(open.pop()),
            (Shape::Mark(Kind::Comma), Some((_, commas))) => *commas += 1,
            _ => {}
        }
        word = (shape == Shape::Word).then_some(span);
    }
    open.into_iter().rev().find_map(|(word, active)| {
        let offset = word?.end;
        let target = index.mention_at(Cursor { offset, ..at })?.target;
        let is_header = index
            .definition(target)
            .is_some_and(|it| it.file == at.file && Some(it.span) == word);
        let signature = describe::signature(index, target).filter(|_| !is_header)?;
        let note = describe::note(index, target);
        Some(Signature {
            active,
            note,
            ..signature
        })
    })
}

/// The cursor's line, up to the cursor.
fn typed(index: &Index<'_>, at: Cursor) -> Span {
    let line = index.outline(at.file).source().line_around(at.offset);
    Span::new(line.start, (at.offset as usize).clamp(line.start, line.end))
}

/// What can follow `OBJECT.`.
fn members(index: &Index<'_>, at: Cursor, object: &[u8]) -> Vec<Completion> {
    let targets = match (index.value(at, object), index.script(object)) {
        (None, Some(script)) => Vec::from_iter(functions(index, script)),
        _ => (0..=u8::MAX)
            .filter(|&number| index.properties().spelling(number).is_some())
            .map(Target::Property)
            .collect(),
    };
    distinct(targets.into_iter().map(|it| completion(index, it)))
}

/// Every name that needs no dot. Of two that are spelt alike, the one that the compiler takes.
fn bare_names(index: &Index<'_>, at: Cursor) -> Vec<Completion> {
    let (file, outline) = (at.file, index.outline(at.file));
    let variables = outline
        .function_around(at.offset)
        .into_iter()
        .flat_map(|function| {
            let numbers = 0..outline.functions[function].variables.len();
            numbers.map(move |index| Target::Variable {
                file,
                function,
                index,
            })
        });
    let macros = [file]
        .into_iter()
        .chain(index.defines_file)
        .flat_map(|file| {
            (0..index.outline(file).macros.len()).map(move |index| Target::Macro { file, index })
        });
    let scripts = [file].into_iter().chain(index.script(b"GENERIC"));
    let named = variables
        .chain(scripts.flat_map(|script| functions(index, script)))
        .chain(Op::all().filter(|op| op.is_builtin()).map(Target::Builtin))
        .chain(macros)
        .filter_map(|target| {
            let item = completion(index, target);
            let key = item.name.to_ascii_uppercase().into_bytes();
            let meaning = index.value(at, &key).or_else(|| index.callee(file, &key));
            (meaning == Some(target)).then_some(item)
        });
    let keywords = KEYWORDS.map(|keyword| Completion {
        name: keyword.into(),
        category: Category::Keyword,
        detail: String::new(),
    });
    let scripts = index
        .scripts()
        .map(|it| completion(index, Target::Script(it)));
    distinct(named.chain(keywords).chain(scripts))
}

fn functions(index: &Index<'_>, file: usize) -> impl Iterator<Item = Target> {
    (0..index.outline(file).functions.len()).map(move |index| Target::Function { file, index })
}

fn distinct(items: impl Iterator<Item = Completion>) -> Vec<Completion> {
    let mut seen = HashSet::new();
    items
        .filter(|item| seen.insert(item.name.clone()))
        .collect()
}

fn completion(index: &Index<'_>, target: Target) -> Completion {
    let written = || {
        let site = index.definition(target);
        site.map_or_else(String::new, |it| index.outline(it.file).written(it.span))
    };
    let (name, category) = match target {
        Target::Function {
            file,
            index: number,
        } => (
            index.outline(file).functions[number].name.clone(),
            Category::Function,
        ),
        Target::Builtin(op) => (op.row().source.into(), Category::Function),
        Target::Variable { .. } => (written(), Category::Local),
        Target::Macro { .. } => (written(), Category::Constant),
        Target::Property(number) => (describe::property_name(index, number), Category::Property),
        Target::Script(file) => {
            let stem = stem(base_name(&index.files[file]));
            (text::mixed(&stem).into_owned(), Category::Script)
        }
    };
    let detail = describe::code(index, target);
    Completion {
        name,
        category,
        detail,
    }
}
