//! The instructions that compute with numbers, or compare.

use super::Machine;
use crate::scalar::{self, bits, truth};
use crate::{Halt, Host, Symbol, Value};
use bytewright_gs2::bytecode::Op;
use std::cmp::Ordering;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

impl<H: Host> Machine<H> {
    #[inline(always)]
    pub(super) fn unary(&mut self, function: impl FnOnce(f64) -> f64) -> Result<(), Halt> {
        let a = self.pop_number()?;
        self.task.push(Value::Number(function(a)));
        Ok(())
    }

    #[inline(always)]
    pub(super) fn binary(&mut self, function: impl FnOnce(f64, f64) -> f64) -> Result<(), Halt> {
        let b = self.pop_number()?;
        self.unary(|a| function(a, b))
    }

    #[inline(always)]
    pub(super) fn comparison(&mut self, holds: impl FnOnce(Ordering) -> bool) -> Result<(), Halt> {
        let (b, a) = (self.pop_value()?, self.pop_value()?);
        let order = self.heap.compare(a, b)?;
        self.task.push(holds(order).into());
        Ok(())
    }

    #[inline(never)]
    pub(super) fn compute_with_numbers(&mut self, op: Op, mode: u32) -> Result<(), Halt> {
        if let Some(function) = function_of_one(op) {
            return self.unary(function);
        }
        if let Some(function) = function_of_two(op) {
            return self.binary(function);
        }
        let result = match op {
            Op::PI => Value::Number(PI),
            Op::RANDOM => {
                let (b, a) = (self.pop_number()?, self.pop_number()?);
                Value::Number(self.host.random(a, b))
            }
            Op::IN_RANGE => {
                let (high, low) = (self.pop_number()?, self.pop_number()?);
                scalar::in_range(self.pop_number()?, low, high, mode).into()
            }
            Op::MIN | Op::MAX | Op::COMPARE => {
                let (b, a) = (self.pop_value()?, self.pop_value()?);
                match (op, self.heap.compare(a, b)?) {
                    (Op::COMPARE, order) => Value::Number((order as i8).into()),
                    (Op::MIN, Ordering::Greater) | (Op::MAX, Ordering::Less) => b,
                    _ => a,
                }
            }
            Op::WAIT_FOR => {
                let (seconds, event, object) =
                    (self.pop_number()?, self.pop_text()?, self.pop_text()?);
                let first = self.task.arguments.len();
                self.task.arguments.extend([object, event].map(Value::Text));
                self.task.arguments.push(Value::Number(seconds));
                return self.call_host(None, Symbol::WAIT_FOR, first);
            }
            _ => return self.compute_with_texts(op),
        };
        self.task.push(result);
        Ok(())
    }
}

fn function_of_one(op: Op) -> Option<fn(f64) -> f64> {
    Some(match op {
        Op::TO_BOOLEAN => |a| truth(a != 0.0),
        Op::NOT => |a| truth(a == 0.0),
        Op::NEGATE => |a| -a,
        Op::BIT_NOT => |a| (!bits(a)).into(),
        Op::INT => scalar::floor,
        Op::ABS => f64::abs,
        Op::SIN => f64::sin,
        Op::COS => f64::cos,
        Op::ARCTAN => f64::atan,
        Op::EXP => f64::exp,
        Op::VEC_X => |direction| truth(bits(direction) == 3) - truth(bits(direction) == 1),
        Op::VEC_Y => |direction| truth(bits(direction) == 2) - truth(bits(direction) == 0),
        _ => return None,
    })
}

fn function_of_two(op: Op) -> Option<fn(f64, f64) -> f64> {
    Some(match op {
        Op::POWER => f64::powf,
        Op::EAGER_AND => |a, b| truth(a != 0.0 && b != 0.0),
        Op::EAGER_OR => |a, b| truth(a != 0.0 || b != 0.0),
        Op::BIT_OR => |a, b| (bits(a) | bits(b)).into(),
        Op::BIT_AND => |a, b| (bits(a) & bits(b)).into(),
        Op::BIT_XOR => |a, b| (bits(a) ^ bits(b)).into(),
        Op::SHIFT_LEFT => |a, b| bits(a).wrapping_shl(bits(b) as u32).into(),
        Op::SHIFT_RIGHT => |a, b| bits(a).wrapping_shr(bits(b) as u32).into(),
        Op::LOG => scalar::log,
        Op::GET_ANGLE => |dx, dy| match dx == 0.0 && dy == 0.0 {
            true => FRAC_PI_2,
            false => (-dy).atan2(dx).rem_euclid(TAU),
        },
        Op::GET_DIR => |dx, dy| match dx.abs() > dy.abs() {
            true => 1.0 + 2.0 * truth(dx > 0.0),
            false => 2.0 * truth(dy >= 0.0),
        },
        _ => return None,
    })
}
