//! The tokens of GS2.

use super::{Identifier, Symbol};
use crate::word_index::{WordIndex, index_of};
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

    pub(super) fn identifier(self) -> Identifier {
        Identifier {
            symbol: self.symbol(),
            span: self.span,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
pub(crate) enum Kind {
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

    Dot, OpenParen, OpenBracket,
    Comma, Semicolon, CloseParen, CloseBracket, OpenBrace, CloseBrace,
}

static KEYWORDS: [(&str, Kind); 25] = [
    ("function", Kind::Function),
    ("if", Kind::If),
    ("return", Kind::Return),
    ("else", Kind::Else),
    ("new", Kind::New),
    ("for", Kind::For),
    ("public", Kind::Public),
    ("with", Kind::With),
    ("break", Kind::Break),
    ("while", Kind::While),
    ("case", Kind::Case),
    ("int", Kind::Int),
    ("in", Kind::In),
    ("continue", Kind::Continue),
    ("switch", Kind::Switch),
    ("default", Kind::Default),
    ("elseif", Kind::ElseIf),
    ("float", Kind::Float),
    ("const", Kind::Const),
    ("enum", Kind::Enum),
    ("xor", Kind::Xor),
    ("_", Kind::Translate),
    ("SPC", Kind::Space),
    ("NL", Kind::NewLine),
    ("TAB", Kind::Tab),
];

pub(crate) fn keywords() -> impl Iterator<Item = &'static [u8]> {
    KEYWORDS.iter().map(|(word, _)| word.as_bytes())
}

pub(super) const KEYWORDS_OF_STATEMENTS: [&[u8]; 15] = [
    b"new",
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
        static INDEX: WordIndex<512> = index_of!(KEYWORDS, 0);
        INDEX
            .find(word, |row| KEYWORDS[row].0)
            .map_or(Self::Name, |row| KEYWORDS[row].1)
    }

    /// Whether it is a name or a keyword.
    pub(crate) fn is_word(self) -> bool {
        self <= Self::Tab
    }

    /// Whether it starts a `.member`, `(arguments)` or `[indices]`.
    pub(super) fn starts_suffix(self) -> bool {
        matches!(self, Self::Dot | Self::OpenParen | Self::OpenBracket)
    }

    /// Whether it is a name, a literal or a `(`, which can stand after a dot.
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

    pub(crate) fn is_concatenation(self) -> bool {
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
