//! The host of `bytewright run`: output, classes and a simulated clock, but no game.

mod clock;
mod engine;
mod functions;
mod log;

pub use log::{Line, LineKind, MOST_OUTPUT};

use crate::{Halt, Limits, Machine, ObjectId, Pause, Symbol, UnitId, Value, scalar};
use bytewright_gs2::bytecode::Module;
use clock::{Event, Handler};
use engine::Engine;

/// What to run, and for how long.
pub struct Plan<'a> {
    /// A function to call after `onCreated`.
    pub call: Option<&'a [u8]>,
    /// Its arguments. One that is a number's usual text is passed as that number.
    pub arguments: &'a [Vec<u8>],
    /// How far the clock runs.
    pub seconds: f64,
    /// The seed of `random`.
    pub seed: u64,
    /// Whether to log the calls of the game's functions.
    pub traces: bool,
    /// What the run may use.
    pub limits: Limits,
}

/// The answer to a `join`.
pub enum Class {
    /// Its bytecode. It becomes the next unit; the script is unit 0.
    Found(Vec<u8>),
    /// There is none of that name, and the run goes on without it.
    Missing,
    /// It cannot be used, and the run ends.
    Broken,
}

/// What a run did.
pub struct Outcome {
    /// What was echoed or traced, in order.
    pub lines: Vec<Line>,
    /// The game's functions that were called, and how often, in the order of their first calls.
    pub engine_calls: Vec<(String, u64)>,
    /// What the planned call returned, as source.
    pub returned: Option<String>,
    /// The time on the clock.
    pub seconds: f64,
    /// The timers, events and sleeping functions that were not yet due.
    pub waiting: usize,
    /// The work that it took.
    pub steps: u64,
    /// Why it ended early.
    pub failure: Option<Failure>,
    /// The calls that were then under way, innermost first.
    pub call_stack: Vec<Caller>,
}

/// Why a run ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The machine halted.
    Halt(Halt),
    /// The script wrote more than [`MOST_OUTPUT`].
    Output,
    /// It joined a broken class.
    Class,
    /// It lacks the function that was to be called.
    NoSuchFunction,
}

/// A call that was under way.
pub struct Caller {
    /// The script or class.
    pub unit: UnitId,
    /// The function's name, unless it is top-level code.
    pub function: Option<String>,
    /// The index of the instruction in its unit.
    pub instruction: usize,
}

/// Runs a script's top-level code, `onCreated`, the planned call, and then the clock.
pub fn run(
    script: &Module<'_>,
    plan: &Plan<'_>,
    classes: &mut dyn FnMut(&[u8]) -> Class,
) -> Outcome {
    let mut machine = Machine::new(Engine::new(plan, classes), plan.limits);
    let failure = machine.follow_plan(script, plan).err().map(|halt| {
        let of_host = machine.host.failure.filter(|_| halt == Halt::Host);
        of_host.unwrap_or(Failure::Halt(halt))
    });
    let sites = machine.call_stack();
    let call_stack = sites
        .filter(|_| !matches!(failure, None | Some(Failure::NoSuchFunction)))
        .map(|site| Caller {
            unit: site.unit,
            function: site.function.map(|name| log::name_of(name, &machine.heap)),
            instruction: site.instruction,
        })
        .collect();
    let Machine { host, heap, .. } = machine;
    Outcome {
        engine_calls: host.log.engine_calls(&heap),
        lines: host.log.lines,
        returned: host.returned,
        seconds: host.clock.seconds(),
        waiting: host.clock.waiting(),
        steps: plan.limits.steps.min(i64::MAX as u64) - heap.steps_left(),
        failure,
        call_stack,
    }
}

impl Machine<Engine<'_>> {
    fn follow_plan(&mut self, script: &Module<'_>, plan: &Plan<'_>) -> Result<(), Halt> {
        let unit = self.load(script)?;
        self.host.create(ObjectId::THIS, unit, &self.program);
        self.run_clock(0.0)?;
        if let Some(name) = plan.call {
            let function = (self.heap.symbols.find(name))
                .and_then(|name| self.program.method(&self.heap, ObjectId::THIS, name))
                .ok_or_else(|| self.host.fail(Failure::NoSuchFunction))?;
            let arguments = plan.arguments.iter().map(|text| self.argument(text));
            let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
            let pause = self.start(function, ObjectId::THIS, &arguments)?;
            self.settle(pause, true);
        }
        self.run_clock(plan.seconds)
    }

    fn argument(&mut self, text: &[u8]) -> Result<Value, Halt> {
        let number = Value::Number(scalar::read(text));
        let usual = self.heap.text(number)?;
        match self.heap.bytes(usual) == text {
            true => Ok(number),
            false => self.heap.new_text(text),
        }
    }

    fn run_clock(&mut self, until: f64) -> Result<(), Halt> {
        while let Some(event) = self.host.clock.next(until) {
            match event {
                Event::Wake { task, is_planned } => {
                    let pause = self.resume(*task)?;
                    self.settle(pause, is_planned);
                }
                Event::Start {
                    object,
                    handler,
                    arguments,
                } => self.fire(object, handler, arguments)?,
            }
        }
        Ok(())
    }

    fn fire(
        &mut self,
        this: ObjectId,
        handler: Handler,
        arguments: Vec<Value>,
    ) -> Result<(), Halt> {
        let functions = match handler {
            Handler::Function(function) => vec![function],
            Handler::Named(name) => {
                let object = self.heap.object(this);
                self.heap.spend(object.units.len())?;
                let own = object.units.iter().map(|&it| self.program.find(it, name));
                let declared = self.program.declared_for(object.label, name);
                own.chain([declared]).flatten().collect()
            }
        };
        // Each running function holds the arguments, so they outlive any collection.
        for function in functions {
            let pause = self.start(function, this, &arguments)?;
            self.settle(pause, false);
        }
        Ok(())
    }

    fn settle(&mut self, pause: Pause, is_planned: bool) {
        match pause {
            Pause::Returned(value) if is_planned => {
                self.host.returned = Some(self.heap.show(value))
            }
            Pause::Returned(_) => {}
            Pause::Asleep(seconds, task) => {
                (self.host.clock).wait(seconds, Event::Wake { task, is_planned });
            }
        }
        // `timeout = 1` is the older way to write `setTimer(1)`.
        for owner in [ObjectId::GLOBALS, ObjectId::THIS] {
            if let Some(Value::Number(seconds)) = self.heap.object(owner).member(Symbol::TIMEOUT) {
                self.heap.set_member(owner, Symbol::TIMEOUT, Value::Unset);
                self.host.clock.set_timer(ObjectId::THIS, seconds);
            }
        }
    }
}
