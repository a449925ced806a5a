//! The WebAssembly module inside the npm package. It only converts types; the interface that
//! users see is the TypeScript in `web/package/src`.

mod answer;
mod options;

pub use answer::Answer;
pub use options::Options;

use bytewright::{Archive, Format, GraphOptions, Input, Notation, Warnings};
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

    /// Places a SoulFu script among its neighbours.
    #[wasm_bindgen(js_name = setMod)]
    pub fn set_mod(&mut self, surroundings: &Mod) {
        self.surroundings = Some(Rc::clone(&surroundings.0));
    }

    /// The attachments are the bytecode of each script.
    pub fn compile(&self, options: &Options) -> Answer {
        let report = bytewright::compile(self.input(), &options.0);
        let answer = Answer::new(self.input(), &report);
        answer.with(
            report
                .output
                .into_iter()
                .flatten()
                .map(|script| script.bytecode),
        )
    }

    /// Finds the faults in a text, or verifies bytecode.
    pub fn check(&self, options: &Options) -> Answer {
        Answer::new(self.input(), &bytewright::check(self.input(), &options.0))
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

    /// As `info`, with the contents of each member of an archive attached.
    pub fn extract(&self) -> Answer {
        let archive = Archive::read(self.input()).output;
        let members = archive.iter().flat_map(Archive::members);
        self.info().with(members.map(|member| member.contents()))
    }

    fn input(&self) -> Input<'_> {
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

/// What surrounds a SoulFu script.
#[wasm_bindgen]
pub struct Mod(Rc<bytewright::Mod>);

#[wasm_bindgen]
impl Mod {
    /// `contents` holds the files one after another, and `sizes` says how long each is.
    #[wasm_bindgen(constructor)]
    pub fn new(names: Vec<String>, sizes: &[usize], mut contents: &[u8]) -> Self {
        let files = names.iter().zip(sizes);
        let files =
            files.map_while(|(name, &size)| Some((name.as_str(), contents.split_off(..size)?)));
        Self(Rc::new(bytewright::Mod::new(files)))
    }

    /// The mod that an archive holds.
    #[wasm_bindgen(js_name = ofArchive)]
    pub fn of_archive(bytes: &[u8]) -> Result<Mod, TypeError> {
        let archive = Archive::read(Input::new("", bytes)).output;
        let archive = archive.ok_or_else(|| TypeError::new("not a SoulFu archive"))?;
        Ok(Self(Rc::new(archive.to_mod())))
    }
}

#[wasm_bindgen]
extern "C" {
    /// What JavaScript throws for a wrong argument.
    pub type TypeError;

    #[wasm_bindgen(constructor)]
    fn new(message: &str) -> TypeError;
}

fn unknown(option: &str, value: &str) -> TypeError {
    TypeError::new(&format!("unknown {option} {value:?}"))
}
