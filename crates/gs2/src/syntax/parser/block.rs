//! Blocks, and the array literals that look like them.

use super::{Parser, Result};
use crate::syntax::gs1::Role;
use crate::syntax::token::Kind;
use crate::syntax::{ExprId, ExprKind, Level, List, StmtId, StmtKind};
use bytewright_core::Span;

/// Whose body a `{` starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Statement,
    Lambda,
    /// An anonymous function that is an item of a list, where no `;` can follow it.
    ListedLambda,
}

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Result<StmtId> {
        let opening = self.bump().span;
        self.rest_of_block(opening)
    }

    pub(super) fn rest_of_block(&mut self, opening: Span) -> Result<StmtId> {
        let statements = self.statements_until(opening, |kind| kind == Kind::CloseBrace)?;
        self.end_block(opening);
        Ok(self.stmt(StmtKind::Block(statements), opening.start))
    }

    pub(super) fn statements_until(
        &mut self,
        opening: Span,
        is_end: impl Fn(Kind) -> bool,
    ) -> Result<List<StmtId>> {
        let base = self.stmt_stack.len();
        loop {
            let statement = match self.kind() {
                kind if is_end(kind) => break,
                Kind::End | Kind::Public | Kind::Function if self.block_is_cut_off(opening) => {
                    break;
                }
                Kind::Else | Kind::ElseIf if self.else_is_outside(opening, base) => break,
                Kind::CloseParen | Kind::CloseBracket if self.mend_wrong_closer(opening) => break,
                Kind::OpenBrace => self.body()?,
                _ => self.statement(),
            };
            self.stmt_stack.push(statement);
        }
        Ok(self.take_stmts(base))
    }

    pub(super) fn lambda_body(&mut self, is_item: bool) -> StmtId {
        let owner = if is_item {
            Owner::ListedLambda
        } else {
            Owner::Lambda
        };
        if self.at(Kind::OpenBrace) {
            self.recovering(|parser| parser.block_or_array(owner))
        } else {
            self.statement()
        }
    }

    /// A statement that starts with `{`. It is read as a block, and becomes an array literal only if
    /// it has that shape and what follows would make it one to the reference.
    pub(super) fn block_or_array(&mut self, owner: Owner) -> Result<StmtId> {
        let block = self.block()?;
        let continues_expression = match self.kind() {
            // After an anonymous function the `;` usually ends the statement around it.
            Kind::Semicolon if owner == Owner::Lambda => self.semicolon_ends_lambda(),
            Kind::Semicolon => true,
            Kind::Comma | Kind::OpenBracket | Kind::Dot => owner == Owner::Statement,
            Kind::PlusPlus | Kind::MinusMinus => !self.peek(1).kind.starts_primary(),
            kind => kind.infix().is_some(),
        };
        let start = self.tree[block].span.start;
        let Some(array) = continues_expression.then(|| self.as_array(block)).flatten() else {
            return Ok(block);
        };
        let array = self.suffixes(array)?;
        let first = self.continue_from(array, Level::Assignment.rank())?;
        self.expression_statement(first, start)
    }

    /// Whether what follows the `;` at hand can only go on from the function before it.
    fn semicolon_ends_lambda(&mut self) -> bool {
        match self.peek(1).kind {
            Kind::Semicolon | Kind::CloseParen | Kind::Comma | Kind::CloseBracket | Kind::Colon => {
                true
            }
            kind => kind.infix().is_some() && !kind.starts_classic_expression(),
        }
    }

    /// The array literal that a block spells, if it holds only a list with no `;` after it.
    fn as_array(&mut self, block: StmtId) -> Option<ExprId> {
        let StmtKind::Block(statements) = self.tree[block].kind else {
            return None;
        };
        let &[only] = &self.tree[statements] else {
            return None;
        };
        let items = match self.tree[only].kind {
            _ if self.text(self.tree[only].span).ends_with(b";")
                && !self.ends_with_its_expression(only) =>
            {
                return None;
            }
            StmtKind::Expr(item) if matches!(self.tree[item].kind, ExprKind::Gs1 { word, .. } if word.word().role == Role::Command) =>
            {
                return None;
            }
            StmtKind::Sequence(items) => items,
            StmtKind::Expr(item) => self.tree.add_list(&[item]),
            _ => {
                let item = self.as_array(only)?;
                self.tree.add_list(&[item])
            }
        };
        // The statement is no part of the tree any more, so checks of statements must not see it.
        self.tree[only].kind = StmtKind::Empty;
        Some(
            self.tree
                .add_expr(ExprKind::Array(items), self.tree[block].span),
        )
    }

    /// Whether a statement has no `;` of its own, though an anonymous function in it may end in one.
    fn ends_with_its_expression(&self, statement: StmtId) -> bool {
        let last = match self.tree[statement].kind {
            StmtKind::Expr(last) => Some(last),
            StmtKind::Sequence(items) => self.tree[items].last().copied(),
            _ => None,
        };
        last.is_some_and(|last| self.tree[last].span.end == self.tree[statement].span.end)
    }
}
