//! Graal Script 2: its source, its bytecode and every step between them.
//!
//! This is an inner crate with no stable interface. Depend on `bytewright` instead.

pub mod asm;
mod builtin;
pub mod bytecode;
pub mod codes;
pub mod compile;
pub mod decompile;
pub mod graph;
pub mod host;
mod quirk;
mod syntax;
pub mod verify;
