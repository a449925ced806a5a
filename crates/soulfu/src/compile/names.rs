//! Explains a name that means nothing, and looks for the one that was meant.

use super::Context;
use crate::bytecode::Op;
use crate::codes;
use crate::surroundings::Lookup;
use crate::syntax::{Function, Kind, Statement, Token};
use bytewright_core::{Diagnostic, Diagnostics, Span, escape, limits, suggest};

const KEYWORDS: [&str; 6] = ["if", "while", "else", "return", "int", "float"];

/// Reports each unknown name in a statement, and says whether there was one.
#[cold]
pub(super) fn report_unknown(
    statement: &Statement,
    function: Option<&Function<'_>>,
    context: Context<'_>,
    diagnostics: &mut Diagnostics,
) -> bool {
    let errors_before = diagnostics.errors();
    let mut nodes = context.script.written(statement).to_vec();
    nodes.sort_by_key(|node| node.position);
    for token in nodes.iter().map(|node| node.token) {
        if let Some(error) = block_comment(token, context) {
            diagnostics.push(error);
            break;
        }
        if token.kind != Kind::Name || matches!(context.scope.find(token.text), Lookup::Found(_)) {
            continue;
        }
        // Past the limit an error is only counted, so a search would be wasted.
        let is_shown = diagnostics.errors() < limits::DIAGNOSTICS;
        let unknown = Unknown {
            token,
            function,
            context,
            is_shown,
        };
        let foreign = unknown.foreign_syntax();
        let ends_search = foreign.is_some();
        diagnostics.push(foreign.unwrap_or_else(|| unknown.name()));
        if ends_search {
            break;
        }
    }
    diagnostics.errors() > errors_before
}

/// The error for a `/*`. The words after it are prose, not names.
fn block_comment(token: Token<'_>, context: Context<'_>) -> Option<Diagnostic> {
    let start = token.span.start as usize;
    context.source.text[start..].starts_with(b"/*").then(|| {
        let message = "the language has no `/* */` comments";
        Diagnostic::at(codes::UNKNOWN_NAME, Span::new(start, start + 2), message)
            .with_help("start each line of the comment with `//`")
    })
}

struct Unknown<'a> {
    token: Token<'a>,
    function: Option<&'a Function<'a>>,
    context: Context<'a>,
    is_shown: bool,
}

impl Unknown<'_> {
    /// The error for something that other languages have. The rest of its line makes no sense.
    fn foreign_syntax(&self) -> Option<Diagnostic> {
        let Token { text, span, .. } = self.token;
        let shown = escape::excerpt(text);
        let stray = || self.error(span, format!("stray `{shown}`"));
        let lacking = || {
            self.error(
                span,
                format!("the language has no `{}`", shown.to_lowercase()),
            )
        };
        let written_as = |mark| lacking().with_fix(format!("write `{mark}`"), span, mark);
        Some(match text {
            b"AND" => written_as("&&"),
            b"OR" => written_as("||"),
            b"NOT" => written_as("!"),
            b"?" => lacking().with_help("use `if` and `else`"),
            b"[" => stray().with_help("the language has no arrays"),
            b"^" | b"~" => lacking().with_help("its operators on bits are `&`, `|`, `<<` and `>>`"),
            b";" => stray().with_fix("a statement ends with its line; remove this", span, ""),
            b"{" | b"}" => stray().with_fix(
                "blocks are marked by indentation alone; remove this",
                span,
                "",
            ),
            b"INT" | b"FLOAT" => self
                .error(span, "a variable cannot be declared here".into())
                .with_help(
                    "declarations stand on lines of their own, indented by exactly two spaces",
                ),
            b"FOR" | b"DO" | b"BREAK" | b"CONTINUE" | b"SWITCH" | b"ELIF" | b"ELSEIF" => {
                lacking().with_help("it has only `if`, `else`, `while` and `return`")
            }
            [b'.', b'0'..=b'9', ..] => self
                .error(span, "a number cannot start with a dot".into())
                .with_fix("add a zero", Span::gap(span.start), "0"),
            [0xe2, 0x80, 0x98..=0x9f] => {
                stray().with_help("this is a typographic quote; use `\"` or `'`")
            }
            [0xc2, 0xa0] | [0xa0] => self.error(span, "stray no-break space".into()).with_fix(
                "use a plain space",
                span,
                " ",
            ),
            [first, ..] if first.is_ascii_alphanumeric() || *first == b'_' => return None,
            _ => stray(),
        })
    }

    fn name(&self) -> Diagnostic {
        let Token { text, span, .. } = self.token;
        let context = self.context;
        if !context.source.spells(span, text) {
            let message = format!(
                "unknown name `{}` in the macro `{}`",
                escape::excerpt(text),
                context.written(span)
            );
            return self.error(span, message).with_help(
                "a macro can use only functions, and macros that are defined before it",
            );
        }
        let is_called = context.source.text[span.end as usize..]
            .iter()
            .find(|&&byte| byte != b' ')
            == Some(&b'(');
        match text.iter().position(|&byte| byte == b'.') {
            Some(dot) if !is_called => self.property(dot),
            None if !is_called => {
                let error = self.error(span, format!("unknown name `{}`", context.written(span)));
                let macros = context
                    .surroundings
                    .defines()
                    .macros
                    .names()
                    .chain(context.macros.names());
                self.suggest(
                    error,
                    span,
                    self.variables().chain(macros).chain(built_in_names()),
                )
            }
            _ => self.call(),
        }
    }

    fn property(&self, dot: usize) -> Diagnostic {
        let Token { text, span, .. } = self.token;
        let context = self.context;
        let object = Span::new(span.start as usize, span.start as usize + dot);
        let field = Span {
            start: object.end + 1,
            end: span.end,
        };
        if !self.variables().any(|name| name == &text[..dot]) {
            let error = self.error(
                object,
                format!("unknown variable `{}`", context.written(object)),
            );
            return self.suggest(error, object, self.variables());
        }
        let properties = context.surroundings.properties();
        let error = Diagnostic::at(
            codes::UNKNOWN_PROPERTY,
            field,
            format!("unknown property `{}`", context.written(field)),
        );
        let cut = &text[dot + 1..text.len().min(dot + 8)];
        if properties.find(cut).is_some() {
            return error.with_fix(
                "a property's name is cut to 7 characters",
                field,
                escape::printable(cut).to_lowercase(),
            );
        }
        self.suggest(error, field, properties.names())
    }

    fn call(&self) -> Diagnostic {
        let Token { text, span, .. } = self.token;
        let scope = self.context.scope;
        let error = self.error(
            span,
            format!("unknown function `{}`", self.context.written(span)),
        );
        if !self.is_shown {
            return error;
        }
        let error = error.with_help(scope.explain_missing(text));
        let callable = scope.names_like(text);
        self.suggest(
            error,
            span,
            callable.iter().map(Vec::as_slice).chain(built_in_names()),
        )
    }

    fn variables(&self) -> impl Iterator<Item = &[u8]> {
        self.function
            .into_iter()
            .flat_map(|function| &function.variables)
            .map(|&(name, _)| name)
    }

    fn error(&self, span: Span, message: String) -> Diagnostic {
        Diagnostic::at(codes::UNKNOWN_NAME, span, message)
    }

    /// Adds the nearest of the `known` names as a fix for the text at `span`.
    fn suggest<'k>(
        &self,
        error: Diagnostic,
        span: Span,
        known: impl Iterator<Item = &'k [u8]>,
    ) -> Diagnostic {
        let source = self.context.source;
        let written = &source.text[span.range()];
        let Some(name) = suggest::nearest(written, known.take_while(|_| self.is_shown)) else {
            return error;
        };
        // Names are kept in upper case. Spell this one as the script does, or like the mistake.
        let is_word = |at: usize| {
            source
                .text
                .get(at)
                .is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        let elsewhere = memchr::memmem::find_iter(&source.words, name)
            .find(|&at| !is_word(at.wrapping_sub(1)) && !is_word(at + name.len()));
        let spelling = match elsewhere {
            Some(at) => escape::printable(&source.text[at..at + name.len()]),
            None if name.iter().any(u8::is_ascii_lowercase) => escape::printable(name),
            None => escape::printable(&with_case_of(name, written)),
        };
        error.with_fix(format!("did you mean `{spelling}`?"), span, spelling)
    }
}

/// An upper-case `name`, with the letters that it shares with `model` at either end spelt as there.
fn with_case_of(name: &[u8], model: &[u8]) -> Vec<u8> {
    let mut spelling = name.to_vec();
    if model.iter().any(u8::is_ascii_lowercase) {
        // A file's name stays in upper case.
        let function = name.iter().position(|&byte| byte == b'.').unwrap_or(0);
        spelling[function..].make_ascii_lowercase();
    }
    let is_shared = |(letter, other): &(&mut u8, &u8)| letter.eq_ignore_ascii_case(other);
    spelling
        .iter_mut()
        .rev()
        .zip(model.iter().rev())
        .take_while(is_shared)
        .for_each(|(letter, other)| *letter = *other);
    spelling
        .iter_mut()
        .zip(model)
        .take_while(is_shared)
        .for_each(|(letter, other)| *letter = *other);
    spelling
}

fn built_in_names<'a>() -> impl Iterator<Item = &'a [u8]> {
    Op::all()
        .filter(|op| op.is_builtin())
        .map(|op| op.row().source)
        .chain(KEYWORDS)
        .map(|name| name.as_bytes())
}
