//! What a call reaches, and how it starts and ends.

use super::Machine;
use super::task::{Entry, Frame, Place};
use crate::{Call, Fault, FunctionId, Halt, Host, Kind, Limit, ObjectId, Symbol, Value};
use bytewright_gs2::bytecode::Op;

impl<H: Host> Machine<H> {
    pub(super) fn call(&mut self) -> Result<(), Halt> {
        let callee = self.task.pop()?;
        let first = self.pop_arguments()?;
        let held = match callee {
            Entry::Value(value) => value,
            reference => self.stored(self.place(reference)?),
        };
        let (owner, name) = match (held, callee) {
            (Value::Function(function), _) => {
                return self.enter(function, self.task.frame.this, first);
            }
            (_, Entry::Name(name) | Entry::Place(Place::Member(ObjectId::GLOBALS, name))) => {
                (None, name)
            }
            (_, Entry::Place(Place::Member(owner, name))) => (Some(owner), name),
            (Value::Object(id), _) => (None, self.heap.object(id).label),
            _ => (None, self.heap.symbol(held)?),
        };
        match self.target(owner, name) {
            Some((function, this)) => self.enter(function, this, first),
            None => self.call_host(owner, name, first),
        }
    }

    /// Moves a list from the stack to the arguments, and returns where it starts there.
    #[inline]
    pub(super) fn pop_arguments(&mut self) -> Result<usize, Halt> {
        let first = self.task.arguments.len();
        while let Some(entry) = self.task.pop_item()? {
            let value = self.value(entry)?;
            self.task.arguments.push(value);
        }
        Ok(first)
    }

    /// The script's function for a call, and the object that it runs on.
    #[inline]
    fn target(&self, owner: Option<ObjectId>, name: Symbol) -> Option<(FunctionId, ObjectId)> {
        let of = |this| Some((self.program.method(&self.heap, this, name)?, this));
        let Some(owner) = owner else {
            return of(self.this()).or_else(|| of(self.task.frame.this));
        };
        of(owner).or_else(|| {
            let label = self.heap.object(owner).label;
            Some((self.program.declared_for(label, name)?, ObjectId::THIS))
        })
    }

    pub(super) fn call_host(
        &mut self,
        owner: Option<ObjectId>,
        name: Symbol,
        first: usize,
    ) -> Result<(), Halt> {
        let result = match (owner, name, &self.task.arguments[first..]) {
            // The official compiler has no opcode for this one.
            (None, Symbol::POW, &[base, power]) => {
                Value::Number(self.heap.number(base).powf(self.heap.number(power)))
            }
            (.., arguments) => {
                let call = Call {
                    receiver: owner.or(self.task.open_scopes().last().copied()),
                    is_method: owner.is_some(),
                    caller: self.task.frame.this,
                    name,
                    arguments,
                };
                self.host.call(call, &mut self.heap, &mut self.program)?
            }
        };
        self.task.arguments.truncate(first);
        self.task.push(result);
        Ok(())
    }

    #[inline]
    fn enter(&mut self, function: FunctionId, this: ObjectId, first: usize) -> Result<(), Halt> {
        if self.task.callers.len() + 1 >= self.limits.depth {
            return Err(Limit::Depth.into());
        }
        self.check_task_size()?;
        let frame = self.new_frame(function, this, first)?;
        let caller = std::mem::replace(&mut self.task.frame, frame);
        self.task.callers.push(caller);
        Ok(())
    }

    #[inline]
    pub(super) fn new_frame(
        &mut self,
        function: FunctionId,
        this: ObjectId,
        arguments: usize,
    ) -> Result<Frame, Halt> {
        Ok(Frame {
            function,
            this,
            locals: self.heap.new_object(Kind::Plain, Symbol::TEMP)?,
            params: None,
            next: self.program.function(function).entry,
            stack: self.task.stack.len(),
            scopes: self.task.scopes.len(),
            slots: self.task.slots.len(),
            arguments,
        })
    }

    pub(super) fn bind_parameters(&mut self) -> Result<(), Halt> {
        let mut index = self.task.frame.arguments;
        while let Some(parameter) = self.task.pop_item()? {
            let argument = self.task.arguments.get(index).copied();
            index += 1;
            let place = match parameter {
                Entry::Name(name) => Place::Member(self.task.frame.locals, name),
                // The official compiler gives a parameter named `params` that name's opcode.
                Entry::Value(Value::Object(id)) if Some(id) == self.task.frame.params => continue,
                other => self.place(other)?,
            };
            self.write(place, argument.unwrap_or_default())?;
        }
        Ok(())
    }

    /// Ends a call. Gives its result if no caller is left to take it.
    #[inline]
    pub(super) fn leave(&mut self, op: Op) -> Result<Option<Value>, Halt> {
        let frame = self.task.frame;
        let result = match self.program.function(frame.function).name {
            None => Value::Unset,
            Some(_) if op == Op::RETURN => self.pop_value()?,
            Some(_) => return Err(Fault::RanOffEnd.into()),
        };
        if !self.task.open_scopes().is_empty() {
            return Err(Fault::UnbalancedWith.into());
        }
        let Some(caller) = self.task.callers.pop() else {
            return Ok(Some(result));
        };
        self.task.stack.truncate(frame.stack);
        self.task.slots.truncate(frame.slots);
        self.task.arguments.truncate(frame.arguments);
        self.task.frame = caller;
        self.task.push(result);
        Ok(None)
    }
}
