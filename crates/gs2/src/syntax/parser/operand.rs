//! What operators apply to: literals, names, lists, `new`, and the members, indexes and calls after them.

use super::{Parser, Result};
use crate::syntax::lexer::large_integer;
use crate::syntax::token::Kind;
use crate::syntax::{Cast, ExprId, ExprKind, List, PrefixOp, Step, messages};
use bytewright_core::Span;

impl Parser<'_> {
    pub(super) fn operand(&mut self) -> Result<ExprId> {
        match self.kind() {
            Kind::Minus => self.negation(false),
            Kind::Plus => self.prefixed(PrefixOp::Plus),
            Kind::Bang => self.prefixed(PrefixOp::Not),
            Kind::Tilde => self.prefixed(PrefixOp::Complement),
            Kind::PlusPlus => self.prefixed(PrefixOp::Step(Step::Up)),
            Kind::MinusMinus => self.prefixed(PrefixOp::Step(Step::Down)),
            Kind::At | Kind::Space | Kind::NewLine | Kind::Tab => self.prefixed(PrefixOp::Text),
            Kind::Function => self.lambda(),
            kind => {
                let left = if kind == Kind::Name {
                    self.named()?
                } else {
                    self.primary()?
                };
                self.suffixes(left)
            }
        }
    }

    pub(super) fn leaf(&mut self, kind: ExprKind) -> ExprId {
        let leaf = self.tree.add_expr(kind, self.lexer.token.span);
        self.advance();
        leaf
    }

    /// A name, or the call of a text function.
    #[inline(always)]
    fn named(&mut self) -> Result<ExprId> {
        let name = self.lexer.token.symbol();
        if let Some(word) = self.lexer.symbols.gs1_word(name)
            && let Some(call) = self.text_function(word)?
        {
            return Ok(call);
        }
        Ok(self.leaf(ExprKind::Name(name)))
    }

    fn primary(&mut self) -> Result<ExprId> {
        let token = self.lexer.token;
        let kind = match token.kind {
            Kind::Name => return self.named(),
            Kind::Stray if let Some(code) = self.code_as_operand()? => return Ok(code),
            Kind::Integer => return Ok(self.leaf(ExprKind::Integer(token.value.cast_signed()))),
            Kind::Decimal => return Ok(self.leaf(ExprKind::Decimal(token.symbol()))),
            Kind::String => return Ok(self.leaf(ExprKind::String(token.symbol()))),
            Kind::OpenParen => {
                let inner = self.in_parentheses()?;
                self.tree.parenthesize(inner);
                self.tree[inner].span = self.span_from(token.span.start);
                return Ok(inner);
            }
            Kind::LargeInteger => self.large_integer(),
            Kind::OpenBrace => ExprKind::Array(self.list(Kind::CloseBrace)?),
            Kind::Int => self.cast(Cast::Int)?,
            Kind::Float => self.cast(Cast::Float)?,
            Kind::Translate => self.cast(Cast::Translate)?,
            Kind::New => self.creation()?,
            _ => return Err(self.unexpected("an expression")),
        };
        Ok(self.expr(kind, token.span.start))
    }

    /// Every `.member`, `(arguments)` and `[indices]` after `object`.
    #[inline(always)]
    pub(super) fn suffixes(&mut self, mut object: ExprId) -> Result<ExprId> {
        let start = self.tree[object].span.start;
        loop {
            object = match self.kind() {
                Kind::Decimal if self.is_numbered_member(object) => {
                    let digits = Span {
                        start: self.lexer.token.span.start + 1,
                        ..self.lexer.token.span
                    };
                    let name = ExprKind::Name(self.lexer.symbols.intern(self.text(digits)));
                    let member = self.leaf(name);
                    self.expr(ExprKind::Member { object, member }, start)
                }
                kind if !kind.starts_suffix() => return Ok(object),
                Kind::OpenParen => {
                    let arguments = self.list(Kind::CloseParen)?;
                    self.expr(
                        ExprKind::Call {
                            callee: object,
                            arguments,
                        },
                        start,
                    )
                }
                Kind::OpenBracket => {
                    let indices = self.indices()?;
                    self.expr(ExprKind::Index { object, indices }, start)
                }
                _ => {
                    let kind = self.member(object)?;
                    self.expr(kind, start)
                }
            };
        }
    }

    /// Whether the number at hand is the `.1` of `this.1`.
    #[cold]
    fn is_numbered_member(&self, object: ExprId) -> bool {
        let span = self.lexer.token.span;
        span.start == self.lexer.previous_end
            && self.text(span)[0] == b'.'
            && matches!(
                self.tree[object].kind,
                ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Index { .. }
            )
    }

    fn member(&mut self, object: ExprId) -> Result<ExprKind> {
        self.advance();
        if self.at(Kind::Name) {
            return Ok(ExprKind::Member {
                object,
                member: self.leaf(ExprKind::Name(self.lexer.token.symbol())),
            });
        } else if self.kind().starts_primary() {
            return Ok(ExprKind::Member {
                object,
                member: self.primary()?,
            });
        }
        let with_dot = self.text(self.span_from(self.tree[object].span.start));
        if with_dot[..with_dot.len() - 1]
            .iter()
            .all(u8::is_ascii_digit)
        {
            // `5.` is a number, but only because no member follows.
            return Ok(ExprKind::Decimal(self.lexer.symbols.intern(with_dot)));
        }
        if !self.kind().is_word() || self.starts_line() {
            return Err(self.unexpected("a member name after `.`"));
        }
        Ok(ExprKind::Member {
            object,
            member: self.leaf(ExprKind::Name(self.lexer.token.symbol())),
        })
    }

    fn indices(&mut self) -> Result<List<ExprId>> {
        let start = self.lexer.token.span.start;
        let indices = self.list(Kind::CloseBracket)?;
        if indices.is_empty() {
            let closer = Span {
                start: self.lexer.previous_end.max(start + 1) - 1,
                end: self.lexer.previous_end,
            };
            return Err(self.fail(messages::expected("an index", closer, self.text(closer))));
        }
        Ok(indices)
    }

    /// The bracket at hand, expressions with commas between them and perhaps after, and `closer`.
    pub(super) fn list(&mut self, closer: Kind) -> Result<List<ExprId>> {
        let opening = self.bump().span;
        if self.eat(closer) {
            return Ok(List::EMPTY);
        }
        let base = self.expr_stack.len();
        self.nested(|parser| {
            loop {
                if matches!(parser.kind(), Kind::Semicolon | Kind::End) {
                    return Err(parser.unclosed(opening, true));
                }
                let item = parser.expression()?;
                parser.expr_stack.push(item);
                if !parser.eat(Kind::Comma)
                    && !parser.at(closer)
                    && !parser.eat_semicolon_as_comma(closer)
                {
                    return Err(parser.unclosed(opening, true));
                }
                if parser.eat(closer) {
                    return Ok(parser.take_exprs(base));
                }
            }
        })
    }

    fn in_parentheses(&mut self) -> Result<ExprId> {
        let opening = self.expect(Kind::OpenParen, "(")?;
        let inner = self.nested(Self::expression)?;
        self.close(Kind::CloseParen, opening)?;
        Ok(inner)
    }

    fn cast(&mut self, cast: Cast) -> Result<ExprKind> {
        self.advance();
        Ok(ExprKind::Cast {
            cast,
            operand: self.in_parentheses()?,
        })
    }

    fn large_integer(&mut self) -> ExprKind {
        let span = self.bump().span;
        self.tree.has_large_integer = true;
        match large_integer(self.text(span)) {
            Some((digits, wrapped)) => ExprKind::LargeInteger {
                digits: self.lexer.symbols.intern(digits.as_bytes()),
                wrapped,
            },
            None => {
                self.report(messages::number_too_large(span));
                ExprKind::Error
            }
        }
    }

    /// `new Class(arguments)`, `new (class)(arguments)` or `new [size][size]`.
    fn creation(&mut self) -> Result<ExprKind> {
        self.advance();
        let class = match self.kind() {
            Kind::Name => self.leaf(ExprKind::Name(self.lexer.token.symbol())),
            Kind::OpenParen => self.primary()?,
            Kind::OpenBracket => return self.array_sizes(),
            _ => return Err(self.unexpected("a class name or `[` after `new`")),
        };
        if !self.at(Kind::OpenParen) {
            return Err(self.missing("()"));
        }
        let arguments = self.list(Kind::CloseParen)?;
        Ok(ExprKind::NewObject { class, arguments })
    }

    fn array_sizes(&mut self) -> Result<ExprKind> {
        let base = self.expr_stack.len();
        while self.at(Kind::OpenBracket) {
            let opening = self.bump().span;
            let size = self.nested(Self::expression)?;
            self.expr_stack.push(size);
            self.close(Kind::CloseBracket, opening)?;
        }
        Ok(ExprKind::NewArray(self.take_exprs(base)))
    }
}
