//! Describes each function's control flow for drawing.

use crate::Surroundings;
use crate::asm::Lister;
use crate::bytecode::{Instruction, Module, Op, Operand, Outline};
use bytewright_core::escape;
use bytewright_core::graph::{Flow, Graph, Step};

/// A graph for each function, in the order of the code.
pub fn graphs(module: &Module<'_>, surroundings: &Surroundings) -> Vec<Graph> {
    let lister = Lister {
        module,
        properties: surroundings.properties(),
    };
    let bodies = Outline::of(module).bodies.into_iter();
    bodies
        .map(|body| {
            let name = body
                .function
                .map_or(&b"(before the first function)"[..], |function| {
                    module.functions[function].name
                });
            Graph::new(
                escape::printable(name),
                steps(&module.instructions[body.instructions], lister),
            )
        })
        .collect()
}

fn steps(body: &[Instruction<'_>], lister: Lister<'_>) -> Vec<Step> {
    let mut steps: Vec<Step> = body
        .iter()
        .map(|instruction| {
            let mut text = String::new();
            lister.instruction(&mut text, instruction);
            Step {
                label: None,
                text,
                flow: flow(instruction, body),
            }
        })
        .collect();
    for index in 0..steps.len() {
        if let Flow::Jump(Some(target))
        | Flow::Branch {
            target: Some(target),
            ..
        } = steps[index].flow
        {
            let mut label = String::new();
            lister.place(&mut label, body[target].offset);
            steps[target].label = Some(label);
        }
    }
    steps
}

fn flow(instruction: &Instruction<'_>, body: &[Instruction<'_>]) -> Flow {
    match instruction.operand {
        Operand::Jump(offset) => {
            let target = body
                .binary_search_by_key(&offset, |other| other.offset)
                .ok();
            match instruction.op {
                Op::JUMP => Flow::Jump(target),
                _ => Flow::Branch {
                    target,
                    when: false,
                },
            }
        }
        _ if instruction.op.is_return() => Flow::Stop,
        _ => Flow::Next,
    }
}
