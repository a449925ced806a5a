//! Refuses the renames that have a plain reason against them. [`proof`] finds the others.

use super::resolve::{Index, Mention, Target, base_name, is_bytecode, split};
use super::{describe, proof};
use crate::bytecode::{Module, Properties, is_slot_name};
use crate::syntax::{Kind, type_named};
use bytewright_core::language::{Cursor, Refusal, Site};
use bytewright_core::{Diagnostics, Warnings, escape};

/// The name at the cursor, if it is the mod's own to change.
pub(super) fn subject(index: &Index<'_>, at: Cursor) -> Result<Mention, Refusal> {
    let nothing = "there is no function, variable, macro or property here that the mod defines";
    let mention = index.mention_at(at).ok_or(Refusal(nothing.into()))?;
    let name = index.outline(at.file).written(mention.span);
    let is_defined = index.definition(mention.target).is_some();
    let reason = match mention.target {
        Target::Builtin(_) => "is built into the game".into(),
        Target::Script(_) => {
            "is the name of a file, which strings and the game may refer to".into()
        }
        Target::Function { .. } if is_slot_name(name.as_bytes()) => {
            "is an entry point: the game calls it by this name".into()
        }
        Target::Function { file, .. } if !is_defined => {
            format!(
                "is in {}, which has no source",
                base_name(&index.files[file])
            )
        }
        Target::Function { .. } if let Some(caller) = compiled_caller(index, mention.target) => {
            format!("is called by {caller}, which has no source")
        }
        Target::Property(_) if !is_defined => {
            "is one of the game's properties, as the mod has no DEFINE.TXT".into()
        }
        _ => return Ok(mention),
    };
    Err(Refusal(format!("`{name}` {reason}")))
}

pub(super) fn sites(index: &Index<'_>, at: Cursor, new_name: &str) -> Result<Vec<Site>, Refusal> {
    let target = subject(index, at)?.target;
    let sites = index.sites_of(target);
    let key = new_name.to_ascii_uppercase().into_bytes();
    let objection = fault_of_name(target, &key).map(str::to_owned);
    if let Some(objection) = objection.or_else(|| clash(index, target, &key)) {
        let name = escape::excerpt(new_name.as_bytes());
        return Err(Refusal(format!("`{name}` {objection}")));
    }
    proof::keeps_meaning(index, &sites, new_name)?;
    Ok(sites)
}

/// The first script without a source that calls a function.
fn compiled_caller<'a>(index: &Index<'a>, function: Target) -> Option<&'a str> {
    let calls_it = |&file: &usize| {
        let unheard = &mut Diagnostics::new(Warnings::None);
        let module = Module::read(index.files[file].bytes, unheard);
        let calls = module.map_or_else(Vec::new, |it| it.calls(0..it.instructions.len()));
        calls.into_iter().any(|name| {
            let callee = match split(name) {
                (stem, Some(name)) => index
                    .script(stem)
                    .and_then(|it| index.function_of(it, name)),
                _ => index.callee(file, name),
            };
            callee == Some(function)
        })
    };
    let mut compiled = index.scripts().filter(|&it| is_bytecode(&index.files[it]));
    Some(base_name(&index.files[compiled.find(calls_it)?]))
}

fn fault_of_name(target: Target, key: &[u8]) -> Option<&'static str> {
    let is_word = matches!(key, [b'A'..=b'Z' | b'_', ..])
        && key
            .iter()
            .all(|&it| it.is_ascii_alphanumeric() || it == b'_');
    Some(match (target, Kind::of_word(key)) {
        _ if !is_word => "is no name: use letters, digits and `_`, and no digit first",
        (Target::Property(_), _) if key.len() > Properties::NAME_BYTES => {
            "is too long: the game keeps 7 characters of a property's name"
        }
        (Target::Property(_), _) => return None,
        (_, Kind::Builtin(_)) => "is the name of a built-in",
        (_, Kind::Variable(_)) => "names a slot, as `I0` and `F0` do",
        (Target::Function { .. }, _) if is_slot_name(key) => {
            "is an entry point: the game would start to call the function"
        }
        (_, Kind::Name) if type_named(key).is_none() => return None,
        _ => "is a keyword",
    })
}

/// Says what has the new name already where the old one is defined.
fn clash(index: &Index<'_>, target: Target, key: &[u8]) -> Option<String> {
    let file = index.definition(target)?.file;
    let other = match target {
        Target::Property(_) => index.property(key),
        Target::Variable { function, .. } => {
            let offset = index.outline(file).functions[function].span.end;
            index.value(Cursor { file, offset }, key)
        }
        _ => (index.find_macro(file, key)).or_else(|| index.function_of(file, key)),
    };
    let other = other.filter(|&other| other != target)?;
    let (code, place) = (describe::code(index, other), index.definition(other)?);
    Some(format!(
        "is taken by `{code}` in {}",
        proof::place(index, place)
    ))
}
