//! Values, the objects that hold them, and conversions between their kinds.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::Halt;
use crate::scalar;

/// The longest text and the longest array.
pub(super) const LARGEST: usize = 1 << 12;

#[derive(Clone, Debug, Default)]
pub(super) enum Value {
    #[default]
    Unset,
    Null,
    Number(f64),
    Text(Rc<[u8]>),
    Object(ObjectId),
    Lambda(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ObjectId(usize);

/// Where a value is kept.
#[derive(Clone, Debug)]
pub(super) enum Place {
    Member(ObjectId, String),
    Element(ObjectId, i32),
}

#[derive(Default)]
pub(super) struct Object {
    /// What it is shown as. An array has none.
    pub(super) label: String,
    pub(super) members: BTreeMap<String, Value>,
    pub(super) items: Vec<Value>,
    /// Made only because an unset variable or a text was used as an object.
    is_implied: bool,
    has_changed_items: bool,
}

pub(super) struct Heap {
    objects: Vec<Object>,
    /// The objects that texts stand for.
    named: BTreeMap<Rc<[u8]>, ObjectId>,
    world: u64,
}

/// Names ignore letter case.
pub(super) fn key(name: &[u8]) -> String {
    name.to_ascii_lowercase().escape_ascii().to_string()
}

impl Heap {
    pub(super) const GLOBALS: ObjectId = ObjectId(0);
    pub(super) const THIS: ObjectId = ObjectId(1);
    pub(super) const PLAYER: ObjectId = ObjectId(2);
    pub(super) const PLAYERO: ObjectId = ObjectId(3);
    pub(super) const LEVEL: ObjectId = ObjectId(4);
    /// Stands in as the owner when something that is no object is given members.
    const NOTHING: ObjectId = ObjectId(5);

    pub(super) fn new(world: u64) -> Self {
        let mut heap = Self {
            objects: Vec::new(),
            named: BTreeMap::new(),
            world,
        };
        for label in ["global", "this", "player", "playero", "level", "null"] {
            heap.make(label, Vec::new());
        }
        heap
    }

    pub(super) fn make(&mut self, label: &str, items: Vec<Value>) -> ObjectId {
        self.objects.push(Object {
            label: label.to_owned(),
            items,
            ..Object::default()
        });
        ObjectId(self.objects.len() - 1)
    }

    pub(super) fn array(&mut self, items: impl IntoIterator<Item = Value>) -> Value {
        Value::Object(self.make("", items.into_iter().collect()))
    }

    pub(super) fn get(&self, id: ObjectId) -> &Object {
        &self.objects[id.0]
    }

    pub(super) fn items_mut(&mut self, id: ObjectId) -> &mut Vec<Value> {
        let object = &mut self.objects[id.0];
        object.has_changed_items = true;
        &mut object.items
    }

    pub(super) fn declare(&mut self, owner: ObjectId, name: &str) {
        self.objects[owner.0]
            .members
            .entry(name.to_owned())
            .or_default();
    }

    /// A value for something that the script has not set. It depends only on `name` and the world.
    pub(super) fn invent(&self, name: impl Hash) -> Value {
        if self.world == 0 {
            return Value::Unset;
        }
        let mut hasher = DefaultHasher::new();
        (self.world, name).hash(&mut hasher);
        match hasher.finish() % 10 {
            0 => Value::Text(b"2 green,bottles"[..].into()),
            1..4 => Value::Number(0.0),
            roll => Value::Number([1.0, 1.0, 2.0, 3.0, 7.5, -1.0][roll as usize - 4]),
        }
    }

    fn stored(&self, place: &Place) -> Value {
        let found = match place {
            Place::Member(owner, name) => self.get(*owner).members.get(name),
            Place::Element(owner, index) => self.get(*owner).items.get(*index as usize),
        };
        found.cloned().unwrap_or_default()
    }

    pub(super) fn read(&self, place: &Place) -> Value {
        match (self.stored(place), place) {
            (Value::Unset, Place::Member(_, name)) => self.invent(name),
            (value, _) => value,
        }
    }

    pub(super) fn write(&mut self, place: &Place, value: Value) -> Result<(), Halt> {
        match *place {
            Place::Member(owner, ref name) => {
                self.objects[owner.0].members.insert(name.clone(), value);
            }
            Place::Element(owner, index) => match usize::try_from(index) {
                Ok(index @ ..LARGEST) => {
                    let items = self.items_mut(owner);
                    items.resize(items.len().max(index + 1), Value::Unset);
                    items[index] = value;
                }
                Ok(_) => return Err(Halt::Exhausted),
                Err(_) => {}
            },
        }
        Ok(())
    }

    /// The object at `place`. As in a client, an unset variable becomes one.
    pub(super) fn object_at(&mut self, place: &Place) -> Result<Value, Halt> {
        match self.stored(place) {
            Value::Unset => {
                let label = match place {
                    Place::Member(_, name) => name.clone(),
                    Place::Element(_, index) => format!("item{index}"),
                };
                let count = if self.world == 0 { 0 } else { 3 };
                let items = (0..count)
                    .map(|index| self.invent((&label, index)))
                    .collect();
                let object = Value::Object(self.imply(&label, items));
                self.write(place, object.clone())?;
                Ok(object)
            }
            value => Ok(self.object(value)),
        }
    }

    fn imply(&mut self, label: &str, items: Vec<Value>) -> ObjectId {
        let id = self.make(label, items);
        self.objects[id.0].is_implied = true;
        id
    }

    pub(super) fn object(&mut self, value: Value) -> Value {
        let text = match value {
            Value::Object(_) | Value::Lambda(_) | Value::Null => return value,
            Value::Text(text) => text,
            Value::Unset | Value::Number(_) => self.text(&value).into(),
        };
        if let global @ Value::Object(_) = self.stored(&Place::Member(Self::GLOBALS, key(&text))) {
            return global;
        }
        if !self.named.contains_key(&text) {
            let parts = text
                .split(|&byte| byte == b',')
                .filter(|part| !part.is_empty());
            let id = self.imply(
                &key(&text),
                parts.map(|part| Value::Text(part.into())).collect(),
            );
            self.named.insert(text.clone(), id);
        }
        Value::Object(self.named[&text])
    }

    pub(super) fn owner(object: &Value) -> ObjectId {
        match object {
            Value::Object(id) => *id,
            _ => Self::NOTHING,
        }
    }

    pub(super) fn number(&self, value: &Value) -> f64 {
        match value {
            Value::Unset | Value::Null => 0.0,
            Value::Number(number) => *number,
            Value::Text(text) => scalar::leading_number(text).unwrap_or(0.0),
            Value::Object(id) => scalar::truth(!self.is_list(*id)),
            Value::Lambda(_) => 1.0,
        }
    }

    fn is_list(&self, id: ObjectId) -> bool {
        self.get(id).is_implied || self.get(id).label.is_empty()
    }

    pub(super) fn text(&self, value: &Value) -> Vec<u8> {
        let mut text = Vec::new();
        self.render(value, false, 0, &mut text);
        text
    }

    /// The value as a trace has it.
    pub(super) fn show(&self, value: &Value) -> String {
        let mut text = Vec::new();
        self.render(value, true, 0, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }

    /// An array may hold itself, so depth and length are bounded.
    fn render(&self, value: &Value, as_source: bool, depth: usize, text: &mut Vec<u8>) {
        match value {
            _ if depth > 6 || text.len() > LARGEST => {}
            Value::Unset | Value::Null if !as_source => {}
            Value::Unset => text.push(b'0'),
            Value::Null => text.extend(b"null"),
            Value::Number(number) => text.extend(scalar::text_of(*number).bytes()),
            Value::Text(bytes) if as_source => {
                text.extend(format!("\"{}\"", bytes.escape_ascii()).bytes())
            }
            Value::Text(bytes) => text.extend(bytes.iter()),
            Value::Lambda(_) => text.extend(b"function"),
            Value::Object(id) if !self.is_list(*id) => text.extend(self.get(*id).label.bytes()),
            Value::Object(id) => {
                let object = self.get(*id);
                if as_source {
                    text.extend(object.label.bytes().chain([b'{']));
                }
                for (index, item) in object.items.iter().enumerate() {
                    if text.len() > LARGEST {
                        break;
                    }
                    if index > 0 {
                        text.extend(if as_source { ", " } else { "," }.bytes());
                    }
                    self.render(item, as_source, depth + 1, text);
                }
                text.extend(as_source.then_some(b'}'));
            }
        }
    }

    pub(super) fn equal(&self, a: &Value, b: &Value) -> bool {
        match (a, b) {
            (Value::Number(_), _) | (_, Value::Number(_)) => {
                scalar::compare(self.number(a), self.number(b)).is_eq()
            }
            _ => self.text(a) == self.text(b),
        }
    }

    pub(super) fn variables(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for object in &self.objects {
            for (name, value) in &object.members {
                let was_set = match value {
                    Value::Unset => false,
                    Value::Object(id) => !self.get(*id).is_implied || self.get(*id).label != *name,
                    _ => true,
                };
                if was_set {
                    lines.push(format!("{}.{name} = {}", object.label, self.show(value)));
                }
            }
            if object.has_changed_items && !object.label.is_empty() {
                let items: Vec<_> = object.items.iter().map(|item| self.show(item)).collect();
                lines.push(format!("{}[] = {}", object.label, items.join(", ")));
            }
        }
        lines.sort();
        lines
    }
}
