//! Reads big-endian binary files, and says where they fall short.

use crate::{Diagnostic, Place, codes};

/// Why and where a binary file cannot be read. It is boxed to keep `Result` small in hot loops.
#[derive(Debug)]
pub struct ReadError(Box<Diagnostic>);

impl ReadError {
    /// A fault at a byte offset of the file.
    #[cold]
    pub fn new(offset: usize, message: impl Into<String>) -> Self {
        Self(Box::new(Diagnostic::new(
            codes::DAMAGED,
            Place::Byte(offset as u32),
            message,
        )))
    }
}

impl From<ReadError> for Diagnostic {
    fn from(error: ReadError) -> Self {
        *error.0
    }
}

/// A cursor over a file or a part of one. Each read names `what` it is after, for the error.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    rest: &'a [u8],
    end: usize,
}

impl<'a> Reader<'a> {
    /// Reads a whole file.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::at(bytes, 0)
    }

    /// Reads `bytes`, which start at `offset` in their file.
    pub fn at(bytes: &'a [u8], offset: usize) -> Self {
        Self {
            rest: bytes,
            end: offset + bytes.len(),
        }
    }

    /// The file offset of the next byte.
    #[inline]
    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    /// The bytes not yet read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Reads `count` bytes.
    #[inline]
    pub fn bytes(&mut self, count: usize, what: &str) -> Result<&'a [u8], ReadError> {
        let (taken, rest) = self
            .rest
            .split_at_checked(count)
            .ok_or_else(|| self.cut(count, what))?;
        self.rest = rest;
        Ok(taken)
    }

    /// Reads `N` bytes.
    #[inline]
    pub fn array<const N: usize>(&mut self, what: &str) -> Result<[u8; N], ReadError> {
        let (taken, rest) = self
            .rest
            .split_first_chunk()
            .ok_or_else(|| self.cut(N, what))?;
        self.rest = rest;
        Ok(*taken)
    }

    /// Reads one byte.
    #[inline]
    pub fn u8(&mut self, what: &str) -> Result<u8, ReadError> {
        self.array(what).map(u8::from_be_bytes)
    }

    /// Reads a big-endian `u16`.
    #[inline]
    pub fn u16(&mut self, what: &str) -> Result<u16, ReadError> {
        self.array(what).map(u16::from_be_bytes)
    }

    /// Reads a big-endian `u32`.
    #[inline]
    pub fn u32(&mut self, what: &str) -> Result<u32, ReadError> {
        self.array(what).map(u32::from_be_bytes)
    }

    /// Reads text up to a NUL, and the NUL.
    pub fn text(&mut self, what: &str) -> Result<&'a [u8], ReadError> {
        let Some(length) = memchr::memchr(0, self.rest) else {
            let message = format!("{what} is cut short: it has no closing NUL byte");
            return Err(ReadError::new(self.offset(), message));
        };
        let text = &self.rest[..length];
        self.rest = &self.rest[length + 1..];
        Ok(text)
    }

    #[cold]
    fn cut(&self, count: usize, what: &str) -> ReadError {
        let left = self.rest.len();
        ReadError::new(
            self.offset(),
            format!("{what} is cut short: only {left} of {count} bytes are there"),
        )
    }
}
