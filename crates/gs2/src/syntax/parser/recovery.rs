//! Finds the real cause of a syntax error, reports it once, and finds the place to go on from.
//!
//! The grammar only notes what it expected and stops. The cause is often earlier in the statement
//! (a quote left open, a misspelt keyword, GS1), so the statement decides what is reported.

use super::{Parser, Result, Stop};
use crate::codes;
use crate::syntax::StmtId;
use crate::syntax::token::Kind;
use bytewright_core::{Diagnostic, Span};

#[derive(Clone, Default)]
pub(super) struct State {
    /// The error that made the grammar stop.
    pub(super) pending: Option<Diagnostic>,
    /// Set past the nesting limit or `most_extra_work`, after which the rest is not read.
    pub(super) gave_up: bool,
    /// Each of many open quotes would read on to the same far end, so that work has a bound.
    pub(super) most_extra_work: usize,
    /// Where the latest error was noticed.
    pub(super) last_error: Option<u32>,
    /// The token at which open blocks were found cut off, so that only one of them is blamed.
    pub(super) cut_at: Option<u32>,
    /// Whether an earlier error probably stands for a missing `{`, whose `}` is still to come.
    pub(super) expects_stray_brace: bool,
    /// The number of statements before the top-level item being read.
    pub(super) item_start: usize,
    /// The number of statements before those that have not been searched for a misplaced `}`.
    pub(super) unsearched: usize,
    /// The place of the latest report.
    pub(super) last_report: Option<Span>,
}

impl State {
    pub(super) fn for_script_of(bytes: usize) -> Self {
        Self {
            most_extra_work: 4 * bytes + (64 << 10),
            ..Self::default()
        }
    }

    pub(super) fn has_failed_since(&self, span: Span) -> bool {
        self.last_error.is_some_and(|offset| offset >= span.start)
    }
}

impl Parser<'_> {
    /// Reads a statement with `read`; if that stops, reports why and moves past the statement.
    pub(super) fn recovering(&mut self, read: impl FnOnce(&mut Self) -> Result<StmtId>) -> StmtId {
        let start = self.lexer.token.span.start;
        read(self).unwrap_or_else(|Stop| self.recover_in_statement(start))
    }

    fn recover_in_statement(&mut self, start: u32) -> StmtId {
        if self.recovery.gave_up {
            return self.placeholder();
        }
        let lacks_only_semicolon = self
            .recovery
            .pending
            .as_ref()
            .is_some_and(|error| error.code == codes::MISSING_SEMICOLON);
        // A statement that has errors inside it is not read again, which would repeat them.
        let is_first_error = self
            .recovery
            .last_report
            .is_none_or(|earlier| earlier.start < start);
        if is_first_error && let Some(keyword) = self.misspelt_keyword(start) {
            return self.retry_as(keyword, start);
        }
        let is_past_fault = self.blame_command(start) || self.blame_open_string(start);
        if !is_past_fault && (self.blame_declaration(start) || !lacks_only_semicolon) {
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
    pub(super) fn open_brackets(&self, start: u32) -> i32 {
        let text = self.text(self.span_from(start));
        text.iter()
            .map(|byte| i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte)))
            .sum()
    }

    pub(super) fn report_pending(&mut self) {
        if let Some(error) = self.recovery.pending.take() {
            self.recovery.expects_stray_brace |= error.code == codes::UNCLOSED_BRACKET
                || error.code == codes::UNMATCHED_BRACKET
                || self.at(Kind::CloseBrace);
            self.report(error);
            if self.lexer.extra_work > self.recovery.most_extra_work {
                self.give_up();
            }
        }
    }

    pub(super) fn give_up(&mut self) {
        self.recovery.gave_up = true;
        self.restart_at(self.lexer.text.len());
    }

    pub(super) fn replace_pending(&mut self, error: Diagnostic) {
        self.recovery.pending = Some(error);
    }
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
