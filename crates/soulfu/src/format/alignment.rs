//! Keeps comments that stood in one column, on neighbouring lines, in one column.

use bytewright_core::text;

/// The comments of the last lines, each written one space after its code.
#[derive(Default)]
pub(super) struct Alignment {
    /// The column that they had.
    column: usize,
    /// The offset and the column that each has now.
    comments: Vec<(usize, usize)>,
}

impl Alignment {
    /// Whether a comment that had `before` it on its line stood below these.
    pub(super) fn is_continued_by(&self, before: &[u8]) -> bool {
        !self.comments.is_empty() && width(before) == self.column
    }

    /// Notes a comment that had `before` it, and is written next, on the line at `line_start`.
    pub(super) fn add(&mut self, before: &[u8], line_start: usize, out: &mut Vec<u8>) {
        let column = width(&out[line_start..]);
        if !self.is_continued_by(before) {
            self.finish(out);
            self.column = width(before);
        }
        self.comments.push((out.len(), column));
    }

    /// Moves the comments to the column of the rightmost.
    #[inline]
    pub(super) fn finish(&mut self, out: &mut Vec<u8>) {
        if let [(start, _), _, ..] = self.comments[..] {
            let columns = self.comments.iter().map(|&(_, column)| column);
            let rightmost = columns.max().unwrap_or_default();
            let (tail, mut copied) = (out.split_off(start), 0);
            for &(offset, column) in &self.comments {
                out.extend(&tail[copied..offset - start]);
                out.resize(out.len() + rightmost - column, b' ');
                copied = offset - start;
            }
            out.extend(&tail[copied..]);
        }
        self.comments.clear();
    }
}

fn width(bytes: &[u8]) -> usize {
    text::mixed(bytes).chars().count()
}
