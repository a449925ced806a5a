//! Compiles and checks the files of a SoulFu mod, each against the others.

use crate::{Diagnostic, Input, Kind, Mod, Place, Warnings};
use bytewright_core::Diagnostics;
use bytewright_soulfu::bytecode::Module;
use bytewright_soulfu::compatibility::{Likeness, likeness};
use bytewright_soulfu::compile::{Options, Script, compile};
use bytewright_soulfu::{Surroundings, codes, hazard, verify};

pub(crate) fn compiled(
    input: Input<'_>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Script> {
    in_mod(input, diagnostics, |surroundings, diagnostics| {
        compile(
            input.bytes(),
            input.script_name(),
            surroundings,
            options,
            diagnostics,
        )
    })
}

/// Checks a source, and gives its bytecode.
pub(crate) fn source(input: Input<'_>, diagnostics: &mut Diagnostics) -> Option<Vec<u8>> {
    let script = in_mod(input, diagnostics, |surroundings, diagnostics| {
        hazard::check_source(
            input.bytes(),
            input.script_name(),
            surroundings,
            diagnostics,
        )
    });
    script.map(|script| script.bytecode)
}

/// Compiles a source, unless its DEFINE.TXT is faulty or it would break the mod's base.
fn in_mod(
    input: Input<'_>,
    diagnostics: &mut Diagnostics,
    compile: impl FnOnce(&Surroundings, &mut Diagnostics) -> Option<Script>,
) -> Option<Script> {
    let around = input.within().around(input.kind());
    if let Some(error) = &around.bad_defines {
        diagnostics.push(error.clone());
        return None;
    }
    let script = compile(&around.surroundings, diagnostics)?;
    check_against_base(input, Some(input.bytes()), diagnostics);
    (diagnostics.errors() == 0).then_some(script)
}

/// Checks the `bytes` that an input is, or assembles to. A damaged file is not verified, as its
/// missing part would only give more errors.
pub(crate) fn bytecode(
    input: Input<'_>,
    bytes: &[u8],
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    let module = Module::read(bytes, diagnostics).filter(|_| diagnostics.errors() == 0)?;
    let (within, name, surroundings) = (input.within(), input.script_name(), input.surroundings());
    verify::verify(&module, name, surroundings, diagnostics);

    let source = within.partner(input.name(), "SRC");
    if source.is_none() {
        check_against_base(input, None, diagnostics);
    }
    if !diagnostics.wants_warnings() {
        return Some(());
    }
    let fresh = source
        .filter(|_| input.kind() == Kind::Bytecode)
        .and_then(|(name, source)| within.quietly_compiled(name, source));
    match fresh.map(|fresh| likeness(bytes, &fresh)) {
        Some(Likeness::Same) if within.is_checked_together => return Some(()),
        Some(Likeness::Same) | None => {}
        Some(likeness) => diagnostics.push(stale(likeness, within.is_archive)),
    }
    hazard::check_bytecode(&module, name, surroundings, diagnostics);
    Some(())
}

pub(crate) fn defines(input: Input<'_>, diagnostics: &mut Diagnostics) {
    let within = input.within();
    let surroundings = Surroundings::with_defines(input.bytes(), diagnostics);
    hazard::check_defines(input.bytes(), within.is_archive, diagnostics);
    if let Some(base) = within.kept_base() {
        base.check_properties(&surroundings, diagnostics);
    }
}

/// Whether a SoulFu RUN `file` holds something that would be lost if what was `compiled` from its
/// source replaced it. The command line asks this of a file that is newer than its source.
pub fn may_be_patched(file: &[u8], compiled: &[u8]) -> bool {
    likeness(file, compiled) == Likeness::Different
}

fn check_against_base(input: Input<'_>, source: Option<&[u8]>, diagnostics: &mut Diagnostics) {
    if let Some((base, name)) = input.within().kept_base().zip(input.script_name()) {
        base.check_functions(name, source, input.surroundings(), diagnostics);
    }
}

fn stale(likeness: Likeness, is_packed: bool) -> Diagnostic {
    let cause = match likeness {
        Likeness::OtherTypes => "it converts other values between int and float",
        _ => "it is stale, or was patched",
    };
    let (effect, help) = match is_packed {
        true => (
            ". The game runs it as it is, and ignores the source",
            "`extract` the archive, and `pack` it again",
        ),
        false => ("", "`compile` renews it; `pack` compiles the source anyway"),
    };
    let message = format!("this file is not what its source compiles to: {cause}{effect}");
    Diagnostic::new(codes::STALE_BYTECODE, Place::File, message).with_help(help)
}

impl Mod {
    /// What a source compiles to in this mod, if it has no errors.
    pub(crate) fn quietly_compiled(&self, name: &str, source: &[u8]) -> Option<Vec<u8>> {
        let surroundings = &self.around(Kind::Source).surroundings;
        let unheard = &mut Diagnostics::new(Warnings::None);
        let script = compile(
            source,
            Some(name),
            surroundings,
            &Options::default(),
            unheard,
        )?;
        Some(script.bytecode)
    }

    /// How the RUN file with the stem of `name` relates to its source, if the mod has both.
    pub(crate) fn likeness_of(&self, name: &str) -> Option<Likeness> {
        let ((name, source), (_, file)) =
            self.partner(name, "SRC").zip(self.partner(name, "RUN"))?;
        Some(likeness(file, &self.quietly_compiled(name, source)?))
    }
}
