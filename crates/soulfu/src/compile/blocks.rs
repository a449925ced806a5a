//! Turns indentation into jumps.
//!
//! The game keeps no stack of blocks, but one record for each level: the last `if`, `while` or
//! `else` there, even from an earlier function. Leaving a level closes its record, however often
//! that happened before. So indenting past a level without a condition retargets an old jump.

use super::emitter::{Emitter, JumpId};
use crate::codes;
use crate::syntax::{Kind, Source};
use bytewright_core::{Diagnostic, Diagnostics, Span};

/// A statement that was just compiled.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub(super) level: u32,
    pub(super) span: Span,
    pub(super) first: Kind,
    /// An `if`, `while` or `else` anywhere in it.
    pub(super) keyword: Option<Span>,
    /// Where its code starts, unless it has an error.
    pub(super) start: Option<usize>,
}

pub(super) struct Blocks<'a> {
    source: &'a Source<'a>,
    records: Vec<Option<Record>>,
    /// The level of the statement before, less the blocks closed since; 0 if there is none.
    level: u32,
    /// Whether that statement had an error, and so may have been meant to open a block.
    previous_failed: bool,
    /// Its keyword, until the next line of code has been seen.
    awaits_body: Option<Span>,
    /// Its first token and its place.
    previous: (Kind, Span),
}

#[derive(Clone, Copy)]
struct Record {
    kind: Block,
    /// The jump past the block; none if the condition had an error.
    exit: Option<JumpId>,
    span: Span,
    is_closed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    If,
    Else,
    /// With the offset of its condition.
    While(usize),
}

impl<'a> Blocks<'a> {
    pub(super) fn new(source: &'a Source<'a>) -> Self {
        Self {
            source,
            records: Vec::new(),
            level: 0,
            previous_failed: false,
            awaits_body: None,
            previous: (Kind::Name, Span::default()),
        }
    }

    pub(super) fn level(&self) -> u32 {
        self.level
    }

    pub(super) fn has_statements(&self) -> bool {
        self.level > 0
    }

    /// Checks that a line of this level gives a body to any `if`, `while` or `else` before it.
    #[inline(always)]
    pub(super) fn check_body(&mut self, level: u32, diagnostics: &mut Diagnostics) {
        if let Some(keyword) = self.awaits_body.take()
            && level <= self.level
        {
            diagnostics.push(missing_body(keyword, self.source));
        }
    }

    /// Takes a line whose indentation is in error as the body or the condition that may be due.
    pub(super) fn skip_stray_line(&mut self) {
        (self.awaits_body, self.previous_failed) = (None, true);
        self.level = self.level.max(1);
    }

    /// Closes blocks from the inside out, down to `level`. An `else` there continues its `if`.
    #[inline(always)]
    pub(super) fn close(&mut self, level: u32, else_span: Option<Span>, emitter: &mut Emitter<'_>) {
        while self.level > level {
            self.level -= 1;
            self.close_one(else_span.filter(|_| self.level == level), emitter);
        }
    }

    fn close_one(&mut self, else_span: Option<Span>, emitter: &mut Emitter<'_>) {
        let Some(Some(record)) = self.records.get_mut(self.level as usize) else {
            return;
        };
        let exit = record.exit;
        record.is_closed = true;
        match (record.kind, else_span) {
            (Block::While(condition), _) => {
                let back = emitter.jump();
                emitter.set_target(back, condition);
            }
            (Block::If, Some(span)) => {
                *record = Record {
                    kind: Block::Else,
                    exit: Some(emitter.jump()),
                    span,
                    is_closed: false,
                };
            }
            _ => {}
        }
        if let Some(exit) = exit {
            emitter.set_target(exit, emitter.code.len());
        }
    }

    /// Checks the blocks that a statement enters, and records the one that it opens.
    #[inline(always)]
    pub(super) fn follow(
        &mut self,
        statement: Outcome,
        emitter: &mut Emitter<'_>,
        diagnostics: &mut Diagnostics,
    ) {
        let failed = statement.start.is_none();
        if statement.level > self.level.max(1) && !failed && !self.previous_failed {
            self.check_entry(statement.level, statement.span, diagnostics);
        }
        (self.level, self.previous_failed) = (statement.level, failed);
        self.awaits_body = statement.keyword;
        self.previous = (statement.first, statement.span);
        let kind = match (statement.first, statement.start) {
            (Kind::While, Some(start)) => Block::While(start),
            (Kind::If, _) => Block::If,
            // It may be a misspelt `if`, which a later `else` belongs to.
            (first, None) if first != Kind::Else => Block::If,
            _ => return,
        };
        let level = statement.level as usize;
        if self.records.len() <= level {
            self.records.resize(level + 1, None);
        }
        self.records[level] = Some(Record {
            kind,
            exit: (!failed).then(|| emitter.last_jump()),
            span: statement.span,
            is_closed: false,
        });
    }

    /// Ends a function by closing its blocks down to `level`.
    pub(super) fn end_function(&mut self, level: u32, emitter: &mut Emitter<'_>) {
        self.close(level.max(1), None, emitter);
        (self.level, self.previous_failed) = (0, false);
    }

    /// Warns about the blocks that the end of the file left open.
    pub(super) fn report_open(&self, diagnostics: &mut Diagnostics) {
        let mut records = self.records.iter().flatten();
        if let Some(record) = records.find(|record| !record.is_closed) {
            let effect = match record.kind {
                Block::While(_) => "the loop never repeats, and leaving it jumps to offset 0",
                _ => "skipping it jumps to offset 0",
            };
            let message = format!("the file ends inside this block, so {effect}");
            let help = "end the file with a line that is not indented, such as `// end`";
            diagnostics
                .push(Diagnostic::at(codes::OPEN_BLOCK, record.span, message).with_help(help));
        }
    }

    /// Checks that each level from the present one up to `level` has a block of its own.
    #[inline(always)]
    fn check_entry(&self, level: u32, span: Span, diagnostics: &mut Diagnostics) {
        let is_open = self.record(self.level).is_some_and(|it| !it.is_closed);
        if (!is_open || level > self.level + 1)
            && let Some(fault) = self.faulty_entry(level, span, is_open)
        {
            diagnostics.push(fault);
        }
    }

    #[cold]
    fn faulty_entry(&self, level: u32, span: Span, is_open: bool) -> Option<Diagnostic> {
        let (span, cause, help) = self.blame(span, is_open);
        if self.has_statements() && self.record(self.level).is_none() {
            return Some(Diagnostic::at(codes::BAD_INDENT, span, cause).with_help(help));
        }
        let mut skipped = (self.level.max(1)..level).filter_map(|level| self.record(level));
        let old = skipped.find(|record| record.is_closed)?;
        let effect = match old.kind {
            Block::While(_) => "the end of its block jumps back to an earlier loop",
            _ => "an earlier jump is retargeted to the end of its block",
        };
        let warning = Diagnostic::at(
            codes::RETARGETED_JUMP,
            span,
            format!("{cause}, so {effect}"),
        );
        let warning = warning.with_related(old.span, "skipping this block now jumps there");
        Some(warning.with_help(help))
    }

    /// The line to blame for a faulty entry at `span`, with words for the cause and the cure.
    fn blame(&self, span: Span, is_open: bool) -> (Span, &'static str, &'static str) {
        let help = "indent the body of an `if`, `else` or `while` by exactly two spaces, \
                    and nothing else";
        let (first, previous) = self.previous;
        let before = self.source.text[..previous.start as usize].iter().rev();
        let indent = before.take_while(|byte| matches!(byte, b' ' | b'\t'));
        match first {
            _ if is_open || !self.has_statements() => (span, "this line is indented too far", help),
            _ if indent.clone().any(|&byte| byte == b'\t') => (
                previous,
                "each tab before this line counts as only one space",
                "indent with two spaces for each level",
            ),
            _ if indent.count() % 2 == 1 => {
                (previous, "this line's indentation is one space short", help)
            }
            Kind::Else => (
                previous,
                "this `else` has no `if`",
                "line it up with its `if`",
            ),
            _ => (span, "this line is indented too far", help),
        }
    }

    #[inline]
    fn record(&self, level: u32) -> Option<&Record> {
        self.records.get(level as usize)?.as_ref()
    }
}

#[cold]
fn missing_body(keyword: Span, source: &Source<'_>) -> Diagnostic {
    let message = format!("this `{}` has no body", source.excerpt(keyword));
    Diagnostic::at(codes::MISSING_BODY, keyword, message)
        .with_help("put the body on the next line, indented by two more spaces")
}
