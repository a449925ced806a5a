//! Finds the function that a call names.

use super::{Surroundings, stem};
use crate::bytecode::{Function, Type};
use crate::syntax::{Header, ShortText};
use rustc_hash::FxHashMap;

/// The file whose functions every script can call without naming it.
const GENERIC: &[u8] = b"GENERIC";

/// How many scripts with a function of the wanted name are candidates for a suggestion.
const MOST_OWNERS: usize = 300;

/// What a caller needs to know about a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Callee {
    pub(crate) result: Type,
    /// A letter for each parameter.
    pub(crate) parameters: ShortText,
    /// Where its code starts, if it was read from bytecode.
    pub(crate) offset: Option<u16>,
}

/// The functions of one file. Of two with one name, the first counts.
#[derive(Clone, Debug, Default)]
pub(crate) struct FunctionTable(FxHashMap<ShortText, Callee>);

/// The functions that one file can call.
pub(crate) struct Scope<'a> {
    surroundings: &'a Surroundings,
    own_stem: Option<Box<[u8]>>,
    own: FunctionTable,
    /// Functions by their full names, for when their files are not at hand.
    assumed: FunctionTable,
}

/// The outcome of looking for a function.
pub(crate) enum Lookup<'a> {
    Found(&'a Callee),
    Missing,
    /// It can only be in the file with this stem, which is not at hand.
    Elsewhere(&'a [u8]),
}

impl FunctionTable {
    pub(crate) fn of_bytecode(functions: &[Function<'_>]) -> Self {
        let mut table = Self::default();
        table.0.reserve(functions.len());
        for function in functions {
            let callee = Callee {
                result: function.result(),
                parameters: function.parameters().map(Type::letter).collect(),
                offset: Some(function.offset),
            };
            table.add(function.name, callee);
        }
        table
    }

    pub(crate) fn of_headers(headers: &[Header]) -> Self {
        let mut table = Self::default();
        table.0.reserve(headers.len());
        for Header { name, signature } in headers {
            let callee = Callee {
                result: Type::of_letter(signature[0]),
                parameters: ShortText::from_slice(&signature[1..]),
                offset: None,
            };
            table.add(name, callee);
        }
        table
    }

    pub(crate) fn get(&self, name: &[u8]) -> Option<&Callee> {
        self.0.get(name)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.0.keys().map(|name| name.as_slice())
    }

    /// Roughly the bytes that the table takes.
    pub(super) fn memory(&self) -> usize {
        let entries = self.0.iter();
        let texts = entries.map(|(name, callee)| name.len() + callee.parameters.len());
        self.0.capacity() * size_of::<(ShortText, Callee)>() + texts.sum::<usize>()
    }

    fn add(&mut self, name: &[u8], callee: Callee) {
        self.0.entry(ShortText::from_slice(name)).or_insert(callee);
    }
}

impl<'a> Scope<'a> {
    pub(crate) fn new(
        surroundings: &'a Surroundings,
        file_name: Option<&str>,
        own: FunctionTable,
    ) -> Self {
        Self {
            surroundings,
            own_stem: file_name.map(stem),
            own,
            assumed: FunctionTable::default(),
        }
    }

    pub(crate) fn assuming(self, assumed: FunctionTable) -> Self {
        Self { assumed, ..self }
    }

    /// Looks up `FILE.NAME` in that file, and a bare name in this file and then in GENERIC.
    pub(crate) fn find<'s>(&'s self, name: &'s [u8]) -> Lookup<'s> {
        let (file, function) = match split_call(name) {
            (Some(file), function) => (file, function),
            (None, _) => match self.own.0.get(name) {
                Some(callee) => return Lookup::Found(callee),
                None => (GENERIC, name),
            },
        };
        match self.table(file) {
            Some(table) => table.0.get(function).map_or(Lookup::Missing, Lookup::Found),
            None if let Some(callee) = self.assumed.0.get(name) => Lookup::Found(callee),
            None if self.surroundings.is_whole() => Lookup::Missing,
            None => Lookup::Elsewhere(file),
        }
    }

    /// The function that a call names, if it is at hand.
    #[inline]
    pub(crate) fn callee<'s>(&'s self, name: &'s [u8]) -> Option<&'s Callee> {
        match self.find(name) {
            Lookup::Found(callee) => Some(callee),
            _ => None,
        }
    }

    /// The stem of the file that a call leads into, unless it stays in this one.
    pub(crate) fn file_of<'s>(&self, name: &'s [u8]) -> Option<&'s [u8]> {
        let file = match split_call(name).0 {
            None if self.own.0.contains_key(name) => return None,
            file => file.unwrap_or(GENERIC),
        };
        (self.own_stem.as_deref() != Some(file)).then_some(file)
    }

    /// Where a function that was not found should have been.
    pub(crate) fn explain_missing(&self, name: &[u8]) -> String {
        let Some(file) = split_call(name).0 else {
            return "neither this file nor GENERIC has a function of that name".into();
        };
        let stem = bytewright_core::escape::excerpt(file);
        match self.table(file) {
            Some(_) => format!("{stem} has no function of that name"),
            None => format!("the mod has no script named {stem}"),
        }
    }

    /// The calls that a misspelt one may have been meant as.
    pub(crate) fn names_like(&self, name: &[u8]) -> Vec<Vec<u8>> {
        let functions = |file| {
            self.table(file)
                .into_iter()
                .flat_map(|table| table.0.keys())
        };
        let qualified = |file: &[u8], function: &[u8]| [file, b".", function].concat();
        match split_call(name) {
            (None, _) => self
                .own
                .0
                .keys()
                .chain(functions(GENERIC))
                .map(|function| function.to_vec())
                .collect(),
            (Some(file), function) => {
                let owners = self
                    .surroundings
                    .owners_of(function)
                    .iter()
                    .take(MOST_OWNERS);
                let in_other_files = owners.map(|owner| qualified(owner, function));
                functions(file)
                    .map(|other| qualified(file, other))
                    .chain(in_other_files)
                    .collect()
            }
        }
    }

    fn table(&self, file: &[u8]) -> Option<&FunctionTable> {
        if self.own_stem.as_deref() == Some(file) {
            Some(&self.own)
        } else {
            self.surroundings.scripts.get(file)
        }
    }
}

/// The file that a call names, if any, and the function.
fn split_call(name: &[u8]) -> (Option<&[u8]>, &[u8]) {
    match name.iter().position(|&byte| byte == b'.') {
        Some(dot) => (Some(&name[..dot]), &name[dot + 1..]),
        None => (None, name),
    }
}

impl Surroundings {
    /// The scripts that have a function of this name.
    fn owners_of(&self, function: &[u8]) -> &[Box<[u8]>] {
        let owners = self.owners.get_or_init(|| {
            let mut owners: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (stem, table) in &self.scripts {
                for name in table.0.keys() {
                    owners.entry(name.clone()).or_default().push(stem.clone());
                }
            }
            owners
        });
        owners.get(function).map_or(&[], Vec::as_slice)
    }
}
