//! Jump threading: a jump that lands on another goes straight to where that one leads.

use crate::bytecode::Op;
use crate::bytecode::Width;
use crate::generate::code::Code;

/// The number of no jump.
const NO_JUMP: u32 = u32::MAX;

/// A jump passes at most a plain jump, an `AND` and a test that are threaded already. Only a circle is longer.
const MOST_STEPS: u8 = 4;

/// Threads every jump, and gives each the narrowest operand.
pub(super) fn thread(code: &mut Code) {
    let mut jump_at = vec![NO_JUMP; code.address() as usize + 1];
    for (number, jump) in (0..).zip(&code.jumps) {
        jump_at[jump.address as usize] = number;
    }
    // A jump is threaded before those that land on it, so that each takes a few steps at most.
    let (mut is_begun, mut pending) = (vec![false; code.jumps.len()], Vec::new());
    for first in 0..code.jumps.len() {
        code.jumps[first].width = Width::One;
        pending.extend((!is_begun[first]).then_some((first, 0)));
        while let Some((number, steps)) = pending.pop() {
            is_begun[number] = true;
            let jump = code.jumps[number];
            let landing = jump_at[code.address_of(jump.label) as usize] as usize;
            let Some(op) = code
                .jumps
                .get(landing)
                .and_then(|next| through(jump.op, next.op))
            else {
                continue;
            };
            if !is_begun[landing] {
                pending.extend([(number, steps), (landing, 0)]);
            } else if steps < MOST_STEPS {
                (code.jumps[number].op, code.jumps[number].label) = (op, code.jumps[landing].label);
                pending.push((number, steps + 1));
            }
        }
    }
}

/// What a jump becomes by passing through the one that it lands on, if it can.
fn through(jump: Op, landing: Op) -> Option<Op> {
    match (jump, landing) {
        (Op::JUMP | Op::JUMP_IF_TRUE | Op::JUMP_IF_FALSE | Op::AND | Op::OR, Op::JUMP)
        | (Op::OR, Op::OR) => Some(jump),
        (Op::AND, Op::AND | Op::JUMP_IF_FALSE) => Some(landing),
        _ => None,
    }
}
