//! Functions, constants and enums.

use super::{Parser, Result};
use crate::syntax::token::Kind;
use crate::syntax::{
    EnumMember, ExprId, ExprKind, Function, FunctionId, FunctionName, List, StmtId, StmtKind,
};
use bytewright_core::Span;

impl Parser<'_> {
    pub(super) fn top_level_item(&mut self) -> StmtId {
        self.recovery.item_start = self.tree.stmts().len();
        if !self.at_named_function() {
            return self.statement();
        }
        (self.recovery.unsearched, self.recovery.expects_stray_brace) =
            (self.recovery.item_start, false);
        self.recovering(Self::named_function)
    }

    /// Whether a named function starts here, as opposed to an anonymous one.
    pub(super) fn at_named_function(&mut self) -> bool {
        self.at(Kind::Public) || (self.at(Kind::Function) && self.peek(1).kind != Kind::OpenParen)
    }

    /// `{"public"} "function" name ["." name] "(" [list] ")" [statement]`
    pub(super) fn named_function(&mut self) -> Result<StmtId> {
        let start = self.lexer.token.span.start;
        let public = self.at(Kind::Public);
        while self.eat(Kind::Public) {}
        self.expect(Kind::Function, "function")?;
        let mut name = self.name("the function's name")?;
        let mut object = None;
        if self.eat(Kind::Dot) {
            object = Some(std::mem::replace(
                &mut name,
                self.name("the function's name")?,
            ));
        }
        let function = self.function(
            start,
            Some(FunctionName::Declared {
                public,
                object,
                name,
            }),
        )?;
        Ok(self.stmt(StmtKind::Function(function), start))
    }

    /// `"function" "(" [list] ")" statement`
    pub(super) fn lambda(&mut self) -> Result<ExprId> {
        if self.at_named_function() {
            return Err(self.unexpected("an expression"));
        }
        let start = self.bump().span.start;
        let function = self.function(start, None)?;
        Ok(self.expr(ExprKind::Lambda(function), start))
    }

    fn function(&mut self, start: u32, name: Option<FunctionName>) -> Result<FunctionId> {
        let is_item = name.is_none()
            && matches!(
                self.lexer.text[..start as usize].trim_ascii_end(),
                [.., b'{' | b'(' | b'[' | b',']
            );
        let parameters = self.parameters()?;
        let heading = self.span_from(start);
        let open_ranges = std::mem::take(&mut self.open_ranges);
        let body = match name {
            None => self.nested(|parser| Ok(parser.lambda_body(is_item))),
            Some(_)
                if matches!(self.kind(), Kind::End | Kind::Const | Kind::Enum)
                    || self.at_named_function() =>
            {
                Ok(self.tree.add_stmt(StmtKind::Empty, Span::gap(heading.end)))
            }
            Some(_) if self.at(Kind::OpenBrace) => self.body(),
            Some(_) => self.nested(|parser| Ok(parser.statement())),
        };
        self.open_ranges = open_ranges;
        let name = name.unwrap_or_else(|| {
            self.lambdas += 1;
            FunctionName::Anonymous(self.lambdas - 1)
        });
        Ok(self.tree.add_function(Function {
            name,
            parameters,
            body: body?,
            heading,
        }))
    }

    fn parameters(&mut self) -> Result<List<ExprId>> {
        let start = self.lexer.token.span.start;
        let parameters = if self.at(Kind::OpenParen) {
            self.list(Kind::CloseParen)
        } else {
            Err(self.missing("()"))
        };
        parameters.or_else(|_| {
            self.blame_open_parameters(start);
            self.recover_in_heading(start).map(|()| List::EMPTY)
        })
    }

    /// `"const" name "=" value ";"`. The analysis checks that the value is constant.
    pub(super) fn constant(&mut self) -> Result<StmtId> {
        let start = self.bump().span.start;
        let name = self.name("the constant's name")?;
        self.expect(Kind::Assign, "=")?;
        let value = self.expression()?;
        self.end_statement()?;
        Ok(self.declare(StmtKind::Const { name, value }, start))
    }

    /// `"enum" [name] "{" name ["=" value] {"," name ["=" value]} [","] "}"`
    pub(super) fn enumeration(&mut self) -> Result<StmtId> {
        let start = self.bump().span.start;
        let name = if self.at(Kind::OpenBrace) {
            None
        } else {
            Some(self.name("the enum's name or `{`")?)
        };
        let opening = self.expect(Kind::OpenBrace, "{")?;
        let mut members = Vec::new();
        while !self.eat(Kind::CloseBrace) {
            let name = self.name("the name of a member")?;
            let value = if self.eat(Kind::Assign) {
                Some(self.nested(Self::expression)?)
            } else {
                None
            };
            members.push(EnumMember { name, value });
            if !self.eat(Kind::Comma) && !self.at(Kind::CloseBrace) {
                return Err(self.unclosed(opening, true));
            }
        }
        let members = self.tree.add_list(&members);
        Ok(self.declare(StmtKind::Enum { name, members }, start))
    }

    fn declare(&mut self, kind: StmtKind, start: u32) -> StmtId {
        let declaration = self.stmt(kind, start);
        self.tree.declarations.push(declaration);
        declaration
    }
}
