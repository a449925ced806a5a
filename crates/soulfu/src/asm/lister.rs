//! Writes one instruction as text, for listings, graphs and comments.

use crate::bytecode::{Instruction, Module, Operand, Properties, Variable, Width};
use bytewright_core::escape;
use std::fmt::Write;

/// Writes the instructions of one module.
#[derive(Clone, Copy)]
pub(crate) struct Lister<'a> {
    pub(crate) module: &'a Module<'a>,
    pub(crate) properties: &'a Properties,
}

// Writing to a string cannot fail, so the results of `write!` are ignored.
impl Lister<'_> {
    /// Appends the mnemonic and the operands.
    pub(crate) fn instruction(self, out: &mut String, instruction: &Instruction<'_>) {
        out.push_str(instruction.op.mnemonic());
        if instruction.operand == Operand::None {
            return;
        }
        if instruction.string.is_none() {
            out.push_str(encoding_suffix(instruction.operand));
        }
        out.push(' ');
        self.operands(out, instruction);
    }

    fn operands(self, out: &mut String, instruction: &Instruction<'_>) {
        if let Some(string) = self.module.string_of(instruction) {
            escape::push_quoted(out, string.text);
            return string_link(out, instruction.operand);
        }
        match instruction.operand {
            Operand::None => {}
            Operand::Variable(variable) => self.variable(out, variable),
            Operand::BadTarget(byte) => _ = write!(out, "{byte:#04x}"),
            Operand::Jump(target) => self.place(out, target),
            Operand::Call(call) => {
                name(out, call.name);
                if call.words != [0; 4] {
                    let [code, resume, parameters, file] = call.words;
                    _ = write!(
                        out,
                        " linked {code:#06x} {resume:#06x} {parameters:#06x} {file}"
                    );
                }
            }
            Operand::Int(value, _) => out.push_str(itoa::Buffer::new().format(value)),
            Operand::FloatOne => out.push_str("1.0"),
            Operand::Float(bits) => match f32::from_bits(bits) {
                value if value.is_finite() => _ = write!(out, "{value:?}"),
                _ => _ = write!(out, "{bits:#010x}"),
            },
            Operand::Address(offset) => _ = write!(out, "{offset:#06x}"),
            Operand::Member(number) => _ = write!(out, "{number}"),
        }
    }

    /// Appends the label of an offset, or the number if no instruction starts there.
    pub(crate) fn place(self, out: &mut String, offset: u16) {
        out.push_str(if self.module.instruction_at(offset).is_some() {
            "L"
        } else {
            "0x"
        });
        offset
            .to_be_bytes()
            .into_iter()
            .for_each(|byte| hex(out, byte));
    }

    pub(crate) fn variable(self, out: &mut String, variable: Variable) {
        let local = |out: &mut String, letter: char, number: u8| {
            out.push(letter);
            out.push(char::from(b'0' + number / 10));
            out.push(char::from(b'0' + number % 10));
        };
        match variable {
            Variable::Int(number) => local(out, 'I', number),
            Variable::Float(number) => local(out, 'F', number),
            Variable::Property { base, index } => {
                out.push('[');
                local(out, 'I', base);
                out.push_str("].");
                match self.properties.spelling(index) {
                    Some(name) => out.push_str(name),
                    None => _ = write!(out, "{index}"),
                }
            }
        }
    }
}

/// What must follow `PUSH` where the assembler would choose another encoding by itself.
fn encoding_suffix(operand: Operand<'_>) -> &'static str {
    match operand {
        Operand::Int(value, width) if width == Width::needed_for(value) => "",
        Operand::Int(_, Width::Byte) => ".I8",
        Operand::Int(_, Width::Short) => ".I16",
        Operand::Int(_, Width::Long) => ".I32",
        Operand::Float(bits) if bits == 1f32.to_bits() || !f32::from_bits(bits).is_finite() => {
            ".F32"
        }
        Operand::Address(_) => ".ADDRESS",
        Operand::Member(_) => ".MEMBER",
        _ => "",
    }
}

fn string_link(out: &mut String, operand: Operand<'_>) {
    _ = match operand {
        Operand::Address(offset) => write!(out, " address {offset:#06x}"),
        Operand::Member(number) => write!(out, " member {number}"),
        Operand::Int(address, _) if address != 0 => write!(out, " memory {address:#010x}"),
        _ => Ok(()),
    };
}

/// Whether a function's name can stand without quotes, which would fold it to upper case.
pub(super) fn is_plain_name(name: &[u8]) -> bool {
    !name.is_empty()
        && name
            .iter()
            .all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.'))
}

pub(super) fn name(out: &mut String, name: &[u8]) {
    match str::from_utf8(name) {
        Ok(plain) if is_plain_name(name) => out.push_str(plain),
        _ => escape::push_quoted(out, name),
    }
}

/// Appends the two lower-case digits of a byte.
#[inline(always)]
pub(super) fn hex(out: &mut String, byte: u8) {
    static DIGITS: &str = {
        static PAIRS: [[u8; 2]; 256] = {
            let (digits, mut pairs, mut byte) = (b"0123456789abcdef", [[0; 2]; 256], 0);
            while byte < 256 {
                pairs[byte] = [digits[byte / 16], digits[byte % 16]];
                byte += 1;
            }
            pairs
        };
        match str::from_utf8(PAIRS.as_flattened()) {
            Ok(digits) => digits,
            Err(_) => "",
        }
    };
    out.push_str(&DIGITS[2 * usize::from(byte)..][..2]);
}
