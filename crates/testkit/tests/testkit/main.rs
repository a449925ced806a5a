//! Checks of the toolchain by what its output does, and checks of the tools that do the checking.

mod findings;
mod limits;
mod machine;
mod other_defects;
mod positions;
mod properties;
mod shrink;
mod wrong_results;
