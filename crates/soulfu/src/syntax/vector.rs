//! Classifies many bytes at a time, with the processor's vector instructions where it has them.

use wide::{bytemuck::cast, i8x16};

/// How many bytes a vector holds.
pub(super) const VECTOR_BYTES: usize = 16;

/// How many bytes are searched for line ends at once.
pub(super) const BLOCK_BYTES: usize = u64::BITS as usize;

/// Letters in upper case; digits, `_` and `.` as they are; NUL for all else.
#[inline(always)]
pub(super) fn word_bytes(block: &[u8; BLOCK_BYTES]) -> [u8; BLOCK_BYTES] {
    let fold = |bytes: i8x16| {
        let upper = bytes & splat(!0x20);
        let is_kept = range(bytes, b'0', b'9') | bytes.simd_eq(splat(b'.'));
        let is_letter = range(upper, b'A', b'Z') | bytes.simd_eq(splat(b'_'));
        upper & is_letter | bytes & is_kept
    };
    let [a, b, c, d] = cast(*block);
    cast([fold(a), fold(b), fold(c), fold(d)])
}

/// A bit for each byte that is NUL or `line_end`.
#[inline(always)]
pub(super) fn line_ends(block: &[u8; BLOCK_BYTES], line_end: u8) -> u64 {
    let ends = |bytes: i8x16| {
        u64::from((bytes.simd_eq(splat(line_end)) | bytes.simd_eq(splat(0))).to_bitmask())
    };
    let [a, b, c, d] = cast(*block);
    ends(a) | ends(b) << 16 | ends(c) << 32 | ends(d) << 48
}

#[inline(always)]
pub(super) fn leading_spaces(bytes: &[u8; VECTOR_BYTES]) -> usize {
    let spaces = splat(b' ').simd_eq(cast::<_, i8x16>(*bytes));
    (!spaces.to_bitmask()).trailing_zeros() as usize
}

/// How many bytes precede the first quote, backslash or control character.
#[inline]
pub(super) fn plain_length(text: &[u8]) -> usize {
    let mut length = 0;
    loop {
        let rest = &text[length..];
        let bytes: i8x16 = match rest.first_chunk::<VECTOR_BYTES>() {
            Some(&bytes) => cast(bytes),
            None => cast::<_, [i8x16; 4]>(last(rest))[0],
        };
        let marks = bytes.simd_eq(splat(b'"')) | bytes.simd_eq(splat(b'\\'));
        match (marks | range(bytes, 0, 0x1f)).to_bitmask() {
            0 => length += VECTOR_BYTES,
            ends => return length + ends.trailing_zeros() as usize,
        }
    }
}

/// The end of a text as a whole block: `rest`, one NUL, and spaces.
#[cold]
pub(super) fn last(rest: &[u8]) -> [u8; BLOCK_BYTES] {
    let mut block = [b' '; BLOCK_BYTES];
    block[..rest.len()].copy_from_slice(rest);
    block[rest.len()] = 0;
    block
}

/// Which bytes lie from `low` to `high`, by one signed comparison after a shift to the bottom.
#[inline(always)]
fn range(bytes: i8x16, low: u8, high: u8) -> i8x16 {
    splat(0x81 + (high - low)).simd_gt(bytes + splat(0x80 - low))
}

#[inline(always)]
fn splat(byte: u8) -> i8x16 {
    i8x16::splat(byte.cast_signed())
}
