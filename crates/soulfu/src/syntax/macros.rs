//! `#define`: macros without parameters.
//!
//! A body is expanded once, when it is defined, and cut to a fixed length. So no chain of macros
//! can grow, and a use costs no more than copying a few tokens.

use super::lexer::{Lexer, Shape};
use super::literal::{self, MAX_TOKEN_BYTES, Meaning};
use super::messages::Oddity;
use super::{Defines, Kind, Source};
use crate::bytecode::Op;
use crate::codes;
use crate::words::{KEY_BYTES, Word, Words};
use bytewright_core::{Diagnostic, Diagnostics, SourceText, Span, escape};
use rustc_hash::FxHashMap;
use std::cell::LazyCell;
use std::ops::Range;

/// The most macros at one time. Variables count, since the game keeps them in the same table.
pub(super) const MAX_MACROS: usize = 2048;

/// Room for a name and a body of this length saves most files a reallocation.
const USUAL_MACRO_BYTES: usize = 32;

/// The macros of one file. Of two with one name, the first counts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Macros {
    by_name: Words<Macro, { MAX_MACROS / 2 }>,
    /// Every name and body with a NUL after it, and then the padding for [`Word::part`].
    text: Vec<u8>,
    /// The tokens of every body.
    pieces: Vec<Piece>,
    /// Whether any name is one that [`is_ordinary_name`] refuses.
    pub(super) has_odd_names: bool,
    /// Whether any body holds a string.
    pub(super) has_strings: bool,
}

/// A macro, as ranges in the text and the pieces of its table.
#[derive(Clone, Debug)]
struct Macro {
    name: Range<usize>,
    body: Range<usize>,
    pieces: Range<usize>,
    /// The meaning of a body that is just a number.
    number: Option<Kind>,
}

/// A token of a body.
#[derive(Clone, Debug)]
struct Piece {
    meaning: Meaning,
    /// Where it is in the body.
    range: Range<usize>,
}

/// What a macro stands for.
#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    table: &'a Macros,
    entry: &'a Macro,
}

impl Macros {
    /// Reads the directives with this `keyword`. The `outer` macros come first and win.
    pub(crate) fn read(
        source: &Source<'_>,
        keyword: &'static str,
        outer: &Self,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let count = source.directives(keyword).take(MAX_MACROS).count();
        let mut macros = Self {
            by_name: Words::with_capacity(count),
            text: Vec::with_capacity(count * USUAL_MACRO_BYTES),
            pieces: Vec::with_capacity(count),
            has_odd_names: false,
            has_strings: false,
        };
        let mut body = Vec::new();
        for span in source.directives(keyword) {
            let Some((shape, range)) = Lexer::new(source.text, span.range()).next() else {
                continue;
            };
            let name = source.spelling(shape, range.clone());
            let word = Word::new(name);
            if shape == Shape::Comment || outer.get(word).or(macros.get(word)).is_some() {
                continue;
            }
            if outer.len() + macros.len() == MAX_MACROS {
                diagnostics.push(too_many(Span::new(range.start, range.end)));
                break;
            }
            macros.expand_body(source, range.end..span.end as usize, outer, &mut body);
            macros.define(word, &body);
        }
        if count > 0 {
            macros.text.extend([0; KEY_BYTES]);
        }
        macros
    }

    /// Warns of each `#define` that is ignored although it says something else than the first.
    pub(crate) fn check_repeats(source: &Source<'_>, outer: &Self, diagnostics: &mut Diagnostics) {
        let own =
            LazyCell::new(|| Self::read(source, "#define", outer, &mut Diagnostics::default()));
        let mut firsts = FxHashMap::default();
        let mut body = Vec::new();
        for line in source.directives("#define").take(super::MAX_PARTS) {
            let Some((shape, range)) = Lexer::new(source.text, line.range()).next() else {
                continue;
            };
            let name = Word::new(source.spelling(shape, range.clone()));
            let span = Span::new(range.start, range.end);
            let first = outer
                .get(name)
                .is_none()
                .then(|| *firsts.entry(name.text).or_insert(span));
            if first == Some(span) {
                continue;
            }
            let Some(winner) = outer.get(name).or(own.get(name)) else {
                continue;
            };
            own.expand_body(source, range.end..line.end as usize, outer, &mut body);
            if winner.means(&body) {
                continue;
            }
            diagnostics.push_with(codes::SHADOWED_DEFINE, || {
                let message = format!(
                    "`{}` is defined {} already, so this line is ignored and it stays `{}`",
                    source.excerpt(span),
                    first.map_or("in DEFINE.TXT", |_| "in this file"),
                    escape::excerpt(winner.text())
                );
                let warning = Diagnostic::at(codes::SHADOWED_DEFINE, span, message)
                    .with_help("choose another name, or change the first definition");
                match first {
                    Some(first) => warning.with_related(first, "this one counts"),
                    None => warning,
                }
            });
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, name: Word<'_>) -> Option<Body<'_>> {
        let entry = self.by_name.get(name)?;
        Some(Body { table: self, entry })
    }

    /// The body of the macro with this upper-case name, after its expansion.
    pub(crate) fn text_of(&self, name: &[u8]) -> Option<&[u8]> {
        self.get(Word::new(name)).map(Body::text)
    }

    pub(super) fn len(&self) -> usize {
        self.by_name.len()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.by_name
            .values()
            .map(|entry| &self.text[entry.name.clone()])
    }

    /// The name and value of each macro that is just an int, and whose name is a plain one.
    pub(crate) fn integers(&self) -> impl Iterator<Item = (&[u8], i32)> {
        self.by_name.values().filter_map(|entry| {
            let name = &self.text[entry.name.clone()];
            match entry.number? {
                Kind::Int(value) if is_ordinary_name(name) && name.len() <= MAX_TOKEN_BYTES => {
                    Some((name, value))
                }
                _ => None,
            }
        })
    }

    /// Sets `body` to its text with earlier macros replaced. It stops soon after the length limit.
    fn expand_body(
        &self,
        source: &Source<'_>,
        range: Range<usize>,
        outer: &Self,
        body: &mut Vec<u8>,
    ) {
        body.clear();
        for (shape, range) in Lexer::new(source.text, range) {
            if shape == Shape::Comment || body.len() > MAX_TOKEN_BYTES {
                break;
            }
            if !body.is_empty() {
                body.push(b' ');
            }
            let text = source.spelling(shape, range);
            let word = Word::new(text);
            match (outer.get(word).or_else(|| self.get(word)), shape) {
                (Some(known), _) => body.extend(known.text()),
                (None, Shape::Character(value)) => body.extend(value.to_string().bytes()),
                (None, _) => body.extend(&text[..text.len().min(MAX_TOKEN_BYTES + 1)]),
            }
        }
    }

    fn define(&mut self, name: Word<'_>, whole_body: &[u8]) {
        let body = &whole_body[..whole_body.len().min(MAX_TOKEN_BYTES)];
        let first_piece = self.pieces.len();
        for (shape, range) in Lexer::new(body, 0..body.len()) {
            let meaning = literal::meaning(shape, &body[range.clone()]);
            self.has_strings |= shape == Shape::String;
            self.pieces.push(Piece { meaning, range });
        }
        let pieces = &mut self.pieces[first_piece..];
        if let Some(last) = pieces.last_mut().filter(|_| body.len() < whole_body.len()) {
            last.meaning.1.get_or_insert(Oddity::CutMacro);
        }
        let number = match pieces {
            [only] if let (kind, None) = only.meaning => kind.is_number().then_some(kind),
            _ => None,
        };
        self.has_odd_names |= !is_ordinary_name(name.text);

        let mut keep = |text: &[u8]| {
            let start = self.text.len();
            self.text.extend(text);
            self.text.push(0);
            start..start + text.len()
        };
        let entry = Macro {
            name: keep(name.text),
            body: keep(body),
            pieces: first_piece..self.pieces.len(),
            number,
        };
        self.by_name.add(name, entry);
    }
}

impl<'a> Body<'a> {
    /// The tokens, joined by spaces.
    #[inline]
    pub(super) fn text(self) -> &'a [u8] {
        self.table
            .text
            .get(self.entry.body.clone())
            .unwrap_or_default()
    }

    /// The text and all that follows it in the table.
    #[inline]
    pub(super) fn padded_text(self) -> &'a [u8] {
        &self.table.text[self.entry.body.start..]
    }

    /// The meaning and the text of each token.
    #[inline]
    pub(super) fn tokens(self) -> impl ExactSizeIterator<Item = (Meaning, &'a [u8])> {
        let pieces = self.table.pieces[self.entry.pieces.clone()].iter();
        pieces.map(move |piece| (piece.meaning, &self.text()[piece.range.clone()]))
    }

    /// Whether another body has the same tokens, however its numbers are spelt.
    fn means(self, other: &[u8]) -> bool {
        let essence = |(kind, _): Meaning, text: &[u8]| match kind {
            Kind::FloatOne => (Kind::Float(1f32.to_bits()), Vec::new()),
            Kind::Name | Kind::String => (kind, text.to_vec()),
            _ => (kind, Vec::new()),
        };
        let others = Lexer::new(other, 0..other.len().min(MAX_TOKEN_BYTES))
            .map(|(shape, at)| essence(literal::meaning(shape, &other[at.clone()]), &other[at]));
        let own = self.tokens().map(|(meaning, text)| essence(meaning, text));
        own.eq(others)
    }

    /// The meaning, if it is just a number.
    #[inline]
    pub(super) fn number(self) -> Option<&'a Kind> {
        self.entry.number.as_ref()
    }

    /// The int in `String(INT)`, if that is all there is.
    pub(super) fn scratch_string(self) -> Option<&'a Kind> {
        let [call, open, number, close] = &self.table.pieces[self.entry.pieces.clone()] else {
            return None;
        };
        let frame = [call, open, close].map(|piece| piece.meaning.0);
        let is_call = frame == [Kind::Builtin(Op::STRING), Kind::Open, Kind::Close];
        (is_call && matches!(number.meaning, (Kind::Int(_), None))).then_some(&number.meaning.0)
    }
}

/// What a word stands for in a script, if it is a macro.
pub(crate) fn macro_text(word: &[u8], script: &[u8], defines: &Defines) -> Option<Vec<u8>> {
    let (text, outer) = (SourceText::new(script), &defines.macros);
    let own = Macros::read(
        &Source::new(&text),
        "#define",
        outer,
        &mut Diagnostics::default(),
    );
    let name = word.to_ascii_uppercase();
    let name = Word::new(&name);
    Some(outer.get(name).or(own.get(name))?.text().to_vec())
}

/// Whether a token looks like a name. The game takes any for one, even `5` or `;`.
pub(super) fn is_ordinary_name(token: &[u8]) -> bool {
    matches!(token, [b'A'..=b'Z' | b'_', ..]) && memchr::memchr(b'.', token).is_none()
}

pub(super) fn too_many(span: Span) -> Diagnostic {
    let message = format!("more than {MAX_MACROS} macros and variables are defined at once");
    Diagnostic::at(codes::TOO_MANY_MACROS, span, message)
}
