//! Tables of names, made for the compiler's innermost loop.
//!
//! Nearly every name is shorter than 16 bytes, and is then hashed and compared as one integer.

use rustc_hash::FxHashMap;

/// The bytes that a packed word has room for.
pub(crate) const PACKED_BYTES: usize = 16;

/// A name, ready to be looked up in several tables.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    pub(crate) text: &'a [u8],
    /// The bytes of the text, or 0 if it is too long.
    packed: u128,
}

impl<'a> Word<'a> {
    /// A word without NUL bytes.
    pub(crate) fn new(text: &'a [u8]) -> Self {
        let mut bytes = [0; PACKED_BYTES];
        if text.len() < PACKED_BYTES {
            bytes[..text.len()].copy_from_slice(text);
        }
        Self {
            text,
            packed: u128::from_le_bytes(bytes),
        }
    }

    /// The word at the start of `text`, up to the first byte below `0`, such as a dot or a NUL.
    /// All bytes must be ASCII, and the text must go on for [`PACKED_BYTES`] after the word.
    #[inline(always)]
    pub(crate) fn leading(text: &'a [u8]) -> Self {
        const EACH_BYTE: u64 = u64::MAX / 0xff;
        let (halves, _) = text[..PACKED_BYTES].as_chunks();
        let (low, high) = (u64::from_le_bytes(halves[0]), u64::from_le_bytes(halves[1]));
        // The sum carries into the top bit of each byte that belongs to the word.
        let ends = |half: u64| !(half + EACH_BYTE * (0x80 - u64::from(b'0'))) & (EACH_BYTE * 0x80);
        let before = |ends: u64| (ends ^ (ends - 1)) >> 8;
        let (length, packed) = match (ends(low), ends(high)) {
            (0, 0) => (
                PACKED_BYTES
                    + text[PACKED_BYTES..]
                        .iter()
                        .take_while(|&&byte| byte >= b'0')
                        .count(),
                0,
            ),
            (0, ends) => (
                8 + ends.trailing_zeros() as usize / 8,
                u128::from(high & before(ends)) << 64 | u128::from(low),
            ),
            (ends, _) => (
                ends.trailing_zeros() as usize / 8,
                u128::from(low & before(ends)),
            ),
        };
        Self {
            text: &text[..length],
            packed,
        }
    }
}

/// A map from names.
#[derive(Clone, Debug)]
pub(crate) struct Words<V> {
    short: FxHashMap<u128, V>,
    long: FxHashMap<Box<[u8]>, V>,
}

impl<V> Default for Words<V> {
    fn default() -> Self {
        Self {
            short: FxHashMap::default(),
            long: FxHashMap::default(),
        }
    }
}

impl<V> Words<V> {
    #[inline(always)]
    pub(crate) fn get(&self, word: Word<'_>) -> Option<&V> {
        if word.packed == 0 {
            self.long.get(word.text)
        } else {
            self.short.get(&word.packed)
        }
    }

    /// Adds a name, unless it is there already.
    pub(crate) fn add(&mut self, word: Word<'_>, value: V) {
        if word.packed == 0 {
            self.long.entry(word.text.into()).or_insert(value);
        } else {
            self.short.entry(word.packed).or_insert(value);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.short.len() + self.long.len()
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &V> {
        self.short.values().chain(self.long.values())
    }

    pub(crate) fn clear(&mut self) {
        self.short.clear();
        self.long.clear();
    }
}
