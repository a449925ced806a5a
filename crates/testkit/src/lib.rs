//! Checks Bytewright from the outside: by what its output does, and against the reference compiler.

pub mod behaviour;
pub mod formatting;
pub mod gauge;
pub mod gs2;
pub mod hunt;
pub mod machine;
pub mod program;
pub mod promises;
pub mod reference;
mod scalar;
pub mod scaling;
pub mod shrink;
pub mod soulfu;
pub mod syntax;
