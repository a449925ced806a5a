//! The rows of the opcode reference page.

use super::instruction::push;
use super::{Follows, LOCALS, Op};

/// One encoding and what it does.
#[derive(Clone, Debug)]
pub struct ReferenceRow {
    /// The first byte in hex, or a range of them.
    pub bytes: String,
    /// The name in listings.
    pub mnemonic: &'static str,
    /// What compiles to it.
    pub source: String,
    /// What follows the first byte.
    pub operand: &'static str,
    /// The types that it takes, as letters in push order.
    pub pops: &'static str,
    /// The type that it leaves.
    pub pushes: &'static str,
    /// Anything else worth knowing.
    pub note: &'static str,
}

/// First byte, source, operand, result and note of each encoding of a push.
#[rustfmt::skip]
const PUSHES: [(u8, &str, &str, &str, &str); 12] = [
    (push::INT_LOCAL, "an int variable", "", "I", "The low five bits number the local."),
    (push::PROPERTY, "a property", "u8 property", "I or F", "The low five bits number the int local that holds the object."),
    (push::FLOAT_LOCAL, "a float variable", "", "F", "The low five bits number the local."),
    (push::ZERO, "0", "", "I", ""),
    (push::ONE, "1", "", "I", ""),
    (push::FLOAT_ONE, "1.0", "", "F", ""),
    (push::BYTE, "an int", "i8", "I", ""),
    (push::SHORT, "an int", "i16", "I", ""),
    (push::LONG, "an int or a string", "i32", "I", "A string is 0 until it is linked."),
    (push::FLOAT, "a float", "f32", "F", ""),
    (push::ADDRESS, "a string", "u32 offset", "I", "Written by the linker: the address of the text."),
    (push::MEMBER, "a FILE: string", "u32 member", "I", "Written by the linker: the address of the member's data."),
];

/// Every encoding that has a meaning, in the order of their first bytes.
pub fn reference_rows() -> Vec<ReferenceRow> {
    let operations = Op::all()
        .filter(|&op| !op.is_unused() && op != Op::PUSH)
        .map(|op| {
            let row = op.row();
            ReferenceRow {
                bytes: format!("{:02x}", op.byte()),
                mnemonic: row.mnemonic,
                source: row.source.into(),
                operand: match row.follows {
                    Follows::None => "",
                    Follows::Target => "variable or property",
                    Follows::Jump => "u16 offset",
                    Follows::Call => "4 link words, name",
                },
                pops: row.pops,
                pushes: row.pushes,
                note: row.note,
            }
        });
    let pushes = PUSHES.map(|(first, source, operand, pushes, note)| ReferenceRow {
        bytes: if first < push::ZERO {
            format!("{first:02x}-{:02x}", first + LOCALS - 1)
        } else {
            format!("{first:02x}")
        },
        mnemonic: Op::PUSH.mnemonic(),
        source: source.into(),
        operand,
        pops: "",
        pushes,
        note,
    });
    operations.chain(pushes).collect()
}
