//! GS1's commands, text functions and message codes. The tree keeps them as they are written.

mod text;

use super::{Parser, Result, Stop};
use crate::syntax::gs1::{Argument, Role, Word, WordId};
use crate::syntax::token::Kind;
use crate::syntax::{ExprId, ExprKind, Grammar, List, StmtKind, messages};
use bytewright_core::Span;

/// What ends the arguments of a word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Closer {
    /// `;`, `}` or the end of the script.
    Statement,
    Parenthesis(Span),
}

/// What the text after a command's name makes of the statement.
enum Reading {
    Gs2,
    Bare,
    WithArguments,
    /// A GS2 call if it parses as one, as `play ("a.wav");` does.
    PerhapsCall,
}

impl Parser<'_> {
    /// The word of this role that the name at hand is.
    pub(super) fn word_at_hand(&self, role: Role) -> Option<WordId> {
        self.lexer
            .symbols
            .gs1_word(self.lexer.token.symbol())
            .filter(|id| id.word().role == role)
    }

    /// Reads the statement that starts with a command's name, unless it is GS2.
    pub(super) fn command(&mut self, id: WordId) -> Result<Option<StmtKind>> {
        let name = self.lexer.token.span;
        let (arguments, end) = match reading(id.word(), &self.lexer.text[name.end as usize..]) {
            _ if self.lexer.defects.are_reproduced() => return Ok(None),
            Reading::Gs2 => return Ok(None),
            Reading::PerhapsCall if self.is_one_call() => return Ok(None),
            Reading::Bare => {
                self.has_bare_command = true;
                (List::EMPTY, name.end as usize)
            }
            Reading::WithArguments | Reading::PerhapsCall => {
                self.require_official_grammar()?;
                self.arguments(id.word(), name.end as usize, Closer::Statement)?
            }
        };
        let command = self.word(id, arguments, Span::new(name.start as usize, end));
        self.restart_at(end);
        if !self.at(Kind::End) {
            self.end_statement()?;
        }
        Ok(Some(StmtKind::Expr(command)))
    }

    /// Whether the statement at hand parses as one call. It is left unread.
    fn is_one_call(&mut self) -> bool {
        self.can_try()
            && self.would_parse(|parser| parser.pass_call().and_then(|()| parser.end_statement()))
    }

    fn can_try(&self) -> bool {
        self.lexer.extra_work <= self.recovery.most_extra_work
    }

    fn pass_call(&mut self) -> Result<()> {
        self.advance();
        self.list(Kind::CloseParen).map(drop)
    }

    /// Reads a call of a text function. To the reference it is an ordinary call, if it can be one.
    pub(super) fn text_function(&mut self, id: WordId) -> Result<Option<ExprId>> {
        let name = self.lexer.token.span;
        let rest = self.lexer.text[name.end as usize..].trim_ascii_start();
        let role = id.word().role;
        if !matches!(role, Role::Function | Role::Call)
            || !rest.starts_with(b"(")
            || self.lexer.defects.are_reproduced()
        {
            return Ok(None);
        } else if role == Role::Call {
            if !self.can_try() || self.would_parse(Self::pass_call) {
                return Ok(None);
            }
            self.require_official_grammar()?;
        } else if self.tree.grammar == Grammar::Reference {
            self.calls_text_function = true;
            let (callee, errors) = (
                self.leaf(ExprKind::Name(self.lexer.token.symbol())),
                self.lexer.diagnostics.errors(),
            );
            return match self.list(Kind::CloseParen) {
                Ok(arguments) if self.lexer.diagnostics.errors() == errors => Ok(Some(
                    self.expr(ExprKind::Call { callee, arguments }, name.start),
                )),
                _ => self.require_official_grammar().map(|()| None),
            };
        }
        let (call, end) =
            self.word_with_arguments(id, name.start as usize, self.lexer.text.len() - rest.len())?;
        self.restart_at(end);
        Ok(Some(call))
    }

    /// Reads the message code that the stray `#` at hand starts, if it does.
    pub(super) fn code_as_operand(&mut self) -> Result<Option<ExprId>> {
        let start = self.lexer.token.span.start as usize;
        let Some(id) = WordId::code_at(&self.lexer.text[start..]) else {
            return Ok(None);
        };
        self.require_official_grammar()?;
        let (code, end) = self.code(id, start)?;
        self.restart_at(end);
        Ok(Some(code))
    }

    /// Reads the code at `start`, and gives its end.
    fn code(&mut self, id: WordId, start: usize) -> Result<(ExprId, usize)> {
        let end = start + id.word().name.len();
        if id.word().letters.is_empty() {
            return Ok((self.word(id, List::EMPTY, Span::new(start, end)), end));
        }
        self.word_with_arguments(id, start, end)
    }

    /// Reads a function or a code whose `(` is at `opening`, and gives its end.
    fn word_with_arguments(
        &mut self,
        id: WordId,
        start: usize,
        opening: usize,
    ) -> Result<(ExprId, usize)> {
        let closer = Closer::Parenthesis(Span::new(opening, opening + 1));
        let (arguments, end) =
            self.nested(|parser| parser.arguments(id.word(), opening + 1, closer))?;
        Ok((self.word(id, arguments, Span::new(start, end + 1)), end + 1))
    }

    /// Reads arguments from `at` on. Gives them and the offset of what closes them.
    fn arguments(
        &mut self,
        word: &Word,
        mut at: usize,
        closer: Closer,
    ) -> Result<(List<ExprId>, usize)> {
        let base = self.expr_stack.len();
        for position in 0.. {
            let argument;
            (argument, at) = match word.argument(position) {
                Argument::Expression | Argument::Direction => {
                    self.expression_argument(word, at, closer)?
                }
                kind => self.text_argument(at, kind, position + 1 == word.letters.len(), closer)?,
            };
            self.expr_stack.push(argument);
            if self.lexer.text.get(at) != Some(&b',') {
                break;
            }
            at += 1;
        }
        Ok((self.take_exprs(base), at))
    }

    /// An expression that is left out is 0.
    fn expression_argument(
        &mut self,
        word: &Word,
        start: usize,
        closer: Closer,
    ) -> Result<(ExprId, usize)> {
        let is_end = |kind| match closer {
            Closer::Statement => matches!(
                kind,
                Kind::Comma | Kind::Semicolon | Kind::CloseBrace | Kind::End
            ),
            Closer::Parenthesis(_) => matches!(kind, Kind::Comma | Kind::CloseParen),
        };
        self.restart_at(start);
        let argument = if is_end(self.kind()) {
            self.tree.add_expr(ExprKind::Integer(0), self.gap())
        } else {
            self.expression()?
        };
        match closer {
            _ if is_end(self.kind()) => Ok((argument, self.lexer.token.span.start as usize)),
            Closer::Parenthesis(opening) => Err(self.unclosed(opening, false)),
            Closer::Statement if self.starts_line() || self.ends_something() => Err(self.unended()),
            Closer::Statement => Err(self.fail(messages::argument_is_no_text(
                word.name,
                self.lexer.token.span,
                self.text(self.lexer.token.span),
            ))),
        }
    }

    fn word(&mut self, word: WordId, arguments: List<ExprId>, span: Span) -> ExprId {
        self.tree.has_gs1 = true;
        self.tree.add_expr(ExprKind::Gs1 { word, arguments }, span)
    }

    /// Stops a reading in the reference's grammar, which has met syntax that only GS1 has.
    fn require_official_grammar(&mut self) -> Result<()> {
        if self.tree.grammar == Grammar::Official {
            return Ok(());
        }
        self.has_met_gs1 = true;
        self.give_up();
        Err(Stop)
    }

    /// If the broken statement at `start` begins with something like a command, makes that its error.
    /// Says whether it has also moved past the statement.
    pub(super) fn blame_command(&mut self, start: u32) -> bool {
        let span = self.first_word(start);
        let (name, rest) = (self.text(span), &self.lexer.text[span.end as usize..]);
        let command = WordId::find(name).filter(|id| id.word().role == Role::Command);
        let is_word_before_text = self.lexer.previous_end == span.end
            && matches!(rest.trim_ascii_start(), [first, ..] if first.is_ascii_alphanumeric() || b"#\"".contains(first))
            && Kind::of_word(name) == Kind::Name
            && !self.spans_lines(Span::new(
                span.end as usize,
                self.lexer.text.len() - rest.trim_ascii_start().len(),
            ));
        let error = match command {
            Some(id)
                if self.lexer.defects.are_reproduced()
                    && !matches!(reading(id.word(), rest), Reading::Gs2 | Reading::Bare) =>
            {
                messages::gs1_in_compat(span, name)
            }
            None if is_word_before_text
                && !name.is_empty()
                && !name[0].is_ascii_digit()
                && !super::blame::is_declaring_word(name) =>
            {
                messages::unknown_command(span, name)
            }
            _ => return false,
        };
        // Its text may hold anything, so it is passed over as text, but not beyond its line.
        let line = &self.lexer.text[span.end as usize..self.line_end(span.end)];
        let Some(length) = line
            .iter()
            .position(|byte| b";{}".contains(byte))
            .filter(|&at| line[at] != b'{')
        else {
            return false;
        };
        if command.is_none() && line[..length].contains(&b'=') {
            return false;
        }
        self.replace_pending(error);
        self.lexer.open_comment = None;
        self.restart_at(span.end as usize + length);
        self.eat(Kind::Semicolon);
        true
    }
}

fn reading(command: &Word, rest: &[u8]) -> Reading {
    let next = rest.trim_ascii_start();
    let is_spaced = next.len() < rest.len();
    match next {
        [] | [b';' | b'}', ..] => Reading::Bare,
        _ if command.letters.is_empty() => Reading::Gs2,
        [b'#', ..] => Reading::WithArguments,
        _ if !is_spaced => Reading::Gs2,
        [b'=', b'=' | b'<' | b'>', ..] => Reading::WithArguments,
        [b'=', ..]
        | [
            b'+' | b'-' | b'*' | b'/' | b'%' | b'^' | b'@' | b'&' | b'|' | b':',
            b'=',
            ..,
        ]
        | [b'<', b'<', b'=', ..]
        | [b'>', b'>', b'=', ..] => Reading::Gs2,
        [b'(', ..] => Reading::PerhapsCall,
        _ => Reading::WithArguments,
    }
}
