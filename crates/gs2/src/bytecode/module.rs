//! Reads a bytecode file.

use super::{Header, Instruction, Op, Operand, instruction};
use crate::budget::{MOST_FUNCTIONS, MOST_STRINGS};
use bytewright_core::{Diagnostics, ReadError, Reader, limits};

/// The network packet's own first byte, which some tools keep in front of the header.
const PACKET_ID: u8 = 0xAC;

/// The four parts of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Segment {
    /// The mask of GS1-style events that the script handles.
    Events = 1,
    /// The function table.
    Functions,
    /// The string table.
    Strings,
    /// The instructions.
    Code,
}

impl Segment {
    /// Every segment, in the order in which compilers write them.
    pub const ALL: [Self; 4] = [Self::Events, Self::Functions, Self::Strings, Self::Code];

    /// Its name in assembly and in messages.
    pub fn name(self) -> &'static str {
        ["events", "functions", "strings", "code"][self as usize - 1]
    }

    fn at_start_of(bytes: &[u8]) -> Option<Self> {
        let number = u32::from_be_bytes(*bytes.first_chunk()?);
        Self::ALL
            .into_iter()
            .find(|&segment| segment as u32 == number)
    }
}

/// A row of the function table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Function<'a> {
    /// The index of its first instruction.
    pub entry: u32,
    /// Its name, with any `public.` in front.
    pub name: &'a [u8],
}

/// A bytecode file, with everything needed to write it again.
#[derive(Clone, Debug, Default)]
pub struct Module<'a> {
    /// A packet header in a form that clients do not load from a file. It is kept, not read.
    pub packet: &'a [u8],
    /// The network header.
    pub header: Option<Header<'a>>,
    /// The segments in file order, each with the size of its contents.
    pub segments: Vec<(Segment, u32)>,
    /// The mask of GS1-style events.
    pub events: u32,
    /// The function table.
    pub functions: Vec<Function<'a>>,
    /// The string table, which names and literals share.
    pub strings: Vec<&'a [u8]>,
    /// The instructions.
    pub code: Vec<Instruction>,
    /// The bytes after the last segment.
    pub trailer: &'a [u8],
    /// The file from the first segment on, with the trailer.
    pub container: &'a [u8],
    file: &'a [u8],
    /// The file offsets of the code segment's contents.
    code_range: std::ops::Range<usize>,
}

/// Whether a file starts as GS2 bytecode does.
pub fn looks_like(file: &[u8]) -> bool {
    split_headers(file).is_some()
}

/// Splits a file into its packet header, its network header and its segments.
fn split_headers(file: &[u8]) -> Option<(&[u8], Option<Header<'_>>, &[u8])> {
    let starts_container = |bytes: &&[u8]| Segment::at_start_of(bytes).is_some();
    let header_of = |bytes| Header::split(bytes).filter(|(_, rest)| starts_container(rest));
    if starts_container(&file) {
        return Some((&[], None, file));
    }
    if let Some((header, rest)) = header_of(file) {
        return Some((&[], Some(header), rest));
    }
    let packet = file.strip_prefix(&[PACKET_ID])?;
    if let Some((header, rest)) = header_of(packet) {
        return Some((&file[..1], Some(header), rest));
    }
    let (&length, text) = packet.split_first_chunk()?;
    let lengths = [u16::from_be_bytes(length), u16::from_le_bytes(length)];
    let rest = lengths
        .into_iter()
        .find_map(|length| text.get(length.into()..).filter(starts_container))?;
    Some((&file[..file.len() - rest.len()], None, rest))
}

impl<'a> Module<'a> {
    /// Reads a file. A damaged one gives an error and what could be read. A foreign one gives `None`,
    /// as does one past the limit on strings or functions.
    pub fn read(file: &'a [u8], diagnostics: &mut Diagnostics) -> Option<Self> {
        let Some((packet, header, container)) = split_headers(file) else {
            let cause = match file {
                [] => "the file is empty",
                [0] | [0, 0] | [0, 0, 0] => "the file is cut short inside its first segment header",
                _ => {
                    "this is not GS2 bytecode: it starts with neither a segment nor a whole network header"
                }
            };
            diagnostics.push(ReadError::new(0, cause).into());
            return None;
        };
        let mut module = Self {
            packet,
            header,
            container,
            file,
            ..Self::default()
        };
        if let Err(error) =
            module.read_segments(Reader::at(container, file.len() - container.len()))
        {
            diagnostics.push(error.into());
        }
        if let Some((what, most)) = module.overfull_table() {
            let message = format!("the file has more than the limit of {most} {what}");
            diagnostics.push(limits::too_large(message));
            return None;
        }
        Some(module)
    }

    fn overfull_table(&self) -> Option<(&'static str, usize)> {
        let prologues = self
            .code
            .iter()
            .filter(|instruction| instruction.op == Op::PARAMETERS_END);
        if self.strings.len() > MOST_STRINGS {
            Some(("strings", MOST_STRINGS))
        } else if self.functions.len() > MOST_FUNCTIONS
            || (self.code.len() > MOST_FUNCTIONS && prologues.count() > MOST_FUNCTIONS)
        {
            Some(("functions", MOST_FUNCTIONS))
        } else {
            None
        }
    }

    fn read_segments(&mut self, mut reader: Reader<'a>) -> Result<(), ReadError> {
        loop {
            let (offset, rest) = (reader.offset(), reader.rest());
            let found = Segment::at_start_of(rest);
            if self.has(Segment::Code) && (rest.len() < 8 || found.is_none()) {
                self.trailer = rest;
                return Ok(());
            }
            if rest.is_empty() {
                return Err(ReadError::new(
                    offset,
                    "the file is cut short: it ends before its code segment",
                ));
            }
            let (number, length) = (
                reader.u32("a segment header")?,
                reader.u32("a segment header")?,
            );
            let segment = found.ok_or_else(|| {
                ReadError::new(
                    offset,
                    format!("segment type {number} is not one of 1 to 4"),
                )
            })?;
            if self.has(segment) {
                return Err(ReadError::new(
                    offset,
                    format!("there is a second {} segment", segment.name()),
                ));
            }
            self.segments.push((segment, length));
            let present = reader.rest().len().min(length as usize);
            let contents = self.read_segment(
                segment,
                Reader::at(&reader.rest()[..present], reader.offset()),
            );
            // A cut file is reported as cut, whatever that does to its last item.
            if present < length as usize {
                let message = format!(
                    "the {} segment is cut short: only {present} of {length} bytes are there",
                    segment.name()
                );
                return Err(ReadError::new(reader.offset() + present, message));
            }
            contents?;
            reader.bytes(present, "a segment")?;
        }
    }

    fn read_segment(&mut self, segment: Segment, mut reader: Reader<'a>) -> Result<(), ReadError> {
        match segment {
            Segment::Events => {
                self.events = reader.u32("the event mask")?;
                if !reader.rest().is_empty() {
                    return Err(ReadError::new(
                        reader.offset(),
                        "the events segment is longer than its 4-byte mask",
                    ));
                }
            }
            Segment::Functions => {
                while !reader.rest().is_empty() && self.functions.len() <= MOST_FUNCTIONS {
                    let entry = reader.u32("a function entry")?;
                    self.functions.push(Function {
                        entry,
                        name: reader.text("a function name")?,
                    });
                }
            }
            Segment::Strings => {
                while !reader.rest().is_empty() && self.strings.len() <= MOST_STRINGS {
                    self.strings.push(reader.text("a string")?);
                }
            }
            Segment::Code => {
                self.code_range = reader.offset()..reader.offset() + reader.rest().len();
                if let Err(error) = instruction::decode(reader, &mut self.code) {
                    // The last instruction may lack its operand, so it is not shown as if whole.
                    self.code_range.end = self
                        .code
                        .pop()
                        .map_or(self.code_range.start, |last| last.offset as usize);
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    fn has(&self, segment: Segment) -> bool {
        self.segments.iter().any(|&(present, _)| present == segment)
    }

    /// For each instruction, and for the end of the code, whether a jump leads there.
    pub(crate) fn jump_targets(&self) -> Vec<bool> {
        let mut is_target = vec![false; self.code.len() + 1];
        for target in self.code.iter().filter_map(Instruction::target) {
            if let Some(flag) = is_target.get_mut(target) {
                *flag = true;
            }
        }
        is_target
    }

    /// The string that the instruction at `index` names, if there is one.
    pub fn string_of(&self, index: usize) -> Option<&'a [u8]> {
        match self.code.get(index)?.operand() {
            Operand::String(entry, _) => self.strings.get(entry as usize).copied(),
            _ => None,
        }
    }

    /// The operand of the instruction at `index`, if it is a number as text.
    pub fn number_text(&self, index: usize) -> Option<&'a [u8]> {
        let Operand::Text(length) = self.code.get(index)?.operand() else {
            return None;
        };
        let end = self.start_of(index + 1) - 1;
        Some(&self.file[end - length as usize..end])
    }

    /// The bytes of the operands that the last operand of the instruction at `index` overrides.
    pub(crate) fn overridden_operands(&self, index: usize) -> &'a [u8] {
        &self.file
            [self.start_of(index) + 1..self.start_of(index + 1) - self.code[index].operand().size()]
    }

    /// The bytes of any operands that come before the first opcode.
    pub(crate) fn stray_operands(&self) -> &'a [u8] {
        &self.file[self.code_range.start..self.start_of(0)]
    }

    /// The file offset of the instruction at `index`, or of the end of the code if there is none.
    #[inline]
    pub fn start_of(&self, index: usize) -> usize {
        self.code
            .get(index)
            .map_or(self.code_range.end, |instruction| {
                instruction.offset as usize
            })
    }
}
