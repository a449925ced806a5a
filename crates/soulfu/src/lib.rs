//! SoulFu scripts: their source (`.SRC`), their bytecode (`.RUN`) and the game's archive.
//!
//! A script cannot be understood alone. Property names come from the mod's DEFINE.TXT, and the
//! types of a call from the file that it calls into, so most functions take [`Surroundings`].
//!
//! This is an inner crate with no stable interface. Depend on `bytewright` instead.

pub mod archive;
pub mod asm;
pub mod bytecode;
pub mod codes;
pub mod compatibility;
pub mod compile;
pub mod decompile;
pub mod format;
pub mod graph;
pub mod hazard;
mod naming;
pub mod navigation;
mod structure;
mod surroundings;
mod syntax;
pub mod verify;
mod words;

pub use naming::Neighbours;
pub use surroundings::{Members, Surroundings};
