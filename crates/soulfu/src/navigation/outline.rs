//! The definitions and words of one file, found without knowing any other.

use crate::bytecode::{Module, Type};
use crate::syntax::{Header, Kind, Lexer, Macros, Shape, Source, type_named};
use bytewright_core::{Diagnostics, SourceText, Span, Warnings, text};
use std::collections::HashMap;

pub(super) struct Outline<'a> {
    source: SourceText<'a>,
    /// The text with its letters in upper case, as names are compared.
    upper: Vec<u8>,
    pub(super) functions: Vec<Function>,
    pub(super) macros: Vec<Macro>,
    /// Every word outside strings and comments that could be a name, in the order of the text.
    pub(super) words: Vec<Word>,
    /// The macros as the compiler expands them.
    pub(super) expansions: Macros,
    // Of two definitions with one name, the first counts.
    first_function: HashMap<Vec<u8>, usize>,
    first_macro: HashMap<Vec<u8>, usize>,
}

pub(super) struct Function {
    pub(super) name: String,
    /// Bytecode has no places.
    pub(super) name_span: Option<Span>,
    /// From its header to its last line of code.
    pub(super) span: Span,
    pub(super) result: Type,
    pub(super) parameter_count: usize,
    /// The parameters, then the declared variables. In bytecode their names are empty.
    pub(super) variables: Vec<Variable>,
}

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub(super) name: Span,
    pub(super) kind: Type,
}

#[derive(Clone, Copy)]
pub(super) struct Macro {
    pub(super) name: Span,
    /// The directive, without its comment.
    pub(super) span: Span,
}

#[derive(Clone, Copy)]
pub(super) struct Word {
    pub(super) span: Span,
    pub(super) role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    FunctionName,
    /// In a statement or a declaration, or a parameter.
    Code,
    MacroName,
    MacroBody,
    PropertyName,
}

impl<'a> Outline<'a> {
    /// The outline of a script, whose macros come after the `outer` ones.
    pub(super) fn of_script(file: &'a [u8], outer: &Macros) -> Self {
        Self::read(file, outer, |outline, source| {
            for line in &source.lines {
                outline.add_line(source.text, line.span, line.level());
            }
            for span in source.directives("#assume") {
                let name = names(source.text, span).find(|it| is_called(source.text, *it));
                outline.add_words(name, Role::Code);
            }
        })
    }

    pub(super) fn of_defines(file: &'a [u8]) -> Self {
        Self::read(file, &Macros::default(), |outline, source| {
            for span in source.directives("#proper") {
                outline.add_words(names(source.text, span).next(), Role::PropertyName);
            }
        })
    }

    /// Only the functions, without places.
    pub(super) fn of_bytecode(file: &[u8]) -> Self {
        let mut outline = Self::of_script(b"", &Macros::default());
        for function in Module::functions_of(file).unwrap_or_default() {
            let name = Span::default();
            let variables = function.parameters().map(|kind| Variable { name, kind });
            let variables = Vec::from_iter(variables);
            outline.add_function(Function {
                name: text::mixed(function.name).into_owned(),
                name_span: None,
                span: Span::default(),
                result: function.result(),
                parameter_count: variables.len(),
                variables,
            });
        }
        outline
    }

    fn read(file: &'a [u8], outer: &Macros, add_rest: impl Fn(&mut Self, &Source<'_>)) -> Self {
        let text = SourceText::new(file);
        let source = Source::new(&text);
        let unheard = &mut Diagnostics::new(Warnings::None);
        let mut outline = Self {
            source: text.clone(),
            upper: text.bytes().to_ascii_uppercase(),
            functions: Vec::new(),
            macros: Vec::new(),
            words: Vec::new(),
            expansions: Macros::read(&source, "#define", outer, unheard),
            first_function: HashMap::new(),
            first_macro: HashMap::new(),
        };
        for span in source.directives("#define") {
            outline.add_macro(source.text, span);
        }
        add_rest(&mut outline, &source);
        outline.words.sort_by_key(|word| word.span);
        outline
    }

    fn add_macro(&mut self, text: &[u8], rest: Span) {
        let Some((Shape::Word, name)) = lexemes(text, rest).next() else {
            return;
        };
        let start = rest.start as usize - "#define".len();
        let span = Span::new(start, code_end(text, rest));
        let first = self.first_macro.entry(self.key(name).to_vec());
        first.or_insert(self.macros.len());
        self.macros.push(Macro { name, span });
        self.add_words([name], Role::MacroName);
        let body = Span::gap(name.end).to(rest);
        self.add_words(names(text, body), Role::MacroBody);
    }

    fn add_line(&mut self, text: &[u8], line: Span, level: u32) {
        // The game takes such a line for a comment, after a proper one.
        if text[line.range()].starts_with(b"/") {
            return;
        }
        if level == 0 && Header::read(text, line).is_some() {
            return self.add_header(text, line);
        }
        self.add_words(names(text, line), Role::Code);
        let Some(function) = self.functions.last_mut() else {
            return;
        };
        function.span.end = code_end(text, line) as u32;
        let first = lexemes(text, line).next();
        if let Some(kind) = first.and_then(|(_, first)| type_named(&text[first.range()])) {
            let declared = names(text, line).skip(1);
            (function.variables).extend(declared.map(|name| Variable { name, kind }));
        }
    }

    fn add_header(&mut self, text: &[u8], line: Span) {
        let type_at = |span: Span| type_named(&text[span.range()]);
        let mut spans = lexemes(text, line).map(|(_, span)| span).peekable();
        let result = spans.next_if(|&first| type_at(first).is_some());
        let Some(name) = spans.next() else { return };
        let mut variables = Vec::new();
        while let Some(span) = spans.next() {
            if let Some(kind) = type_at(span)
                && let Some(name) = spans.next().and_then(|next| names(text, next).next())
            {
                variables.push(Variable { name, kind });
            }
        }
        self.add_words([name], Role::FunctionName);
        self.add_words(variables.iter().map(|it| it.name), Role::Code);
        self.add_function(Function {
            name: self.written(name),
            name_span: Some(name),
            span: Span::new(line.start as usize, code_end(text, line)),
            result: result.and_then(type_at).unwrap_or(Type::Int),
            parameter_count: variables.len(),
            variables,
        });
    }

    fn add_function(&mut self, function: Function) {
        let key = function.name.to_ascii_uppercase().into_bytes();
        let first = self.first_function.entry(key);
        first.or_insert(self.functions.len());
        self.functions.push(function);
    }

    fn add_words(&mut self, spans: impl IntoIterator<Item = Span>, role: Role) {
        let words = spans.into_iter().map(|span| Word { span, role });
        self.words.extend(words);
    }

    pub(super) fn source(&self) -> &SourceText<'a> {
        &self.source
    }

    /// The name at `span`, in upper case.
    pub(super) fn key(&self, span: Span) -> &[u8] {
        &self.upper[span.range()]
    }

    pub(super) fn written(&self, span: Span) -> String {
        text::mixed(&self.source.bytes()[span.range()]).into_owned()
    }

    pub(super) fn function_named(&self, key: &[u8]) -> Option<usize> {
        self.first_function.get(key).copied()
    }

    pub(super) fn macro_named(&self, key: &[u8]) -> Option<usize> {
        self.first_macro.get(key).copied()
    }

    /// The function whose variables count at an offset: the last that starts before it.
    pub(super) fn function_around(&self, offset: u32) -> Option<usize> {
        let started = self.functions.partition_point(|it| it.span.start <= offset);
        started.checked_sub(1)
    }
}

/// The lexemes at `span`, up to a comment.
pub(super) fn lexemes(text: &[u8], span: Span) -> impl Iterator<Item = (Shape, Span)> {
    Lexer::new(text, span.range())
        .take_while(|(shape, _)| *shape != Shape::Comment)
        .map(|(shape, range)| (shape, Span::new(range.start, range.end)))
}

/// The words at `span` that are no numbers.
pub(super) fn names(text: &[u8], span: Span) -> impl Iterator<Item = Span> {
    let is_name = |span: Span| !matches!(text[span.start as usize], b'0'..=b'9' | b'.');
    lexemes(text, span)
        .filter(move |&(shape, span)| shape == Shape::Word && is_name(span))
        .map(|(_, span)| span)
}

/// Where a line ends if its comment does not count.
pub(super) fn code_end(text: &[u8], line: Span) -> usize {
    let last = lexemes(text, line).last();
    last.map_or(line.start, |(_, span)| span.end) as usize
}

fn is_called(text: &[u8], name: Span) -> bool {
    let next = lexemes(text, Span::new(name.end as usize, text.len())).next();
    matches!(next, Some((Shape::Mark(Kind::Open), _)))
}
