//! Turns a tree and its facts into bytecode.
//!
//! The files beside this one are a plain, correct compiler. Whatever depends on which compiler's
//! bytes are wanted, it leaves to a [`Target`]; those are in the subfolders. Where several shapes
//! are equally right, such as the order of stacked `case` labels, the plain one is the reference's.

mod assignment;
mod branches;
mod call;
mod code;
mod conversion;
mod exits;
mod expression;
mod function;
mod generator;
mod logic;
mod loops;
mod objects;
pub(crate) mod official;
mod opcodes;
mod operator;
mod program;
pub(crate) mod reference;
mod statement;
mod strings;
mod target;

pub(crate) use conversion::{Need, Operands};
pub(crate) use target::Target;

use crate::analysis::Facts;
use crate::budget::Budget;
use crate::syntax::{Symbols, Tree};
use bytewright_core::{Diagnostics, SourceMark};
use generator::Generator;

/// A script that has been parsed and analysed.
pub(crate) struct Analysed<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) symbols: &'a mut Symbols,
    pub(crate) facts: &'a Facts,
}

pub(crate) struct Generated {
    pub(crate) bytecode: Vec<u8>,
    /// Whether the script's own statements gave no instruction.
    pub(crate) is_empty: bool,
    pub(crate) source_map: Vec<SourceMark>,
}

/// The bytecode of a script, unless that is more than the `budget` allows.
pub(crate) fn generate<T: Target>(
    script: Analysed<'_>,
    target: T,
    budget: &mut Budget,
    diagnostics: &mut Diagnostics,
) -> Option<Generated> {
    let mut generator = Generator::new(script, target, *budget, diagnostics);
    let top_level = &generator.tree.top;
    generator.statements(top_level);
    let (is_empty, size) = (generator.code.address() == 0, generator.size());
    let source_map = std::mem::take(&mut generator.marks);
    let bytecode = budget.allows(size).then(|| T::finish(generator));
    budget.spend(size.max(bytecode.as_ref().map_or(0, Vec::len)));
    if budget.is_overdrawn() {
        diagnostics.push(Budget::error());
        return None;
    }
    Some(Generated {
        bytecode: bytecode?,
        is_empty,
        source_map,
    })
}
