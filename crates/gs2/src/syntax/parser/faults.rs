//! Says what the grammar expected where it stopped, and which bracket was left open.

use super::lines::LINE_SEARCH_BYTES;
use super::{Parser, Stop};
use crate::syntax::token::Kind;
use crate::syntax::{StmtId, StmtKind, messages};
use bytewright_core::{Diagnostic, Span};

impl Parser<'_> {
    pub(super) fn fail(&mut self, error: Diagnostic) -> Stop {
        let error = match (self.kind(), self.lexer.open_comment) {
            (Kind::Stray, _) => self.stray_token(),
            (Kind::End, Some(opening)) => {
                self.lexer.open_comment = None;
                self.recovery.cut_at = Some(self.lexer.token.span.start);
                messages::unclosed_comment(opening)
            }
            _ => error,
        };
        self.recovery.last_error = Some(self.lexer.token.span.start);
        self.recovery.pending = Some(error);
        Stop
    }

    fn stray_token(&self) -> Diagnostic {
        match char::from_u32(self.lexer.token.value).unwrap_or_default() {
            '"' => messages::unclosed_string(self.lexer.token.span.start),
            '#' => messages::misplaced_hash(
                self.lexer.token.span,
                &self.lexer.text[self.lexer.token.span.start as usize..],
            ),
            character => messages::stray_character(self.lexer.token.span, character),
        }
    }

    pub(super) fn unexpected(&mut self, what: &str) -> Stop {
        // What is missing at the end of a line is shown there, not at the start of the next.
        let place = if self.at(Kind::End) || (self.starts_line() && self.ends_something()) {
            self.gap()
        } else {
            self.lexer.token.span
        };
        self.fail(messages::expected(
            what,
            place,
            self.text(self.lexer.token.span),
        ))
    }

    pub(super) fn missing(&mut self, spelling: &str) -> Stop {
        self.fail(messages::missing(
            spelling,
            self.gap(),
            self.text(self.lexer.token.span),
        ))
    }

    /// The error for a statement that goes on where its `;` belongs.
    pub(super) fn unended(&mut self) -> Stop {
        let text = self.text(self.lexer.token.span);
        let kind = self.kind();
        let error = match kind {
            Kind::CloseParen | Kind::CloseBracket => {
                messages::unmatched_bracket(self.lexer.token.span, text)
            }
            _ if self.starts_line() || self.ends_something() => {
                messages::missing_semicolon(self.gap())
            }
            Kind::Name if self.looks_like_statement() => messages::missing_semicolon(self.gap()),
            _ => messages::expected("an operator or `;`", self.lexer.token.span, text),
        };
        self.fail(error)
    }

    /// Whether the name at hand starts a call or an assignment, and not an operand that lacks its operator.
    fn looks_like_statement(&mut self) -> bool {
        let after_members = (1..8)
            .step_by(2)
            .map(|distance| self.peek(distance).kind)
            .find(|&kind| kind != Kind::Dot);
        after_members.is_some_and(|kind| {
            matches!(kind, Kind::OpenParen | Kind::PlusPlus | Kind::MinusMinus)
                || (Kind::Assign..Kind::Stray).contains(&kind)
        })
    }

    /// The error for a bracket whose partner is not at hand.
    pub(super) fn unclosed(&mut self, opening: Span, is_list: bool) -> Stop {
        let (opener, text) = (self.text(opening)[0], self.text(self.lexer.token.span));
        let closer = [")", "]", "}"][usize::from(opener == b'[') + 2 * usize::from(opener == b'{')];
        let unclosed = messages::unclosed_bracket(opening, opener, self.gap());
        let error = match self.kind() {
            Kind::CloseParen | Kind::CloseBracket if self.closes_outer_bracket(opening) => unclosed,
            Kind::CloseParen | Kind::CloseBracket => {
                messages::wrong_closer(opening, self.lexer.token.span, text, closer)
            }
            Kind::OpenBrace if opener == b'(' => unclosed,
            Kind::Semicolon => unclosed,
            _ if self.ends_something() => unclosed,
            _ if !self.is_closed_later(opening) => unclosed,
            kind if is_list && kind.starts_classic_expression() => {
                messages::missing(",", self.gap(), text)
            }
            _ => messages::expected(
                &format!("an operator or `{closer}`"),
                self.lexer.token.span,
                text,
            ),
        };
        self.fail(error)
    }

    /// Reads past a `;` that stands for a `,`, as it does if the list is closed later on its line.
    pub(super) fn eat_semicolon_as_comma(&mut self, closer: Kind) -> bool {
        let span = self.lexer.token.span;
        let (opener, closer) = match closer {
            Kind::CloseParen => (b'(', b')'),
            Kind::CloseBracket => (b'[', b']'),
            _ => (b'{', b'}'),
        };
        let rest = &self.lexer.text[span.end as usize..self.line_end(span.end)];
        let depths = rest.iter().scan(0, |depth, &byte| {
            *depth += i32::from(byte == opener) - i32::from(byte == closer);
            Some(*depth)
        });
        let closed_at = depths.take_while(|&depth| depth >= 0).count();
        let is_comma = self.at(Kind::Semicolon)
            && closed_at < rest.len()
            && !rest[..closed_at].trim_ascii().is_empty()
            && !rest[..closed_at].contains(&b';');
        if is_comma {
            self.report(messages::semicolon_in_list(span));
            self.advance();
        }
        is_comma
    }

    /// Whether the line before `opening` leaves a bracket of the kind at hand open.
    fn closes_outer_bracket(&self, opening: Span) -> bool {
        let before = &self.lexer.text[self.line_start(opening.start)..opening.start as usize];
        let (opener, closer) = if self.at(Kind::CloseParen) {
            (b'(', b')')
        } else {
            (b'[', b']')
        };
        let rest = &self.lexer.text
            [self.lexer.token.span.start as usize..self.line_end(self.lexer.token.span.start)];
        let balance = |text: &[u8]| {
            text.iter()
                .map(|&byte| i32::from(byte == opener) - i32::from(byte == closer))
                .sum::<i32>()
        };
        balance(before) > 0 && balance(before) + balance(rest) >= 0
    }

    /// Whether the bracket at `opening` is closed before the statement ends.
    fn is_closed_later(&self, opening: Span) -> bool {
        let ahead = &self.lexer.text[self.lexer.token.span.start as usize..];
        let mut depth = 1;
        for &byte in ahead
            .iter()
            .take(8 * LINE_SEARCH_BYTES)
            .take_while(|&&byte| byte != b';')
        {
            depth += i32::from(matches!(byte, b'(' | b'[' | b'{'))
                - i32::from(matches!(byte, b')' | b']' | b'}'));
            if depth == 0 {
                return matches!(
                    (self.text(opening), byte),
                    (b"(", b')') | (b"[", b']') | (b"{", b'}')
                );
            }
        }
        ahead.len() > 8 * LINE_SEARCH_BYTES && !ahead[..8 * LINE_SEARCH_BYTES].contains(&b';')
    }

    pub(super) fn give_up_too_deep(&mut self) -> Stop {
        self.report(messages::too_deep(self.lexer.token.span));
        self.give_up();
        Stop
    }

    pub(super) fn placeholder(&mut self) -> StmtId {
        self.tree.add_stmt(StmtKind::Error, self.gap())
    }
}
