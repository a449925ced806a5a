//! Checks Bytewright from the outside: by what its output does, and against the reference compiler.

pub mod behaviour;
pub mod machine;
pub mod program;
mod scalar;
pub mod shrink;
pub mod syntax;
