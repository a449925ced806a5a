//! Assembly text: a listing that loses nothing, and the assembler that reads it.

mod assemble;
mod disassemble;
mod labels;
mod lister;
mod operand;

pub use assemble::assemble;
pub use disassemble::disassemble;
pub(crate) use lister::Lister;

/// The version of the syntax that listings name in their first line.
const VERSION: u32 = 1;

/// Whether a number's text can stand in a listing without quotes.
fn is_plain_decimal(text: &[u8]) -> bool {
    matches!(text, [b'0'..=b'9' | b'-', ..] | [b'.', b'0'..=b'9', ..])
        && text.contains(&b'.')
        && text
            .iter()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'))
}
