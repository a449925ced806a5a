//! Values, the texts and objects behind them, and the account of what a run has used.

mod collect;
mod convert;
mod object;

pub use object::{Kind, Object};

use crate::{FunctionId, Halt, Limit, Limits, Symbol, Symbols, scalar};
use collect::Arena;
use std::cell::Cell;

/// Copying this much costs about what an instruction does.
const BYTES_IN_A_STEP: usize = 32;

/// What a variable holds.
#[derive(Clone, Copy, Debug, Default)]
pub enum Value {
    /// Nothing was stored.
    #[default]
    Unset,
    /// The null object.
    Null,
    /// A number.
    Number(f64),
    /// A string of bytes.
    Text(TextId),
    /// An array or any other object.
    Object(ObjectId),
    /// A function of the script, named or not.
    Function(FunctionId),
}

impl Value {
    pub(crate) const ZERO: Self = Self::Number(0.0);
}

impl From<bool> for Value {
    #[inline]
    fn from(holds: bool) -> Self {
        Self::Number(scalar::truth(holds))
    }
}

/// A text in the [`Heap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextId(pub(crate) u32);

/// An object in the [`Heap`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ObjectId(u32);

impl ObjectId {
    pub(crate) const GLOBALS: Self = Self(0);
    /// The script's own object.
    pub const THIS: Self = Self(1);
    pub(crate) const PLAYER: Self = Self(2);
    pub(crate) const PLAYERO: Self = Self(3);
    pub(crate) const LEVEL: Self = Self(4);

    /// The names of these, in order.
    const PERMANENT: [Symbol; 5] = [
        Symbol::GLOBAL,
        Symbol::THIS,
        Symbol::PLAYER,
        Symbol::PLAYERO,
        Symbol::LEVEL,
    ];
}

/// Holds texts and objects until nothing reaches them. It frees only between instructions, so a
/// value is safe to keep during one.
pub struct Heap {
    /// The names.
    pub symbols: Symbols,
    texts: Arena<Vec<u8>>,
    objects: Arena<Object>,
    decimals: usize,
    memory_limit: usize,
    /// The bytes that the last collection left, and all that were taken since.
    used: usize,
    collect_at: usize,
    steps_left: Cell<i64>,
}

impl Heap {
    pub(crate) fn new(limits: Limits, decimals: usize) -> Self {
        let mut objects = Arena::<Object>::default();
        for label in ObjectId::PERMANENT {
            let index = objects.take();
            objects.slots[index as usize].label = label;
        }
        Self {
            symbols: Symbols::new(),
            texts: Arena::default(),
            objects,
            decimals,
            memory_limit: limits.memory,
            used: 0,
            collect_at: collect::LEAST_ALLOWANCE,
            steps_left: Cell::new(limits.steps.try_into().unwrap_or(i64::MAX)),
        }
    }

    /// Counts work. The run ends at the next instruction if that was too much.
    #[inline]
    pub fn charge(&self, steps: usize) {
        self.steps_left.set(self.steps_left.get() - steps as i64);
    }

    /// Counts work, and ends the run if that was too much.
    #[inline]
    pub(crate) fn spend(&self, steps: usize) -> Result<(), Halt> {
        self.charge(steps);
        match self.steps_left.get() {
            0.. => Ok(()),
            _ => Err(Limit::Steps.into()),
        }
    }

    /// Sets the steps that the run may take from now on.
    pub fn allow_steps(&mut self, steps: u64) {
        self.steps_left.set(steps.try_into().unwrap_or(i64::MAX));
    }

    /// The steps that the run may still take.
    pub fn steps_left(&self) -> u64 {
        self.steps_left.get().try_into().unwrap_or(0)
    }

    /// Fails if there is no room for so many more bytes, even allowing for garbage.
    #[inline]
    pub(crate) fn check_room(&self, bytes: usize) -> Result<(), Halt> {
        if self.used.saturating_add(bytes) > self.memory_limit + self.memory_limit / 2 {
            return Err(Limit::Memory.into());
        }
        Ok(())
    }

    /// Counts memory that is about to be taken, and the work of filling it.
    #[inline]
    pub(crate) fn reserve(&mut self, bytes: usize) -> Result<(), Halt> {
        self.check_room(bytes)?;
        self.used += bytes;
        self.spend(bytes / BYTES_IN_A_STEP)
    }

    pub(crate) fn reserve_items(&mut self, count: usize) -> Result<(), Halt> {
        self.reserve(count.saturating_mul(size_of::<Value>()))
    }

    /// The bytes of a text.
    #[inline]
    pub fn bytes(&self, text: TextId) -> &[u8] {
        &self.texts.slots[text.0 as usize]
    }

    /// Makes a text of these bytes.
    pub fn new_text(&mut self, bytes: &[u8]) -> Result<Value, Halt> {
        let text = self.build_text(bytes.len(), |_, text| text.extend_from_slice(bytes))?;
        Ok(Value::Text(text))
    }

    /// Makes a text of about `length` bytes, which `fill` writes.
    #[inline]
    pub(crate) fn build_text(
        &mut self,
        length: usize,
        fill: impl FnOnce(&Self, &mut Vec<u8>),
    ) -> Result<TextId, Halt> {
        self.reserve(collect::TEXT_OVERHEAD + length)?;
        let index = self.texts.take();
        let mut text = std::mem::take(&mut self.texts.slots[index as usize]);
        text.reserve_exact(length);
        fill(self, &mut text);
        self.texts.slots[index as usize] = text;
        Ok(TextId(index))
    }

    /// The symbol of a name that the script has computed.
    pub(crate) fn symbol(&mut self, name: Value) -> Result<Symbol, Halt> {
        let text = self.text(name)?;
        let length = self.bytes(text).len();
        self.check_room(2 * length)?;
        self.spend(12 + length / 4)?;
        let before = self.symbols.size();
        let symbol = self.symbols.intern(&self.texts.slots[text.0 as usize]);
        self.reserve(self.symbols.size() - before)?;
        Ok(symbol)
    }

    /// An object.
    #[inline]
    pub fn object(&self, id: ObjectId) -> &Object {
        &self.objects.slots[id.0 as usize]
    }

    #[inline]
    pub(crate) fn object_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.objects.slots[id.0 as usize]
    }

    /// Every object. Those that were freed are empty.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.objects.slots.iter()
    }

    #[inline]
    pub(crate) fn new_object(&mut self, kind: Kind, label: Symbol) -> Result<ObjectId, Halt> {
        self.reserve(size_of::<Object>())?;
        let id = ObjectId(self.objects.take());
        let object = self.object_mut(id);
        (object.kind, object.label) = (kind, label);
        Ok(id)
    }

    pub(crate) fn new_array(&mut self, items: Vec<Value>) -> Result<ObjectId, Halt> {
        self.reserve_items(items.capacity())?;
        let id = self.new_object(Kind::Array, Symbol::EMPTY)?;
        self.object_mut(id).items = items;
        Ok(id)
    }

    pub(crate) fn new_zeros(&mut self, count: usize) -> Result<ObjectId, Halt> {
        let id = self.new_array(Vec::new())?;
        self.items_mut(id, count)?.resize(count, Value::ZERO);
        Ok(id)
    }

    /// The elements of an object that is about to change, with room for `count` in all.
    #[inline]
    pub(crate) fn items_mut(
        &mut self,
        id: ObjectId,
        count: usize,
    ) -> Result<&mut Vec<Value>, Halt> {
        self.realise(id, Kind::Array);
        let capacity = self.object(id).items.capacity();
        if count > capacity {
            let wanted = count.max(capacity + capacity / 2);
            self.reserve_items(wanted - capacity)?;
            let items = &mut self.object_mut(id).items;
            items.reserve_exact(wanted - items.len());
        }
        Ok(&mut self.object_mut(id).items)
    }

    /// Stores an element, and lengthens the array if need be.
    #[inline]
    pub(crate) fn set_item(&mut self, id: ObjectId, at: usize, value: Value) -> Result<(), Halt> {
        let items = self.items_mut(id, at.saturating_add(1))?;
        if at >= items.len() {
            let added = at - items.len();
            items.resize(at + 1, Value::ZERO);
            self.charge(added / 2);
        }
        self.object_mut(id).items[at] = value;
        Ok(())
    }

    #[inline]
    pub(crate) fn set_member(&mut self, id: ObjectId, name: Symbol, value: Value) {
        self.realise(id, Kind::Plain);
        *self.declare(id, name) = value;
    }

    /// A member, which is made if it is missing.
    #[inline]
    pub(crate) fn declare(&mut self, id: ObjectId, name: Symbol) -> &mut Value {
        let object = &mut self.objects.slots[id.0 as usize];
        let position = object.position(name).unwrap_or_else(|| {
            self.used += object::MEMBER_SIZE;
            object.add_member(name)
        });
        &mut object.members[position].1
    }

    /// Makes an implied object real, and so those that it lies in.
    #[inline]
    pub(crate) fn realise(&mut self, mut id: ObjectId, mut kind: Kind) {
        while let Kind::Implied { owner } = self.object(id).kind {
            self.object_mut(id).kind = kind;
            (id, kind) = (owner, Kind::Plain);
        }
    }
}
