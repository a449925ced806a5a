//! Puts the code and its tables together.

use super::Target;
use super::generator::Generator;
use crate::bytecode::{Container, Function, Segment};
use crate::syntax::Symbol;

/// A row of the function table.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) name: Symbol,
    pub(super) entry: u32,
}

impl<T: Target> Generator<'_, T> {
    pub(super) fn file(&self, events: u32, rows: &[Row], trailer: &[u8]) -> Vec<u8> {
        let listed = |row: &Row| Function {
            entry: row.entry,
            name: self.symbols.text(row.name),
        };
        let container = Container {
            segments: &Segment::ALL,
            events,
            functions: &rows.iter().map(listed).collect::<Vec<_>>(),
            strings: &self.strings.encode(self.symbols),
            code: &self.code.encode(),
            trailer,
        };
        container.to_bytes()
    }
}
