//! Finds the mistakes in any kind of input.

use crate::assemble::assembled;
use crate::compile::Purpose;
use crate::{
    CompileOptions, Diagnostic, Format, Input, Kind, Place, Report, TokenKind, compile, soulfu_mod,
};
use bytewright_core::{Diagnostics, SourceText, asm};
use bytewright_gs2 as gs2;
use std::cell::LazyCell;

/// Reports the mistakes in source, assembly or a `DEFINE.TXT`, or verifies bytecode.
///
/// Unlike [`compile`], it also looks for what goes wrong only in the running game: in GS2 names
/// that lead nowhere, best within a [`Server`](crate::Server), and in SoulFu the hazards.
///
/// Assembly is assembled and then verified. `options` concern only source.
///
/// ```
/// use bytewright::{CompileOptions, Input};
///
/// let input = Input::new("door.gs2", b"if (this.open = 1) hide();");
/// let report = bytewright::check(input, &CompileOptions::default());
/// assert!(report.is_ok());
/// assert_eq!(report.diagnostics[0].code.name, "assignment-in-condition");
/// ```
pub fn check(input: Input<'_>, options: &CompileOptions) -> Report<()> {
    let mut report = input.run(
        &[
            Kind::Source,
            Kind::Other,
            Kind::Defines,
            Kind::Assembly,
            Kind::Bytecode,
        ],
        |diagnostics| {
            match input.kind() {
                Kind::Bytecode => verify(input, input.bytes(), diagnostics)?,
                Kind::Assembly => verify(input, &assembled(input, diagnostics)?, diagnostics)?,
                Kind::Defines => soulfu_mod::check::defines(input, diagnostics),
                _ if input.format() == Format::SoulFu => {
                    soulfu_mod::check::source(input, diagnostics);
                }
                _ => drop(compile::scripts(
                    input,
                    options,
                    Purpose::Check,
                    diagnostics,
                )),
            }
            (diagnostics.errors() == 0).then_some(())
        },
    );
    soulfu_mod::inherited::remove(input, &mut report, |original| check(original, options));
    report.output = report.is_ok().then_some(());
    if input.kind() == Kind::Assembly {
        point_at_lines(input.bytes(), &mut report.diagnostics);
    }
    report
}

/// The verifier names instructions, but whoever wrote the assembly wants to see their lines.
fn point_at_lines(assembly: &[u8], diagnostics: &mut [Diagnostic]) {
    let text = SourceText::new(assembly);
    let mnemonics = LazyCell::new(|| {
        let heads = asm::lines(&text).map(|line| line.head);
        heads
            .filter(|head| head.kind == TokenKind::Mnemonic)
            .map(|head| head.span)
            .collect::<Vec<_>>()
    });
    for diagnostic in diagnostics {
        if let Place::Instruction { index, .. } = diagnostic.place
            && let Some(&span) = mnemonics.get(index as usize)
        {
            diagnostic.place = Place::Text(span);
        }
    }
}

/// A damaged file is not verified, as its missing part would only give more errors.
fn verify(input: Input<'_>, bytecode: &[u8], diagnostics: &mut Diagnostics) -> Option<()> {
    match input.format() {
        Format::Gs2 => {
            let module = gs2::bytecode::Module::read(bytecode, diagnostics)
                .filter(|_| diagnostics.errors() == 0)?;
            gs2::verify::verify(&module, diagnostics);
        }
        Format::SoulFu => soulfu_mod::check::bytecode(input, bytecode, diagnostics)?,
    }
    Some(())
}
