//! Numbers and strings.

use super::generator::Generator;
use super::types::Type;
use crate::bytecode::Op;
use crate::quirk::Quirk;
use crate::syntax::{ExprId, ExprKind, PrefixOp, Symbol, Symbols};
use bytewright_core::Span;

/// A value that one instruction pushes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Literal {
    Integer(i32),
    /// A number as text.
    Decimal(Symbol),
    NegatedDecimal(Symbol),
    String(Symbol),
    Keyword(Op),
}

impl Literal {
    pub(super) fn whole_value(self, symbols: &Symbols) -> Option<i64> {
        let parse = |text| str::from_utf8(symbols.text(text)).ok()?.parse::<i64>().ok();
        match self {
            Self::Integer(value) => Some(value.into()),
            Self::Decimal(text) => parse(text),
            Self::NegatedDecimal(text) => parse(text).map(|value| -value),
            Self::String(_) | Self::Keyword(_) => None,
        }
    }
}

impl Generator<'_> {
    /// The value of `id`, negated if asked, if it is a number literal.
    pub(super) fn number_literal(&mut self, id: ExprId, negate: bool) -> Option<Literal> {
        let expr = self.tree[id];
        let integer =
            |value: i32| Literal::Integer(if negate { value.wrapping_neg() } else { value });
        Some(match expr.kind {
            ExprKind::Integer(value) => integer(value),
            ExprKind::Prefix {
                op: PrefixOp::Plus,
                operand,
            } => return self.number_literal(operand, negate),
            ExprKind::LargeInteger { digits, wrapped } => {
                let fits = negate && self.symbols.text(digits) == b"2147483648";
                if fits || self.quirks.apply(Quirk::WrapIntegers, expr.span) {
                    integer(wrapped)
                } else if negate {
                    Literal::NegatedDecimal(digits)
                } else {
                    Literal::Decimal(digits)
                }
            }
            ExprKind::Decimal(text) if negate => Literal::NegatedDecimal(text),
            ExprKind::Decimal(text) => Literal::Decimal(text),
            _ => return None,
        })
    }

    pub(super) fn whole_literal(&mut self, value: i64, span: Span) -> Literal {
        if i32::try_from(value).is_ok() || self.quirks.apply(Quirk::WrapIntegers, span) {
            return Literal::Integer(value as i32);
        }
        Literal::Decimal(self.intern(itoa::Buffer::new().format(value).as_bytes()))
    }

    #[inline]
    pub(super) fn literal(&mut self, literal: Literal, span: Span) -> Type {
        match literal {
            Literal::Integer(value) => {
                self.code.integer(Op::NUMBER, value);
                return Type::Integer;
            }
            Literal::String(text) => return self.string_literal(text, span),
            Literal::Decimal(text) => {
                let text = self.with_spread_signs(text, 0, span);
                self.code.number_text(self.symbols.text(text));
            }
            Literal::NegatedDecimal(text) => {
                let text = if self.quirks.has(Quirk::NegationSpreads) {
                    *self.reference.negations.entry(text).or_default() += 1;
                    self.names[text.index()].is_special = true;
                    self.with_spread_signs(text, 1, span)
                } else {
                    self.with_signs(text, 1)
                };
                self.code.number_text(self.symbols.text(text));
            }
            Literal::Keyword(op) => self.code.op(op),
        }
        Type::Number
    }

    fn string_literal(&mut self, text: Symbol, span: Span) -> Type {
        let text = self.with_spread_signs(text, 0, span);
        self.symbol_op(Op::STRING, text);
        Type::String
    }

    /// The reference negates a literal by changing its text, which all equal literals share.
    #[inline(always)]
    fn with_spread_signs(&mut self, text: Symbol, own_signs: usize, span: Span) -> Symbol {
        if !self.names[text.index()].is_special {
            return text;
        }
        let signs = self.reference.negations.get(&text).copied().unwrap_or(0);
        if signs > own_signs {
            self.quirks.note(Quirk::NegationSpreads, span);
        }
        self.with_signs(text, signs)
    }

    #[inline(never)]
    fn with_signs(&mut self, text: Symbol, signs: usize) -> Symbol {
        if self.is_too_large() {
            return text;
        }
        let mut signed = vec![b'-'; signs];
        signed.extend_from_slice(self.symbols.text(text));
        self.intern(&signed)
    }
}
