//! Places in the input's text.

use crate::{Input, Locator};
use serde::Serialize;
use std::cell::OnceCell;

/// Reads the text only if a place is asked for.
pub struct Places<'a> {
    input: Input<'a>,
    locator: OnceCell<Locator<'a>>,
}

#[derive(Serialize)]
pub(super) struct Point {
    offset: u32,
    line: u32,
    column: u32,
    utf16: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    npc: Option<u32>,
}

impl<'a> Places<'a> {
    pub(super) fn new(input: Input<'a>) -> Self {
        Self {
            input,
            locator: OnceCell::new(),
        }
    }

    pub(super) fn point(&self, offset: u32) -> Point {
        let location = self
            .locator
            .get_or_init(|| self.input.locator())
            .locate(offset);
        Point {
            offset,
            line: location.line,
            column: location.column,
            utf16: location.utf16,
            npc: location.npc,
        }
    }
}
