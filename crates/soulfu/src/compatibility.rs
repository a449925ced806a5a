//! Compares a mod with the base whose compiled scripts it keeps, and a RUN file with another.

use crate::archive::listed;
use crate::bytecode::{Instruction, Linkage, Module, Op, Operand, Type, Variable};
use crate::structure::Program;
use crate::surroundings::{Callee, stem};
use crate::syntax::{Header, Source};
use crate::{Surroundings, codes};
use bytewright_core::{Diagnostic, Diagnostics, Place, SourceText, escape};
use std::collections::{BTreeMap, BTreeSet};

/// A mod's base, and those of its RUN files that the mod does not replace.
pub struct Base<'a> {
    /// What these files were compiled with.
    pub surroundings: &'a Surroundings,
    /// Each file's name and bytes.
    pub kept: Vec<(&'a str, &'a [u8])>,
}

/// How a RUN file relates to the one that its source gives now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// They are the same, but for links.
    Same,
    /// Only conversions between int and float differ. That comes of a changed callee, or of `ssc`.
    OtherTypes,
    /// The source has changed, or the file was patched.
    Different,
    /// The file is damaged, or no RUN file at all.
    Unreadable,
}

/// Compares a RUN file with what was `compiled` just now.
pub fn likeness(file: &[u8], compiled: &[u8]) -> Likeness {
    if file == compiled {
        return Likeness::Same;
    }
    let found = &mut Diagnostics::default();
    let (Some(old), Some(new), 0) = (
        Module::read(file, found),
        Module::read(compiled, found),
        found.errors(),
    ) else {
        return Likeness::Unreadable;
    };
    if old.linkage() != Linkage::Unlinked && old.unlinked() == new.unlinked() {
        return Likeness::Same;
    }
    let ops = |module: &Module<'_>| Vec::from_iter(module.instructions.iter().map(|it| it.op));
    if ops(&old) != ops(&new) && untyped(&old) == untyped(&new) {
        Likeness::OtherTypes
    } else {
        Likeness::Different
    }
}

/// The code without conversions and links. Jumps hold indexes into the result.
fn untyped<'a>(module: &Module<'a>) -> Vec<(Op, Operand<'a>, &'a [u8])> {
    let is_kept = |it: &&Instruction<'_>| !matches!(it.op, Op::TOINT | Op::TOFLOAT);
    let code: Vec<_> = module.instructions.iter().filter(is_kept).collect();
    let essence = |instruction: &&Instruction<'a>| {
        let (operand, text) = match (module.string_of(instruction), instruction.operand) {
            (Some(string), _) => (Operand::None, string.text),
            (_, Operand::Call(call)) => (Operand::None, call.name),
            (_, Operand::Jump(target)) => {
                let index = code.partition_point(|it| it.offset < target);
                (Operand::Jump(index as u16), &[][..])
            }
            (_, operand) => (operand, &[][..]),
        };
        (instruction.op.int_twin(), operand, text)
    };
    code.iter().map(essence).collect()
}

impl Base<'_> {
    /// Reports the functions that a mod's script has changed or removed, and kept files still
    /// call. With its `source`, the errors stand at the headers.
    pub fn check_functions(
        &self,
        file_name: &str,
        source: Option<&[u8]>,
        modded: &Surroundings,
        diagnostics: &mut Diagnostics,
    ) {
        let file = stem(file_name);
        let (Some(old), Some(new)) = (self.surroundings.script(&file), modded.script(&file)) else {
            return;
        };
        let change = |name: &[u8]| {
            let (before, after) = (old.get(name)?, new.get(name));
            let is_same = after.is_some_and(|after| {
                (after.result, &after.parameters) == (before.result, &before.parameters)
            });
            (!is_same).then_some((before, after))
        };
        if !old.names().any(|name| change(name).is_some()) {
            return;
        }
        let mut callers: BTreeMap<Vec<u8>, BTreeSet<&str>> = BTreeMap::new();
        for (caller, module) in self.modules() {
            let program = Program::new(&module, Some(caller), self.surroundings);
            for (name, is_used) in calls_into(&file, &program) {
                if let Some((before, after)) = change(name)
                    && (is_used || after.is_none_or(|it| it.parameters != before.parameters))
                {
                    callers.entry(name.to_vec()).or_default().insert(caller);
                }
            }
        }
        let headers = source.map(header_places).unwrap_or_default();
        for (name, callers) in callers {
            let Some((before, after)) = change(&name) else {
                continue;
            };
            let (now, effect) = match after {
                Some(after) => (
                    format!("is now `{}`", signature(after)),
                    "gets wrong values",
                ),
                None => ("is gone".into(), "crashes"),
            };
            let message = format!(
                "`{}` {now}, but the base calls it as `{}` from {}, so the game {effect} there",
                escape::excerpt(&name),
                signature(before),
                listed(callers.iter())
            );
            let place = headers.get(&name).cloned().unwrap_or(Place::File);
            diagnostics.push(
                Diagnostic::new(codes::BREAKS_BASE, place, message).with_help(
                    "keep the old function and add a new one, or add the callers to the mod",
                ),
            );
        }
    }

    /// Reports the first property that kept files use, and that means something else in the mod.
    /// Those after it are most likely shifted by the same edit.
    pub fn check_properties(&self, modded: &Surroundings, diagnostics: &mut Diagnostics) {
        let (old, new) = (self.surroundings.properties(), modded.properties());
        let is_changed = |index: u8| match (old.get(index), new.get(index)) {
            (Some(before), Some(after)) => !after.can_replace(before),
            (before, _) => before.is_some(),
        };
        if !(0..=u8::MAX).any(is_changed) {
            return;
        }
        let (mut changed, mut users) = (BTreeSet::new(), BTreeSet::new());
        for (name, module) in self.modules() {
            for instruction in &module.instructions {
                if let Operand::Variable(Variable::Property { index, .. }) = instruction.operand
                    && is_changed(index)
                {
                    changed.insert(index);
                    users.insert(name);
                }
            }
        }
        let Some((index, before)) = changed.first().and_then(|&it| Some((it, old.get(it)?))) else {
            return;
        };
        let (now, place) = match new.get(index) {
            Some(after) => (format!("`{after}`"), Place::Text(after.span)),
            None => ("gone".into(), Place::File),
        };
        let others = match changed.len() - 1 {
            0 => String::new(),
            count => format!(", and {count} more have changed"),
        };
        let message = format!(
            "property {index} was `{before}` in the base and is now {now}{others}, \
             so the game uses the wrong fields in {}",
            listed(users.iter())
        );
        diagnostics.push(
            Diagnostic::new(codes::BREAKS_BASE, place, message).with_help(
                "bytecode holds a property's position: add new ones at the end, \
             or add those scripts to the mod",
            ),
        );
    }

    fn modules(&self) -> impl Iterator<Item = (&str, Module<'_>)> {
        let read = |bytes| Module::read(bytes, &mut Diagnostics::default());
        self.kept
            .iter()
            .filter_map(move |&(name, bytes)| Some((name, read(bytes)?)))
    }
}

/// The functions of `file` that a program calls, and for each call whether its result is used.
fn calls_into<'a>(file: &[u8], program: &Program<'a>) -> Vec<(&'a [u8], bool)> {
    let module = program.module;
    let bodies = (0..module.functions.len()).filter_map(|number| program.body(number));
    let unused: BTreeSet<usize> = bodies
        .flat_map(|body| {
            let ranges = body.statements.ranges.into_iter();
            ranges.map(move |range| body.first + range.end - 1)
        })
        .collect();
    let call = |(at, instruction): (usize, &Instruction<'a>)| match instruction.operand {
        Operand::Call(call) if program.scope.file_of(call.name) == Some(file) => {
            let function = call.name.splitn(2, |&byte| byte == b'.').last()?;
            Some((function, !unused.contains(&at)))
        }
        _ => None,
    };
    module
        .instructions
        .iter()
        .enumerate()
        .filter_map(call)
        .collect()
}

fn header_places(source: &[u8]) -> BTreeMap<Vec<u8>, Place> {
    let text = SourceText::new(source);
    let source = Source::new(&text);
    let margin = source.lines.iter().rev().filter(|line| line.level() == 0);
    margin
        .filter_map(|line| {
            let header = Header::read(source.text, line.span)?;
            Some((header.name.to_vec(), Place::Text(line.span)))
        })
        .collect()
}

fn signature(callee: &Callee) -> String {
    let types = callee
        .parameters
        .iter()
        .map(|&it| Type::of_letter(it).name());
    let parameters = escape::excerpt(types.collect::<Vec<_>>().join(", ").as_bytes());
    format!("{}({parameters})", callee.result.name())
}
