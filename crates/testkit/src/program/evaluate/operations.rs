//! Values, and the operators and built-ins that generated programs apply to them.

use crate::scalar::{self, compare, integer};
use Value::{List, Number, Text};

#[derive(Clone)]
pub(super) enum Value {
    Number(f64),
    Text(String),
    List(Vec<Value>),
}

impl From<bool> for Value {
    fn from(holds: bool) -> Self {
        Number(scalar::truth(holds))
    }
}

impl Value {
    pub(super) fn number(&self) -> f64 {
        match self {
            Number(number) => *number,
            Text(text) if text.is_empty() => 0.0,
            Text(text) => scalar::leading_number(text.trim_start().as_bytes()).unwrap_or(-1.0),
            List(_) => 0.0,
        }
    }

    fn text(&self) -> String {
        match self {
            Number(number) => scalar::text_of(*number),
            Text(text) => text.clone(),
            List(items) => items.iter().map(Self::text).collect::<Vec<_>>().join(","),
        }
    }

    pub(super) fn items(&self) -> &[Self] {
        match self {
            List(items) => items,
            _ => unreachable!("the generator asks for items of lists only"),
        }
    }

    fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Text(a), Text(b)) => a.eq_ignore_ascii_case(b),
            _ => compare(self.number(), other.number()).is_eq(),
        }
    }

    fn indexes_of(&self, wanted: &Self) -> impl Iterator<Item = Self> {
        let items = self.items().iter().zip(0..);
        items.filter_map(|(item, index)| item.equals(wanted).then_some(Number(index.into())))
    }
}

/// Arguments as the interpreter's trace has them.
pub(super) fn show(values: &[Value]) -> String {
    let shown = values.iter().map(|value| match value {
        Number(_) => value.text(),
        Text(text) => format!("\"{}\"", text.as_bytes().escape_ascii()),
        List(items) => format!("{{{}}}", show(items)),
    });
    shown.collect::<Vec<_>>().join(", ")
}

pub(super) fn prefix(operator: &str, operand: &Value) -> Value {
    match operator {
        "@" => Text(operand.text()),
        "!" => (operand.number() == 0.0).into(),
        "-" => Number(-operand.number()),
        "+" => Number(operand.number()),
        "~" => Number((!integer(operand.number())).into()),
        _ => unreachable!("the generator has no prefix `{operator}`"),
    }
}

pub(super) fn infix(left: &Value, operator: &str, right: &Value) -> Value {
    let (a, b) = (left.number(), right.number());
    let joined = |between| Text(left.text() + between + &right.text());
    match operator {
        "+" => Number(a + b),
        "-" => Number(a - b),
        "*" => Number(a * b),
        "/" => Number(scalar::divide(a, b)),
        "%" => Number(scalar::remainder(a, b)),
        "^" => Number(a.powf(b)),
        "&" => Number((integer(a) & integer(b)).into()),
        "|" => Number((integer(a) | integer(b)).into()),
        "xor" => Number((integer(a) ^ integer(b)).into()),
        "<<" => Number(integer(a).wrapping_shl(integer(b) as u32).into()),
        ">>" => Number(integer(a).wrapping_shr(integer(b) as u32).into()),
        "==" => left.equals(right).into(),
        "!=" => (!left.equals(right)).into(),
        "<" => compare(a, b).is_lt().into(),
        "<=" => compare(a, b).is_le().into(),
        ">" => compare(a, b).is_gt().into(),
        ">=" => compare(a, b).is_ge().into(),
        "in" => right.indexes_of(left).next().is_some().into(),
        "@" => joined(""),
        "SPC" => joined(" "),
        "NL" => joined("\n"),
        "TAB" => joined("\t"),
        _ => unreachable!("the generator has no operator `{operator}`"),
    }
}

pub(super) fn function(name: &str, arguments: &[Value]) -> Value {
    match (name, arguments) {
        ("float", [a]) => Number(a.number()),
        ("int", [a]) => Number(scalar::floor(a.number())),
        ("abs", [a]) => Number(a.number().abs()),
        ("min", [a, b]) if compare(a.number(), b.number()).is_gt() => Number(b.number()),
        ("max", [a, b]) if compare(a.number(), b.number()).is_lt() => Number(b.number()),
        ("min" | "max", [a, _]) => Number(a.number()),
        ("pow", [base, power]) => infix(base, "^", power),
        ("log", [base, a]) if base.number() <= 0.0 || a.number() <= 0.0 => Number(0.0),
        ("log", [base, a]) => Number(scalar::divide(a.number().ln(), base.number().ln())),
        ("arraylen", [list]) => method(list, "size", &[]),
        ("format", [_, a, b]) => Text(format!("{}/{}", a.text(), b.text())),
        _ => unreachable!("the generator does not call `{name}` so"),
    }
}

pub(super) fn method(receiver: &Value, name: &str, arguments: &[Value]) -> Value {
    let count = arguments.get(1).map_or(-1.0, Value::number);
    match (name, arguments) {
        ("size", []) => Number(receiver.items().len() as f64),
        ("length", []) => Number(receiver.text().len() as f64),
        ("index", [item]) => receiver.indexes_of(item).next().unwrap_or(Number(-1.0)),
        ("indices", [item]) => List(receiver.indexes_of(item).collect()),
        ("starts", [part]) => (receiver.text().to_lowercase())
            .starts_with(&part.text().to_lowercase())
            .into(),
        ("subarray", [start, ..]) => {
            List(scalar::slice(receiver.items(), start.number(), count).to_vec())
        }
        ("substring", [start, ..]) => {
            let letters: Vec<_> = receiver.text().chars().collect();
            Text(
                scalar::slice(&letters, start.number(), count)
                    .iter()
                    .collect(),
            )
        }
        _ => unreachable!("the generator does not call `.{name}` so"),
    }
}
