//! The encoding of one instruction: an opcode, then perhaps a prefix byte and its payload.

use super::Op;
use bytewright_core::{ReadError, Reader};

const STRING_PREFIX: u8 = 0xF0;
const INTEGER_PREFIX: u8 = 0xF3;
const TEXT_PREFIX: u8 = 0xF6;

/// The size of an operand's payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// One byte.
    One,
    /// Two bytes.
    Two,
    /// Four bytes.
    Four,
}

impl Width {
    /// The narrowest that holds a string index.
    #[inline]
    pub fn of_index(index: u32) -> Self {
        match index {
            0..=0xFF => Self::One,
            0x100..=0xFFFF => Self::Two,
            _ => Self::Four,
        }
    }

    /// The narrowest that holds an integer.
    #[inline]
    pub fn of_integer(value: i32) -> Self {
        if i8::try_from(value).is_ok() {
            Self::One
        } else if i16::try_from(value).is_ok() {
            Self::Two
        } else {
            Self::Four
        }
    }
}

/// What follows an opcode. Loaders attach any kind to any opcode, and so does this decoder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// Nothing, which clients read as 0.
    None,
    /// An index into the string table.
    String(u32, Width),
    /// A number, jump target, slot or mode.
    Integer(i32, Width),
    /// A number as text of this length; [`Module::number_text`](super::Module::number_text) has it.
    Text(u32),
}

/// A decoded instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// The opcode.
    pub op: Op,
    /// The offset of the opcode in the file.
    pub offset: u32,
    /// Whether it has further operands, before the one that counts.
    pub(crate) overrides: bool,
    // The operand is kept in pieces, as an `Operand` would make this a third larger.
    form: Form,
    width: Width,
    value: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    None,
    String,
    Integer,
    Text,
}

// A file can hold an instruction in each byte.
const _: () = assert!(size_of::<Instruction>() == 12);

impl Instruction {
    /// The operand. Of several, this is the last, which overrides the others.
    #[inline(always)]
    pub fn operand(&self) -> Operand {
        match self.form {
            Form::None => Operand::None,
            Form::String => Operand::String(self.value, self.width),
            Form::Integer => Operand::Integer(self.value.cast_signed(), self.width),
            Form::Text => Operand::Text(self.value),
        }
    }

    /// The operand, if it is an integer.
    #[inline]
    pub fn integer(&self) -> Option<i32> {
        (self.form == Form::Integer).then_some(self.value.cast_signed())
    }

    /// The index that this jumps to, if it is a jump with a target that is not negative.
    #[inline]
    pub fn target(&self) -> Option<usize> {
        if self.op.is_jump() {
            self.integer()?.try_into().ok()
        } else {
            None
        }
    }
}

impl Operand {
    /// The number of bytes that it takes, with its prefix.
    pub(crate) fn size(self) -> usize {
        match self {
            Self::None => 0,
            Self::String(_, width) | Self::Integer(_, width) => 1 + (1 << width as u8),
            Self::Text(length) => length as usize + 2,
        }
    }
}

/// Decodes a code segment into `code`, which keeps what came before any fault.
pub(super) fn decode(mut reader: Reader<'_>, code: &mut Vec<Instruction>) -> Result<(), ReadError> {
    const WHAT: &str = "an operand";
    // Most code has an instruction in two bytes. One doubling then holds any code, with none to spare.
    code.reserve(reader.rest().len().div_ceil(2));
    let signed = |value: i32| value.cast_unsigned();
    while !reader.rest().is_empty() {
        let offset = reader.offset();
        let operand = match reader.u8("an opcode")? {
            byte @ ..Op::LIMIT => {
                code.push(Instruction {
                    op: Op(byte),
                    offset: offset as u32,
                    overrides: false,
                    form: Form::None,
                    width: Width::One,
                    value: 0,
                });
                continue;
            }
            0xF0 => (Form::String, Width::One, reader.u8(WHAT)?.into()),
            0xF1 => (Form::String, Width::Two, reader.u16(WHAT)?.into()),
            0xF2 => (Form::String, Width::Four, reader.u32(WHAT)?),
            0xF3 => (
                Form::Integer,
                Width::One,
                signed(reader.u8(WHAT)?.cast_signed().into()),
            ),
            0xF4 => (
                Form::Integer,
                Width::Two,
                signed(reader.u16(WHAT)?.cast_signed().into()),
            ),
            0xF5 => (Form::Integer, Width::Four, reader.u32(WHAT)?),
            TEXT_PREFIX => (
                Form::Text,
                Width::One,
                reader.text("a number")?.len() as u32,
            ),
            byte => {
                let message =
                    format!("byte {byte:#04x} is neither an opcode nor an operand prefix");
                return Err(ReadError::new(offset, message));
            }
        };
        if let Some(latest) = code.last_mut() {
            latest.overrides = latest.form != Form::None;
            (latest.form, latest.width, latest.value) = operand;
        }
    }
    Ok(())
}

/// Up to eight bytes of code, kept in a number so that they are written in one step.
#[derive(Clone, Copy)]
pub(crate) struct Encoded {
    /// The first byte is in the lowest bits.
    pub(crate) bytes: u64,
    pub(crate) length: u32,
}

impl Encoded {
    #[inline(always)]
    pub(crate) fn op(op: Op) -> Self {
        Self {
            bytes: op.0.into(),
            length: 1,
        }
    }

    /// A string operand, cut to `width`.
    #[inline(always)]
    pub(crate) fn string(index: u32, width: Width) -> Self {
        Self::sized(STRING_PREFIX, index, width)
    }

    /// An integer operand, cut to `width`.
    #[inline(always)]
    pub(crate) fn integer(value: i32, width: Width) -> Self {
        Self::sized(INTEGER_PREFIX, value.cast_unsigned(), width)
    }

    #[inline(always)]
    fn sized(prefix: u8, value: u32, width: Width) -> Self {
        let (payload, length) = match width {
            Width::One => (value & 0xFF, 2),
            Width::Two => ((value as u16).swap_bytes().into(), 3),
            Width::Four => (value.swap_bytes(), 5),
        };
        Self {
            bytes: u64::from(prefix + width as u8) | u64::from(payload) << 8,
            length,
        }
    }

    /// Both, which must fit together.
    #[inline(always)]
    pub(crate) fn then(self, next: Self) -> Self {
        Self {
            bytes: self.bytes | next.bytes << (8 * self.length % 64),
            length: self.length + next.length,
        }
    }

    pub(crate) fn push_to(self, code: &mut Vec<u8>) {
        let end = code.len() + self.length as usize;
        code.extend_from_slice(&self.bytes.to_le_bytes());
        code.truncate(end);
    }
}

/// Appends a number as text, which must hold no NUL, after so many minus signs.
pub(crate) fn push_text_operand(code: &mut Vec<u8>, signs: usize, text: &[u8]) {
    code.push(TEXT_PREFIX);
    code.resize(code.len() + signs, b'-');
    code.extend_from_slice(text);
    code.push(0);
}

/// Whether `bytes` are whole operands, with no opcode among them.
pub(crate) fn is_only_operands(bytes: &[u8]) -> bool {
    let mut code = Vec::new();
    decode(Reader::new(bytes), &mut code).is_ok() && code.is_empty()
}
