//! The string table, which names and literals share. Each text enters it at its first use.

use crate::syntax::{Symbol, Symbols};

const UNLISTED: u32 = u32::MAX;

pub(super) struct StringTable {
    /// By symbol, its index or `UNLISTED`.
    indexes: Vec<u32>,
    entries: Vec<Symbol>,
}

impl StringTable {
    pub(super) fn for_about(symbols: usize) -> Self {
        // The generator adds a few texts of its own.
        Self {
            indexes: vec![UNLISTED; symbols + 8],
            entries: Vec::with_capacity(symbols),
        }
    }

    pub(super) fn index_of(&self, symbol: Symbol) -> Option<u32> {
        self.indexes
            .get(symbol.index())
            .copied()
            .filter(|&index| index != UNLISTED)
    }

    pub(super) fn enter(&mut self, symbol: Symbol) -> u32 {
        self.index_of(symbol).unwrap_or_else(|| self.add(symbol))
    }

    #[inline(never)]
    fn add(&mut self, symbol: Symbol) -> u32 {
        if self.indexes.len() <= symbol.index() {
            self.indexes.resize(symbol.index() + 1, UNLISTED);
        }
        let index = self.entries.len() as u32;
        self.indexes[symbol.index()] = index;
        self.entries.push(symbol);
        index
    }

    /// The texts, each followed by a NUL.
    pub(super) fn encode(&self, symbols: &Symbols) -> Vec<u8> {
        symbols.terminated(&self.entries)
    }
}
