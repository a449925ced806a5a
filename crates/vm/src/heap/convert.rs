//! Conversions between the kinds of value, and their order.

use super::{Heap, Kind, ObjectId, TextId, Value};
use crate::{Halt, scalar};
use std::cmp::Ordering;

/// An array may hold itself, so its text goes only this deep.
const DEEPEST_TEXT: usize = 64;
/// The same for a trace, which is also cut at a length.
const DEEPEST_SHOWN: usize = 6;
const LONGEST_SHOWN: usize = 4096;

impl Heap {
    /// The value as a number. An object is 1 and an array 0.
    #[inline]
    pub fn number(&self, value: Value) -> f64 {
        match value {
            Value::Number(number) => number,
            other => self.number_of_other(other),
        }
    }

    fn number_of_other(&self, value: Value) -> f64 {
        match value {
            Value::Unset | Value::Null => 0.0,
            Value::Number(number) => number,
            Value::Text(text) => {
                self.charge(4 + self.bytes(text).len() / 2);
                scalar::read(self.bytes(text))
            }
            Value::Object(id) => scalar::truth(matches!(self.object(id).kind, Kind::Plain)),
            Value::Function(_) => 1.0,
        }
    }

    /// The value as a text.
    #[inline]
    pub fn text(&mut self, value: Value) -> Result<TextId, Halt> {
        match value {
            Value::Text(text) => Ok(text),
            other => self.text_of_other(other),
        }
    }

    fn text_of_other(&mut self, value: Value) -> Result<TextId, Halt> {
        let mut written = Ok(());
        let text = self.build_text(0, |heap, text| written = heap.write(value, 0, text))?;
        written?;
        self.reserve(self.bytes(text).len())?;
        Ok(text)
    }

    fn write(&self, value: Value, depth: usize, text: &mut Vec<u8>) -> Result<(), Halt> {
        let bytes = match value {
            Value::Unset | Value::Null => return Ok(()),
            Value::Number(number) => {
                self.write_number(number, text);
                return Ok(());
            }
            Value::Text(id) => self.bytes(id),
            Value::Function(_) => b"function",
            Value::Object(id) => match self.object(id).kind {
                Kind::Plain => self.symbols.spelling(self.object(id).label),
                Kind::Boxed(inner) => return self.write(inner, depth, text),
                _ if depth == DEEPEST_TEXT => b"",
                _ => return self.write_items(id, depth, text),
            },
        };
        // A growing buffer has up to twice the room that it needs.
        self.check_room(2 * (text.len() + bytes.len()))?;
        text.extend_from_slice(bytes);
        Ok(())
    }

    fn write_items(&self, id: ObjectId, depth: usize, text: &mut Vec<u8>) -> Result<(), Halt> {
        for (index, &item) in self.object(id).items.iter().enumerate() {
            self.spend(3)?;
            self.check_room(2 * text.len())?;
            text.extend((index > 0).then_some(b','));
            self.write(item, depth + 1, text)?;
        }
        Ok(())
    }

    fn write_number(&self, number: f64, text: &mut Vec<u8>) {
        let start = text.len();
        scalar::write(number, self.decimals, text);
        let is_quick = number == f64::from(number as i32);
        self.charge((text.len() - start) * if is_quick { 1 } else { 8 });
    }

    /// The value as a trace has it: as source, shortened if it is large.
    pub fn show(&self, value: Value) -> String {
        let mut text = Vec::new();
        self.write_shown(value, 0, &mut text);
        self.charge(16 + text.len());
        String::from_utf8_lossy(&text).into_owned()
    }

    fn write_shown(&self, value: Value, depth: usize, text: &mut Vec<u8>) {
        match value {
            Value::Unset => text.push(b'0'),
            Value::Null => text.extend(b"null"),
            Value::Number(number) => self.write_number(number, text),
            Value::Function(_) => text.extend(b"function"),
            Value::Text(id) => {
                text.push(b'"');
                write_escaped(self.bytes(id), text);
                text.push(b'"');
            }
            Value::Object(id) => match self.object(id).kind {
                Kind::Boxed(inner) => self.write_shown(inner, depth, text),
                Kind::Array => self.write_shown_items(id, depth, text),
                _ => {
                    // Which spelling of a name comes first depends on the compiler.
                    let start = text.len();
                    write_escaped(self.symbols.spelling(self.object(id).label), text);
                    text[start..].make_ascii_lowercase();
                }
            },
        }
    }

    fn write_shown_items(&self, id: ObjectId, depth: usize, text: &mut Vec<u8>) {
        text.push(b'{');
        for (index, &item) in self.object(id).items.iter().enumerate() {
            text.extend(if index > 0 { ", " } else { "" }.bytes());
            if depth == DEEPEST_SHOWN || text.len() > LONGEST_SHOWN {
                text.extend(b"...");
                break;
            }
            self.write_shown(item, depth + 1, text);
        }
        text.push(b'}');
    }

    /// The order that every comparison uses. Two texts are compared without regard to letter case.
    #[inline]
    pub(crate) fn compare(&mut self, a: Value, b: Value) -> Result<Ordering, Halt> {
        match (a, b) {
            (Value::Number(a), Value::Number(b)) => Ok(scalar::compare(a, b)),
            _ => self.compare_others(self.unless_vacant(a), self.unless_vacant(b)),
        }
    }

    fn compare_others(&mut self, a: Value, b: Value) -> Result<Ordering, Halt> {
        use Value::{Function, Object, Text};
        let is_plain = |id| matches!(self.object(id).kind, Kind::Plain);
        Ok(match (a, b) {
            (Function(a), Function(b)) => a.cmp(&b),
            (Object(a), Object(b)) if is_plain(a) || is_plain(b) => a.0.cmp(&b.0),
            (Text(_) | Object(_), Text(_) | Object(_)) => {
                let (a, b) = (self.text(a)?, self.text(b)?);
                let (a, b) = (self.bytes(a), self.bytes(b));
                self.spend(1 + a.len().min(b.len()) / 4)?;
                scalar::compare_texts(a, b)
            }
            (Object(_), _) => Ordering::Greater,
            (_, Object(_)) => Ordering::Less,
            _ => scalar::compare(self.number(a), self.number(b)),
        })
    }

    /// The value, or `Unset` for an object that only stands for an unset variable.
    #[inline]
    pub(crate) fn unless_vacant(&self, value: Value) -> Value {
        match value {
            Value::Object(id) if self.object(id).is_vacant() => Value::Unset,
            _ => value,
        }
    }

    /// The value as an array. A text with commas gives its parts, and any other scalar none.
    pub(crate) fn list(&mut self, value: Value) -> Result<ObjectId, Halt> {
        match value {
            Value::Object(id) => Ok(id),
            Value::Text(text) => {
                self.spend(self.bytes(text).len() / 16)?;
                match self.bytes(text).contains(&b',') {
                    true => self.split(text, |byte| byte == b',', true),
                    false => self.new_array(Vec::new()),
                }
            }
            _ => self.new_array(Vec::new()),
        }
    }

    pub(crate) fn split(
        &mut self,
        text: TextId,
        is_separator: impl Fn(u8) -> bool,
        keeps_empty: bool,
    ) -> Result<ObjectId, Halt> {
        let (array, length) = (self.new_array(Vec::new())?, self.bytes(text).len());
        self.spend(length / 2)?;
        let mut start = 0;
        while start <= length {
            let rest = &self.bytes(text)[start..];
            let size = rest.iter().take_while(|&&byte| !is_separator(byte)).count();
            if size > 0 || keeps_empty {
                let part = self.part_of_text(text, start..start + size)?;
                self.set_item(array, self.object(array).items.len(), part)?;
            }
            start += size + 1;
        }
        Ok(array)
    }

    pub(crate) fn part_of_text(
        &mut self,
        text: TextId,
        range: std::ops::Range<usize>,
    ) -> Result<Value, Halt> {
        let part = self.build_text(range.len(), |heap, part| {
            part.extend_from_slice(&heap.bytes(text)[range]);
        });
        part.map(Value::Text)
    }
}

fn write_escaped(bytes: &[u8], text: &mut Vec<u8>) {
    text.extend(bytes[..bytes.len().min(LONGEST_SHOWN)].escape_ascii());
    if bytes.len() > LONGEST_SHOWN {
        text.extend(b"...");
    }
}
