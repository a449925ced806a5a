//! Compiles plain statements straight from their text, without tokens or nodes.
//!
//! Nearly all statements meet none of the game's odd rules, and for them those rules come to
//! ordinary precedence. This gives up at the first sign of anything else, and so of any error or
//! warning; the parser then takes the line. It changes the speed and nothing more: the tests
//! and the fuzzer compare every script's bytes and diagnostics with those of the parser alone.

mod expression;

use super::blocks::Outcome;
use super::generator::Generator;
use crate::bytecode::{Op, Operand, Variable};
use crate::syntax::{Kind, Line, MAX_LEVEL, MAX_TOKENS, Rank, Usual, operator_at, type_named};
use bytewright_core::Span;
use expression::Hazard;

impl Generator<'_, '_> {
    /// Compiles a line if it is a plain statement, and says whether it did.
    #[inline(always)]
    pub(super) fn shortcut(&mut self, line: Line) -> bool {
        (1..=MAX_LEVEL).contains(&line.level())
            && !self.parser.expander.has_odd_names
            && Reader::new(line, self).line(line).is_some()
    }
}

/// Reads one line, and writes its code on the way. Every `None` gives the line up.
struct Reader<'a, 'd, 'g> {
    /// The text up to the end of the line.
    text: &'a [u8],
    /// The words of the text in upper case.
    words: &'a [u8],
    at: usize,
    /// How many tokens have been read.
    tokens: usize,
    /// The binary operator after the last operand, with its rank and its end.
    next: Option<(Op, Rank, usize)>,
    has_division: bool,
    hazard: Hazard,
    generator: &'g mut Generator<'a, 'd>,
}

impl<'a, 'd, 'g> Reader<'a, 'd, 'g> {
    #[inline(always)]
    fn new(line: Line, generator: &'g mut Generator<'a, 'd>) -> Self {
        let source = generator.context.source;
        Self {
            text: &source.text[..line.span.end as usize],
            words: &source.words,
            at: line.span.start as usize,
            tokens: 0,
            next: None,
            has_division: false,
            hazard: Hazard::NoGroup,
            generator,
        }
    }

    #[inline(always)]
    fn line(&mut self, line: Line) -> Option<()> {
        let (level, line_start) = (line.level(), self.at);
        if *self.text.get(line_start)? <= b'9' {
            return None;
        }
        let first = match self.word()? {
            Usual::Variable(target) => Kind::Variable(target),
            Usual::Fixed(&kind) => kind,
            // A declaration closes no block, so it must be given up before that.
            Usual::Name if type_named(&self.words[line_start..self.at]).is_some() => return None,
            Usual::Name => Kind::Name,
            Usual::ScratchString(_) => return None,
        };
        let keyword = first.opens_block().then(|| Span::new(line_start, self.at));
        let start = self.generator.start_statement(level, first, line);
        let first_string = self.generator.emitter.strings.len();
        let is_plain = self.statement(first, line_start).is_some()
            && self.tokens <= MAX_TOKENS
            && matches!(self.rest(), [] | [b'/', b'/', ..]);
        let generator = &mut *self.generator;
        if !is_plain {
            generator.emitter.code.truncate(start);
            generator.emitter.strings.truncate(first_string);
            return None;
        }
        if let Kind::Variable(local @ (Variable::Int(_) | Variable::Float(_))) = first {
            generator.body.assigned.add(local);
        }
        let ends_in_comment = self.at < self.text.len();
        let expander = &mut generator.parser.expander;
        expander.pass_over(self.tokens, ends_in_comment);
        generator.end_statement(Outcome {
            level,
            span: Span::new(line_start, self.at),
            first,
            keyword,
            start: Some(start),
        });
        Some(())
    }

    /// What follows the `first` token, which stands at `start`.
    #[inline(always)]
    fn statement(&mut self, first: Kind, start: usize) -> Option<()> {
        match first {
            Kind::Variable(target) => self.store(target)?,
            Kind::Builtin(op) => self.built_in(op)?,
            Kind::Name => _ = self.call(start)?,
            Kind::If | Kind::While => {
                self.arguments(b"I")?;
                self.emit(Op::IFFALSEJUMP, Operand::Jump(0));
            }
            Kind::Else => {}
            Kind::Return => {
                let returns = self.generator.body.returns;
                if self.peek() == b'(' {
                    self.arguments(&[returns.letter()])?;
                } else {
                    let value = self.operand(false)?;
                    self.convert(value.kind, returns);
                }
                self.emit(Op::returning(returns), Operand::None);
            }
            _ => return None,
        }
        Some(())
    }

    /// `= VALUE`, `++` or `--` after a variable.
    #[inline(always)]
    fn store(&mut self, target: Variable) -> Option<()> {
        let (op, end) = match self.rest() {
            [b'=', b' ', ..] => (Op::EQUALS, self.at + 2),
            _ => operator_at(self.text, self.at)?,
        };
        (self.at, self.tokens) = (end, self.tokens + 1);
        let kind = match op {
            Op::EQUALS => self.expression(Rank::Comma, true)?.kind,
            Op::INCREMENT | Op::DECREMENT => self.readable_type(target)?,
            _ => return None,
        };
        self.emit(op.for_type(kind)?, Operand::Variable(target));
        Some(())
    }

    #[inline(always)]
    fn emit(&mut self, op: Op, operand: Operand<'_>) {
        self.generator.emitter.emit(op, operand);
    }

    #[inline(always)]
    fn word(&mut self) -> Option<Usual<'a>> {
        let (meaning, _, length) = self.generator.parser.expander.usual_word(self.at)?;
        self.advance(length);
        Some(meaning)
    }

    /// Moves past a token.
    #[inline(always)]
    fn advance(&mut self, length: usize) {
        (self.at, self.tokens) = (self.at + length, self.tokens + 1);
    }

    #[inline(always)]
    fn expect(&mut self, mark: u8) -> Option<()> {
        (self.peek() == mark).then(|| self.advance(1))
    }

    /// Skips blanks, and gives the rest of the line.
    #[inline(always)]
    fn rest(&mut self) -> &'a [u8] {
        self.peek();
        &self.text[self.at..]
    }

    /// Skips blanks, and gives the next byte, or 0 at the end of the line.
    #[inline(always)]
    fn peek(&mut self) -> u8 {
        match self.text.get(self.at) {
            Some(&byte) if byte > b' ' => byte,
            None => 0,
            Some(b' ') if let Some(&byte @ b'!'..) = self.text.get(self.at + 1) => {
                self.at += 1;
                byte
            }
            Some(_) => self.skip_blanks(),
        }
    }

    #[cold]
    fn skip_blanks(&mut self) -> u8 {
        loop {
            match self.text.get(self.at) {
                Some(&byte) if byte > b' ' => return byte,
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                _ => return 0,
            }
        }
    }
}
