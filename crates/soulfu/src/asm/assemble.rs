//! Turns assembly text into a RUN file.

use super::operand::{self, Named, Parsed, Target};
use super::{FORMAT, VERSION};
use crate::bytecode::{
    Call, Follows, Function, Linkage, MAX_FILE_BYTES, Module, Op, Operand, Properties, SLOT_NAMES,
    StringEntry, UNUSED_SITE, Variable, too_large, write,
};
use crate::{Surroundings, codes};
use bytewright_core::asm::{Line, Token, TokenKind, lines, unknown_name};
use bytewright_core::codes::{ASM_DUPLICATE, ASM_FORMAT, ASM_SYNTAX, ASM_UNKNOWN_NAME};
use bytewright_core::{Diagnostic, Diagnostics, Place, SourceText, Span, escape, limits};
use rustc_hash::FxHashMap;

/// The most labels and properties of a listing: more than its code has places for.
const MAX_NAMES: usize = 2 * MAX_FILE_BYTES;

/// The most labels that a misspelt one is compared with. Real listings have fewer.
const MAX_CANDIDATES: usize = 4096;

const DIRECTIVES: [&str; 6] = [
    ".function",
    ".string",
    ".property",
    ".slot",
    ".linked",
    ".bytes",
];

/// Assembles a listing. Gives `None` after an error.
pub fn assemble(
    text: &[u8],
    surroundings: &Surroundings,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<u8>> {
    let text = SourceText::new(text);
    let mut lines = lines(&text);
    let format = match lines.next() {
        Some(mut first) => first.expect_format(FORMAT, VERSION),
        None => {
            Err(Diagnostic::new(ASM_FORMAT, Place::File, "the file has no `.format` line").into())
        }
    };
    format.map_err(|error| diagnostics.push(*error)).ok()?;

    let errors_before = diagnostics.errors();
    let mut assembler = Assembler::new(surroundings.properties());
    for mut line in lines {
        assembler.suggest = diagnostics.errors() < limits::DIAGNOSTICS;
        let outcome = assembler.line(&mut line);
        // A faulty line stands for at least one byte, which also bounds the work on errors.
        let faulty_lines = diagnostics.errors() - errors_before;
        if let Some(error) = assembler.past_limit(faulty_lines) {
            diagnostics.push(error);
            return None;
        }
        if let Err(error) = outcome.and_then(|()| line.finish()) {
            diagnostics.push(*error);
        }
    }
    let bytes = assembler.lay_out(diagnostics)?;
    (diagnostics.errors() == errors_before)
        .then(|| drop_stale_links(bytes, assembler.fingerprint, diagnostics))
}

struct Assembler<'a> {
    mnemonics: FxHashMap<Vec<u8>, Op>,
    mod_properties: &'a Properties,
    declared_properties: FxHashMap<Vec<u8>, u8>,
    /// Whether the text was made with a property table other than the mod's.
    foreign_properties: bool,
    /// Whether an error would still be shown, and so is worth a search for a similar name.
    suggest: bool,
    code: Vec<u8>,
    labels: FxHashMap<&'a [u8], (usize, Span)>,
    /// Where each jump's operand is in the code, and where it leads.
    jumps: Vec<(usize, Target<'a>)>,
    /// At least so many bytes are in the tables.
    table_bytes: usize,
    functions: Vec<Entry<'a>>,
    /// The text of each string, and the instruction that pushes it.
    strings: Vec<(Vec<u8>, Option<Target<'a>>)>,
    slots: [Option<Target<'a>>; 16],
    fingerprint: Option<(u32, Span)>,
}

/// A `.function` line.
struct Entry<'a> {
    name: Vec<u8>,
    signature: Vec<u8>,
    start: Target<'a>,
    span: Span,
}

impl<'a> Assembler<'a> {
    fn new(mod_properties: &'a Properties) -> Self {
        Self {
            mnemonics: Op::all()
                .map(|op| (op.mnemonic().to_ascii_uppercase().into(), op))
                .collect(),
            mod_properties,
            declared_properties: FxHashMap::default(),
            foreign_properties: false,
            suggest: true,
            code: Vec::new(),
            labels: FxHashMap::default(),
            jumps: Vec::new(),
            table_bytes: 0,
            functions: Vec::new(),
            strings: Vec::new(),
            slots: [None; 16],
            fingerprint: None,
        }
    }

    /// The error if the text so far, and `more_bytes`, cannot be a RUN file.
    fn past_limit(&self, more_bytes: usize) -> Option<Diagnostic> {
        if self.labels.len() + self.declared_properties.len() > MAX_NAMES {
            let message = format!("a listing holds at most {MAX_NAMES} labels and properties");
            return Some(limits::too_large(message));
        }
        let size = self.code.len() + self.table_bytes + more_bytes;
        (size > MAX_FILE_BYTES).then(|| too_large(Place::File))
    }

    fn line(&mut self, line: &mut Line<'a>) -> Parsed<()> {
        match line.head.kind {
            TokenKind::Label => self.label(line.head),
            TokenKind::Directive => self.directive(line),
            _ => self.instruction(line),
        }
    }

    fn label(&mut self, token: Token<'a>) -> Parsed<()> {
        let name = &token.text[..token.text.len() - 1];
        let (_, first) = *self
            .labels
            .entry(name)
            .or_insert((self.code.len(), token.span));
        if first != token.span {
            return Err(given_twice(token)
                .with_related(first, "it is first given here")
                .into());
        }
        Ok(())
    }

    fn directive(&mut self, line: &mut Line<'a>) -> Parsed<()> {
        let head = line.head;
        match head.text.to_ascii_lowercase().as_slice() {
            b".function" => {
                let (name, signature) = operand::function(line)?;
                let start = operand::at(line)?.unwrap_or(Target::Code(self.code.len()));
                self.table_bytes += 1 + name.len() + signature.len();
                self.functions.push(Entry {
                    name,
                    signature,
                    start,
                    span: head.span,
                });
            }
            b".string" => {
                let text = operand::text(line.operand("the text")?)?;
                self.add_string(text, operand::at(line)?);
            }
            b".property" => self.declare_property(line)?,
            b".slot" => {
                let name = line.operand("a fast function's name")?;
                let slot = SLOT_NAMES.iter().position(|known| operand::is(name, known));
                let slot = slot.ok_or_else(|| {
                    self.unknown("fast function", name, SLOT_NAMES.map(str::as_bytes))
                })?;
                if self.slots[slot].replace(operand::target(line)?).is_some() {
                    return Err(given_twice(name).into());
                }
            }
            b".linked" => {
                let fingerprint = line.operand("a fingerprint")?.integer("a fingerprint")?;
                if self.fingerprint.replace((fingerprint, head.span)).is_some() {
                    return Err(given_twice(head).into());
                }
            }
            b".bytes" => {
                while self.code.len() <= MAX_FILE_BYTES
                    && let Some(byte) = line.optional()
                {
                    self.code.push(byte.integer("a byte")?);
                }
            }
            b".format" => return Err(given_twice(head).into()),
            _ => return Err(self.unknown("directive", head, DIRECTIVES.map(str::as_bytes))),
        }
        Ok(())
    }

    fn add_string(&mut self, text: Vec<u8>, push: Option<Target<'a>>) {
        self.table_bytes += 1 + text.len();
        self.strings.push((text, push));
    }

    fn declare_property(&mut self, line: &mut Line<'a>) -> Parsed<()> {
        let token = line.operand("a name")?;
        let index = line
            .operand("a property number")?
            .integer("a property number")?;
        let name = token.text.to_ascii_uppercase();
        self.foreign_properties |= self.mod_properties.find(&name) != Some(index);
        match self.declared_properties.insert(name, index) {
            Some(earlier) if earlier != index => Err(given_twice(token).into()),
            _ => Ok(()),
        }
    }

    fn instruction(&mut self, line: &mut Line<'a>) -> Parsed<()> {
        let (mnemonic, suffix) = operand::split_before(line.head, b'.');
        let op = self
            .mnemonics
            .get(&mnemonic.text.to_ascii_uppercase())
            .copied();
        let Some(op) = op.filter(|&op| op == Op::PUSH || suffix.text.is_empty()) else {
            let known = Op::all()
                .filter(|op| !op.is_unused())
                .map(|op| op.mnemonic().as_bytes());
            return Err(self.unknown("mnemonic", line.head, known));
        };
        let name;
        let operand = match op.row().follows {
            Follows::None if op == Op::PUSH => self.pushed(suffix, line)?,
            Follows::None => Operand::None,
            Follows::Target => self.store_target(line.operand("a variable")?)?,
            Follows::Jump => {
                self.jumps
                    .push((self.code.len() + 1, operand::target(line)?));
                Operand::Jump(0)
            }
            Follows::Call => {
                name = operand::name(line.operand("a function's name")?)?;
                Operand::Call(Call {
                    words: operand::call_words(line)?,
                    name: &name,
                })
            }
        };
        write::instruction(&mut self.code, op, operand);
        Ok(())
    }

    fn pushed(&mut self, suffix: Token<'a>, line: &mut Line<'a>) -> Parsed<Operand<'static>> {
        let token = line.operand("a value")?;
        match token.kind {
            _ if !suffix.text.is_empty() => operand::encoded(suffix, token),
            TokenKind::Number => operand::number(token),
            TokenKind::String => {
                self.add_string(operand::text(token)?, Some(Target::Code(self.code.len())));
                operand::string_link(line)
            }
            _ if b"IFif[".contains(&token.text[0]) => self.variable(token).map(Operand::Variable),
            _ => Err(token.expected("a number, a string in double quotes or a variable")),
        }
    }

    /// A variable, or a raw byte that the game would not take for one.
    fn store_target(&self, token: Token<'a>) -> Parsed<Operand<'static>> {
        if token.text.starts_with(b"0x")
            && let byte @ (..0x80 | 0xe0..) = token.integer("a byte")?
        {
            return Ok(Operand::BadTarget(byte));
        }
        self.variable(token).map(Operand::Variable)
    }

    fn variable(&self, token: Token<'a>) -> Parsed<Variable> {
        Ok(match operand::variable(token)? {
            Named::Local(local) => local,
            Named::Property(base, property) => Variable::Property {
                base,
                index: self.property(property)?,
            },
        })
    }

    fn property(&self, token: Token<'a>) -> Parsed<u8> {
        if token.text[0].is_ascii_digit() {
            return token.integer("a property number");
        }
        let name = token.text.to_ascii_uppercase();
        if let Some(&index) = self.declared_properties.get(&name) {
            return Ok(index);
        }
        if self.foreign_properties {
            let message = format!(
                "the property `{}` is not declared",
                escape::excerpt(token.text)
            );
            let help = "this listing was made with another DEFINE.TXT: assemble it with that one, \
                        or add `.property NAME NUMBER`";
            return Err(Diagnostic::at(ASM_UNKNOWN_NAME, token.span, message)
                .with_help(help)
                .into());
        }
        self.mod_properties
            .find(&name)
            .ok_or_else(|| self.unknown("property", token, self.mod_properties.names()))
    }

    fn unknown<'k>(
        &self,
        what: &str,
        token: Token<'_>,
        known: impl IntoIterator<Item = &'k [u8]>,
    ) -> Box<Diagnostic> {
        // Comparing two names takes the square of their length.
        let cost = token.text.len().div_ceil(16).saturating_pow(2).max(1);
        let candidates = if self.suggest {
            MAX_CANDIDATES / cost
        } else {
            0
        };
        unknown_name(what, token, known.into_iter().take(candidates))
    }

    /// The error for a file that no reader could tell from one that is cut short.
    fn lacks_code(&self, code_end: usize) -> Option<Diagnostic> {
        let Some(last) = self.functions.last() else {
            let error = Diagnostic::new(ASM_SYNTAX, Place::File, "a RUN file needs a function");
            return Some(error.with_help("start one with a line like `.function int SPAWN()`"));
        };
        matches!(last.start, Target::Code(start) if start == code_end).then(|| {
            Diagnostic::at(ASM_SYNTAX, last.span, "the last function has no code")
                .with_help("end it with `PUSH 1` and `RETURNINT`")
        })
    }

    /// Puts the tables before the code, which fixes every offset.
    fn lay_out(&mut self, diagnostics: &mut Diagnostics) -> Option<Vec<u8>> {
        let mut code = std::mem::take(&mut self.code);
        let mut functions: Vec<_> = self
            .functions
            .iter()
            .map(|entry| Function::unplaced(&entry.name, &entry.signature))
            .collect();
        let mut strings: Vec<_> = self
            .strings
            .iter()
            .map(|(text, _)| StringEntry::unused(text))
            .collect();
        let code_start = write::code_start(&functions, &strings);
        if code_start + code.len() > MAX_FILE_BYTES {
            diagnostics.push(too_large(Place::File));
            return None;
        }
        if diagnostics.errors() == 0
            && let Some(error) = self.lacks_code(code.len())
        {
            diagnostics.push(error);
        }

        let mut resolve = |target| match target {
            Target::Fixed(offset) => offset,
            Target::Code(at) => (code_start + at) as u16,
            Target::Label(token) => match self.labels.get(token.text) {
                Some((at, _)) => (code_start + at) as u16,
                None => {
                    let suggest = diagnostics.errors() < limits::DIAGNOSTICS;
                    let known = self.labels.keys().copied().take_while(|_| suggest);
                    diagnostics.push(*self.unknown("label", token, known));
                    0
                }
            },
        };
        for &(site, target) in &self.jumps {
            write::patch(&mut code, site, resolve(target));
        }
        for (function, entry) in functions.iter_mut().zip(&self.functions) {
            function.offset = resolve(entry.start);
        }
        for (string, &(_, push)) in strings.iter_mut().zip(&self.strings) {
            string.site = push.map_or(UNUSED_SITE, |push| resolve(push).wrapping_add(1));
        }
        let slots = self.slots.map(|target| target.map_or(0, &mut resolve));
        Some(write::file(&slots, &functions, &strings, &code))
    }
}

/// Unlinks the file unless its links are still those that the `.linked` line vouches for.
fn drop_stale_links(
    bytes: Vec<u8>,
    fingerprint: Option<(u32, Span)>,
    diagnostics: &mut Diagnostics,
) -> Vec<u8> {
    let Some(module) = Module::read(&bytes, &mut Diagnostics::default()) else {
        return bytes;
    };
    let (place, cause) = match fingerprint {
        None if module.linkage() == Linkage::Unlinked => return bytes,
        None => (Place::File, "the text has links but no `.linked` line"),
        Some((expected, _)) if expected == module.link_fingerprint() => return bytes,
        Some((_, span)) => (Place::Text(span), "the edit made the links stale"),
    };
    let warning = Diagnostic::new(
        codes::LINK_DROPPED,
        place,
        format!("{cause}, so the file is written unlinked"),
    );
    diagnostics.push(warning.with_help("the game links every script again when it starts"));
    module.unlinked()
}

fn given_twice(token: Token<'_>) -> Diagnostic {
    let message = format!("`{}` is given twice", escape::excerpt(token.text));
    Diagnostic::at(ASM_DUPLICATE, token.span, message)
}
