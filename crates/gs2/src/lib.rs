//! Graal Script 2: its source, its bytecode and every step between them.
//!
//! This is an inner crate with no stable interface. Depend on `bytewright` instead.

mod analysis;
pub mod asm;
mod budget;
mod builtin;
pub mod bytecode;
pub mod check;
pub mod codes;
pub mod compile;
pub mod decompile;
mod defect;
mod engine;
pub mod format;
mod generate;
pub mod graph;
pub mod host;
mod lower;
pub mod navigation;
mod script;
pub mod server;
mod syntax;
pub mod verify;
mod word_index;

pub use syntax::gs1;
