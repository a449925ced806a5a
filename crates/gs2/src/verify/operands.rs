//! Checks that an instruction's operand suits its opcode.

use super::findings::Findings;
use crate::bytecode::{Instruction, Module, OpInfo, Operand, OperandKind};
use crate::codes;
use bytewright_core::escape::excerpt;
use std::fmt::Arguments;

const SLOTS: std::ops::Range<i32> = 0..1024;
const RANGE_MODES: std::ops::Range<i32> = 0..4;

/// Whether the operand is one of the usual ones that plainly suit the opcode.
#[inline(always)]
pub(super) fn is_usual(module: &Module<'_>, instruction: &Instruction, info: &OpInfo) -> bool {
    match instruction.operand() {
        Operand::None => info.operand == OperandKind::None,
        Operand::String(entry, _) => {
            info.operand == OperandKind::String && (entry as usize) < module.strings.len()
        }
        Operand::Integer(..) => matches!(info.operand, OperandKind::Target | OperandKind::Number),
        Operand::Text(_) => false,
    }
}

/// Reports what is wrong with an operand that is not usual.
#[inline(never)]
pub(super) fn check(module: &Module<'_>, index: usize, info: &OpInfo, findings: &mut Findings<'_>) {
    let mut report = |fault: Arguments<'_>| findings.report(index, codes::BAD_OPERAND, fault);
    match (info.operand, module.code[index].operand()) {
        (OperandKind::Mode, Operand::None) => {}
        (OperandKind::Mode, Operand::Integer(mode, _)) if RANGE_MODES.contains(&mode) => {}
        (OperandKind::Mode, Operand::Integer(mode, _)) => {
            report(format_args!("has mode {mode}, but modes run from 0 to 3"))
        }
        (OperandKind::Integer, Operand::Integer(slot, _)) if SLOTS.contains(&slot) => {}
        (OperandKind::Integer, Operand::Integer(slot, _)) => report(format_args!(
            "names slot {slot}, but slots run from 0 to 1023"
        )),
        (OperandKind::String, Operand::String(entry, _)) => {
            let count = module.strings.len();
            report(format_args!(
                "names string {entry}, but the table holds {count}"
            ));
        }
        (OperandKind::Number, Operand::Text(_)) => {
            let text = module.number_text(index).unwrap_or_default();
            if !str::from_utf8(text).is_ok_and(|text| text.parse::<f64>().is_ok()) {
                let text = excerpt(text);
                findings.report(
                    index,
                    codes::MALFORMED_NUMBER,
                    format_args!("has the text `{text}`, which is not a number"),
                );
            }
        }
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
            report(format_args!("takes {expected}, but has {found}"));
        }
    }
}
