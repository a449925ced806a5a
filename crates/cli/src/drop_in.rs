//! Replacements for the two tools that came before. They only translate arguments and lay out text.

pub mod gs2test;
pub mod soulfu_analyser;
