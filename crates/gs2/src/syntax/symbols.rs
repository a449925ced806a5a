//! Gives each distinct name, string and number text one small number.
//!
//! The lexer looks up every word here, so this table is the hottest code in the compiler. It is
//! written out, and not a library's, so that a short text is hashed, compared and copied as one
//! 16-byte block.

use super::token::Kind;
use super::tree::clear_for;
use std::hash::{BuildHasher, RandomState};
use wide::u8x16;

/// A text in [`Symbols`]. Equal texts have equal symbols, whether they are names or literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(pub(super) u32);

impl Symbol {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

pub(super) const BLOCK: usize = 16;

/// A text shorter than a block, padded with NULs, which no text holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Short(u8x16);

impl Short {
    /// The first `length` bytes of a block, which must be fewer than all.
    #[inline(always)]
    pub(super) fn new(block: &[u8; BLOCK], length: usize) -> Self {
        static MASKS: [u8; 2 * BLOCK] = *b"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
        let mask = MASKS[BLOCK - length % BLOCK..]
            .first_chunk()
            .copied()
            .unwrap_or_default();
        Self(u8x16::from_array(*block) & u8x16::from_array(mask))
    }

    #[inline(always)]
    pub(crate) const fn of(text: &[u8]) -> Self {
        let mut block = [0; BLOCK];
        block.split_at_mut(text.len()).0.copy_from_slice(text);
        Self(u8x16::from_array(block))
    }
}

/// The two odd factors of the hash function.
#[derive(Clone, Copy, Default)]
struct Factors(u64, u64);

impl Factors {
    /// A large script gets secret factors, or its texts could be chosen to share one bucket. A
    /// small one can do no harm that way, and is spared the asking for randomness.
    fn for_table_of(count: usize) -> Self {
        if count <= 2048 {
            return Self(0x4F1B_BCDD, 0x9E37_79B9_7F4A_7C15);
        }
        let random = RandomState::new();
        Self(random.hash_one(0) | 1, random.hash_one(1) | 1)
    }

    /// A hash whose high bits depend on every byte.
    #[inline(always)]
    fn hash(self, block: [u8; BLOCK]) -> u64 {
        let bits = u128::from_le_bytes(block);
        ((bits >> 64) as u64)
            .wrapping_mul(self.0)
            .wrapping_add(bits as u64)
            .wrapping_mul(self.1)
    }

    /// The key of a text that is not short: its hash, and then bytes that no short text ends in.
    #[inline(always)]
    fn key_of_long(self, text: &[u8]) -> Short {
        // A full product, as flipping top bits would cancel out in the low half whatever the factors.
        let mix = |earlier: u64, block: &[u8; BLOCK]| {
            let bits = u128::from_le_bytes(*block);
            let product = u128::from(bits as u64 ^ self.0 ^ earlier)
                * u128::from((bits >> 64) as u64 ^ self.1);
            product as u64 ^ (product >> 64) as u64
        };
        let last = text
            .last_chunk()
            .map_or(0, |block| mix(text.len() as u64, block));
        let whole = text.as_chunks().0.iter().fold(last, mix);
        Short(u8x16::from_array(
            (u128::from(whole) | (u128::MAX << 64)).to_le_bytes(),
        ))
    }
}

#[derive(Clone, Copy)]
struct Entry {
    /// The text if it is short, or else what stands for it.
    key: Short,
    length: u32,
    /// Where a longer text starts in `long_texts`.
    start: u32,
    /// The next entry in the same bucket, or `NONE`.
    next: u32,
    /// What the text is as a word.
    kind: Kind,
}

/// Past any index. Its bytes differ, so that filling a table with it is a vector loop.
const NONE: u32 = 0x7FFF_FFFF;

/// It must be [`reset`](Self::reset) before its first use.
#[derive(Default)]
pub(crate) struct Symbols {
    entries: Vec<Entry>,
    long_texts: Vec<u8>,
    /// The newest entry of each bucket. The length is a power of two.
    buckets: Vec<u32>,
    /// How far a hash is shifted to leave the number of a bucket.
    shift: u32,
    factors: Factors,
}

impl Symbols {
    /// Empties the table, and makes it ready for about `count` symbols.
    pub(crate) fn reset(&mut self, count: usize) {
        self.factors = Factors::for_table_of(count);
        clear_for(&mut self.entries, count);
        clear_for(&mut self.long_texts, count * 8);
        self.empty_buckets((2 * count + 32).next_power_of_two());
    }

    fn empty_buckets(&mut self, count: usize) {
        self.buckets.clear();
        self.buckets.resize(count, NONE);
        self.shift = 64 - count.ilog2();
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(crate) fn text(&self, symbol: Symbol) -> &[u8] {
        let entry = &self.entries[symbol.index()];
        match entry.length as usize {
            length @ ..BLOCK => &entry.key.0.as_array()[..length],
            length => &self.long_texts[entry.start as usize..][..length],
        }
    }

    /// The text of every symbol, in order.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len() as u32).map(|index| self.text(Symbol(index)))
    }

    /// The size of all texts that are not short.
    pub(crate) fn long_bytes(&self) -> usize {
        self.long_texts.len()
    }

    /// Fills `out` with the texts of the symbols with these indexes, each followed by a NUL.
    pub(crate) fn write_terminated(&self, indexes: &[u32], out: &mut Vec<u8>) {
        clear_for(out, BLOCK * (indexes.len() + 1) + self.long_texts.len());
        for &index in indexes {
            let entry = &self.entries[index as usize];
            if (entry.length as usize) < BLOCK {
                let end = out.len() + entry.length as usize + 1;
                out.extend(entry.key.0.to_array());
                out.truncate(end);
            } else {
                out.extend_from_slice(self.text(Symbol(index)));
                out.push(0);
            }
        }
    }

    /// The symbol of a text that has one.
    #[inline(always)]
    pub(crate) fn find_short(&self, text: Short) -> Option<Symbol> {
        self.find(text).map(|(symbol, _)| symbol)
    }

    /// The symbol of a text, which must hold no NUL.
    #[inline(always)]
    pub(crate) fn intern(&mut self, text: &[u8]) -> Symbol {
        self.intern_word(text).0
    }

    /// As [`Self::intern`], and says which word the text is. Inlined, a constant text costs no copy.
    #[inline(always)]
    pub(super) fn intern_word(&mut self, text: &[u8]) -> (Symbol, Kind) {
        if text.len() < BLOCK {
            self.intern_short(Short::of(text), text.len())
        } else {
            (self.intern_long(text), Kind::Name)
        }
    }

    #[inline(never)]
    fn intern_short(&mut self, key: Short, length: usize) -> (Symbol, Kind) {
        self.find(key)
            .unwrap_or_else(|| self.add_short(key, length))
    }

    #[inline(never)]
    fn intern_long(&mut self, text: &[u8]) -> Symbol {
        let key = self.factors.key_of_long(text);
        let mut index = self.buckets[self.bucket_of(key)];
        while let Some(entry) = self.entries.get(index as usize) {
            if entry.key == key && self.text(Symbol(index)) == text {
                return Symbol(index);
            }
            index = entry.next;
        }
        let start = self.long_texts.len() as u32;
        self.long_texts.extend_from_slice(text);
        self.add(Entry {
            key,
            length: text.len() as u32,
            start,
            next: NONE,
            kind: Kind::Name,
        })
    }

    #[inline(always)]
    pub(super) fn find(&self, text: Short) -> Option<(Symbol, Kind)> {
        let mut index = *self.buckets.get(self.bucket_of(text))?;
        loop {
            let entry = self.entries.get(index as usize)?;
            if entry.key == text {
                return Some((Symbol(index), entry.kind));
            }
            index = entry.next;
        }
    }

    /// Adds a text that [`Self::find`] has not found.
    #[inline(never)]
    pub(super) fn add_short(&mut self, key: Short, length: usize) -> (Symbol, Kind) {
        let kind = Kind::of_word(&key.0.as_array()[..length % BLOCK]);
        (
            self.add(Entry {
                key,
                length: length as u32,
                start: 0,
                next: NONE,
                kind,
            }),
            kind,
        )
    }

    /// Adds a text that is no keyword, if that needs no more memory.
    #[inline(always)]
    pub(super) fn try_add_name(&mut self, key: Short, length: usize) -> Option<Symbol> {
        let (index, bucket) = (self.entries.len(), self.bucket_of(key));
        if index == self.entries.capacity()
            || index >= self.buckets.len()
            || Kind::keywords_like(key.0.as_array()[0], length) != 0
        {
            return None;
        }
        let next = std::mem::replace(self.buckets.get_mut(bucket)?, index as u32);
        self.entries.push(Entry {
            key,
            length: length as u32,
            start: 0,
            next,
            kind: Kind::Name,
        });
        Some(Symbol(index as u32))
    }

    #[inline(always)]
    fn add(&mut self, entry: Entry) -> Symbol {
        if self.entries.len() >= self.buckets.len() {
            self.grow();
        }
        let (index, bucket) = (self.entries.len() as u32, self.bucket_of(entry.key));
        self.entries.push(Entry {
            next: std::mem::replace(&mut self.buckets[bucket], index),
            ..entry
        });
        Symbol(index)
    }

    #[cold]
    fn grow(&mut self) {
        self.empty_buckets(self.buckets.len() * 4);
        for index in 0..self.entries.len() {
            let bucket = self.bucket_of(self.entries[index].key);
            self.entries[index].next = std::mem::replace(&mut self.buckets[bucket], index as u32);
        }
    }

    #[inline(always)]
    fn bucket_of(&self, key: Short) -> usize {
        (self.factors.hash(key.0.to_array()) >> (self.shift % 64)) as usize
    }
}
