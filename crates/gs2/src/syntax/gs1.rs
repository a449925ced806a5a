//! What GS1, the older Graal language, adds to GS2.

mod table;

pub use table::WORDS;

use crate::word_index::{WordIndex, index_of};

/// A row of the table.
#[derive(Debug)]
pub struct Word {
    /// As it is written. A message code starts with `#`.
    pub name: &'static str,
    /// Where it stands.
    pub role: Role,
    /// A letter for each argument.
    pub letters: &'static str,
    /// What it means in GS2, unless that is a call of its own name or just the name.
    pub meaning: Option<&'static str>,
}

/// The kinds of word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The first word of a statement, as in `setimg door.png;`.
    Command,
    /// A function whose arguments are text, as in `strequals(#c,hi)`.
    Function,
    /// An ordinary function whose arguments are text only where they cannot be GS2, as in
    /// `playersays(open sesame)`.
    Call,
    /// A message code, as in `#v(x)`.
    Code,
    /// A name for something else, as `playerx` is.
    Alias,
    /// A name that subscribes top-level code to an event, by this bit of the event mask.
    Event(u8),
}

/// How an argument is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Argument {
    /// `N`: a GS2 expression.
    Expression,
    /// `D`: `up`, `left`, `down`, `right` or an expression.
    Direction,
    /// `T`: text without quotes, with message codes in it.
    Text,
    /// `V`: text that names a variable.
    Variable,
    /// `C`: one message code, as the place that it reads.
    Code,
}

impl Argument {
    pub(crate) fn is_text(self) -> bool {
        !matches!(self, Self::Expression | Self::Direction)
    }
}

/// The number of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WordId(u16);

/// The longest name of a code, with its `#`.
const LONGEST_CODE: usize = 4;

impl WordId {
    /// The first row with this name.
    pub(crate) fn find(name: &[u8]) -> Option<Self> {
        static INDEX: WordIndex<4096> = index_of!(WORDS, name);
        INDEX
            .find(name, |row| WORDS[row].name)
            .map(|row| Self(row as u16))
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..WORDS.len() as u16).map(Self)
    }

    pub(crate) fn word(self) -> &'static Word {
        &WORDS[usize::from(self.0)]
    }

    /// The message code that `text` starts with: the longest name, in the form that fits what follows.
    pub(crate) fn code_at(text: &[u8]) -> Option<Self> {
        let first = (2..=LONGEST_CODE.min(text.len()))
            .rev()
            .find_map(|length| Self::find(&text[..length]))?;
        let name = first.word().name;
        let rows = (first.0..WORDS.len() as u16)
            .map(Self)
            .take_while(|row| row.word().name == name);
        let has_arguments = text.get(name.len()) == Some(&b'(');
        rows.filter(|row| {
            row.word().role == Role::Code && (has_arguments || row.word().letters.is_empty())
        })
        .last()
    }

    /// The longest command with arguments that `name` starts with, and goes on from.
    pub(crate) fn command_touching(name: &[u8]) -> Option<Self> {
        let prefixes = (3..name.len().min(32))
            .rev()
            .filter_map(|length| Self::find(&name[..length]));
        prefixes
            .into_iter()
            .find(|id| id.word().role == Role::Command && !id.word().letters.is_empty())
    }
}

impl Word {
    /// How its argument at `position` is read. Any beyond its own are expressions.
    pub(crate) fn argument(&self, position: usize) -> Argument {
        match self.letters.as_bytes().get(position) {
            Some(b'D') => Argument::Direction,
            Some(b'T') => Argument::Text,
            Some(b'V') => Argument::Variable,
            Some(b'C') => Argument::Code,
            _ => Argument::Expression,
        }
    }

    const fn meaning(self, gs2: &'static str) -> Self {
        Self {
            meaning: Some(gs2),
            ..self
        }
    }
}

const fn command(name: &'static str, letters: &'static str) -> Word {
    Word {
        name,
        role: Role::Command,
        letters,
        meaning: None,
    }
}

const fn function(name: &'static str, letters: &'static str, gs2: &'static str) -> Word {
    Word {
        role: Role::Function,
        ..command(name, letters).meaning(gs2)
    }
}

const fn call(name: &'static str, letters: &'static str) -> Word {
    Word {
        role: Role::Call,
        ..command(name, letters)
    }
}

const fn code(name: &'static str, letters: &'static str, gs2: &'static str) -> Word {
    Word {
        role: Role::Code,
        ..command(name, letters).meaning(gs2)
    }
}

const fn alias(name: &'static str, gs2: &'static str) -> Word {
    Word {
        role: Role::Alias,
        ..command(name, "").meaning(gs2)
    }
}

const fn event(name: &'static str, bit: u8) -> Word {
    Word {
        role: Role::Event(bit),
        ..command(name, "")
    }
}
