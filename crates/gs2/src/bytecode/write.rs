//! Writes a bytecode file.

use super::{Function, Segment};

/// The contents of a file that is about to be written.
pub(crate) struct Container<'a> {
    pub(crate) segments: &'a [Segment],
    pub(crate) events: u32,
    pub(crate) functions: &'a [Function<'a>],
    /// The strings, each followed by a NUL.
    pub(crate) strings: &'a [u8],
    pub(crate) code: &'a [u8],
    pub(crate) trailer: &'a [u8],
}

impl Container<'_> {
    /// What the reference compiler writes after the last segment, and so do we.
    pub(crate) const TRAILER: &'static [u8] = b"\n";

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let table_size: usize = self
            .functions
            .iter()
            .map(|function| function.name.len() + 5)
            .sum();
        let sizes = [4, table_size, self.strings.len(), self.code.len()];
        let mut file =
            Vec::with_capacity(sizes.iter().sum::<usize>() + 8 * sizes.len() + self.trailer.len());
        for &segment in self.segments {
            file.extend((segment as u32).to_be_bytes());
            file.extend((sizes[segment as usize - 1] as u32).to_be_bytes());
            match segment {
                Segment::Events => file.extend(self.events.to_be_bytes()),
                Segment::Functions => {
                    for function in self.functions {
                        file.extend(function.entry.to_be_bytes());
                        file.extend_from_slice(function.name);
                        file.push(0);
                    }
                }
                Segment::Strings => file.extend_from_slice(self.strings),
                Segment::Code => file.extend_from_slice(self.code),
            }
        }
        file.extend_from_slice(self.trailer);
        file
    }
}
