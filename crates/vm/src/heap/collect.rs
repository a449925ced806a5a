//! Frees what a script can no longer reach. Nothing here recurses, however deep the data.

use super::{Heap, Kind, Object, ObjectId, Value};
use crate::{Halt, Limit};

/// The least that may be taken between two collections.
pub(super) const LEAST_ALLOWANCE: usize = 1 << 20;
/// What a text takes besides its bytes.
pub(super) const TEXT_OVERHEAD: usize = 64;
/// A freed text keeps a buffer up to this size for the next.
const KEPT_BUFFER: usize = 32;

#[derive(Default)]
pub(super) struct Arena<T> {
    pub(super) slots: Vec<T>,
    free: Vec<u32>,
}

impl<T: Default> Arena<T> {
    #[inline]
    pub(super) fn take(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.slots.push(T::default());
            self.slots.len() as u32 - 1
        })
    }

    fn sweep(&mut self, is_reached: &[bool], recycle: impl Fn(&mut T)) {
        self.free.clear();
        for (index, slot) in self.slots.iter_mut().enumerate().rev() {
            if !is_reached[index] {
                recycle(slot);
                self.free.push(index as u32);
            }
        }
    }
}

struct Marks {
    texts: Vec<bool>,
    objects: Vec<bool>,
    unvisited: Vec<ObjectId>,
    size: usize,
}

impl Marks {
    fn reach(&mut self, heap: &Heap, value: Value) {
        let is_new = |mark: &mut bool| !std::mem::replace(mark, true);
        match value {
            Value::Text(text) if is_new(&mut self.texts[text.0 as usize]) => {
                self.size += TEXT_OVERHEAD + heap.bytes(text).len();
            }
            Value::Object(id) if is_new(&mut self.objects[id.0 as usize]) => {
                self.size += heap.object(id).size();
                self.unvisited.push(id);
            }
            _ => {}
        }
    }

    fn visit(&mut self, heap: &Heap, object: &Object) {
        let members = object.members.iter().map(|member| &member.1);
        for &value in object.items.iter().chain(members) {
            self.reach(heap, value);
        }
        match object.kind {
            Kind::Implied { owner } => self.reach(heap, Value::Object(owner)),
            Kind::Boxed(value) => self.reach(heap, value),
            Kind::Plain | Kind::Array => {}
        }
    }
}

impl Heap {
    #[inline]
    pub(crate) fn is_due(&self) -> bool {
        self.used > self.collect_at
    }

    /// Frees all that `roots` do not lead to. `held` is the memory in use outside the heap.
    pub(crate) fn collect(
        &mut self,
        held: usize,
        roots: impl FnOnce(&mut dyn FnMut(Value)),
    ) -> Result<(), Halt> {
        let mut marks = Marks {
            texts: vec![false; self.texts.slots.len()],
            objects: vec![false; self.objects.slots.len()],
            unvisited: Vec::new(),
            size: held + self.symbols.size(),
        };
        for index in 0..ObjectId::PERMANENT.len() as u32 {
            marks.reach(self, Value::Object(ObjectId(index)));
        }
        roots(&mut |value| marks.reach(self, value));
        while let Some(id) = marks.unvisited.pop() {
            marks.visit(self, self.object(id));
        }
        self.objects.sweep(&marks.objects, Object::recycle);
        self.texts
            .sweep(&marks.texts, |text| match text.capacity() {
                ..=KEPT_BUFFER => text.clear(),
                _ => *text = Vec::new(),
            });
        // The allowance grows with the work of a collection, so that this stays a fixed share.
        let work = marks.size + 32 * (self.objects.free.len() + self.texts.free.len());
        self.used = marks.size;
        self.collect_at = self.used + work.min(self.memory_limit / 4).max(LEAST_ALLOWANCE);
        if self.used > self.memory_limit {
            return Err(Limit::Memory.into());
        }
        Ok(())
    }
}
