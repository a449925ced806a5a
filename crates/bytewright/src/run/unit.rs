//! A script or a class as bytecode, with the way back to its source.

use super::RunOptions;
use crate::compile::{self, Purpose};
use crate::{Diagnostic, Format, Input, Kind, Place, Script, SourceMark, Warnings, codes};
use bytewright_core::{Diagnostics, escape};
use bytewright_gs2::bytecode::Module;

pub(super) struct Unit {
    /// Its name, if it is a class.
    pub(super) class: Option<String>,
    pub(super) bytecode: Vec<u8>,
    origins: Vec<Origin>,
}

#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) mark: SourceMark,
    pub(super) line: u32,
}

impl Unit {
    pub(super) fn of_script(
        input: Input<'_>,
        options: &RunOptions,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        if input.format() != Format::Gs2 {
            let message = format!("expected GS2, found {}", input.format());
            let error = Diagnostic::new(codes::WRONG_KIND, Place::File, message);
            diagnostics.push(error.with_help("only GS2 scripts can be run"));
            return None;
        }
        let (bytecode, marks) = if input.kind() == Kind::Bytecode {
            Module::read(input.bytes(), diagnostics)?;
            (input.bytes().to_vec(), Vec::new())
        } else {
            let script = compiled(input, options, diagnostics)?;
            (script.bytecode, script.source_map)
        };
        let locator = input.locator();
        let origin = |mark: SourceMark| Origin {
            mark,
            line: locator.locate(mark.offset).line,
        };
        (diagnostics.errors() == 0).then(|| Self {
            class: None,
            bytecode,
            origins: marks.into_iter().map(origin).collect(),
        })
    }

    /// The error is a message about the class's first error.
    pub(super) fn of_class(name: &str, file: &[u8], options: &RunOptions) -> Result<Self, String> {
        let name = escape::excerpt(name.as_bytes());
        let input = Input::new("class.txt", file).with_warnings(&Warnings::None);
        let options = RunOptions {
            npc: None,
            ..options.clone()
        };
        let report = input.run(&[Kind::Source, Kind::Bytecode], |diagnostics| {
            Self::of_script(input, &options, diagnostics)
        });
        if let Some(unit) = report.output {
            let class = Some(name);
            return Ok(Self { class, ..unit });
        }
        let causes = report.diagnostics.first().map(|error| match error.place {
            Place::Text(span) => {
                let line = input.locator().locate(span.start).line;
                format!(" in line {line}: {}", error.message)
            }
            _ => format!(": {}", error.message),
        });
        let cause = causes.unwrap_or_default();
        Err(format!("the class `{name}` has an error{cause}"))
    }

    pub(super) fn origin(&self, instruction: usize) -> Option<Origin> {
        let is_reached = |origin: &Origin| origin.mark.instruction as usize <= instruction;
        let reached = &self.origins[..self.origins.partition_point(is_reached)];
        reached.last().copied()
    }
}

fn compiled(
    input: Input<'_>,
    options: &RunOptions,
    diagnostics: &mut Diagnostics,
) -> Option<Script> {
    let mut compile_options = options.compile.clone();
    compile_options.source_map = true;
    let mut scripts = compile::scripts(input, &compile_options, Purpose::Compile, diagnostics);
    if diagnostics.errors() > 0 {
        return None;
    }
    let count = scripts.len();
    scripts.retain(|script| options.npc.is_none() || script.npc == options.npc);
    if scripts.len() == 1 {
        return scripts.pop();
    }
    let message = match (options.npc, count) {
        (Some(npc), _) => format!("the file has no NPC {npc} with a script"),
        (None, 0) => "the level has no script".to_owned(),
        (None, _) => format!("the level has {count} scripts; choose one by its NPC's number"),
    };
    diagnostics.push(Diagnostic::new(codes::NO_SUCH_NPC, Place::File, message));
    None
}
