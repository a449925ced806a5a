//! What a decompiler returns.

/// What came of compiling decompiled source again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It gives the same bytes.
    Identical,
    /// It gives the same bytes in GS2's compatibility mode only.
    IdenticalWithCompat,
    /// It gives other bytes, or does not compile.
    NotIdentical,
    /// It does so with `--official`: the original is the official Graal compiler's.
    IdenticalWithOfficial,
}

/// Source recovered from bytecode.
#[derive(Clone, Debug)]
pub struct Decompiled {
    /// The source, with the verdict in its first line. Strings keep their bytes, so it need not be UTF-8.
    pub text: Vec<u8>,
    /// What came of compiling it again.
    pub verdict: Verdict,
    /// Whether the verdict holds only apart from the bytes after a GS2 file's last segment.
    pub trailer_differs: bool,
    /// Whether every function became source; if not, the others stand as commented assembly.
    pub complete: bool,
}
