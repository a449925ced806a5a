//! Turns assembly text into bytecode.

use super::VERSION;
use super::operand::{self, Result, Value};
use crate::bytecode::{self, Container, Encoded, Function, Header, Op, Segment, Width};
use bytewright_core::asm::{self, Line, Token, TokenKind};
use bytewright_core::{Diagnostic, Diagnostics, Place, SourceText, Span, codes, escape, limits};
use std::collections::HashMap;

const DIRECTIVES: [&[u8]; 10] = [
    b".format",
    b".function",
    b".string",
    b".header",
    b".key",
    b".packet",
    b".segments",
    b".events",
    b".trailer",
    b".stray",
];

/// Assembles a listing. Every faulty line is reported, and then there is no result.
pub fn assemble(text: &[u8], diagnostics: &mut Diagnostics) -> Option<Vec<u8>> {
    let text = SourceText::new(text);
    let mut lines = asm::lines(&text);
    let Some(mut first) = lines.next() else {
        diagnostics.push(Diagnostic::new(
            codes::ASM_FORMAT,
            Place::File,
            "the file holds no assembly",
        ));
        return None;
    };
    if let Err(error) = first.expect_format("gs2", VERSION) {
        diagnostics.push(*error);
        return None;
    }
    let earlier_errors = diagnostics.errors();
    let mut assembler = Assembler::default();
    assembler.settings.insert(first.head.text, first.head.span);
    assembler.find_labels(&text, diagnostics);
    for mut line in lines {
        // Suggestions cost a search, so they are made only for errors that will be shown.
        assembler.suggest = diagnostics.errors() < limits::DIAGNOSTICS;
        let done = match line.head.kind {
            TokenKind::Label => Ok(()),
            TokenKind::Directive => assembler.directive(&mut line),
            _ => assembler.instruction(&mut line),
        };
        if let Err(error) = done {
            diagnostics.push(*error);
        }
    }
    (diagnostics.errors() == earlier_errors).then(|| assembler.finish())
}

#[derive(Default)]
struct Assembler<'a> {
    labels: HashMap<&'a [u8], (u32, Span)>,
    /// Their names in order, so that suggestions repeat.
    label_names: Vec<&'a [u8]>,
    /// The directives seen so far, of those that may stand once.
    settings: HashMap<&'a [u8], Span>,
    suggest: bool,
    packet: Vec<u8>,
    header: Option<Vec<u8>>,
    key: Option<[u8; Header::KEY_BYTES]>,
    segments: Option<Vec<Segment>>,
    events: u32,
    functions: Vec<(u32, Vec<u8>)>,
    strings: Vec<u8>,
    string_count: u32,
    string_entries: HashMap<Vec<u8>, Vec<u32>>,
    code: Vec<u8>,
    trailer: Option<Vec<u8>>,
}

impl<'a> Assembler<'a> {
    /// Addresses count instructions, not bytes, so labels are known before any width is chosen.
    fn find_labels(&mut self, text: &'a SourceText<'_>, diagnostics: &mut Diagnostics) {
        let mut address = 0;
        for Line { head, .. } in asm::lines(text) {
            match head.kind {
                TokenKind::Directive => {}
                TokenKind::Label => {
                    let name = &head.text[..head.text.len() - 1];
                    match self.labels.insert(name, (address, head.span)) {
                        Some((_, first)) => {
                            diagnostics.push_with(codes::ASM_DUPLICATE, || given_twice(head, first))
                        }
                        None => self.label_names.push(name),
                    }
                }
                _ => address += 1,
            }
        }
    }

    fn directive(&mut self, line: &mut Line<'a>) -> Result<()> {
        let head = line.head;
        if !DIRECTIVES.contains(&head.text) {
            return Err(asm::unknown_name("directive", head, DIRECTIVES));
        }
        if !matches!(head.text, b".function" | b".string")
            && let Some(first) = self.settings.insert(head.text, head.span)
        {
            return Err(given_twice(head, first).into());
        }
        let value = line.operand("a value")?;
        match head.text {
            b".function" => {
                let (name, entry) = (
                    operand::text_without_nul(value)?,
                    line.operand("the label of its entry")?,
                );
                let entry = if entry.kind == TokenKind::Number {
                    entry.integer("an entry")?
                } else {
                    self.address(entry)?
                };
                self.functions.push((entry, name));
            }
            b".string" => {
                self.enter(operand::text_without_nul(value)?);
            }
            b".header" => {
                let text = Some(value.string()?).filter(|text| text.len() <= Header::MAX_TEXT);
                self.header =
                    Some(text.ok_or_else(|| {
                        value.expected("a header short enough for its length field")
                    })?);
            }
            b".key" if self.header.is_none() => {
                return Err(Diagnostic::at(
                    codes::ASM_SYNTAX,
                    head.span,
                    "`.key` needs a `.header` before it",
                )
                .into());
            }
            b".key" => {
                self.key = Some(
                    value
                        .string()?
                        .try_into()
                        .map_err(|_| value.expected("a key of 10 bytes"))?,
                )
            }
            b".packet" => self.packet = value.string()?,
            b".segments" => self.segments = Some(segment_order(value, line)?),
            b".events" => self.events = value.integer("a 32-bit mask")?,
            b".trailer" => self.trailer = Some(value.string()?),
            _ => {
                self.code.splice(..0, operand::raw_operands(value)?);
            }
        }
        line.finish()
    }

    fn instruction(&mut self, line: &mut Line<'a>) -> Result<()> {
        let mnemonics = Op::TABLE
            .iter()
            .map(|info| info.mnemonic.as_bytes())
            .filter(|_| self.suggest);
        let op = Op::from_mnemonic(line.head.text)
            .ok_or_else(|| asm::unknown_name("mnemonic", line.head, mnemonics))?;
        let written = operand::read(op, line)?;
        self.code.push(op.0);
        self.code.extend(written.overrides);
        let integer = |code: &mut _, value| {
            Encoded::integer(value, written.width.max(Width::of_integer(value))).push_to(code)
        };
        let string = |code: &mut _, entry| {
            Encoded::string(entry, written.width.max(Width::of_index(entry))).push_to(code)
        };
        match written.value {
            Value::None => {}
            Value::Text(text) => bytecode::push_text_operand(&mut self.code, 0, &text),
            Value::Integer(value) => integer(&mut self.code, value),
            Value::StringIndex(entry) => string(&mut self.code, entry),
            Value::Label(label) => {
                let address = self.address(label)?;
                integer(&mut self.code, address.cast_signed());
            }
            Value::String(text) => {
                // An edited string has no later copies, so its first entry serves.
                let entries = self.string_entries.get(&text);
                let known = entries
                    .and_then(|entries| {
                        entries
                            .get(written.copy.saturating_sub(1))
                            .or(entries.first())
                    })
                    .copied();
                let entry = known.unwrap_or_else(|| self.enter(text));
                string(&mut self.code, entry);
            }
        }

        Ok(())
    }

    fn address(&self, label: Token<'_>) -> Result<u32> {
        let known =
            self.label_names
                .iter()
                .copied()
                .take(if self.suggest { usize::MAX } else { 0 });
        self.labels
            .get(label.text)
            .map(|&(address, _)| address)
            .ok_or_else(|| asm::unknown_name("label", label, known))
    }

    /// Adds an entry to the string table and gives its index.
    fn enter(&mut self, text: Vec<u8>) -> u32 {
        self.strings.extend(text.iter().chain(&[0]));
        self.string_entries
            .entry(text)
            .or_default()
            .push(self.string_count);
        self.string_count += 1;
        self.string_count - 1
    }

    fn finish(self) -> Vec<u8> {
        let mut segments = self.segments.unwrap_or_else(|| Segment::ALL.into());
        // An edit may have filled a segment that the original file lacked.
        let needed = [
            self.events != 0,
            !self.functions.is_empty(),
            !self.strings.is_empty(),
            true,
        ];
        for (segment, needed) in Segment::ALL.into_iter().zip(needed).rev() {
            if needed && !segments.contains(&segment) {
                segments.insert(
                    if segment == Segment::Code {
                        segments.len()
                    } else {
                        0
                    },
                    segment,
                );
            }
        }
        let functions: Vec<_> = self
            .functions
            .iter()
            .map(|(entry, name)| Function {
                entry: *entry,
                name,
            })
            .collect();
        let mut file = Container {
            segments: &segments,
            events: self.events,
            functions: &functions,
            strings: &self.strings,
            code: &self.code,
            trailer: self.trailer.as_deref().unwrap_or(Container::TRAILER),
        }
        .to_bytes();
        if let Some(text) = &self.header {
            file = Header {
                text,
                key: self.key.unwrap_or_else(|| Header::key_of(&file)),
            }
            .prepend_to(&file);
        }
        file.splice(..0, self.packet);
        file
    }
}

fn segment_order<'a>(first: Token<'a>, line: &mut Line<'a>) -> Result<Vec<Segment>> {
    let mut order = Vec::new();
    for name in std::iter::successors(Some(first), |_| line.optional()) {
        let mut unused = Segment::ALL
            .into_iter()
            .filter(|segment| !order.contains(segment));
        let segment = unused.find(|segment| segment.name().as_bytes() == name.text);
        order.push(segment.ok_or_else(|| {
            name.expected("`events`, `functions`, `strings` or `code`, each once")
        })?);
    }
    Ok(order)
}

fn given_twice(again: Token<'_>, first: Span) -> Diagnostic {
    let message = format!("`{}` is given twice", escape::excerpt(again.text));
    Diagnostic::at(codes::ASM_DUPLICATE, again.span, message)
        .with_related(first, "first given here")
}
