//! What operators apply to: literals, names, lists, `new`, and chains of members, indexes and calls.

use super::{Parser, Result};
use crate::syntax::lexer::large_integer;
use crate::syntax::token::Kind;
use crate::syntax::{Calls, Cast, ExprId, ExprKind, List, PrefixOp, Step, messages};
use bytewright_core::Span;

impl Parser<'_> {
    #[inline(never)]
    pub(super) fn operand(&mut self) -> Result<ExprId> {
        let start = self.token.span.start;
        let mut left = match self.kind() {
            Kind::Name => self.leaf(ExprKind::Name(self.token.symbol())),
            Kind::Integer => self.leaf(ExprKind::Integer(self.token.value.cast_signed())),
            Kind::String => self.leaf(ExprKind::String(self.token.symbol())),
            Kind::Minus => return self.negation(false),
            Kind::Plus => return self.prefixed(PrefixOp::Plus),
            Kind::Bang => return self.prefixed(PrefixOp::Not),
            Kind::Tilde => return self.prefixed(PrefixOp::Complement),
            Kind::PlusPlus => return self.prefixed(PrefixOp::Step(Step::Up)),
            Kind::MinusMinus => return self.prefixed(PrefixOp::Step(Step::Down)),
            Kind::At | Kind::Space | Kind::NewLine | Kind::Tab => {
                return self.prefixed(PrefixOp::Text);
            }
            Kind::Function => return self.lambda(),
            _ => self.primary()?,
        };
        while matches!(self.kind(), Kind::Dot | Kind::OpenParen | Kind::OpenBracket) {
            left = self.chain_link(left, start)?;
        }
        Ok(left)
    }

    #[inline(always)]
    fn leaf(&mut self, kind: ExprKind) -> ExprId {
        let leaf = self.tree.add_expr(kind, self.token.span);
        self.advance();
        leaf
    }

    #[inline(never)]
    fn primary(&mut self) -> Result<ExprId> {
        let token = self.token;
        let kind = match token.kind {
            Kind::Integer => return Ok(self.leaf(ExprKind::Integer(token.value.cast_signed()))),
            Kind::Decimal => return Ok(self.leaf(ExprKind::Decimal(token.symbol()))),
            Kind::String => return Ok(self.leaf(ExprKind::String(token.symbol()))),
            Kind::OpenParen => {
                let inner = self.in_parentheses()?;
                self.tree[inner].parenthesized = true;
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

    /// `.member`, `(arguments)` or `[indices]` after `object`.
    #[inline(always)]
    pub(super) fn chain_link(&mut self, object: ExprId, start: u32) -> Result<ExprId> {
        let kind = match self.kind() {
            Kind::Dot => {
                self.advance();
                if self.at(Kind::Name) {
                    ExprKind::Member {
                        object,
                        member: self.leaf(ExprKind::Name(self.token.symbol())),
                    }
                } else {
                    self.unusual_member(object)?
                }
            }
            Kind::OpenParen => {
                self.calls = Calls::Call;
                ExprKind::Call {
                    callee: object,
                    arguments: self.list(Kind::CloseParen)?,
                }
            }
            _ => ExprKind::Index {
                object,
                indices: self.indices()?,
            },
        };
        Ok(self.expr(kind, start))
    }

    #[inline(never)]
    fn unusual_member(&mut self, object: ExprId) -> Result<ExprKind> {
        if self.kind().starts_primary() {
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
            member: self.leaf(ExprKind::Name(self.token.symbol())),
        })
    }

    fn indices(&mut self) -> Result<List<ExprId>> {
        let start = self.token.span.start;
        let indices = self.list(Kind::CloseBracket)?;
        if indices.is_empty() {
            let closer = Span {
                start: self.previous_end.max(start + 1) - 1,
                end: self.previous_end,
            };
            return Err(self.fail(messages::expected("an index", closer, self.text(closer))));
        }
        Ok(indices)
    }

    /// The bracket at hand, expressions with commas between them and perhaps after, and `closer`.
    #[inline(never)]
    pub(super) fn list(&mut self, closer: Kind) -> Result<List<ExprId>> {
        let opening = self.bump().span;
        let base = self.expr_stack.len();
        self.nested(|parser| {
            while !parser.eat(closer) {
                if matches!(parser.token.kind, Kind::Semicolon | Kind::End) {
                    return parser.unclosed(opening, true);
                }
                let item = parser.expression()?;
                parser.expr_stack.push(item);
                if !parser.eat(Kind::Comma) && !parser.at(closer) {
                    return parser.unclosed(opening, true);
                }
            }
            Ok(())
        })?;
        Ok(self.take_exprs(base))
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

    #[cold]
    fn large_integer(&mut self) -> ExprKind {
        let span = self.bump().span;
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
            Kind::Name => self.leaf(ExprKind::Name(self.token.symbol())),
            Kind::OpenParen => self.primary()?,
            Kind::OpenBracket => return self.array_sizes(),
            _ => return Err(self.unexpected("a class name or `[` after `new`")),
        };
        if !self.at(Kind::OpenParen) {
            return Err(self.missing("()"));
        }
        let earlier = self.calls;
        let arguments = self.list(Kind::CloseParen)?;
        // Without a block, several arguments are an error or else are dropped, calls and all.
        if arguments.len() > 1 && !self.at(Kind::OpenBrace) {
            self.calls = earlier;
        }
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
