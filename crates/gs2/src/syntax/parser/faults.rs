//! Says what the grammar expected where it stopped, and which bracket was left open.

use super::lines::LINE_SEARCH_BYTES;
use super::{Parser, Result, Stop};
use crate::syntax::token::Kind;
use crate::syntax::{StmtId, StmtKind, messages};
use bytewright_core::{Diagnostic, Span};

impl Parser<'_> {
    #[cold]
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
            character => self
                .gs1_code()
                .unwrap_or_else(|| messages::stray_character(self.lexer.token.span, character)),
        }
    }

    #[cold]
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

    #[cold]
    pub(super) fn missing(&mut self, spelling: &str) -> Stop {
        self.fail(messages::missing(
            spelling,
            self.gap(),
            self.text(self.lexer.token.span),
        ))
    }

    /// The error for a statement that goes on where its `;` belongs.
    #[cold]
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
    #[cold]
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
    #[cold]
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

    #[cold]
    pub(super) fn give_up_too_deep(&mut self) -> Stop {
        self.report(messages::too_deep(self.lexer.token.span));
        self.recovery.gave_up = true;
        self.restart_at(self.lexer.text.len());
        Stop
    }

    /// Reads past a declaration, `else`, case label or `}` that cannot stand here.
    #[cold]
    pub(super) fn misplaced(&mut self) -> Result<StmtId> {
        let span = self.lexer.token.span;
        let follows_error = self.recovery.expects_stray_brace;
        match self.kind() {
            Kind::CloseBrace => {
                if !std::mem::take(&mut self.recovery.expects_stray_brace) {
                    let error = self
                        .misplaced_brace()
                        .unwrap_or_else(|| messages::unmatched_bracket(span, b"}"));
                    self.report(error);
                }
                self.advance();
            }
            Kind::Else | Kind::ElseIf => {
                if !follows_error {
                    let error = self
                        .misplaced_brace()
                        .unwrap_or_else(|| messages::stray_else(span));
                    self.report(error);
                }
                self.recovery.expects_stray_brace = true;
                if !self.eat(Kind::Else) {
                    return self.if_chain();
                }
            }
            Kind::Case | Kind::Default => {
                if !follows_error {
                    self.report(messages::stray_case(span));
                }
                self.recovery.expects_stray_brace = true;
                self.case_label()?;
            }
            _ => {
                self.report(messages::nested_function(span));
                self.named_function()?;
            }
        }
        Ok(self.placeholder())
    }

    pub(super) fn placeholder(&mut self) -> StmtId {
        self.tree.add_stmt(StmtKind::Empty, self.gap())
    }
}

// Blocks that are never closed.
impl Parser<'_> {
    /// Whether the script ends, or the next function begins, inside the block opened at `opening`.
    pub(super) fn block_is_cut_off(&mut self, opening: Span) -> bool {
        self.at(Kind::End)
            || (self.at_named_function()
                && self.indent(self.lexer.token.span.start) <= self.indent(opening.start))
    }

    #[inline]
    pub(super) fn end_block(&mut self, opening: Span) {
        if !self.eat(Kind::CloseBrace) {
            self.report_unclosed_block(opening);
        }
    }

    /// The error for a function without its `{`, or for the first `}` whose place shows that it has
    /// closed a block that it was not meant for.
    fn misplaced_brace(&mut self) -> Option<Diagnostic> {
        let from = std::mem::replace(&mut self.recovery.unsearched, self.tree.stmts().len());
        self.tree.stmts()[from..]
            .iter()
            .find_map(|stmt| match stmt.kind {
                StmtKind::Function(function)
                    if !matches!(self.tree[self.tree[function].body].kind, StmtKind::Block(_)) =>
                {
                    Some(messages::missing_function_brace(Span::gap(
                        self.tree[function].heading.end,
                    )))
                }
                StmtKind::Block(_) | StmtKind::Switch { .. }
                    if self.text(stmt.span).ends_with(b"}") =>
                {
                    let (start, closer) = (
                        stmt.span.start,
                        Span {
                            start: stmt.span.end - 1,
                            ..stmt.span
                        },
                    );
                    let is_on_later_line = self.line_end(start) < closer.start as usize;
                    (is_on_later_line && self.indent(closer.start) > self.indent(start))
                        .then(|| messages::brace_closes_outer(closer, Span::gap(start)))
                }
                _ => None,
            })
    }

    #[cold]
    fn report_unclosed_block(&mut self, opening: Span) {
        if self.recovery.cut_at.replace(self.lexer.token.span.start)
            == Some(self.lexer.token.span.start)
        {
            return;
        }
        // An inner block whose `}` is indented less than its `{` has taken an outer block's brace.
        let inner_blocks = self.tree.stmts()[self.recovery.item_start..].iter();
        let thief = inner_blocks
            .filter(|stmt| {
                matches!(stmt.kind, StmtKind::Block(_) | StmtKind::Switch { .. })
                    && stmt.span.start > opening.start
            })
            .map(|stmt| stmt.span)
            .find(|span| self.indent(span.end - 1) < self.indent(span.start));
        let error = match thief {
            Some(span) => {
                let brace =
                    span.start as usize + memchr::memchr(b'{', self.text(span)).unwrap_or(0);
                messages::unclosed_bracket(
                    Span::new(brace, brace + 1),
                    b'{',
                    Span::gap(span.end - 1),
                )
            }
            None => messages::unclosed_bracket(opening, b'{', self.gap()),
        };
        self.fail(error);
        self.report_pending();
    }
}
