//! Works out the values of constants, as the machine would.

use super::constants::{Constant, Declaration, Source, Uses};
use super::words::Words;
use super::{Callee, Literal};
use crate::budget::Budget;
use crate::codes;
use crate::syntax::{
    self, BinaryOp, Cast, ExprId, ExprKind, Level, List, LogicalOp, PrefixOp, Symbols, Tree,
};
use bytewright_core::{Diagnostic, Diagnostics, Span, limits};

/// The machine takes numbers this near for equal, and adds this before it rounds down.
const TOLERANCE: f64 = 0.0001;

/// `None` stands for a fault that has been reported already.
type Result<T> = std::result::Result<T, Option<Box<Diagnostic>>>;

#[derive(Clone, Copy)]
enum State {
    Waiting,
    UnderWay,
    Done(Literal),
}

enum Value {
    Number(f64),
    Text(Vec<u8>),
}

pub(super) struct Evaluator<'a> {
    tree: &'a Tree,
    symbols: &'a mut Symbols,
    words: &'a Words,
    declarations: &'a [Declaration],
    uses: &'a Uses,
    states: Vec<State>,
    depth: usize,
    /// Joining a text to itself doubles it, so each copy is paid for.
    budget: &'a mut Budget,
    errors: Vec<Diagnostic>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(
        tree: &'a Tree,
        symbols: &'a mut Symbols,
        words: &'a Words,
        declarations: &'a [Declaration],
        uses: &'a Uses,
        budget: &'a mut Budget,
    ) -> Self {
        let states = vec![State::Waiting; declarations.len()];
        Self {
            tree,
            symbols,
            words,
            declarations,
            uses,
            states,
            depth: 0,
            budget,
            errors: Vec::new(),
        }
    }

    pub(super) fn constants(mut self, diagnostics: &mut Diagnostics) -> Vec<Constant> {
        let mut constants = Vec::with_capacity(self.declarations.len());
        for (number, declaration) in self.declarations.iter().enumerate() {
            let span = match declaration.source {
                Source::Const(value) | Source::EnumValue(value) => self.tree[value].span,
                Source::EnumCount { .. } => declaration.span,
            };
            let value = self.constant(number, span).unwrap_or(Literal::Integer(0));
            constants.push(Constant {
                value,
                span,
                declaration: declaration.span,
            });
            self.errors
                .drain(..)
                .for_each(|error| diagnostics.push(error));
        }
        constants
    }

    /// The value of a declaration that is asked for at `span`. A faulty one counts as 0.
    fn constant(&mut self, number: usize, span: Span) -> Result<Literal> {
        match std::mem::replace(&mut self.states[number], State::UnderWay) {
            State::UnderWay => Err(fault(span, "this constant depends on itself").into()),
            State::Done(value) => {
                self.states[number] = State::Done(value);
                Ok(value)
            }
            State::Waiting => {
                let value = self
                    .nested(span, |this| this.declared_value(number))
                    .unwrap_or_else(|error| {
                        self.errors.extend(error.map(|error| *error));
                        Literal::Integer(0)
                    });
                self.states[number] = State::Done(value);
                Ok(value)
            }
        }
    }

    fn declared_value(&mut self, number: usize) -> Result<Literal> {
        let span = self.declarations[number].span;
        match self.declarations[number].source {
            Source::Const(value) => self.literal(value),
            Source::EnumValue(value) => match self.literal(value)? {
                Literal::Decimal {
                    is_negated: true, ..
                } => self.computed(value),
                other => Ok(other),
            },
            Source::EnumCount { first } => {
                // Counting goes on from the last member that is a number.
                for earlier in (first..number).rev() {
                    match self.constant(earlier, span)? {
                        Literal::String(_) => {}
                        before => return Ok(self.successor(before)),
                    }
                }
                Ok(Literal::Integer(0))
            }
        }
    }

    fn successor(&mut self, before: Literal) -> Literal {
        let next = Literal::computed(
            before.number(self.symbols).unwrap_or(0.0) + 1.0,
            self.symbols,
        );
        match (before, next) {
            // Past 53 bits the sum is not exact, but the low bits still count on.
            (
                Literal::Large { low_bits, .. },
                Literal::Large {
                    digits, is_negated, ..
                },
            ) => Literal::Large {
                digits,
                is_negated,
                low_bits: low_bits.wrapping_add(1),
            },
            _ => next,
        }
    }

    /// The value of an expression, in its own spelling if it is a literal or another constant.
    fn literal(&mut self, id: ExprId) -> Result<Literal> {
        self.written(id).unwrap_or_else(|| self.computed(id))
    }

    fn written(&mut self, id: ExprId) -> Option<Result<Literal>> {
        let kind = self.tree[id].kind;
        let keyword = kind.name().and_then(|name| self.words.keyword(name));
        Some(match (kind, keyword, self.uses.get(id)) {
            (_, Some(keyword), _) if !keyword.is_scope() => Ok(Literal::Keyword(keyword)),
            (_, _, Some(number)) => self.constant(number, self.tree[id].span),
            (ExprKind::String(text), ..) => Ok(Literal::String(text)),
            (ExprKind::Error, ..) => Err(None),
            _ => Ok(Literal::of_number(self.tree, self.symbols, id)?),
        })
    }

    fn computed(&mut self, id: ExprId) -> Result<Literal> {
        match self.value(id)? {
            Value::Text(text) => Ok(Literal::String(self.symbols.intern(&text))),
            Value::Number(value) if value.is_finite() => Ok(Literal::computed(value, self.symbols)),
            Value::Number(_) => {
                Err(fault(self.tree[id].span, "this is not a finite number").into())
            }
        }
    }

    /// Goes down the left side of a run such as `a + b + c` in a loop.
    fn value(&mut self, mut id: ExprId) -> Result<Value> {
        let span = self.tree[id].span;
        let mut operators = Vec::new();
        while let ExprKind::Binary { left, .. } | ExprKind::Logical { left, .. } =
            self.tree[id].kind
        {
            operators.push(id);
            id = left;
        }
        self.nested(span, |this| {
            let first = this.operand(id)?;
            operators
                .into_iter()
                .rev()
                .try_fold(first, |left, operator| this.apply(operator, left))
        })
    }

    fn operand(&mut self, id: ExprId) -> Result<Value> {
        if let Some(literal) = self.written(id) {
            return match literal? {
                Literal::String(text) => {
                    self.budget.spend(self.symbols.text(text).len() / 2);
                    if self.budget.is_overdrawn() {
                        Err(None)
                    } else {
                        Ok(Value::Text(self.symbols.text(text).to_vec()))
                    }
                }
                literal => Ok(Value::Number(literal.number(self.symbols).unwrap_or(0.0))),
            };
        }
        Ok(Value::Number(match self.tree[id].kind {
            ExprKind::Prefix {
                op: PrefixOp::Text,
                operand,
            } => return Ok(Value::Text(self.value(operand)?.into_text())),
            ExprKind::Prefix {
                op: PrefixOp::Negate,
                operand,
            } => -self.number(operand)?,
            ExprKind::Prefix {
                op: PrefixOp::Not,
                operand,
            } => f64::from(self.number(operand)? == 0.0),
            ExprKind::Prefix {
                op: PrefixOp::Complement,
                operand,
            } => f64::from(!bits(self.number(operand)?)),
            ExprKind::Prefix {
                op: PrefixOp::Plus,
                operand,
            }
            | ExprKind::Cast {
                cast: Cast::Float,
                operand,
            } => self.number(operand)?,
            ExprKind::Cast {
                cast: Cast::Int,
                operand,
            } => (self.number(operand)? + TOLERANCE).floor(),
            ExprKind::Ternary {
                condition,
                then,
                otherwise,
            } => {
                let (condition, then, otherwise) = (
                    self.number(condition)?,
                    self.value(then)?,
                    self.value(otherwise)?,
                );
                return Ok(if condition == 0.0 { otherwise } else { then });
            }
            ExprKind::Call { callee, arguments } => self.call(id, callee, arguments)?,
            _ => return Err(self.not_constant(id)),
        }))
    }

    fn apply(&mut self, operator: ExprId, left: Value) -> Result<Value> {
        let result = match self.tree[operator].kind {
            ExprKind::Binary { op, right, .. } if op.level() == Level::Concatenation => {
                let mut text = left.into_text();
                text.extend(op.separator().unwrap_or_default());
                text.extend(self.value(right)?.into_text());
                return Ok(Value::Text(text));
            }
            ExprKind::Binary { op, right, .. } => match (left, self.value(right)?) {
                // Clients differ in how they compare texts, except equal ones.
                (Value::Text(a), Value::Text(b)) if a == b && op.level() == Level::Equality => {
                    arithmetic(op, 0.0, 0.0)
                }
                (a, b) => a
                    .number()
                    .zip(b.number())
                    .and_then(|(a, b)| arithmetic(op, a, b)),
            },
            ExprKind::Logical { op, right, .. } => {
                let right = self.number(right)? != 0.0;
                left.number().map(|left| match op {
                    LogicalOp::And => f64::from(left != 0.0 && right),
                    LogicalOp::Or => f64::from(left != 0.0 || right),
                })
            }
            _ => None,
        };
        result
            .map(Value::Number)
            .ok_or_else(|| self.not_constant(operator))
    }

    fn call(&mut self, id: ExprId, callee: ExprId, arguments: List<ExprId>) -> Result<f64> {
        let builtin = Callee::of(self.tree, self.words, callee).builtin;
        let name = builtin.ok_or_else(|| self.not_constant(id))?.name;
        let numbers = self.tree[arguments]
            .iter()
            .map(|&argument| self.number(argument));
        Ok(match (name, &numbers.collect::<Result<Vec<_>>>()?[..]) {
            ("abs", [x]) => x.abs(),
            ("sin", [x]) => x.sin(),
            ("cos", [x]) => x.cos(),
            ("arctan", [x]) => x.atan(),
            ("exp", [x]) => x.exp(),
            ("log", &[base, x]) => x.log(base),
            ("pow", &[base, exponent]) => base.powf(exponent),
            ("min", &[a, b]) => a.min(b),
            ("max", &[a, b]) => a.max(b),
            _ => return Err(self.not_constant(id)),
        })
    }

    fn number(&mut self, id: ExprId) -> Result<f64> {
        let number = self.value(id)?.number();
        number.ok_or_else(|| fault(self.tree[id].span, "this text is not a number").into())
    }

    fn nested<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == limits::NESTING {
            return Err(Some(Box::new(syntax::too_deep(span))));
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn not_constant(&self, id: ExprId) -> Option<Box<Diagnostic>> {
        let help = "a constant is made of numbers, strings, other constants and operators";
        Some(Box::new(
            fault(self.tree[id].span, "this is not a constant value").with_help(help),
        ))
    }
}

fn fault(span: Span, message: &str) -> Box<Diagnostic> {
    Box::new(Diagnostic::at(codes::BAD_CONSTANT, span, message))
}

impl Value {
    fn number(self) -> Option<f64> {
        match self {
            Self::Number(value) => Some(value),
            Self::Text(text) => syntax::is_decimal(text.strip_prefix(b"-").unwrap_or(&text))
                .then(|| str::from_utf8(&text).ok()?.parse().ok())
                .flatten(),
        }
    }

    fn into_text(self) -> Vec<u8> {
        match self {
            Self::Text(text) => text,
            // The machine prints at most nine decimals. Adding zero turns -0 into 0.
            Self::Number(value) => format!("{:.9}", value + 0.0)
                .trim_end_matches('0')
                .trim_end_matches('.')
                .into(),
        }
    }
}

fn bits(value: f64) -> i32 {
    (value + TOLERANCE).floor() as i64 as i32
}

/// What the machine makes of an operator on two numbers, unless the operator needs other values.
pub(crate) fn arithmetic(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    use BinaryOp::*;
    let is_equal = (a - b).abs() < TOLERANCE;
    Some(match op {
        Add => a + b,
        Subtract => a - b,
        Multiply => a * b,
        Divide | Modulo if b == 0.0 => 0.0,
        Divide => a / b,
        Modulo => a - b * (a / b).floor(),
        Power => a.powf(b),
        BitAnd => (bits(a) & bits(b)).into(),
        BitOr => (bits(a) | bits(b)).into(),
        BitXor => (bits(a) ^ bits(b)).into(),
        ShiftLeft => bits(a).wrapping_shl(bits(b).cast_unsigned()).into(),
        ShiftRight => bits(a).wrapping_shr(bits(b).cast_unsigned()).into(),
        Equal => is_equal.into(),
        NotEqual => (!is_equal).into(),
        Less => (a < b && !is_equal).into(),
        LessEqual => (a < b || is_equal).into(),
        Greater => (a > b && !is_equal).into(),
        GreaterEqual => (a > b || is_equal).into(),
        In | Join | JoinSpace | JoinLine | JoinTab => return None,
    })
}
