//! What the game's linker will not find.

use super::{Finding, Hazard};
use crate::bytecode::{FILE_PREFIX, Operand};
use crate::structure::Program;
use crate::surroundings::names_script;

pub(super) fn find(program: &Program<'_>) -> Vec<Finding> {
    let Some(members) = program.surroundings.members() else {
        return Vec::new();
    };
    let module = program.module;
    let hazard = |instruction| match (module.string_of(instruction), instruction.operand) {
        (Some(string), _) if string.text.starts_with(FILE_PREFIX) => {
            let hazard = if names_script(string.text) {
                Hazard::MissingScript
            } else {
                Hazard::MissingMember
            };
            (!members.has_linked(string.text)).then_some(hazard)
        }
        (_, Operand::Call(call)) => {
            let stem = program.scope.file_of(call.name)?;
            (!members.has_script(stem)).then_some(Hazard::MissingCallee)
        }
        _ => None,
    };
    let instructions = module.instructions.iter().enumerate();
    instructions
        .filter_map(|(at, instruction)| Some((at, hazard(instruction)?)))
        .collect()
}
