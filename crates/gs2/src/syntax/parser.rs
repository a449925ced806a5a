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

use super::lexer::Lexer;
use super::token::{Kind, Token};
use super::{
    ExprId, ExprKind, Grammar, Identifier, List, StmtId, StmtKind, Symbols, Tree, messages,
};
use crate::defect::{Defect, Defects};
use bytewright_core::{Diagnostic, Diagnostics, Place, Span, limits};
use std::ops::Range;

/// Parses the `script` in `text`. The tree is whole even if errors are reported.
///
/// A script means what it meant to the compiler that could have built it. So one that turns out to
/// have GS1 is read in the official grammar, whichever was asked for.
pub(crate) fn parse(
    text: &[u8],
    script: Range<usize>,
    grammar: Grammar,
    defects: &mut Defects,
    diagnostics: &mut Diagnostics,
) -> (Tree, Symbols) {
    let mut found = diagnostics.fork();
    let (tree, symbols, has_met_gs1) = parse_in(text, script.clone(), grammar, defects, &mut found);
    if has_met_gs1 {
        return parse(text, script, Grammar::Official, defects, diagnostics);
    }
    diagnostics.merge(found);
    (tree, symbols)
}

fn parse_in(
    text: &[u8],
    mut script: Range<usize>,
    grammar: Grammar,
    defects: &mut Defects,
    diagnostics: &mut Diagnostics,
) -> (Tree, Symbols, bool) {
    if let Some(length) = memchr::memchr(0, &text[script.clone()]) {
        let nul = Span::new(script.start + length, script.start + length + 1);
        script.end = nul.start as usize;
        if !defects.apply(Defect::EndSourceAtNul, nul) {
            diagnostics.push(messages::nul_byte(nul));
            script.start = script.end;
        }
    }
    // Typical scripts have about one expression in 7 bytes and one new word in 60.
    let size = script.len().min(1 << 20);
    let mut symbols = Symbols::for_about(size / 48 + 8);
    let parser = Parser {
        lexer: Lexer::new(&text[..script.end], &mut symbols, defects, diagnostics),
        tree: Tree::for_about(size / 5),
        expr_stack: Vec::new(),
        stmt_stack: Vec::new(),
        depth: 0,
        open_operators: 0,
        open_ranges: 0,
        assignments: 0,
        lambdas: 0,
        has_met_gs1: false,
        has_bare_command: false,
        calls_text_function: false,
        recovery: recovery::State::for_script_of(script.len()),
    };
    let (mut tree, has_met_gs1) = parser.script(script, grammar);
    if tree.is_overfull() {
        diagnostics.push(messages::too_many_nodes());
        tree = Tree::default();
    }
    tree.has_errors = diagnostics.errors() > 0;
    (tree, symbols, has_met_gs1)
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
    /// The number of operators whose right operand is being read.
    open_operators: usize,
    /// The number of ranges whose upper bound is being read.
    open_ranges: u32,
    /// The number of plain assignments so far.
    assignments: u32,
    lambdas: u32,
    /// Whether reading stopped at syntax that its grammar does not have.
    has_met_gs1: bool,
    /// The reference parses each of these, but only GS1 has both.
    has_bare_command: bool,
    calls_text_function: bool,
    recovery: recovery::State,
}

impl<'a> Parser<'a> {
    fn script(mut self, script: Range<usize>, grammar: Grammar) -> (Tree, bool) {
        self.tree.grammar = grammar;
        self.tree.source_bytes = script.end;
        self.restart_at(script.start);
        while !self.at(Kind::End) && !self.tree.is_overfull() {
            let statement = self.top_level_item();
            self.tree.top.push(statement);
        }
        if let Some(opening) = self.lexer.open_comment {
            self.lexer
                .diagnostics
                .push(messages::comment_to_end(opening));
        }
        self.tree.comments = self.lexer.comments;
        (
            self.tree,
            self.has_met_gs1 || (self.has_bare_command && self.calls_text_function),
        )
    }

    /// Moves on to the next token, and gives the one that was current.
    fn bump(&mut self) -> Token {
        let token = self.lexer.token;
        self.advance();
        token
    }

    fn advance(&mut self) {
        self.lexer.advance();
    }

    fn restart_at(&mut self, offset: usize) {
        self.lexer.restart_at(offset);
    }

    /// Whether `read` succeeds without an error. Afterwards it is as if it had not been tried.
    fn would_parse(&mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> bool {
        let (token, previous_end, reported_to) = (
            self.lexer.token,
            self.lexer.previous_end,
            self.lexer.reported_to,
        );
        let (size, stacks, lambdas) = (
            self.tree.size(),
            (self.expr_stack.len(), self.stmt_stack.len()),
            self.lambdas,
        );
        let (recovery, trial) = (self.recovery.clone(), self.lexer.diagnostics.fork());
        let diagnostics = std::mem::replace(self.lexer.diagnostics, trial);
        let is_read = read(self).is_ok();
        let trial = std::mem::replace(self.lexer.diagnostics, diagnostics);
        self.restart_at(token.span.start as usize);
        (
            self.lexer.previous_end,
            self.lexer.reported_to,
            self.lexer.open_comment,
        ) = (previous_end, reported_to, None);
        (self.recovery, self.lambdas) = (recovery, lambdas);
        self.tree.shrink_to(size);
        self.expr_stack.truncate(stacks.0);
        self.stmt_stack.truncate(stacks.1);
        is_read && trial.errors() == 0
    }

    /// The token that comes `distance` after the current one.
    fn peek(&mut self, distance: usize) -> Token {
        let (token, previous_end) = (self.lexer.token, self.lexer.previous_end);
        (0..distance).for_each(|_| self.advance());
        let ahead = self.lexer.token;
        (self.lexer.token, self.lexer.previous_end) = (token, previous_end);
        ahead
    }

    fn kind(&self) -> Kind {
        self.lexer.token.kind
    }

    fn at(&self, kind: Kind) -> bool {
        self.lexer.token.kind == kind
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, kind: Kind, spelling: &str) -> Result<Span> {
        if self.at(kind) {
            Ok(self.bump().span)
        } else {
            Err(self.missing(spelling))
        }
    }

    /// Reads the bracket that closes the one at `opening`.
    fn close(&mut self, kind: Kind, opening: Span) -> Result<()> {
        if self.eat(kind) {
            Ok(())
        } else {
            Err(self.unclosed(opening, false))
        }
    }

    fn name(&mut self, what: &str) -> Result<Identifier> {
        match self.lexer.token.kind {
            Kind::Name => Ok(self.bump().identifier()),
            kind if kind.is_word() => Err(self.fail(messages::keyword_as_name(
                self.lexer.token.span,
                self.text(self.lexer.token.span),
            ))),
            _ => Err(self.unexpected(what)),
        }
    }

    /// Reads something one level deeper, within the nesting limit.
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
    fn span_from(&self, start: u32) -> Span {
        Span {
            start,
            end: self.lexer.previous_end.max(start),
        }
    }

    fn expr(&mut self, kind: ExprKind, start: u32) -> ExprId {
        self.tree.add_expr(
            kind,
            Span {
                start,
                end: self.lexer.previous_end,
            },
        )
    }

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
    fn take_exprs(&mut self, base: usize) -> List<ExprId> {
        let list = self.tree.add_list(&self.expr_stack[base..]);
        self.expr_stack.truncate(base);
        list
    }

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
