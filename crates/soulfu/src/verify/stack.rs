//! Follows the types on the stacks through straight-line code.
//!
//! The game never discards a statement's value, so the depth of its stacks differs between paths
//! and proves nothing. What sound code does obey: keep both stacks' types in one list, emptied
//! wherever control flow splits or joins, and every instruction finds its arguments at the end.

use crate::bytecode::Type;

/// What is known about the type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Known(Type),
    /// A property's type in the unmodified game, for want of the mod's DEFINE.TXT.
    Assumed(Type),
    Unknown,
}

/// Arguments that are not what an instruction needs.
pub(crate) struct Mismatch {
    pub(crate) description: String,
    /// Whether it holds whatever the assumed types really are.
    pub(crate) is_certain: bool,
}

/// The types of the values pushed so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct TypeStack {
    types: Vec<Value>,
    /// Whether anything may lie below the list, as after a call to an unknown function.
    bottomless: bool,
}

impl TypeStack {
    pub(crate) fn push(&mut self, value: Value) {
        self.types.push(value);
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
    pub(crate) fn take(&mut self, letters: &[u8]) -> Result<(), Mismatch> {
        let start = self.types.len().saturating_sub(letters.len());
        let found = &self.types[start..];
        let mut wrong = found
            .iter()
            .rev()
            .zip(letters.iter().rev())
            .filter(|(value, letter)| {
                value
                    .kind()
                    .is_some_and(|kind| kind != Type::of_letter(**letter))
            });
        let missing = letters.len() - found.len();
        let is_short = missing > 0 && !self.bottomless;
        if !is_short && wrong.clone().next().is_none() {
            self.types.truncate(start);
            return Ok(());
        }
        let is_certain = is_short || wrong.any(|(value, _)| matches!(value, Value::Known(_)));
        let needed = describe(letters.iter().map(|&letter| Some(Type::of_letter(letter))));
        let unknown = std::iter::repeat_n(None, if is_short { 0 } else { missing });
        let found = describe(unknown.chain(found.iter().map(|value| value.kind())));
        self.forget();
        Err(Mismatch {
            description: format!("needs {needed} but finds {found}"),
            is_certain,
        })
    }
}

impl Value {
    fn kind(self) -> Option<Type> {
        match self {
            Self::Known(kind) | Self::Assumed(kind) => Some(kind),
            Self::Unknown => None,
        }
    }
}

impl From<Option<Type>> for Value {
    fn from(kind: Option<Type>) -> Self {
        kind.map_or(Self::Unknown, Self::Known)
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
