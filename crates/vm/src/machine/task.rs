//! The state of one chain of calls: its stack, scopes and slots.

use crate::{Fault, FunctionId, ObjectId, Symbol, Value};

/// What the stack holds.
#[derive(Clone, Copy, Debug)]
pub(super) enum Entry {
    Value(Value),
    /// A name that has not been looked up. It may yet turn out to name a member.
    Name(Symbol),
    Place(Place),
    /// The start of a list. In a slot, it says that nothing was stored.
    Marker,
}

const _: () = assert!(size_of::<Entry>() == 16);

/// Where a value is kept.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Member(ObjectId, Symbol),
    /// No array reaches the index [`Place::NOWHERE`].
    Element(ObjectId, u32),
}

impl Place {
    pub(super) const NOWHERE: u32 = u32::MAX;

    pub(super) fn owner(self) -> ObjectId {
        let (Self::Member(owner, _) | Self::Element(owner, _)) = self;
        owner
    }
}

/// One call.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub(super) function: FunctionId,
    pub(super) this: ObjectId,
    pub(super) locals: ObjectId,
    /// The array of its arguments, once that was asked for.
    pub(super) params: Option<ObjectId>,
    /// The index of the instruction after the one that is running.
    pub(super) next: usize,
    /// Where its own part of each of the task's lists begins.
    pub(super) stack: usize,
    pub(super) scopes: usize,
    pub(super) slots: usize,
    pub(super) arguments: usize,
}

/// A function that is running or asleep, with those that called it.
#[derive(Default)]
pub struct Task {
    pub(super) frame: Frame,
    pub(super) callers: Vec<Frame>,
    pub(super) stack: Vec<Entry>,
    /// The objects of the open `with` scopes, outermost first.
    pub(super) scopes: Vec<ObjectId>,
    pub(super) slots: Vec<Entry>,
    pub(super) arguments: Vec<Value>,
}

impl Task {
    #[inline(always)]
    pub(super) fn height(&self) -> usize {
        self.stack.len() - self.frame.stack
    }

    #[inline(always)]
    pub(super) fn open_scopes(&self) -> &[ObjectId] {
        &self.scopes[self.frame.scopes..]
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: Value) {
        self.stack.push(Entry::Value(value));
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Result<Entry, Fault> {
        let entry = self.peek(0)?;
        self.stack.pop();
        Ok(entry)
    }

    /// The entry that lies `depth` places below the top.
    #[inline(always)]
    pub(super) fn peek(&self, depth: usize) -> Result<Entry, Fault> {
        if depth >= self.height() {
            return Err(Fault::Underflow);
        }
        match self.stack[self.stack.len() - 1 - depth] {
            Entry::Marker => Err(Fault::MarkerAsValue),
            entry => Ok(entry),
        }
    }

    /// The next item of a list, or `None` once its marker is taken.
    #[inline(always)]
    pub(super) fn pop_item(&mut self) -> Result<Option<Entry>, Fault> {
        if self.height() == 0 {
            return Err(Fault::Underflow);
        }
        Ok((self.stack.pop()).filter(|entry| !matches!(entry, Entry::Marker)))
    }

    pub(super) fn swap(&mut self) -> Result<(), Fault> {
        let own = &mut self.stack[self.frame.stack..];
        let [below, top] = own.last_chunk_mut().ok_or(Fault::Underflow)?;
        std::mem::swap(below, top);
        Ok(())
    }

    /// Names each value that it holds.
    pub(crate) fn roots(&self, keep: &mut dyn FnMut(Value)) {
        for entry in self.stack.iter().chain(&self.slots) {
            match *entry {
                Entry::Value(value) => keep(value),
                Entry::Place(place) => keep(Value::Object(place.owner())),
                Entry::Name(_) | Entry::Marker => {}
            }
        }
        let frames = self.callers.iter().chain([&self.frame]);
        let of_frames = frames.flat_map(|it| [Some(it.this), Some(it.locals), it.params]);
        for object in of_frames.flatten().chain(self.scopes.iter().copied()) {
            keep(Value::Object(object));
        }
        self.arguments.iter().for_each(|&value| keep(value));
    }

    /// The bytes that it takes.
    pub(crate) fn size(&self) -> usize {
        let entries = self.stack.capacity() + self.slots.capacity() + self.arguments.capacity();
        size_of::<Self>()
            + entries * size_of::<Entry>()
            + self.callers.capacity() * size_of::<Frame>()
            + self.scopes.capacity() * size_of::<ObjectId>()
    }
}
