//! Anything with members or elements.

use super::{ObjectId, Value};
use crate::{Symbol, UnitId};
use rustc_hash::FxHashMap;

/// What a member takes, with its share of the index and of spare room.
pub(super) const MEMBER_SIZE: usize = 64;
/// Up to this many members, a search is faster than an index.
const FEW: usize = 8;

/// What an object is to the script.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// An object with members.
    Plain,
    /// A list, whose text is its elements with commas between them.
    Array,
    /// An unset variable that was used as an object. It passes for unset until it is changed.
    Implied {
        /// The object that has the variable.
        owner: ObjectId,
    },
    /// A text or a number that was asked for a member.
    Boxed(Value),
}

/// An array, a call's locals or any other object.
pub struct Object {
    /// What it is.
    pub kind: Kind,
    /// Its name, or that of the variable that implied it.
    pub label: Symbol,
    /// Its elements.
    pub items: Vec<Value>,
    /// The code whose functions it has: its own script, then the classes that it joined.
    pub(crate) units: Vec<UnitId>,
    pub(super) members: Vec<(Symbol, Value)>,
    positions: FxHashMap<Symbol, u32>,
}

impl Default for Object {
    fn default() -> Self {
        Self {
            kind: Kind::Plain,
            label: Symbol::EMPTY,
            items: Vec::new(),
            units: Vec::new(),
            members: Vec::new(),
            positions: FxHashMap::default(),
        }
    }
}

impl Object {
    /// Its members, oldest first.
    pub fn members(&self) -> &[(Symbol, Value)] {
        &self.members
    }

    #[inline]
    pub(crate) fn member(&self, name: Symbol) -> Option<Value> {
        self.position(name).map(|position| self.members[position].1)
    }

    /// Whether it stands for a variable that is still unset.
    #[inline]
    pub(crate) fn is_vacant(&self) -> bool {
        matches!(self.kind, Kind::Implied { .. }) && self.items.is_empty()
    }

    #[inline]
    pub(super) fn position(&self, name: Symbol) -> Option<usize> {
        if self.members.len() <= FEW {
            self.members.iter().position(|member| member.0 == name)
        } else {
            self.positions.get(&name).map(|&position| position as usize)
        }
    }

    pub(super) fn add_member(&mut self, name: Symbol) -> usize {
        self.members.push((name, Value::Unset));
        if self.members.len() > FEW {
            let unlisted = self.positions.len()..self.members.len();
            (self.positions).extend(unlisted.map(|at| (self.members[at].0, at as u32)));
        }
        self.members.len() - 1
    }

    pub(super) fn size(&self) -> usize {
        size_of::<Self>()
            + self.items.capacity() * size_of::<Value>()
            + self.members.len() * MEMBER_SIZE
    }

    /// Empties it for another use. Every call needs an object, so room for a few members stays.
    pub(super) fn recycle(&mut self) {
        let mut members = std::mem::take(self).members;
        if members.capacity() <= FEW / 2 {
            members.clear();
            self.members = members;
        }
    }
}
