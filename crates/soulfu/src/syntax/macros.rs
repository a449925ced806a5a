//! `#define`: macros without parameters.
//!
//! A body is expanded once, when it is defined, and cut to a fixed length. So no chain of macros
//! can grow, and a use costs no more than copying a few tokens.

use super::Source;
use super::lexer::{Lexer, Shape, is_word_byte};
use super::literal::{self, MAX_TOKEN_BYTES, Meaning};
use super::oddity::Oddity;
use crate::codes;
use crate::words::{Word, Words};
use bytewright_core::{Diagnostic, Diagnostics, Span};
use std::ops::Range;

/// The most macros at one time. Variables count, since the game keeps them in the same table.
pub(super) const MAX_MACROS: usize = 2048;

/// The macros of one file. Of two with one name, the first counts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Macros {
    by_name: Words<Macro>,
    /// Whether any name is one that [`is_ordinary_name`] refuses.
    pub(super) has_odd_names: bool,

    pub(super) has_strings: bool,
    /// Whether any is longer or shorter than one token.
    pub(super) moves_tokens: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Macro {
    name: Box<[u8]>,
    /// The tokens, joined by spaces.
    pub(super) body: Vec<u8>,
    pub(super) pieces: Vec<Piece>,
}

/// A token of a body.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) meaning: Meaning,
    pub(super) range: Range<usize>,
}

impl Macros {
    /// Reads the directives with this `keyword`. The `outer` macros come first and win.
    pub(crate) fn read(
        source: &Source<'_>,
        keyword: &'static str,
        outer: &Self,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut macros = Self::default();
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
            let definition = Macro::new(
                name,
                macros.expand_body(source, range.end..span.end as usize, outer),
            );
            macros.has_odd_names |= !is_ordinary_name(name);

            macros.moves_tokens |= definition.pieces.len() != 1;
            macros.has_strings |= definition.body.contains(&b'"');
            macros.by_name.add(word, definition);
        }
        macros
    }

    #[inline(always)]
    pub(super) fn get(&self, name: Word<'_>) -> Option<&Macro> {
        self.by_name.get(name)
    }

    pub(super) fn len(&self) -> usize {
        self.by_name.len()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.by_name.values().map(|definition| &*definition.name)
    }

    /// The text of a body with the macros so far replaced. It stops soon after the length limit.
    fn expand_body(&self, source: &Source<'_>, range: Range<usize>, outer: &Self) -> Vec<u8> {
        let mut body = Vec::with_capacity(MAX_TOKEN_BYTES);
        for (shape, range) in Lexer::new(source.text, range) {
            if shape == Shape::Comment || body.len() > MAX_TOKEN_BYTES {
                break;
            }
            if !body.is_empty() {
                body.push(b' ');
            }
            let text = source.spelling(shape, range);
            let word = Word::new(text);
            match (outer.get(word).or(self.get(word)), shape) {
                (Some(known), _) => body.extend(&known.body),
                (None, Shape::Character(value)) => body.extend(value.to_string().bytes()),
                (None, _) => body.extend(text.iter().take(MAX_TOKEN_BYTES + 1)),
            }
        }
        body
    }
}

impl Macro {
    fn new(name: &[u8], mut body: Vec<u8>) -> Self {
        let is_cut = body.len() > MAX_TOKEN_BYTES;
        body.truncate(MAX_TOKEN_BYTES);
        let mut pieces: Vec<Piece> = Lexer::new(&body, 0..body.len())
            .map(|(shape, range)| Piece {
                meaning: literal::meaning(shape, &body[range.clone()]),
                range,
            })
            .collect();
        if let Some(last) = pieces.last_mut().filter(|_| is_cut) {
            last.meaning.1.get_or_insert(Oddity::CutMacro);
        }
        Self {
            name: name.into(),
            body,
            pieces,
        }
    }
}

/// Whether a name looks like one. The game takes any token for a name, even `5` or `;`.
pub(super) fn is_ordinary_name(name: &[u8]) -> bool {
    name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().all(|&byte| is_word_byte(byte) && byte != b'.')
}

pub(super) fn too_many(span: Span) -> Diagnostic {
    let message = format!("more than {MAX_MACROS} macros and variables are defined at once");
    Diagnostic::at(codes::TOO_MANY_MACROS, span, message)
}
