//! Function headers, which are read before any code so that the order of functions is free.

use super::expand::MAX_TOKENS;
use super::lexer::{Lexer, Shape};
use super::{Kind, Line, Source, literal};
use crate::bytecode::{MAX_FILE_BYTES, Type};
use bytewright_core::{SourceText, Span};
use smallvec::SmallVec;

/// The directive that gives the signature of a function whose file is not at hand.
/// The game's compiler ignores it, like any directive that it does not know.
pub(super) const ASSUME: &str = "#assume";

/// Room for so many functions saves most files a reallocation.
pub(super) const USUAL_FUNCTIONS: usize = 8;

/// More entries cannot fit a RUN file, as each takes at least six bytes.
const MAX_FUNCTIONS: usize = MAX_FILE_BYTES / 6;

/// A function's name or signature. Nearly all are short enough to need no allocation.
pub(crate) type ShortText = SmallVec<[u8; 32]>;

/// A function's entry in the table. Macros have no effect on it.
#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub(crate) name: ShortText,
    /// A letter for the result, then one for each parameter.
    pub(crate) signature: ShortText,
}

/// What a line that is not indented is, or was most likely meant to be.
#[derive(Clone, Copy)]
pub(super) enum Margin {
    Header,
    FaultyHeader,
    Declaration,
    Statement,
}

/// The well-formed headers of a file. The parser reports the others.
pub(crate) fn headers(text: &[u8], lines: impl Iterator<Item = Line>) -> Vec<Header> {
    let mut headers = Vec::with_capacity(USUAL_FUNCTIONS);
    for line in lines.filter(|line| line.level() == 0) {
        if headers.len() < MAX_FUNCTIONS {
            headers.extend(Header::read(text, line.span));
        }
    }
    headers
}

/// The names of a file's functions, as they are written.
pub(crate) fn function_names(file: &[u8]) -> Vec<String> {
    let text = SourceText::new(file);
    let margin = super::margin_lines(&text).filter(|line| line.level() == 0);
    let names = margin.filter_map(|line| opening(&mut words(text.bytes(), line.span)));
    let names = names.filter_map(|(_, name)| str::from_utf8(name).ok());
    names.take(MAX_FUNCTIONS).map(str::to_owned).collect()
}

/// The headers that a file gives in `#assume` directives.
pub(crate) fn assumed_headers(source: &Source<'_>) -> Vec<Header> {
    source
        .directives(ASSUME)
        .take(MAX_FUNCTIONS)
        .filter_map(|span| Header::read(source.text, span))
        .collect()
}

impl Header {
    /// Whether the line at `span` starts like a header.
    pub(super) fn is_on(text: &[u8], span: Span) -> bool {
        opening(&mut words(text, span)).is_some()
    }

    pub(crate) fn read(text: &[u8], span: Span) -> Option<Self> {
        let mut words = words(text, span);
        let (result, name) = opening(&mut words)?;
        let mut signature = ShortText::new();
        signature.push(result.letter());
        while let Some(word) = words.next() {
            if let Some(parameter) = type_named(word) {
                signature.push(parameter.letter());
                words.next();
            }
        }
        // A longer name is an error, which the parser reports.
        let mut name = ShortText::from_slice(&name[..name.len().min(literal::MAX_TOKEN_BYTES)]);
        name.make_ascii_uppercase();
        Some(Self { name, signature })
    }
}

impl Margin {
    pub(super) fn of(text: &[u8], span: Span) -> Self {
        if Header::is_on(text, span) {
            return Self::Header;
        }
        let words: Vec<_> = words(text, span).collect();
        let has_parenthesis = words.iter().any(|word| matches!(*word, b"(" | b")"));
        let is_name = |word: &[u8]| literal::word(&word.to_ascii_uppercase()).0 == Kind::Name;
        match *words {
            // By custom, only the names of functions start with a capital.
            [first, [initial, ..], ..] if type_named(first).is_some() => {
                if has_parenthesis && !words.contains(&&b"="[..]) || initial.is_ascii_uppercase() {
                    Self::FaultyHeader
                } else {
                    Self::Declaration
                }
            }
            [first, [b'A'..=b'Z' | b'a'..=b'z', ..], b"(", ..] if is_name(first) => {
                Self::FaultyHeader
            }
            _ => Self::Statement,
        }
    }
}

/// The lexemes of a line that count.
#[inline(always)]
fn words(text: &[u8], span: Span) -> impl Iterator<Item = &[u8]> {
    let mut lexer = Lexer::new(text, span.range());
    (0..MAX_TOKENS).map_while(move |_| match lexer.next()? {
        (Shape::Comment, _) => None,
        (_, range) => Some(&text[range]),
    })
}

/// Reads `[int | float] NAME (`, and gives the result type and the name.
fn opening<'a>(words: &mut impl Iterator<Item = &'a [u8]>) -> Option<(Type, &'a [u8])> {
    let first = words
        .next()
        .filter(|first| !matches!(first, [b'#' | b'/']))?;
    let opening = match type_named(first) {
        Some(result) => (result, words.next()?),
        None => (Type::Int, first),
    };
    (words.next()? == b"(").then_some(opening)
}

/// The type that a keyword names.
#[inline]
pub(crate) fn type_named(word: &[u8]) -> Option<Type> {
    if word.eq_ignore_ascii_case(b"int") {
        Some(Type::Int)
    } else {
        word.eq_ignore_ascii_case(b"float").then_some(Type::Float)
    }
}
