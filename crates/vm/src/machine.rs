//! The machine: starts, suspends and resumes the functions of a program.

mod arrays;
mod calls;
mod execute;
mod names;
mod numbers;
mod task;
mod texts;

pub use task::Task;

use crate::{
    FunctionId, Halt, Heap, Host, Limit, Limits, ObjectId, Program, Symbol, UnitId, Value,
};
use bytewright_gs2::bytecode::Module;
use task::Entry;

/// Runs GS2 bytecode. Calls take no room on the native stack.
pub struct Machine<H> {
    /// Its surroundings.
    pub host: H,
    /// Its data.
    pub heap: Heap,
    /// Its code.
    pub program: Program,
    limits: Limits,
    task: Task,
    stack_peak: usize,
}

/// Why a function has stopped running, other than a [`Halt`].
pub enum Pause {
    /// It has ended with this value.
    Returned(Value),
    /// It is to be resumed after so many seconds.
    Asleep(f64, Box<Task>),
}

/// Where a call stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// The script or class.
    pub unit: UnitId,
    /// The function's name, unless it is top-level code.
    pub function: Option<Symbol>,
    /// The index of the instruction in its unit.
    pub instruction: usize,
}

impl<H: Host> Machine<H> {
    /// A machine with no code.
    pub fn new(host: H, limits: Limits) -> Self {
        Self {
            host,
            heap: Heap::new(limits, H::DECIMALS),
            program: Program::default(),
            limits,
            task: Task::default(),
            stack_peak: 0,
        }
    }

    /// Loads the script of [`ObjectId::THIS`].
    pub fn load(&mut self, module: &Module<'_>) -> Result<UnitId, Halt> {
        let unit = self.program.load(module, &mut self.heap)?;
        self.heap.object_mut(ObjectId::THIS).units.push(unit);
        Ok(unit)
    }

    /// Runs a function as code of the object `this`.
    pub fn start(
        &mut self,
        function: FunctionId,
        this: ObjectId,
        arguments: &[Value],
    ) -> Result<Pause, Halt> {
        self.task = Task::default();
        self.heap.spend(32 + arguments.len())?;
        self.task.arguments.extend_from_slice(arguments);
        self.task.frame = self.new_frame(function, this, 0)?;
        self.execute()
    }

    /// Carries on after a `sleep`.
    pub fn resume(&mut self, task: Task) -> Result<Pause, Halt> {
        self.task = task;
        self.execute()
    }

    /// After a halt, the calls that were under way, innermost first.
    pub fn call_stack(&self) -> impl Iterator<Item = Site> {
        let frames = self.task.callers.iter().chain([&self.task.frame]).rev();
        frames.filter(|frame| frame.next > 0).map(|frame| {
            let function = self.program.function(frame.function);
            let start = self.program.top_level(function.unit);
            Site {
                unit: function.unit,
                function: function.name,
                instruction: (frame.next - 1).saturating_sub(self.program.function(start).entry),
            }
        })
    }

    /// The most entries that one function has had on its stack.
    pub fn stack_peak(&self) -> usize {
        self.stack_peak
    }

    #[cold]
    fn raise_stack_peak(&mut self) -> Result<(), Halt> {
        self.stack_peak = self.task.height();
        self.check_task_size()
    }

    /// A quarter of the memory is for the stacks, as they grow by doubling.
    #[inline]
    fn check_task_size(&self) -> Result<(), Halt> {
        let entries = self.task.stack.len() + self.task.slots.len() + self.task.arguments.len();
        if entries * size_of::<Entry>() > self.limits.memory / 4 {
            return Err(Limit::Memory.into());
        }
        Ok(())
    }

    #[cold]
    fn collect(&mut self) -> Result<(), Halt> {
        let code = size_of_val(&*self.program.code) + size_of_val(&*self.program.constants);
        let held = code + self.task.size() + self.host.size();
        self.heap.collect(held, |keep| {
            self.program.constants.iter().for_each(|&value| keep(value));
            self.task.roots(keep);
            self.host.roots(keep);
        })
    }
}
