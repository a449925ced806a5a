//! The operators and their precedence, which parser and printer share.

use super::token::Kind;

/// How tightly an operator binds, loosest first. The order is not C's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Assignment,
    Ternary,
    Or,
    And,
    Bits,
    Concatenation,
    Less,
    Greater,
    Equality,
    Sum,
    Product,
    Postfix,
    /// `.member`, `(arguments)` and `[indices]`.
    Suffix,
}

impl Level {
    pub(crate) fn tighter(self) -> Self {
        use Level::*;
        static NEXT: [Level; 13] = [
            Ternary,
            Or,
            And,
            Bits,
            Concatenation,
            Less,
            Greater,
            Equality,
            Sum,
            Product,
            Postfix,
            Suffix,
            Suffix,
        ];
        NEXT[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(crate) enum BinaryOp {
    Add, Subtract, Multiply, Divide, Modulo, Power,
    BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight,
    Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, In,
    Join, JoinSpace, JoinLine, JoinTab,
}

impl BinaryOp {
    /// One operator for each opcode.
    #[rustfmt::skip]
    pub(crate) const PLAIN: [Self; 19] = [
        Self::Add, Self::Subtract, Self::Multiply, Self::Divide, Self::Modulo, Self::Power,
        Self::BitAnd, Self::BitOr, Self::BitXor, Self::ShiftLeft, Self::ShiftRight,
        Self::Less, Self::LessEqual, Self::Greater, Self::GreaterEqual, Self::Equal, Self::NotEqual, Self::In, Self::Join,
    ];

    pub(crate) const fn level(self) -> Level {
        use BinaryOp::*;
        match self {
            BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight => Level::Bits,
            Join | JoinSpace | JoinLine | JoinTab => Level::Concatenation,
            Less | LessEqual => Level::Less,
            Greater | GreaterEqual => Level::Greater,
            Equal | NotEqual | In => Level::Equality,
            Add | Subtract => Level::Sum,
            Multiply | Divide | Modulo | Power => Level::Product,
        }
    }

    /// How tightly someone who knows C expects it to bind: `@` like `+`, and `^` as a power.
    pub(crate) fn expected_rank(self) -> u8 {
        use BinaryOp::*;
        match self {
            BitOr => 0,
            BitXor => 1,
            BitAnd => 2,
            Equal | NotEqual | In => 3,
            Less | LessEqual | Greater | GreaterEqual => 4,
            ShiftLeft | ShiftRight => 5,
            Join | JoinSpace | JoinLine | JoinTab => 6,
            Add | Subtract => 7,
            Multiply | Divide | Modulo => 8,
            Power => 9,
        }
    }

    pub(crate) fn spelling(self) -> &'static str {
        [
            "+", "-", "*", "/", "%", "^", "&", "|", "xor", "<<", ">>", "<", "<=", ">", ">=", "==",
            "!=", "in", "@", "SPC", "NL", "TAB",
        ][self as usize]
    }

    /// The text that a concatenation puts between its operands.
    pub(crate) fn separator(self) -> Option<&'static [u8]> {
        match self {
            Self::JoinSpace => Some(b" "),
            Self::JoinLine => Some(b"\n"),
            Self::JoinTab => Some(b"\t"),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LogicalOp {
    And,
    Or,
}

impl LogicalOp {
    pub(crate) const fn level(self) -> Level {
        match self {
            Self::And => Level::And,
            Self::Or => Level::Or,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Up,
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PrefixOp {
    Negate,
    Plus,
    Not,
    Complement,
    /// `@`, which makes a string.
    Text,
    Step(Step),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cast {
    Int,
    Float,
    /// `_(text)`.
    Translate,
}

/// Which ends a range leaves out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RangeMode {
    pub(crate) excludes_low: bool,
    pub(crate) excludes_high: bool,
}

/// What a token does after an operand.
#[derive(Clone, Copy, Debug)]
pub(super) enum Infix {
    Binary(BinaryOp),
    Logical(LogicalOp),
    Assign(Option<BinaryOp>),
    Ternary,
    Postfix(Step),
}

impl Kind {
    /// How tightly this token binds after an operand, in the reference's grammar.
    pub(crate) fn level(self) -> Option<Level> {
        self.infix().map(|(_, level)| level)
    }

    /// What this token does after an operand, and how tightly it binds there.
    pub(super) fn infix(self) -> Option<(Infix, Level)> {
        const fn binary(op: BinaryOp) -> (Infix, Level) {
            (Infix::Binary(op), op.level())
        }
        const fn compound(op: BinaryOp) -> (Infix, Level) {
            (Infix::Assign(Some(op)), Level::Assignment)
        }
        static TABLE: [Option<(Infix, Level)>; Kind::CloseBrace as usize + 1] = {
            let rows = [
                (Kind::Plus, binary(BinaryOp::Add)),
                (Kind::Minus, binary(BinaryOp::Subtract)),
                (Kind::Star, binary(BinaryOp::Multiply)),
                (Kind::Slash, binary(BinaryOp::Divide)),
                (Kind::Percent, binary(BinaryOp::Modulo)),
                (Kind::Caret, binary(BinaryOp::Power)),
                (Kind::Ampersand, binary(BinaryOp::BitAnd)),
                (Kind::Bar, binary(BinaryOp::BitOr)),
                (Kind::Xor, binary(BinaryOp::BitXor)),
                (Kind::ShiftLeft, binary(BinaryOp::ShiftLeft)),
                (Kind::ShiftRight, binary(BinaryOp::ShiftRight)),
                (Kind::Less, binary(BinaryOp::Less)),
                (Kind::LessEqual, binary(BinaryOp::LessEqual)),
                (Kind::Greater, binary(BinaryOp::Greater)),
                (Kind::GreaterEqual, binary(BinaryOp::GreaterEqual)),
                (Kind::Equal, binary(BinaryOp::Equal)),
                (Kind::NotEqual, binary(BinaryOp::NotEqual)),
                (Kind::In, binary(BinaryOp::In)),
                (Kind::At, binary(BinaryOp::Join)),
                (Kind::Space, binary(BinaryOp::JoinSpace)),
                (Kind::NewLine, binary(BinaryOp::JoinLine)),
                (Kind::Tab, binary(BinaryOp::JoinTab)),
                (
                    Kind::AndAnd,
                    (Infix::Logical(LogicalOp::And), LogicalOp::And.level()),
                ),
                (
                    Kind::OrOr,
                    (Infix::Logical(LogicalOp::Or), LogicalOp::Or.level()),
                ),
                (Kind::Question, (Infix::Ternary, Level::Ternary)),
                (Kind::PlusPlus, (Infix::Postfix(Step::Up), Level::Postfix)),
                (
                    Kind::MinusMinus,
                    (Infix::Postfix(Step::Down), Level::Postfix),
                ),
                (Kind::Assign, (Infix::Assign(None), Level::Assignment)),
                (Kind::PlusAssign, compound(BinaryOp::Add)),
                (Kind::MinusAssign, compound(BinaryOp::Subtract)),
                (Kind::StarAssign, compound(BinaryOp::Multiply)),
                (Kind::SlashAssign, compound(BinaryOp::Divide)),
                (Kind::PercentAssign, compound(BinaryOp::Modulo)),
                (Kind::CaretAssign, compound(BinaryOp::Power)),
                (Kind::AtAssign, compound(BinaryOp::Join)),
                (Kind::AmpersandAssign, compound(BinaryOp::BitAnd)),
                (Kind::BarAssign, compound(BinaryOp::BitOr)),
                (Kind::ShiftLeftAssign, compound(BinaryOp::ShiftLeft)),
                (Kind::ShiftRightAssign, compound(BinaryOp::ShiftRight)),
            ];
            let (mut table, mut row) = ([None; Kind::CloseBrace as usize + 1], 0);
            while row < rows.len() {
                table[rows[row].0 as usize] = Some(rows[row].1);
                row += 1;
            }
            table
        };
        TABLE[self as usize]
    }
}
