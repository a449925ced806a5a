//! Encodes instructions and files, for the assembler and the compiler.

use super::instruction::push;
use super::module::FIXED_HEADER_BYTES;
use super::{Function, Op, Operand, StringEntry, Variable, Width};
use wide::bytemuck::cast;

/// Appends an instruction. An int must fit its width.
#[inline(always)]
pub(crate) fn instruction(code: &mut Vec<u8>, op: Op, operand: Operand<'_>) {
    if op != Op::PUSH {
        code.push(op.byte());
    }
    self::operand(code, operand);
}

/// Appends an operand, which for a push is the whole instruction.
#[inline(always)]
fn operand(code: &mut Vec<u8>, operand: Operand<'_>) {
    match operand {
        Operand::None => {}
        Operand::Variable(Variable::Int(local)) => code.push(push::INT_LOCAL + local),
        Operand::Variable(Variable::Float(local)) => code.push(push::FLOAT_LOCAL + local),
        Operand::Variable(Variable::Property { base, index }) => {
            append(code, [push::PROPERTY + base, index]);
        }
        Operand::BadTarget(byte) => code.push(byte),
        Operand::Jump(target) => append(code, target.to_be_bytes()),
        Operand::Call(call) => {
            append::<16>(code, cast(call.words.map(u32::to_be_bytes)));
            text(code, call.name);
        }
        Operand::Int(value, Width::Implied) => code.push(push::ZERO + value as u8),
        Operand::Int(value, Width::Byte) => append(code, [push::BYTE, value as u8]),
        Operand::Int(value, Width::Short) => {
            append(code, [push::SHORT, (value >> 8) as u8, value as u8]);
        }
        Operand::Int(value, Width::Long) => wide(code, push::LONG, value.cast_unsigned()),
        Operand::FloatOne => code.push(push::FLOAT_ONE),
        Operand::Float(bits) => wide(code, push::FLOAT, bits),
        Operand::Address(offset) => wide(code, push::ADDRESS, offset),
        Operand::Member(number) => wide(code, push::MEMBER, number),
    }
}

/// The fixed length spares a call of `memcpy`.
#[inline(always)]
fn append<const N: usize>(code: &mut Vec<u8>, bytes: [u8; N]) {
    code.extend_from_slice(&bytes);
}

#[inline(always)]
fn wide(code: &mut Vec<u8>, first: u8, value: u32) {
    let [a, b, c, d] = value.to_be_bytes();
    append(code, [first, a, b, c, d]);
}

/// Sets the jump operand at `site`.
pub(crate) fn patch(code: &mut [u8], site: usize, target: u16) {
    code[site..site + 2].copy_from_slice(&target.to_be_bytes());
}

/// The offset at which the code starts in a file with these tables.
pub(crate) fn code_start(functions: &[Function<'_>], strings: &[StringEntry<'_>]) -> usize {
    let function_bytes = functions
        .iter()
        .map(|entry| entry.name.len() + entry.signature.len() + 4);
    let string_bytes = strings.iter().map(|entry| entry.text.len() + 3);
    FIXED_HEADER_BYTES + function_bytes.chain(string_bytes).sum::<usize>()
}

/// A whole file. The caller has checked that it is not too large.
pub(crate) fn file(
    slots: &[u16; 16],
    functions: &[Function<'_>],
    strings: &[StringEntry<'_>],
    code: &[u8],
) -> Vec<u8> {
    let mut out = Vec::with_capacity(code_start(functions, strings) + code.len());
    out.extend(slots.map(u16::to_be_bytes).as_flattened());
    out.extend((functions.len() as u16).to_be_bytes());
    out.extend((strings.len() as u16).to_be_bytes());
    for function in functions {
        append(&mut out, function.offset.to_be_bytes());
        text(&mut out, function.name);
        text(&mut out, function.signature);
    }
    for string in strings {
        append(&mut out, string.site.to_be_bytes());
        text(&mut out, string.text);
    }
    out.extend(code);
    out
}

fn text(out: &mut Vec<u8>, text: &[u8]) {
    out.extend(text);
    out.push(0);
}
