//! A strict interpreter for GS2 bytecode, ours and the official compiler's.
//!
//! It stops at whatever a client could not survive or would silently get wrong; see [`Fault`]. It
//! does not insist on conversions, because clients are not known to. It knows nothing of the game:
//! a call to a function that the script lacks is only recorded.

mod built_ins;
mod execute;
mod frame;
mod heap;
mod names;

use std::collections::BTreeMap;

use bytewright_core::Diagnostics;
use bytewright_gs2::bytecode::Module;

use frame::Frame;
use heap::{Heap, Value};

/// What a run did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// Each call that left the script, as `name(1, "text", {2, 3})`. A receiver or the object of an
    /// enclosing `with` stands before the name.
    pub trace: Vec<String>,
    /// Each variable that was set, as `owner.name = value`, sorted.
    pub variables: Vec<String>,
    /// How it ended.
    pub ending: Ending,
    /// The most entries that one function had on its stack.
    pub stack_peak: usize,
    /// How much work it took; an instruction is one step or more.
    pub steps: usize,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It returned this value.
    Returned(String),
    /// It used up its steps, or built something too large.
    Unfinished,
    /// The instruction with this index cannot run.
    Faulted(Fault, usize),
}

/// Why an instruction cannot run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It takes more than the stack holds.
    Underflow,
    /// It takes a list marker as a value.
    MarkerAsValue,
    /// It stores to something that is not a reference.
    NotAReference,
    /// It leaves a `with` scope that was not entered, returns from inside one, or piles them up.
    UnbalancedWith,
    /// It is a for-each step, and the loop's counter is not on top.
    CounterBuried,
    /// It lies past the end of the code, and a function has not returned.
    RanOffEnd,
    /// Its opcode is undefined, its operand is unusable, or it loads an empty slot.
    Malformed,
}

/// Runs the top-level code of `bytecode` for at most `steps`. Unset variables and unknown
/// functions give 0.
///
/// # Panics
///
/// If `bytecode` is not readable.
pub fn run(bytecode: &[u8], steps: usize) -> Run {
    let script = Script::read(bytecode).expect("the bytecode is readable");
    script.run(None, 0, steps)
}

/// Bytecode that is ready to run.
pub(crate) struct Script<'a> {
    module: Module<'a>,
    /// Entries by name, in lower case and without `public.`.
    functions: BTreeMap<String, usize>,
    lambdas: BTreeMap<String, usize>,
}

impl<'a> Script<'a> {
    pub(crate) fn read(bytecode: &'a [u8]) -> Option<Self> {
        let mut diagnostics = Diagnostics::default();
        let module = Module::read(bytecode, &mut diagnostics)?;
        let (mut functions, mut lambdas) = (BTreeMap::new(), BTreeMap::new());
        for function in &module.functions {
            // The reference lists `universe.f` as `f,universe.f`.
            let names = heap::key(function.name);
            let name = names.rsplit(',').next().unwrap_or_default();
            let name = name.strip_prefix("public.").unwrap_or(name);
            let table = match name.starts_with("function_") {
                true => &mut lambdas,
                false => &mut functions,
            };
            let entry = table.entry(name.to_owned()).or_insert(usize::MAX);
            *entry = (function.entry as usize).min(*entry);
        }
        (diagnostics.errors() == 0).then_some(Self {
            module,
            functions,
            lambdas,
        })
    }

    pub(crate) fn function_names(&self) -> impl Iterator<Item = &str> {
        self.functions.keys().map(String::as_str)
    }

    /// Runs a function, or the top-level code, on a fresh machine. In any `world` but 0, whatever
    /// the script does not set has an invented value, and its lambdas are called afterwards.
    pub(crate) fn run(&self, function: Option<&str>, world: u64, steps: usize) -> Run {
        let mut machine = Machine {
            script: self,
            heap: Heap::new(world),
            frame: Frame::default(),
            trace: Vec::new(),
            lambdas_made: Vec::new(),
            steps_left: steps,
            stack_peak: 0,
        };
        let mut result = machine.start(function.map(|name| self.functions[name]));
        let mut called = 0;
        while world != 0
            && let Ok(value) = &result
            && let Some(&lambda) = machine.lambdas_made.get(called)
        {
            machine
                .trace
                .push(format!("return {}", machine.heap.show(value)));
            result = machine.start(Some(lambda));
            called += 1;
        }
        Run {
            ending: match result {
                Ok(value) => Ending::Returned(machine.heap.show(&value)),
                Err(Halt::Exhausted) => Ending::Unfinished,
                Err(Halt::Fault(fault)) => Ending::Faulted(fault, machine.frame.current),
            },
            variables: machine.heap.variables(),
            trace: machine.trace,
            stack_peak: machine.stack_peak,
            steps: steps - machine.steps_left,
        }
    }
}

struct Machine<'a> {
    script: &'a Script<'a>,
    heap: Heap,
    frame: Frame,
    trace: Vec<String>,
    /// The entries of the lambdas evaluated so far, each once.
    lambdas_made: Vec<usize>,
    steps_left: usize,
    stack_peak: usize,
}

/// Why the machine stops early.
enum Halt {
    Exhausted,
    Fault(Fault),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Machine<'_> {
    fn start(&mut self, entry: Option<usize>) -> Result<Value, Halt> {
        let arguments = ["first", "second", "third", "fourth"].map(|name| self.heap.invent(name));
        self.invoke(entry, arguments.into())
    }
}
