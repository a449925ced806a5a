//! Looks up stack entries: what a name means, and what a call reaches.

use super::frame::Entry;
use super::heap::{self, Heap, ObjectId, Place, Value};
use super::{Fault, Halt, Machine};

impl Machine<'_> {
    pub(super) fn this(&self) -> ObjectId {
        self.frame.scopes.last().copied().unwrap_or(Heap::THIS)
    }

    /// The official compiler pushes some of these as names where ours has an opcode or a number,
    /// and the other way round.
    pub(super) fn predefined(&self, name: &str) -> Option<Value> {
        Some(Value::Object(match name {
            "this" => self.this(),
            "thiso" => Heap::THIS,
            "player" => Heap::PLAYER,
            "playero" => Heap::PLAYERO,
            "level" => Heap::LEVEL,
            "temp" => self.frame.locals,
            "params" => self.frame.arguments,
            "null" => return Some(Value::Null),
            _ => return None,
        }))
    }

    /// A bare name is a local, a member of a `with` object or a global: the first that exists.
    pub(super) fn locate(&self, name: &str) -> Place {
        if let Some(member @ ("x" | "y" | "z" | "dir" | "reading")) = name.strip_prefix("player") {
            return Place::Member(Heap::PLAYER, member.to_owned());
        }
        let owner = (self.frame.scopes.iter().chain([&self.frame.locals]).rev())
            .find(|&&owner| self.heap.get(owner).members.contains_key(name));
        Place::Member(*owner.unwrap_or(&Heap::GLOBALS), name.to_owned())
    }

    pub(super) fn place(&self, entry: Entry) -> Result<Place, Fault> {
        match entry {
            Entry::Value(_) => Err(Fault::NotAReference),
            Entry::Name(name) => Ok(self.locate(&name)),
            Entry::Place(place) => Ok(place),
        }
    }

    pub(super) fn value(&self, entry: Entry) -> Value {
        match entry {
            Entry::Value(value) => value,
            Entry::Name(name) => {
                (self.predefined(&name)).unwrap_or_else(|| self.heap.read(&self.locate(&name)))
            }
            Entry::Place(place) => self.heap.read(&place),
        }
    }

    pub(super) fn object(&mut self, entry: Entry) -> Result<Value, Halt> {
        match entry {
            Entry::Value(value) => Ok(self.heap.object(value)),
            Entry::Name(name) => match self.predefined(&name) {
                Some(value) => Ok(value),
                None => self.heap.object_at(&self.locate(&name)),
            },
            Entry::Place(place) => self.heap.object_at(&place),
        }
    }

    pub(super) fn member(&mut self, owner: Entry, name: Entry) -> Result<Entry, Halt> {
        let name = match name {
            Entry::Name(name) => name,
            computed => heap::key(&self.heap.text(&self.value(computed))),
        };
        let owner = Heap::owner(&self.object(owner)?);
        if let Some(&entry) = self.script.lambdas.get(&name) {
            if !self.lambdas_made.contains(&entry) {
                self.lambdas_made.push(entry);
            }
            return Ok(Entry::Value(Value::Lambda(entry)));
        }
        if owner == self.frame.locals {
            self.heap.declare(owner, &name);
        }
        Ok(Entry::Place(Place::Member(owner, name)))
    }

    /// The variable that a dotted path names.
    pub(super) fn follow(&mut self, path: &[u8]) -> Result<Entry, Halt> {
        let mut names = path
            .split(|&byte| byte == b'.')
            .map(heap::key)
            .map(Entry::Name);
        let first = names.next().expect("a split is never empty");
        names.try_fold(first, |owner, name| self.member(owner, name))
    }

    pub(super) fn call(&mut self, callee: Entry, arguments: Vec<Value>) -> Result<Value, Halt> {
        let (receiver, name) = match (self.value(callee.clone()), callee) {
            (Value::Lambda(entry), _) => return self.invoke(Some(entry), arguments),
            (_, Entry::Name(name) | Entry::Place(Place::Member(Heap::GLOBALS, name))) => {
                (None, name)
            }
            (_, Entry::Place(Place::Member(owner, name))) => (Some(owner), name),
            (value, _) => (None, heap::key(&self.heap.text(&value))),
        };
        let qualified = match receiver.or(self.frame.scopes.last().copied()) {
            Some(owner) => format!("{}.{name}", self.heap.get(owner).label),
            None => name.clone(),
        };
        let is_own = receiver.is_none_or(|owner| owner == Heap::THIS);
        let functions = &self.script.functions;
        if let Some(&entry) = functions.get(if is_own { &name } else { &qualified }) {
            return self.invoke(Some(entry), arguments);
        }
        // The official compiler has no opcode for this one.
        if let (None, "pow", [base, power]) = (receiver, name.as_str(), &arguments[..]) {
            return Ok(Value::Number(
                self.heap.number(base).powf(self.heap.number(power)),
            ));
        }
        Ok(self.record(&qualified, &arguments))
    }

    /// Notes a call that leaves the script, and invents its result.
    pub(super) fn record(&mut self, name: &str, arguments: &[Value]) -> Value {
        let shown: Vec<_> = arguments
            .iter()
            .map(|value| self.heap.show(value))
            .collect();
        self.trace.push(format!("{name}({})", shown.join(", ")));
        match self.heap.invent(self.trace.len()) {
            Value::Unset => Value::Number(0.0),
            invented => invented,
        }
    }
}
