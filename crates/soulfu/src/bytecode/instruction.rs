//! One instruction, and how it is decoded.

use super::{Follows, Op};
use bytewright_core::{ReadError, Reader};

/// How many locals of each type a function has.
pub(crate) const LOCALS: u8 = 32;

/// The first bytes of the pushes. Those of variables have the local's number added.
pub(super) mod push {
    pub(crate) const INT_LOCAL: u8 = 0x80;
    pub(crate) const PROPERTY: u8 = 0xa0;
    pub(crate) const FLOAT_LOCAL: u8 = 0xc0;
    pub(crate) const ZERO: u8 = 0xe0;
    pub(crate) const ONE: u8 = 0xe1;
    pub(crate) const FLOAT_ONE: u8 = 0xe2;
    pub(crate) const BYTE: u8 = 0xe3;
    pub(crate) const SHORT: u8 = 0xe4;
    pub(crate) const LONG: u8 = 0xe5;
    pub(crate) const FLOAT: u8 = 0xe6;
    pub(crate) const ADDRESS: u8 = 0xe8;
    pub(crate) const MEMBER: u8 = 0xe9;
}

/// A decoded instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction<'a> {
    /// Where it starts in the file.
    pub offset: u16,
    /// Its size in bytes.
    pub length: u16,
    /// What it does.
    pub op: Op,
    /// What it does that with.
    pub operand: Operand<'a>,
    /// The string entry whose site is this operand, as an index into the table.
    pub string: Option<u16>,
}

/// What an instruction holds besides its operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand<'a> {
    /// Nothing.
    None,
    /// What is pushed, stored to or stepped.
    Variable(Variable),
    /// A byte that stands where a store needs a variable.
    BadTarget(u8),
    /// The offset to jump to.
    Jump(u16),
    /// The function to call.
    Call(Call<'a>),
    /// An int. An unlinked string is a long 0.
    Int(i32, Width),
    /// The float 1.0 in its one-byte form.
    FloatOne,
    /// The bits of a float.
    Float(u32),
    /// A linked string: the offset of its text.
    Address(u32),
    /// A linked `FILE:` string: the number of the archive member.
    Member(u32),
}

/// The record after a call opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call<'a> {
    /// What the linker found: the callee's code, the next instruction, the callee's parameter
    /// letters and the callee's file. All are 0 in an unlinked file.
    pub words: [u32; 4],
    /// `FUNCTION` or `FILE.FUNCTION`.
    pub name: &'a [u8],
}

/// A place that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    /// An int local.
    Int(u8),
    /// A float local.
    Float(u8),
    /// A property of an object.
    Property {
        /// The int local that holds the object's address.
        base: u8,
        /// The property's place in DEFINE.TXT.
        index: u8,
    },
}

/// How many bytes hold an int.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// None: 0 and 1 have their own opcodes.
    Implied,
    /// One.
    Byte,
    /// Two.
    Short,
    /// Four.
    Long,
}

/// The type of a value. Each has its own stack and its own locals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// An integer or an address.
    Int,
    /// A 32-bit float.
    Float,
}

impl<'a> Instruction<'a> {
    /// The offset just past the instruction.
    pub fn end(&self) -> usize {
        usize::from(self.offset) + usize::from(self.length)
    }

    pub(super) fn read(reader: &mut Reader<'a>) -> Result<Self, ReadError> {
        let offset = reader.offset();
        let first = reader.u8("an instruction")?;
        let op = Op::of(first);
        let operand = match op.row().follows {
            Follows::None if op == Op::PUSH => read_push(first, reader)?,
            Follows::None => Operand::None,
            Follows::Target => {
                let target = reader.u8("the target of a store")?;
                read_variable(target, reader)?.map_or(Operand::BadTarget(target), Operand::Variable)
            }
            Follows::Jump => Operand::Jump(reader.u16("the target of a jump")?),
            Follows::Call => {
                let mut word = || reader.u32("a call record");
                let words = [word()?, word()?, word()?, word()?];
                let name = reader.text("the name in a call")?;
                Operand::Call(Call { words, name })
            }
        };
        Ok(Self {
            offset: offset as u16,
            length: (reader.offset() - offset) as u16,
            op,
            operand,
            string: None,
        })
    }
}

fn read_push<'a>(first: u8, reader: &mut Reader<'a>) -> Result<Operand<'a>, ReadError> {
    let what = "a constant";
    Ok(match first {
        push::ZERO => Operand::Int(0, Width::Implied),
        push::ONE => Operand::Int(1, Width::Implied),
        push::FLOAT_ONE => Operand::FloatOne,
        push::BYTE => Operand::Int(reader.u8(what)?.cast_signed().into(), Width::Byte),
        push::SHORT => Operand::Int(reader.u16(what)?.cast_signed().into(), Width::Short),
        push::LONG => Operand::Int(reader.u32(what)?.cast_signed(), Width::Long),
        push::FLOAT => Operand::Float(reader.u32(what)?),
        push::ADDRESS => Operand::Address(reader.u32(what)?),
        push::MEMBER => Operand::Member(reader.u32(what)?),
        _ => read_variable(first, reader)?.map_or(Operand::None, Operand::Variable),
    })
}

fn read_variable(first: u8, reader: &mut Reader<'_>) -> Result<Option<Variable>, ReadError> {
    let local = first % LOCALS;
    Ok(match first - local {
        push::INT_LOCAL => Some(Variable::Int(local)),
        push::FLOAT_LOCAL => Some(Variable::Float(local)),
        push::PROPERTY => Some(Variable::Property {
            base: local,
            index: reader.u8("a property")?,
        }),
        _ => None,
    })
}

/// The code that pushes a property.
pub(crate) fn property_push(base: u8, index: u8) -> [u8; 2] {
    [push::PROPERTY + base, index]
}

impl Operand<'_> {
    /// An int in its shortest encoding.
    pub(crate) fn int(value: i32) -> Self {
        Self::Int(value, Width::needed_for(value))
    }

    /// The 1 that a function of this type returns at its end.
    pub(crate) fn one(kind: Type) -> Self {
        match kind {
            Type::Int => Self::int(1),
            Type::Float => Self::FloatOne,
        }
    }

    /// Whether a string's site can be this operand.
    pub(crate) fn can_be_string(self) -> bool {
        matches!(
            self,
            Self::Int(_, Width::Long) | Self::Address(_) | Self::Member(_)
        )
    }
}

impl<'a> Call<'a> {
    pub(crate) fn unlinked(name: &'a [u8]) -> Self {
        Self {
            words: [0; 4],
            name,
        }
    }
}

impl Variable {
    /// The place of the local, or of a property's object, among the int and then the float locals.
    #[inline]
    pub(crate) fn local_index(self) -> usize {
        usize::from(match self {
            Self::Int(number) | Self::Property { base: number, .. } => number,
            Self::Float(number) => LOCALS + number,
        })
    }

    pub(crate) fn local(kind: Type, number: u8) -> Self {
        match kind {
            Type::Int => Self::Int(number),
            Type::Float => Self::Float(number),
        }
    }
}

impl Width {
    pub(crate) fn needed_for(value: i32) -> Self {
        match value {
            0 | 1 => Self::Implied,
            -0x80..0x80 => Self::Byte,
            -0x8000..0x8000 => Self::Short,
            _ => Self::Long,
        }
    }
}

impl Type {
    /// The keyword in source and in listings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Float => "float",
        }
    }

    /// The type that a letter of a signature stands for. To the game, all but `I` are floats.
    pub(crate) fn of_letter(letter: u8) -> Self {
        if letter == b'I' {
            Self::Int
        } else {
            Self::Float
        }
    }

    pub(crate) fn letter(self) -> u8 {
        match self {
            Self::Int => b'I',
            Self::Float => b'F',
        }
    }
}
