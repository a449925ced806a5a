//! Writes the listing of a module.

use super::{Labels, VERSION, is_plain_decimal};
use crate::bytecode::{Container, Header, Module, Operand, Outline, Segment, Width};
use bytewright_core::escape::push_quoted;
use rustc_hash::FxHashMap;

/// The listing of a module, which [`assemble`](super::assemble) turns back into the same bytes.
pub fn disassemble(module: &Module<'_>) -> String {
    let mut out = String::with_capacity(module.code.len() * 32 + 256);
    let labels = Labels::of(module);
    push_directives(&mut out, module, &labels);

    let outline = Outline::of(module);
    let mut strings = StringTable::of(module);
    let mut gutter = Gutter::new(module.code.len());
    let mut owner = Some(usize::MAX);
    for (index, instruction) in module.code.iter().enumerate() {
        if owner != outline.owner(index) {
            owner = outline.owner(index);
            out.push_str(&match owner.map(|owner| &outline.bodies[owner]) {
                Some(body) if body.range.start == index => {
                    format!("\n; function {}\n", body.title())
                }
                Some(body) => format!("\n; function {}, continued\n", body.title()),
                None => "\n; top level\n".into(),
            });
        }
        push_label(&mut out, &labels, index);
        let copy = match instruction.operand {
            Operand::String(entry, _) => strings.declare_for_use(&mut out, entry as usize),
            _ => 1,
        };
        gutter.push_next(&mut out);
        push_instruction(&mut out, module, &labels, index);
        push_modifiers(&mut out, module, index, copy);
        out.push('\n');
    }
    push_label(&mut out, &labels, module.code.len());
    strings.declare_up_to(&mut out, module.strings.len());
    out
}

fn push_directives(out: &mut String, module: &Module<'_>, labels: &Labels<'_>) {
    out.push_str(&format!(".format gs2 {VERSION}\n"));
    if !module.packet.is_empty() {
        push_text_directive(out, ".packet ", module.packet);
    }
    if let Some(header) = module.header {
        push_text_directive(out, ".header ", header.text);
        if header.key != Header::key_of(module.container) {
            out.push_str("; After an edit, remove the key to get a fresh one, or clients keep their cached copy.\n");
            push_text_directive(out, ".key ", &header.key);
        }
    }
    let segments = module.segments.iter().map(|&(segment, _)| segment);
    if !segments.clone().eq(Segment::ALL) {
        out.push_str(&format!(
            ".segments {}\n",
            segments.map(Segment::name).collect::<Vec<_>>().join(" ")
        ));
    }
    if module.events != 0 {
        out.push_str(&format!(".events {:#x}\n", module.events));
    }
    if module.trailer != Container::TRAILER {
        push_text_directive(out, ".trailer ", module.trailer);
    }
    if !module.stray_operands().is_empty() {
        push_text_directive(out, ".stray ", module.stray_operands());
    }
    for function in &module.functions {
        out.push_str(".function ");
        push_quoted(out, function.name);
        out.push(' ');
        labels.push(out, function.entry as usize);
        out.push('\n');
    }
}

fn push_text_directive(out: &mut String, directive: &str, text: &[u8]) {
    out.push_str(directive);
    push_quoted(out, text);
    out.push('\n');
}

#[inline]
fn push_label(out: &mut String, labels: &Labels<'_>, index: usize) {
    if labels.has(index) {
        labels.push(out, index);
        out.push_str(":\n");
    }
}

/// Appends the mnemonic and operand of an instruction, with nothing about their encoding.
#[inline]
pub(crate) fn push_instruction(
    out: &mut String,
    module: &Module<'_>,
    labels: &Labels<'_>,
    index: usize,
) {
    let instruction = &module.code[index];
    out.push_str(&instruction.op.mnemonic());
    if instruction.operand != Operand::None {
        out.push(' ');
    }
    match instruction.operand {
        Operand::None => {}
        Operand::String(entry, _) => match module.string_of(index) {
            Some(text) => push_quoted(out, text),
            None => out.push_str(&format!("index {entry}")),
        },
        Operand::Integer(value, _) => match instruction.target() {
            Some(target) => labels.push(out, target),
            None => out.push_str(itoa::Buffer::new().format(value)),
        },
        Operand::Text(_) => {
            let text = module.number_text(index).unwrap_or_default();
            if is_plain_decimal(text) {
                out.extend(text.iter().copied().map(char::from));
            } else {
                out.push_str("text ");
                push_quoted(out, text);
            }
        }
    }
}

/// Appends whatever tells this encoding from the one that the assembler would choose.
#[inline]
fn push_modifiers(out: &mut String, module: &Module<'_>, index: usize, copy: u32) {
    let (width, narrowest, names) = match module.code[index].operand {
        Operand::None => return,
        Operand::Text(_) => (Width::One, Width::One, ["", ""]),
        Operand::String(entry, width) => (width, Width::of_index(entry), [" u16", " u32"]),
        Operand::Integer(value, width) => (width, Width::of_integer(value), [" i16", " i32"]),
    };
    if width > narrowest {
        out.push_str(names[usize::from(width == Width::Four)]);
    }
    if copy > 1 {
        out.push_str(&format!(" copy {copy}"));
    }
    let overridden = module.overridden_operands(index);
    if !overridden.is_empty() {
        out.push_str(" overrides ");
        push_quoted(out, overridden);
    }
}

/// The assembler enters a string where it is first used. This declares those that it would not.
struct StringTable<'m> {
    strings: &'m [&'m [u8]],
    /// For each entry, how many entries up to and including it have its text.
    copies: Vec<u32>,
    entered: usize,
}

impl<'m> StringTable<'m> {
    fn of(module: &'m Module<'_>) -> Self {
        let mut counts =
            FxHashMap::with_capacity_and_hasher(module.strings.len(), Default::default());
        let copies = module.strings.iter().map(|text| {
            *counts
                .entry(text)
                .and_modify(|count| *count += 1)
                .or_insert(1)
        });
        Self {
            strings: &module.strings,
            copies: copies.collect(),
            entered: 0,
        }
    }

    /// Declares what must precede a use of `entry`, and says which copy of its text that is.
    #[inline]
    fn declare_for_use(&mut self, out: &mut String, entry: usize) -> u32 {
        let Some(&copy) = self.copies.get(entry) else {
            return 1;
        };
        if entry >= self.entered {
            self.declare_up_to(out, entry + usize::from(copy > 1));
            self.entered = entry + 1;
        }
        copy
    }

    fn declare_up_to(&self, out: &mut String, end: usize) {
        for text in &self.strings[self.entered..end] {
            push_text_directive(out, ".string ", text);
        }
    }
}

/// The instruction index at the start of each line, counted up in place to save formatting it.
struct Gutter(Vec<u8>);

impl Gutter {
    const END: &str = "0 | ";

    fn new(count: usize) -> Self {
        let width = count.max(100).ilog10() as usize + 2;
        Self(format!("{:width$}{}", "", Self::END).into_bytes())
    }

    #[inline]
    fn push_next(&mut self, out: &mut String) {
        out.push_str(str::from_utf8(&self.0).unwrap_or_default());
        for digit in self.0.iter_mut().rev().skip(Self::END.len() - 1) {
            *digit = match *digit {
                b'9' => b'0',
                b' ' => b'1',
                other => other + 1,
            };
            if *digit != b'0' {
                break;
            }
        }
    }
}
