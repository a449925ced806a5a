//! Reads steps that `normalise` has marked as doubtful: code that takes values which are not
//! there, leaves others behind, or jumps out of the middle of an expression. Sound code never
//! comes here.

mod jumps;
mod leftovers;
mod operands;
