//! The instructions written so far. Jumps are kept apart until their targets and widths are known.

use crate::bytecode::{Encoded, Op, Width, push_text_operand};

/// An address that jumps can name before it is known. Addresses count instructions, not bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Label(u32);

#[derive(Clone, Copy)]
pub(super) struct Jump {
    pub(super) op: Op,
    pub(super) label: Label,
    /// The least width of its operand.
    pub(super) width: Width,
    pub(super) address: u32,
    /// Where it belongs among the other instructions' bytes.
    offset: u32,
}

pub(super) struct Code {
    bytes: Vec<u8>,
    address: u32,
    last_op: Op,
    labels: Vec<u32>,
    /// In the order of their addresses.
    pub(super) jumps: Vec<Jump>,
}

impl Code {
    /// Makes room for what so many expressions usually give.
    pub(super) fn for_about(expressions: usize) -> Self {
        Self {
            bytes: Vec::with_capacity(3 * expressions + 16),
            address: 0,
            last_op: Op::NONE,
            labels: Vec::with_capacity(expressions / 8),
            jumps: Vec::with_capacity(expressions / 12),
        }
    }

    /// The address of the next instruction.
    pub(super) fn address(&self) -> u32 {
        self.address
    }

    /// At least how many bytes it will take.
    pub(super) fn size(&self) -> usize {
        self.bytes.len() + 3 * self.jumps.len()
    }

    /// The opcode written most recently, whatever jumps lead past it.
    pub(super) fn last_op(&self) -> Op {
        self.last_op
    }

    pub(super) fn op(&mut self, op: Op) {
        self.bytes.push(op.0);
        self.count(op);
    }

    pub(super) fn ops(&mut self, ops: &[Op]) {
        ops.iter().for_each(|&op| self.op(op));
    }

    pub(super) fn integer(&mut self, op: Op, value: i32) {
        let operand = Encoded::integer(value, Width::of_integer(value));
        Encoded::op(op).then(operand).push_to(&mut self.bytes);
        self.count(op);
    }

    pub(super) fn string(&mut self, op: Op, index: u32) {
        let operand = Encoded::string(index, Width::of_index(index));
        Encoded::op(op).then(operand).push_to(&mut self.bytes);
        self.count(op);
    }

    /// Pushes a number that is kept as text, after so many minus signs.
    pub(super) fn number_text(&mut self, signs: usize, text: &[u8]) {
        self.op(Op::NUMBER);
        push_text_operand(&mut self.bytes, signs, text);
    }

    fn count(&mut self, op: Op) {
        (self.address, self.last_op) = (self.address + 1, op);
    }

    /// A label that is still to be bound.
    pub(super) fn label(&mut self) -> Label {
        self.label_at(0)
    }

    /// A label for the next instruction.
    pub(super) fn here(&mut self) -> Label {
        self.label_at(self.address)
    }

    pub(super) fn label_at(&mut self, address: u32) -> Label {
        self.labels.push(address);
        Label(self.labels.len() as u32 - 1)
    }

    /// Points a label at the next instruction.
    pub(super) fn bind(&mut self, label: Label) {
        self.bind_to(label, self.address);
    }

    pub(super) fn bind_to(&mut self, label: Label, address: u32) {
        self.labels[label.0 as usize] = address;
    }

    pub(super) fn address_of(&self, label: Label) -> u32 {
        self.labels[label.0 as usize]
    }

    /// A jump whose operand has at least two bytes, as the reference reserves before it knows the target.
    pub(super) fn jump(&mut self, op: Op, label: Label) {
        self.push_jump(op, label, Width::Two);
    }

    /// A jump whose operand is as narrow as it can be.
    pub(super) fn narrow_jump(&mut self, op: Op, label: Label) {
        self.push_jump(op, label, Width::One);
    }

    fn push_jump(&mut self, op: Op, label: Label, width: Width) {
        let offset = self.bytes.len() as u32;
        self.jumps.push(Jump {
            op,
            label,
            width,
            address: self.address,
            offset,
        });
        self.count(op);
    }

    /// The finished bytes, with the jumps in their places.
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut encoded = Vec::with_capacity(self.size() + self.jumps.len() + 16);
        let mut copied = 0;
        for jump in &self.jumps {
            encoded.extend_from_slice(&self.bytes[copied..jump.offset as usize]);
            copied = jump.offset as usize;
            let target = self.address_of(jump.label).cast_signed();
            let operand = Encoded::integer(target, Width::of_integer(target).max(jump.width));
            Encoded::op(jump.op).then(operand).push_to(&mut encoded);
        }
        encoded.extend_from_slice(&self.bytes[copied..]);
        encoded
    }
}
