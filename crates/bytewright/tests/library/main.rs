//! Tests of what only the library does. The commands are tested through the programs.

mod detection;
mod locations;
mod surface;
