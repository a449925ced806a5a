//! Gives back names that compiling took away: macros for numbers, and letter case for functions.
//!
//! A number's place says which [`family`] of macros it belongs to; [`roles`] lists those places,
//! and [`inference`] carries them through variables and calls. The names and their values always
//! come from the mod's own DEFINE.TXT, so the code stays the same whatever is chosen.

mod family;
mod inference;
mod roles;
mod spelling;

pub(crate) use spelling::Speller;

use crate::Surroundings;
use crate::archive::MemberName;
use crate::bytecode::{Module, is_slot_name};
use crate::structure::Program;
use bytewright_core::{Diagnostics, Warnings};
use family::Families;
use inference::Summaries;
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Through how many other files a parameter is followed.
const DEPTH: u8 = 2;

/// The other files of a mod.
pub trait Neighbours {
    /// The contents of a `.SRC` or `.RUN` file.
    fn file(&self, name: MemberName) -> Option<&[u8]>;
}

/// A script on its own.
impl Neighbours for () {
    fn file(&self, _: MemberName) -> Option<&[u8]> {
        None
    }
}

/// What has been worked out about a mod so far. All its scripts need the same.
#[derive(Debug, Default)]
pub(crate) struct Knowledge {
    families: Families,
    /// By script, and by how many files further they look.
    summaries: Memo<(MemberName, u8), Summaries>,
    spellings: Memo<MemberName, spelling::Spellings>,
    words: OnceLock<spelling::Words>,
}

/// It can all be worked out again.
impl Clone for Knowledge {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Debug)]
struct Memo<K, V>(Mutex<FxHashMap<K, Arc<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Memo<K, V> {
    /// Nothing is locked while `make` runs, as that may ask for other entries.
    fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = Arc::new(make());
            entries().entry(key).or_insert(value).clone()
        })
    }
}

/// For each instruction of a file, the macro that its number was most likely written as.
#[derive(Default)]
pub(crate) struct MacroNames<'a>(Vec<Option<&'a str>>);

impl<'a> MacroNames<'a> {
    pub(crate) fn of(
        program: &Program<'a>,
        file_name: Option<&str>,
        neighbours: &dyn Neighbours,
    ) -> Self {
        let (module, surroundings) = (program.module, program.surroundings);
        let macros = &surroundings.defines().macros;
        if !Self::are_possible(surroundings) {
            return Self::default();
        }
        let elsewhere = |script| summaries(script, DEPTH - 1, surroundings, neighbours);
        let (_, families) = inference::infer(program, file_name, |_| true, &elsewhere);
        let name = |(family, instruction): (Option<_>, _)| {
            let value = inference::number(instruction)?;
            surroundings
                .knowledge()
                .families
                .name(family, value, macros)
        };
        Self(
            families
                .into_iter()
                .zip(&module.instructions)
                .map(name)
                .collect(),
        )
    }

    pub(crate) fn are_possible(surroundings: &Surroundings) -> bool {
        surroundings.defines().macros.integers().next().is_some()
    }

    pub(crate) fn at(&self, instruction: usize) -> Option<&'a str> {
        *self.0.get(instruction)?
    }
}

fn summaries(
    script: MemberName,
    depth: u8,
    surroundings: &Surroundings,
    neighbours: &dyn Neighbours,
) -> Option<Arc<Summaries>> {
    let bytes = neighbours.file(script)?;
    let make = || {
        let module = Module::read(bytes, &mut Diagnostics::new(Warnings::None)).unwrap_or_default();
        let name = script.to_string();
        let elsewhere = |other| summaries(other, depth.checked_sub(1)?, surroundings, neighbours);
        let program = Program::new(&module, Some(&name), surroundings);
        // What the engine calls is most of the code, and has no parameters to pass on.
        inference::infer(
            &program,
            Some(&name),
            |name| !is_slot_name(name),
            &elsewhere,
        )
        .0
    };
    Some(
        surroundings
            .knowledge()
            .summaries
            .get((script, depth), make),
    )
}
