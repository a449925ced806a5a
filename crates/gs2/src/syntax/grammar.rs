//! Where the two old compilers read one text differently: how operators group, and whether the
//! arguments of a function such as `strlen` are text.

use super::operator::Infix;
use super::{BinaryOp, Level, PrefixOp};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Grammar {
    #[default]
    Reference,
    Official,
}

/// How tightly an operator binds in one grammar. Higher is tighter.
pub(super) type Rank = u8;

/// Leaves room between two levels for the ranks that only the official grammar has.
const RANKS_PER_LEVEL: Rank = 4;

impl Level {
    /// Its rank in the reference's grammar. Only some binary operators have another in the official one.
    pub(super) const fn rank(self) -> Rank {
        self as Rank * RANKS_PER_LEVEL
    }
}

impl Grammar {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::Reference => Self::Official,
            Self::Official => Self::Reference,
        }
    }

    fn rank(self, op: BinaryOp) -> Rank {
        let (above_bits, product) = (Level::Bits.rank() + 1, Level::Product.rank());
        match (self, op, op.level()) {
            (Self::Official, BinaryOp::In, _) => above_bits + 2,
            (Self::Official, _, Level::Equality) => above_bits,
            (Self::Official, _, Level::Less | Level::Greater) => above_bits + 1,
            (Self::Official, BinaryOp::Modulo, _) => product + 1,
            (Self::Official, BinaryOp::Power, _) => product + 2,
            (_, _, level) => level.rank(),
        }
    }

    pub(super) fn infix_rank(self, infix: Infix, level: Level) -> Rank {
        match infix {
            Infix::Binary(op) => self.rank(op),
            _ => level.rank(),
        }
    }

    /// The loosest level that a prefix operator's operand can hold without parentheses.
    pub(crate) fn operand_level(self, op: PrefixOp) -> Level {
        match (self, op) {
            (Self::Reference, PrefixOp::Text) => Level::Less,
            (Self::Reference, PrefixOp::Negate) => Level::Product,
            (Self::Official, PrefixOp::Text) => Level::Sum,
            _ => Level::Postfix,
        }
    }

    /// Whether `inner` needs parentheses to be the left or the right operand of `outer`.
    pub(crate) fn splits(self, inner: BinaryOp, outer: BinaryOp, is_right: bool) -> bool {
        self.rank(inner) < self.rank(outer) + Rank::from(is_right)
    }
}
