//! The listing of `gs2test -d`: a block of comments for each function.

use crate::files::Problem;
use bytewright::Kind;
use bytewright_core::{Diagnostics, encoding, escape, limits};
use bytewright_gs2::bytecode::{Body, Module, Operand, Outline};

/// Deeper blocks are indented no further, so that the listing stays in proportion to the file.
const DEEPEST_INDENT: usize = 32;

/// This listing spells a string out at every use, so a small file could make it endless.
const MOST_BYTES: usize = 128 << 20;

pub(super) fn of(file: &[u8]) -> Result<String, Problem> {
    Kind::Bytecode.check_size(file.len() as u64)?;
    if let Some(error) = encoding::spelt_out_bytecode(file) {
        return Err(error.into());
    }
    let mut found = Diagnostics::default();
    let module = Module::read(file, &mut found).unwrap_or_default();
    if let Some(error) = found.finish().0.into_iter().find(|found| found.is_error()) {
        return Err(error.into());
    }

    let outline = Outline::of(&module);
    let mut bodies = outline.bodies.iter().peekable();
    let mut out = Blocks::default();
    for index in 0..module.code.len() {
        out.close_up_to(index);
        if let Some(body) = bodies.next_if(|body| body.range.start == index) {
            out.open(
                body,
                module.start_of(body.range.end) - module.start_of(index),
            );
        }
        out.instruction(&module, index);
        if out.text.len() > MOST_BYTES {
            return Err(limits::would_be_too_large("the listing", MOST_BYTES)
                .with_help("`bytewright disasm` lists far larger files")
                .into());
        }
    }
    out.close_up_to(usize::MAX);
    Ok(out.text)
}

#[derive(Default)]
struct Blocks {
    text: String,
    /// Where each open block ends, the innermost last.
    ends: Vec<usize>,
    /// Whether the last line closed an outermost block.
    wants_gap: bool,
}

impl Blocks {
    fn open(&mut self, body: &Body<'_>, bytes: usize) {
        self.wants_gap = self.ends.is_empty() && !self.text.is_empty();
        let title = body.title();
        let (keyword, name) = title
            .strip_prefix("public.")
            .map_or(("function ", &*title), |name| ("public function ", name));
        self.line(&[keyword, name, "() {"]);
        self.ends.push(body.range.end);
        self.line(&["// Function: ", &title]);
        for other in body.names.iter().skip(1) {
            self.line(&["// Function: ", &escape::printable(other)]);
        }
        self.line(&["// Opcodes: ", &bytes.to_string(), " bytes"]);
    }

    fn close_up_to(&mut self, index: usize) {
        while self.ends.pop_if(|&mut end| end <= index).is_some() {
            self.line(&["}"]);
            self.wants_gap = self.ends.is_empty();
        }
    }

    fn instruction(&mut self, module: &Module<'_>, index: usize) {
        let instruction = &module.code[index];
        let mut operand = String::new();
        match (instruction.operand(), module.string_of(index)) {
            (Operand::None, _) => {}
            (Operand::String(..), Some(text)) => escape::push_quoted(&mut operand, text),
            (Operand::String(entry, _), None) => operand = format!("(no string {entry})"),
            (Operand::Integer(value, _), _) => operand = value.to_string(),
            (Operand::Text(_), _) => {
                operand = escape::printable(module.number_text(index).unwrap_or_default())
            }
        }
        self.line(&[
            "// ",
            &instruction.op.mnemonic(),
            if operand.is_empty() { "" } else { " " },
            &operand,
        ]);
    }

    fn line(&mut self, parts: &[&str]) {
        if std::mem::take(&mut self.wants_gap) {
            self.text.push('\n');
        }
        self.text.extend(std::iter::repeat_n(
            "  ",
            self.ends.len().min(DEEPEST_INDENT),
        ));
        self.text.extend(parts.iter().copied());
        self.text.push('\n');
    }
}
