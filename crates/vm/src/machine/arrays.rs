//! The instructions that make, search or change arrays.

use super::Machine;
use crate::{Fault, Halt, Host, Kind, ObjectId, Value, scalar};
use bytewright_gs2::bytecode::Op;

/// An array may hold itself, so a new dimension is added no deeper than this.
const MOST_DIMENSIONS: usize = 32;

impl<H: Host> Machine<H> {
    pub(super) fn compute_with_arrays(&mut self, op: Op) -> Result<(), Halt> {
        let result = match op {
            Op::ARRAY_END => {
                let first = self.pop_arguments()?;
                let items = self.task.arguments.drain(first..).collect();
                Value::Object(self.heap.new_array(items)?)
            }
            Op::NEW_ARRAY => {
                let size = self.pop_size()?;
                Value::Object(self.heap.new_zeros(size)?)
            }
            Op::NEW_DIMENSION => {
                let (size, array) = (self.pop_size()?, self.pop_list(false)?);
                self.add_dimension(array, size, 1)?;
                Value::Object(array)
            }
            Op::LINK => self.pop_value()?,
            Op::SIZE => {
                let array = self.pop_list(false)?;
                Value::Number(self.heap.object(array).items.len() as f64)
            }
            Op::TYPE => {
                let value = self.pop_value()?;
                Value::Number(self.type_of(value))
            }
            Op::IN => {
                let (array, wanted) = (self.pop_list(false)?, self.pop_value()?);
                self.search(array, wanted, 0)?.is_some().into()
            }
            Op::INDEX_OF => {
                let (wanted, array) = (self.pop_value()?, self.pop_list(false)?);
                Value::Number(self.search(array, wanted, 0)?.map_or(-1.0, |at| at as f64))
            }
            Op::INDICES => {
                let (wanted, array) = (self.pop_value()?, self.pop_list(false)?);
                let (indices, mut start) = (self.heap.new_array(Vec::new())?, 0);
                while let Some(at) = self.search(array, wanted, start)? {
                    self.append(indices, Value::Number(at as f64))?;
                    start = at + 1;
                }
                Value::Object(indices)
            }
            Op::SUBARRAY => {
                let (count, start) = (self.pop_number()?, self.pop_number()?);
                let array = self.pop_list(false)?;
                let items = &self.heap.object(array).items;
                let part = items[scalar::part(items.len(), start, count)].to_vec();
                Value::Object(self.heap.new_array(part)?)
            }
            _ => return self.change_array(op),
        };
        self.task.push(result);
        Ok(())
    }

    fn change_array(&mut self, op: Op) -> Result<(), Halt> {
        match op {
            Op::APPEND => {
                let (value, array) = (self.pop_value()?, self.pop_list(true)?);
                self.append(array, value)?;
            }
            Op::SET_ARRAY | Op::CLEAR => {
                let size = if op == Op::CLEAR { 0 } else { self.pop_size()? };
                let array = self.pop_list(true)?;
                self.heap.items_mut(array, size)?.resize(size, Value::ZERO);
                self.heap.charge(size / 2);
            }
            Op::DELETE => {
                let (index, array) = (scalar::index(self.pop_number()?), self.pop_list(true)?);
                self.delete(array, index)?;
            }
            Op::REMOVE => {
                let (value, array) = (self.pop_value()?, self.pop_list(true)?);
                let index = self.search(array, value, 0)?;
                self.delete(array, index)?;
            }
            Op::REPLACE | Op::INSERT => {
                let (index, value) = (scalar::index(self.pop_number()?), self.pop_value()?);
                let array = self.pop_list(true)?;
                let length = self.heap.object(array).items.len();
                match index {
                    None => {}
                    Some(at) if op == Op::REPLACE => self.heap.set_item(array, at, value)?,
                    Some(at) => {
                        self.heap.charge(length.saturating_sub(at) / 4);
                        (self.heap.items_mut(array, length + 1)?).insert(at.min(length), value);
                    }
                }
            }
            _ => return Err(Fault::Malformed.into()),
        }
        Ok(())
    }

    pub(super) fn append(&mut self, array: ObjectId, value: Value) -> Result<(), Halt> {
        let length = self.heap.object(array).items.len();
        (self.heap).set_item(array, length, self.heap.unless_vacant(value))
    }

    fn delete(&mut self, array: ObjectId, index: Option<usize>) -> Result<(), Halt> {
        let length = self.heap.object(array).items.len();
        if let Some(at) = index.filter(|&at| at < length) {
            self.heap.charge((length - at) / 4);
            self.heap.items_mut(array, 0)?.remove(at);
        }
        Ok(())
    }

    fn pop_size(&mut self) -> Result<usize, Halt> {
        Ok(scalar::index(self.pop_number()?).unwrap_or(0))
    }

    fn type_of(&self, value: Value) -> f64 {
        match self.heap.unless_vacant(value) {
            Value::Unset | Value::Null | Value::Number(_) => 0.0,
            Value::Text(_) => 1.0,
            Value::Object(id) if !matches!(self.heap.object(id).kind, Kind::Plain) => 3.0,
            Value::Object(_) | Value::Function(_) => 2.0,
        }
    }

    /// Puts an array of `size` in place of each innermost element.
    fn add_dimension(&mut self, array: ObjectId, size: usize, depth: usize) -> Result<(), Halt> {
        for index in 0..self.heap.object(array).items.len() {
            self.heap.spend(1)?;
            match self.heap.object(array).items[index] {
                Value::Object(inner) if depth < MOST_DIMENSIONS => {
                    self.add_dimension(inner, size, depth + 1)?;
                }
                _ => {
                    let inner = self.heap.new_zeros(size)?;
                    self.heap.set_item(array, index, Value::Object(inner))?;
                }
            }
        }
        Ok(())
    }

    fn search(
        &mut self,
        array: ObjectId,
        wanted: Value,
        start: usize,
    ) -> Result<Option<usize>, Halt> {
        for index in start..self.heap.object(array).items.len() {
            self.heap.spend(1)?;
            let item = self.heap.object(array).items[index];
            if self.heap.compare(item, wanted)?.is_eq() {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}
