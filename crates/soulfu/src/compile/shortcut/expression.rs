//! Reads a plain expression by recursive descent.

use super::Reader;
use crate::bytecode::{Call, Op, Operand, Type, Variable};
use crate::syntax::{Kind, MAX_TOKENS, Rank, Usual, operator_at, plain_string, short_number};
use bytewright_core::Span;

/// How near the line has come to losing a group, as `(a + b * c) * 2 + (d)` does. That takes
/// three things in this order: a group of more than one operation, an operand without
/// parentheses, and another `(`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hazard {
    NoGroup,
    SafeGroups,
    AfterGroup,
    AfterOperand,
}

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub(super) kind: Type,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// A single token.
    Bare,
    /// An operation that is not in parentheses.
    Binary,
    Other,
}

impl Value {
    fn bare(kind: Type) -> Self {
        Self {
            kind,
            form: Form::Bare,
        }
    }
}

impl Reader<'_, '_, '_> {
    /// Operands joined by operators that bind more tightly than `floor`.
    #[inline(always)]
    pub(super) fn expression(&mut self, floor: Rank, signs: bool) -> Option<Value> {
        let left = self.operand(signs)?;
        self.next = match self.peek() {
            b')' | b',' | 0 => None,
            _ => operator_at(self.text, self.at).map(|(op, end)| (op, Rank::of(op), end)),
        };
        if self.next.is_some() {
            self.operators(left, floor)
        } else {
            Some(left)
        }
    }

    fn operators(&mut self, mut left: Value, floor: Rank) -> Option<Value> {
        let (mut previous, mut is_flat) = (
            floor,
            left.form == Form::Bare && self.hazard == Hazard::NoGroup,
        );
        while let Some((op, rank, end)) = self.next.filter(|&(_, rank, _)| rank > floor) {
            if rank > Rank::Product
                || self.tokens >= MAX_TOKENS
                || (op == Op::DIVIDE && self.generator.parser.expander.is_stale_slash(self.tokens))
            {
                return None;
            }
            self.has_division |= op == Op::DIVIDE;
            (self.at, self.tokens) = (end, self.tokens + 1);
            let left_end = self.generator.emitter.code.len();
            let mut right = self.expression(rank, op != Op::MODULUS)?;
            // Past an operand with an operator of its own, a chain is sure to group to the right.
            if rank == Rank::Logical && right.form == Form::Binary {
                if op == Op::LOGICALAND && matches!(self.next, Some((Op::LOGICALOR, ..))) {
                    return None;
                }
                right = self.operators(right, floor)?;
            }
            // Any other chain must be a product or flat, and then it groups to the left.
            is_flat &= right.form == Form::Bare && (previous == floor || previous == rank);
            if rank == previous && rank != Rank::Product && !is_flat {
                return None;
            }
            previous = rank;
            left = Value {
                kind: self.binary(op, left.kind, left_end, right.kind)?,
                form: Form::Binary,
            };
        }
        Some(left)
    }

    #[inline(always)]
    fn binary(&mut self, mut op: Op, left: Type, left_end: usize, right: Type) -> Option<Type> {
        if left == Type::Float || right == Type::Float {
            op = op.float_twin()?;
            self.convert(right, Type::Float);
            if left == Type::Int {
                self.generator.emitter.insert(left_end, Op::TOFLOAT);
            }
        }
        self.emit(op, Operand::None);
        op.result()
    }

    /// `signs` says whether a `-` before a digit is a part of the number here.
    #[inline(always)]
    pub(super) fn operand(&mut self, signs: bool) -> Option<Value> {
        let first = self.peek();
        if self.hazard == Hazard::AfterGroup {
            self.hazard = if first == b'(' {
                Hazard::SafeGroups
            } else {
                Hazard::AfterOperand
            };
        }
        match first {
            ..b'0' => self.marked_operand(first, signs),
            b'0'..=b'9' => self.number(),
            _ => self.named_operand(),
        }
    }

    #[inline(never)]
    fn number(&mut self) -> Option<Value> {
        let (number, length) = short_number(&self.words[self.at..])?;
        self.advance(length);
        self.constant(&number).map(Value::bare)
    }

    /// A variable, a macro or a call.
    #[inline(never)]
    fn named_operand(&mut self) -> Option<Value> {
        let start = self.at;
        let kind = match self.word()? {
            Usual::Variable(variable) => {
                self.emit(Op::PUSH, Operand::Variable(variable));
                return self.readable_type(variable).map(Value::bare);
            }
            Usual::Fixed(&Kind::Builtin(op)) => self.built_in(op).and(op.result())?,
            Usual::Fixed(number) => return self.constant(number).map(Value::bare),
            Usual::Name => self.call(start)?,
            Usual::ScratchString(number) if self.hazard != Hazard::AfterOperand => {
                self.tokens += "(n)".len();
                self.generator.parser.expander.has_shifted = true;
                self.constant(number)?;
                self.emit(Op::STRING, Operand::None);
                Type::Int
            }
            Usual::ScratchString(_) => return None,
        };
        Some(Value {
            kind,
            form: Form::Other,
        })
    }

    /// A group, a string, a character, a negative number or an operand with `-` or `!`.
    #[inline(never)]
    fn marked_operand(&mut self, first: u8, signs: bool) -> Option<Value> {
        let (start, tokens) = (self.at, self.tokens);
        self.advance(1);
        let (kind, form) = match first {
            _ if tokens >= MAX_TOKENS => return None,
            b'(' if self.hazard != Hazard::AfterOperand => {
                self.hazard = Hazard::SafeGroups;
                let value = self.expression(Rank::Comma, true)?;
                self.expect(b')')?;
                if self.tokens - tokens != "(a+b)".len() {
                    self.hazard = self.hazard.max(Hazard::AfterGroup);
                }
                (value.kind, Form::Other)
            }
            // After a `/`, the parser must judge whether the string table has the string.
            b'"' if !self.has_division => {
                let text = plain_string(&self.generator.context.source.text[start..])?;
                self.at = start + text.len() + 2;
                let span = Span::new(start, self.at);
                self.generator.emitter.push_string(text.into(), span);
                (Type::Int, Form::Bare)
            }
            // A `-` after it could be a sign.
            b'\'' if let [value @ b' '..=b'~', b'\'', ..] = self.text[self.at..] => {
                self.at += 2;
                if self.peek() == b'-' {
                    return None;
                }
                (self.constant(&Kind::Int(value.into()))?, Form::Bare)
            }
            b'-' if signs && self.text.get(self.at)?.is_ascii_digit() => {
                let (magnitude, length) = short_number(&self.words[self.at..])?;
                self.at += length;
                let negative = match magnitude {
                    Kind::Int(value) => Kind::Int(-value),
                    Kind::Float(bits) => Kind::Float((-f32::from_bits(bits)).to_bits()),
                    _ => Kind::Float((-1f32).to_bits()),
                };
                (self.constant(&negative)?, Form::Bare)
            }
            b'-' | b'!' if !matches!(self.peek(), b'-' | b'!') => {
                let op = if first == b'-' {
                    Op::NEGATE
                } else {
                    Op::LOGICALNOT
                };
                let op = op.for_type(self.operand(true)?.kind)?;
                self.emit(op, Operand::None);
                (op.result()?, Form::Other)
            }
            _ => return None,
        };
        Some(Value { kind, form })
    }

    /// The arguments of a built-in.
    #[inline(always)]
    pub(super) fn built_in(&mut self, op: Op) -> Option<()> {
        self.arguments(op.row().pops.as_bytes())?;
        self.emit(op, Operand::None);
        Some(())
    }

    /// The arguments of the script function whose name was just read from `start`.
    #[inline(never)]
    pub(super) fn call(&mut self, start: usize) -> Option<Type> {
        let name = &self.words[start..self.at];
        let callee = self.generator.context.scope.callee(name)?;
        self.arguments(&callee.parameters)?;
        self.emit(Op::CALLFUNCTION, Operand::Call(Call::unlinked(name)));
        Some(callee.result)
    }

    /// `( VALUE, ... )`, with a value for each of these type letters.
    pub(super) fn arguments(&mut self, letters: &[u8]) -> Option<()> {
        if self.hazard == Hazard::AfterOperand || self.tokens >= MAX_TOKENS {
            return None;
        }
        self.expect(b'(')?;
        for (number, &letter) in letters.iter().enumerate() {
            if number > 0 {
                self.expect(b',')?;
            }
            let value = self.expression(Rank::Comma, true)?;
            self.convert(value.kind, Type::of_letter(letter));
        }
        self.expect(b')')
    }

    /// The type of a variable, if it has been assigned.
    #[inline(always)]
    pub(super) fn readable_type(&self, variable: Variable) -> Option<Type> {
        let kind = self.generator.context.properties().type_of(variable);
        kind.filter(|_| self.generator.body.assigned.has(variable))
    }

    #[inline(always)]
    fn constant(&mut self, token: &Kind) -> Option<Type> {
        match *token {
            Kind::Int(value) => self.emit(Op::PUSH, Operand::int(value)),
            Kind::Float(bits) => self.emit(Op::PUSH, Operand::Float(bits)),
            Kind::FloatOne => self.emit(Op::PUSH, Operand::FloatOne),
            _ => return None,
        }
        Some(match token {
            Kind::Int(_) => Type::Int,
            _ => Type::Float,
        })
    }

    #[inline(always)]
    pub(super) fn convert(&mut self, from: Type, to: Type) {
        if from != to {
            self.emit(Op::converting_to(to), Operand::None);
        }
    }
}
