//! Operators, of which the longest that fits is taken.

use super::Lexer;
use crate::syntax::token::Kind;

impl Lexer<'_> {
    #[inline(never)]
    pub(super) fn operator(&mut self, start: usize) {
        let (kind, length) = match (self.byte(start), self.byte(start + 1)) {
            (b'=', b'=') => (Kind::Equal, 2),
            (b'=', b'<') | (b'<', b'=') => (Kind::LessEqual, 2),
            (b'=', b'>') | (b'>', b'=') => (Kind::GreaterEqual, 2),
            (b'=', _) => (Kind::Assign, 1),
            (b':', b'=') => (Kind::Assign, 2),
            (b':', _) => (Kind::Colon, 1),
            (b'!', b'=') | (b'<', b'>') => (Kind::NotEqual, 2),
            (b'!', _) => (Kind::Bang, 1),
            (b'<', b'<') if self.byte(start + 2) == b'=' => (Kind::ShiftLeftAssign, 3),
            (b'<', b'<') => (Kind::ShiftLeft, 2),
            (b'<', _) => (Kind::Less, 1),
            (b'>', b'>') if self.byte(start + 2) == b'=' => (Kind::ShiftRightAssign, 3),
            (b'>', b'>') => (Kind::ShiftRight, 2),
            (b'>', _) => (Kind::Greater, 1),
            (b'+', b'+') => (Kind::PlusPlus, 2),
            (b'+', b'=') => (Kind::PlusAssign, 2),
            (b'+', _) => (Kind::Plus, 1),
            (b'-', b'-') => (Kind::MinusMinus, 2),
            (b'-', b'=') => (Kind::MinusAssign, 2),
            (b'-', _) => (Kind::Minus, 1),
            (b'&', b'&') => (Kind::AndAnd, 2),
            (b'&', b'=') => (Kind::AmpersandAssign, 2),
            (b'&', _) => (Kind::Ampersand, 1),
            (b'|', b'|') => (Kind::OrOr, 2),
            (b'|', b'=') => (Kind::BarAssign, 2),
            (b'|', _) => (Kind::Bar, 1),
            (b'*', b'=') => (Kind::StarAssign, 2),
            (b'*', _) => (Kind::Star, 1),
            (b'/', b'=') => (Kind::SlashAssign, 2),
            (b'/', _) => (Kind::Slash, 1),
            (b'%', b'=') => (Kind::PercentAssign, 2),
            (b'%', _) => (Kind::Percent, 1),
            (b'^', b'=') => (Kind::CaretAssign, 2),
            (b'^', _) => (Kind::Caret, 1),
            (b'.', b'0'..=b'9') => return self.number(start),
            (b'.', _) => (Kind::Dot, 1),
            (b'?', _) => (Kind::Question, 1),
            (b'~', _) => (Kind::Tilde, 1),
            (b'@', b'=') => (Kind::AtAssign, 2),
            (b'@', _) => (Kind::At, 1),
            _ => (Kind::Stray, 1),
        };
        self.set(kind, start, start + length);
    }
}
