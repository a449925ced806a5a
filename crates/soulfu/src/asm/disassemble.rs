//! Writes a module as assembly text.
//!
//! The assembler fills the function and string tables in the order of the text. So an entry
//! stands at its own place in the code wherever that keeps the order, and is otherwise a
//! directive that names its place.

use super::lister::{self, Lister};
use super::{FORMAT, VERSION};
use crate::Surroundings;
use crate::bytecode::{
    FILE_PREFIX, Function, Instruction, Linkage, Module, Operand, SLOT_NAMES, StringEntry, Type,
    UNUSED_SITE, Variable,
};
use crate::naming::{MacroNames, Neighbours};
use crate::structure::Program;
use bytewright_core::escape;
use std::fmt::Write;

/// The length of the longest instruction other than a call.
const SHOWN_BYTES: usize = 5;

/// The listing of a module, which assembles to the same bytes.
pub fn disassemble(
    module: &Module<'_>,
    file_name: Option<&str>,
    surroundings: &Surroundings,
    neighbours: &dyn Neighbours,
) -> String {
    let program = MacroNames::are_possible(surroundings)
        .then(|| Program::new(module, file_name, surroundings));
    let macros = program.map(|program| MacroNames::of(&program, file_name, neighbours));
    let mut listing = Listing {
        out: String::with_capacity(module.bytes.len() * 16),
        module,
        surroundings,
        macros: macros.unwrap_or_default(),
        lister: Lister {
            module,
            properties: surroundings.properties(),
        },
    };
    listing.heading();
    listing.code();
    listing.out
}

struct Listing<'a> {
    out: String,
    module: &'a Module<'a>,
    surroundings: &'a Surroundings,
    macros: MacroNames<'a>,
    lister: Lister<'a>,
}

/// A table whose entries are written in order, each with the instruction it can stand at.
struct Table {
    places: Vec<Option<usize>>,
    next: usize,
}

// Writing to a string cannot fail, so the results of `write!` are ignored.
impl Listing<'_> {
    fn heading(&mut self) {
        _ = writeln!(self.out, ".format {FORMAT} {VERSION}");
        let linkage = self.module.linkage();
        if linkage != Linkage::Unlinked {
            let fingerprint = self.module.link_fingerprint();
            _ = writeln!(self.out, ".linked {fingerprint:#010x} ; {}", linkage.name());
        }
        for (slot, offset) in self.module.fast_functions() {
            _ = write!(self.out, ".slot {} ", SLOT_NAMES[slot]);
            self.lister.place(&mut self.out, offset);
            self.out.push('\n');
        }
        self.properties();
    }

    /// Declares the properties in use, so that the text means the same beside any DEFINE.TXT.
    fn properties(&mut self) {
        let mut used = [false; 256];
        for instruction in &self.module.instructions {
            if let Operand::Variable(Variable::Property { index, .. }) = instruction.operand {
                used[usize::from(index)] = true;
            }
        }
        let properties = self.lister.properties;
        for index in (0..=u8::MAX).filter(|&index| used[usize::from(index)]) {
            if let (Some(name), Some(property)) =
                (properties.spelling(index), properties.get(index))
            {
                _ = writeln!(
                    self.out,
                    ".property {name} {index} ; {}",
                    describe_kind(property.kind)
                );
            }
        }
    }

    fn code(&mut self) {
        let module = self.module;
        let mut functions = Table::new(
            module
                .functions
                .iter()
                .map(|function| module.instruction_at(function.offset)),
        );
        let mut strings = Table::new(module.strings.iter().enumerate().map(|(number, string)| {
            let index = module.instruction_for_site(string.site)?;
            (module.instructions[index].string == Some(number as u16)).then_some(index)
        }));
        let labelled = self.labelled(&functions, &strings);

        for (index, instruction) in module.instructions.iter().enumerate() {
            while let Some((number, in_place)) = functions.next_at(index) {
                self.function(&module.functions[number], in_place);
            }
            let mut string_in_place = false;
            while !string_in_place && let Some((number, in_place)) = strings.next_at(index) {
                string_in_place = in_place;
                if !in_place {
                    self.string(&module.strings[number]);
                }
            }
            if labelled[index] {
                self.lister.place(&mut self.out, instruction.offset);
                self.out.push_str(":\n");
            }
            self.instruction(instruction, string_in_place);
            if let Some(name) = self.macros.at(index) {
                self.out.extend([" ; ", name]);
            }
            self.out.push('\n');
        }
        self.cut_instruction();

        while let Some((number, _)) = functions.next_at(usize::MAX) {
            self.function(&module.functions[number], false);
        }
        while let Some((number, _)) = strings.next_at(usize::MAX) {
            self.string(&module.strings[number]);
        }
    }

    /// For each instruction, whether anything refers to it by its label.
    fn labelled(&self, functions: &Table, strings: &Table) -> Vec<bool> {
        let module = self.module;
        let jumps =
            module
                .instructions
                .iter()
                .filter_map(|instruction| match instruction.operand {
                    Operand::Jump(target) => Some(target),
                    _ => None,
                });
        let offsets = jumps
            .chain(module.slots)
            .chain(
                functions
                    .out_of_place()
                    .map(|number| module.functions[number].offset),
            )
            .chain(
                strings
                    .out_of_place()
                    .map(|number| module.strings[number].site.wrapping_sub(1)),
            );
        let mut labelled = vec![false; module.instructions.len()];
        for index in offsets.filter_map(|offset| module.instruction_at(offset)) {
            labelled[index] = true;
        }
        labelled
    }

    fn function(&mut self, function: &Function<'_>, in_place: bool) {
        self.out.push_str("\n.function ");
        if lister::is_plain_name(function.name) && function.has_plain_signature() {
            _ = write!(self.out, "{} ", function.result().name());
            lister::name(&mut self.out, function.name);
            let parameters: Vec<_> = function.parameters().map(Type::name).collect();
            _ = write!(self.out, "({})", parameters.join(", "));
        } else {
            escape::push_quoted(&mut self.out, function.name);
            self.out.push(' ');
            escape::push_quoted(&mut self.out, function.signature);
        }
        if !in_place {
            self.out.push_str(" at ");
            self.lister.place(&mut self.out, function.offset);
        }
        self.out.push('\n');
    }

    fn string(&mut self, string: &StringEntry<'_>) {
        self.out.push_str(".string ");
        escape::push_quoted(&mut self.out, string.text);
        if string.site != UNUSED_SITE {
            self.out.push_str(" at ");
            self.lister
                .place(&mut self.out, string.site.wrapping_sub(1));
        }
        self.out.push('\n');
    }

    fn instruction(&mut self, instruction: &Instruction<'_>, string_in_place: bool) {
        self.annotation(instruction);
        match self.module.string_of(instruction) {
            None => self.lister.instruction(&mut self.out, instruction),
            Some(string) if string_in_place => {
                self.lister.instruction(&mut self.out, instruction);
                self.member_comment(string.text, instruction.operand);
            }
            Some(string) => {
                self.lister.instruction(
                    &mut self.out,
                    &Instruction {
                        string: None,
                        ..*instruction
                    },
                );
                self.out.push_str(" ; ");
                escape::push_quoted(&mut self.out, string.text);
            }
        }
    }

    fn annotation(&mut self, instruction: &Instruction<'_>) {
        const BLANK_ROW: &str = "               | ";
        let out = &mut self.out;
        out.push_str("  ");
        let offset = instruction.offset.to_be_bytes();
        offset.into_iter().for_each(|byte| lister::hex(out, byte));
        out.push_str("  ");
        let bytes = self.module.bytes_of(instruction);
        if bytes.len() > SHOWN_BYTES {
            lister::hex(out, bytes[0]);
            out.push_str(" ..");
            return out.push_str(&BLANK_ROW["40 ..".len()..]);
        }
        for &byte in bytes {
            lister::hex(out, byte);
            out.push(' ');
        }
        out.push_str(&BLANK_ROW[3 * bytes.len()..]);
    }

    /// Names the archive member behind a `FILE:` string.
    fn member_comment(&mut self, text: &[u8], operand: Operand<'_>) {
        let Some(members) = self
            .surroundings
            .members()
            .filter(|_| text.starts_with(FILE_PREFIX))
        else {
            return;
        };
        let linked = match operand {
            Operand::Member(number) if members.name(number).is_some() => Some(number),
            _ => None,
        };
        let number = linked.or_else(|| members.find(text));
        _ = match number.zip(number.and_then(|number| members.name(number))) {
            Some((number, name)) => write!(self.out, " ; member {number} is {name}"),
            None if members.has_linked(text) => Ok(()),
            None => write!(self.out, " ; not in the archive"),
        };
    }

    /// Keeps the bytes of a last instruction that is cut short.
    fn cut_instruction(&mut self) {
        let decoded = self
            .module
            .instructions
            .last()
            .map_or(self.module.code_start, Instruction::end);
        for row in self.module.bytes[decoded..].chunks(16) {
            self.out.push_str(".bytes");
            row.iter()
                .for_each(|byte| _ = write!(self.out, " {byte:#04x}"));
            self.out.push('\n');
        }
    }
}

impl Table {
    /// Takes the instruction of each entry, and forgets those that would break the order.
    fn new(places: impl Iterator<Item = Option<usize>>) -> Self {
        let mut latest = 0;
        let in_order = places.map(|place| {
            latest = place.filter(|&index| index >= latest)?;
            place
        });
        Self {
            places: in_order.collect(),
            next: 0,
        }
    }

    /// The next entry to write before the instruction `index`, and whether that is its place.
    fn next_at(&mut self, index: usize) -> Option<(usize, bool)> {
        let place = *self.places.get(self.next)?;
        if place.is_some_and(|place| place > index) {
            return None;
        }
        self.next += 1;
        Some((self.next - 1, place.is_some()))
    }

    fn out_of_place(&self) -> impl Iterator<Item = usize> {
        (0..self.places.len()).filter(|&number| self.places[number].is_none())
    }
}

fn describe_kind(kind: char) -> &'static str {
    match kind {
        'F' => "float",
        'B' => "int, 8 bits",
        'W' => "int, 16 bits",
        'S' => "text, 15 bytes",
        'T' => "text, 63 bytes",
        _ => "int",
    }
}
