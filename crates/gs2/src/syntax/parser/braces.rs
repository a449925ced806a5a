//! Braces that are missing or too many. The grammar notices them late; the indentation shows where.

use super::{Parser, Result};
use crate::syntax::token::Kind;
use crate::syntax::{Stmt, StmtId, StmtKind, messages};
use bytewright_core::{Diagnostic, Span};

impl Parser<'_> {
    /// Reads past a declaration, `else`, case label or `}` that cannot stand here.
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
                    return self.if_statement();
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

    /// Whether the script ends, or the next function begins, inside the block opened at `opening`.
    pub(super) fn block_is_cut_off(&mut self, opening: Span) -> bool {
        self.at(Kind::End)
            || (self.at_named_function()
                && self.indent(self.lexer.token.span.start) <= self.indent(opening.start))
    }

    /// Whether the `else` at hand belongs after the block whose statements are those from `base` on.
    pub(super) fn else_is_outside(&self, opening: Span, base: usize) -> bool {
        let indent = self.indent(self.lexer.token.span.start);
        indent <= self.indent(opening.start)
            && self.stmt_stack[base..].last().is_some_and(|&last| {
                matches!(self.tree[last].kind, StmtKind::Block(_))
                    || self.indent(self.tree[last].span.start) > indent
            })
    }

    /// Reports a `)` or `]` that stands where the block's `}` belongs, and makes it that.
    pub(super) fn mend_wrong_closer(&mut self, opening: Span) -> bool {
        let span = self.lexer.token.span;
        // With one of these after it, it closes what is around an anonymous function.
        let is_brace = self.indent(span.start) <= self.indent(opening.start)
            && !matches!(
                self.peek(1).kind,
                Kind::Semicolon | Kind::Comma | Kind::CloseParen
            );
        if is_brace {
            self.report(messages::wrong_closer(opening, span, self.text(span), "}"));
            self.lexer.token.kind = Kind::CloseBrace;
            // If it was only stray, the real one follows.
            self.recovery.expects_stray_brace = true;
        }
        is_brace
    }

    /// Reports that a `{` is missing before the token at hand, and gives the place where it belongs.
    pub(super) fn assume_opening_brace(&mut self) -> Span {
        self.report(messages::missing(
            "{",
            self.gap(),
            self.text(self.lexer.token.span),
        ));
        self.gap()
    }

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
                StmtKind::Function(function) => self.lacks_brace(self.tree[function].body),
                StmtKind::Block(statements) => self.wrongly_closed(stmt, &self.tree[statements]),
                StmtKind::Switch { groups, .. } => {
                    self.wrongly_closed(stmt, &self.tree[self.tree[groups].last()?.body])
                }
                _ => None,
            })
    }

    /// The error for a block whose `}` is indented further than its start.
    fn wrongly_closed(&self, block: &Stmt, statements: &[StmtId]) -> Option<Diagnostic> {
        let (start, closer) = (
            block.span.start,
            Span {
                start: block.span.end.checked_sub(1)?,
                ..block.span
            },
        );
        let is_wrong = self.text(closer) == b"}"
            && self.line_end(start) < closer.start as usize
            && self.indent(closer.start) > self.indent(start);
        is_wrong.then(|| {
            self.owner_without_brace(statements, closer)
                .unwrap_or_else(|| messages::brace_closes_outer(closer, Span::gap(start)))
        })
    }

    /// The error for the last of `statements` that is indented as `closer` is, if its body has no `{`.
    fn owner_without_brace(&self, statements: &[StmtId], closer: Span) -> Option<Diagnostic> {
        let indent_of = |id: StmtId| self.indent(self.tree[id].span.start);
        let indent = self.indent(closer.start);
        let mut owner = statements
            .iter()
            .copied()
            .rfind(|&id| indent_of(id) <= indent)
            .filter(|&id| indent_of(id) == indent)?;
        loop {
            owner = match self.tree[owner].kind {
                StmtKind::If {
                    otherwise: Some(next),
                    ..
                } if matches!(self.tree[next].kind, StmtKind::If { .. })
                    && indent_of(next) == indent =>
                {
                    next
                }
                StmtKind::If {
                    then, otherwise, ..
                } => break self.lacks_brace(otherwise.unwrap_or(then)),
                StmtKind::While { body, .. }
                | StmtKind::For { body, .. }
                | StmtKind::ForEach { body, .. }
                | StmtKind::With { body, .. } => break self.lacks_brace(body),
                _ => break None,
            };
        }
    }

    fn lacks_brace(&self, body: StmtId) -> Option<Diagnostic> {
        let Stmt { kind, span } = self.tree[body];
        let heading_end = self.lexer.text[..span.start as usize]
            .trim_ascii_end()
            .len();
        (!matches!(kind, StmtKind::Block(_)))
            .then(|| messages::missing_opening_brace(Span::new(heading_end, heading_end)))
    }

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
