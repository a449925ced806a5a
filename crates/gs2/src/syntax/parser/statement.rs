//! Statements.

use super::block::Owner;
use super::{Parser, Result};
use crate::syntax::gs1::Role;
use crate::syntax::token::Kind;
use crate::syntax::{
    CaseGroup, CaseLabel, ExprId, ExprKind, Identifier, List, StmtId, StmtKind, messages,
};
use bytewright_core::suggest;

impl Parser<'_> {
    /// Reads a statement. After an error it gives an error node, having moved past the fault.
    pub(super) fn statement(&mut self) -> StmtId {
        self.recovering(Self::try_statement)
    }

    fn try_statement(&mut self) -> Result<StmtId> {
        let start = self.lexer.token.span.start;
        let kind = match self.kind() {
            Kind::Name if self.text(self.lexer.token.span) == b"do" && self.do_is_keyword() => {
                self.do_loop()?
            }
            Kind::Name
                if let Some(word) = self.word_at_hand(Role::Command)
                    && let Some(command) = self.command(word)? =>
            {
                command
            }
            Kind::OpenBrace => return self.block_or_array(Owner::Statement),
            Kind::If => return self.if_statement(),
            Kind::Const => return self.constant(),
            Kind::Enum => return self.enumeration(),
            Kind::Semicolon => {
                self.advance();
                StmtKind::Empty
            }
            Kind::While => StmtKind::While {
                condition: self.heading(Self::test)?,
                body: self.body()?,
            },
            Kind::With => StmtKind::With {
                object: self.heading(Self::expression)?,
                body: self.body()?,
            },
            Kind::For => self.for_loop()?,
            Kind::Switch => self.switch()?,
            Kind::Break => StmtKind::Break(self.jump_label()?),
            Kind::Continue => StmtKind::Continue(self.jump_label()?),
            Kind::Return => self.return_statement()?,
            Kind::Public | Kind::Function if self.at_named_function() => return self.misplaced(),
            Kind::Else | Kind::ElseIf | Kind::Case | Kind::Default | Kind::CloseBrace => {
                return self.misplaced();
            }
            _ => {
                let first = self.expression()?;
                return self.expression_statement(first, start);
            }
        };
        Ok(self.stmt(kind, start))
    }

    /// The statement that another one controls.
    pub(super) fn body(&mut self) -> Result<StmtId> {
        if matches!(self.kind(), Kind::End | Kind::CloseBrace) {
            return Err(self.unexpected("a statement"));
        }
        self.nested(|parser| {
            Ok(match parser.kind() {
                Kind::OpenBrace => {
                    parser.recovering(|parser| parser.block_or_array(Owner::Statement))
                }
                _ => parser.statement(),
            })
        })
    }

    /// The keyword at hand, and then what `read` finds in parentheses.
    fn heading(&mut self, read: fn(&mut Self) -> Result<ExprId>) -> Result<ExprId> {
        let start = self.bump().span.end;
        let inner = self.expect(Kind::OpenParen, "(").and_then(|opening| {
            let inner = read(self)?;
            self.close(Kind::CloseParen, opening).map(|()| inner)
        });
        inner.or_else(|_| {
            self.recover_in_heading(start)
                .map(|()| self.tree.add_expr(ExprKind::Error, self.span_from(start)))
        })
    }

    /// The rest of a statement that starts with the expression `first`.
    pub(super) fn expression_statement(&mut self, first: ExprId, start: u32) -> Result<StmtId> {
        let kind = self.rest_of_expression_statement(first)?;
        Ok(self.stmt(kind, start))
    }

    fn rest_of_expression_statement(&mut self, first: ExprId) -> Result<StmtKind> {
        let expr = &self.tree[first];
        let span = expr.span;
        let kind = match (expr.kind, self.kind()) {
            (_, Kind::Semicolon) => StmtKind::Expr(first),
            (ExprKind::NewObject { class, arguments }, Kind::OpenBrace)
                if !self.tree.is_parenthesized(first) =>
            {
                return Ok(StmtKind::NewBlock {
                    class,
                    arguments,
                    body: self.nested(Self::block)?,
                });
            }
            (ExprKind::NewObject { class, arguments }, Kind::Name | Kind::New)
                if self.indent(self.lexer.token.span.start) > self.indent(span.start) =>
            {
                let opening = self.assume_opening_brace();
                let body = self.nested(|parser| parser.rest_of_block(opening))?;
                return Ok(StmtKind::NewBlock {
                    class,
                    arguments,
                    body,
                });
            }
            (ExprKind::Name(symbol), Kind::Colon) if !self.tree.is_parenthesized(first) => {
                return self.labelled(Identifier { symbol, span });
            }
            (_, Kind::Comma) => StmtKind::Sequence(self.sequence_from(first)?),
            _ => StmtKind::Expr(first),
        };
        self.end_statement()?;
        Ok(kind)
    }

    /// `first` and the expressions that commas join to it.
    fn sequence_from(&mut self, first: ExprId) -> Result<List<ExprId>> {
        let base = self.expr_stack.len();
        self.expr_stack.push(first);
        while self.eat(Kind::Comma) && !self.at(Kind::CloseBrace) {
            let item = self.expression()?;
            self.expr_stack.push(item);
        }
        Ok(self.take_exprs(base))
    }

    /// Reads the `;`, which may be left out before `}`.
    pub(super) fn end_statement(&mut self) -> Result<()> {
        if self.eat(Kind::Semicolon) || self.at(Kind::CloseBrace) {
            Ok(())
        } else {
            Err(self.unended())
        }
    }

    /// `"if" "(" test ")" statement {"else if" "(" test ")" statement} ["else" statement]`
    pub(super) fn if_statement(&mut self) -> Result<StmtId> {
        let mut earlier = Vec::new();
        loop {
            let start = self.lexer.token.span.start;
            let (condition, then) = (self.heading(Self::test)?, self.body()?);
            let has_else = self.eat(Kind::Else);
            if self.at(if has_else { Kind::If } else { Kind::ElseIf }) {
                earlier.push((start, condition, then));
                continue;
            }
            let otherwise = if has_else { Some(self.body()?) } else { None };
            let last = self.stmt(
                StmtKind::If {
                    condition,
                    then,
                    otherwise,
                },
                start,
            );
            return Ok(earlier
                .into_iter()
                .rfold(last, |rest, (start, condition, then)| {
                    self.stmt(
                        StmtKind::If {
                            condition,
                            then,
                            otherwise: Some(rest),
                        },
                        start,
                    )
                }));
        }
    }

    /// `do` is a name wherever the tokens after it could go on from one.
    fn do_is_keyword(&mut self) -> bool {
        match self.peek(1).kind {
            Kind::Name
            | Kind::OpenBrace
            | Kind::New
            | Kind::Bang
            | Kind::Tilde
            | Kind::Int
            | Kind::Float
            | Kind::Translate
            | Kind::Function
            | Kind::Integer
            | Kind::Decimal
            | Kind::String => true,
            Kind::PlusPlus | Kind::MinusMinus => self.peek(2).kind.starts_primary(),
            kind => kind.starts_statement(),
        }
    }

    /// `"do" statement "while" "(" test ")" ";"`
    fn do_loop(&mut self) -> Result<StmtKind> {
        self.advance();
        let body = self.body()?;
        if !self.at(Kind::While) {
            return Err(self.unexpected("`while` after the body of `do`"));
        }
        let condition = self.heading(Self::test)?;
        self.end_statement()?;
        Ok(StmtKind::DoWhile { body, condition })
    }

    fn for_loop(&mut self) -> Result<StmtKind> {
        let start = self.bump().span.end;
        match self.for_heading() {
            Ok(ForHeading::Each(variable, collection)) => Ok(StmtKind::ForEach {
                variable,
                collection,
                body: self.body()?,
            }),
            Ok(ForHeading::Counted(init, condition, step)) => Ok(StmtKind::For {
                init,
                condition,
                step,
                body: self.body()?,
            }),
            Err(_) => {
                self.recover_in_heading(start)?;
                self.body().map(|_| StmtKind::Error)
            }
        }
    }

    /// `"(" variable ":" collection ")"` or `"(" [list] ";" [condition] ";" [list [";"]] ")"`
    fn for_heading(&mut self) -> Result<ForHeading> {
        let opening = self.expect(Kind::OpenParen, "(")?;
        let init = self.optional_sequence()?;
        let heading = match self.tree[init] {
            [variable] if self.at(Kind::Colon) => {
                self.advance();
                ForHeading::Each(variable, self.expression()?)
            }
            _ => {
                self.expect(Kind::Semicolon, ";")?;
                let condition = if self.at(Kind::Semicolon) {
                    None
                } else {
                    Some(self.expression()?)
                };
                self.expect(Kind::Semicolon, ";")?;
                let step = self.optional_sequence()?;
                self.eat(Kind::Semicolon);
                ForHeading::Counted(init, condition, step)
            }
        };
        self.close(Kind::CloseParen, opening)?;
        Ok(heading)
    }

    fn optional_sequence(&mut self) -> Result<List<ExprId>> {
        if matches!(self.kind(), Kind::Semicolon | Kind::CloseParen) {
            return Ok(List::EMPTY);
        }
        let first = self.expression()?;
        self.sequence_from(first)
    }

    /// `"switch" "(" selector ")" "{" {label {label} {statement}} "}"`
    fn switch(&mut self) -> Result<StmtKind> {
        let selector = self.heading(Self::expression)?;
        let opening = match self.kind() {
            Kind::Case | Kind::Default => self.assume_opening_brace(),
            _ => self.expect(Kind::OpenBrace, "{")?,
        };
        let mut groups = Vec::new();
        while !self.at(Kind::CloseBrace) && !self.block_is_cut_off(opening) {
            let mut labels = Vec::new();
            while matches!(self.kind(), Kind::Case | Kind::Default) {
                self.recovering(|parser| {
                    parser
                        .case_label()
                        .map(|label| labels.push(label))
                        .map(|()| parser.placeholder())
                });
            }
            let is_misspelt = self.at(Kind::Name)
                && suggest::nearest(self.text(self.lexer.token.span), [&b"case"[..]]).is_some();
            if labels.is_empty()
                && groups.is_empty()
                && !is_misspelt
                && !self.recovery.has_failed_since(opening)
            {
                self.report(messages::expected(
                    "`case` or `default`",
                    self.lexer.token.span,
                    self.text(self.lexer.token.span),
                ));
            }
            let ends_group = |kind| matches!(kind, Kind::Case | Kind::Default | Kind::CloseBrace);
            let body = self.nested(|parser| parser.statements_until(opening, ends_group))?;
            groups.push(CaseGroup {
                labels: self.tree.add_list(&labels),
                body,
            });
        }
        self.end_block(opening);
        Ok(StmtKind::Switch {
            selector,
            groups: self.tree.add_list(&groups),
        })
    }

    pub(super) fn case_label(&mut self) -> Result<CaseLabel> {
        let keyword = self.bump();
        let value = if keyword.kind == Kind::Case {
            Some(self.nested(Self::expression)?)
        } else {
            None
        };
        let span = self.span_from(keyword.span.start);
        self.expect(Kind::Colon, ":")?;
        Ok(CaseLabel { value, span })
    }

    fn labelled(&mut self, label: Identifier) -> Result<StmtKind> {
        let colon = self.bump().span;
        if !matches!(self.kind(), Kind::For | Kind::While | Kind::Switch)
            && self.text(self.lexer.token.span) != b"do"
        {
            return Err(self.fail(messages::label_without_loop(label.span.to(colon))));
        }
        Ok(StmtKind::Labelled {
            label,
            body: self.body()?,
        })
    }

    /// `break` or `continue`, and the label that may follow on its line.
    fn jump_label(&mut self) -> Result<Option<Identifier>> {
        self.advance();
        let label = (self.at(Kind::Name) && !self.starts_line()).then(|| self.bump().identifier());
        self.end_statement()?;
        Ok(label)
    }

    fn return_statement(&mut self) -> Result<StmtKind> {
        self.advance();
        let has_value = !matches!(
            self.kind(),
            Kind::Semicolon | Kind::CloseBrace | Kind::Else | Kind::End
        ) && !self.kind().starts_statement();
        let value = if has_value {
            Some(self.expression()?)
        } else {
            None
        };
        self.end_statement()?;
        Ok(StmtKind::Return(value))
    }
}

enum ForHeading {
    Each(ExprId, ExprId),
    Counted(List<ExprId>, Option<ExprId>, List<ExprId>),
}
