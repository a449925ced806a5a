//! Causes that lie before the place where the grammar stopped: a quote left open, a misspelt keyword.

use super::{Parser, Stop};
use crate::syntax::gs1::WordId;
use crate::syntax::token::{KEYWORDS_OF_STATEMENTS, Kind};
use crate::syntax::{StmtId, messages};
use bytewright_core::{Span, suggest};

impl Parser<'_> {
    /// Strings may span lines, so a missing quote shows only later, when code and text have changed
    /// places. This looks for a line of the statement that ends inside such a string.
    pub(super) fn blame_open_string(&mut self, start: u32) -> bool {
        let (text, stopped_at) = (self.lexer.text, self.lexer.token.span);
        let limit = self.line_end(stopped_at.start);
        let (mut at, mut previous) = (start as usize, None);
        while let Some(quote) = text
            .get(at..limit)
            .and_then(|rest| memchr::memchr3(b'"', b'/', b'\'', rest))
            .map(|found| at + found)
        {
            at = match text[quote..] {
                [b'/', b'/', ..] => self.line_end(quote as u32),
                [b'\'', b'"', b'\'', ..] => quote + 3,
                [b'"', ..] => self.lexer.string_end(quote).unwrap_or(usize::MAX),
                _ => quote + 1,
            };
            if text[quote] != b'"' {
                continue;
            }
            let runs_on = at > text.len() || self.spans_lines(Span::new(quote, at));
            // A quote with an operand's place before it and a word after it was meant to open.
            let closer_opens = at > text.len()
                || (b"(,={[@ ".contains(&text[at - 2])
                    && !matches!(text.get(at), Some(b';' | b')' | b',') | None));
            if runs_on
                && (closer_opens
                    || (at == self.lexer.previous_end as usize && !self.at(Kind::String))
                    || quote >= stopped_at.start as usize)
            {
                // With two strings on the line, the first has taken the opening quote of the second.
                let culprit = previous.filter(|&(_, end)| {
                    quote >= stopped_at.start as usize && end == self.lexer.previous_end as usize
                });
                self.replace_pending(messages::unclosed_string(
                    culprit.map_or(quote, |(opening, _)| opening) as u32,
                ));
                self.resume_after_line(quote as u32);
                return true;
            }
            if at <= stopped_at.start as usize && !runs_on {
                previous = Some((quote, at));
            }
        }
        false
    }

    /// Goes on after the line that holds `offset`, or at the `{` that ends it.
    pub(super) fn resume_after_line(&mut self, offset: u32) {
        let line = self.lexer.text[..self.line_end(offset)].trim_ascii_end();
        let continues = matches!(line.last(), Some(b',' | b'@' | b'+' | b'('));
        self.lexer.open_comment = None;
        self.restart_at((line.len() - usize::from(line.ends_with(b"{"))).max(offset as usize + 1));
        if continues {
            while !self.at(Kind::End)
                && !self.kind().starts_statement()
                && !self.eat(Kind::Semicolon)
            {
                self.advance();
            }
        }
    }

    /// The keyword that the statement's first word was meant to be, if what follows suits it.
    pub(super) fn misspelt_keyword(&mut self, start: u32) -> Option<&'static [u8]> {
        let word = self.first_word(start);
        let rest = self.lexer.text[word.end as usize..].trim_ascii_start();
        if Kind::of_word(self.text(word)) != Kind::Name
            || self.text(word).len() < 2
            || WordId::find(self.text(word)).is_some()
        {
            return None;
        }
        let keyword = suggest::nearest(self.text(word), KEYWORDS_OF_STATEMENTS)?;
        let stopped_after_word = self.lexer.previous_end == word.end && !self.starts_line();
        let suits = match Kind::of_word(keyword) {
            Kind::If | Kind::ElseIf | Kind::While | Kind::Switch | Kind::With => {
                rest.starts_with(b"(")
                    && self.open_brackets(start) == 0
                    && (self.at(Kind::OpenBrace)
                        || (self.kind().is_word()
                            && (!self.starts_line()
                                || self.indent(self.lexer.token.span.start) > self.indent(start))))
            }
            Kind::For => {
                rest.starts_with(b"(")
                    && matches!(self.kind(), Kind::Semicolon | Kind::Colon)
                    && self.lexer.text[self.lexer.token.span.end as usize
                        ..self.line_end(start).max(self.lexer.token.span.end as usize)]
                        .contains(&b')')
            }
            _ => {
                stopped_after_word
                    && (self.kind().starts_classic_expression() || self.kind().is_word())
            }
        };
        suits.then_some(keyword)
    }

    /// Reports a misspelt keyword and reads the statement again as it was meant.
    pub(super) fn retry_as(&mut self, keyword: &[u8], start: u32) -> StmtId {
        let word = self.first_word(start);
        self.recovery.pending = None;
        self.report(messages::misspelt_keyword(word, self.text(word), keyword));
        self.restart_at(start as usize);
        self.lexer.token.kind = Kind::of_word(keyword);
        self.nested(|parser| {
            Ok(parser.recovering(|parser| match parser.lexer.token.kind {
                Kind::Public | Kind::Function => parser.named_function(),
                Kind::ElseIf => parser.if_statement(),
                Kind::Case => parser.case_label().map(|_| parser.placeholder()),
                Kind::Else => {
                    parser.advance();
                    Ok(parser.statement())
                }
                _ => Ok(parser.statement()),
            }))
        })
        .unwrap_or_else(|Stop| self.placeholder())
    }

    /// After `function f(` without its `)`, the body is read as an array. This goes back to it.
    pub(super) fn blame_open_parameters(&mut self, start: u32) {
        let opening = Span {
            start,
            end: start + 1,
        };
        if let [b'(', rest @ ..] = &self.lexer.text[start as usize..]
            && rest.trim_ascii_start().starts_with(b"{")
            && self
                .recovery
                .last_report
                .is_none_or(|earlier| earlier.start < start)
        {
            self.replace_pending(messages::unclosed_bracket(
                opening,
                b'(',
                Span::gap(opening.end),
            ));
            self.restart_at(opening.end as usize);
        }
    }

    /// Names `var x = 1;` and its like for what they are.
    pub(super) fn blame_declaration(&mut self, start: u32) -> bool {
        let word = self.first_word(start);
        let follows_word =
            self.lexer.previous_end == word.end && self.at(Kind::Name) && !self.starts_line();
        let is_declaration = follows_word && is_declaring_word(self.text(word));
        if is_declaration {
            self.replace_pending(messages::variable_declaration(
                word,
                self.lexer.token.span,
                self.text(word),
            ));
        }
        is_declaration
    }
}

pub(super) fn is_declaring_word(word: &[u8]) -> bool {
    matches!(
        word,
        b"var" | b"let" | b"local" | b"int" | b"float" | b"string" | b"bool"
    )
}
