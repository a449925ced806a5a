//! Looks up stack entries: what a name means, and where its value is kept.

use super::Machine;
use super::task::{Entry, Place};
use crate::{Fault, Halt, Host, Kind, ObjectId, Symbol, TextId, Value, scalar};
use bytewright_gs2::bytecode::Op;

impl<H: Host> Machine<H> {
    #[inline]
    pub(super) fn this(&self) -> ObjectId {
        *(self.task.open_scopes().last()).unwrap_or(&self.task.frame.this)
    }

    pub(super) fn params(&mut self) -> Result<Value, Halt> {
        let params = match self.task.frame.params {
            Some(params) => params,
            None => {
                (self.heap).new_array(self.task.arguments[self.task.frame.arguments..].into())?
            }
        };
        self.task.frame.params = Some(params);
        Ok(Value::Object(params))
    }

    /// The official compiler pushes some of these as names where ours has an opcode or a number,
    /// and the other way round.
    fn predefined(&mut self, name: Symbol) -> Result<Value, Halt> {
        Ok(Value::Object(match name {
            Symbol::THIS => self.this(),
            Symbol::THISO => self.task.frame.this,
            Symbol::PLAYER => ObjectId::PLAYER,
            Symbol::PLAYERO => ObjectId::PLAYERO,
            Symbol::LEVEL => ObjectId::LEVEL,
            Symbol::TEMP => self.task.frame.locals,
            Symbol::PARAMS => return self.params(),
            _ => return Ok(Value::Null),
        }))
    }

    /// A bare name is a local, a member of a `with` object or a global: the first that exists.
    #[inline(always)]
    pub(super) fn locate(&self, name: Symbol) -> Place {
        if let Some(member) = name.member_of_player() {
            return Place::Member(ObjectId::PLAYER, member);
        }
        let has_it = |owner: &ObjectId| self.heap.object(*owner).member(name).is_some();
        if has_it(&self.task.frame.locals) {
            return Place::Member(self.task.frame.locals, name);
        }
        let scopes = self.task.open_scopes();
        self.heap.charge(scopes.len());
        let owner = scopes.iter().copied().rfind(has_it);
        Place::Member(owner.unwrap_or(ObjectId::GLOBALS), name)
    }

    #[inline(always)]
    pub(super) fn place(&self, entry: Entry) -> Result<Place, Fault> {
        match entry {
            Entry::Place(place) => Ok(place),
            Entry::Name(name) => Ok(self.locate(name)),
            Entry::Value(_) | Entry::Marker => Err(Fault::NotAReference),
        }
    }

    /// The variable behind an entry, unless it is a value or a name of the language's.
    #[inline(always)]
    fn variable(&self, entry: Entry) -> Option<Place> {
        match entry {
            Entry::Name(name) if name.is_predefined() => None,
            _ => self.place(entry).ok(),
        }
    }

    #[inline(always)]
    pub(super) fn stored(&self, place: Place) -> Value {
        let found = match place {
            Place::Member(owner, name) => self.heap.object(owner).member(name),
            Place::Element(owner, at) => self.heap.object(owner).items.get(at as usize).copied(),
        };
        found.unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn read(&mut self, place: Place) -> Result<Value, Halt> {
        match (self.stored(place), place) {
            (Value::Unset, Place::Member(owner, name)) => match self.function_at(owner, name) {
                Some(function) => Ok(function),
                None => self.host.unset(name, &mut self.heap),
            },
            (value, _) => Ok(value),
        }
    }

    /// Functions are members too. An anonymous one is evaluated as `this.` and its made-up name.
    fn function_at(&mut self, owner: ObjectId, name: Symbol) -> Option<Value> {
        let lambda = self.program.lambda(self.task.frame.function, name);
        (lambda.inspect(|&lambda| self.host.lambda(lambda)))
            .or_else(|| self.program.method(&self.heap, owner, name))
            .map(Value::Function)
    }

    #[inline(always)]
    pub(super) fn write(&mut self, place: Place, value: Value) -> Result<(), Halt> {
        let value = self.heap.unless_vacant(value);
        match place {
            Place::Member(owner, name) => self.heap.set_member(owner, name, value),
            Place::Element(_, Place::NOWHERE) => {}
            Place::Element(owner, at) => self.heap.set_item(owner, at as usize, value)?,
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn value(&mut self, entry: Entry) -> Result<Value, Halt> {
        match entry {
            Entry::Value(value) => Ok(value),
            reference => self.resolve(reference),
        }
    }

    fn resolve(&mut self, reference: Entry) -> Result<Value, Halt> {
        match reference {
            Entry::Name(name) if name.is_predefined() => self.predefined(name),
            _ => self.read(self.place(reference)?),
        }
    }

    #[inline(always)]
    pub(super) fn pop_value(&mut self) -> Result<Value, Halt> {
        let entry = self.task.pop()?;
        self.value(entry)
    }

    #[inline(always)]
    pub(super) fn pop_number(&mut self) -> Result<f64, Halt> {
        self.pop_value().map(|value| self.heap.number(value))
    }

    #[inline(always)]
    pub(super) fn pop_text(&mut self) -> Result<TextId, Halt> {
        self.pop_value().and_then(|value| self.heap.text(value))
    }

    /// The value of an entry that is used as an object. As in a client, an unset variable becomes one.
    fn implied(&mut self, entry: Entry) -> Result<Value, Halt> {
        let Some(place) = self.variable(entry) else {
            return self.value(entry);
        };
        let stored = self.stored(place);
        let (Value::Unset | Value::Null, Place::Member(owner, name)) = (stored, place) else {
            return Ok(stored);
        };
        if let Some(function) = self.function_at(owner, name) {
            return Ok(function);
        }
        let object = self.heap.new_object(Kind::Implied { owner }, name)?;
        if let Value::Unset = stored {
            self.heap.object_mut(object).items = self.host.unset_items(name, &mut self.heap)?;
        }
        *self.heap.declare(owner, name) = Value::Object(object);
        Ok(Value::Object(object))
    }

    /// The object whose members an entry has. A text stands for the global object of that name.
    #[inline(always)]
    pub(super) fn owner(&mut self, entry: Entry) -> Result<ObjectId, Halt> {
        match entry {
            Entry::Value(Value::Object(id)) => Ok(id),
            other => self.owner_of_other(other),
        }
    }

    fn owner_of_other(&mut self, entry: Entry) -> Result<ObjectId, Halt> {
        let value = self.implied(entry)?;
        let named = match value {
            Value::Text(text) => {
                self.heap.spend(12 + self.heap.bytes(text).len() / 4)?;
                let name = self.heap.symbols.find(self.heap.bytes(text));
                name.map(|name| self.stored(Place::Member(ObjectId::GLOBALS, name)))
            }
            _ => Some(value),
        };
        match named {
            Some(Value::Object(id)) => Ok(id),
            _ => self.heap.new_object(Kind::Boxed(value), Symbol::EMPTY),
        }
    }

    /// An entry as an array. A variable whose array `will_change` holds that array from now on.
    #[inline]
    pub(super) fn list(&mut self, entry: Entry, will_change: bool) -> Result<ObjectId, Halt> {
        if let Entry::Value(Value::Object(id)) = entry {
            return Ok(id);
        }
        let value = self.implied(entry)?;
        let list = self.heap.list(value)?;
        if will_change && let Some(place) = self.variable(entry) {
            self.write(place, Value::Object(list))?;
        }
        Ok(list)
    }

    pub(super) fn pop_list(&mut self, will_change: bool) -> Result<ObjectId, Halt> {
        let entry = self.task.pop()?;
        self.list(entry, will_change)
    }

    #[inline(always)]
    pub(super) fn pop_member(&mut self) -> Result<Place, Halt> {
        let name = match self.task.pop()? {
            Entry::Name(name) => name,
            computed => (self.value(computed)).and_then(|name| self.heap.symbol(name))?,
        };
        let owner = self.task.pop()?;
        self.member(owner, name)
    }

    #[inline(always)]
    fn member(&mut self, owner: Entry, name: Symbol) -> Result<Place, Halt> {
        let owner = self.owner(owner)?;
        // Once `temp.a` has been mentioned, a bare `a` means it too.
        if owner == self.task.frame.locals {
            self.heap.declare(owner, name);
        }
        Ok(Place::Member(owner, name))
    }

    pub(super) fn pop_element(&mut self, is_cell: bool, will_change: bool) -> Result<Place, Halt> {
        let index = scalar::index(self.pop_number()?);
        let list = match is_cell {
            true => Entry::Place(self.pop_element(false, will_change)?),
            false => self.task.pop()?,
        };
        let index = index.map_or(Place::NOWHERE, |at| (at as u32).min(Place::NOWHERE - 1));
        Ok(Place::Element(self.list(list, will_change)?, index))
    }

    /// Runs an instruction that may leave a reference.
    pub(super) fn pop_reference(&mut self, op: Op) -> Result<Entry, Halt> {
        let entry = self.task.pop()?;
        let bound = |machine: &Self| machine.variable(entry).map_or(entry, Entry::Place);
        Ok(match op {
            Op::BIND => bound(self),
            Op::TO_OBJECT => match self.implied(entry)? {
                object @ (Value::Object(_) | Value::Function(_)) => Entry::Value(object),
                // What a text or a number is to become depends on the instruction that takes it.
                _ => bound(self),
            },
            Op::OBJECT_NAME => {
                Entry::Name((self.value(entry)).and_then(|name| self.heap.symbol(name))?)
            }
            _ => {
                let path = self.value(entry)?;
                self.follow(path)?
            }
        })
    }

    /// The variable that a dotted path names.
    fn follow(&mut self, path: Value) -> Result<Entry, Halt> {
        let path = self.heap.text(path)?;
        let names = self.heap.split(path, |byte| byte == b'.', true)?;
        let mut entry = Entry::Marker;
        for index in 0..self.heap.object(names).items.len() {
            let name = self.heap.symbol(self.heap.object(names).items[index])?;
            entry = match index {
                0 => Entry::Name(name),
                _ => Entry::Place(self.member(entry, name)?),
            };
        }
        Ok(entry)
    }
}
