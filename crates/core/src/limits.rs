//! The limits that keep hostile input from exhausting memory or the stack.

use crate::{Diagnostic, Place, codes};

/// The largest script, as source, assembly or bytecode. It keeps every offset within 32 bits.
pub const SCRIPT_BYTES: usize = 64 << 20;

/// The largest archive.
pub const ARCHIVE_BYTES: usize = 1 << 30;

/// The largest listing. The largest script, as a compiler writes it, lists in a little less.
/// JavaScript's strings cannot be that long.
pub const LISTING_BYTES: usize = if cfg!(target_family = "wasm") {
    256 << 20
} else {
    896 << 20
};

/// The deepest nesting of expressions and statements. Recursive walks fit a 1 MiB stack with it.
pub const NESTING: usize = 256;

/// The most diagnostics kept for one file. The rest are only counted.
pub const DIAGNOSTICS: usize = 100;

/// The error for `what`, such as "the bytecode", passing a limit of so many bytes.
pub fn would_be_too_large(what: &str, limit: usize) -> Diagnostic {
    too_large(format!(
        "{what} would be larger than the limit of {} MiB",
        limit >> 20
    ))
}

/// The error for a file that is past a limit.
pub fn too_large(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(codes::TOO_LARGE, Place::File, message)
}
