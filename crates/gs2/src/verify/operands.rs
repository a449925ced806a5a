//! Checks that an instruction's operand suits its opcode.

use crate::bytecode::{Instruction, Module, OpInfo, Operand, OperandKind};
use bytewright_core::escape::excerpt;

const SLOTS: std::ops::Range<i32> = 0..1024;
const RANGE_MODES: std::ops::Range<i32> = 0..4;

/// What is wrong with the operand, as the end of a sentence about the instruction.
pub(super) fn fault(module: &Module<'_>, index: usize, info: &OpInfo) -> Option<String> {
    let Instruction { operand, .. } = module.code[index];
    match (info.operand, operand) {
        (OperandKind::None | OperandKind::Mode, Operand::None)
        | (OperandKind::Target | OperandKind::Number, Operand::Integer(..)) => None,
        (OperandKind::Number, Operand::Text(_)) => None,
        (OperandKind::String, Operand::String(entry, _)) => {
            let count = module.strings.len();
            (entry as usize >= count)
                .then(|| format!("names string {entry}, but the table holds {count}"))
        }
        (OperandKind::Integer, Operand::Integer(slot, _)) => (!SLOTS.contains(&slot))
            .then(|| format!("names slot {slot}, but slots run from 0 to 1023")),
        (OperandKind::Mode, Operand::Integer(mode, _)) => (!RANGE_MODES.contains(&mode))
            .then(|| format!("has mode {mode}, but modes run from 0 to 3")),
        (expected, found) => {
            let expected = match expected {
                OperandKind::None => "no operand",
                OperandKind::Target => "a jump target",
                OperandKind::Number => "a number",
                OperandKind::String => "a string",
                OperandKind::Integer | OperandKind::Mode => "an integer",
            };
            let found = match found {
                Operand::None => "none",
                Operand::String(..) => "a string",
                Operand::Integer(..) => "an integer",
                Operand::Text(_) => "a number as text",
            };
            Some(format!("takes {expected}, but has {found}"))
        }
    }
}

/// What is wrong with a number given as text. Clients differ in what they make of such text.
pub(super) fn malformed_number(module: &Module<'_>, index: usize) -> Option<String> {
    let text = module.number_text(index)?;
    let is_number = str::from_utf8(text).is_ok_and(|text| text.parse::<f64>().is_ok());
    (!is_number).then(|| format!("has the text `{}`, which is not a number", excerpt(text)))
}
