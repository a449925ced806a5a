//! The limits that keep hostile input from exhausting memory or the stack.

/// The largest script, as source, assembly or bytecode. It keeps every offset within 32 bits.
pub const SCRIPT_BYTES: usize = 64 << 20;

/// The largest archive.
pub const ARCHIVE_BYTES: usize = 1 << 30;

/// The deepest nesting of expressions and statements. Recursive walks fit a 1 MiB stack with it.
pub const NESTING: usize = 256;

/// The most diagnostics kept for one file. The rest are only counted.
pub const DIAGNOSTICS: usize = 100;
