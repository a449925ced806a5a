//! The names of variables, members and functions, which ignore letter case.

use std::collections::HashMap;

/// A name, as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

macro_rules! known {
    ($($constant:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant),* }

        impl Symbol {
            $(pub(crate) const $constant: Self = Self(Position::$constant as u32);)*
        }

        const KNOWN: &[&str] = &[$($text),*];
    };
}

known! {
    THIS "this" THISO "thiso" PLAYER "player" PLAYERO "playero" LEVEL "level" TEMP "temp"
    PARAMS "params" NULL "null"
    PLAYER_X "playerx" PLAYER_Y "playery" PLAYER_Z "playerz" PLAYER_DIR "playerdir"
    PLAYER_READING "playerreading"
    X "x" Y "y" Z "z" DIR "dir" READING "reading"
    EMPTY "" GLOBAL "global" POW "pow" WAIT_FOR "waitfor" UNKNOWN_OBJECT "unknown_object"
    ON_CREATED "onCreated" ON_TIMEOUT "onTimeout" TIMEOUT "timeout" TIMEVAR2 "timevar2"
}

impl Symbol {
    /// Whether the language gives it a value.
    #[inline]
    pub(crate) fn is_predefined(self) -> bool {
        self <= Self::NULL
    }

    /// The member of `player` that GS1's name for it stands for.
    #[inline]
    pub(crate) fn member_of_player(self) -> Option<Self> {
        Some(match self {
            Self::PLAYER_X => Self::X,
            Self::PLAYER_Y => Self::Y,
            Self::PLAYER_Z => Self::Z,
            Self::PLAYER_DIR => Self::DIR,
            Self::PLAYER_READING => Self::READING,
            _ => return None,
        })
    }
}

/// Every name that a run has met.
pub struct Symbols {
    by_lower_case: HashMap<Box<[u8]>, Symbol>,
    spellings: Vec<Box<[u8]>>,
    size: usize,
}

impl Symbols {
    /// What a name takes besides its letters.
    const OVERHEAD: usize = 128;

    pub(crate) fn new() -> Self {
        let mut symbols = Self {
            by_lower_case: HashMap::new(),
            spellings: Vec::new(),
            size: 0,
        };
        for name in KNOWN {
            symbols.intern(name.as_bytes());
        }
        symbols
    }

    pub(crate) fn intern(&mut self, name: &[u8]) -> Symbol {
        let entry = self.by_lower_case.entry(name.to_ascii_lowercase().into());
        *entry.or_insert_with(|| {
            self.size += Self::OVERHEAD + 2 * name.len();
            self.spellings.push(name.into());
            Symbol(self.spellings.len() as u32 - 1)
        })
    }

    /// The symbol of this name, if it has been met.
    pub fn find(&self, name: &[u8]) -> Option<Symbol> {
        self.by_lower_case.get(&*name.to_ascii_lowercase()).copied()
    }

    /// The name as it was first written.
    pub fn spelling(&self, symbol: Symbol) -> &[u8] {
        &self.spellings[symbol.0 as usize]
    }

    /// The name in lower case, safe to print.
    pub fn key(&self, symbol: Symbol) -> String {
        let lower = self.spelling(symbol).to_ascii_lowercase();
        lower.escape_ascii().to_string()
    }

    /// The bytes in use. Names are never freed.
    pub(crate) fn size(&self) -> usize {
        self.size
    }
}
