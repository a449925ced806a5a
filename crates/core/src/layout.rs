//! What a formatter of either language must offer, so that its work can be proved.

use crate::Diagnostics;
use std::ops::Range;

/// The choices that users have.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// The spaces for each level.
    pub indent: usize,
    /// The columns that a line should fit.
    pub line_width: usize,
}

impl Style {
    /// What the decompilers write.
    pub const DEFAULT: Self = Self {
        indent: 2,
        line_width: 100,
    };
}

/// What formatting must not change.
#[derive(Debug, Default)]
pub struct Essence {
    /// The bytecode of each script in the text, or whatever else decides that bytecode.
    pub code: Vec<Vec<u8>>,
    /// Where the comments are, in order. Blanks at the ends of their lines may change.
    pub comments: Vec<Range<usize>>,
}

/// A formatter. Its texts are those of [`SourceText::bytes`](crate::SourceText::bytes), with any
/// UTF-8 byte-order mark and with the line ends of the file.
pub trait Formatter {
    /// What [`Self::read`] learns that [`Self::lay_out`] needs, such as a tree.
    type Reading;

    /// Reads a text. Gives `None` after reporting a syntax error.
    fn read(&self, text: &[u8], diagnostics: &mut Diagnostics) -> Option<(Self::Reading, Essence)>;

    /// The formatted text. A line keeps its line end, and a new line takes the [`line_end_near`] it.
    fn lay_out(&self, text: &[u8], reading: &Self::Reading, style: Style) -> Vec<u8>;
}

/// The line end of the line that holds `offset`, or else of the line before, or else LF.
pub fn line_end_near(text: &[u8], offset: usize) -> &'static [u8] {
    let (before, after) = text.split_at(offset);
    let next = memchr::memchr2(b'\n', b'\r', after).map(|at| offset + at);
    match next.or_else(|| memchr::memrchr2(b'\n', b'\r', before)) {
        Some(at) if text[at..].starts_with(b"\r\n") || text[..=at].ends_with(b"\r\n") => b"\r\n",
        Some(at) if text[at] == b'\r' => b"\r",
        _ => b"\n",
    }
}
