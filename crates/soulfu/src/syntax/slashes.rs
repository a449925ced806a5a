//! The game's memory of where comments started.
//!
//! Its lexer has a buffer for each token position, which it reuses from line to line. It looks
//! there for `//` before it has ended the token. So a lone `/` starts a comment if the last text
//! at its position had `/` as its second character. The game's GENERIC.SRC relies on that.

/// Sets of token positions, with a bit for each.
#[derive(Clone, Copy, Default)]
pub(super) struct StaleSlashes {
    /// Where a `/` would start a comment now.
    now: u64,
    /// Where it would have after any line so far.
    pub(super) ever: u64,
}

impl StaleSlashes {
    #[inline]
    pub(super) fn bit(position: usize) -> u64 {
        1u64.unbounded_shl(position as u32)
    }

    #[inline]
    pub(super) fn is_at(self, position: usize) -> bool {
        self.now & Self::bit(position) != 0
    }

    pub(super) fn overwrite(&mut self, position: usize) {
        self.now &= !Self::bit(position);
    }

    /// Notes a line of so many `tokens`, which leaves slashes at the `fresh` positions.
    #[inline]
    pub(super) fn end_line(&mut self, tokens: usize, fresh: u64) {
        self.now = self.now & u64::MAX.unbounded_shl(tokens as u32) | fresh;
        self.ever |= fresh;
    }
}
