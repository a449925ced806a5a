//! The main loop, and the instructions that steer it, move entries or store values.

use super::task::Entry;
use super::{Machine, Pause};
use crate::program::{END, Instruction};
use crate::{Fault, Halt, Host, Kind, ObjectId, Symbol, Value, scalar};
use bytewright_core::limits;
use bytewright_gs2::bytecode::Op;
use std::cmp::Ordering;

impl<H: Host> Machine<H> {
    /// Runs the task until it ends or sleeps. After a halt, its frames stay.
    pub(super) fn execute(&mut self) -> Result<Pause, Halt> {
        loop {
            let Instruction { op, operand } = self.program.code[self.task.frame.next];
            self.task.frame.next += 1;
            self.heap.spend(1)?;
            match op {
                Op::RETURN | END => {
                    if let Some(value) = self.leave(op)? {
                        return Ok(Pause::Returned(value));
                    }
                }
                Op::SLEEP => {
                    let seconds = self.pop_number()?;
                    if self.host.sleep(seconds, &self.heap) {
                        self.heap.reserve(self.task.size())?;
                        return Ok(Pause::Asleep(
                            seconds,
                            std::mem::take(&mut self.task).into(),
                        ));
                    }
                }
                _ => self.step(op, operand as usize)?,
            }
            if self.task.height() > self.stack_peak {
                self.raise_stack_peak()?;
            }
            if self.heap.is_due() {
                self.collect()?;
            }
        }
    }

    #[inline(always)]
    fn step(&mut self, op: Op, operand: usize) -> Result<(), Halt> {
        match op {
            Op::COUNT_PASS | Op::BEGIN_FRAME => {}
            Op::JUMP => self.task.frame.next = operand,
            Op::JUMP_IF_TRUE | Op::JUMP_IF_FALSE | Op::OR | Op::AND => self.branch(op, operand)?,
            Op::FOR_EACH => self.next_item(operand)?,
            Op::WITH => self.enter_scope(operand)?,
            Op::WITH_END if self.task.open_scopes().is_empty() => Err(Fault::UnbalancedWith)?,
            Op::WITH_END => drop(self.task.scopes.pop()),
            Op::CALL => self.call()?,
            Op::PARAMETERS_END => self.bind_parameters()?,

            Op::NUMBER | Op::STRING => self.task.push(self.program.constants[operand]),
            Op::NAME => (self.task.stack).push(Entry::Name(self.program.names[operand])),
            Op::MARKER => self.task.stack.push(Entry::Marker),
            Op::TRUE | Op::FALSE => self.task.push((op == Op::TRUE).into()),
            Op::NULL => self.task.push(Value::Null),
            Op::TEMP => self.task.push(Value::Object(self.task.frame.locals)),
            Op::THIS => self.task.push(Value::Object(self.this())),
            Op::THISO => self.task.push(Value::Object(self.task.frame.this)),
            Op::PLAYER => self.task.push(Value::Object(ObjectId::PLAYER)),
            Op::PLAYERO => self.task.push(Value::Object(ObjectId::PLAYERO)),
            Op::LEVEL => self.task.push(Value::Object(ObjectId::LEVEL)),
            Op::PARAMS => {
                let params = self.params()?;
                self.task.push(params);
            }

            Op::COPY => self.task.stack.push(self.task.peek(0)?),
            Op::SWAP => self.task.swap()?,
            Op::POP => drop(self.task.pop()?),
            Op::STORE_SLOT => self.store_slot(operand)?,
            Op::LOAD_SLOT => match self.task.slots.get(self.task.frame.slots + operand) {
                None | Some(Entry::Marker) => Err(Fault::Malformed)?,
                Some(&entry) => self.task.stack.push(entry),
            },

            Op::MEMBER => {
                let member = self.pop_member()?;
                self.task.stack.push(Entry::Place(member));
            }
            Op::ELEMENT | Op::CELL => {
                let element = self.pop_element(op == Op::CELL, false)?;
                self.task.stack.push(Entry::Place(element));
            }
            Op::ASSIGN => {
                let (value, target) = (self.pop_value()?, self.task.pop()?);
                self.write(self.place(target)?, value)?;
            }
            Op::ASSIGN_MEMBER | Op::ASSIGN_ELEMENT | Op::ASSIGN_CELL => {
                let value = self.pop_value()?;
                let place = match op {
                    Op::ASSIGN_MEMBER => self.pop_member()?,
                    _ => self.pop_element(op == Op::ASSIGN_CELL, true)?,
                };
                self.write(place, value)?;
            }
            Op::INCREMENT => self.increment(1.0)?,
            Op::DECREMENT => self.increment(-1.0)?,
            Op::TO_OBJECT | Op::BIND | Op::OBJECT_NAME | Op::MAKE_VAR | Op::FROM_PATH => {
                let entry = self.pop_reference(op)?;
                self.task.stack.push(entry);
            }
            Op::NEW_OBJECT => self.construct()?,

            Op::TO_NUMBER => self.unary(|a| a)?,
            Op::ADD => self.binary(|a, b| a + b)?,
            Op::SUBTRACT => self.binary(|a, b| a - b)?,
            Op::MULTIPLY => self.binary(|a, b| a * b)?,
            Op::DIVIDE => self.binary(scalar::divide)?,
            Op::MODULO => self.binary(scalar::remainder)?,
            Op::EQUAL => self.comparison(Ordering::is_eq)?,
            Op::NOT_EQUAL => self.comparison(Ordering::is_ne)?,
            Op::LESS => self.comparison(Ordering::is_lt)?,
            Op::GREATER => self.comparison(Ordering::is_gt)?,
            Op::LESS_EQUAL => self.comparison(Ordering::is_le)?,
            Op::GREATER_EQUAL => self.comparison(Ordering::is_ge)?,
            _ => self.compute_with_numbers(op, operand as u32)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn branch(&mut self, op: Op, target: usize) -> Result<(), Halt> {
        let condition = self.pop_number()?;
        if (condition != 0.0) == matches!(op, Op::JUMP_IF_TRUE | Op::OR) {
            if matches!(op, Op::OR | Op::AND) {
                self.task.push(Value::Number(condition));
            }
            self.task.frame.next = target;
        }
        Ok(())
    }

    fn next_item(&mut self, end: usize) -> Result<(), Halt> {
        let Entry::Value(Value::Number(index)) = self.task.peek(0)? else {
            return Err(Fault::CounterBuried.into());
        };
        let (list, variable) = (self.task.peek(1)?, self.place(self.task.peek(2)?)?);
        let list = self.list(list, false)?;
        // A text is split only once.
        let below_top = self.task.stack.len() - 2;
        self.task.stack[below_top] = Entry::Value(Value::Object(list));
        match self.heap.object(list).items.get(index as usize) {
            Some(&item) => self.write(variable, item)?,
            None => self.task.frame.next = end,
        }
        Ok(())
    }

    fn enter_scope(&mut self, end: usize) -> Result<(), Halt> {
        if self.task.open_scopes().len() > limits::NESTING {
            return Err(Fault::UnbalancedWith.into());
        }
        let entry = self.task.pop()?;
        let scope = self.owner(entry)?;
        let exists = match self.heap.object(scope).kind {
            Kind::Boxed(Value::Null) => false,
            Kind::Boxed(_) => self.host.has_objects(),
            _ => !self.heap.object(scope).is_vacant(),
        };
        match exists {
            true => self.task.scopes.push(scope),
            false => self.task.frame.next = end,
        }
        Ok(())
    }

    fn store_slot(&mut self, slot: usize) -> Result<(), Halt> {
        let (index, entry) = (self.task.frame.slots + slot, self.task.peek(0)?);
        if index >= self.task.slots.len() {
            self.heap.charge(slot / 4);
            self.task.slots.resize(index + 1, Entry::Marker);
        }
        self.task.slots[index] = entry;
        Ok(())
    }

    /// A plain number can be stepped too: that is how a for-each counts.
    #[inline(always)]
    fn increment(&mut self, by: f64) -> Result<(), Halt> {
        match self.task.peek(0)? {
            Entry::Value(Value::Number(_)) => self.unary(|count| count + by),
            entry => {
                let place = self.place(entry)?;
                let before = self.read(place)?;
                self.write(place, Value::Number(self.heap.number(before) + by))
            }
        }
    }

    fn construct(&mut self) -> Result<(), Halt> {
        let class = self.pop_text()?;
        let Entry::Name(name) = self.task.pop()? else {
            return Err(Fault::NotAReference.into());
        };
        self.host.construct(class, name, &mut self.heap)?;
        let label = match name {
            Symbol::EMPTY => self.heap.symbol(Value::Text(class))?,
            _ => name,
        };
        let object = Value::Object(self.heap.new_object(Kind::Plain, label)?);
        if !matches!(name, Symbol::EMPTY | Symbol::UNKNOWN_OBJECT) {
            self.heap.set_member(ObjectId::GLOBALS, name, object);
        }
        self.task.push(object);
        Ok(())
    }
}
