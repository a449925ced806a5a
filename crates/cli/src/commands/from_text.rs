//! `compile`, `check` and `asm`.

use crate::batch::{CHECKED, Product, Tally, Task};
use crate::console::Abilities;
use crate::files::{Artifact, Medium};
use bytewright::{CompileOptions, Format, Input, Kind, Report, Script};
use bytewright_core::escape;
use std::path::Path;

pub(super) struct Compile(pub(super) CompileOptions);

impl Task for Compile {
    type Output = Vec<Script>;
    const DONE: &str = "Compiled";
    const READS: &[Kind] = &[Kind::Source];

    fn makes(&self) -> Product {
        Product::Bytecode
    }

    fn run(&self, input: Input<'_>) -> Report<Vec<Script>> {
        bytewright::compile(input, &self.0)
    }

    fn artifacts(
        &self,
        input: Input<'_>,
        scripts: Vec<Script>,
        _: &Path,
        _: Abilities,
    ) -> Vec<Artifact> {
        scripts
            .into_iter()
            .map(|script| compiled(script, input.format()))
            .collect()
    }

    fn npcs(&self, scripts: &Vec<Script>) -> Option<Vec<u32>> {
        scripts.iter().map(|script| script.npc).collect()
    }

    fn remark(&self, scripts: &Vec<Script>, _: &mut Tally) -> Option<String> {
        let joined: Vec<_> = scripts
            .iter()
            .flat_map(|script| &script.joined_classes)
            .map(|name| escape::printable(name))
            .collect();
        (!joined.is_empty()).then(|| format!("joins {}", joined.join(", ")))
    }
}

pub(crate) fn compiled(script: Script, format: Format) -> Artifact {
    Artifact {
        npc: script.npc,
        ..Artifact::new(
            script.bytecode,
            Medium::Compiled,
            format.bytecode_extension(),
        )
    }
}

pub(super) struct Check(pub(super) CompileOptions);

impl Task for Check {
    type Output = ();
    const DONE: &str = CHECKED;
    const READS: &[Kind] = &[Kind::Source, Kind::Defines, Kind::Assembly, Kind::Bytecode];

    fn makes(&self) -> Product {
        Product::Nothing
    }

    fn run(&self, input: Input<'_>) -> Report<()> {
        bytewright::check(input, &self.0)
    }

    fn artifacts(&self, _: Input<'_>, (): (), _: &Path, _: Abilities) -> Vec<Artifact> {
        Vec::new()
    }
}

pub(super) struct Assemble;

impl Task for Assemble {
    type Output = Vec<u8>;
    const DONE: &str = "Assembled";
    const READS: &[Kind] = &[Kind::Assembly];

    fn makes(&self) -> Product {
        Product::Bytecode
    }

    fn run(&self, input: Input<'_>) -> Report<Vec<u8>> {
        bytewright::assemble(input)
    }

    fn artifacts(
        &self,
        input: Input<'_>,
        bytecode: Vec<u8>,
        _: &Path,
        _: Abilities,
    ) -> Vec<Artifact> {
        vec![Artifact::new(
            bytecode,
            Medium::Assembled,
            input.format().bytecode_extension(),
        )]
    }
}
