//! What the game's linker writes into a file, and how to take it out again.
//!
//! Linking fills in the slots, the words of each call and the operand of each string. It moves
//! nothing, and the game does it afresh at every start.

use super::{Call, Instruction, Module, Operand, Width, write};

/// The names of the functions that the engine calls, in slot order. The last three are spare.
pub const SLOT_NAMES: [&str; 16] = [
    "Spawn",
    "Refresh",
    "Event",
    "AIScript",
    "ButtonEvent",
    "GetName",
    "Unpressed",
    "FrameEvent",
    "ModelSetup",
    "DefenseRating",
    "Setup",
    "DirectUsage",
    "EnchantUsage",
    "FFx0D",
    "FFx0E",
    "FFx0F",
];

/// Whether the engine calls the function of this name.
pub(crate) fn is_slot_name(name: &[u8]) -> bool {
    SLOT_NAMES
        .iter()
        .any(|it| it.as_bytes().eq_ignore_ascii_case(name))
}

/// A string that starts with this is linked to the archive member that it names.
pub(crate) const FILE_PREFIX: &[u8] = b"FILE:";

/// Whether a file was linked, and by what.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Linkage {
    /// As a compiler writes it.
    Unlinked,
    /// Linked by a 32-bit version of the game, which writes memory addresses.
    OldGame,
    /// Linked by the game, which writes offsets and member numbers.
    Linked,
}

impl Linkage {
    /// A description for people.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Unlinked => "unlinked",
            Self::Linked => "linked",
            Self::OldGame => "linked by the old game",
        }
    }

    fn of(instruction: &Instruction<'_>) -> Self {
        match instruction.operand {
            Operand::Call(call) if call.words[1] as usize == instruction.end() => Self::Linked,
            Operand::Call(call) if call.words != [0; 4] => Self::OldGame,
            _ if instruction.string.is_none() => Self::Unlinked,
            Operand::Int(0, _) => Self::Unlinked,
            Operand::Int(..) => Self::OldGame,
            _ => Self::Linked,
        }
    }
}

impl Module<'_> {
    /// Whether the file was linked, and by what.
    pub fn linkage(&self) -> Linkage {
        // A slot alone proves nothing, since a compiler fault can fill one in.
        let is_linked_slot = |(slot, offset): (usize, u16)| {
            self.functions.iter().any(|function| {
                function.offset == offset
                    && function
                        .name
                        .eq_ignore_ascii_case(SLOT_NAMES[slot].as_bytes())
            })
        };
        match self.instructions.iter().map(Linkage::of).max() {
            Some(linkage) if linkage != Linkage::Unlinked => linkage,
            _ if self.fast_functions().any(is_linked_slot) => Linkage::Linked,
            _ => Linkage::Unlinked,
        }
    }

    /// The file as it was before linking.
    pub(crate) fn unlinked(&self) -> Vec<u8> {
        let mut code = Vec::with_capacity(self.bytes.len());
        for instruction in &self.instructions {
            let operand = match instruction.operand {
                Operand::Call(call) => Operand::Call(Call::unlinked(call.name)),
                _ if instruction.string.is_some() => Operand::Int(0, Width::Long),
                other => other,
            };
            write::instruction(&mut code, instruction.op, operand);
        }
        code.extend(&self.bytes[self.code_start + code.len()..]);
        write::file(&[0; 16], &self.functions, &self.strings, &code)
    }

    /// A hash of the links and of all that they depend on. An edit that keeps it keeps them valid.
    ///
    /// Listings store this number, so the way it is made must never change.
    pub(crate) fn link_fingerprint(&self) -> u32 {
        let mut hash = Fnv1a::new();
        hash.add(self.slots.map(u16::to_be_bytes).as_flattened());
        for function in &self.functions {
            hash.add(&function.offset.to_be_bytes());
            hash.add(function.name);
            hash.add(function.signature);
        }
        for instruction in &self.instructions {
            let string = self.string_of(instruction);
            if string.is_some() || matches!(instruction.operand, Operand::Call(_)) {
                hash.add(&instruction.offset.to_be_bytes());
                hash.add(self.bytes_of(instruction));
            }
            match string {
                Some(string) if string.text.starts_with(FILE_PREFIX) => hash.add(string.text),
                Some(string) => hash.add(&string.offset.to_be_bytes()),
                None => {}
            }
        }
        hash.0
    }
}

struct Fnv1a(u32);

impl Fnv1a {
    fn new() -> Self {
        Self(0x811c_9dc5)
    }

    /// Adds a field and a terminator.
    fn add(&mut self, field: &[u8]) {
        for &byte in field.iter().chain(&[0]) {
            self.0 = (self.0 ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
    }
}
