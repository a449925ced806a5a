//! Finds the real cause of a syntax error, reports it once, and finds the place to go on from.
//!
//! The grammar only notes what it expected and stops. The cause is often earlier in the statement
//! (a quote left open, a misspelt keyword, GS1), so the statement decides what is reported.

use super::{Parser, Result, Stop};
use crate::codes;
use crate::syntax::token::{KEYWORDS_OF_STATEMENTS, Kind};
use crate::syntax::{StmtId, StmtKind, messages, string_end};
use bytewright_core::{Diagnostic, Span, suggest};

/// How far a line is searched for its start or end. The bound keeps many errors on one line linear.
const LINE_SEARCH_BYTES: usize = 512;

#[derive(Default)]
pub(super) struct State {
    /// The error that made the grammar stop.
    pending: Option<Diagnostic>,
    /// Set past the nesting limit, after which the rest is not read.
    pub(super) gave_up: bool,
    /// Where the latest error was noticed.
    last_error: Option<u32>,
    /// The token at which open blocks were found cut off, so that only one of them is blamed.
    cut_at: Option<u32>,
    /// Whether an earlier error probably stands for a missing `{`, whose `}` is still to come.
    expects_stray_brace: bool,
    /// The number of statements before the top-level item being read.
    pub(super) item_start: usize,
}

impl State {
    pub(super) fn has_failed_since(&self, span: Span) -> bool {
        self.last_error.is_some_and(|offset| offset >= span.start)
    }
}

// Noting an error.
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
                    self.report(messages::unmatched_bracket(span, b"}"));
                }
                self.advance();
            }
            Kind::Else | Kind::ElseIf => {
                self.report(messages::stray_else(span));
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

// Going on after an error.
impl Parser<'_> {
    /// Reads a statement with `read`; if that stops, reports why and moves past the statement.
    #[inline(always)]
    pub(super) fn recovering(&mut self, read: impl FnOnce(&mut Self) -> Result<StmtId>) -> StmtId {
        let start = self.lexer.token.span.start;
        read(self).unwrap_or_else(|Stop| self.recover_in_statement(start))
    }

    #[cold]
    fn recover_in_statement(&mut self, start: u32) -> StmtId {
        if self.recovery.gave_up {
            return self.placeholder();
        }
        let lacks_only_semicolon = self
            .recovery
            .pending
            .as_ref()
            .is_some_and(|error| error.code == codes::MISSING_SEMICOLON);
        if let Some(keyword) = self.misspelt_keyword(start) {
            return self.retry_as(keyword, start);
        }
        if !self.blame_gs1_command(start) && !self.blame_open_string(start) && !lacks_only_semicolon
        {
            self.blame_declaration(start);
            self.report_pending();
            self.skip_statement(start);
        }
        self.report_pending();
        if self.lexer.token.span.start == start {
            self.advance();
        }
        if self.at(Kind::End) {
            // A block left open is most likely part of the same mistake.
            self.recovery.cut_at = Some(self.lexer.token.span.start);
        }
        self.placeholder()
    }

    /// Moves to the body of a statement whose part in parentheses, from `start`, has an error.
    #[cold]
    pub(super) fn recover_in_heading(&mut self, start: u32) -> Result<()> {
        if self.recovery.gave_up {
            return Err(Stop);
        }
        let lacks_closer = self
            .recovery
            .pending
            .as_ref()
            .is_some_and(|error| error.code == codes::UNCLOSED_BRACKET);
        let is_at_body = self.blame_open_string(start) || (lacks_closer && self.starts_line());
        if !is_at_body {
            let mut depth = self.open_brackets(start);
            self.skip_while(|parser| match parser.kind() {
                Kind::OpenBrace if depth <= 0 || parser.ends_line() => false,
                Kind::CloseBrace if parser.starts_line() => false,
                kind if kind.starts_statement() || (depth <= 0 && parser.starts_line()) => false,
                kind => {
                    depth += bracket_change(kind);
                    true
                }
            });
        }
        self.report_pending();
        if matches!(self.kind(), Kind::End | Kind::CloseBrace | Kind::Else) {
            Err(Stop)
        } else {
            Ok(())
        }
    }

    /// Moves past the `;` or the block that ends the statement begun at `start`.
    fn skip_statement(&mut self, start: u32) {
        let mut braces = self
            .text(self.span_from(start))
            .iter()
            .map(|&byte| i32::from(byte == b'{') - i32::from(byte == b'}'))
            .sum::<i32>();
        let mut after_heading = self.text(self.span_from(start)).ends_with(b")");
        self.skip_while(|parser| {
            let kind = parser.lexer.token.kind;
            let starts_next = parser.lexer.token.span.start > start
                && parser.starts_line()
                && (kind.starts_statement() || parser.at_named_function());
            let is_block = kind == Kind::OpenBrace && std::mem::take(&mut after_heading);
            after_heading = kind == Kind::CloseParen;
            braces += i32::from(kind == Kind::OpenBrace) - i32::from(kind == Kind::CloseBrace);
            !(starts_next || is_block || braces < 0 || kind == Kind::Semicolon)
        });
        if self.at(Kind::OpenBrace) {
            // The block may hold further errors. What follows it belongs to the broken statement.
            let _ = self.nested(Self::block);
            self.skip_while(|parser| {
                matches!(
                    parser.lexer.token.kind,
                    Kind::CloseParen | Kind::CloseBracket
                )
            });
        }
        self.eat(Kind::Semicolon);
    }

    /// Skips tokens without reporting faults in them.
    fn skip_while(&mut self, mut keep_going: impl FnMut(&mut Self) -> bool) {
        let error_line_end = self.line_end(self.lexer.token.span.start);
        while !self.at(Kind::End) && keep_going(self) {
            let span = self.lexer.token.span;
            if self.at(Kind::String)
                && (span.start as usize) < error_line_end
                && self.spans_lines(span)
            {
                // A string that runs on from a broken line is part of the damage.
                return self.resume_after_line(span.start);
            }
            self.lexer.reported_to = self.lexer.reported_to.max(error_line_end);
            self.advance();
        }
    }

    /// The number of brackets opened and not closed from `start` up to the token at hand.
    fn open_brackets(&self, start: u32) -> i32 {
        let text = self.text(self.span_from(start));
        text.iter()
            .map(|byte| i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte)))
            .sum()
    }

    fn report_pending(&mut self) {
        if let Some(error) = self.recovery.pending.take() {
            self.report(error);
        }
    }

    pub(super) fn replace_pending(&mut self, error: Diagnostic) {
        self.recovery.pending = Some(error);
    }
}

// Causes that lie before the place where the grammar stopped.
impl Parser<'_> {
    /// Strings may span lines, so a missing quote shows only later, when code and text have changed
    /// places. This looks for a line of the statement that ends inside such a string.
    fn blame_open_string(&mut self, start: u32) -> bool {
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
                [b'"', ..] => string_end(text, quote).unwrap_or(usize::MAX),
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
                    || at == self.lexer.previous_end as usize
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
            if at <= stopped_at.start as usize {
                previous = Some((quote, at));
            }
        }
        false
    }

    /// Goes on after the line that holds `offset`, or at the `{` that ends it.
    fn resume_after_line(&mut self, offset: u32) {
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
    fn misspelt_keyword(&mut self, start: u32) -> Option<&'static [u8]> {
        let word = self.first_word(start);
        let rest = self.lexer.text[word.end as usize..].trim_ascii_start();
        if Kind::of_word(self.text(word)) != Kind::Name
            || self.text(word).len() < 2
            || super::gs1::is_known_command(self.text(word))
        {
            return None;
        }
        let keyword = suggest::nearest(self.text(word), KEYWORDS_OF_STATEMENTS)?;
        let stopped_after_word = self.lexer.previous_end == word.end && !self.starts_line();
        let suits = match Kind::of_word(keyword) {
            Kind::If | Kind::ElseIf | Kind::While | Kind::Switch | Kind::With => {
                rest.starts_with(b"(")
                    && self.open_brackets(start) == 0
                    && (self.at(Kind::OpenBrace) || (!self.starts_line() && self.kind().is_word()))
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
    fn retry_as(&mut self, keyword: &[u8], start: u32) -> StmtId {
        let word = self.first_word(start);
        self.recovery.pending = None;
        self.report(messages::misspelt_keyword(word, self.text(word), keyword));
        self.restart_at(start as usize);
        self.lexer.token.kind = Kind::of_word(keyword);
        self.nested(|parser| {
            Ok(parser.recovering(|parser| match parser.lexer.token.kind {
                Kind::Public | Kind::Function => parser.named_function(),
                Kind::ElseIf => parser.if_chain(),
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

    /// Names `var x = 1;` and its like for what they are.
    fn blame_declaration(&mut self, start: u32) {
        let word = self.first_word(start);
        if is_declaring_word(self.text(word))
            && self.lexer.previous_end == word.end
            && self.at(Kind::Name)
        {
            self.replace_pending(messages::variable_declaration(
                word,
                self.lexer.token.span,
                self.text(word),
            ));
        }
    }
}

pub(super) fn is_declaring_word(word: &[u8]) -> bool {
    matches!(
        word,
        b"var" | b"let" | b"local" | b"int" | b"float" | b"string" | b"bool"
    )
}

fn bracket_change(kind: Kind) -> i32 {
    i32::from(matches!(
        kind,
        Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace
    )) - i32::from(matches!(
        kind,
        Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace
    ))
}

// Lines, which the grammar otherwise ignores.
impl Parser<'_> {
    /// The place just after the last token used.
    fn gap(&self) -> Span {
        Span::gap(self.lexer.previous_end)
    }

    /// Whether the token at hand cannot be part of the expression before it.
    fn ends_something(&self) -> bool {
        self.kind().starts_statement()
            || matches!(
                self.kind(),
                Kind::CloseBrace | Kind::Else | Kind::ElseIf | Kind::Function | Kind::End
            )
    }

    pub(super) fn starts_line(&self) -> bool {
        self.spans_lines(Span {
            start: self.lexer.previous_end,
            end: self.lexer.token.span.start,
        })
    }

    fn ends_line(&mut self) -> bool {
        let next = self.peek(1).span;
        self.spans_lines(Span {
            start: self.lexer.token.span.end,
            end: next.start,
        })
    }

    fn spans_lines(&self, span: Span) -> bool {
        memchr::memchr2(b'\n', b'\r', self.text(span)).is_some()
    }

    pub(super) fn first_word(&self, start: u32) -> Span {
        let rest = &self.lexer.text[start as usize..];
        let length = rest
            .iter()
            .take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_')
            .count();
        Span {
            start,
            end: start + length as u32,
        }
    }

    fn line_start(&self, offset: u32) -> usize {
        let from = (offset as usize).saturating_sub(LINE_SEARCH_BYTES);
        from + memchr::memrchr2(b'\n', b'\r', &self.lexer.text[from..offset as usize])
            .map_or(0, |at| at + 1)
    }

    pub(super) fn line_end(&self, offset: u32) -> usize {
        let rest = &self.lexer.text[offset as usize..];
        let rest = &rest[..rest.len().min(LINE_SEARCH_BYTES)];
        offset as usize + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
    }

    fn indent(&self, offset: u32) -> usize {
        let line = &self.lexer.text[self.line_start(offset)..offset as usize];
        line.iter()
            .map_while(|&byte| {
                [(b' ', 1), (b'\t', 4)]
                    .iter()
                    .find(|space| space.0 == byte)
                    .map(|space| space.1)
            })
            .sum()
    }
}
