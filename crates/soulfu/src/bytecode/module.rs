//! Reads a RUN file: fast-function slots, function table, string table and code.

use super::{Instruction, MAX_FILE_BYTES, Op, Operand, Type};
use crate::codes;
use bytewright_core::{Diagnostic, Diagnostics, Place, ReadError, Reader, escape};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// The site of a string entry that no code uses.
pub(crate) const UNUSED_SITE: u16 = 0xffff;

/// The sixteen slots and the two counts.
pub(super) const FIXED_HEADER_BYTES: usize = 36;

/// A RUN file, as far as it could be read.
#[derive(Clone, Debug, Default)]
pub struct Module<'a> {
    /// The whole file.
    pub bytes: &'a [u8],
    /// Where the engine enters the script, in the order of [`super::SLOT_NAMES`]; 0 for nowhere.
    pub slots: [u16; 16],
    /// The function table.
    pub functions: Vec<Function<'a>>,
    /// The string table.
    pub strings: Vec<StringEntry<'a>>,
    /// The offset just past the tables.
    pub code_start: usize,
    /// The code.
    pub instructions: Vec<Instruction<'a>>,
}

/// An entry of the function table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Function<'a> {
    /// Where its code starts.
    pub offset: u16,
    /// Its name, which compilers write in upper case.
    pub name: &'a [u8],
    /// A letter for the result, then one for each parameter.
    pub signature: &'a [u8],
}

/// An entry of the string table. Each use of a string has its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StringEntry<'a> {
    /// The offset of the operand that stands for the string.
    pub site: u16,
    /// The offset of the text.
    pub offset: u16,
    /// The text.
    pub text: &'a [u8],
}

/// Whether `bytes` start like a RUN file. It has no magic number, so its first function decides.
pub fn looks_like(bytes: &[u8]) -> bool {
    let mut module = Module::default();
    // A file cut short further on is still of this format.
    let _ = module.read_functions(&mut Reader::new(&bytes[..bytes.len().min(MAX_FILE_BYTES)]));
    module.functions.first().is_some_and(|first| {
        let is_name = !first.name.is_empty() && first.name.iter().all(u8::is_ascii_graphic);
        is_name && first.has_plain_signature()
    })
}

impl<'a> Module<'a> {
    /// Reads a file. If it is damaged, that is reported and the part before the damage returned.
    pub fn read(bytes: &'a [u8], diagnostics: &mut Diagnostics) -> Option<Self> {
        if bytes.len() > MAX_FILE_BYTES {
            diagnostics.push(too_large(Place::Byte(MAX_FILE_BYTES as u32)));
            return None;
        }
        let mut module = Self {
            bytes,
            code_start: bytes.len(),
            ..Self::default()
        };
        let mut reader = Reader::new(bytes);
        if let Err(error) = module.read_tables(&mut reader) {
            diagnostics.push(error.into());
            return looks_like(bytes).then_some(module);
        }
        let outcome = module.read_code(&mut reader);
        module.attach_strings();
        match outcome.and_then(|()| module.check_extent()) {
            Ok(()) => module.check_ending(diagnostics),
            Err(error) => diagnostics.push(error.into()),
        }
        Some(module)
    }

    /// Only the function table, which is all that a caller in another file needs.
    pub(crate) fn functions_of(bytes: &'a [u8]) -> Option<Vec<Function<'a>>> {
        let mut module = Self::default();
        let mut reader = Reader::new(&bytes[..bytes.len().min(MAX_FILE_BYTES)]);
        module.read_functions(&mut reader).ok()?;
        Some(module.functions)
    }

    /// Only the string table, as far as it can be read.
    pub(crate) fn strings_of(bytes: &'a [u8]) -> Vec<StringEntry<'a>> {
        let mut module = Self::default();
        let _ = module.read_tables(&mut Reader::new(&bytes[..bytes.len().min(MAX_FILE_BYTES)]));
        module.strings
    }

    /// The encoding of an instruction.
    pub fn bytes_of(&self, instruction: &Instruction<'_>) -> &'a [u8] {
        &self.bytes[instruction.offset.into()..instruction.end()]
    }

    /// The slots that are filled in, each with its offset.
    pub fn fast_functions(&self) -> impl Iterator<Item = (usize, u16)> {
        self.slots
            .into_iter()
            .enumerate()
            .filter(|&(_, offset)| offset != 0)
    }

    /// The script functions that some instructions call, in the order of their first calls.
    pub fn calls(&self, instructions: Range<usize>) -> Vec<&'a [u8]> {
        let mut seen = FxHashSet::default();
        self.instructions[instructions]
            .iter()
            .filter_map(|instruction| match instruction.operand {
                Operand::Call(call) if seen.insert(call.name) => Some(call.name),
                _ => None,
            })
            .collect()
    }

    /// The index of the instruction that starts at `offset`.
    pub(crate) fn instruction_at(&self, offset: u16) -> Option<usize> {
        self.instructions
            .binary_search_by_key(&offset, |instruction| instruction.offset)
            .ok()
    }

    /// The index of the instruction whose operand is at `site` and can stand for a string.
    pub(crate) fn instruction_for_site(&self, site: u16) -> Option<usize> {
        self.instruction_at(site.checked_sub(1)?)
            .filter(|&index| self.instructions[index].operand.can_be_string())
    }

    /// The string that an instruction pushes.
    pub(crate) fn string_of(&self, instruction: &Instruction<'_>) -> Option<&StringEntry<'a>> {
        self.strings.get(usize::from(instruction.string?))
    }

    /// Where the instruction with this index is, in the function with this `name`.
    pub(crate) fn place(&self, index: usize, name: Option<&[u8]>) -> Place {
        Place::Instruction {
            offset: self.instructions[index].offset.into(),
            index: index as u32,
            function: name.map(escape::excerpt),
        }
    }

    /// Reads up to the end of the function table, and gives the number of strings.
    fn read_functions(&mut self, reader: &mut Reader<'a>) -> Result<u16, ReadError> {
        for slot in &mut self.slots {
            *slot = reader.u16("the table of fast functions")?;
        }
        let function_count = reader.u16("the number of functions")?;
        let string_count = reader.u16("the number of strings")?;
        for _ in 0..function_count {
            self.functions.push(Function {
                offset: reader.u16("the function table")?,
                name: reader.text("a function's name")?,
                signature: reader.text("a function's signature")?,
            });
        }
        Ok(string_count)
    }

    fn read_tables(&mut self, reader: &mut Reader<'a>) -> Result<(), ReadError> {
        for _ in 0..self.read_functions(reader)? {
            self.strings.push(StringEntry {
                site: reader.u16("the string table")?,
                offset: reader.offset() as u16,
                text: reader.text("a string")?,
            });
        }
        self.code_start = reader.offset();
        Ok(())
    }

    fn read_code(&mut self, reader: &mut Reader<'a>) -> Result<(), ReadError> {
        self.instructions.reserve(reader.rest().len() / 2);
        while !reader.rest().is_empty() {
            self.instructions.push(Instruction::read(reader)?);
        }
        Ok(())
    }

    fn attach_strings(&mut self) {
        for (number, string) in self.strings.iter().enumerate() {
            if let Some(index) = self.instruction_for_site(string.site) {
                self.instructions[index].string.get_or_insert(number as u16);
            }
        }
    }

    /// The format has no length field, so only its functions show how long a file should be.
    fn check_extent(&self) -> Result<(), ReadError> {
        if self.functions.is_empty() {
            let message = "this is not a RUN file: it has no functions";
            return Err(ReadError::new(FIXED_HEADER_BYTES - 4, message));
        }
        let end = self.bytes.len();
        match self
            .functions
            .iter()
            .find(|function| usize::from(function.offset) >= end)
        {
            None => Ok(()),
            Some(function) => {
                let (name, offset) = (escape::excerpt(function.name), function.offset);
                let message =
                    format!("the file is cut short: `{name}` should start at {offset:#06x}");
                Err(ReadError::new(end, message))
            }
        }
    }

    fn check_ending(&self, diagnostics: &mut Diagnostics) {
        let last = self.instructions.last().map(|last| last.op);
        if !last.is_some_and(|op| op.is_return() || op == Op::JUMP) {
            diagnostics.push(Diagnostic::new(
                codes::NO_FINAL_RETURN,
                Place::Byte(self.bytes.len() as u32),
                "the code does not end in a return, so the file may be cut short",
            ));
        }
    }
}

impl<'a> StringEntry<'a> {
    /// An entry to write, before its site is known.
    pub(crate) fn unused(text: &'a [u8]) -> Self {
        Self {
            site: UNUSED_SITE,
            offset: 0,
            text,
        }
    }
}

impl<'a> Function<'a> {
    /// An entry to write, before its offset is known.
    pub(crate) fn unplaced(name: &'a [u8], signature: &'a [u8]) -> Self {
        Self {
            offset: 0,
            name,
            signature,
        }
    }

    /// The type of the result.
    pub fn result(&self) -> Type {
        self.signature
            .first()
            .map_or(Type::Int, |&letter| Type::of_letter(letter))
    }

    /// The types of the parameters.
    pub fn parameters(&self) -> impl Iterator<Item = Type> {
        self.signature
            .iter()
            .skip(1)
            .map(|&letter| Type::of_letter(letter))
    }

    /// Whether the signature is one that a compiler writes.
    pub(crate) fn has_plain_signature(&self) -> bool {
        !self.signature.is_empty() && self.signature.iter().all(|letter| b"IF".contains(letter))
    }
}

/// The error for a file that the format cannot hold.
pub(crate) fn too_large(place: Place) -> Diagnostic {
    let message = format!("a RUN file holds at most {MAX_FILE_BYTES} bytes");
    Diagnostic::new(bytewright_core::codes::TOO_LARGE, place, message)
}
