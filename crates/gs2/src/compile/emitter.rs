//! Writes instructions straight into the output, and patches the jumps at the end.

use crate::bytecode::{self, Op, Width};

/// An address that jumps can name before it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label(u32);

impl Label {
    /// The start of the script.
    pub(super) const START: Self = Self(0);
}

pub(super) struct Emitter {
    code: Vec<u8>,
    address: u32,
    last_op: Op,
    labels: Vec<u32>,
    /// For each jump to a label, the offset of its two-byte operand's prefix.
    jumps: Vec<(u32, Label)>,
}

impl Emitter {
    /// The first address that a two-byte operand cannot hold.
    pub(super) const NEAR_LIMIT: u32 = 1 << 15;

    pub(super) fn with_capacity(instructions: usize) -> Self {
        let mut labels = Vec::with_capacity(instructions / 8 + 1);
        labels.push(0);
        Self {
            code: Vec::with_capacity(instructions * 3),
            address: 0,
            last_op: Op::NONE,
            labels,
            jumps: Vec::with_capacity(instructions / 12),
        }
    }

    /// The index of the next instruction.
    #[inline]
    pub(super) fn address(&self) -> u32 {
        self.address
    }

    pub(super) fn size(&self) -> usize {
        self.code.len()
    }

    /// The opcode written most recently, whatever jumps lead past it.
    #[inline]
    pub(super) fn last_op(&self) -> Op {
        self.last_op
    }

    #[inline(always)]
    pub(super) fn op(&mut self, op: Op) {
        self.write(op, [op.0]);
    }

    #[inline(always)]
    pub(super) fn ops<const N: usize>(&mut self, ops: [Op; N]) {
        self.write(ops[N - 1], ops.map(|op| op.0));
        self.address += N as u32 - 1;
    }

    #[inline(always)]
    fn write<const N: usize>(&mut self, op: Op, bytes: [u8; N]) {
        self.address += 1;
        self.last_op = op;
        self.code.extend_from_slice(&bytes);
    }

    #[inline]
    pub(super) fn integer(&mut self, op: Op, value: i32) {
        self.op(op);
        bytecode::push_integer(&mut self.code, value, Width::of_integer(value));
    }

    #[inline(always)]
    pub(super) fn string(&mut self, op: Op, index: u32) {
        self.op(op);
        bytecode::push_string_index(&mut self.code, index, Width::of_index(index));
    }

    pub(super) fn number_text(&mut self, text: &[u8]) {
        self.op(Op::NUMBER);
        bytecode::push_text(&mut self.code, text);
    }

    /// A label, which names the start of the script until it is bound.
    #[inline]
    pub(super) fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() as u32 - 1)
    }

    /// Points a label at the next instruction. The last binding holds for every jump to it.
    #[inline]
    pub(super) fn bind(&mut self, label: Label) {
        self.bind_to(label, self.address);
    }

    #[inline]
    pub(super) fn bind_to(&mut self, label: Label, address: u32) {
        self.labels[label.0 as usize] = address;
    }

    /// A jump with a two-byte operand, or four bytes if the address turns out to need them.
    #[inline]
    pub(super) fn jump(&mut self, op: Op, label: Label) {
        self.op(op);
        self.jumps.push((self.code.len() as u32, label));
        bytecode::push_integer(&mut self.code, 0, Width::Two);
    }

    /// A jump to an earlier address, with the narrowest operand.
    pub(super) fn jump_back(&mut self, op: Op, address: u32) {
        self.integer(op, address.cast_signed());
    }

    /// Whether some jump needs more than two bytes.
    pub(super) fn has_far_jump(&self) -> bool {
        self.address >= Self::NEAR_LIMIT
            && self
                .jumps
                .iter()
                .any(|&(_, label)| self.labels[label.0 as usize] >= Self::NEAR_LIMIT)
    }

    /// The code, with every jump's address in place, and cut to two bytes unless it may `widen`.
    pub(super) fn finish(mut self, widen: bool) -> Vec<u8> {
        let jumps = self
            .jumps
            .iter()
            .map(|&(offset, label)| (offset as usize, self.labels[label.0 as usize]));
        if !widen {
            for (offset, address) in jumps {
                self.code[offset + 1..offset + 3].copy_from_slice(&(address as u16).to_be_bytes());
            }
            return self.code;
        }
        // Addresses count instructions, so a wider operand moves no target.
        let mut wide = Vec::with_capacity(self.code.len() + 2 * self.jumps.len());
        let mut copied = 0;
        for (offset, address) in jumps {
            wide.extend_from_slice(&self.code[copied..offset]);
            let address = address.cast_signed();
            bytecode::push_integer(
                &mut wide,
                address,
                Width::of_integer(address).max(Width::Two),
            );
            copied = offset + 3;
        }
        wide.extend_from_slice(&self.code[copied..]);
        wide
    }
}
