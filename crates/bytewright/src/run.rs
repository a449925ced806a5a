//! Runs a GS2 script without a server.

mod failure;
mod unit;

use crate::{CompileOptions, Input, Kind, Place, Report, codes};
use bytewright_core::{Diagnostic, Diagnostics, escape, text};
use bytewright_gs2::bytecode::Module;
use bytewright_vm::Limits;
use bytewright_vm::sandbox::{self, Class, Plan};
use unit::Unit;

/// An endless loop uses these up in a second or two.
const STEPS: u64 = 250_000_000;
const DEPTH: usize = 10_000;
/// With garbage and spare room, the process may take up to about four times as much.
const MEMORY: usize = 256 << 20;

/// How to run. Start from the default and set fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RunOptions {
    /// How to compile the script and its classes, where they are source.
    pub compile: CompileOptions,
    /// In a level with several scripts, the NPC to run, counted from 1.
    pub npc: Option<u32>,
    /// A function to call after `onCreated`.
    pub call: Option<String>,
    /// Its arguments. One that is a number's usual text, such as `-2.5`, is passed as that number.
    pub arguments: Vec<Vec<u8>>,
    /// How long the simulated clock then runs, for timers, events and `sleep`.
    pub seconds: f64,
    /// The seed of `random`.
    pub seed: u64,
    /// Whether [`Run::lines`] also has each call of the game's functions.
    pub trace: bool,
    /// The limit on steps. An instruction is one, and more if it handles much data.
    pub steps: u64,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            compile: CompileOptions::default(),
            npc: None,
            call: None,
            arguments: Vec::new(),
            seconds: 0.0,
            seed: 0,
            trace: false,
            steps: STEPS,
        }
    }
}

/// What a script did, up to its end or its fault.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// What it echoed, and any trace, in order.
    pub lines: Vec<Line>,
    /// The game's functions that it called, in the order of their first calls. Each gave 0.
    pub engine_calls: Vec<EngineCall>,
    /// What [`RunOptions::call`] returned, written as source and cut short if it is long.
    pub returned: Option<String>,
    /// The time on the simulated clock.
    pub seconds: f64,
    /// The number of timers, events and sleeping functions that were not yet due.
    pub waiting: usize,
    /// The steps that it took.
    pub steps: u64,
    /// After a fault, the calls that were under way, innermost first.
    pub call_stack: Vec<StackFrame>,
}

/// One `echo`, or one traced call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// Which of those it is.
    pub kind: LineKind,
    /// The time on the simulated clock.
    pub seconds: f64,
    /// The text, with no line end. A script's text need not be UTF-8.
    pub text: Vec<u8>,
}

/// Where a [`Line`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineKind {
    /// The script's `echo`.
    Echo,
    /// A call of one of the game's functions, with its arguments.
    Trace,
}

/// A function that only the game has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EngineCall {
    /// Its name, or `new` and the name of a class.
    pub name: String,
    /// How often it was called.
    pub count: u64,
}

/// A call that was under way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StackFrame {
    /// The function's name, unless it is top-level code.
    pub function: Option<String>,
    /// The joined class that has the code, unless the script itself does.
    pub class: Option<String>,
    /// The line in that class or script, from 1, if it was given as source.
    pub line: Option<u32>,
    /// The index of the instruction there, from 0.
    pub instruction: u32,
}

/// Runs GS2 source or bytecode: its top-level code, `onCreated`, any call, and then the clock.
///
/// The script reaches nothing outside. A fault or a limit is an error, and leaves the output so far.
///
/// ```
/// use bytewright::{Input, RunOptions};
///
/// let source = b"function greet(who) { echo(\"Hello \" @ who); play(\"ding.wav\"); }";
/// let mut options = RunOptions::default();
/// options.call = Some("greet".into());
/// options.arguments.push("you".into());
/// let run = bytewright::run(Input::new("", source), &options).output.unwrap();
/// assert_eq!(run.lines[0].text, b"Hello you");
/// assert_eq!(run.engine_calls[0].name, "play");
/// ```
pub fn run(input: Input<'_>, options: &RunOptions) -> Report<Run> {
    run_with_classes(input, options, |_| None)
}

/// As [`run`], for a script that joins classes.
///
/// `find_class` gives the source or bytecode of a class, and is asked once for each. The name is the
/// script's own text, in any letter case, so do not use it as a path.
pub fn run_with_classes(
    input: Input<'_>,
    options: &RunOptions,
    mut find_class: impl FnMut(&str) -> Option<Vec<u8>>,
) -> Report<Run> {
    input.run(&[Kind::Source, Kind::Bytecode], |diagnostics| {
        let script = Unit::of_script(input, options, diagnostics)?;
        let bytecode = script.bytecode.clone();
        let module = Module::read(&bytecode, &mut Diagnostics::default())?;
        let mut units = vec![script];
        let mut class_error = None;
        let outcome = sandbox::run(&module, &plan(options), &mut |name| {
            let name = text::uniform(name);
            let Some(file) = find_class(&name) else {
                diagnostics.push(missing_class(&name));
                return Class::Missing;
            };
            match Unit::of_class(&name, &file, options) {
                Ok(class) => Class::Found(units.push_mut(class).bytecode.clone()),
                Err(message) => {
                    class_error = Some(message);
                    Class::Broken
                }
            }
        });
        if let Some(error) = failure::explain(&outcome, input, &units[0], options, class_error) {
            diagnostics.push(error);
        }
        Some(Run::of(outcome, &units))
    })
}

fn plan(options: &RunOptions) -> Plan<'_> {
    Plan {
        call: options.call.as_deref().map(str::as_bytes),
        arguments: &options.arguments,
        seconds: options.seconds,
        seed: options.seed,
        traces: options.trace,
        limits: Limits {
            steps: options.steps,
            depth: DEPTH,
            memory: MEMORY,
        },
    }
}

fn missing_class(name: &str) -> Diagnostic {
    let name = escape::excerpt(name.as_bytes());
    let message = format!("the class `{name}` is not found, so calls of its functions give 0");
    Diagnostic::new(codes::MISSING_CLASS, Place::File, message)
}

impl Run {
    fn of(outcome: sandbox::Outcome, units: &[Unit]) -> Self {
        let line = |line: sandbox::Line| Line {
            kind: match line.kind {
                sandbox::LineKind::Echo => LineKind::Echo,
                sandbox::LineKind::Trace => LineKind::Trace,
            },
            seconds: line.seconds,
            text: line.text,
        };
        let frame = |caller: sandbox::Caller| {
            let unit = &units[caller.unit.0 as usize];
            StackFrame {
                function: caller.function,
                class: unit.class.clone(),
                line: unit.origin(caller.instruction).map(|origin| origin.line),
                instruction: caller.instruction as u32,
            }
        };
        let engine_call = |(name, count)| EngineCall { name, count };
        Self {
            lines: outcome.lines.into_iter().map(line).collect(),
            engine_calls: outcome.engine_calls.into_iter().map(engine_call).collect(),
            returned: outcome.returned,
            seconds: outcome.seconds,
            waiting: outcome.waiting,
            steps: outcome.steps,
            call_stack: outcome.call_stack.into_iter().map(frame).collect(),
        }
    }
}
