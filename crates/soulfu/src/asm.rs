//! Assembly text: a listing that loses nothing, and the assembler that reads it back.

mod assemble;
mod disassemble;
mod lister;
mod operand;

pub use assemble::assemble;
pub use disassemble::disassemble;

pub(crate) use lister::Lister;

/// The name and version on the `.format` line.
const FORMAT: &str = "soulfu";
const VERSION: u32 = 1;
