//! Runs the instructions that compute a value or change an array.

use std::f64::consts::PI;

use bytewright_gs2::bytecode::Op;

use super::heap::{Heap, LARGEST, ObjectId, Value};
use super::{Fault, Halt, Machine};
use crate::scalar::{self, compare, integer, truth};

impl Machine<'_> {
    pub(super) fn compute(&mut self, op: Op) -> Result<Value, Halt> {
        if let Some(function) = function_of_one(op) {
            return Ok(Value::Number(function(self.pop_number()?)));
        }
        if let Some(function) = function_of_two(op) {
            let (b, a) = (self.pop_number()?, self.pop_number()?);
            return Ok(Value::Number(function(a, b)));
        }
        Ok(match op {
            Op::NUMBER => Value::Number(match self.script.module.number_text(self.frame.current) {
                Some(text) => scalar::leading_number(text).unwrap_or(-1.0),
                None => self.integer_operand()?.into(),
            }),
            Op::STRING => text(self.string_operand()?),
            Op::TRUE | Op::FALSE => flag(op == Op::TRUE),
            Op::PI => Value::Number(PI),
            Op::NULL => Value::Null,
            Op::THIS => Value::Object(self.this()),
            Op::THISO => Value::Object(Heap::THIS),
            Op::PLAYER => Value::Object(Heap::PLAYER),
            Op::PLAYERO => Value::Object(Heap::PLAYERO),
            Op::LEVEL => Value::Object(Heap::LEVEL),
            Op::TEMP => Value::Object(self.frame.locals),
            Op::PARAMS => Value::Object(self.frame.arguments),
            Op::TO_OBJECT | Op::LINK => self.pop_object()?,
            Op::EQUAL | Op::NOT_EQUAL => {
                let (b, a) = (self.pop_value()?, self.pop_value()?);
                flag(self.heap.equal(&a, &b) == (op == Op::EQUAL))
            }
            Op::IN_RANGE => {
                let mode = self.integer_operand().unwrap_or(0);
                let (high, low, value) =
                    (self.pop_number()?, self.pop_number()?, self.pop_number()?);
                flag(scalar::in_range(
                    value,
                    low,
                    high,
                    mode & 2 != 0,
                    mode & 1 != 0,
                ))
            }
            Op::WAIT_FOR => {
                let (seconds, event, object) =
                    (self.pop_number()?, self.pop_text()?, self.pop_text()?);
                self.record(
                    "waitfor",
                    &[text(&object), text(&event), Value::Number(seconds)],
                )
            }
            _ => self.compute_with_arrays(op)?,
        })
    }

    fn compute_with_arrays(&mut self, op: Op) -> Result<Value, Halt> {
        Ok(match op {
            Op::ARRAY_END => {
                let items = self.pop_values()?;
                self.heap.array(items)
            }
            Op::NEW_ARRAY => {
                let size = self.pop_size()?;
                self.heap.array(vec![Value::Number(0.0); size])
            }
            Op::NEW_DIMENSION => {
                let (size, array) = (self.pop_size()?, self.pop_owner()?);
                self.add_dimension(array, size, 0)?;
                Value::Object(array)
            }
            Op::SIZE | Op::TYPE => {
                let array = self.pop_owner()?;
                let size = self.heap.get(array).items.len();
                Value::Number(if op == Op::SIZE {
                    size as f64
                } else {
                    3.0 * truth(size > 0)
                })
            }
            Op::IN => {
                let (array, wanted) = (self.pop_owner()?, self.pop_value()?);
                flag(!self.indexes_of(array, &wanted).is_empty())
            }
            Op::INDEX_OF | Op::INDICES => {
                let (wanted, array) = (self.pop_value()?, self.pop_owner()?);
                self.found(self.indexes_of(array, &wanted), op == Op::INDICES)
            }
            Op::SUBARRAY => {
                let (count, start, array) =
                    (self.pop_number()?, self.pop_number()?, self.pop_owner()?);
                let part = scalar::slice(&self.heap.get(array).items, start, count).to_vec();
                self.heap.array(part)
            }
            _ => self.compute_with_texts(op)?,
        })
    }

    fn compute_with_texts(&mut self, op: Op) -> Result<Value, Halt> {
        Ok(match op {
            Op::TO_STRING => text(&self.pop_text()?),
            Op::TRANSLATE => text(&[b"translated ", &self.pop_text()?[..]].concat()),
            Op::TRIM => text(self.pop_text()?.trim_ascii()),
            Op::LENGTH => Value::Number(self.pop_text()?.len() as f64),
            Op::CHAR => text(&[self.pop_integer()? as u8]),
            Op::CHAR_AT | Op::SUBSTRING => {
                let count = if op == Op::CHAR_AT {
                    1.0
                } else {
                    self.pop_number()?
                };
                let start = self.pop_number()?;
                text(scalar::slice(&self.pop_text()?, start, count))
            }
            Op::FORMAT => {
                let values = self.pop_values()?;
                text(&format(values.iter().map(|value| self.heap.text(value))))
            }
            Op::JOIN | Op::STARTS | Op::ENDS | Op::TOKENIZE | Op::POS | Op::POSITIONS => {
                let (b, a) = (self.pop_text()?, self.pop_text()?);
                self.combine_texts(op, &a, &b)
            }
            // Opcodes that no known file uses come here too: nothing could check a guess at them.
            _ => return Err(Fault::Malformed.into()),
        })
    }

    fn combine_texts(&mut self, op: Op, a: &[u8], b: &[u8]) -> Value {
        match op {
            Op::JOIN => text(&[a, b].concat()),
            Op::STARTS => flag(a.starts_with(b)),
            Op::ENDS => flag(a.ends_with(b)),
            Op::TOKENIZE => {
                let tokens = a.split(|byte| b.contains(byte));
                self.heap
                    .array(tokens.filter(|token| !token.is_empty()).map(text))
            }
            _ => {
                let places = (0..a.len()).filter(|&place| a[place..].starts_with(b));
                self.found(places.collect(), op == Op::POSITIONS)
            }
        }
    }

    pub(super) fn change_array(&mut self, op: Op) -> Result<(), Halt> {
        let number = match op {
            Op::SET_ARRAY | Op::DELETE | Op::REPLACE | Op::INSERT => self.pop_size()?,
            _ => 0,
        };
        let value = match op {
            Op::APPEND | Op::REMOVE | Op::REPLACE | Op::INSERT => self.pop_value()?,
            _ => Value::Number(0.0),
        };
        let array = self.pop_owner()?;
        let number = match op {
            Op::REMOVE => *self
                .indexes_of(array, &value)
                .first()
                .unwrap_or(&usize::MAX),
            _ => number,
        };
        let items = self.heap.items_mut(array);
        match op {
            _ if items.len() > LARGEST => return Err(Halt::Exhausted),
            Op::SET_ARRAY | Op::CLEAR => items.resize(number, value),
            Op::APPEND => items.push(value),
            Op::INSERT => items.insert(number.min(items.len()), value),
            _ if number >= items.len() => {}
            Op::REPLACE => items[number] = value,
            _ => drop(items.remove(number)),
        }
        Ok(())
    }

    fn pop_size(&mut self) -> Result<usize, Halt> {
        let size = usize::try_from(self.pop_integer()?).unwrap_or(0);
        self.steps_left = self.steps_left.saturating_sub(size.min(LARGEST));
        if size > LARGEST {
            Err(Halt::Exhausted)
        } else {
            Ok(size)
        }
    }

    /// Puts an array of `size` in place of each innermost element.
    fn add_dimension(&mut self, array: ObjectId, size: usize, depth: usize) -> Result<(), Halt> {
        for index in 0..self.heap.get(array).items.len() {
            self.steps_left = self
                .steps_left
                .checked_sub(size + 1)
                .ok_or(Halt::Exhausted)?;
            match self.heap.get(array).items[index] {
                Value::Object(inner) if depth < 8 => self.add_dimension(inner, size, depth + 1)?,
                _ => {
                    self.heap.items_mut(array)[index] =
                        self.heap.array(vec![Value::Number(0.0); size])
                }
            }
        }
        Ok(())
    }

    fn indexes_of(&self, array: ObjectId, wanted: &Value) -> Vec<usize> {
        let items = &self.heap.get(array).items;
        (0..items.len())
            .filter(|&index| self.heap.equal(&items[index], wanted))
            .collect()
    }

    /// The result of a search: all of the places, or the first, or -1.
    fn found(&mut self, places: Vec<usize>, all: bool) -> Value {
        let mut numbers = places.into_iter().map(|place| Value::Number(place as f64));
        match all {
            true => self.heap.array(numbers),
            false => numbers.next().unwrap_or(Value::Number(-1.0)),
        }
    }
}

fn text(bytes: &[u8]) -> Value {
    Value::Text(bytes.into())
}

fn flag(holds: bool) -> Value {
    Value::Number(truth(holds))
}

/// Puts the later texts in place of each `%s` in the first. Any left over follow it, so that none
/// escapes comparison.
fn format(mut texts: impl Iterator<Item = Vec<u8>>) -> Vec<u8> {
    let pattern = texts.next().unwrap_or_default();
    let mut formatted = Vec::new();
    for &byte in &pattern {
        if byte == b's' && formatted.pop_if(|last| *last == b'%').is_some() {
            formatted.extend(texts.next().unwrap_or_default());
        } else {
            formatted.push(byte);
        }
    }
    formatted.extend(texts.flatten());
    formatted
}

fn function_of_one(op: Op) -> Option<fn(f64) -> f64> {
    Some(match op {
        Op::TO_NUMBER => |a| a,
        Op::TO_BOOLEAN => |a| truth(a != 0.0),
        Op::NOT => |a| truth(a == 0.0),
        Op::NEGATE => |a| -a,
        Op::BIT_NOT => |a| (!integer(a)).into(),
        Op::INT => scalar::floor,
        Op::ABS => f64::abs,
        Op::SIN => f64::sin,
        Op::COS => f64::cos,
        Op::ARCTAN => f64::atan,
        Op::EXP => f64::exp,
        Op::VEC_X => |direction| [0.0, -1.0, 0.0, 1.0][integer(direction) as usize % 4],
        Op::VEC_Y => |direction| [-1.0, 0.0, 1.0, 0.0][integer(direction) as usize % 4],
        _ => return None,
    })
}

fn function_of_two(op: Op) -> Option<fn(f64, f64) -> f64> {
    Some(match op {
        Op::ADD => |a, b| a + b,
        Op::SUBTRACT => |a, b| a - b,
        Op::MULTIPLY => |a, b| a * b,
        Op::DIVIDE => scalar::divide,
        Op::MODULO => scalar::remainder,
        Op::POWER => f64::powf,
        Op::LESS => |a, b| truth(compare(a, b).is_lt()),
        Op::GREATER => |a, b| truth(compare(a, b).is_gt()),
        Op::LESS_EQUAL => |a, b| truth(compare(a, b).is_le()),
        Op::GREATER_EQUAL => |a, b| truth(compare(a, b).is_ge()),
        Op::BIT_OR => |a, b| (integer(a) | integer(b)).into(),
        Op::BIT_AND => |a, b| (integer(a) & integer(b)).into(),
        Op::BIT_XOR => |a, b| (integer(a) ^ integer(b)).into(),
        Op::SHIFT_LEFT => |a, b| integer(a).wrapping_shl(integer(b) as u32).into(),
        Op::SHIFT_RIGHT => |a, b| integer(a).wrapping_shr(integer(b) as u32).into(),
        Op::LOG => |base, a| a.log(base),
        Op::MIN => f64::min,
        Op::MAX => f64::max,
        // Runs must repeat, and compilers differ in which bound they push first.
        Op::RANDOM => f64::midpoint,
        Op::GET_ANGLE => |dx, dy| (-dy).atan2(dx).rem_euclid(2.0 * PI),
        Op::GET_DIR => |dx, dy| match dx.abs() > dy.abs() {
            true => 1.0 + 2.0 * truth(dx > 0.0),
            false => 2.0 * truth(dy > 0.0),
        },
        _ => return None,
    })
}
