//! Cuts a function's code into statements.
//!
//! Nothing marks the end of a statement, but nothing discards its value either. So the values
//! that are never taken off the stack are exactly the statements, in order.

use super::Obstacle;
use crate::bytecode::{Instruction, Op, Operand};
use smallvec::SmallVec;
use std::ops::Range;

/// The last instruction of each operand of an expression.
pub(crate) type Operands = SmallVec<[usize; 8]>;

/// A function's code, understood as expressions. Indexes count from its first instruction.
pub(crate) struct Statements {
    /// The instructions of each statement. A `JUMP` is one of its own.
    pub(crate) ranges: Vec<Range<usize>>,
    /// For each instruction, the first instruction of the expression that it completes.
    pub(crate) starts: Vec<usize>,
    /// For each instruction, whether it is a conversion that the compiler adds by itself.
    pub(crate) is_implied: Vec<bool>,
}

/// Finds the statements in `code`. `arity` gives the number of arguments of a script function.
pub(super) fn find(
    code: &[Instruction<'_>],
    arity: impl Fn(&[u8]) -> usize,
) -> Result<Statements, Obstacle> {
    let mut found = Statements {
        ranges: Vec::with_capacity(code.len() / 2),
        starts: Vec::with_capacity(code.len()),
        is_implied: vec![false; code.len()],
    };
    // The last instruction of each value on the stack.
    let mut values: Vec<usize> = Vec::with_capacity(code.len() / 2);
    for (at, instruction) in code.iter().enumerate() {
        let obstacle = |reason| Obstacle {
            instruction: at,
            reason,
        };
        if let Some(reason) = lacks_spelling(instruction) {
            return Err(obstacle(reason));
        }
        if instruction.op == Op::PUSH {
            found.starts.push(at);
            values.push(at);
            continue;
        }
        let count = match instruction.operand {
            Operand::Call(call) => arity(call.name),
            _ => instruction.op.row().pops.len(),
        };
        let first = values.len().checked_sub(count).ok_or(obstacle(
            "an instruction takes a value that no expression gives",
        ))?;
        let is_conversion = |&value: &usize| matches!(code[value].op, Op::TOINT | Op::TOFLOAT);
        if values[first..].iter().any(is_conversion) {
            found.imply_conversions(instruction.op, &values[first..], code);
        }
        found
            .starts
            .push(values.get(first).map_or(at, |&value| found.starts[value]));
        values.truncate(first);
        values.push(at);
        // A return stays on the stack, as the code for `return a + 1` goes on to add to it.
        if matches!(instruction.operand, Operand::Jump(_)) {
            found
                .ranges
                .extend(values.drain(..).map(|last| found.starts[last]..last + 1));
        }
    }
    found
        .ranges
        .extend(values.into_iter().map(|last| found.starts[last]..last + 1));
    Ok(found)
}

impl Statements {
    /// The values that the instruction `at` takes, in order.
    pub(crate) fn operands(&self, at: usize) -> Operands {
        let (mut operands, mut end) = (Operands::new(), at);
        while end > self.starts[at] {
            operands.push(end - 1);
            end = self.starts[end - 1];
        }
        operands.reverse();
        operands
    }

    /// Marks the conversions among the `arguments` of `op` that need not be written.
    fn imply_conversions(&mut self, op: Op, arguments: &[usize], code: &[Instruction<'_>]) {
        // The compiler converts a value once, so of two conversions in a row one must stay.
        let is_optional = |this: &Self, at: usize| {
            matches!(code[at].op, Op::TOINT | Op::TOFLOAT) && !this.is_implied[at - 1]
        };
        let candidates = if op.is_builtin()
            || op.is_return()
            || matches!(op, Op::CALLFUNCTION | Op::IFFALSEJUMP)
        {
            arguments
        } else if op.row().pops == "FF" {
            // An operator converts an int only beside a float, so one operand must stay a float.
            if is_optional(self, arguments[1]) {
                &arguments[1..]
            } else {
                &arguments[..1]
            }
        } else {
            &[]
        };
        for &argument in candidates {
            self.is_implied[argument] = is_optional(self, argument);
        }
    }
}

/// Why no source can give an instruction, if that is so.
fn lacks_spelling(instruction: &Instruction<'_>) -> Option<&'static str> {
    match instruction.operand {
        _ if instruction.op.is_unused() => Some("an opcode has no meaning"),
        Operand::BadTarget(_) => Some("a store has no target"),
        Operand::Address(_) | Operand::Member(_) if instruction.string.is_none() => {
            Some("a linked operand belongs to no string")
        }
        Operand::Float(bits)
            if f32::from_bits(bits).is_nan() || f32::from_bits(bits) == f32::NEG_INFINITY =>
        {
            Some("a float has no spelling")
        }
        _ => None,
    }
}
