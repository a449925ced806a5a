//! Gives each distinct name, string and number text one small number.
//!
//! The lexer looks up every word here, so this table is the hottest code in the compiler. It is
//! written out, and not a library's, to compare the first eight bytes of a word in one step.

use super::token::Kind;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// A text in [`Symbols`]. Equal texts have equal symbols, whether they are names or literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(pub(super) u32);

impl Symbol {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
struct Entry {
    /// The first eight bytes, padded with zeros.
    head: u64,
    start: u32,
    length: u32,
    hash: u32,
    /// The next entry in the same bucket, or `NONE`.
    next: u32,
    /// What the text is as a word.
    kind: Kind,
}

const NONE: u32 = u32::MAX;

pub(crate) struct Symbols {
    bytes: Vec<u8>,
    entries: Vec<Entry>,
    /// The newest entry of each bucket. The length is a power of two.
    buckets: Vec<u32>,
}

impl Symbols {
    pub(crate) fn with_capacity(count: usize) -> Self {
        let buckets = vec![NONE; count.next_power_of_two()];
        Self {
            bytes: Vec::with_capacity(count * 8),
            entries: Vec::with_capacity(count),
            buckets,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(crate) fn text(&self, symbol: Symbol) -> &[u8] {
        let entry = &self.entries[symbol.index()];
        &self.bytes[entry.start as usize..][..entry.length as usize]
    }

    pub(crate) fn intern(&mut self, text: &[u8]) -> Symbol {
        self.intern_word(text, head_of(text)).0
    }

    /// Interns `text`, whose [`head_of`] the lexer already has, and says which word it is.
    #[inline(always)]
    pub(super) fn intern_word(&mut self, text: &[u8], head: u64) -> (Symbol, Kind) {
        let mixed = if text.len() <= 8 {
            head
        } else {
            FxBuildHasher.hash_one(text)
        };
        let hash = ((mixed ^ (mixed >> 29)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32;
        let mut index = self.buckets[hash as usize & (self.buckets.len() - 1)];
        while let Some(entry) = self.entries.get(index as usize) {
            let same_start = entry.head == head && entry.length as usize == text.len();
            if same_start && (text.len() <= 8 || self.text(Symbol(index)) == text) {
                return (Symbol(index), entry.kind);
            }
            index = entry.next;
        }
        self.add(text, head, hash)
    }

    #[inline(never)]
    fn add(&mut self, text: &[u8], head: u64, hash: u32) -> (Symbol, Kind) {
        if self.entries.len() >= self.buckets.len() {
            self.buckets = vec![NONE; self.buckets.len() * 4];
            let mask = self.buckets.len() - 1;
            for (index, entry) in self.entries.iter_mut().enumerate() {
                entry.next =
                    std::mem::replace(&mut self.buckets[entry.hash as usize & mask], index as u32);
            }
        }
        let (index, kind, mask) = (
            self.entries.len() as u32,
            Kind::of_word(text),
            self.buckets.len() - 1,
        );
        let next = std::mem::replace(&mut self.buckets[hash as usize & mask], index);
        self.entries.push(Entry {
            head,
            start: self.bytes.len() as u32,
            length: text.len() as u32,
            hash,
            next,
            kind,
        });
        self.bytes.extend_from_slice(text);
        (Symbol(index), kind)
    }
}

/// The first eight bytes of `text` as a little-endian number, padded with zeros.
#[inline]
pub(super) fn head_of(text: &[u8]) -> u64 {
    match text.first_chunk() {
        Some(&head) => u64::from_le_bytes(head),
        None => text
            .iter()
            .rev()
            .fold(0, |head, &byte| head << 8 | u64::from(byte)),
    }
}
