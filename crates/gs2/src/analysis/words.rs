//! The names that mean something without being declared.

use crate::builtin::{BUILTINS, Builtin};
use crate::syntax::{Symbol, Symbols};

/// A name that stands for a value of its own, except after a dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(crate) enum Keyword { This, Thiso, Player, Playero, Level, Temp, True, False, Null, Pi }

impl Keyword {
    #[rustfmt::skip]
    pub(crate) const ALL: [(&[u8], Self); 10] = [
        (b"this", Self::This), (b"thiso", Self::Thiso), (b"player", Self::Player), (b"playero", Self::Playero),
        (b"level", Self::Level), (b"temp", Self::Temp), (b"true", Self::True), (b"false", Self::False),
        (b"null", Self::Null), (b"pi", Self::Pi),
    ];

    /// Whether it is an object that has variables, and not a plain value.
    pub(crate) fn is_scope(self) -> bool {
        !matches!(self, Self::True | Self::False | Self::Null | Self::Pi)
    }
}

#[derive(Clone, Copy)]
enum Word {
    Other,
    Keyword(Keyword),
    /// A row of the table of built-ins.
    Builtin(u8),
}

/// What each symbol of a script is.
pub(super) struct Words(Vec<Word>);

impl Words {
    pub(super) fn of(symbols: &Symbols) -> Self {
        let word = |text: &[u8]| match Keyword::ALL.iter().find(|(spelling, _)| *spelling == text) {
            Some(&(_, keyword)) => Word::Keyword(keyword),
            None => Builtin::row_of(text).map_or(Word::Other, Word::Builtin),
        };
        Self(symbols.texts().map(word).collect())
    }

    pub(super) fn keyword(&self, name: Symbol) -> Option<Keyword> {
        match self.0.get(name.index()) {
            Some(&Word::Keyword(keyword)) => Some(keyword),
            _ => None,
        }
    }

    pub(super) fn builtin(&self, name: Symbol) -> Option<&'static Builtin> {
        match self.0.get(name.index()) {
            Some(&Word::Builtin(row)) => Some(&BUILTINS[usize::from(row)]),
            _ => None,
        }
    }
}
