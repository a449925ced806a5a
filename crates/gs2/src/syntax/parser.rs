//! Builds the tree from tokens, and carries on after an error so that one run finds them all.

mod blame;
mod block;
mod braces;
mod declaration;
mod expression;
mod faults;
mod gs1;
mod lines;
mod operand;
mod recovery;
mod statement;

pub(crate) use gs1::is_command;

use super::lexer::{Lexer, Unclosed};
use super::token::{Kind, Token};
use super::{Calls, ExprId, ExprKind, List, StmtId, StmtKind, Symbol, Symbols, Tree, messages};
use crate::quirk::{Quirk, Quirks};
use bytewright_core::{Diagnostic, Diagnostics, Place, Span, limits};
use std::ops::Range;

/// A parsed script. Its memory serves again for the next one.
#[derive(Default)]
pub(crate) struct Syntax {
    pub(crate) tree: Tree,
    pub(crate) symbols: Symbols,
    expr_stack: Vec<ExprId>,
    stmt_stack: Vec<StmtId>,
}

/// Parses the given parts of `text` as one script, into the memory of `spare`. The tree is whole
/// even if errors are reported.
pub(crate) fn parse(
    text: &[u8],
    parts: &[Range<usize>],
    quirks: &mut Quirks,
    diagnostics: &mut Diagnostics,
    spare: Syntax,
) -> Syntax {
    let Syntax {
        mut tree,
        mut symbols,
        mut expr_stack,
        mut stmt_stack,
    } = spare;
    // Typical scripts have about one expression in 7 bytes and one new word in 60.
    let size = parts.iter().map(Range::len).sum::<usize>().min(1 << 20);
    symbols.reset(size / 48);
    tree.reset(size / 5);
    tree.source_bytes = text.len();
    expr_stack.clear();
    stmt_stack.clear();
    let token = Token {
        kind: Kind::End,
        value: 0,
        span: Span::default(),
    };
    let lexer = Lexer {
        text,
        token,
        previous_end: 0,
        symbols,
        quirks,
        diagnostics,
        open_comment: None,
        reported_to: 0,
        unclosed: Unclosed::default(),
        extra_work: 0,
        scratch: Vec::new(),
    };
    let mut parser = Parser {
        lexer,
        tree,
        expr_stack,
        stmt_stack,
        depth: 0,
        open_ranges: 0,
        assignments: 0,
        lambdas: 0,
        calls: Calls::None,
        recovery: recovery::State::default(),
    };
    for part in parts {
        parser.part(text, part.clone());
    }
    let Parser {
        lexer,
        mut tree,
        expr_stack,
        stmt_stack,
        ..
    } = parser;
    if tree.is_overfull() {
        lexer.diagnostics.push(messages::too_many_nodes());
        tree = Tree::default();
    }
    Syntax {
        tree,
        symbols: lexer.symbols,
        expr_stack,
        stmt_stack,
    }
}

/// Says that parsing stopped at an error, which waits in the parser until recovery reports it.
struct Stop;

type Result<T> = std::result::Result<T, Stop>;

struct Parser<'a> {
    lexer: Lexer<'a>,
    tree: Tree,
    /// The items of the lists that are being read; inner lists are on top.
    expr_stack: Vec<ExprId>,
    stmt_stack: Vec<StmtId>,
    depth: usize,
    /// The number of ranges whose upper bound is being read.
    open_ranges: u32,
    /// The number of plain assignments so far.
    assignments: u32,
    lambdas: u32,
    /// The calls so far in the function being read.
    calls: Calls,
    recovery: recovery::State,
}

impl<'a> Parser<'a> {
    fn part(&mut self, text: &'a [u8], mut part: Range<usize>) {
        if let Some(length) = memchr::memchr(0, &text[part.clone()]) {
            part.end = part.start + length;
            let nul = Span::new(part.end, part.end + 1);
            if !self.lexer.quirks.apply(Quirk::EndSourceAtNul, nul) {
                return self.lexer.diagnostics.push(messages::nul_byte(nul));
            }
        }
        self.lexer.text = &text[..part.end];
        self.recovery = recovery::State::default();
        self.lexer.unclosed = Unclosed::default();
        self.restart_at(part.start);
        self.lexer.extra_work = 0;
        self.recovery.most_extra_work = 4 * part.len() + (64 << 10);
        while !self.at(Kind::End) && !self.tree.is_overfull() {
            let statement = self.top_level_item();
            self.tree.top.push(statement);
        }
        if let Some(opening) = self.lexer.open_comment.take() {
            self.lexer
                .diagnostics
                .push(messages::comment_to_end(opening));
        }
    }

    /// Moves on to the next token, and gives the one that was current.
    #[inline(always)]
    fn bump(&mut self) -> Token {
        let token = self.lexer.token;
        self.advance();
        token
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.lexer.advance();
    }

    fn restart_at(&mut self, offset: usize) {
        self.lexer.extra_work += (self.lexer.token.span.end as usize).saturating_sub(offset);
        self.lexer.token.span = Span::new(offset, offset);
        self.advance();
    }

    /// The token that comes `distance` after the current one.
    #[inline]
    fn peek(&mut self, distance: usize) -> Token {
        let (token, previous_end) = (self.lexer.token, self.lexer.previous_end);
        (0..distance).for_each(|_| self.advance());
        let ahead = self.lexer.token;
        (self.lexer.token, self.lexer.previous_end) = (token, previous_end);
        ahead
    }

    #[inline(always)]
    fn kind(&self) -> Kind {
        self.lexer.token.kind
    }

    #[inline(always)]
    fn at(&self, kind: Kind) -> bool {
        self.lexer.token.kind == kind
    }

    #[inline(always)]
    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    /// The same for a closing bracket, which ends an operand.
    #[inline(always)]
    fn eat_closer(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        if found {
            self.lexer.advance_after_operand();
        }
        found
    }

    #[inline]
    fn expect(&mut self, kind: Kind, spelling: &str) -> Result<Span> {
        if self.at(kind) {
            Ok(self.bump().span)
        } else {
            Err(self.missing(spelling))
        }
    }

    /// Reads the bracket that closes the one at `opening`.
    #[inline]
    fn close(&mut self, kind: Kind, opening: Span) -> Result<()> {
        if self.eat(kind) {
            Ok(())
        } else {
            Err(self.unclosed(opening, false))
        }
    }

    fn name(&mut self, what: &str) -> Result<Symbol> {
        match self.lexer.token.kind {
            Kind::Name => Ok(self.bump().symbol()),
            kind if kind.is_word() => Err(self.fail(messages::keyword_as_name(
                self.lexer.token.span,
                self.text(self.lexer.token.span),
            ))),
            _ => Err(self.unexpected(what)),
        }
    }

    /// Reads something one level deeper, within the nesting limit.
    #[inline(always)]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::NESTING {
            return Err(self.give_up_too_deep());
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn text(&self, span: Span) -> &'a [u8] {
        &self.lexer.text[span.range()]
    }

    /// From `start` to the end of the last token used.
    #[inline(always)]
    fn span_from(&self, start: u32) -> Span {
        Span {
            start,
            end: self.lexer.previous_end.max(start),
        }
    }

    #[inline(always)]
    fn expr(&mut self, kind: ExprKind, start: u32) -> ExprId {
        self.tree.add_expr(
            kind,
            Span {
                start,
                end: self.lexer.previous_end,
            },
        )
    }

    #[inline(always)]
    fn stmt(&mut self, kind: StmtKind, start: u32) -> StmtId {
        self.tree.add_stmt(
            kind,
            Span {
                start,
                end: self.lexer.previous_end,
            },
        )
    }

    /// Moves the expressions above `base` from the stack into the tree.
    #[inline]
    fn take_exprs(&mut self, base: usize) -> List<ExprId> {
        let list = self.tree.add_list(&self.expr_stack[base..]);
        self.expr_stack.truncate(base);
        list
    }

    #[inline]
    fn take_stmts(&mut self, base: usize) -> List<StmtId> {
        let list = self.tree.add_list(&self.stmt_stack[base..]);
        self.stmt_stack.truncate(base);
        list
    }

    fn report(&mut self, error: Diagnostic) {
        let Place::Text(span) = error.place else {
            return;
        };
        if !self.recovery.gave_up && self.recovery.last_report.replace(span) != Some(span) {
            self.lexer.diagnostics.push(error);
        }
    }
}
