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

static KEYWORDS: [(&[u8], Kind); 25] = [
    (b"function", Kind::Function),
    (b"if", Kind::If),
    (b"return", Kind::Return),
    (b"else", Kind::Else),
    (b"new", Kind::New),
    (b"for", Kind::For),
    (b"public", Kind::Public),
    (b"with", Kind::With),
    (b"break", Kind::Break),
    (b"while", Kind::While),
    (b"case", Kind::Case),
    (b"int", Kind::Int),
    (b"in", Kind::In),
    (b"continue", Kind::Continue),
    (b"switch", Kind::Switch),
    (b"default", Kind::Default),
    (b"elseif", Kind::ElseIf),
    (b"float", Kind::Float),
    (b"const", Kind::Const),
    (b"enum", Kind::Enum),
    (b"xor", Kind::Xor),
    (b"_", Kind::Translate),
    (b"SPC", Kind::Space),
    (b"NL", Kind::NewLine),
    (b"TAB", Kind::Tab),
];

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
        let mut rows = word
            .first()
            .filter(|_| word.len() < 16)
            .map_or(0, |&first| Self::keywords_like(first, word.len()));
        while rows != 0 && KEYWORDS[rows.trailing_zeros() as usize].0 != word {
            rows &= rows - 1;
        }
        KEYWORDS
            .get(rows.trailing_zeros() as usize)
            .map_or(Self::Name, |&(_, kind)| kind)
    }

    /// One bit for each row of the keywords that a short word with this start and length may be.
    #[inline(always)]
    pub(super) fn keywords_like(first: u8, length: usize) -> u32 {
        static ROWS: [[u32; 16]; 64] = {
            let (mut rows, mut row) = ([[0; 16]; 64], 0);
            while row < KEYWORDS.len() {
                rows[KEYWORDS[row].0[0] as usize % 64][KEYWORDS[row].0.len()] |= 1 << row;
                row += 1;
            }
            rows
        };
        ROWS[usize::from(first) % 64][length % 16]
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
