//! Writes the listing of a module.

use super::VERSION;
use super::labels::Labels;
use super::lister::{Lister, push_padded};
use crate::bytecode::{Container, Header, Instruction, Module, Operand, Outline, Segment, Width};
use crate::codes;
use crate::syntax::Symbols;
use bytewright_core::escape::push_quoted;
use bytewright_core::{Diagnostic, Diagnostics, Place, limits};

/// The listing of a module, which [`assemble`](super::assemble) turns back into the same bytes.
/// There is none if it would be past the limit on listings.
pub fn disassemble(module: &Module<'_>, diagnostics: &mut Diagnostics) -> Option<String> {
    let Some(listing) = list(module) else {
        diagnostics.push(limits::would_be_too_large(
            "the listing",
            limits::LISTING_BYTES,
        ));
        return None;
    };
    if listing.len() > limits::SCRIPT_BYTES {
        let message = format!(
            "the listing is larger than {} MiB, so it cannot be assembled again",
            limits::SCRIPT_BYTES >> 20
        );
        diagnostics.push(Diagnostic::new(codes::LARGE_LISTING, Place::File, message));
    }
    // Everything that came from the module has been escaped into valid text.
    String::from_utf8(listing).ok()
}

/// A long listing is put aside in pages, as a buffer that doubles could need twice the memory.
const PAGE_BYTES: usize = 16 << 20;

fn list(module: &Module<'_>) -> Option<Vec<u8>> {
    if module.code.len() > limits::LISTING_BYTES / "  10000000 | OP_IF\n".len() {
        return None;
    }
    let mut head = String::new();
    let lister = Lister::of(module);
    push_directives(&mut head, module, &lister.labels);
    let mut out = head.into_bytes();
    out.reserve(PAGE_BYTES.min(module.code.len() * 32));
    let mut earlier_pages = Vec::new();

    let outline = Outline::of(module);
    let mut strings = StringTable::of(module, &lister);
    let mut gutter = Gutter::new(module.code.len());
    for (owner, run) in outline.runs() {
        match owner.map(|owner| &outline.bodies[owner]) {
            Some(body) => {
                let end = if body.range.start == run.start {
                    "\n"
                } else {
                    ", continued\n"
                };
                ["\n; function ", &body.title(), end]
                    .iter()
                    .for_each(|part| out.extend_from_slice(part.as_bytes()));
            }
            None => out.extend_from_slice(b"\n; top level\n"),
        }
        for (index, instruction) in run.clone().zip(&module.code[run]) {
            push_label(&mut out, &lister.labels, index);
            let copy = match instruction.operand() {
                Operand::String(entry, _) => strings.declare_for_use(&mut out, entry as usize),
                _ => 1,
            };
            gutter.push_next(&mut out);
            lister.push_instruction(&mut out, index, instruction);
            push_modifiers(&mut out, module, index, instruction, copy);
            out.push(b'\n');
            if out.len() >= PAGE_BYTES {
                put_aside(&mut out, &mut earlier_pages)?;
            }
        }
    }
    push_label(&mut out, &lister.labels, module.code.len());
    strings.declare_up_to(&mut out, module.strings.len());
    if earlier_pages.is_empty() {
        return Some(out);
    }
    put_aside(&mut out, &mut earlier_pages)?;
    Some(earlier_pages)
}

#[cold]
fn put_aside(page: &mut Vec<u8>, earlier_pages: &mut Vec<u8>) -> Option<()> {
    (earlier_pages.len() + page.len() <= limits::LISTING_BYTES).then(|| {
        earlier_pages.reserve_exact(page.len());
        earlier_pages.append(page);
    })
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
        out.push_str(&labels.name(function.entry as usize));
        out.push('\n');
    }
}

fn push_text_directive(out: &mut String, directive: &str, text: &[u8]) {
    out.push_str(directive);
    push_quoted(out, text);
    out.push('\n');
}

#[inline(always)]
fn push_label(out: &mut Vec<u8>, labels: &Labels<'_>, index: usize) {
    if labels.has(index) {
        labels.push(out, index);
        out.extend(*b":\n");
    }
}

/// Appends whatever tells this encoding from the one that the assembler would choose.
#[inline(always)]
fn push_modifiers(
    out: &mut Vec<u8>,
    module: &Module<'_>,
    index: usize,
    instruction: &Instruction,
    copy: u32,
) {
    let (width, narrowest, names) = match instruction.operand() {
        Operand::None => return,
        Operand::Text(_) => (Width::One, Width::One, [b"    "; 2]),
        Operand::String(entry, width) => (width, Width::of_index(entry), [b" u16", b" u32"]),
        Operand::Integer(value, width) => (width, Width::of_integer(value), [b" i16", b" i32"]),
    };
    if width > narrowest {
        out.extend(*names[usize::from(width == Width::Four)]);
    }
    if copy > 1 {
        out.extend(format!(" copy {copy}").into_bytes());
    }
    if instruction.overrides {
        let mut text = String::from(" overrides ");
        push_quoted(&mut text, module.overridden_operands(index));
        out.extend(text.into_bytes());
    }
}

/// The assembler enters a string where it is first used. This declares those that it would not.
struct StringTable<'m> {
    lister: &'m Lister<'m>,
    /// For each entry, how many entries up to and including it have its text.
    copies: Vec<u32>,
    entered: usize,
}

impl<'m> StringTable<'m> {
    fn of(module: &Module<'_>, lister: &'m Lister<'m>) -> Self {
        let (mut symbols, mut counts) = (
            Symbols::for_about(module.strings.len()),
            vec![0; module.strings.len()],
        );
        let copies = module.strings.iter().map(|text| {
            let count = &mut counts[symbols.intern(text).index()];
            *count += 1;
            *count
        });
        Self {
            lister,
            copies: copies.collect(),
            entered: 0,
        }
    }

    /// Declares what must precede a use of `entry`, and says which copy of its text that is.
    #[inline(always)]
    fn declare_for_use(&mut self, out: &mut Vec<u8>, entry: usize) -> u32 {
        let Some(&copy) = self.copies.get(entry) else {
            return 1;
        };
        let is_by_index = self.lister.is_by_index(entry);
        if entry >= self.entered {
            self.declare_up_to(out, entry + usize::from(copy > 1 || is_by_index));
            self.entered = entry + 1;
        }
        if is_by_index { 1 } else { copy }
    }

    #[inline(always)]
    fn declare_up_to(&self, out: &mut Vec<u8>, end: usize) {
        for entry in self.entered..end {
            out.extend_from_slice(b".string ");
            self.lister.push_string(out, entry);
            out.push(b'\n');
        }
    }
}

/// The instruction index at the start of each line, counted up in place to save formatting it.
struct Gutter {
    text: [u8; 16],
    last_digit: usize,
}

impl Gutter {
    const END: &[u8] = b"0 | ";

    fn new(count: usize) -> Self {
        let (mut text, last_digit) = ([b' '; 16], count.max(100).ilog10() as usize + 2);
        text[last_digit..][..Self::END.len()].copy_from_slice(Self::END);
        Self { text, last_digit }
    }

    #[inline(always)]
    fn push_next(&mut self, out: &mut Vec<u8>) {
        push_padded(out, self.text, self.last_digit + Self::END.len());
        let mut place = self.last_digit % 16;
        while self.text[place] == b'9' {
            self.text[place] = b'0';
            place -= 1;
        }
        self.text[place] = self.text[place].max(b'0') + 1;
    }
}
