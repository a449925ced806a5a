//! A function's statements in basic blocks, and the locals that each block may still read.

use crate::bytecode::{Op, Operand, Variable};
use crate::structure::Body;
use std::ops::Range;

/// A bit for each local, by [`Variable::local_index`].
pub(super) type Locals = u64;

pub(super) struct Block {
    /// The indexes of its statements.
    pub(super) statements: Range<usize>,
    /// The block that its last statement jumps to. A jump out of the function leads to none.
    pub(super) target: Option<usize>,
    /// The block after it, unless it ends in an unconditional jump.
    pub(super) next: Option<usize>,
    /// The locals whose value at its start may be read.
    pub(super) live: Locals,
}

pub(super) fn blocks(body: &Body<'_>) -> Vec<Block> {
    let ranges = &body.statements.ranges;
    let last_of = |statement: usize| &body.code[ranges[statement].end - 1];
    let target_of = |statement| match last_of(statement).operand {
        Operand::Jump(offset) => ranges
            .binary_search_by_key(&offset, |range| body.code[range.start].offset)
            .ok(),
        _ => None,
    };
    // For each statement that starts a block, and for the end, the number of that block.
    let mut numbers = vec![None; ranges.len() + 1];
    (numbers[0], numbers[ranges.len()]) = (Some(0), Some(0));
    let mut targets = vec![None; ranges.len()];
    for (statement, target) in targets.iter_mut().enumerate() {
        let last = last_of(statement);
        if matches!(last.operand, Operand::Jump(_)) || last.op.is_return() {
            *target = target_of(statement);
            numbers[statement + 1] = Some(0);
            numbers[target.unwrap_or(0)] = Some(0);
        }
    }
    let mut starts = Vec::with_capacity(numbers.len());
    for (statement, number) in numbers
        .iter_mut()
        .enumerate()
        .filter(|(_, it)| it.is_some())
    {
        *number = Some(starts.len());
        starts.push(statement);
    }

    let block = |(number, &[start, end]): (usize, &[usize; 2])| {
        let last = last_of(end - 1).op;
        Block {
            statements: start..end,
            target: targets[end - 1].and_then(|target| numbers[target]),
            next: (end < ranges.len() && last != Op::JUMP && !last.is_return())
                .then_some(number + 1),
            live: 0,
        }
    };
    let mut blocks: Vec<_> = starts.array_windows().enumerate().map(block).collect();
    find_live_locals(&mut blocks, body);
    blocks
}

/// Each pass carries the news over one more jump backwards. A tangle that needs more passes than
/// loops can be nested keeps every local alive.
fn find_live_locals(blocks: &mut [Block], body: &Body<'_>) {
    let effects: Vec<_> = blocks.iter().map(|it| reads_and_writes(it, body)).collect();
    for _ in 0..crate::syntax::MAX_LEVEL {
        let mut has_changed = false;
        for (number, (read, written)) in effects.iter().enumerate().rev() {
            let successors = [blocks[number].target, blocks[number].next];
            let later = successors.into_iter().flatten();
            let live = read | later.fold(0, |all, it| all | blocks[it].live) & !written;
            has_changed |= std::mem::replace(&mut blocks[number].live, live) != live;
        }
        if !has_changed {
            return;
        }
    }
    blocks.iter_mut().for_each(|block| block.live = Locals::MAX);
}

/// The locals that a block reads before it assigns them, and those that it assigns.
fn reads_and_writes(block: &Block, body: &Body<'_>) -> (Locals, Locals) {
    let ranges = &body.statements.ranges[block.statements.clone()];
    let (mut read, mut written) = (0, 0);
    for instruction in ranges.iter().flat_map(|range| &body.code[range.clone()]) {
        match instruction.operand {
            Operand::Variable(local @ (Variable::Int(_) | Variable::Float(_)))
                if instruction.op.int_twin() == Op::EQUALS =>
            {
                written |= bit(local);
            }
            Operand::Variable(variable) => read |= bit(variable) & !written,
            _ => {}
        }
    }
    (read, written)
}

/// The bit of a local, or of a property's object.
pub(super) fn bit(variable: Variable) -> Locals {
    1 << variable.local_index()
}

/// The index of each local in a set.
pub(super) fn each(mut locals: Locals) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (locals != 0).then(|| locals.trailing_zeros() as usize)?;
        locals &= locals - 1;
        Some(first)
    })
}
