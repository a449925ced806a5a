//! Turns a line into tokens, replacing macros, variables and property names.

use super::lexer::{Lexer, Shape};
use super::literal::{self, MAX_TOKEN_BYTES, Meaning};
use super::macros::{self, Body, MAX_MACROS};
use super::messages::Oddity;
use super::slashes::StaleSlashes;
use super::{Defines, Kind, Line, Macros, Source, Token, strings};
use crate::bytecode::{LOCALS, Op, Variable};
use crate::words::{Word, Words};
use bytewright_core::Span;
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

/// What a word of a common form means.
#[derive(Clone, Copy)]
pub(crate) enum Usual<'a> {
    Variable(Variable),
    /// A macro's number, a keyword or a built-in.
    Fixed(&'a Kind),
    /// A macro for `String(NUMBER)`, which is how scripts name the scratch strings.
    ScratchString(&'a Kind),
    /// Anything else, as in [`Kind::Name`].
    Name,
}

/// Reads the lines of a file, in order.
pub(crate) struct Expander<'a> {
    source: &'a Source<'a>,
    defines: &'a Defines,
    macros: &'a Macros,
    /// The current function's variables, each as the token that replaces it.
    variables: Words<(Variable, &'a [u8])>,
    /// Whether even numbers and punctuation must be looked up.
    pub(crate) has_odd_names: bool,
    stale_slashes: StaleSlashes,
    /// The positions at which the line being read leaves a slash behind.
    fresh_slashes: u64,
    is_at_margin: bool,
    /// Whether tokens were dropped, or strings stand where they may not be found.
    pub(super) has_odd_strings: bool,
    /// The token positions of each `/` that comes before a string.
    divisions: u64,
    /// Whether a macro has shifted the positions of tokens.
    pub(crate) has_shifted: bool,
    /// The offset of each lone `/` that started a comment.
    pub(crate) slash_comments: Vec<u32>,
    /// The tokens of the line just read.
    pub(super) tokens: Vec<Token<'a>>,
    /// What was surprising about them.
    pub(super) oddities: Vec<(Oddity, Span)>,
}

impl<'a> Expander<'a> {
    pub(super) fn new(source: &'a Source<'a>, defines: &'a Defines, macros: &'a Macros) -> Self {
        let has_odd_names = defines.macros.has_odd_names || macros.has_odd_names;
        Self {
            source,
            defines,
            macros,
            variables: Words::with_capacity(LOCAL_NAMES.len()),
            has_odd_names,
            stale_slashes: StaleSlashes::default(),
            fresh_slashes: 0,
            is_at_margin: false,
            has_odd_strings: has_odd_names
                || macros.has_strings
                || source.directives(strings::DEFINE).next().is_some(),
            divisions: 0,
            has_shifted: false,
            slash_comments: Vec::new(),
            tokens: Vec::with_capacity(MAX_TOKENS),
            oddities: Vec::new(),
        }
    }

    /// Reads a line that is not a directive into [`Self::tokens`].
    pub(super) fn read(&mut self, line: Line) {
        self.tokens.clear();
        self.oddities.clear();
        (self.fresh_slashes, self.is_at_margin) = (0, line.level() == 0);
        let mut lexer = Lexer::new(self.source.text, line.span.range());
        while let Some((start, first)) = lexer.peek() {
            let is_usual = !self.has_odd_names && self.tokens.len() < MAX_TOKENS;
            if is_usual && let Some(token) = self.usual_token(start, first) {
                self.tokens.push(token);
                lexer.skip_word(token.span.range().len());
                continue;
            }
            let (shape, end) = lexer.read(first);
            let span = Span::new(start, end);
            match shape {
                Shape::Mark(kind) if is_usual && first != b'/' => self.tokens.push(Token {
                    kind,
                    text: &self.source.text[start..end],
                    span,
                }),
                Shape::Comment => {
                    self.fresh_slashes |= self.position_bit();
                    break;
                }
                _ => {
                    if self.lexeme(shape, span, line).is_break() {
                        break;
                    }
                }
            }
        }
        self.stale_slashes
            .end_line(self.tokens.len(), self.fresh_slashes);
    }

    /// Notes a line that was read elsewhere. None of its tokens has `/` as its second character.
    #[inline]
    pub(crate) fn pass_over(&mut self, tokens: usize, ends_in_comment: bool) {
        let comment = u64::from(ends_in_comment).unbounded_shl(tokens as u32);
        self.stale_slashes.end_line(tokens, comment);
    }

    /// Whether the game's search for [`strings`] is sure to find just those of the statements.
    /// It nearly always is, and then need not be repeated.
    pub(crate) fn strings_are_certain(&self) -> bool {
        // The search reads the margin first, so a comment on the last line counts too.
        let may_be_cut = self.divisions & (self.stale_slashes.ever | 1) != 0;
        !(self.has_odd_strings || may_be_cut || (self.has_shifted && self.divisions != 0))
    }

    /// Whether a `/` at this token position starts a comment.
    pub(crate) fn is_stale_slash(&self, position: usize) -> bool {
        self.stale_slashes.is_at(position)
    }

    /// Makes `name` stand for a local until the next header, unless it has a meaning already.
    /// Gives `false` if this is the name that overflows the game's table of macros.
    pub(super) fn declare(&mut self, name: &'a [u8], variable: Variable) -> bool {
        let replacement = &LOCAL_NAMES[variable.local_index()];
        let word = Word::new(name);
        if self.find_macro(word).is_none() {
            self.has_odd_names |= !macros::is_ordinary_name(name);
            self.has_odd_strings |= self.has_odd_names;
            let replacement = replacement.strip_suffix(&[0]).unwrap_or(replacement);
            self.variables.add(word, (variable, replacement));
        }
        self.defines.macros.len() + self.macros.len() + self.variables.len() != MAX_MACROS + 1
    }

    pub(super) fn forget_variables(&mut self) {
        self.variables.clear();
        self.has_odd_names = self.defines.macros.has_odd_names || self.macros.has_odd_names;
    }

    /// The token at `start`, if that is a word or a number of a common form.
    #[inline(always)]
    fn usual_token(&self, start: usize, first: u8) -> Option<Token<'a>> {
        let words = &self.source.words[start..];
        let (kind, replacement, length) = match first {
            ..b'0' => return None,
            b'0'..=b'9' => {
                literal::short_number(words).map(|(kind, length)| (kind, None, length))?
            }
            _ => match self.usual_word(start)? {
                (Usual::Variable(variable), text, length) => {
                    (Kind::Variable(variable), text, length)
                }
                (Usual::Fixed(&kind), text, length) => (kind, text, length),
                (Usual::Name, text, length) => (Kind::Name, text, length),
                (Usual::ScratchString(_), ..) => return None,
            },
        };
        Some(Token {
            kind,
            text: replacement.unwrap_or(&words[..length]),
            span: Span::new(start, start + length),
        })
    }

    /// The meaning, any replacement and the length of the word at `start`, if that is of a common
    /// form. It must not start with a digit.
    #[inline(always)]
    pub(crate) fn usual_word(&self, start: usize) -> Option<(Usual<'a>, Option<&'a [u8]>, usize)> {
        let text = &self.source.words[start..];
        let (word, has_dot) = Word::part(text);
        let length = word.text.len();
        if has_dot {
            return Some(match self.variables.get(word) {
                Some(&(object, _)) => {
                    let (property, field_length) = self.field(object, &text[length + 1..])?;
                    (Usual::Variable(property), None, length + 1 + field_length)
                }
                None => (Usual::Name, None, self.qualified_name(text)?),
            });
        }
        let (meaning, replacement) = if let Some(&(variable, text)) = self.variables.get(word) {
            (Usual::Variable(variable), Some(text))
        } else if let Some(body) = self.find_macro(word) {
            let meaning = match body.number() {
                Some(number) => Usual::Fixed(number),
                None => self.usual_macro(body)?,
            };
            (meaning, Some(body.text()))
        } else if let Some(kind) = self.defines.reserved.get(word) {
            (Usual::Fixed(kind), None)
        } else {
            (is_plain_name(word.text).then_some(Usual::Name)?, None)
        };
        Some((meaning, replacement, length))
    }

    /// The property of `object` that `text` starts with, and the length of its name.
    #[inline(always)]
    fn field(&self, object: Variable, text: &[u8]) -> Option<(Variable, usize)> {
        let (Variable::Int(base), (name, false)) = (object, Word::part(text)) else {
            return None;
        };
        let index = self.defines.properties.find_word(name)?;
        Some((Variable::Property { base, index }, name.text.len()))
    }

    /// The length of the `FILE.FUNCTION` that `text` starts with, unless FILE has another meaning.
    #[inline(never)]
    fn qualified_name(&self, text: &[u8]) -> Option<usize> {
        let (file, _) = Word::part(text);
        let (function, false) = Word::part(&text[file.text.len() + 1..]) else {
            return None;
        };
        let length = file.text.len() + 1 + function.text.len();
        (is_plain_name(file.text) && length <= MAX_TOKEN_BYTES && self.find_macro(file).is_none())
            .then_some(length)
    }

    /// The meaning of a macro that is just a scratch string or a property.
    #[inline(never)]
    fn usual_macro(&self, body: Body<'a>) -> Option<Usual<'a>> {
        if let Some(number) = body.scratch_string() {
            return Some(Usual::ScratchString(number));
        }
        let text = body.padded_text();
        let (object, true) = Word::part(text) else {
            return None;
        };
        let dot = object.text.len();
        let (property, field_length) =
            self.field(self.variables.get(object)?.0, &text[dot + 1..])?;
        let length = dot + 1 + field_length;
        (length == body.text().len() && length < MAX_TOKEN_BYTES)
            .then_some(Usual::Variable(property))
    }

    /// Pushes any lexeme, or breaks if the rest of the line does not count.
    #[inline(never)]
    fn lexeme(&mut self, shape: Shape, span: Span, line: Line) -> ControlFlow<()> {
        if self.tokens.len() == MAX_TOKENS {
            self.cut(Oddity::CutLine, span.to(line.span));
            return ControlFlow::Break(());
        }
        let text = self.source.spelling(shape, span.range());
        let dot = if shape == Shape::Word {
            text.iter().position(|&byte| byte == b'.')
        } else {
            None
        };
        if self.has_odd_names || (shape == Shape::Word && dot.is_none()) {
            let word = Word::new(text);
            if let Some(&(variable, replacement)) = self.variables.get(word) {
                let oddity = dot.map(|_| Oddity::DeclaredProperty);
                return self.push((Kind::Variable(variable), oddity), replacement, span);
            }
            if let Some(body) = self.find_macro(word) {
                self.expand(body, span);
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
    fn expand(&mut self, body: Body<'a>, span: Span) {
        self.stale_slashes.overwrite(self.tokens.len());
        let mut tokens = body.tokens();
        // An empty macro can bring a string within the tokens that count.
        self.has_odd_strings |= tokens.len() == 0;
        self.has_shifted |= tokens.len() > 1;
        while let Some((mut meaning, text)) = tokens.next() {
            if tokens.len() == 0 && matches!(meaning.0, Kind::Name | Kind::Variable(_)) {
                let dot = text.iter().position(|&byte| byte == b'.');
                meaning = dot
                    .and_then(|dot| self.property(text, dot))
                    .unwrap_or(meaning);
            }
            if self.tokens.len() == MAX_TOKENS {
                return self.cut(Oddity::CutLine, span);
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
        let object = Word::new(&word[..dot]);
        let replacement = match self.variables.get(object) {
            Some(&(Variable::Int(base), _)) => {
                return Some((Kind::Variable(Variable::Property { base, index }), None));
            }
            Some((_, replacement)) => replacement,
            None => self.find_macro(object)?.text(),
        };
        Some(literal::word(
            &[replacement, format!(".{index}").as_bytes()].concat(),
        ))
    }

    #[inline(always)]
    fn find_macro(&self, name: Word<'_>) -> Option<Body<'a>> {
        match self.defines.macros.get(name) {
            None => self.macros.get(name),
            global => global,
        }
    }

    /// Adds a token, or breaks if it is a slash that starts a comment.
    #[inline(always)]
    fn push(&mut self, (kind, oddity): Meaning, text: &'a [u8], span: Span) -> ControlFlow<()> {
        if kind == Kind::Operator(Op::DIVIDE) && self.is_stale_slash(self.tokens.len()) {
            self.slash_comments.push(span.start);
            // At the margin it can only be meant as a comment, so it needs no warning.
            if !self.tokens.is_empty() || !self.is_at_margin {
                self.cut(Oddity::StaleSlash, span);
            }
            return ControlFlow::Break(());
        }
        if kind == Kind::String {
            for (at, token) in self.tokens.iter().enumerate() {
                self.divisions |= u64::from(token.kind == Kind::Operator(Op::DIVIDE)) << at;
            }
            self.fresh_slashes |= self.position_bit() * u64::from(text.get(1) == Some(&b'/'));
        }
        if let Some(oddity) = oddity {
            self.oddities.push((oddity, span));
        }
        self.tokens.push(Token { kind, text, span });
        ControlFlow::Continue(())
    }

    /// Notes that some tokens are dropped.
    fn cut(&mut self, cause: Oddity, span: Span) {
        self.oddities.push((cause, span));
        self.has_odd_strings = true;
    }

    #[inline]
    fn position_bit(&self) -> u64 {
        StaleSlashes::bit(self.tokens.len())
    }
}

/// Whether a word without a declared meaning is a name, and not a local like `I3` or a fault.
#[inline(always)]
fn is_plain_name(word: &[u8]) -> bool {
    word.len() <= MAX_TOKEN_BYTES && !matches!(word, [] | [b'I' | b'F', b'0'..=b'9', ..])
}
