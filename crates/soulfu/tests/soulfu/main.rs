//! Tests of the SoulFu toolchain, on a sample mod and on generated scripts.

mod archive;
mod asm;
mod compile;
mod decompile;
mod generated;
mod hazards;
mod limits;
mod support;
mod verify;
