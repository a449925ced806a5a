//! Checks that bytecode does something meaningful when the game runs it.

mod code;
mod stack;
mod tables;

pub(crate) use stack::TypeStack;

use crate::bytecode::{Module, Outline};
use crate::surroundings::{FunctionTable, Scope};
use crate::{Surroundings, codes};
use bytewright_core::{Diagnostic, Diagnostics, Place, escape};
use std::collections::BTreeSet;

/// The most files that the note on unchecked calls names.
const NAMED_FILES: usize = 8;

/// Checks a module. Its `file_name` resolves the calls in which it names itself.
pub fn verify(
    module: &Module<'_>,
    file_name: Option<&str>,
    surroundings: &Surroundings,
    diagnostics: &mut Diagnostics,
) {
    let outline = Outline::of(module);
    tables::check(module, &outline, diagnostics);

    let scope = Scope::new(
        surroundings,
        file_name,
        FunctionTable::of_bytecode(&module.functions),
    );
    let absent_files = code::check(module, &outline, &scope, surroundings, diagnostics);
    if !absent_files.is_empty() {
        diagnostics.push(unchecked_calls(&absent_files));
    }
}

fn unchecked_calls(files: &BTreeSet<&[u8]>) -> Diagnostic {
    let mut names: Vec<_> = files
        .iter()
        .take(NAMED_FILES)
        .map(|stem| escape::excerpt(stem) + ".RUN")
        .collect();
    if files.len() > NAMED_FILES {
        names.push(format!("and {} more", files.len() - NAMED_FILES));
    }
    let message = format!(
        "could not check the calls into files that are not at hand: {}",
        names.join(", ")
    );
    Diagnostic::new(codes::UNCHECKED_CALLS, Place::File, message)
        .with_help("check the file in its mod's folder or archive")
}
