//! Places in a text.

use std::ops::Range;

/// A range of bytes in a text. Lines and columns are worked out only when someone is shown them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The offset of the first byte.
    pub start: u32,
    /// The offset just past the last byte.
    pub end: u32,
}

impl Span {
    /// The span as a range for slicing.
    #[inline]
    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

// Only the format crates make spans.
#[doc(hidden)]
impl Span {
    /// The bytes from `start` up to `end`. The size limit on scripts keeps both within 32 bits.
    #[inline]
    pub const fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    /// The gap before the byte at `offset`.
    #[inline]
    pub const fn gap(offset: u32) -> Self {
        Self {
            start: offset,
            end: offset,
        }
    }

    /// From the start of this span to the end of `last`.
    #[inline]
    #[must_use]
    pub const fn to(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end,
        }
    }
}

/// Says that the instructions from this one up to the next mark come from a place in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceMark {
    /// The index of the first instruction, counted from 0.
    pub instruction: u32,
    /// The byte offset of the source that it comes from.
    pub offset: u32,
}
