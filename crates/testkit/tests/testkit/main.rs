//! Checks of the toolchain by what its output does, and checks of the tools that do the checking.

mod machine;
mod shrink;
