//! Turns indentation into jumps.
//!
//! The game keeps no stack of blocks, but one record for each level: the last `if`, `while` or
//! `else` there, even from an earlier function. Leaving a level closes its record, however often
//! that happened before. So indenting past a level without a condition retargets an old jump.

use crate::bytecode::{Op, Operand, write};
use crate::codes;
use crate::syntax::{Kind, Statement};
use bytewright_core::{Diagnostic, Diagnostics, Span};

/// The code so far, and the offset in the file at which it starts.
pub(super) struct Code {
    pub(super) bytes: Vec<u8>,
    pub(super) start: usize,
}

impl Code {
    /// Most statements are shorter than this.
    pub(super) const BLOCK_BYTES: usize = 32;

    /// Appends the first `length` of the `bytes`. Copying a whole block is faster than a part of one.
    #[inline(always)]
    pub(super) fn append(&mut self, bytes: &[u8], length: usize) {
        let end = self.bytes.len() + length;
        match bytes.first_chunk::<{ Self::BLOCK_BYTES }>() {
            Some(block) if length <= Self::BLOCK_BYTES => self.bytes.extend_from_slice(block),
            _ => self.bytes.extend_from_slice(&bytes[..length]),
        }
        self.bytes.truncate(end);
    }

    /// The offset of the next byte. It wraps only in a file that is refused as too large.
    pub(super) fn offset(&self) -> u16 {
        (self.start + self.bytes.len()) as u16
    }

    /// Where the operand of the jump just written is.
    fn last_jump(&self) -> usize {
        self.bytes.len() - 2
    }
}

#[derive(Clone, Copy)]
struct Record {
    kind: Block,
    /// The operand of the jump past the block; none if the condition had an error.
    exit: Option<usize>,
    span: Span,
    is_closed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    If,
    Else,
    /// With the offset of its condition.
    While(u16),
}

#[derive(Default)]
pub(super) struct Blocks<'a> {
    records: Vec<Option<Record>>,
    /// The statement before, in the current function.
    previous: Option<&'a Statement>,
    /// Whether that statement had an error, and so may have been meant to open a block.
    previous_failed: bool,
}

impl<'a> Blocks<'a> {
    /// Closes the blocks that end before `statement`, or checks the ones that it enters.
    #[inline(always)]
    pub(super) fn before(
        &mut self,
        statement: &'a Statement,
        code: &mut Code,
        diagnostics: &mut Diagnostics,
    ) {
        let previous_level = self.previous.map_or(1, |previous| previous.level);
        if statement.level < previous_level {
            self.close_down_to(
                statement.level,
                (statement.first == Kind::Else).then_some(statement.span),
                code,
            );
        } else if statement.level > previous_level && !self.previous_failed {
            self.check_entry(previous_level, statement, diagnostics);
        }
        self.previous = Some(statement);
    }

    /// Records the block that `statement` opens, if any. Its code began at `start`, unless it failed.
    #[inline(always)]
    pub(super) fn after(&mut self, statement: &Statement, start: Option<u16>, code: &Code) {
        self.previous_failed = start.is_none();
        let kind = match statement.first {
            Kind::If => Block::If,
            Kind::While => Block::While(start.unwrap_or_default()),
            _ => return,
        };
        let level = statement.level as usize;
        if self.records.len() <= level {
            self.records.resize(level + 1, None);
        }
        let exit = start.map(|_| code.last_jump());
        self.records[level] = Some(Record {
            kind,
            exit,
            span: statement.span,
            is_closed: false,
        });
    }

    /// Ends a function by closing its blocks down to `level`.
    pub(super) fn end_function(&mut self, level: u32, code: &mut Code) {
        self.close_down_to(level.max(1), None, code);
        (self.previous, self.previous_failed) = (None, false);
    }

    /// Warns about the blocks that the end of the file left open.
    pub(super) fn report_open(&self, diagnostics: &mut Diagnostics) {
        if let Some(record) = self
            .records
            .iter()
            .flatten()
            .find(|record| !record.is_closed)
        {
            let effect = match record.kind {
                Block::While(_) => "the loop never repeats, and leaving it jumps to offset 0",
                _ => "skipping it jumps to offset 0",
            };
            let warning = Diagnostic::at(
                codes::OPEN_BLOCK,
                record.span,
                format!("the file ends inside this block, so {effect}"),
            );
            diagnostics.push(
                warning
                    .with_help("end the file with a line that is not indented, such as `// end`"),
            );
        }
    }

    /// Closes levels from the inside out. An `else` at the last of them takes over from its `if`.
    #[inline]
    fn close_down_to(&mut self, level: u32, else_span: Option<Span>, code: &mut Code) {
        for at in (level..self.previous.map_or(0, |previous| previous.level)).rev() {
            let Some(Some(record)) = self.records.get_mut(at as usize) else {
                continue;
            };
            let exit = record.exit;
            record.is_closed = true;
            match (record.kind, else_span) {
                (Block::While(condition), _) => {
                    write::instruction(&mut code.bytes, Op::JUMP, Operand::Jump(condition))
                }
                (Block::If, Some(span)) if at == level => {
                    write::instruction(&mut code.bytes, Op::JUMP, Operand::Jump(0));
                    *record = Record {
                        kind: Block::Else,
                        exit: Some(code.last_jump()),
                        span,
                        is_closed: false,
                    };
                }
                _ => {}
            }
            if let Some(exit) = exit {
                let end = code.offset();
                write::patch(&mut code.bytes, exit, end);
            }
        }
    }

    fn check_entry(
        &self,
        previous_level: u32,
        statement: &Statement,
        diagnostics: &mut Diagnostics,
    ) {
        let record = |level: u32| self.records.get(level as usize).copied().flatten();
        let lone_else = || {
            let is_taken = record(previous_level).is_some_and(|record| !record.is_closed);
            self.previous
                .filter(|previous| previous.first == Kind::Else && !is_taken)
        };
        let cause = |code, effect: &str| {
            match lone_else() {
            Some(lone) => Diagnostic::at(code, lone.span, format!("this `else` has no `if`{effect}"))
                .with_help("line it up with its `if`"),
            None => Diagnostic::at(code, statement.span, format!("this line is indented too far{effect}"))
                .with_help("indent the body of an `if`, `else` or `while` by exactly two spaces, and nothing else"),
        }
        };
        if self.previous.is_some() && record(previous_level).is_none() {
            return diagnostics.push(cause(codes::BAD_INDENT, ""));
        }
        if let Some(old) = (previous_level..statement.level)
            .filter_map(record)
            .find(|record| record.is_closed)
        {
            let effect = match old.kind {
                Block::While(_) => ", so the end of its block jumps back to an earlier loop",
                _ => ", so an earlier jump is retargeted to the end of its block",
            };
            let warning = cause(codes::RETARGETED_JUMP, effect);
            diagnostics.push(warning.with_related(old.span, "skipping this block now jumps there"));
        }
    }
}
