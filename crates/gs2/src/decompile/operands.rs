//! Takes operands off the stack, and tells the conversions that a compiler adds by itself from
//! those that the source must spell out.

use super::Dialect;
use super::lifter::{Item, ItemKind, Lifter, Result};
use crate::builtin::Conversion;
use crate::bytecode::Op;
use crate::compile::{Type, is_predicate, is_scope};
use crate::syntax::{BinaryOp, Cast, ExprId, ExprKind, PrefixOp};

/// An expression on the stack.
#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub(super) expr: ExprId,
    pub(super) start: usize,
    /// Its last instruction, before any conversion.
    pub(super) last_op: Op,
    pub(super) found: Type,
    /// A conversion after it that nothing has claimed yet.
    pub(super) conversion: Conversion,
    pub(super) chain: Chain,
}

/// How a value that is a chain of `&&` and `||` was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Chain {
    /// It is no chain.
    None,
    /// As in the test of an `if` or `while`.
    Open,
    /// As a value, ending in 0 or 1.
    Closed,
}

impl Value {
    pub(super) fn is_numeric(&self) -> bool {
        matches!(self.found, Type::Integer | Type::Number)
    }

    /// Whether it is as a compiler leaves an operand that needs `wanted`.
    pub(super) fn suits(&self, wanted: Conversion) -> bool {
        match (wanted, self.conversion) {
            (Conversion::None, _) => true,
            (Conversion::Number, Conversion::None) => matches!(
                self.found.inherited(),
                Type::SeemsInteger | Type::SeemsNumber
            ),
            (Conversion::String, Conversion::None) => self.found == Type::String,
            (Conversion::Object, Conversion::None) => {
                is_scope(self.last_op)
                    || self.last_op == Op::TO_OBJECT
                    || self.found == Type::Object
            }
            (wanted, found) => wanted == found,
        }
    }
}

impl Lifter<'_> {
    /// A value whose last instruction is the one at hand.
    pub(super) fn value(&mut self, kind: ExprKind, start: usize, found: Type) -> Value {
        Value {
            expr: self.expr(kind),
            start,
            last_op: self.op_at(self.index),
            found,
            conversion: Conversion::None,
            chain: Chain::None,
        }
    }

    #[inline]
    pub(super) fn push_value(&mut self, kind: ExprKind, start: usize, found: Type) {
        let value = self.value(kind, start, found);
        self.push(start, ItemKind::Value(value));
    }

    /// The value that is `depth` items below the top, if that item can be one.
    #[inline]
    pub(super) fn peek(&self, depth: usize) -> Option<Value> {
        self.as_value(self.own_items().iter().rev().nth(depth)?)
    }

    #[inline]
    pub(super) fn as_value(&self, item: &Item) -> Option<Value> {
        match item.kind {
            ItemKind::Value(value) => Some(value),
            _ if self.dialect != Dialect::Reference => None,
            ItemKind::Effect { value, .. } => Some(value),
            ItemKind::Dropped(expr) if matches!(self.tree[expr].kind, ExprKind::Call { .. }) => {
                Some(Value {
                    expr,
                    start: item.start,
                    last_op: Op::POP,
                    found: Type::Any,
                    conversion: Conversion::None,
                    chain: Chain::None,
                })
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Result<Value> {
        let value = self
            .peek(0)
            .ok_or(self.failure("an instruction takes a value that is not there"))?;
        self.items.pop();
        Ok(value)
    }

    /// Pops an operand that is not its instruction's first, so that whatever stands between it and
    /// the one before must be part of it. `before` is what that one is wanted as.
    pub(super) fn pop_later(&mut self, before: Conversion) -> Result<Value> {
        let mut value = self.pop()?;
        while let Some(whole) = self
            .with_assignment_before(value)
            .or_else(|| self.with_test_before(value))
            .or_else(|| self.with_object_before(value, before))
        {
            value = whole;
        }
        Ok(value)
    }

    /// Pops the operands of an instruction, and claims the conversions that it implies.
    pub(super) fn operands<const N: usize>(
        &mut self,
        wanted: [Conversion; N],
    ) -> Result<([ExprId; N], usize)> {
        let mut values = [None; N];
        for position in (0..N).rev() {
            values[position] = Some(if position == 0 {
                self.pop()?
            } else {
                self.pop_later(wanted[position - 1])?
            });
        }
        let start = values[0].map_or(self.index, |first| first.start);
        let exprs = std::array::from_fn(|position| match values[position] {
            Some(value) => self.claim(value, wanted[position]),
            None => self.expr(ExprKind::Error),
        });
        Ok((exprs, start))
    }

    /// Pops everything down to a list marker, first item first, and gives the marker's index.
    pub(super) fn pop_list(&mut self) -> Result<(Vec<ExprId>, usize)> {
        let mut exprs = Vec::new();
        loop {
            if let Some(&Item {
                start,
                kind: ItemKind::Marker,
            }) = self.own_items().last()
            {
                self.items.pop();
                return Ok((exprs, start));
            }
            let value = self.pop_later(Conversion::None)?;
            exprs.push(self.claim(value, Conversion::None));
        }
    }

    /// An element that is assigned and at once read again is an assignment used as a value.
    pub(super) fn with_assignment_before(&mut self, value: Value) -> Option<Value> {
        let &Item {
            start,
            kind:
                ItemKind::Effect {
                    value: assignment,
                    read_again: Some(element),
                    ..
                },
        } = self.own_items().last()?
        else {
            return None;
        };
        self.items.pop();
        self.tree[element] = self.tree[assignment.expr];
        Some(Value { start, ..value })
    }

    /// The reference leaves out the access in `o.(a[0])`, so the converted object is still there.
    fn with_object_before(&mut self, value: Value, before: Conversion) -> Option<Value> {
        if self.dialect != Dialect::Reference
            || before == Conversion::Object
            || !value.found.is_element()
        {
            return None;
        }
        let object = self
            .peek(0)
            .filter(|object| object.conversion == Conversion::Object)?;
        self.items.pop();
        Some(Value {
            expr: self.expr(ExprKind::Member {
                object: object.expr,
                member: value.expr,
            }),
            start: object.start,
            ..value
        })
    }

    /// Reads a conversion instruction.
    pub(super) fn convert(&mut self, conversion: Conversion) -> Result<()> {
        // The copy in a compound assignment is converted as its operator needs.
        if !matches!(
            self.own_items().last(),
            Some(Item {
                kind: ItemKind::Copy,
                ..
            })
        ) {
            let value = self.pop()?;
            let value = Value {
                conversion,
                ..self.spelt_out(value)
            };
            self.push(value.start, ItemKind::Value(value));
        }
        Ok(())
    }

    /// The expression for an operand that its instruction wants converted as given.
    pub(super) fn claim(&mut self, value: Value, wanted: Conversion) -> ExprId {
        let is_needless = match wanted {
            _ if wanted != value.conversion => return self.spelt_out(value).expr,
            Conversion::Number => value.is_numeric(),
            Conversion::String => value.found == Type::String,
            Conversion::Object | Conversion::None => false,
        };
        if !is_needless || self.dialect == Dialect::Official {
            return value.expr;
        }
        // The compiler would not have added this conversion, unless the source was other than it seems.
        let kind = self.tree[value.expr].kind;
        match kind {
            ExprKind::Binary {
                op: BinaryOp::Power,
                ..
            } if wanted == Conversion::Number => self.as_call_of_pow(value.expr),
            _ if wanted == Conversion::Number
                && let Some(constant) = self.constant_for(value.expr) =>
            {
                constant
            }
            _ => self.spelt_out(value).expr,
        }
    }

    /// The expression for the operand of a unary operator or a condition, which needs no conversion after a comparison.
    pub(super) fn claim_condition(&mut self, value: Value) -> ExprId {
        let is_implied = !is_predicate(value.last_op) || self.dialect == Dialect::Official;
        self.claim(
            value,
            if is_implied {
                Conversion::Number
            } else {
                Conversion::None
            },
        )
    }

    /// The expression for a receiver, whose conversion is implied whatever its type.
    pub(super) fn claim_always(&mut self, value: Value, wanted: Conversion) -> ExprId {
        // It is not added twice in a row, so a second one was written.
        if value.conversion == wanted
            && (wanted, value.last_op) != (Conversion::String, Op::TO_STRING)
        {
            value.expr
        } else {
            self.spelt_out(value).expr
        }
    }

    /// The value with its conversion written as a cast. One to an object has no source form.
    pub(super) fn spelt_out(&mut self, value: Value) -> Value {
        let (kind, found, last_op) = match value.conversion {
            Conversion::None | Conversion::Object => {
                return Value {
                    conversion: Conversion::None,
                    ..value
                };
            }
            Conversion::Number => (
                ExprKind::Cast {
                    cast: Cast::Float,
                    operand: value.expr,
                },
                Type::Number,
                Op::TO_NUMBER,
            ),
            Conversion::String => (
                ExprKind::Prefix {
                    op: PrefixOp::Text,
                    operand: value.expr,
                },
                value.found.inherited(),
                Op::TO_STRING,
            ),
        };
        Value {
            last_op,
            ..self.value(kind, value.start, found)
        }
    }
}
