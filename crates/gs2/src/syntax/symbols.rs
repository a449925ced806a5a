//! Gives each distinct name, string and number text one small number.
//!
//! The lexer looks up every word here. The table is written out, and not a library's, so that a
//! text's first 16 bytes, which are nearly always all of it, are hashed and compared in one step.

use super::block::{self, BLOCK};
use super::gs1::{Word, WordId};
use super::token::Kind;
use std::hash::{BuildHasher, RandomState};

/// A text in [`Symbols`]. Equal texts have equal symbols, whether they are names or literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(pub(super) u32);

impl Symbol {
    /// The symbol that has this [`index`](Self::index).
    pub(crate) fn at(index: u32) -> Self {
        Self(index)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A text to look up.
#[derive(Clone, Copy)]
struct Key<'a> {
    /// Its first block, padded with NULs, which no text holds.
    head: u128,
    text: &'a [u8],
}

impl<'a> Key<'a> {
    /// The first `length` bytes of `rest`.
    fn new(rest: &'a [u8], length: usize) -> Self {
        Self {
            head: block::head(rest, length),
            text: &rest[..length],
        }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    head: u128,
    start: u32,
    length: u32,
    /// The next entry in the same bucket, or `NONE`.
    next: u32,
    /// What the text is as a word.
    kind: Kind,
    gs1_word: Option<WordId>,
}

const NONE: u32 = u32::MAX;

/// Up to this many symbols, texts that were chosen to share a bucket can do no harm.
const HARMLESS_COUNT: usize = 4096;

pub(crate) struct Symbols {
    entries: Vec<Entry>,
    texts: Vec<u8>,
    /// The newest entry of each bucket. The length is a power of two.
    buckets: Vec<u32>,
    /// The keys of the hash function. They are secret in a large table.
    seeds: [u64; 2],
    gs1_words: Vec<WordId>,
}

impl Symbols {
    pub(crate) fn for_about(count: usize) -> Self {
        let mut symbols = Self {
            entries: Vec::with_capacity(count),
            texts: Vec::with_capacity(12 * count + BLOCK),
            buckets: Vec::new(),
            gs1_words: Vec::new(),
            seeds: [0x243F_6A88_85A3_08D3, 0x9E37_79B9_7F4A_7C15],
        };
        symbols.rehash((2 * count + 32).next_power_of_two());
        symbols
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// How much of the budget the texts take. Half of them may never enter the output.
    pub(crate) fn cost(&self) -> usize {
        self.texts.len() / 2
    }

    pub(crate) fn text(&self, symbol: Symbol) -> &[u8] {
        let entry = &self.entries[symbol.index()];
        &self.texts[entry.start as usize..][..entry.length as usize]
    }

    /// Whether its text is one word, which may be a keyword.
    pub(crate) fn is_word(&self, symbol: Symbol) -> bool {
        let Entry { head, length, .. } = self.entries[symbol.index()];
        let head = head.to_le_bytes();
        match block::word_length(head) == length as usize {
            true => length > 0 && !head[0].is_ascii_digit(),
            false => super::is_word(self.text(symbol)),
        }
    }

    /// The word of GS1 that has this symbol's text.
    pub(crate) fn gs1_word(&self, symbol: Symbol) -> Option<WordId> {
        self.entries[symbol.index()].gs1_word
    }

    /// The words of GS1 that are among the texts.
    pub(crate) fn gs1_words(&self) -> impl Iterator<Item = &'static Word> {
        self.gs1_words.iter().map(|id| id.word())
    }

    /// The text of every symbol, in order.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.entries
            .iter()
            .map(|entry| &self.texts[entry.start as usize..][..entry.length as usize])
    }

    /// The texts of these symbols, each followed by a NUL.
    pub(crate) fn terminated(&self, symbols: &[Symbol]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.texts.len() + symbols.len() + BLOCK);
        for &symbol in symbols {
            let head = self.entries[symbol.index()].head;
            append(
                &mut bytes,
                Key {
                    head,
                    text: self.text(symbol),
                },
            );
            bytes.push(0);
        }
        bytes
    }

    /// The symbol of a text that has one.
    pub(crate) fn find(&self, text: &[u8]) -> Option<Symbol> {
        self.look_up(Key::new(text, text.len()))
            .map(|(symbol, _)| symbol)
    }

    /// The symbol of a text, which must hold no NUL.
    pub(crate) fn intern(&mut self, text: &[u8]) -> Symbol {
        self.intern_start(text, text.len()).0
    }

    /// The symbol of the first `length` bytes of `rest`, and which word they are.
    #[inline(always)]
    pub(super) fn intern_start(&mut self, rest: &[u8], length: usize) -> (Symbol, Kind) {
        let key = Key::new(rest, length);
        self.look_up(key).unwrap_or_else(|| self.add(key))
    }

    /// The same for a known text that is shorter than a block, and so is all in its `head`.
    #[inline(always)]
    pub(super) fn find_short(&self, head: u128) -> Option<(Symbol, Kind)> {
        self.look_up(Key { head, text: &[] })
    }

    #[inline(always)]
    fn look_up(&self, key: Key<'_>) -> Option<(Symbol, Kind)> {
        let mut index = self.buckets[self.bucket_of(key)];
        loop {
            let entry = self.entries.get(index as usize)?;
            if entry.head == key.head
                && (key.text.len() < BLOCK || self.text(Symbol(index)) == key.text)
            {
                return Some((Symbol(index), entry.kind));
            }
            index = entry.next;
        }
    }

    #[inline(never)]
    fn add(&mut self, key: Key<'_>) -> (Symbol, Kind) {
        if self.entries.len() >= self.buckets.len() {
            self.rehash(4 * self.buckets.len());
        }
        let (index, bucket, kind) = (
            self.len() as u32,
            self.bucket_of(key),
            Kind::of_word(key.text),
        );
        let gs1_word = WordId::find(key.text);
        self.entries.push(Entry {
            head: key.head,
            start: self.texts.len() as u32,
            length: key.text.len() as u32,
            next: std::mem::replace(&mut self.buckets[bucket], index),
            kind,
            gs1_word,
        });
        self.gs1_words.extend(gs1_word);
        append(&mut self.texts, key);
        (Symbol(index), kind)
    }

    fn rehash(&mut self, buckets: usize) {
        if buckets > HARMLESS_COUNT {
            let random = RandomState::new();
            self.seeds = [random.hash_one(0), random.hash_one(1)];
        }
        self.buckets = vec![NONE; buckets];
        for index in 0..self.len() {
            let bucket = self.bucket_of(Key {
                head: self.entries[index].head,
                text: self.text(Symbol(index as u32)),
            });
            self.entries[index].next = std::mem::replace(&mut self.buckets[bucket], index as u32);
        }
    }

    #[inline(always)]
    fn bucket_of(&self, key: Key<'_>) -> usize {
        let mut hash = self.mix(0, key.head);
        if key.text.len() > BLOCK {
            hash = self.mix_rest(hash, key.text);
        }
        hash as usize & (self.buckets.len() - 1)
    }

    #[inline(never)]
    fn mix_rest(&self, hash: u64, text: &[u8]) -> u64 {
        let blocks = text[BLOCK..].as_chunks().0.iter().chain(text.last_chunk());
        blocks.fold(hash ^ text.len() as u64, |hash, &block| {
            self.mix(hash, u128::from_le_bytes(block))
        })
    }

    /// Folds a full product, so that every bit of the result depends on every byte.
    fn mix(&self, earlier: u64, block: u128) -> u64 {
        let product = u128::from(block as u64 ^ self.seeds[0] ^ earlier)
            * u128::from((block >> 64) as u64 ^ self.seeds[1]);
        product as u64 ^ (product >> 64) as u64
    }
}

/// Copying a whole block and cutting it back is cheaper than a copy of any length.
fn append(bytes: &mut Vec<u8>, key: Key<'_>) {
    let end = bytes.len() + key.text.len();
    bytes.extend_from_slice(&key.head.to_le_bytes());
    match key.text.get(BLOCK..) {
        Some(rest) => bytes.extend_from_slice(rest),
        None => bytes.truncate(end),
    }
}
