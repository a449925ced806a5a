//! The reference negates a decimal by changing its text, which all equal literals share, and cuts
//! integers to 32 bits.

use super::Writer;
use crate::analysis::Literal;
use crate::bytecode::Op;
use crate::defect::Defect;
use crate::syntax::{ExprId, Symbol};
use bytewright_core::Span;

impl Writer<'_, '_> {
    pub(super) fn literal_with_spread_signs(&mut self, literal: Literal, span: Span) {
        match literal {
            Literal::Large { low_bits, .. } => {
                self.note(Defect::WrapIntegers, span);
                self.code.integer(Op::NUMBER, low_bits);
            }
            Literal::Decimal { text, is_negated } if self.has_room() => {
                let signs = self.signs_of(text, span) + usize::from(is_negated);
                if is_negated {
                    self.target.negations.insert(text, signs);
                }
                self.code.number_text(signs, self.symbols.text(text));
            }
            Literal::String(text)
                if self.target.negations.contains_key(&text) && self.has_room() =>
            {
                let signs = vec![b'-'; self.signs_of(text, span)];
                self.text_op(Op::STRING, &[&signs, self.symbols.text(text)].concat());
            }
            _ => self.plain_literal(literal),
        }
    }

    /// The signs that earlier negations have given a text.
    fn signs_of(&mut self, text: Symbol, span: Span) -> usize {
        let signs = self.target.negations.get(&text).copied().unwrap_or(0);
        if signs > 0 {
            self.note(Defect::NegationSpreads, span);
        }
        signs
    }

    /// Writes a constant, which loses its sign if it is a decimal.
    pub(super) fn unsigned_constant(&mut self, id: ExprId) {
        let Some(constant) = self.facts.constant(id) else {
            return;
        };
        match constant.value {
            Literal::Decimal {
                text,
                is_negated: true,
            } => {
                self.note(Defect::ConstantLosesSign, constant.span);
                self.literal_with_spread_signs(
                    Literal::Decimal {
                        text,
                        is_negated: false,
                    },
                    self.tree[id].span,
                );
            }
            _ => self.constant(id),
        }
    }
}
