//! Reads one plain statement by recursive descent, and writes its code on the way.

use super::{Assigned, Compiled, Shortcut};
use crate::bytecode::{Call, Op, Operand, Type, Variable, Width, write};
use crate::surroundings::Lookup;
use crate::syntax::{
    Expander, Kind, Line, MAX_TOKENS, Rank, Usual, operator_at, plain_string, short_number,
    type_named,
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

impl Value {
    fn bare(kind: Type) -> Self {
        Self {
            kind,
            form: Form::Bare,
        }
    }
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
    /// The local that the statement assigns, if any.
    pub(super) assigns: Assigned,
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
            assigns: Assigned::default(),
            hazard: Hazard::NoGroup,
            expander,
            shortcut,
        }
    }

    /// Gives the first token.
    #[inline(always)]
    pub(super) fn statement(&mut self, returns: Type) -> Option<Kind> {
        let start = self.at;
        if *self.line.get(start)? <= b'9' {
            return None;
        }
        let first = match self.word()? {
            Usual::Variable(target) => {
                self.store(target)?;
                Kind::Variable(target)
            }
            Usual::Fixed(&Kind::Builtin(op)) => self.built_in(op).map(|_| Kind::Builtin(op))?,
            Usual::Fixed(&keyword) => self.keyword(keyword, returns).map(|()| keyword)?,
            Usual::Name => self.call(start).map(|_| Kind::Name)?,
        };
        self.peek();
        (self.at == self.line.len() || self.line[self.at..].starts_with(b"//")).then_some(first)
    }

    /// What follows `if`, `while`, `else` or `return`.
    #[inline(always)]
    fn keyword(&mut self, keyword: Kind, returns: Type) -> Option<()> {
        match keyword {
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
            _ => return None,
        }
        Some(())
    }

    /// `= VALUE`, `++` or `--` after a variable.
    #[inline(always)]
    fn store(&mut self, target: Variable) -> Option<()> {
        self.peek();
        let (op, end) = match self.line.get(self.at..)? {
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
        if !matches!(target, Variable::Property { .. }) {
            self.assigns.add(target);
        }
        Some(())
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
                || self.tokens >= MAX_TOKENS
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
    #[inline(always)]
    fn operand(&mut self, signs: bool) -> Option<Value> {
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
        let (number, length) = short_number(&self.expander.source().words[self.at..])?;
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
                return self.read(variable).map(Value::bare);
            }
            Usual::Fixed(&Kind::Builtin(op)) => self.built_in(op)??,
            Usual::Fixed(number) => return self.constant(number).map(Value::bare),
            Usual::Name => self.call(start)?,
        };
        Some(Value {
            kind,
            form: Form::Other,
        })
    }

    /// A group, a string, a negative number or an operand with `-` or `!`.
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
            b'"' => {
                let token = plain_string(&self.expander.source().text[start..])?;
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
                (self.constant(&negative)?, Form::Bare)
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

    /// The arguments of a built-in. Gives the type of its result, if it has one.
    #[inline(always)]
    fn built_in(&mut self, op: Op) -> Option<Option<Type>> {
        self.arguments(op.row().pops.as_bytes())?;
        self.emit(op, Operand::None);
        Some(op.result())
    }

    /// The arguments of the script function whose name was just read from `start`.
    #[inline(never)]
    fn call(&mut self, start: usize) -> Option<Type> {
        let name = &self.expander.source().words[start..self.at];
        if type_named(name).is_some() {
            return None;
        }
        let Lookup::Found(callee) = self.shortcut.scope.find(name) else {
            return None;
        };
        self.arguments(&callee.parameters)?;
        let call = Call {
            words: [0; 4],
            name,
        };
        self.emit(Op::CALLFUNCTION, Operand::Call(call));
        Some(callee.result)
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
    fn word(&mut self) -> Option<Usual<'a>> {
        let (meaning, _, length) = self.expander.usual_word(self.at)?;
        self.advance(length);
        Some(meaning)
    }

    /// Moves past a token.
    #[inline(always)]
    fn advance(&mut self, length: usize) {
        (self.at, self.tokens) = (self.at + length, self.tokens + 1);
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
    fn constant(&mut self, token: &Kind) -> Option<Type> {
        match *token {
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
        (self.peek() == mark).then(|| self.advance(1))
    }

    /// Skips blanks, and gives the next byte, or 0 at the end of the line.
    #[inline(always)]
    fn peek(&mut self) -> u8 {
        match self.line.get(self.at) {
            Some(&byte) if byte > b' ' => byte,
            None => 0,
            Some(b' ') if let Some(&byte @ b'!'..) = self.line.get(self.at + 1) => {
                self.at += 1;
                byte
            }
            Some(_) => self.skip_blanks(),
        }
    }

    #[cold]
    fn skip_blanks(&mut self) -> u8 {
        loop {
            match self.line.get(self.at) {
                Some(&byte) if byte > b' ' => return byte,
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                _ => return 0,
            }
        }
    }
}
