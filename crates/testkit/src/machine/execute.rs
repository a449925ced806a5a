//! Runs the instructions that steer the machine, move entries or store values.

use bytewright_core::limits;
use bytewright_gs2::bytecode::Op;

use super::frame::{Entry, Frame};
use super::heap::{self, Heap, LARGEST, ObjectId, Place, Value};
use super::{Fault, Halt, Machine};
use crate::scalar;

const DEEPEST_CALL: usize = 40;

impl Machine<'_> {
    /// Runs the function at `entry`, or the top-level code. After a halt, the frame that halted stays.
    pub(super) fn invoke(
        &mut self,
        entry: Option<usize>,
        arguments: Vec<Value>,
    ) -> Result<Value, Halt> {
        if self.frame.depth > DEEPEST_CALL {
            return Err(Halt::Exhausted);
        }
        let frame = Frame {
            locals: self.heap.make("temp", Vec::new()),
            arguments: self.heap.make("", arguments),
            is_top_level: entry.is_none(),
            depth: self.frame.depth + 1,
            next: entry.unwrap_or(0),
            ..Frame::default()
        };
        let caller = std::mem::replace(&mut self.frame, frame);
        let result = self.run_to_return()?;
        if !self.frame.scopes.is_empty() {
            return Err(Fault::UnbalancedWith.into());
        }
        self.frame = caller;
        Ok(result)
    }

    fn run_to_return(&mut self) -> Result<Value, Halt> {
        let code = &self.script.module.code;
        loop {
            self.steps_left = self.steps_left.checked_sub(1).ok_or(Halt::Exhausted)?;
            self.frame.current = self.frame.next;
            self.frame.next += 1;
            match code
                .get(self.frame.current)
                .map(|instruction| instruction.op)
            {
                None | Some(Op::RETURN) if self.frame.is_top_level => return Ok(Value::Unset),
                None => return Err(Fault::RanOffEnd.into()),
                Some(Op::RETURN) => return self.pop_value(),
                Some(op) => self.execute(op)?,
            }
            self.stack_peak = self.stack_peak.max(self.frame.stack.len());
        }
    }

    fn execute(&mut self, op: Op) -> Result<(), Halt> {
        match op {
            Op::COUNT_PASS | Op::BEGIN_FRAME => {}
            Op::JUMP => self.jump()?,
            Op::JUMP_IF_TRUE | Op::JUMP_IF_FALSE | Op::OR | Op::AND => self.branch(op)?,
            Op::FOR_EACH => self.next_item()?,
            Op::WITH if self.frame.scopes.len() > limits::NESTING => {
                return Err(Fault::UnbalancedWith.into());
            }
            Op::WITH => match self.pop_object()? {
                Value::Object(scope) => self.frame.scopes.push(scope),
                _ => self.jump()?,
            },
            Op::WITH_END => {
                self.frame.scopes.pop().ok_or(Fault::UnbalancedWith)?;
            }
            Op::MARKER => self.frame.stack.push(None),
            Op::SWAP => self.frame.swap()?,
            Op::POP => {
                self.frame.pop()?;
            }
            Op::STORE_SLOT => {
                let (slot, entry) = (self.integer_operand()?, self.frame.peek(0)?);
                self.frame.slots.insert(slot, entry);
            }
            Op::PARAMETERS_END => self.bind_parameters()?,
            Op::ASSIGN | Op::ASSIGN_MEMBER | Op::ASSIGN_ELEMENT | Op::ASSIGN_CELL => {
                let value = self.pop_value()?;
                let target = match op {
                    Op::ASSIGN => self.frame.pop()?,
                    Op::ASSIGN_MEMBER => self.produce(Op::MEMBER)?,
                    Op::ASSIGN_ELEMENT => self.produce(Op::ELEMENT)?,
                    _ => self.produce(Op::CELL)?,
                };
                self.heap.write(&self.place(target)?, value)?;
            }
            Op::SLEEP => {
                let seconds = Value::Number(self.pop_number()?);
                self.record("sleep", &[seconds]);
            }
            Op::SET_ARRAY
            | Op::APPEND
            | Op::DELETE
            | Op::REMOVE
            | Op::REPLACE
            | Op::INSERT
            | Op::CLEAR => {
                self.change_array(op)?;
            }
            _ => {
                let entry = self.produce(op)?;
                self.frame.push(entry);
            }
        }
        Ok(())
    }

    /// Runs an instruction that leaves one entry, and returns that entry.
    fn produce(&mut self, op: Op) -> Result<Entry, Halt> {
        Ok(match op {
            Op::NAME => Entry::Name(heap::key(self.string_operand()?)),
            Op::COPY => self.frame.peek(0)?,
            Op::LOAD_SLOT => {
                let slot = self.frame.slots.get(&self.integer_operand()?);
                slot.ok_or(Fault::Malformed)?.clone()
            }
            Op::BIND => match self.frame.pop()? {
                Entry::Name(name) if self.predefined(&name).is_none() => {
                    Entry::Place(self.locate(&name))
                }
                bound => bound,
            },
            Op::MEMBER => {
                let (name, owner) = (self.frame.pop()?, self.frame.pop()?);
                self.member(owner, name)?
            }
            Op::ELEMENT => {
                let index = self.pop_integer()?;
                Entry::Place(Place::Element(self.pop_owner()?, index))
            }
            Op::CELL => {
                let index = self.pop_integer()?;
                let row = self.produce(Op::ELEMENT)?;
                Entry::Place(Place::Element(Heap::owner(&self.object(row)?), index))
            }
            Op::OBJECT_NAME => Entry::Name(heap::key(&self.pop_text()?)),
            Op::MAKE_VAR | Op::FROM_PATH => {
                let path = self.pop_text()?;
                self.follow(&path)?
            }
            Op::INCREMENT => self.step(1.0)?,
            Op::DECREMENT => self.step(-1.0)?,
            Op::NEW_OBJECT => Entry::Value(self.construct()?),
            Op::CALL => {
                let (callee, arguments) = (self.frame.pop()?, self.pop_values()?);
                Entry::Value(self.call(callee, arguments)?)
            }
            _ => Entry::Value(self.compute(op)?),
        })
    }

    fn jump(&mut self) -> Result<(), Fault> {
        let code = &self.script.module.code;
        let target = code[self.frame.current].target();
        self.frame.next = target
            .filter(|&target| target <= code.len())
            .ok_or(Fault::Malformed)?;
        Ok(())
    }

    fn branch(&mut self, op: Op) -> Result<(), Halt> {
        let condition = self.pop_number()?;
        if (condition != 0.0) == matches!(op, Op::JUMP_IF_TRUE | Op::OR) {
            if matches!(op, Op::OR | Op::AND) {
                self.frame.push(Entry::Value(Value::Number(condition)));
            }
            self.jump()?;
        }
        Ok(())
    }

    fn next_item(&mut self) -> Result<(), Halt> {
        let (Entry::Value(Value::Number(index)), Entry::Value(list)) =
            (self.frame.peek(0)?, self.frame.peek(1)?)
        else {
            return Err(Fault::CounterBuried.into());
        };
        let variable = self.place(self.frame.peek(2)?)?;
        match self.heap.get(Heap::owner(&list)).items.get(index as usize) {
            Some(item) => self.heap.write(&variable, item.clone()),
            None => Ok(self.jump()?),
        }
    }

    fn bind_parameters(&mut self) -> Result<(), Halt> {
        for (index, parameter) in (0..).zip(self.frame.pop_list()?) {
            let place = match parameter {
                Entry::Name(name) => Place::Member(self.frame.locals, name),
                // The official compiler gives a parameter named `params` that name's opcode.
                Entry::Value(Value::Object(id)) if id == self.frame.arguments => continue,
                other => self.place(other)?,
            };
            let argument = self.heap.read(&Place::Element(self.frame.arguments, index));
            self.heap.write(&place, argument)?;
        }
        Ok(())
    }

    /// A plain number can be stepped too: that is how a for-each counts.
    fn step(&mut self, by: f64) -> Result<Entry, Halt> {
        let entry = self.frame.pop()?;
        let stepped = Value::Number(self.heap.number(&self.value(entry.clone())) + by);
        if let Entry::Value(Value::Number(_)) = entry {
            return Ok(Entry::Value(stepped));
        }
        self.heap.write(&self.place(entry.clone())?, stepped)?;
        Ok(entry)
    }

    fn construct(&mut self) -> Result<Value, Halt> {
        let class = self.pop_text()?.escape_ascii().to_string();
        let Entry::Name(name) = self.frame.pop()? else {
            return Err(Fault::NotAReference.into());
        };
        self.trace.push(format!("new {class}({name})"));
        let label = if name.is_empty() { &class } else { &name };
        Ok(Value::Object(self.heap.make(label, Vec::new())))
    }

    pub(super) fn integer_operand(&self) -> Result<i32, Fault> {
        self.script.module.code[self.frame.current]
            .integer()
            .ok_or(Fault::Malformed)
    }

    pub(super) fn string_operand(&self) -> Result<&[u8], Fault> {
        self.script
            .module
            .string_of(self.frame.current)
            .ok_or(Fault::Malformed)
    }

    pub(super) fn pop_value(&mut self) -> Result<Value, Halt> {
        let entry = self.frame.pop()?;
        Ok(self.value(entry))
    }

    pub(super) fn pop_values(&mut self) -> Result<Vec<Value>, Halt> {
        let entries = self.frame.pop_list()?;
        Ok(entries.into_iter().map(|entry| self.value(entry)).collect())
    }

    pub(super) fn pop_number(&mut self) -> Result<f64, Halt> {
        self.pop_value().map(|value| self.heap.number(&value))
    }

    pub(super) fn pop_integer(&mut self) -> Result<i32, Halt> {
        self.pop_number().map(scalar::integer)
    }

    pub(super) fn pop_text(&mut self) -> Result<Vec<u8>, Halt> {
        let text = self.pop_value().map(|value| self.heap.text(&value))?;
        if text.len() > LARGEST {
            return Err(Halt::Exhausted);
        }
        Ok(text)
    }

    pub(super) fn pop_object(&mut self) -> Result<Value, Halt> {
        let entry = self.frame.pop()?;
        self.object(entry)
    }

    pub(super) fn pop_owner(&mut self) -> Result<ObjectId, Halt> {
        Ok(Heap::owner(&self.pop_object()?))
    }
}
