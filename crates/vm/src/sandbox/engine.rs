//! Answers the calls that leave a script.

use super::clock::{Clock, Event, Handler};
use super::log::{Callee, LineKind, Log, name_of};
use super::{Class, Failure, Plan, functions};
use crate::{Call, Halt, Heap, Host, Kind, ObjectId, Program, Symbol, TextId, UnitId, Value};
use bytewright_core::Diagnostics;
use bytewright_gs2::bytecode::Module;
use rustc_hash::FxHashMap;

/// No function of the sandbox has a longer name.
const LONGEST_NAME: usize = 24;
/// Looking for a class is slow work, and a script can make names up.
const STEPS_TO_FIND_A_CLASS: usize = 20_000;

pub(super) struct Engine<'a> {
    pub(super) clock: Clock,
    pub(super) log: Log,
    pub(super) returned: Option<String>,
    /// The reason for a [`Halt::Host`].
    pub(super) failure: Option<Failure>,
    traces: bool,
    random: fastrand::Rng,
    find_class: &'a mut dyn FnMut(&[u8]) -> Class,
    classes: FxHashMap<Symbol, Option<UnitId>>,
}

impl<'a> Engine<'a> {
    pub(super) fn new(plan: &Plan<'_>, find_class: &'a mut dyn FnMut(&[u8]) -> Class) -> Self {
        Self {
            clock: Clock::default(),
            log: Log::default(),
            returned: None,
            failure: None,
            traces: plan.traces,
            random: fastrand::Rng::with_seed(plan.seed),
            find_class,
            classes: FxHashMap::default(),
        }
    }

    pub(super) fn fail(&mut self, failure: Failure) -> Halt {
        self.failure = Some(failure);
        Halt::Host
    }

    /// Queues the top-level code and the `onCreated` of a unit that an object has been given.
    pub(super) fn create(&mut self, object: ObjectId, unit: UnitId, program: &Program) {
        let created = program.find(unit, Symbol::ON_CREATED);
        for function in [program.top_level(unit)].into_iter().chain(created) {
            (self.clock).soon(Event::start(object, Handler::Function(function), &[]));
        }
    }

    fn add_line(&mut self, kind: LineKind, text: &[u8]) -> Result<(), Halt> {
        match self.log.add(kind, self.clock.seconds(), text) {
            true => Ok(()),
            false => Err(self.fail(Failure::Output)),
        }
    }

    fn join(
        &mut self,
        object: ObjectId,
        name: Symbol,
        heap: &mut Heap,
        program: &mut Program,
    ) -> Result<(), Halt> {
        if !self.classes.contains_key(&name) {
            heap.spend(STEPS_TO_FIND_A_CLASS)?;
            let unit = self.load_class(name, heap, program)?;
            self.classes.insert(name, unit);
        }
        if let Some(unit) = self.joined(name).filter(|unit| !has(heap, object, *unit)) {
            heap.reserve(2 * Event::OVERHEAD)?;
            heap.realise(object, Kind::Plain);
            heap.object_mut(object).units.push(unit);
            self.create(object, unit, program);
        }
        Ok(())
    }

    fn joined(&self, name: Symbol) -> Option<UnitId> {
        *self.classes.get(&name)?
    }

    fn load_class(
        &mut self,
        name: Symbol,
        heap: &mut Heap,
        program: &mut Program,
    ) -> Result<Option<UnitId>, Halt> {
        let name = heap.symbols.spelling(name).to_vec();
        let bytecode = match (self.find_class)(&name) {
            Class::Found(bytecode) => bytecode,
            Class::Missing => return Ok(None),
            Class::Broken => return Err(self.fail(Failure::Class)),
        };
        let module = Module::read(&bytecode, &mut Diagnostics::default());
        let module = module.ok_or_else(|| self.fail(Failure::Class))?;
        heap.reserve(module.code.len() * size_of::<Value>())?;
        let unit = program.load(&module, heap)?;
        program.qualify(unit, &name, heap);
        Ok(Some(unit))
    }

    /// Notes a call that only the game could answer.
    fn pass_over(&mut self, call: Call<'_>, heap: &Heap) -> Result<(), Halt> {
        self.log.count(Callee::Function(call.name));
        if !self.traces {
            return Ok(());
        }
        let owner = call.receiver.map(|id| heap.show(Value::Object(id)) + ".");
        let mut text = owner.unwrap_or_default() + &name_of(call.name, heap) + "(";
        for (index, &argument) in call.arguments.iter().enumerate() {
            heap.spend(1)?;
            text.extend([if index > 0 { ", " } else { "" }, &heap.show(argument)]);
        }
        self.add_line(LineKind::Trace, (text + ")").as_bytes())
    }
}

impl Host for Engine<'_> {
    fn call(
        &mut self,
        call: Call<'_>,
        heap: &mut Heap,
        program: &mut Program,
    ) -> Result<Value, Halt> {
        heap.spend(8)?;
        let spelling = heap.symbols.spelling(call.name);
        let name = spelling[..spelling.len().min(LONGEST_NAME)].to_ascii_lowercase();
        let object = call.receiver.unwrap_or(call.caller);
        let argument = |index| call.arguments.get(index).copied().unwrap_or_default();
        let after = |count| call.arguments.get(count..).unwrap_or_default();
        match &name[..] {
            b"echo" if !call.is_method => {
                let text = heap.text(argument(0))?;
                self.add_line(LineKind::Echo, heap.bytes(text))?;
            }
            b"settimer" => {
                heap.reserve(Event::OVERHEAD)?;
                self.clock.set_timer(object, heap.number(argument(0)));
            }
            b"scheduleevent" => {
                heap.reserve(Event::OVERHEAD + size_of_val(call.arguments))?;
                let handler = Handler::Named(handler_of(argument(1), heap)?);
                let event = Event::start(object, handler, after(2));
                self.clock.wait(heap.number(argument(0)), event);
            }
            b"trigger" if !heap.object(object).units.is_empty() => {
                heap.reserve(Event::OVERHEAD + size_of_val(call.arguments))?;
                let handler = Handler::Named(handler_of(argument(0), heap)?);
                self.clock.soon(Event::start(object, handler, after(1)));
            }
            b"cancelevents" => {
                heap.spend(2 * self.clock.waiting())?;
                self.clock.cancel(object, handler_of(argument(0), heap)?);
            }
            b"join" => self.join(object, heap.symbol(argument(0))?, heap, program)?,
            b"leave" => {
                let unit = self.joined(heap.symbol(argument(0))?);
                (heap.object_mut(object).units).retain(|&own| Some(own) != unit);
            }
            b"isinclass" => {
                let unit = self.joined(heap.symbol(argument(0))?);
                return Ok(unit.is_some_and(|unit| has(heap, object, unit)).into());
            }
            b"hasfunction" => {
                let name = heap.symbol(argument(0))?;
                return Ok(program.method(heap, object, name).is_some().into());
            }
            _ => match functions::call(&name, call, heap)? {
                Some(result) => return Ok(result),
                None => self.pass_over(call, heap)?,
            },
        }
        Ok(Value::ZERO)
    }

    fn sleep(&mut self, _: f64, _: &Heap) -> bool {
        true
    }

    fn random(&mut self, a: f64, b: f64) -> f64 {
        // Compilers differ in which bound they push first.
        a.min(b) + self.random.f64() * (b - a).abs()
    }

    fn construct(&mut self, class: TextId, name: Symbol, heap: &mut Heap) -> Result<(), Halt> {
        // The one class whose objects are nothing but their members.
        if heap.bytes(class).eq_ignore_ascii_case(b"TStaticVar") {
            return Ok(());
        }
        let class = heap.symbol(Value::Text(class))?;
        self.log.count(Callee::Class(class));
        if !self.traces {
            return Ok(());
        }
        let name = match name {
            Symbol::UNKNOWN_OBJECT => String::new(),
            _ => name_of(name, heap),
        };
        let text = format!("new {}({name})", name_of(class, heap));
        self.add_line(LineKind::Trace, text.as_bytes())
    }

    fn unset(&mut self, name: Symbol, _: &mut Heap) -> Result<Value, Halt> {
        Ok(match name {
            Symbol::TIMEVAR2 => Value::Number(self.clock.seconds()),
            _ => Value::Unset,
        })
    }

    fn roots(&self, keep: &mut dyn FnMut(Value)) {
        self.clock.roots(keep);
    }

    fn size(&self) -> usize {
        self.clock.size()
    }
}

fn has(heap: &Heap, object: ObjectId, unit: UnitId) -> bool {
    heap.object(object).units.contains(&unit)
}

/// The event `Ring` is handled by `onRing`. Scripts also name it `onRing`.
fn handler_of(event: Value, heap: &mut Heap) -> Result<Symbol, Halt> {
    let text = heap.text(event)?;
    let handler = heap.build_text(heap.bytes(text).len() + 2, |heap, name| {
        name.extend_from_slice(b"on");
        name.extend_from_slice(heap.bytes(text));
    })?;
    let is_whole = matches!(heap.bytes(text), [b'o', b'n', b'A'..=b'Z', ..]);
    heap.symbol(Value::Text(if is_whole { text } else { handler }))
}
