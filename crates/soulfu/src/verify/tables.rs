//! Checks the slots, the function table and the string table.

use crate::bytecode::{Function, MAX_PARAMETERS, Module, Outline, SLOT_NAMES, Type, UNUSED_SITE};
use crate::codes;
use bytewright_core::{Diagnostic, Diagnostics, Place, escape};
use rustc_hash::FxHashSet;

pub(super) fn check(module: &Module<'_>, outline: &Outline, diagnostics: &mut Diagnostics) {
    check_slots(module, diagnostics);
    let mut names = FxHashSet::default();
    for (number, function) in module.functions.iter().enumerate() {
        let is_repeated = !names.insert(function.name);
        let name = || escape::excerpt(function.name);
        let place = Place::Byte(function.offset.into());
        if let Some(fault) = entry_fault(module, function) {
            diagnostics.push(Diagnostic::new(
                codes::BAD_ENTRY,
                place,
                format!("`{}` {fault}", name()),
            ));
        } else if is_repeated {
            let message = format!("`{}` is defined twice; calls reach only the first", name());
            diagnostics.push(Diagnostic::new(codes::REDEFINED_FUNCTION, place, message));
        } else if outline.body_of(number).is_empty() {
            let message = format!(
                "`{}` has no code, so calling it runs the next function",
                name()
            );
            diagnostics.push(Diagnostic::new(codes::EMPTY_FUNCTION, place, message));
        }
    }
    check_strings(module, diagnostics);
}

fn check_slots(module: &Module<'_>, diagnostics: &mut Diagnostics) {
    for (slot, offset) in module.fast_functions() {
        if !module
            .functions
            .iter()
            .any(|function| function.offset == offset)
        {
            let message = format!(
                "the {} slot holds {offset:#06x}, where no function starts",
                SLOT_NAMES[slot]
            );
            diagnostics.push(Diagnostic::new(
                codes::BAD_ENTRY,
                Place::Byte(2 * slot as u32),
                message,
            ));
        }
    }
}

fn entry_fault(module: &Module<'_>, function: &Function<'_>) -> Option<String> {
    let is_crowded = |&kind: &Type| {
        function.parameters().filter(|&other| other == kind).count() > MAX_PARAMETERS
    };
    if module.instruction_at(function.offset).is_none() {
        Some(format!(
            "starts at {:#06x}, where no instruction does",
            function.offset
        ))
    } else if !function.has_plain_signature() {
        Some(format!(
            "has the signature `{}`, which should be letters `I` and `F`",
            escape::excerpt(function.signature)
        ))
    } else {
        let kind = [Type::Int, Type::Float].into_iter().find(is_crowded)?;
        Some(format!(
            "has more than {MAX_PARAMETERS} {} parameters, which overruns a buffer in the game",
            kind.name()
        ))
    }
}

fn check_strings(module: &Module<'_>, diagnostics: &mut Diagnostics) {
    for (number, string) in module.strings.iter().enumerate() {
        let site = string.site;
        let fault = match module.instruction_for_site(site) {
            Some(index) if module.instructions[index].string == Some(number as u16) => continue,
            Some(_) => format!("shares its site {site:#06x} with another string"),
            None if site == UNUSED_SITE => {
                "is used by no code, so the game's linker writes outside the file".into()
            }
            None => format!("has the site {site:#06x}, which is not the operand of a 4-byte push"),
        };
        let message = format!("the string \"{}\" {fault}", escape::excerpt(string.text));
        let entry = u32::from(string.offset) - 2;
        diagnostics.push(Diagnostic::new(
            codes::BAD_STRING_SITE,
            Place::Byte(entry),
            message,
        ));
    }
}
