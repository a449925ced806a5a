//! Runs GS2 bytecode on the machine of `bytewright run`, with a host that only records.

mod recorder;

pub use bytewright_vm::Fault;

use std::collections::BTreeSet;

use bytewright_core::Diagnostics;
use bytewright_gs2::bytecode::Module;
use bytewright_vm::{Halt, Heap, Kind, Limits, Machine, ObjectId, Pause, Value};

use recorder::Recorder;

const DEEPEST_CALL: usize = 40;
const MEMORY: usize = 16 << 20;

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
    /// The functions that have a name, in lower case and without `public.`.
    functions: BTreeSet<String>,
}

impl<'a> Script<'a> {
    pub(crate) fn read(bytecode: &'a [u8]) -> Option<Self> {
        let mut diagnostics = Diagnostics::default();
        let module = Module::read(bytecode, &mut diagnostics)?;
        let functions = (module.functions.iter())
            .map(|function| key(own_name(function.name)))
            .filter(|name| !name.starts_with("function_"))
            .collect();
        (diagnostics.errors() == 0).then_some(Self { module, functions })
    }

    pub(crate) fn function_names(&self) -> impl Iterator<Item = &str> {
        self.functions.iter().map(String::as_str)
    }

    /// Runs a function, or the top-level code, on a fresh machine. In any `world` but 0, whatever
    /// the script does not set has an invented value, and its lambdas are called afterwards.
    pub(crate) fn run(&self, function: Option<&str>, world: u64, steps: usize) -> Run {
        let limits = Limits {
            steps: u64::MAX,
            depth: DEEPEST_CALL,
            memory: MEMORY,
        };
        let mut machine = Machine::new(Recorder::new(world), limits);
        let result = self.play(&mut machine, function, steps);
        let steps = steps - (machine.heap.steps_left() as usize).min(steps);
        Run {
            ending: match result {
                Ok(value) => Ending::Returned(machine.heap.show(value)),
                Err(Halt::Fault(fault)) => {
                    let site = machine.call_stack().next();
                    Ending::Faulted(fault, site.map_or(0, |site| site.instruction))
                }
                Err(Halt::Limit(_) | Halt::Host) => Ending::Unfinished,
            },
            variables: variables(&machine.heap),
            stack_peak: machine.stack_peak(),
            trace: machine.host.trace,
            steps,
        }
    }

    fn play(
        &self,
        machine: &mut Machine<Recorder>,
        function: Option<&str>,
        steps: usize,
    ) -> Result<Value, Halt> {
        let unit = machine.load(&self.module)?;
        // Loading is not the script's work.
        machine.heap.allow_steps(steps as u64);
        let mut names = self.module.functions.iter().map(|it| own_name(it.name));
        let mut next = (function.and_then(|wanted| names.find(|name| key(name) == wanted)))
            .and_then(|name| machine.program.find(unit, machine.heap.symbols.find(name)?))
            .unwrap_or(machine.program.top_level(unit));
        for called in 0.. {
            let arguments = machine.host.arguments(&mut machine.heap)?;
            let Pause::Returned(value) = machine.start(next, ObjectId::THIS, &arguments)? else {
                unreachable!("the recorder suspends nothing");
            };
            match machine.host.lambdas.get(called) {
                Some(&lambda) => next = lambda,
                None => return Ok(value),
            }
            let returned = format!("return {}", machine.heap.show(value));
            machine.host.trace.push(returned);
        }
        unreachable!("a script has only so many lambdas")
    }
}

/// The reference lists `universe.f` as `f,universe.f`.
fn own_name(listed: &[u8]) -> &[u8] {
    let name = listed.splitn(2, |&byte| byte == b',').last();
    let name = name.unwrap_or_default();
    name.strip_prefix(b"public.").unwrap_or(name)
}

fn key(name: &[u8]) -> String {
    name.to_ascii_lowercase().escape_ascii().to_string()
}

fn variables(heap: &Heap) -> Vec<String> {
    let mut lines = Vec::new();
    for object in heap.objects() {
        let owner = match object.kind {
            Kind::Boxed(value) => heap.show(value),
            _ => heap.symbols.key(object.label),
        };
        for &(name, value) in object.members() {
            let name = heap.symbols.key(name);
            let was_set = match value {
                Value::Unset => false,
                Value::Object(id) => !matches!(heap.object(id).kind, Kind::Implied { .. }),
                _ => true,
            };
            if was_set {
                lines.push(format!("{owner}.{name} = {}", heap.show(value)));
            }
        }
        if matches!(object.kind, Kind::Plain) && !object.items.is_empty() {
            let items: Vec<_> = object.items.iter().map(|&item| heap.show(item)).collect();
            lines.push(format!("{owner}[] = {}", items.join(", ")));
        }
    }
    lines.sort();
    lines
}
