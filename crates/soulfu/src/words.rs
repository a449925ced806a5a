//! Tables of names, made for the compiler's innermost loop.
//!
//! Nearly every name fits a key of two vectors, and is then measured, hashed and compared without
//! a loop. It is hashed once, however many tables it is looked up in.

use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use wide::{bytemuck::cast, i8x16};

/// The bytes that a key has room for.
pub(crate) const KEY_BYTES: usize = 32;

/// Ends a chain of entries.
const NO_ENTRY: u16 = u16::MAX;

/// The start of a name, filled up with NUL.
type Key = [i8x16; 2];

/// A name, ready to be looked up in several tables.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    pub(crate) text: &'a [u8],
    key: Key,
    hash: u64,
}

impl<'a> Word<'a> {
    /// A word without NUL bytes.
    pub(crate) fn new(text: &'a [u8]) -> Self {
        let mut bytes = [0; KEY_BYTES];
        let length = text.len().min(KEY_BYTES);
        bytes[..length].copy_from_slice(&text[..length]);
        Self::with_key(text, cast(bytes))
    }

    /// The word that `text` starts with, up to a dot or a NUL, and whether that is a dot.
    /// The text must go on for more than [`KEY_BYTES`] after the word.
    #[inline(always)]
    pub(crate) fn part(text: &'a [u8]) -> (Self, bool) {
        assert!(text.len() > KEY_BYTES, "the text is padded");
        let word = Self::leading(text);
        (word, text[word.text.len()] == b'.')
    }

    /// The word up to the first byte that is below `0` or not ASCII.
    #[inline(always)]
    fn leading(text: &'a [u8]) -> Self {
        const HALF: usize = KEY_BYTES / 2;
        let [low, high] = load(text);
        let ends = |half: i8x16| i8x16::splat(b'0'.cast_signed()).simd_gt(half).to_bitmask();
        let (length, key) = match ends(low) {
            0 if ends(high) == 0 => return Self::with_key(long_word(text), [low, high]),
            0 => {
                let length = ends(high).trailing_zeros() as usize % HALF;
                (HALF + length, [low, first(length, high)])
            }
            ends => {
                let length = ends.trailing_zeros() as usize % HALF;
                (length, [first(length, low), i8x16::ZERO])
            }
        };
        Self::with_key(&text[..length], key)
    }

    #[inline(always)]
    fn with_key(text: &'a [u8], key: Key) -> Self {
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash = if text.len() > KEY_BYTES {
            long_hash(text)
        } else {
            let [low, high]: [u64; 2] = cast(key[0] + key[1]);
            (high.rotate_left(29) ^ low).wrapping_mul(MIXER)
        };
        Self { text, key, hash }
    }

    #[inline(always)]
    fn bucket(self, buckets: usize) -> usize {
        (self.hash >> (u64::BITS - buckets.ilog2())) as usize
    }

    /// What the key has no room for.
    #[inline(always)]
    fn tail(self) -> &'a [u8] {
        self.text.get(KEY_BYTES..).unwrap_or_default()
    }
}

/// The first `length` of the `bytes`, filled up with NUL.
#[inline(always)]
fn first(length: usize, bytes: i8x16) -> i8x16 {
    static MASKS: [[u8; 16]; 2] = [[0xff; 16], [0; 16]];
    let mask = MASKS.as_flattened()[16 - length..].first_chunk::<16>();
    mask.map_or(bytes, |&mask| bytes & cast::<_, i8x16>(mask))
}

#[inline(always)]
fn load(text: &[u8]) -> Key {
    let mut bytes = [0; KEY_BYTES];
    bytes.copy_from_slice(&text[..KEY_BYTES]);
    cast(bytes)
}

#[cold]
#[inline(never)]
fn long_word(text: &[u8]) -> &[u8] {
    &text[..text
        .iter()
        .take_while(|byte| (b'0'..0x80).contains(byte))
        .count()]
}

#[cold]
#[inline(never)]
fn long_hash(text: &[u8]) -> u64 {
    FxBuildHasher.hash_one(text)
}

/// A map from names. The game has room for only so many, so the number of buckets is fixed.
#[derive(Clone, Debug)]
pub(crate) struct Words<V, const BUCKETS: usize = 512> {
    /// The first entry of each bucket.
    heads: [u16; BUCKETS],
    entries: Vec<Entry<V>>,
}

#[derive(Clone, Debug)]
struct Entry<V> {
    key: Key,
    tail: Box<[u8]>,
    /// The next entry of the same bucket.
    next: u16,
    value: V,
}

impl<V, const BUCKETS: usize> Default for Words<V, BUCKETS> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<V, const BUCKETS: usize> Words<V, BUCKETS> {
    pub(crate) fn with_capacity(names: usize) -> Self {
        Self {
            heads: [NO_ENTRY; BUCKETS],
            entries: Vec::with_capacity(names),
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, word: Word<'_>) -> Option<&V> {
        let mut next = self.heads[word.bucket(BUCKETS)];
        loop {
            let entry = self.entries.get(usize::from(next))?;
            let same = entry.key[0].simd_eq(word.key[0]) & entry.key[1].simd_eq(word.key[1]);
            if same.all() && (word.text.len() < KEY_BYTES || entry.has_tail_of(word.text)) {
                return Some(&entry.value);
            }
            next = entry.next;
        }
    }

    /// Adds a name, unless it is there already. Callers give up long before the map is full.
    pub(crate) fn add(&mut self, word: Word<'_>, value: V) {
        let number = self.entries.len() as u16;
        if number < NO_ENTRY && self.get(word).is_none() {
            self.entries.push(Entry {
                key: word.key,
                tail: word.tail().into(),
                next: std::mem::replace(&mut self.heads[word.bucket(BUCKETS)], number),
                value,
            });
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &V> {
        self.entries.iter().map(|entry| &entry.value)
    }

    pub(crate) fn clear(&mut self) {
        self.heads.fill(NO_ENTRY);
        self.entries.clear();
    }
}

impl<V> Entry<V> {
    #[cold]
    #[inline(never)]
    fn has_tail_of(&self, text: &[u8]) -> bool {
        *self.tail == text[KEY_BYTES..]
    }
}
