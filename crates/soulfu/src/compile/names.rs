//! Explains a name that means nothing, and looks for the one that was meant.

use super::Context;
use super::statement::Subject;
use crate::bytecode::Op;
use crate::codes;
use crate::syntax::{Function, Kind, Node, Token, type_named};
use bytewright_core::{Diagnostic, Diagnostics, Span, escape, limits, suggest};
use rustc_hash::FxHashSet;

/// How much of a script is searched for its own spelling of a name.
const SEARCHED_BYTES: usize = 1 << 18;

const KEYWORDS: [&str; 6] = ["if", "while", "else", "return", "int", "float"];

/// What has been reported in one function. Its other uses would only repeat the error.
#[derive(Default)]
pub(super) struct Reported {
    names: FxHashSet<Vec<u8>>,
    odd_name: bool,
}

/// Reports the unknown names in a statement, and says whether there are any.
#[cold]
pub(super) fn report_unknown(
    subject: Subject<'_>,
    function: Option<&Function<'_>>,
    reported: &mut Reported,
    diagnostics: &mut Diagnostics,
) -> bool {
    let context = subject.context;
    let mut nodes = subject.written.to_vec();
    nodes.sort_by_key(|node| node.position);
    let mut has_unknown = false;
    for (at, token) in nodes.iter().map(|node| node.token).enumerate() {
        if let Some(error) = faulty_comment(token, at, context) {
            diagnostics.push(error);
            return true;
        }
        if token.kind != Kind::Name || context.scope.callee(token.text).is_some() {
            continue;
        }
        has_unknown = true;
        let unknown = Unknown {
            token,
            function,
            context,
            suggests: is_worth_a_search(token.text, diagnostics),
        };
        let rest = &nodes[at + 1..];
        let declaration = unknown.faulty_declaration(at, rest);
        if declaration.is_some() {
            let names = rest.iter().map(|node| node.token.text.to_vec());
            reported.names.extend(names);
        }
        if let Some(error) = declaration.or_else(|| unknown.foreign_syntax()) {
            diagnostics.push(error);
            return true;
        }
        let is_skipped = context.detail.skips_unknown_words
            && context.source.words[token.span.start as usize] != 0;
        if !is_skipped && reported.names.insert(unknown.unknown_part().to_vec()) {
            diagnostics.push(unknown.name());
        }
    }
    has_unknown
}

/// Says whether a faulty statement uses what an odd declaration has redefined, such as the `=` of
/// `int a = 0`. The first such statement gets an error that names this cause.
#[cold]
pub(super) fn blame_declaration(
    subject: Subject<'_>,
    function: Option<&Function<'_>>,
    reported: &mut Reported,
    diagnostics: &mut Diagnostics,
) -> bool {
    let Some(declared) = function.and_then(|function| function.odd_name) else {
        return false;
    };
    let written = |span: Span| &subject.context.source.text[span.range()];
    let is_redefined = |token: &Token<'_>| match written(token.span) {
        text if text.eq_ignore_ascii_case(written(declared)) => true,
        [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..] => false,
        _ => matches!(token.kind, Kind::Variable(_)),
    };
    let tokens = subject.written.iter().map(|node| node.token);
    let Some(span) = tokens.filter(is_redefined).map(|token| token.span).min() else {
        return false;
    };
    if !std::mem::replace(&mut reported.odd_name, true) {
        let message = format!(
            "a declaration has upset the meaning of `{}`, so this statement makes no sense",
            subject.excerpt(span)
        );
        let error = Diagnostic::at(codes::VALUE_COUNT, span, message)
            .with_related(declared, "this is taken for a variable's name")
            .with_help("declare only names that are no macros, and assign them on later lines");
        diagnostics.push(error);
    }
    true
}

/// The error for a `/*`, or for a `/` that starts the line. The words after it are prose.
fn faulty_comment(token: Token<'_>, at: usize, context: &Context<'_>) -> Option<Diagnostic> {
    let start = token.span.start as usize;
    let error = |length, message| {
        Diagnostic::at(
            codes::UNKNOWN_NAME,
            Span::new(start, start + length),
            message,
        )
    };
    Some(match context.source.text[start..] {
        [b'/', b'*', ..] => error(2, "the language has no `/* */` comments")
            .with_help("start each line of the comment with `//`"),
        [b'/', ..] if at == 0 => {
            error(1, "a comment starts with two slashes").with_fix("add one", token.span, "//")
        }
        _ => return None,
    })
}

struct Unknown<'a> {
    token: Token<'a>,
    function: Option<&'a Function<'a>>,
    context: &'a Context<'a>,
    suggests: bool,
}

impl Unknown<'_> {
    /// The error for a type in the wrong place, or for a wrong type. This is the statement's node
    /// number `at`, and the `rest` follow it.
    fn faulty_declaration(&self, at: usize, rest: &[Node<'_>]) -> Option<Diagnostic> {
        let Token { text, span, .. } = self.token;
        if type_named(text).is_some() {
            let error = self.error(span, "a variable cannot be declared here".into());
            let help = "declarations stand on lines of their own, indented by exactly two spaces";
            return Some(error.with_help(help));
        }
        let source = self.context.source;
        let name = rest.first().filter(|_| at == 0)?.token;
        let gap = source
            .text
            .get(span.end as usize..name.span.start as usize)?;
        let is_new = name.kind == Kind::Name && self.context.scope.callee(name.text).is_none();
        (is_new && gap.first() == Some(&b' ') && gap.trim_ascii().is_empty() && is_word(name.text))
            .then(|| {
                let error = self.error(span, format!("unknown type `{}`", source.excerpt(span)));
                let error = error.with_help("a variable is an `int` or a `float`");
                self.suggest(error, span, [&b"int"[..], b"float"].into_iter())
            })
    }

    /// The name, or of a property whose object is unknown just that object.
    fn unknown_part(&self) -> &[u8] {
        let text = self.token.text;
        let object = text.split(|&byte| byte == b'.').next().unwrap_or(text);
        if self.is_called() || self.variables().any(|name| name == object) {
            text
        } else {
            object
        }
    }

    fn is_called(&self) -> bool {
        let after = &self.context.source.text[self.token.span.end as usize..];
        after.iter().find(|&&byte| byte != b' ') == Some(&b'(')
    }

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
            _ if is_word(text) => return None,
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
                context.source.excerpt(span)
            );
            return self.error(span, message).with_help(
                "a macro can use only functions, and macros that are defined before it",
            );
        }
        let is_called = self.is_called();
        match text.iter().position(|&byte| byte == b'.') {
            Some(dot) if !is_called => self.property(dot),
            None if !is_called => {
                let message = format!("unknown name `{}`", context.source.excerpt(span));
                let help = "declare it with `int` or `float`, or define it with `#define`";
                let error = self.error(span, message).with_help(help);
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
                format!("unknown variable `{}`", context.source.excerpt(object)),
            );
            return self.suggest(error, object, self.variables());
        }
        let properties = context.properties();
        let error = Diagnostic::at(
            codes::UNKNOWN_PROPERTY,
            field,
            format!("unknown property `{}`", context.source.excerpt(field)),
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
            format!("unknown function `{}`", self.context.source.excerpt(span)),
        );
        if !self.suggests {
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
        let Some(name) = suggest::nearest(written, known.take_while(|_| self.suggests)) else {
            return error;
        };
        // Names are kept in upper case. Spell this one as the script does, or like the mistake.
        let is_word_at = |at: usize| source.text.get(at..).is_some_and(is_word);
        let searched = &source.words[..source.text.len().min(SEARCHED_BYTES)];
        let elsewhere = memchr::memmem::find_iter(searched, name)
            .find(|&at| !is_word_at(at.wrapping_sub(1)) && !is_word_at(at + name.len()));
        let spelling = match elsewhere {
            Some(at) => escape::printable(&source.text[at..at + name.len()]),
            None if name.iter().any(u8::is_ascii_lowercase) => escape::printable(name),
            None => escape::printable(&with_case_of(name, written)),
        };
        error.with_fix(format!("did you mean `{spelling}`?"), span, spelling)
    }
}

/// Whether to look for the name that was meant. Past the limit an error is only counted, and
/// comparing takes the square of the length, so few searches are made for very long names.
fn is_worth_a_search(name: &[u8], diagnostics: &Diagnostics) -> bool {
    const USUAL_BYTES: usize = 24;
    let cost = name.len().div_ceil(USUAL_BYTES).saturating_pow(2);
    diagnostics.errors().saturating_mul(cost) < limits::DIAGNOSTICS
}

/// Whether a text starts with a character of a name.
fn is_word(text: &[u8]) -> bool {
    matches!(text, [b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9' | b'_', ..])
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
