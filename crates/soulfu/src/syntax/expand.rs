//! Turns a line into tokens, replacing macros, variables and property names.

use super::lexer::{Lexer, Shape};
use super::literal::{self, Meaning};
use super::macros::{self, MAX_MACROS, Macro};
use super::oddity::Oddity;
use super::source::Line;
use super::{Defines, Kind, Macros, Source, Token};
use crate::bytecode::{LOCALS, Op, Variable};
use bytewright_core::Span;
use rustc_hash::FxHashMap;
use std::ops::ControlFlow;

/// The most tokens of a line that count.
pub(crate) const MAX_TOKENS: usize = 64;

/// `I0` to `I31`, then `F0` to `F31`: what the game replaces a variable with.
static LOCAL_NAMES: [[u8; 3]; 2 * LOCALS as usize] = {
    let mut names = [[0; 3]; 2 * LOCALS as usize];
    let mut at = 0;
    while at < 2 * LOCALS {
        let (letter, number) = (if at < LOCALS { b'I' } else { b'F' }, at % LOCALS);
        names[at as usize] = match number {
            0..10 => [letter, b'0' + number, 0],
            _ => [letter, b'0' + number / 10, b'0' + number % 10],
        };
        at += 1;
    }
    names
};

/// Reads the lines of one pass over a file, in order.
pub(crate) struct Expander<'a> {
    source: &'a Source<'a>,
    defines: &'a Defines,
    macros: &'a Macros,
    /// The current function's variables, each as the token that replaces it.
    variables: FxHashMap<&'a [u8], (Variable, &'a [u8])>,
    /// Whether even numbers and punctuation must be looked up.
    has_odd_names: bool,
    /// A bit for each token position whose last occupant had `/` as its second character.
    ///
    /// The game looks for `//` in a buffer that it reuses from line to line, before it has ended
    /// the token. So at these positions a lone `/` starts a comment, and GENERIC.SRC relies on it.
    stale_slashes: u64,
    /// The tokens of the line just read.
    pub(crate) tokens: Vec<Token<'a>>,
    /// What was surprising about them.
    pub(super) oddities: Vec<(Oddity, Span)>,
}

impl<'a> Expander<'a> {
    pub(crate) fn new(source: &'a Source<'a>, defines: &'a Defines, macros: &'a Macros) -> Self {
        Self {
            source,
            defines,
            macros,
            variables: FxHashMap::default(),
            has_odd_names: defines.macros.has_odd_names || macros.has_odd_names,
            stale_slashes: 0,
            tokens: Vec::with_capacity(MAX_TOKENS),
            oddities: Vec::new(),
        }
    }

    /// Reads a line that is not a directive into [`Self::tokens`].
    pub(crate) fn read(&mut self, line: Line) {
        self.tokens.clear();
        self.oddities.clear();
        for (shape, range) in Lexer::new(self.source.text, line.span.range()) {
            let span = Span::new(range.start, range.end);
            if shape == Shape::Comment {
                self.stale_slashes |= self.position_bit();
                break;
            }
            if self.tokens.len() == MAX_TOKENS {
                self.oddities.push((Oddity::CutLine, span.to(line.span)));
                break;
            }
            let text = self.source.spelling(shape, range);
            if self.lexeme(shape, text, span).is_break() {
                break;
            }
        }
    }

    /// Whether a line can have a `/` token, the only kind whose meaning depends on earlier lines.
    pub(crate) fn may_divide(&self, line: Line) -> bool {
        self.defines.macros.has_slashes
            || self.macros.has_slashes
            || has_lone_slash(&self.source.text[line.span.range()])
    }

    /// Makes `name` stand for a local until the next header, unless it has a meaning already.
    /// Gives `false` if this is the name that overflows the game's table of macros.
    pub(super) fn declare(&mut self, name: &'a [u8], variable: Variable) -> bool {
        let row = match variable {
            Variable::Float(number) => LOCALS + number,
            Variable::Int(number) | Variable::Property { base: number, .. } => number,
        };
        let replacement = &LOCAL_NAMES[usize::from(row)];
        if self.find_macro(name).is_none() {
            self.has_odd_names |= !macros::is_ordinary_name(name);
            self.variables.entry(name).or_insert((
                variable,
                replacement.strip_suffix(&[0]).unwrap_or(replacement),
            ));
        }
        self.defines.macros.len() + self.macros.len() + self.variables.len() != MAX_MACROS + 1
    }

    pub(super) fn forget_variables(&mut self) {
        self.variables.clear();
    }

    #[inline(always)]
    fn lexeme(&mut self, shape: Shape, text: &'a [u8], span: Span) -> ControlFlow<()> {
        if self.has_odd_names || (shape == Shape::Word && !text[0].is_ascii_digit()) {
            self.replaceable(shape, text, span)
        } else {
            self.push(literal::meaning(shape, text), text, span)
        }
    }

    /// Pushes a lexeme that may be a variable, a macro or a property of either.
    fn replaceable(&mut self, shape: Shape, text: &'a [u8], span: Span) -> ControlFlow<()> {
        let dot = text.iter().position(|&byte| byte == b'.');
        if dot.is_none() || self.has_odd_names {
            if let Some(&(variable, replacement)) = self.variables.get(text) {
                let oddity = dot.map(|_| Oddity::DeclaredProperty);
                return self.push((Kind::Variable(variable), oddity), replacement, span);
            }
            if let Some(definition) = self.find_macro(text) {
                self.expand(definition, span);
                return ControlFlow::Continue(());
            }
        }
        let property = dot.and_then(|dot| self.property(text, dot));
        self.push(
            property.unwrap_or_else(|| literal::meaning(shape, text)),
            text,
            span,
        )
    }

    /// Pushes a macro's tokens. They are not looked up again, but the last may name a property.
    fn expand(&mut self, definition: &'a Macro, span: Span) {
        self.stale_slashes &= !self.position_bit();
        for (at, piece) in definition.pieces.iter().enumerate() {
            let text = &definition.body[piece.range.clone()];
            let mut meaning = piece.meaning;
            if at + 1 == definition.pieces.len()
                && matches!(meaning.0, Kind::Name | Kind::Variable(_))
            {
                let dot = text.iter().position(|&byte| byte == b'.');
                meaning = dot
                    .and_then(|dot| self.property(text, dot))
                    .unwrap_or(meaning);
            }
            if self.tokens.len() == MAX_TOKENS {
                return self.oddities.push((Oddity::CutLine, span));
            }
            if self.push(meaning, text, span).is_break() {
                return;
            }
        }
    }

    /// The meaning of `OBJECT.PROPERTY`, which the game rewrites to the object's replacement, a
    /// dot and the property's number.
    fn property(&self, word: &[u8], dot: usize) -> Option<Meaning> {
        let index = self.defines.properties.find(&word[dot + 1..])?;
        let object = &word[..dot];
        let replacement = match self.variables.get(object) {
            Some(&(Variable::Int(base), _)) => {
                return Some((Kind::Variable(Variable::Property { base, index }), None));
            }
            Some((_, replacement)) => replacement,
            None => &*self.find_macro(object)?.body,
        };
        Some(literal::word(
            &[replacement, format!(".{index}").as_bytes()].concat(),
        ))
    }

    #[inline]
    fn find_macro(&self, name: &[u8]) -> Option<&'a Macro> {
        self.defines
            .macros
            .get(name)
            .or_else(|| self.macros.get(name))
    }

    /// Adds a token, or breaks if it is a slash that starts a comment.
    #[inline(always)]
    fn push(&mut self, (kind, oddity): Meaning, text: &'a [u8], span: Span) -> ControlFlow<()> {
        if self.stale_slashes & self.position_bit() != 0 {
            if kind == Kind::Operator(Op::DIVIDE) {
                // At the start of a line it can mean nothing else.
                if !self.tokens.is_empty() {
                    self.oddities.push((Oddity::StaleSlash, span));
                }
                return ControlFlow::Break(());
            }
            self.stale_slashes &= !self.position_bit();
        }
        if kind == Kind::String && text.get(1) == Some(&b'/') {
            self.stale_slashes |= self.position_bit();
        }
        if let Some(oddity) = oddity {
            self.oddities.push((oddity, span));
        }
        self.tokens.push(Token { kind, text, span });
        ControlFlow::Continue(())
    }

    #[inline]
    fn position_bit(&self) -> u64 {
        1u64.unbounded_shl(self.tokens.len() as u32)
    }
}

fn has_lone_slash(line: &[u8]) -> bool {
    let is_slash = |(shape, _)| shape == Shape::Mark(Kind::Operator(Op::DIVIDE));
    memchr::memchr(b'/', line).is_some() && Lexer::new(line, 0..line.len()).any(is_slash)
}
