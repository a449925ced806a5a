//! The tokens of GS2.

use super::Symbol;
use bytewright_core::Span;

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    /// An integer's value, or else the number of the token's symbol if it has one.
    pub(super) value: u32,
    pub(super) span: Span,
}

impl Token {
    pub(super) fn symbol(self) -> Symbol {
        Symbol(self.value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
pub(super) enum Kind {
    Name,
    // Keywords. They come right after `Name`, and `Tab` is the last.
    Public, If, Else, ElseIf, For, While, Break, Continue, Return, Function, New, With, Switch, Case,
    Default, Const, Enum, Int, Float, In, Xor, Translate, Space, NewLine, Tab,

    Integer, Decimal, String,
    /// An integer past 31 bits.
    LargeInteger,

    Colon, Question,
    Plus, Minus, Star, Slash, Percent, Caret, At, Ampersand, Bar, ShiftLeft, ShiftRight,
    Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, AndAnd, OrOr, Bang, Tilde, PlusPlus, MinusMinus,
    Assign, PlusAssign, MinusAssign, StarAssign, SlashAssign, PercentAssign, CaretAssign, AtAssign,
    AmpersandAssign, BarAssign, ShiftLeftAssign, ShiftRightAssign,

    /// A character that starts no token, or a quote that opens no literal.
    Stray,
    End,

    // These come last and in this order, so that each group is tested with one comparison.
    Dot, OpenParen, OpenBracket,
    Comma, Semicolon, CloseParen, CloseBracket, OpenBrace, CloseBrace,
}

pub(super) const KEYWORDS_OF_STATEMENTS: [&[u8]; 14] = [
    b"function",
    b"public",
    b"if",
    b"else",
    b"elseif",
    b"for",
    b"while",
    b"return",
    b"continue",
    b"switch",
    b"with",
    b"case",
    b"const",
    b"enum",
];

impl Kind {
    /// The keyword with this spelling, or else `Name`.
    pub(super) fn of_word(word: &[u8]) -> Self {
        match word {
            b"public" => Self::Public,
            b"if" => Self::If,
            b"else" => Self::Else,
            b"elseif" => Self::ElseIf,
            b"for" => Self::For,
            b"while" => Self::While,
            b"break" => Self::Break,
            b"continue" => Self::Continue,
            b"return" => Self::Return,
            b"function" => Self::Function,
            b"new" => Self::New,
            b"with" => Self::With,
            b"switch" => Self::Switch,
            b"case" => Self::Case,
            b"default" => Self::Default,
            b"const" => Self::Const,
            b"enum" => Self::Enum,
            b"int" => Self::Int,
            b"float" => Self::Float,
            b"in" => Self::In,
            b"xor" => Self::Xor,
            b"_" => Self::Translate,
            b"SPC" => Self::Space,
            b"NL" => Self::NewLine,
            b"TAB" => Self::Tab,
            _ => Self::Name,
        }
    }

    /// Whether it is a name or a keyword.
    pub(super) fn is_word(self) -> bool {
        self <= Self::Tab
    }

    /// Whether it is a bracket, a comma or a semicolon.
    #[inline(always)]
    pub(super) fn is_delimiter(self) -> bool {
        self >= Self::OpenParen
    }

    /// Whether it goes on with a chain.
    #[inline(always)]
    pub(super) fn links_chain(self) -> bool {
        matches!(self, Self::Dot | Self::OpenParen | Self::OpenBracket)
    }

    /// Whether it can stand first in a chain, or after a dot.
    pub(super) fn starts_primary(self) -> bool {
        matches!(
            self,
            Self::Name
                | Self::Integer
                | Self::LargeInteger
                | Self::Decimal
                | Self::String
                | Self::OpenParen
        )
    }

    /// Whether the reference's grammar lets it start an expression. Ambiguities are settled by
    /// that narrower set, so that added syntax never changes what an older script means.
    pub(super) fn starts_classic_expression(self) -> bool {
        use Kind::*;
        self.starts_primary()
            || self.is_concatenation()
            || matches!(
                self,
                OpenBrace | Minus | Bang | Tilde | PlusPlus | MinusMinus | Int | Float | Translate
            )
    }

    pub(super) fn is_concatenation(self) -> bool {
        matches!(self, Self::At | Self::Space | Self::NewLine | Self::Tab)
    }

    /// Whether it is a keyword that only a statement, a declaration or a case label starts with.
    pub(super) fn starts_statement(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Public
                | If
                | For
                | While
                | Break
                | Continue
                | Return
                | With
                | Switch
                | Case
                | Default
                | Const
                | Enum
        )
    }
}
