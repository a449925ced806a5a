//! The compiled form: opcodes, instructions and the container around them.

mod header;
mod instruction;
mod module;
mod opcode;
mod origin;
mod outline;
mod write;

pub use header::Header;
pub use instruction::{Instruction, Operand, Width};
pub use module::{Function, Module, Segment, looks_like};
pub use opcode::{Effect, Op, OpInfo, OperandKind};
pub use outline::{Body, Outline};

pub(crate) use instruction::{Encoded, is_only_operands, push_text_operand};
pub(crate) use write::Container;
