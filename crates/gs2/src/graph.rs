//! The control flow of each function, for drawing.

use crate::asm::Lister;
use crate::bytecode::{Module, Op, Outline};
use bytewright_core::graph::{Flow, Graph, Step};
use bytewright_core::{Diagnostics, limits};

/// The name of the graph of the code outside all functions.
const TOP_LEVEL: &str = "(top level)";

// The drawing of so much takes about a gigabyte.
const MOST_INSTRUCTIONS: usize = 5_000_000;
const MOST_EXITS: usize = 500_000;

/// One graph for the top-level code, if that does more than pass over functions, then one for each function.
pub fn graphs(module: &Module<'_>, diagnostics: &mut Diagnostics) -> Option<Vec<Graph>> {
    let exits = module
        .code
        .iter()
        .filter(|instruction| instruction.op.can_leave());
    if module.code.len() > MOST_INSTRUCTIONS || exits.count() + module.functions.len() > MOST_EXITS
    {
        diagnostics.push(limits::too_large(format!("the file is too large to draw: the limit is {MOST_INSTRUCTIONS} instructions, with {MOST_EXITS} jumps, returns and functions")));
        return None;
    }
    let (outline, lister) = (Outline::of(module), Lister::of(module));
    let mut members = vec![Vec::new(); outline.bodies.len() + 1];
    for index in 0..module.code.len() {
        members[outline.owner(index).map_or(0, |owner| owner + 1)].push(index);
    }
    let has_top_level = members[0]
        .iter()
        .any(|&index| !matches!(module.code[index].op, Op::JUMP | Op::RETURN));
    let names =
        std::iter::once(TOP_LEVEL.to_owned()).chain(outline.bodies.iter().map(|body| body.title()));
    let graphs = names
        .zip(&members)
        .skip(usize::from(!has_top_level && !outline.bodies.is_empty()))
        .map(|(name, own)| {
            Graph::new(
                name,
                own.iter().map(|&index| step(module, &lister, own, index)),
            )
        });
    Some(graphs.collect())
}

/// The step for one of a function's `own` instructions.
fn step(module: &Module<'_>, lister: &Lister<'_>, own: &[usize], index: usize) -> Step {
    let instruction = &module.code[index];
    let target = instruction
        .target()
        .and_then(|target| own.binary_search(&target).ok());
    let flow = match instruction.op {
        Op::RETURN => Flow::Stop,
        Op::JUMP => Flow::Jump(target),
        op if op.is_jump() => Flow::Branch {
            target,
            when: matches!(op, Op::JUMP_IF_TRUE | Op::OR),
        },
        _ => Flow::Next,
    };
    Step {
        label: lister.label(index),
        text: lister.text(index),
        flow,
    }
}
