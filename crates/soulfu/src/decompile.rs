//! Recovers source from a RUN file, and compiles it again to see whether it is right.
//!
//! This inverts the game's compiler and trusts the order of the code. The passes are:
//! find the [`structure`](crate::structure) of statements and expressions; nest the statements in
//! [`blocks`]; build the tree in the [`lifter`]; give the locals [`names`]; print the tree, with
//! the macros and letter case that [`naming`](crate::naming) finds.

mod blocks;
mod lifter;
mod names;

use crate::archive::MemberName;
use crate::bytecode::{Linkage, Module};
use crate::naming::{MacroNames, Neighbours, Speller};
use crate::structure::Program;
use crate::syntax::{self, string_token};
use crate::{Surroundings, compile};
use bytewright_core::{Decompiled, Diagnostics, Verdict, Warnings};
use lifter::Lifter;

/// Decompiles a file, linked or not. Its `file_name` resolves the calls in which it names itself.
pub fn decompile(
    bytes: &[u8],
    file_name: Option<&str>,
    surroundings: &Surroundings,
    neighbours: &dyn Neighbours,
    diagnostics: &mut Diagnostics,
) -> Option<Decompiled> {
    let module = Module::read(bytes, diagnostics)?;
    let program = Program::new(&module, file_name, surroundings);
    let (outline, assumed) = (&program.outline, &program.assumed);
    let strings: Vec<_> = module
        .strings
        .iter()
        .map(|string| string_token(string.text))
        .collect();

    let macros = MacroNames::of(&program, file_name, neighbours);
    let mut lifter = Lifter::new(&program, &strings, &macros);
    for number in 0..module.functions.len() {
        lifter.function(
            number,
            outline.body_of(number),
            surroundings.properties(),
            diagnostics,
        );
    }
    let (mut script, comments, is_structured) = lifter.finish(diagnostics);
    let locals: Vec<_> = module
        .functions
        .iter()
        .zip(&script.functions)
        .map(|(entry, function)| names::choose(entry, function, &script, surroundings))
        .collect();
    for (function, locals) in script.functions.iter_mut().zip(&locals) {
        function.variables = locals
            .iter()
            .map(|(name, variable)| (name.as_bytes(), *variable))
            .collect();
    }
    let speller = Speller {
        program: &program,
        file_name,
        neighbours,
    };
    let spell = |name: &[u8]| speller.spell(name);
    let source = syntax::print(
        &script,
        assumed,
        &comments,
        surroundings.properties(),
        &spell,
    );

    let complete = is_structured && outline.bodies.iter().all(|body| body.function.is_some());
    let verdict = if recompiles_to(&source, &module, file_name, surroundings) {
        Verdict::Identical
    } else {
        Verdict::NotIdentical
    };
    let mut text = verdict_line(verdict, module.linkage()).into_bytes();
    if !assumed.is_empty() {
        text.extend(
            b"// These functions were not at hand. Their signatures are guessed from the calls.\n",
        );
    }
    text.extend(source);
    Some(Decompiled {
        text,
        verdict,
        trailer_differs: false,
        complete,
    })
}

fn recompiles_to(
    source: &[u8],
    module: &Module<'_>,
    file_name: Option<&str>,
    surroundings: &Surroundings,
) -> bool {
    let diagnostics = &mut Diagnostics::new(Warnings::None);
    compile::compile(
        source,
        file_name,
        surroundings,
        &compile::Options::default(),
        diagnostics,
    )
    .is_some_and(|again| {
        again.bytecode == module.bytes
            || (module.linkage() != Linkage::Unlinked && again.bytecode == module.unlinked())
    })
}

fn verdict_line(verdict: Verdict, linkage: Linkage) -> String {
    let form = if linkage == Linkage::Unlinked {
        ""
    } else {
        " in its unlinked form"
    };
    let (summary, claim) = match verdict {
        Verdict::Identical => ("identical", "compiles"),
        _ => ("not identical", "does not compile"),
    };
    format!(
        "// Decompiled by Bytewright: {summary}. This {claim} to the original bytecode{form}.\n"
    )
}

/// The sources that a RUN file reads as data. Their comments and layout matter to it.
pub fn sources_read(bytes: &[u8]) -> Vec<MemberName> {
    let texts = Module::strings_of(bytes)
        .into_iter()
        .map(|string| string.text);
    let names = texts.filter_map(MemberName::of_string);
    names.filter(|name| name.extension() == "SRC").collect()
}
