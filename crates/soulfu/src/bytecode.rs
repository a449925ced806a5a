//! The RUN file: its opcodes, its instructions, its tables and its links.

mod instruction;
mod link;
mod module;
mod opcode;
mod outline;
mod properties;
mod reference;
pub(crate) mod write;

pub use instruction::{Call, Instruction, Operand, Type, Variable, Width};
pub use link::{Linkage, SLOT_NAMES};
pub use module::{Function, Module, StringEntry, looks_like};
pub use opcode::Op;
pub use outline::{Body, Outline};
pub use reference::{ReferenceRow, reference_rows};

pub(crate) use instruction::{LOCALS, property_push};
pub(crate) use link::{FILE_PREFIX, is_slot_name};
pub(crate) use module::{UNUSED_SITE, too_large};
pub(crate) use opcode::Follows;
pub(crate) use properties::Properties;

/// The size of the largest RUN file, whose offsets are 16 bits wide.
pub(crate) const MAX_FILE_BYTES: usize = u16::MAX as usize;

/// A call with more arguments of one type overruns a buffer in the game.
pub(crate) const MAX_PARAMETERS: usize = 16;
