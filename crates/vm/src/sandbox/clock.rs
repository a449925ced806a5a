//! Simulated time, and what waits for it.

use crate::{FunctionId, ObjectId, Symbol, Task, Value};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Time is counted in whole ticks, so that twenty waits of 0.05 make exactly a second.
const TICKS_IN_A_SECOND: f64 = 1e6;
/// A wait of no time takes one frame of the game, so that a loop around it lets the clock run.
const FRAME: f64 = 0.05;

pub(super) enum Event {
    Start {
        object: ObjectId,
        handler: Handler,
        arguments: Vec<Value>,
    },
    Wake {
        task: Box<Task>,
        /// Whether it is the call whose result is wanted.
        is_planned: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Handler {
    Function(FunctionId),
    /// The function of this name in the object's script, and in each of its classes.
    Named(Symbol),
}

/// The tick at which an event is due, and its turn among those of that tick.
type Turn = (u64, u64);

#[derive(Default)]
pub(super) struct Clock {
    now: u64,
    turns: u64,
    events: BTreeMap<Turn, Event>,
    timers: FxHashMap<ObjectId, Turn>,
}

impl Event {
    /// What it takes in the queue, besides its arguments or its task.
    pub(super) const OVERHEAD: usize = 256;

    pub(super) fn start(object: ObjectId, handler: Handler, arguments: &[Value]) -> Self {
        Self::Start {
            object,
            handler,
            arguments: arguments.into(),
        }
    }
}

impl Clock {
    pub(super) fn seconds(&self) -> f64 {
        self.now as f64 / TICKS_IN_A_SECOND
    }

    pub(super) fn waiting(&self) -> usize {
        self.events.len()
    }

    /// Queues an event behind those that are already due.
    pub(super) fn soon(&mut self, event: Event) {
        self.add(self.now, event);
    }

    pub(super) fn wait(&mut self, seconds: f64, event: Event) -> Turn {
        let delay = Some(ticks(seconds)).filter(|&delay| delay > 0);
        self.add(
            self.now.saturating_add(delay.unwrap_or(ticks(FRAME))),
            event,
        )
    }

    fn add(&mut self, tick: u64, event: Event) -> Turn {
        self.turns += 1;
        self.events.insert((tick, self.turns), event);
        (tick, self.turns)
    }

    /// An object has one timer. Setting it to 0 stops it.
    pub(super) fn set_timer(&mut self, object: ObjectId, seconds: f64) {
        if let Some(turn) = self.timers.remove(&object) {
            self.events.remove(&turn);
        }
        if seconds > 0.0 {
            let event = Event::start(object, Handler::Named(Symbol::ON_TIMEOUT), &[]);
            let turn = self.wait(seconds, event);
            self.timers.insert(object, turn);
        }
    }

    pub(super) fn cancel(&mut self, owner: ObjectId, name: Symbol) {
        self.events.retain(|_, event| {
            !matches!(*event, Event::Start { object, handler, .. }
                if (object, handler) == (owner, Handler::Named(name)))
        });
    }

    /// Moves on to the next event, unless that is due after `until` seconds.
    pub(super) fn next(&mut self, until: f64) -> Option<Event> {
        let first = self.events.first_entry()?;
        if first.key().0 > ticks(until) {
            self.now = ticks(until);
            return None;
        }
        self.now = first.key().0;
        Some(first.remove())
    }

    pub(super) fn roots(&self, keep: &mut dyn FnMut(Value)) {
        for event in self.events.values() {
            match event {
                Event::Wake { task, .. } => task.roots(keep),
                Event::Start {
                    object, arguments, ..
                } => {
                    keep(Value::Object(*object));
                    arguments.iter().for_each(|&value| keep(value));
                }
            }
        }
    }

    pub(super) fn size(&self) -> usize {
        let sizes = self.events.values().map(|event| match event {
            Event::Wake { task, .. } => task.size(),
            Event::Start { arguments, .. } => size_of_val(&**arguments),
        });
        sizes.map(|size| Event::OVERHEAD + size).sum()
    }
}

fn ticks(seconds: f64) -> u64 {
    (seconds * TICKS_IN_A_SECOND).round() as u64
}
