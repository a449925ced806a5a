//! A host that notes each call, and invents whatever a script expects of the game.

use std::hash::{DefaultHasher, Hash, Hasher};

use bytewright_vm::{Call, FunctionId, Halt, Heap, Host, Kind, Program, Symbol, TextId, Value};

pub(super) struct Recorder {
    pub(super) trace: Vec<String>,
    /// The lambdas evaluated so far in an invented world, each once.
    pub(super) lambdas: Vec<FunctionId>,
    /// In world 0 nothing is invented.
    world: u64,
}

impl Recorder {
    pub(super) fn new(world: u64) -> Self {
        Self {
            trace: Vec::new(),
            lambdas: Vec::new(),
            world,
        }
    }

    pub(super) fn arguments(&self, heap: &mut Heap) -> Result<Vec<Value>, Halt> {
        let names = ["first", "second", "third", "fourth"];
        names.iter().map(|name| self.invent(name, heap)).collect()
    }

    /// A value for something that the script has not set. It depends only on `name` and the world.
    fn invent(&self, name: impl Hash, heap: &mut Heap) -> Result<Value, Halt> {
        if self.world == 0 {
            return Ok(Value::Unset);
        }
        let mut hasher = DefaultHasher::new();
        (self.world, name).hash(&mut hasher);
        Ok(match hasher.finish() % 10 {
            0 => heap.new_text(b"2 green,bottles")?,
            1..4 => Value::Number(0.0),
            roll => Value::Number([1.0, 1.0, 2.0, 3.0, 7.5, -1.0][roll as usize - 4]),
        })
    }
}

impl Host for Recorder {
    /// The official compiler rounds the constants that it folds.
    const DECIMALS: usize = 6;

    fn call(&mut self, call: Call<'_>, heap: &mut Heap, _: &mut Program) -> Result<Value, Halt> {
        let owner = call.receiver.map(|id| match heap.object(id).kind {
            Kind::Boxed(value) => heap.show(value) + ".",
            _ => heap.symbols.key(heap.object(id).label) + ".",
        });
        let (owner, name) = (owner.unwrap_or_default(), heap.symbols.key(call.name));
        let shown: Vec<_> = call.arguments.iter().map(|&it| heap.show(it)).collect();
        (self.trace).push(format!("{owner}{name}({})", shown.join(", ")));
        Ok(match self.invent(self.trace.len(), heap)? {
            Value::Unset => Value::Number(0.0),
            invented => invented,
        })
    }

    fn sleep(&mut self, seconds: f64, heap: &Heap) -> bool {
        (self.trace).push(format!("sleep({})", heap.show(Value::Number(seconds))));
        false
    }

    /// Runs must repeat, and compilers differ in which bound they push first.
    fn random(&mut self, a: f64, b: f64) -> f64 {
        a.midpoint(b)
    }

    fn construct(&mut self, class: TextId, name: Symbol, heap: &mut Heap) -> Result<(), Halt> {
        let class = heap.bytes(class).escape_ascii();
        (self.trace).push(format!("new {class}({})", heap.symbols.key(name)));
        Ok(())
    }

    fn unset(&mut self, name: Symbol, heap: &mut Heap) -> Result<Value, Halt> {
        self.invent(heap.symbols.key(name), heap)
    }

    fn unset_items(&mut self, name: Symbol, heap: &mut Heap) -> Result<Vec<Value>, Halt> {
        let (name, count) = (heap.symbols.key(name), if self.world == 0 { 0 } else { 3 });
        let items = (0..count).map(|index| self.invent((&name, index), heap));
        items.collect()
    }

    fn has_objects(&self) -> bool {
        true
    }

    fn translate(&mut self, text: Value, heap: &mut Heap) -> Result<Value, Halt> {
        let text = heap.text(text)?;
        heap.new_text(&[b"translated ", heap.bytes(text)].concat())
    }

    fn lambda(&mut self, function: FunctionId) {
        if self.world != 0 && !self.lambdas.contains(&function) {
            self.lambdas.push(function);
        }
    }
}
