//! Tells the official compiler's output from the reference's and ours.
//!
//! Only the code can: the trailer is lost or changed on the way through a network.

use super::{Instruction, Module, Op, Operand, Width};

impl Module<'_> {
    /// Whether this comes from the official Graal compiler.
    pub fn is_official(&self) -> bool {
        // The other compilers end every file with a return of their own.
        let Some((_, before)) = self
            .code
            .split_last()
            .filter(|(last, _)| last.op == Op::RETURN)
        else {
            return true;
        };
        // An assignment that is used as a value ends in its store.
        let has_value = |last: &Instruction| {
            last.op == Op::ASSIGN || last.op.info().is_some_and(|info| info.effect.pushes > 0)
        };
        let uses_slots = || {
            self.code
                .iter()
                .any(|instruction| instruction.op == Op::BIND)
        };
        uses_slots()
            || (before.last().is_some_and(has_value)
                && self
                    .has_narrow_jumps()
                    .unwrap_or_else(|| self.ends_in_closing_return() || self.ends_in_function()))
    }

    /// Whether near forward jumps have one byte, as only the official compiler gives them, if there are any.
    fn has_narrow_jumps(&self) -> Option<bool> {
        self.code
            .iter()
            .enumerate()
            .find_map(|(index, instruction)| {
                let target = instruction.target().filter(|&target| target > index)?;
                let is_narrow = matches!(instruction.operand(), Operand::Integer(_, Width::One));
                i8::try_from(target).is_ok().then_some(is_narrow)
            })
    }

    /// Whether it has a function, and ends in the `return 0;` that closes one.
    fn ends_in_closing_return(&self) -> bool {
        let is_zero = |value: &Instruction| value.op == Op::NUMBER && value.integer() == Some(0);
        !self.functions.is_empty() && matches!(&self.code[..], [.., value, _] if is_zero(value))
    }

    /// Whether the last return is a function's own: every earlier one since its entry is jumped past.
    fn ends_in_function(&self) -> bool {
        let entries = self
            .functions
            .iter()
            .map(|function| function.entry as usize);
        let passes_rest = |&entry: &usize| {
            let skip = entry
                .checked_sub(1)
                .and_then(|before| self.code.get(before));
            skip.and_then(Instruction::target) == Some(self.code.len())
        };
        let Some(entry) = entries.filter(passes_rest).max() else {
            return false;
        };
        let mut furthest = 0;
        (entry..self.code.len() - 1).all(|index| {
            furthest = furthest.max(self.code[index].target().unwrap_or(0));
            self.code[index].op != Op::RETURN || furthest > index
        })
    }
}
