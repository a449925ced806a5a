//! Writes single instructions as text, for listings, graphs and comments.

use super::is_plain_decimal;
use super::labels::Labels;
use crate::bytecode::{Instruction, Module, Op, Operand};
use bytewright_core::escape::{self, push_quoted};

/// The room for a mnemonic or a string that is copied as a block of fixed size, which is faster
/// than copying its exact length.
const PADDED: usize = 32;

/// The most text that a listing repeats. Without a bound, a small file could list as gigabytes.
const MOST_STRING_BYTES: u64 = 128 << 20;

pub(crate) struct Lister<'a> {
    module: &'a Module<'a>,
    pub(super) labels: Labels<'a>,
    /// Every string in quotes, and then padding.
    quoted: Vec<u8>,
    /// Where each starts, and where the last ends.
    starts: Vec<u32>,
    /// Whether long strings are used so often that they are given by their index.
    shortens: bool,
}

impl<'a> Lister<'a> {
    pub(crate) fn of(module: &'a Module<'a>) -> Self {
        let mut quoted = Vec::with_capacity(module.strings.len().min(1 << 16) * 20 + PADDED);
        let mut starts = Vec::with_capacity(module.strings.len() + 1);
        starts.push(0);
        for text in &module.strings {
            if escape::is_plain(text) {
                quoted.push(b'"');
                quoted.extend_from_slice(text);
                quoted.push(b'"');
            } else {
                let mut escaped = String::new();
                push_quoted(&mut escaped, text);
                quoted.extend(escaped.into_bytes());
            }
            starts.push(quoted.len() as u32);
        }
        quoted.extend([0; PADDED]);
        let quoted_length = |instruction: &Instruction| match instruction.operand() {
            Operand::String(entry, _) if (entry as usize) < module.strings.len() => {
                u64::from(starts[entry as usize + 1] - starts[entry as usize])
            }
            _ => 0,
        };
        let may_be_huge = module.code.len() as u64 * quoted.len() as u64 > MOST_STRING_BYTES;
        let shortens =
            may_be_huge && module.code.iter().map(quoted_length).sum::<u64>() > MOST_STRING_BYTES;
        Self {
            module,
            labels: Labels::of(module),
            quoted,
            starts,
            shortens,
        }
    }

    /// The label of an instruction, if something leads to it.
    pub(crate) fn label(&self, index: usize) -> Option<String> {
        self.labels.has(index).then(|| self.labels.name(index))
    }

    /// The mnemonic and operand of an instruction, with nothing about their encoding.
    pub(crate) fn text(&self, index: usize) -> String {
        let mut text = Vec::new();
        self.push_instruction(&mut text, index, &self.module.code[index]);
        String::from_utf8(text).unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn push_instruction(
        &self,
        out: &mut Vec<u8>,
        index: usize,
        instruction: &Instruction,
    ) {
        // The padding supplies the space before an operand.
        let gap = usize::from(instruction.operand() != Operand::None);
        match MNEMONICS[usize::from(instruction.op.0)] {
            (_, 0) => out.extend(format!("{}{:gap$}", instruction.op.mnemonic(), "").into_bytes()),
            (text, length) => push_padded(out, text, usize::from(length) + gap),
        }
        match instruction.operand() {
            Operand::None => {}
            Operand::String(entry, _) if self.is_by_index(entry as usize) => {
                out.extend(format!("index {entry}").into_bytes())
            }
            Operand::String(entry, _) => self.push_string(out, entry as usize),
            Operand::Integer(value, _) => match instruction.target() {
                Some(target) => self.labels.push(out, target),
                None if (0..10).contains(&value) => out.push(b'0' + value as u8),
                None => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
            },
            Operand::Text(_) => {
                push_number_text(out, self.module.number_text(index).unwrap_or_default())
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_by_index(&self, entry: usize) -> bool {
        entry >= self.starts.len() - 1
            || (self.shortens && self.module.strings[entry].len() > PADDED)
    }

    #[inline(always)]
    pub(super) fn push_string(&self, out: &mut Vec<u8>, entry: usize) {
        let (start, end) = (self.starts[entry], self.starts[entry + 1]);
        let (rest, length) = (&self.quoted[start as usize..], (end - start) as usize);
        match rest.first_chunk::<PADDED>() {
            Some(&block) if length <= PADDED => push_padded(out, block, length),
            _ => out.extend_from_slice(&rest[..length]),
        }
    }
}

fn push_number_text(out: &mut Vec<u8>, text: &[u8]) {
    if is_plain_decimal(text) {
        return out.extend_from_slice(text);
    }
    let mut quoted = String::from("text ");
    push_quoted(&mut quoted, text);
    out.extend(quoted.into_bytes());
}

/// Appends the first `length` bytes of a block.
#[inline(always)]
pub(super) fn push_padded<const N: usize>(out: &mut Vec<u8>, block: [u8; N], length: usize) {
    let end = out.len() + length;
    out.extend(block);
    out.truncate(end);
}

/// Each opcode's mnemonic padded with spaces, and its length; 0 for an undefined one.
static MNEMONICS: [([u8; PADDED], u8); 256] = {
    let (mut table, mut row) = ([([b' '; PADDED], 0); 256], 0);
    while row < Op::TABLE.len() {
        let (entry, name) = (
            &mut table[Op::TABLE[row].op.0 as usize],
            Op::TABLE[row].mnemonic.as_bytes(),
        );
        entry.0.split_at_mut(name.len()).0.copy_from_slice(name);
        entry.1 = name.len() as u8;
        row += 1;
    }
    table
};
