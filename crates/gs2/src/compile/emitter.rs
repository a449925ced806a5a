//! Writes instructions straight into the output, and patches the jumps at the end.

use crate::bytecode::{self, Encoded, Op, Operand, Width};
use crate::syntax::clear_for;
use bytewright_core::limits;

/// An address that jumps can name before it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label(u32);

impl Label {
    /// The start of the script.
    pub(super) const START: Self = Self(0);
}

/// The size of a jump with a two-byte operand.
const JUMP_BYTES: usize = 4;

#[derive(Default)]
pub(super) struct Emitter {
    /// The code, and then spare bytes, so that eight bytes can be written whatever their length.
    buffer: Vec<u8>,
    length: u32,
    address: u32,
    last_op: Op,
    labels: Vec<u32>,
    /// For each jump to a label, its offset.
    jumps: Vec<(u32, Label)>,
}

impl Emitter {
    /// The first address that a two-byte operand cannot hold.
    pub(super) const NEAR_LIMIT: u32 = 1 << 15;

    /// Starts a script of about this many expressions. Old bytes may stay, as all that count are overwritten.
    pub(super) fn reset(&mut self, expressions: usize) {
        let room = 3 * expressions.min(1 << 20) + 64;
        if self.buffer.len() < room {
            self.buffer = vec![0; room.max(2 * self.buffer.len())];
        }
        (self.length, self.address, self.last_op) = (0, 0, Op::NONE);
        clear_for(&mut self.jumps, room / 16);
        clear_for(&mut self.labels, room / 12);
        self.labels.push(0);
    }

    /// The index of the next instruction.
    #[inline]
    pub(super) fn address(&self) -> u32 {
        self.address
    }

    pub(super) fn size(&self) -> usize {
        self.length as usize
    }

    /// The opcode written most recently, whatever jumps lead past it.
    #[inline]
    pub(super) fn last_op(&self) -> Op {
        self.last_op
    }

    #[inline(always)]
    pub(super) fn op(&mut self, op: Op) {
        self.write(Encoded::op(op), 1, op);
    }

    #[inline(always)]
    pub(super) fn ops<const N: usize>(&mut self, ops: [Op; N]) {
        let encoded = ops[1..].iter().fold(Encoded::op(ops[0]), |earlier, &op| {
            earlier.then(Encoded::op(op))
        });
        self.write(encoded, N as u32, ops[N - 1]);
    }

    #[inline]
    pub(super) fn integer(&mut self, op: Op, value: i32) {
        self.write(
            Encoded::op(op).then(Encoded::integer(value, Width::of_integer(value))),
            1,
            op,
        );
    }

    pub(super) fn number_text(&mut self, text: &[u8]) {
        self.op(Op::NUMBER);
        // A constant can repeat a long text without end.
        if self.size() > limits::SCRIPT_BYTES {
            return;
        }
        let (start, end) = (
            self.size(),
            self.size() + Operand::Text(text.len() as u32).size(),
        );
        if self.buffer.len() < end {
            self.buffer.resize(end + end / 2, 0);
        }
        bytecode::write_text_operand(text, &mut self.buffer[start..end]);
        self.length = end as u32;
    }

    /// Writes `count` instructions.
    #[inline(always)]
    pub(super) fn write(&mut self, encoded: Encoded, count: u32, last_op: Op) {
        if self.try_write(encoded, count, last_op).is_none() {
            self.grow_and_write(encoded, count, last_op);
        }
    }

    /// The same, unless that needs more memory.
    #[inline(always)]
    pub(super) fn try_write(&mut self, encoded: Encoded, count: u32, last_op: Op) -> Option<()> {
        let start = self.size();
        let room = self.buffer.get_mut(start..start + size_of::<u64>())?;
        room.copy_from_slice(&encoded.bytes.to_le_bytes());
        (self.length, self.address, self.last_op) =
            (self.length + encoded.length, self.address + count, last_op);
        Some(())
    }

    #[cold]
    #[inline(never)]
    fn grow_and_write(&mut self, encoded: Encoded, count: u32, last_op: Op) {
        // Far past the size limit the output is refused anyway, so its bytes need not be kept.
        if self.size() > 2 * limits::SCRIPT_BYTES {
            self.jumps.clear();
            self.length = limits::SCRIPT_BYTES as u32 + 1;
        } else {
            self.buffer.resize(self.size() + self.size() / 2 + 1024, 0);
        }
        self.try_write(encoded, count, last_op);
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
        self.write(Encoded::op(op).then(Encoded::integer(0, Width::Two)), 1, op);
        self.jumps.push((self.length - JUMP_BYTES as u32, label));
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
    pub(super) fn finish(&mut self, widen: bool) -> &[u8] {
        let size = self.size();
        let jumps = self
            .jumps
            .iter()
            .map(|&(offset, label)| (offset as usize, self.labels[label.0 as usize]));
        if !widen {
            for (offset, address) in jumps {
                self.buffer[offset + 2..offset + JUMP_BYTES]
                    .copy_from_slice(&(address as u16).to_be_bytes());
            }
            return &self.buffer[..size];
        }
        // Addresses count instructions, so a wider operand moves no target.
        let mut wide = Vec::with_capacity(size + 2 * self.jumps.len());
        let mut copied = 0;
        for (offset, address) in jumps {
            wide.extend_from_slice(&self.buffer[copied..=offset]);
            let address = address.cast_signed();
            Encoded::integer(address, Width::of_integer(address).max(Width::Two))
                .push_to(&mut wide);
            copied = offset + JUMP_BYTES;
        }
        wide.extend_from_slice(&self.buffer[copied..size]);
        self.buffer = wide;
        &self.buffer
    }
}
