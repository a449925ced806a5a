//! Lists the tokens of a script that has been parsed, for tools that keep its spelling.

use super::Symbols;
use super::lexer::Lexer;
use super::token::Kind;
use crate::defect::Defects;
use bytewright_core::{Diagnostics, Span};
use std::ops::Range;

/// A token as it stands in the text.
#[derive(Clone, Copy)]
pub(crate) struct Lexeme {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
}

/// The tokens of the `script`, up to and with [`Kind::End`], and the comments between them.
///
/// Only the parser knows where GS1's text is. So each of `whole`, which are in order, is taken for
/// one token, unless it lies in an earlier one.
pub(crate) fn tokens(
    text: &[u8],
    script: Range<usize>,
    whole: &[Lexeme],
    symbols: &mut Symbols,
) -> (Vec<Lexeme>, Vec<Span>) {
    let (defects, unseen) = (&mut Defects::default(), &mut Diagnostics::default());
    let mut lexer = Lexer::new(&text[..script.end], symbols, defects, unseen);
    lexer.token.span = Span::new(script.start, script.start);
    let (mut tokens, mut whole) = (Vec::with_capacity(script.len() / 4), whole);
    loop {
        let is_touching = (whole.first()).is_some_and(|it| it.span.start <= lexer.token.span.end);
        if !is_touching {
            lexer.advance();
        }
        match whole.first() {
            Some(&first) if is_touching || first.span.start <= lexer.token.span.start => {
                (lexer.token.kind, lexer.token.span) = (first.kind, first.span);
                let inner = whole[1..].iter();
                let inner = inner.take_while(|it| it.span.end <= first.span.end);
                whole = &whole[1 + inner.count()..];
            }
            _ => {}
        }
        let (kind, span) = (lexer.token.kind, lexer.token.span);
        tokens.push(Lexeme { kind, span });
        if kind == Kind::End {
            return (tokens, lexer.comments);
        }
    }
}
