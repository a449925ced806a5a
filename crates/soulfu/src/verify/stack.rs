//! Follows the types on the stacks through straight-line code.
//!
//! The game never discards a statement's value, so the depth of its stacks differs between paths
//! and proves nothing. What sound code does obey: keep both stacks' types in one list, emptied
//! wherever control flow splits or joins, and every instruction finds its arguments at the end.

use crate::bytecode::Type;

/// The types of the values pushed so far. `None` is a value of unknown type.
#[derive(Clone, Debug, Default)]
pub(crate) struct TypeStack {
    types: Vec<Option<Type>>,
    /// Whether anything may lie below the list, as after a call to an unknown function.
    bottomless: bool,
}

impl TypeStack {
    pub(crate) fn push(&mut self, kind: Option<Type>) {
        self.types.push(kind);
    }

    pub(crate) fn clear(&mut self) {
        self.types.clear();
        self.bottomless = false;
    }

    /// Gives up on what is there, so that one fault is not reported again further on.
    pub(crate) fn forget(&mut self) {
        self.types.clear();
        self.bottomless = true;
    }

    /// Takes the arguments with these type letters, or says what is there instead.
    pub(crate) fn take(&mut self, letters: &[u8]) -> Result<(), String> {
        let start = self.types.len().saturating_sub(letters.len());
        let found = &self.types[start..];
        let mut pairs = found.iter().rev().zip(letters.iter().rev());
        let matches =
            pairs.all(|(kind, &letter)| kind.is_none_or(|kind| kind == Type::of_letter(letter)));
        if matches && (self.bottomless || found.len() == letters.len()) {
            self.types.truncate(start);
            return Ok(());
        }
        let needed = describe(letters.iter().map(|&letter| Some(Type::of_letter(letter))));
        let unknown = if self.bottomless {
            letters.len() - found.len()
        } else {
            0
        };
        let found = describe(std::iter::repeat_n(None, unknown).chain(found.iter().copied()));
        self.forget();
        Err(format!("needs {needed} but finds {found}"))
    }
}

fn describe(mut types: impl Iterator<Item = Option<Type>>) -> String {
    const SHOWN: usize = 32;
    let mut names: Vec<_> = types
        .by_ref()
        .take(SHOWN)
        .map(|kind| kind.map_or("unknown", Type::name))
        .collect();
    names.extend(types.next().map(|_| "..."));
    if names.is_empty() {
        "nothing".into()
    } else {
        format!("({})", names.join(", "))
    }
}
