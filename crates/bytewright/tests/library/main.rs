//! Tests of what only the library does. The commands are tested through the programs.

mod detection;
mod fixing;
mod formatting;
mod formatting_gs2;
mod limits;
mod locations;
mod mistakes;
mod naming;
mod navigation;
mod packing;
mod running;
mod silence;
mod surface;
