//! The names that the Graal client and NPC server give to scripts.
//!
//! `engine/names.tsv` has a line for each: name, kind, owner, parameters, result and side. It is
//! sorted by length and then by name, whatever the letter case, so that a name and all that
//! resemble it are found without an index being built.

use std::ops::RangeInclusive;

const TABLE: &str = include_str!("engine/names.tsv");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Class,
    Event,
    Function,
    Method,
    Property,
    Variable,
}

/// A side that code runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Machine {
    Client,
    Server,
}

/// One line of the table.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    start: u32,
    name_length: u8,
    pub(crate) kind: Kind,
}

const ROW_COUNT: usize = {
    let (mut count, mut at) = (0, 0);
    while at < TABLE.len() {
        count += (TABLE.as_bytes()[at] == b'\n') as usize;
        at += 1;
    }
    count
};

static ROWS: [Row; ROW_COUNT] = {
    let mut rows = [Row {
        start: 0,
        name_length: 0,
        kind: Kind::Class,
    }; ROW_COUNT];
    let (text, mut row, mut at) = (TABLE.as_bytes(), 0, 0);
    while row < ROW_COUNT {
        let start = at;
        while text[at] != b'\t' {
            at += 1;
        }
        rows[row] = Row {
            start: start as u32,
            name_length: (at - start) as u8,
            kind: match text[at + 1] {
                b'c' => Kind::Class,
                b'e' => Kind::Event,
                b'f' => Kind::Function,
                b'm' => Kind::Method,
                b'p' => Kind::Property,
                _ => Kind::Variable,
            },
        };
        while text[at] != b'\n' {
            at += 1;
        }
        (row, at) = (row + 1, at + 1);
    }
    rows
};

/// The classes whose members a bare name can reach: the script's own object, the player and the level.
const AT_HAND: [&str; 8] = [
    "TGraalVar",
    "TLevelObject",
    "TGaniObject",
    "TServerPlayer",
    "TPlayer",
    "TServerNPC",
    "TServerWeapon",
    "TServerLevel",
];

pub(crate) fn all() -> &'static [Row] {
    &ROWS
}

/// Whether a global object keeps the flags that are saved with a player or the server.
pub(crate) fn holds_flags(key: &[u8]) -> bool {
    matches!(key, b"client" | b"clientr" | b"server" | b"serverr")
}

/// The rows whose names have one of these lengths.
pub(crate) fn with_length(lengths: RangeInclusive<usize>) -> &'static [Row] {
    let before = |length| ROWS.partition_point(|row| usize::from(row.name_length) < length);
    &ROWS[before(*lengths.start())..before(lengths.end() + 1)]
}

/// Every row of a name, which must be in lower case.
pub(crate) fn named(name: &[u8]) -> &'static [Row] {
    let order = |row: &Row| {
        let by_length = usize::from(row.name_length).cmp(&name.len());
        by_length.then_with(|| {
            row.name()
                .iter()
                .map(u8::to_ascii_lowercase)
                .cmp(name.iter().copied())
        })
    };
    let rest = &ROWS[ROWS.partition_point(|row| order(row).is_lt())..];
    &rest[..rest.iter().take_while(|row| order(row).is_eq()).count()]
}

impl Row {
    pub(crate) fn name(&self) -> &'static [u8] {
        &TABLE.as_bytes()[self.start as usize..][..self.name_length.into()]
    }

    fn column(&self, number: usize) -> &'static str {
        let mut columns = TABLE[self.start as usize..].split(['\t', '\n', '\r']);
        columns.nth(number).unwrap_or_default()
    }

    /// The class that has this member, or a class's parent.
    pub(crate) fn owner(&self) -> Option<&'static str> {
        Some(self.column(2)).filter(|&owner| owner != "-")
    }

    /// Whether a bare name can mean it, outside `with` and `new` blocks.
    pub(crate) fn is_at_hand(&self) -> bool {
        self.owner().is_none_or(|owner| AT_HAND.contains(&owner))
    }

    pub(crate) fn is_callable(&self) -> bool {
        matches!(self.kind, Kind::Function | Kind::Method)
    }

    /// The types of its parameters, if they are known. `...` stands for any more.
    pub(crate) fn parameters(&self) -> Option<impl Iterator<Item = &'static str> + use<>> {
        let list = Some(self.column(3)).filter(|&list| list != "?")?;
        Some(list.split(',').filter(|&parameter| parameter != "-"))
    }

    pub(crate) fn least_arguments(&self) -> usize {
        let parameters = self.parameters().into_iter().flatten();
        parameters.filter(|&parameter| parameter != "...").count()
    }

    /// The type of its result or value, if it has one that is known.
    pub(crate) fn result(&self) -> Option<&'static str> {
        Some(self.column(4)).filter(|result| !matches!(*result, "-" | "?"))
    }

    /// The one side that has it.
    pub(crate) fn only_on(&self) -> Option<Machine> {
        match self.column(5) {
            "client" => Some(Machine::Client),
            "server" => Some(Machine::Server),
            _ => None,
        }
    }
}

impl Machine {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Client => "client",
            Self::Server => "server",
        }
    }

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Client => Self::Server,
            Self::Server => Self::Client,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_sorted_so_that_every_row_is_found() {
        for row in &ROWS {
            let found = named(&row.name().to_ascii_lowercase());
            assert!(
                found.iter().any(|it| it.start == row.start),
                "{}",
                row.column(0)
            );
        }
    }
}
