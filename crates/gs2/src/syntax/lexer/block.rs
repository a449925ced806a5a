//! Classifies 16 bytes at a time, with the processor's vector instructions where it has them.

use crate::syntax::symbols::BLOCK;
use wide::i8x16;

/// The number of letters, digits and underscores that a block starts with.
#[inline(always)]
pub(super) fn word_length(block: &[u8; BLOCK]) -> usize {
    let bytes = load(block);
    let letters = within(bytes | i8x16::splat(0x20), b'a', b'z');
    leading(letters | within(bytes, b'0', b'9') | equal(bytes, b'_'))
}

/// The number of white-space bytes that a block starts with.
#[inline(always)]
pub(super) fn blanks(block: &[u8; BLOCK]) -> usize {
    let bytes = load(block);
    leading(equal(bytes, b' ') | within(bytes, b'\t', b'\r'))
}

/// The number of bytes that a block starts with that stand for themselves in a string.
#[inline(always)]
pub(super) fn plain_text_length(block: &[u8; BLOCK]) -> usize {
    let bytes = load(block);
    ((equal(bytes, b'"') | equal(bytes, b'\\') | equal(bytes, b'\r')).to_bitmask() | 1 << BLOCK)
        .trailing_zeros() as usize
}

#[inline(always)]
fn load(block: &[u8; BLOCK]) -> i8x16 {
    i8x16::from_array(block.map(u8::cast_signed))
}

#[inline(always)]
fn within(bytes: i8x16, low: u8, high: u8) -> i8x16 {
    // Moving `high` to the largest signed byte lets one signed comparison test both ends.
    let moved = bytes + i8x16::splat(i8::MAX - high.cast_signed());
    moved.simd_gt(i8x16::splat(i8::MAX - (high - low + 1).cast_signed()))
}

#[inline(always)]
fn equal(bytes: i8x16, byte: u8) -> i8x16 {
    bytes.simd_eq(i8x16::splat(byte.cast_signed()))
}

#[inline(always)]
fn leading(matches: i8x16) -> usize {
    (!matches.to_bitmask()).trailing_zeros() as usize
}
