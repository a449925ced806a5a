//! The instructions that compute with texts.

use super::Machine;
use crate::{Halt, Host, TextId, Value, format, scalar};
use bytewright_gs2::bytecode::Op;
use memchr::memmem;

impl<H: Host> Machine<H> {
    pub(super) fn compute_with_texts(&mut self, op: Op) -> Result<(), Halt> {
        let result = match op {
            Op::TO_STRING => Value::Text(self.pop_text()?),
            Op::TRANSLATE => {
                let text = Value::Text(self.pop_text()?);
                self.host.translate(text, &mut self.heap)?
            }
            Op::LENGTH => {
                let text = self.pop_text()?;
                Value::Number(self.heap.bytes(text).len() as f64)
            }
            Op::TRIM => {
                let text = self.pop_text()?;
                let bytes = self.heap.bytes(text);
                self.heap.charge(bytes.len() / 4);
                let start = bytes.len() - bytes.trim_ascii_start().len();
                (self.heap).part_of_text(text, start..start + bytes.trim_ascii().len())?
            }
            Op::CHAR => {
                let code = scalar::bits(self.pop_number()?);
                self.heap.new_text(&[code as u8])?
            }
            Op::CHAR_AT => {
                let (index, text) = (self.pop_number()?, self.pop_text()?);
                self.substring(text, index, scalar::truth(scalar::index(index).is_some()))?
            }
            Op::SUBSTRING => {
                let (count, start) = (self.pop_number()?, self.pop_number()?);
                let text = self.pop_text()?;
                self.substring(text, start, count)?
            }
            Op::FORMAT => {
                let first = self.pop_arguments()?;
                let text = format::format(&self.task.arguments[first..], &mut self.heap)?;
                self.task.arguments.truncate(first);
                text
            }
            Op::ADD_OR_JOIN => match (self.pop_value()?, self.pop_value()?) {
                (b @ Value::Text(_), a) | (b, a @ Value::Text(_)) => {
                    let (a, b) = (self.heap.text(a)?, self.heap.text(b)?);
                    self.combine_texts(Op::JOIN, a, b)?
                }
                (b, a) => Value::Number(self.heap.number(a) + self.heap.number(b)),
            },
            Op::JOIN | Op::STARTS | Op::ENDS | Op::TOKENIZE | Op::POS | Op::POSITIONS => {
                let (b, a) = (self.pop_text()?, self.pop_text()?);
                self.combine_texts(op, a, b)?
            }
            _ => return self.compute_with_arrays(op),
        };
        self.task.push(result);
        Ok(())
    }

    fn substring(&mut self, text: TextId, start: f64, count: f64) -> Result<Value, Halt> {
        let range = scalar::part(self.heap.bytes(text).len(), start, count);
        self.heap.part_of_text(text, range)
    }

    fn combine_texts(&mut self, op: Op, left: TextId, right: TextId) -> Result<Value, Halt> {
        let (a, b) = (self.heap.bytes(left), self.heap.bytes(right));
        Ok(match op {
            Op::JOIN => Value::Text(self.heap.build_text(a.len() + b.len(), |heap, text| {
                text.extend_from_slice(heap.bytes(left));
                text.extend_from_slice(heap.bytes(right));
            })?),
            Op::STARTS | Op::ENDS => {
                self.heap.charge(b.len() / 4);
                let spare = a.len().saturating_sub(b.len());
                let part = match op {
                    Op::STARTS => &a[..a.len() - spare],
                    _ => &a[spare..],
                };
                part.eq_ignore_ascii_case(b).into()
            }
            Op::TOKENIZE => {
                self.heap.charge(b.len() / 4);
                let mut separates = [false; 256];
                b.iter().for_each(|&byte| separates[byte as usize] = true);
                Value::Object((self.heap).split(left, |byte| separates[byte as usize], false)?)
            }
            Op::POS => Value::Number(self.find(left, right, 0)?.map_or(-1.0, |at| at as f64)),
            _ => self.positions(left, right)?,
        })
    }

    fn find(&self, text: TextId, part: TextId, start: usize) -> Result<Option<usize>, Halt> {
        let (rest, part) = (&self.heap.bytes(text)[start..], self.heap.bytes(part));
        let found = memmem::find(rest, part);
        (self.heap).spend(4 + found.unwrap_or(rest.len()) / 8 + part.len())?;
        Ok(found.map(|at| start + at))
    }

    fn positions(&mut self, text: TextId, part: TextId) -> Result<Value, Halt> {
        let array = self.heap.new_array(Vec::new())?;
        let mut start = 0;
        while !self.heap.bytes(part).is_empty()
            && let Some(at) = self.find(text, part, start)?
        {
            self.append(array, Value::Number(at as f64))?;
            start = at + 1;
        }
        Ok(Value::Object(array))
    }
}
