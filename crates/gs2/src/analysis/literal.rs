//! The values that one instruction can push.

use super::Keyword;
use crate::syntax::{ExprId, ExprKind, PrefixOp, Symbol, Symbols, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Literal {
    Integer(i32),
    /// An integer past 32 bits, with the low bits of its signed value.
    Large {
        digits: Symbol,
        is_negated: bool,
        low_bits: i32,
    },
    /// Bytecode keeps the spelling of a number with a point.
    Decimal {
        text: Symbol,
        is_negated: bool,
    },
    String(Symbol),
    /// `true`, `false`, `null` or `pi`.
    Keyword(Keyword),
}

impl Literal {
    /// The value of a number as written, or of a minus sign before one.
    pub(crate) fn of_number(tree: &Tree, symbols: &Symbols, mut id: ExprId) -> Option<Self> {
        let mut is_negated = false;
        if let ExprKind::Prefix {
            op: PrefixOp::Negate,
            operand,
        } = tree[id].kind
        {
            (id, is_negated) = (operand, true);
            while let ExprKind::Prefix {
                op: PrefixOp::Plus,
                operand,
            } = tree[id].kind
            {
                id = operand;
            }
        }
        let signed = |value: i32| {
            if is_negated {
                value.wrapping_neg()
            } else {
                value
            }
        };
        Some(match tree[id].kind {
            ExprKind::Integer(value) => Self::Integer(signed(value)),
            ExprKind::LargeInteger { digits, .. }
                if is_negated && symbols.text(digits) == b"2147483648" =>
            {
                Self::Integer(i32::MIN)
            }
            ExprKind::LargeInteger { digits, wrapped } => Self::Large {
                digits,
                is_negated,
                low_bits: signed(wrapped),
            },
            ExprKind::Decimal(text) => Self::Decimal { text, is_negated },
            _ => return None,
        })
    }

    /// The literal for a finite number that was worked out.
    pub(super) fn computed(value: f64, symbols: &mut Symbols) -> Self {
        if value.fract() != 0.0 {
            let text = symbols.intern(value.to_string().as_bytes());
            Self::Decimal {
                text,
                is_negated: false,
            }
        } else if f64::from(value as i32) == value {
            Self::Integer(value as i32)
        } else {
            Self::Large {
                digits: symbols.intern(value.abs().to_string().as_bytes()),
                is_negated: value < 0.0,
                low_bits: value as i64 as i32,
            }
        }
    }

    /// Its value, unless it is a string.
    pub(crate) fn number(self, symbols: &Symbols) -> Option<f64> {
        Some(match self {
            Self::Integer(value) => value.into(),
            Self::Large {
                digits: text,
                is_negated,
                ..
            }
            | Self::Decimal { text, is_negated } => {
                let value: f64 = str::from_utf8(symbols.text(text)).ok()?.parse().ok()?;
                if is_negated { -value } else { value }
            }
            Self::Keyword(Keyword::True) => 1.0,
            Self::Keyword(Keyword::Pi) => std::f64::consts::PI,
            Self::Keyword(_) => 0.0,
            Self::String(_) => return None,
        })
    }
}
