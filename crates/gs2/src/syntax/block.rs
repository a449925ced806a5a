//! Reads text 16 bytes at a time, with the processor's vector instructions where it has them.

use wide::i8x16;

pub(super) const BLOCK: usize = 16;

/// The first block of a text, cut to `length` bytes and padded with NULs.
pub(super) fn head(text: &[u8], length: usize) -> u128 {
    cut(at(text, 0), length)
}

pub(super) fn cut(block: [u8; BLOCK], length: usize) -> u128 {
    static MASKS: [u128; BLOCK + 1] = {
        let (mut masks, mut length) = ([u128::MAX; BLOCK + 1], 0);
        while length < BLOCK {
            masks[length] = (1 << (8 * length)) - 1;
            length += 1;
        }
        masks
    };
    u128::from_le_bytes(block) & MASKS[length.min(BLOCK)]
}

/// The end of the letters, digits and underscores from `start` on.
#[inline(always)]
pub(super) fn word_end(text: &[u8], start: usize) -> usize {
    end_of_run(text, start, in_word)
}

/// How many letters, digits and underscores a block starts with.
pub(super) fn word_length(block: [u8; BLOCK]) -> usize {
    run_length(block, in_word)
}

fn in_word(bytes: i8x16) -> i8x16 {
    within(bytes | i8x16::splat(0x20), b'a', b'z') | within(bytes, b'0', b'9') | equal(bytes, b'_')
}

/// The end of the white space from `start` on.
#[inline(always)]
pub(super) fn blanks_end(text: &[u8], start: usize) -> usize {
    end_of_run(text, start, |bytes| {
        equal(bytes, b' ') | within(bytes, b'\t', b'\r')
    })
}

/// The end of the bytes from `start` on that stand for themselves in a string.
#[inline(always)]
pub(super) fn plain_text_end(text: &[u8], start: usize) -> usize {
    end_of_run(text, start, |bytes| {
        !(equal(bytes, b'"') | equal(bytes, b'\\') | equal(bytes, b'\r') | equal(bytes, 0))
    })
}

/// `belongs` must not hold for NUL, which is what lies past the end of the text.
#[inline(always)]
fn end_of_run(text: &[u8], mut end: usize, belongs: impl Fn(i8x16) -> i8x16) -> usize {
    loop {
        let length = run_length(at(text, end), &belongs);
        end += length;
        if length < BLOCK {
            return end;
        }
    }
}

fn run_length(block: [u8; BLOCK], belongs: impl Fn(i8x16) -> i8x16) -> usize {
    let matches = belongs(i8x16::from_array(block.map(u8::cast_signed)));
    (!matches.to_bitmask()).trailing_zeros() as usize
}

/// The block at an offset, padded with NULs past the end of the text.
#[inline(always)]
pub(super) fn at(text: &[u8], offset: usize) -> [u8; BLOCK] {
    let whole = text
        .get(offset..offset + BLOCK)
        .and_then(<[u8]>::first_chunk);
    whole.copied().unwrap_or_else(|| padded(text, offset))
}

#[cold]
fn padded(text: &[u8], offset: usize) -> [u8; BLOCK] {
    let (mut block, rest) = ([0; BLOCK], text.get(offset..).unwrap_or_default());
    block[..rest.len()].copy_from_slice(rest);
    block
}

fn within(bytes: i8x16, low: u8, high: u8) -> i8x16 {
    // Moving `high` to the largest signed byte lets one signed comparison test both ends.
    let moved = bytes + i8x16::splat(i8::MAX - high.cast_signed());
    moved.simd_gt(i8x16::splat(i8::MAX - (high - low + 1).cast_signed()))
}

fn equal(bytes: i8x16, byte: u8) -> i8x16 {
    bytes.simd_eq(i8x16::splat(byte.cast_signed()))
}
