//! `compile`, `check` and `asm`.

use crate::arguments::Dialect;
use crate::batch::{CHECKED, Product, Setting, Tally, Task};
use crate::console::Abilities;
use crate::files::{Artifact, Medium};
use bytewright::{CompileOptions, Fixed, Format, Header, Input, Kind, Report, Script};
use bytewright_core::escape;
use bytewright_gs2::host::{self, FileKind};
use std::path::Path;

pub(super) struct Compile<const CHECKS: bool> {
    pub(super) dialect: Dialect,
    pub(super) header: Option<Header>,
}

impl<const CHECKS: bool> Task for Compile<CHECKS> {
    type Output = Vec<Script>;
    const DONE: &'static str = if CHECKS { CHECKED } else { "Compiled" };
    const READS: &'static [Kind] = &[Kind::Source];
    const ONLY_COMPARES: bool = CHECKS;

    fn makes(&self) -> Product {
        Product::Bytecode
    }

    fn run(&self, input: Input<'_>, setting: Setting) -> Report<Vec<Script>> {
        bytewright::compile(input, &self.options(input, setting))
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
        let inferred = std::collections::BTreeSet::from_iter(
            scripts
                .iter()
                .flat_map(|script| script.inferences.iter().copied()),
        );
        let remarks = [
            (!joined.is_empty()).then(|| format!("joins {}", joined.join(", "))),
            (!inferred.is_empty()).then(|| {
                format!(
                    "its bytes are our inference for {}",
                    Vec::from_iter(inferred).join("; ")
                )
            }),
        ];
        remarks
            .into_iter()
            .flatten()
            .reduce(|first, second| format!("{first}, {second}"))
    }
}

impl<const CHECKS: bool> Compile<CHECKS> {
    fn options(&self, input: Input<'_>, setting: Setting) -> CompileOptions {
        let mut options = (self.dialect).over(setting.project.compile_options(setting.path));
        options.gs2_default = setting.gs2_default;
        options.header.clone_from(&self.header);
        // A server sends the code of NPCs and animations without a header.
        if options.header == Some(Header::FromFile)
            && setting.is_found
            && let FileKind::Npc | FileKind::Level | FileKind::Animation =
                host::classify(input.name(), input.bytes())
        {
            options.header = None;
        }
        options
    }
}

pub(crate) fn compiled(script: Script, format: Format) -> Artifact {
    let why_empty = script.deployed_bytecode.map(|file| {
        format!(
            "the weapon's `BYTECODE` line makes the server load `{}` in place of a script, so that file may be the only copy",
            escape::excerpt(&file)
        )
    });
    Artifact {
        why_empty,
        npc: script.npc,
        ..Artifact::new(
            script.bytecode,
            Medium::Compiled,
            format.bytecode_extension(),
        )
    }
}

pub(super) struct Check {
    pub(super) dialect: Dialect,
    pub(super) fix: bool,
}

impl Check {
    fn options(&self, setting: Setting) -> CompileOptions {
        let mut options = (self.dialect).over(setting.project.check_options(setting.path));
        options.gs2_default = setting.gs2_default;
        options
    }
}

impl Task for Check {
    type Output = ();
    const DONE: &str = CHECKED;
    const NEEDS_NEIGHBOURS: bool = true;
    const READS: &[Kind] = &[Kind::Source, Kind::Defines, Kind::Assembly, Kind::Bytecode];

    fn makes(&self) -> Product {
        Product::Nothing
    }

    fn run(&self, input: Input<'_>, setting: Setting) -> Report<()> {
        if input.kind() == Kind::Archive {
            return bytewright::Archive::check(input);
        }
        bytewright::check(input, &self.options(setting))
    }

    fn fix(&self, input: Input<'_>, setting: Setting) -> Option<Fixed> {
        (self.fix && input.kind() == Kind::Source)
            .then(|| bytewright::fix(input, &self.options(setting)).output)?
    }

    fn survey(&self, input: Input<'_>, setting: Setting, tally: &mut Tally) {
        tally.unchecked_server_halves =
            bytewright::unread_server_halves(input, &self.options(setting));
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

    fn run(&self, input: Input<'_>, _: Setting) -> Report<Vec<u8>> {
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
