//! Reads one plain statement by recursive descent, and writes its code on the way.

use super::{Compiled, Shortcut};
use crate::bytecode::{Call, Op, Operand, Type, Variable, Width, write};
use crate::surroundings::Lookup;
use crate::syntax::{
    Expander, Kind, Line, MAX_TOKENS, Rank, operator_at, plain_string, short_number, type_named,
};

/// How near the line has come to losing a group, which takes a group other than `(a + b)`, then
/// an operand without parentheses, then another `(`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hazard {
    NoGroup,
    SafeGroups,
    AfterGroup,
    AfterOperand,
}

#[derive(Clone, Copy)]
struct Value {
    kind: Type,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Bare,
    Binary,
    Other,
}

/// Reads one line, and writes its code. Every `None` gives the line up.
pub(super) struct Reader<'a, 'r> {
    /// The text up to the end of the line.
    line: &'a [u8],
    pub(super) at: usize,
    /// How many tokens have been read.
    pub(super) tokens: usize,
    /// The binary operator after the last operand, with its rank and its end.
    next: Option<(Op, Rank, usize)>,
    /// A bit for the token position of each `/`.
    pub(super) divisions: u64,
    hazard: Hazard,
    expander: &'r Expander<'a>,
    shortcut: &'r mut Shortcut<'a>,
}

impl<'a, 'r> Reader<'a, 'r> {
    #[inline(always)]
    pub(super) fn new(
        line: Line,
        expander: &'r Expander<'a>,
        shortcut: &'r mut Shortcut<'a>,
    ) -> Self {
        Self {
            line: &expander.source().text[..line.span.end as usize],
            at: line.span.start as usize,
            tokens: 0,
            next: None,
            divisions: 0,
            hazard: Hazard::NoGroup,
            expander,
            shortcut,
        }
    }

    /// Gives the first token, and the local that the statement assigns.
    #[inline(always)]
    pub(super) fn statement(&mut self, returns: Type) -> Option<(Kind, Option<Variable>)> {
        let (first, name) = self.word(*self.line.get(self.at)?)?;
        let mut assigned = None;
        match first {
            Kind::Variable(target) => assigned = self.store(target)?,
            Kind::If | Kind::While => {
                self.arguments(b"I")?;
                self.emit(Op::IFFALSEJUMP, Operand::Jump(0));
            }
            Kind::Else => {}
            Kind::Return => {
                if self.peek() == b'(' {
                    self.arguments(&[returns.letter()])?;
                } else {
                    let value = self.operand(false)?;
                    self.convert(value.kind, returns);
                }
                self.emit(
                    if returns == Type::Int {
                        Op::RETURNINT
                    } else {
                        Op::RETURNFLOAT
                    },
                    Operand::None,
                );
            }
            _ => _ = self.call(first, name)?,
        }
        self.peek();
        matches!(self.line[self.at..], [] | [b'/', b'/', ..]).then_some((first, assigned))
    }

    /// `= VALUE`, `++` or `--` after a variable. Gives the variable if it is a local.
    #[inline(always)]
    fn store(&mut self, target: Variable) -> Option<Option<Variable>> {
        self.peek();
        let (op, end) = match self.line[self.at..] {
            [b'=', b' ', ..] => (Op::EQUALS, self.at + 2),
            _ => operator_at(self.line, self.at)?,
        };
        (self.at, self.tokens) = (end, self.tokens + 1);
        let kind = match op {
            Op::EQUALS => self.expression(Rank::Comma, true)?.kind,
            Op::INCREMENT | Op::DECREMENT => self.read(target)?,
            _ => return None,
        };
        self.emit(
            if kind == Type::Int {
                op
            } else {
                op.float_twin()?
            },
            Operand::Variable(target),
        );
        Some(Some(target).filter(|target| !matches!(target, Variable::Property { .. })))
    }

    /// Operands joined by operators that bind more tightly than `floor`.
    #[inline(always)]
    fn expression(&mut self, floor: Rank, signs: bool) -> Option<Value> {
        let left = self.operand(signs)?;
        self.next = match self.peek() {
            b')' | b',' | 0 => None,
            _ => operator_at(self.line, self.at).map(|(op, end)| (op, Rank::of(op), end)),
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
                || (op == Op::DIVIDE && self.expander.is_stale_slash(self.tokens))
            {
                return None;
            }
            self.divisions |= u64::from(op == Op::DIVIDE).unbounded_shl(self.tokens as u32);
            (self.at, self.tokens) = (end, self.tokens + 1);
            let left_end = self.shortcut.compiled.code.len();
            let mut right = self.expression(rank, op != Op::MODULUS)?;
            // Past an operand with an operator of its own, a chain is sure to group to the right.
            if rank == Rank::Logical && right.form == Form::Binary {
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
                let Compiled { code, strings, .. } = &mut self.shortcut.compiled;
                code.insert(left_end, Op::TOFLOAT.byte());
                strings
                    .iter_mut()
                    .rev()
                    .take_while(|(_, push)| *push >= left_end)
                    .for_each(|(_, push)| *push += 1);
            }
        }
        self.emit(op, Operand::None);
        op.result()
    }

    /// `signs` says whether a `-` before a digit is a part of the number here.
    fn operand(&mut self, signs: bool) -> Option<Value> {
        let first = self.peek();
        if self.hazard == Hazard::AfterGroup {
            self.hazard = if first == b'(' {
                Hazard::SafeGroups
            } else {
                Hazard::AfterOperand
            };
        }
        if first < b'0' {
            return self.marked_operand(first, signs);
        }
        let (token, name) = self.word(first)?;
        let kind = match token {
            Kind::Variable(variable) => {
                self.emit(Op::PUSH, Operand::Variable(variable));
                self.read(variable)?
            }
            Kind::Builtin(_) | Kind::Name => {
                return Some(Value {
                    kind: self.call(token, name)??,
                    form: Form::Other,
                });
            }
            _ => self.constant(token)?,
        };
        Some(Value {
            kind,
            form: Form::Bare,
        })
    }

    /// A group, a string, a negative number or an operand with `-` or `!`.
    #[inline(never)]
    fn marked_operand(&mut self, first: u8, signs: bool) -> Option<Value> {
        let (start, tokens) = (self.at, self.tokens);
        (self.at, self.tokens) = (start + 1, tokens + 1);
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
            b'"' => {
                let token = plain_string(&self.line[start..])?;
                self.at = start + token.len();
                self.shortcut
                    .compiled
                    .strings
                    .push((token, self.shortcut.compiled.code.len()));
                self.emit(Op::PUSH, Operand::Int(0, Width::Long));
                (Type::Int, Form::Bare)
            }
            b'-' if signs && self.line.get(self.at)?.is_ascii_digit() => {
                let (magnitude, length) = short_number(&self.expander.source().words[self.at..])?;
                self.at += length;
                let negative = match magnitude {
                    Kind::Int(value) => Kind::Int(-value),
                    Kind::Float(bits) => Kind::Float((-f32::from_bits(bits)).to_bits()),
                    _ => Kind::Float((-1f32).to_bits()),
                };
                (self.constant(negative)?, Form::Bare)
            }
            b'-' | b'!' if !matches!(self.peek(), b'-' | b'!') => {
                let op = if first == b'-' {
                    Op::NEGATE
                } else {
                    Op::LOGICALNOT
                };
                let op = if self.operand(true)?.kind == Type::Int {
                    op
                } else {
                    op.float_twin()?
                };
                self.emit(op, Operand::None);
                (op.result()?, Form::Other)
            }
            _ => return None,
        };
        Some(Value { kind, form })
    }

    /// A call after its name. Gives the type of its result, if it has one.
    #[inline(never)]
    fn call(&mut self, function: Kind, name: &'a [u8]) -> Option<Option<Type>> {
        match function {
            Kind::Builtin(op) => {
                self.arguments(op.row().pops.as_bytes())?;
                self.emit(op, Operand::None);
                Some(op.result())
            }
            Kind::Name if type_named(name).is_none() => {
                let Lookup::Found(callee) = self.shortcut.scope.find(name) else {
                    return None;
                };
                self.arguments(&callee.parameters)?;
                self.emit(
                    Op::CALLFUNCTION,
                    Operand::Call(Call {
                        words: [0; 4],
                        name,
                    }),
                );
                Some(Some(callee.result))
            }
            _ => None,
        }
    }

    /// `( VALUE, ... )`, with a value for each of these type letters.
    fn arguments(&mut self, letters: &[u8]) -> Option<()> {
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

    #[inline(always)]
    fn word(&mut self, first: u8) -> Option<(Kind, &'a [u8])> {
        let (kind, text, length) = self
            .expander
            .usual_word(self.at, first)
            .filter(|_| self.tokens < MAX_TOKENS)?;
        (self.at, self.tokens) = (self.at + length, self.tokens + 1);
        Some((kind, text))
    }

    /// The type of a variable that may be read.
    #[inline(always)]
    fn read(&self, variable: Variable) -> Option<Type> {
        self.shortcut
            .properties
            .type_of(variable)
            .filter(|_| self.shortcut.assigned.has(variable))
    }

    #[inline(always)]
    fn constant(&mut self, token: Kind) -> Option<Type> {
        match token {
            Kind::Int(value) => self.emit(Op::PUSH, Operand::int(value)),
            Kind::Float(bits) => self.emit(Op::PUSH, Operand::Float(bits)),
            Kind::FloatOne => self.emit(Op::PUSH, Operand::FloatOne),
            _ => return None,
        }
        Some(if matches!(token, Kind::Int(_)) {
            Type::Int
        } else {
            Type::Float
        })
    }

    #[inline(always)]
    fn convert(&mut self, from: Type, to: Type) {
        if from != to {
            self.emit(
                if to == Type::Int {
                    Op::TOINT
                } else {
                    Op::TOFLOAT
                },
                Operand::None,
            );
        }
    }

    #[inline(always)]
    fn emit(&mut self, op: Op, operand: Operand<'_>) {
        write::instruction(&mut self.shortcut.compiled.code, op, operand);
    }

    #[inline(always)]
    fn expect(&mut self, mark: u8) -> Option<()> {
        (self.peek() == mark).then(|| (self.at, self.tokens) = (self.at + 1, self.tokens + 1))
    }

    /// Skips blanks, and gives the next byte, or 0 at the end of the line.
    #[inline(always)]
    fn peek(&mut self) -> u8 {
        loop {
            match self.line.get(self.at) {
                Some(&byte) if byte > b' ' => return byte,
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                _ => return 0,
            }
        }
    }
}
