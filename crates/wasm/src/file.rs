//! An input, and the commands on it.

use crate::{Answer, Mod, Options, TypeError, unknown};
use bytewright::{Archive, Format, FormatOptions, GraphOptions, Input, Notation, Report, Warnings};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// One input, with a method for each command.
#[wasm_bindgen]
pub struct File {
    name: String,
    bytes: Vec<u8>,
    format: Option<Format>,
    warnings: Warnings,
    surroundings: Option<Rc<bytewright::Mod>>,
}

#[wasm_bindgen]
impl File {
    /// `allow` names the warnings to leave out.
    #[wasm_bindgen(constructor)]
    pub fn new(
        name: String,
        bytes: Vec<u8>,
        format: Option<String>,
        allow: Vec<String>,
    ) -> Result<File, TypeError> {
        let format =
            format.map(|name| Format::from_name(&name).ok_or_else(|| unknown("format", &name)));
        let is_known = |name: &str| bytewright::codes().any(|code| code.name == name);
        if let Some(name) = allow.iter().find(|name| !is_known(name)) {
            return Err(unknown("code", name));
        }
        Ok(Self {
            name,
            bytes,
            format: format.transpose()?,
            warnings: Warnings::Except(allow),
            surroundings: None,
        })
    }

    /// The name of the format that the input is taken for.
    pub fn format(&self) -> String {
        self.input().format().name().into()
    }

    /// The name of the kind that the input is taken for.
    pub fn kind(&self) -> String {
        self.input().kind().name().into()
    }

    /// The refusal that every command gives if this is the start of a file of `size` bytes.
    #[wasm_bindgen(js_name = refuseSize)]
    pub fn refuse_size(&self, size: f64) -> Option<Answer> {
        let error = self.input().kind().check_size(size as u64).err()?;
        let mut report = Report::<()>::default();
        report.errors = 1;
        report.diagnostics.push(*error);
        Some(Answer::new(self.input(), &report))
    }

    /// Places a SoulFu script among its neighbours.
    #[wasm_bindgen(js_name = setMod)]
    pub fn set_mod(&mut self, surroundings: &Mod) {
        self.surroundings = Some(Rc::clone(&surroundings.0));
    }

    /// The attachments are the bytecode of each script.
    pub fn compile(&self, options: &Options) -> Answer {
        let report = bytewright::compile(self.input(), &options.0);
        let answer = Answer::new(self.input(), &report);
        let scripts = report.output.into_iter().flatten();
        answer.with(scripts.map(|script| script.bytecode))
    }

    /// Finds the faults in a text, or verifies bytecode.
    pub fn check(&self, options: &Options) -> Answer {
        Answer::new(self.input(), &bytewright::check(self.input(), &options.0))
    }

    /// The attachment is the formatted file.
    #[wasm_bindgen(js_name = formatSource)]
    pub fn format_source(&self, indent: Option<usize>, line_width: Option<usize>) -> Answer {
        let mut options = FormatOptions::default();
        options.indent = indent.unwrap_or(options.indent);
        options.line_width = line_width.unwrap_or(options.line_width);
        let report = bytewright::format(self.input(), &options);
        Answer::new(self.input(), &report).with(report.output.map(|formatted| formatted.text))
    }

    /// The `instructions` are five times the size of the text, so they come only on request.
    pub fn disassemble(&self, instructions: bool) -> Answer {
        let report = bytewright::disassemble(self.input());
        if instructions {
            Answer::new(self.input(), &report)
        } else {
            Answer::new(self.input(), &report.map(|listing| listing.text))
        }
    }

    /// The attachment is the bytecode.
    pub fn assemble(&self) -> Answer {
        let report = bytewright::assemble(self.input());
        Answer::new(self.input(), &report).with(report.output)
    }

    /// The attachment is the source, which need not be UTF-8.
    pub fn decompile(&self) -> Answer {
        let report = bytewright::decompile(self.input());
        Answer::new(self.input(), &report).with(report.output.map(|source| source.text))
    }

    /// Draws one function, or all.
    pub fn graph(&self, function: Option<String>, notation: &str) -> Result<Answer, TypeError> {
        let mut options = GraphOptions::default();
        options.function = function;
        options.notation = match notation {
            "svg" => Notation::Svg,
            "dot" => Notation::Dot,
            _ => return Err(unknown("notation", notation)),
        };
        Ok(Answer::new(
            self.input(),
            &bytewright::graph(self.input(), &options),
        ))
    }

    /// Describes bytecode or an archive.
    pub fn info(&self) -> Answer {
        Answer::new(self.input(), &bytewright::info(self.input()))
    }

    /// Two attachments for each member of an archive: its name and its contents.
    pub fn extract(&self) -> Answer {
        let report = Archive::read(self.input());
        let members = report.output.iter().flat_map(Archive::members);
        let attachments: Vec<_> = members
            .flat_map(|member| [member.name().into(), member.contents()])
            .collect();
        Answer::new(self.input(), &report.map(drop)).with(attachments)
    }

    pub(crate) fn input(&self) -> Input<'_> {
        let mut input = Input::new(&self.name, &self.bytes).with_warnings(&self.warnings);
        if let Some(format) = self.format {
            input = input.with_format(format);
        }
        if let Some(surroundings) = &self.surroundings {
            input = input.with_mod(surroundings);
        }
        input
    }
}
