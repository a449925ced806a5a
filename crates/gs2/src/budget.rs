//! The limits on size. A small script can ask for much more than it is long, so each step that
//! multiplies its input asks the budget before it goes on.

use bytewright_core::{Diagnostic, limits};

/// The most strings in a file, as each takes many times its size in memory. No compiler can fit
/// more into the largest script, as it writes code for each.
pub(crate) const MOST_STRINGS: usize = 8 << 20;

/// The most functions in a file, for the same reason.
pub(crate) const MOST_FUNCTIONS: usize = 2 << 20;

// More nodes than these give more bytecode than the budget allows, unless most are empty.
pub(crate) const MOST_EXPRS: usize = 36 << 20;
pub(crate) const MOST_STMTS: usize = 13 << 20;

/// The official compiler's passes keep tables beside the tree, which must then be smaller.
pub(crate) const MOST_OFFICIAL_EXPRS: usize = 24 << 20;

/// The most decompiled text. It stays below a doubling of its buffer.
pub(crate) const MOST_PRINTED_BYTES: usize = 2 * limits::SCRIPT_BYTES - (1 << 20);

/// The memory that the decompiler may take. The largest script of plain statements just fits.
pub(crate) const MOST_DECOMPILER_BYTES: usize = 1400 << 20;

/// The room for bytecode, which all the scripts of one file share.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// `None` once a script has asked for too much.
    left: Option<usize>,
}

impl Budget {
    pub(crate) fn for_one_file() -> Self {
        Self {
            left: Some(limits::SCRIPT_BYTES),
        }
    }

    pub(crate) fn allows(self, bytes: usize) -> bool {
        self.left.is_some_and(|left| bytes <= left)
    }

    pub(crate) fn is_overdrawn(self) -> bool {
        self.left.is_none()
    }

    pub(crate) fn spend(&mut self, bytes: usize) {
        self.left = self.left.and_then(|left| left.checked_sub(bytes));
    }

    /// The error for an overdrawn budget.
    pub(crate) fn error() -> Diagnostic {
        limits::would_be_too_large("the bytecode", limits::SCRIPT_BYTES)
    }
}
