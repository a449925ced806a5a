//! Tries a rename on a copy of the mod. Every word must mean what it meant, which also covers
//! scripts with errors, and every script that compiled must give the same instructions.

use super::outline::{Role, Word, names};
use super::resolve::{Halves, Index, Target, base_name, is_bytecode};
use crate::Surroundings;
use crate::bytecode::{Instruction, Module, Op, Operand};
use crate::compile::{Options, compile};
use bytewright_core::language::{Cursor, File, Refusal, Site};
use bytewright_core::{Diagnostics, Span, Warnings};
use std::borrow::Cow;

/// `sites` are in the order of the files and their texts.
pub(super) fn keeps_meaning(old: &Index<'_>, sites: &[Site], name: &str) -> Result<(), Refusal> {
    let mut texts = Vec::from_iter(old.files.iter().map(|file| Cow::Borrowed(file.bytes)));
    for sites in sites.chunk_by(|first, second| first.file == second.file) {
        let file = sites[0].file;
        texts[file] = replaced(old.outline(file).source().bytes(), sites, name).into();
    }
    let files = old.files.iter().zip(&texts);
    let files = Vec::from_iter(files.map(|(file, bytes)| File { bytes, ..*file }));
    let new = Index::new(&files);

    let texts = (0..files.len()).filter(|&file| !is_bytecode(&files[file]));
    texts
        .clone()
        .try_for_each(|file| same_words(old, &new, file))?;
    let mods = [surroundings(old), surroundings(&new)];
    let mut sources = texts.filter(|&file| Some(file) != old.defines_file);
    sources.try_for_each(|file| same_code([old.files[file], files[file]], &mods))
}

/// A place, for a message.
pub(super) fn place(index: &Index<'_>, site: Site) -> String {
    let lines = index.outline(site.file).source().lines();
    let line = lines
        .take_while(|line| line.start <= site.span.start as usize)
        .count();
    format!("{}, line {line}", base_name(&index.files[site.file]))
}

fn replaced(text: &[u8], sites: &[Site], name: &str) -> Vec<u8> {
    let (mut new, mut done) = (Vec::with_capacity(text.len()), 0);
    for site in sites {
        new.extend(&text[done..site.span.start as usize]);
        new.extend(name.as_bytes());
        done = site.span.end as usize;
    }
    new.extend(&text[done..]);
    new
}

fn same_words(old: &Index<'_>, new: &Index<'_>, file: usize) -> Result<(), Refusal> {
    let (before, after) = (old.outline(file), new.outline(file));
    for (&was, &is) in before.words.iter().zip(&after.words) {
        let (meant, means) = (old.meaning(file, was), new.meaning(file, is));
        let what = if meant != means {
            ""
        } else if expansion(old, file, was, meant) != expansion(new, file, is, means) {
            "the body of the macro "
        } else {
            continue;
        };
        let word = before.written(was.span);
        let place = place(
            old,
            Site {
                file,
                span: was.span,
            },
        );
        return Err(Refusal(format!(
            "{what}`{word}` would mean something else in {place}"
        )));
    }
    Ok(())
}

/// If the word uses a macro, what each word of the body means at this place.
fn expansion(index: &Index<'_>, file: usize, word: Word, meaning: Halves) -> Vec<Halves> {
    let (
        Role::Code,
        [
            Some(Target::Macro {
                file: home,
                index: number,
            }),
            _,
        ],
    ) = (word.role, meaning)
    else {
        return Vec::new();
    };
    let outline = index.outline(home);
    let name = outline.key(outline.macros[number].name);
    let body = outline.expansions.text_of(name).unwrap_or_default();
    let at = Cursor {
        file,
        offset: word.span.start,
    };
    let words = names(body, Span::new(0, body.len()));
    words
        .map(|span| index.expanded_meaning(at, &body[span.range()]))
        .collect()
}

fn surroundings(index: &Index<'_>) -> Surroundings {
    let unheard = &mut Diagnostics::new(Warnings::None);
    let read = |file: usize| Surroundings::with_defines(index.files[file].bytes, unheard);
    let mut surroundings = index.defines_file.map(read).unwrap_or_default();
    for file in index.scripts().map(|file| index.files[file]) {
        match is_bytecode(&file) {
            true => surroundings.add_bytecode(file.name, file.bytes),
            false => surroundings.add_source(file.name, file.bytes),
        }
    }
    surroundings
}

fn same_code(versions: [File<'_>; 2], mods: &[Surroundings; 2]) -> Result<(), Refusal> {
    let compiled = |version: usize, found: &mut Diagnostics| {
        let File { name, bytes } = versions[version];
        let script = compile(
            bytes,
            Some(name),
            &mods[version],
            &Options::default(),
            found,
        )?;
        Some(script.bytecode)
    };
    let Some(old) = compiled(0, &mut Diagnostics::new(Warnings::None)) else {
        return Ok(());
    };
    let (name, mut found) = (base_name(&versions[0]), Diagnostics::new(Warnings::None));
    match compiled(1, &mut found) {
        Some(new) if old == new || essence(&old) == essence(&new) => Ok(()),
        Some(_) => Err(Refusal(format!(
            "{name} would compile to other instructions"
        ))),
        None => {
            let error = found.finish().0.into_iter().next();
            let cause = error
                .map(|it| format!(": {}", it.message))
                .unwrap_or_default();
            Err(Refusal(format!("{name} would no longer compile{cause}")))
        }
    }
}

/// The instructions without the names of callees, and without the offsets that those shift.
fn essence(bytecode: &[u8]) -> Option<Vec<(Op, Operand<'_>)>> {
    let module = Module::read(bytecode, &mut Diagnostics::new(Warnings::None))?;
    let steps =
        module
            .instructions
            .into_iter()
            .map(|Instruction { op, operand, .. }| match operand {
                Operand::Call(_) | Operand::Jump(_) => (op, Operand::None),
                _ => (op, operand),
            });
    Some(steps.collect())
}
