//! The opcode reference pages.

use super::{code, table};
use bytewright_gs2::bytecode::{Op, OperandKind};

const GS2_INTRODUCTION: &str = "\
# GS2 opcodes

The mnemonics are the ones that other GS2 tools use, and some of them mislead: `OP_JMP` does not jump. A number that is not
listed is kept by every command, as `OP_UNKNOWN_` and the number. The meanings come from open virtual machines and from notes on
the clients; no official client was run.

A stack effect has the top on the right. `M` is a list marker, `…` a list whose first item is on top, `r` a reference, `n` a
number, `s` a string, `o` an object and `v` any value. A target is the index of an instruction, not a byte offset.

";

const SOULFU_INTRODUCTION: &str = "\
# SoulFu opcodes

The machine has one stack of ints and one of floats. *Takes* lists an instruction's arguments in the order in which they are
pushed, and *Gives* its result: `I` is an int or an address, and `F` a float. Nothing discards the value of a statement.

";

pub(super) fn gs2() -> String {
    let rows = Op::TABLE.iter().map(|info| {
        let operand = match info.operand {
            OperandKind::None => "",
            OperandKind::Target => "target",
            OperandKind::Number => "number",
            OperandKind::String => "string",
            OperandKind::Integer => "integer",
            OperandKind::Mode => "optional integer",
        };
        [
            info.op.0.to_string(),
            code(info.mnemonic),
            operand.into(),
            code(info.stack),
            info.meaning.into(),
        ]
    });
    GS2_INTRODUCTION.to_owned() + &table(["No.", "Mnemonic", "Operand", "Stack", "Meaning"], rows)
}

pub(super) fn soulfu() -> String {
    let rows = bytewright_soulfu::bytecode::reference_rows().into_iter();
    let rows = rows.map(|row| {
        [
            code(&row.bytes),
            code(row.mnemonic),
            code(&row.source),
            row.operand.into(),
            code(row.pops),
            code(row.pushes),
            row.note.into(),
        ]
    });
    SOULFU_INTRODUCTION.to_owned()
        + &table(
            [
                "Hex",
                "Mnemonic",
                "In source",
                "Operand",
                "Takes",
                "Gives",
                "Notes",
            ],
            rows,
        )
}
