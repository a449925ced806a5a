//! The state of one call: its stack, scopes and slots.

use std::collections::HashMap;

use super::Fault;
use super::heap::{ObjectId, Place, Value};

/// A stack entry other than a list marker.
#[derive(Clone, Debug)]
pub(super) enum Entry {
    Value(Value),
    /// A name that has not been looked up. It may yet turn out to name a member.
    Name(String),
    Place(Place),
}

#[derive(Default)]
pub(super) struct Frame {
    /// `None` is a list marker.
    pub(super) stack: Vec<Option<Entry>>,
    /// The objects of the open `with` scopes, outermost first.
    pub(super) scopes: Vec<ObjectId>,
    pub(super) slots: HashMap<i32, Entry>,
    pub(super) locals: ObjectId,
    pub(super) arguments: ObjectId,
    pub(super) is_top_level: bool,
    /// How many calls lie beneath this one.
    pub(super) depth: usize,
    /// The indexes of the instruction that is running and of the next one.
    pub(super) current: usize,
    pub(super) next: usize,
}

impl Frame {
    pub(super) fn push(&mut self, entry: Entry) {
        self.stack.push(Some(entry));
    }

    pub(super) fn pop(&mut self) -> Result<Entry, Fault> {
        self.stack
            .pop()
            .ok_or(Fault::Underflow)?
            .ok_or(Fault::MarkerAsValue)
    }

    /// The entry that lies `depth` places below the top.
    pub(super) fn peek(&self, depth: usize) -> Result<Entry, Fault> {
        let entry = self.stack.iter().nth_back(depth).ok_or(Fault::Underflow)?;
        entry.clone().ok_or(Fault::MarkerAsValue)
    }

    /// The entries above the nearest marker, top first. The marker goes too.
    pub(super) fn pop_list(&mut self) -> Result<Vec<Entry>, Fault> {
        let marker = self
            .stack
            .iter()
            .rposition(Option::is_none)
            .ok_or(Fault::Underflow)?;
        Ok(self.stack.drain(marker..).rev().flatten().collect())
    }

    pub(super) fn swap(&mut self) -> Result<(), Fault> {
        let [below, top] = self.stack.last_chunk_mut().ok_or(Fault::Underflow)?;
        std::mem::swap(below, top);
        Ok(())
    }
}
