//! Operators, members and elements.

use super::Dialect;
use super::lifter::{Failure, ItemKind, Lifter, Result};
use super::operands::{Chain, Value};
use crate::builtin::Conversion::{self, None as AsIs, Number, Object, String as Text};
use crate::bytecode::Op;
use crate::compile::Type;
use crate::syntax::{BinaryOp, Cast, ExprId, ExprKind, Level, List, PrefixOp, RangeMode, Step};

/// A path is spelt out at each use, so a longer one stays a string.
const LONGEST_PATH: usize = 256;

impl Lifter<'_> {
    /// Reads an instruction that only makes a value from values, and says how many it has used.
    pub(super) fn operation(&mut self) -> Result<usize> {
        match self.op_at(self.index) {
            Op::NAME => self.variable()?,
            Op::NUMBER => self.number()?,
            Op::STRING => self.push_value(
                ExprKind::String(self.string_operand(self.index)?),
                self.index,
                Type::String,
            ),
            Op::MARKER => self.push(self.index, ItemKind::Marker),
            Op::LOAD_SLOT => self.load_slot()?,
            Op::TO_NUMBER => self.convert(Number)?,
            Op::TO_STRING => self.convert(Text)?,
            Op::TO_OBJECT => self.convert(Object)?,
            Op::TO_BOOLEAN => self.close_chain()?,
            Op::MEMBER => self.member()?,
            Op::ELEMENT | Op::CELL => self.element()?,
            Op::ARRAY_END => {
                let (items, start) = self.pop_list()?;
                let items = self.tree.add_list(&items);
                self.push_value(ExprKind::Array(items), start, Type::Array);
            }
            Op::NOT => self.unary(PrefixOp::Not)?,
            Op::NEGATE => self.unary(PrefixOp::Negate)?,
            Op::BIT_NOT => self.unary(PrefixOp::Complement)?,
            Op::INCREMENT => self.unary(PrefixOp::Step(Step::Up))?,
            Op::DECREMENT => self.unary(PrefixOp::Step(Step::Down))?,
            Op::INT => self.cast(Cast::Int, Number, Type::Integer)?,
            Op::TRANSLATE => self.cast(Cast::Translate, Text, Type::String)?,
            Op::IN_RANGE => self.range()?,
            Op::NEW_ARRAY | Op::NEW_DIMENSION => self.new_array()?,
            Op::OBJECT_NAME => self.object_name()?,
            Op::FROM_PATH => self.variable_path()?,
            Op::ADD if self.is_corrupt_member() => return self.corrupt_member(),
            _ if self.keyword() => {}
            op => match BinaryOp::PLAIN
                .into_iter()
                .find(|binary| binary.opcode() == op)
            {
                Some(binary) => self.binary(binary)?,
                None => self.builtin()?,
            },
        }
        Ok(1)
    }

    fn binary(&mut self, op: BinaryOp) -> Result<()> {
        let (left, right, found) = match op {
            BinaryOp::Equal | BinaryOp::NotEqual => (AsIs, AsIs, Type::Number),
            BinaryOp::In => (AsIs, Object, Type::Integer),
            BinaryOp::Join => (Text, Text, Type::String),
            _ => (Number, Number, Type::Number),
        };
        let second = self.pop_later(left)?;
        let right = self.claim(second, right);
        if self.eat_copy() {
            self.push(self.index, ItemKind::Update(op, right));
            return Ok(());
        }
        let ([left], start) = self.operands([left])?;
        let kind = self
            .with_separator(op, left, right)
            .unwrap_or(ExprKind::Binary { op, left, right });
        self.push_value(kind, start, found);
        if op == BinaryOp::Power {
            self.function
                .powers
                .extend(self.peek(0).map(|power| power.expr));
        }
        Ok(())
    }

    /// `a SPC b` for `a @ " " @ b`, which is the same code.
    fn with_separator(&self, op: BinaryOp, left: ExprId, right: ExprId) -> Option<ExprKind> {
        let (
            BinaryOp::Join,
            ExprKind::Binary {
                op: BinaryOp::Join,
                left,
                right: middle,
            },
        ) = (op, self.tree[left].kind)
        else {
            return None;
        };
        let ExprKind::String(text) = self.tree[middle].kind else {
            return None;
        };
        let op = [BinaryOp::JoinSpace, BinaryOp::JoinLine, BinaryOp::JoinTab]
            .into_iter()
            .find(|op| op.separator() == Some(self.symbols.text(text)))?;
        Some(ExprKind::Binary { op, left, right })
    }

    fn unary(&mut self, op: PrefixOp) -> Result<()> {
        let value = self.pop()?;
        let (operand, found) = match op {
            PrefixOp::Step(_) => (self.claim(value, AsIs), value.found),
            // `~` has its operand's type, so an unconverted result shows that the conversion was written.
            PrefixOp::Complement
                if value.conversion == Number
                    && !value.is_numeric()
                    && self.is_used_unconverted() =>
            {
                (self.spelt_out(value).expr, Type::Number)
            }
            PrefixOp::Complement => (self.claim_condition(value), value.found),
            _ => (self.claim_condition(value), Type::Number),
        };
        // A constant has the type of a name.
        let found =
            if matches!(self.tree[operand].kind, ExprKind::Name(_)) && op == PrefixOp::Complement {
                Type::Name
            } else {
                found
            };
        self.push_value(ExprKind::Prefix { op, operand }, value.start, found);
        Ok(())
    }

    /// Whether an operator that needs a number takes the result of the instruction at hand as it is.
    fn is_used_unconverted(&self) -> bool {
        self.dialect != Dialect::Official
            && self.op_at(self.index + 1) != Op::TO_NUMBER
            && self.taker().is_some_and(|op| {
                let is_arithmetic = |binary: &BinaryOp| {
                    binary.opcode() == op
                        && !matches!(binary.level(), Level::Equality | Level::Concatenation)
                };
                BinaryOp::PLAIN.iter().any(is_arithmetic)
                    || matches!(
                        op,
                        Op::JUMP_IF_FALSE
                            | Op::AND
                            | Op::OR
                            | Op::NOT
                            | Op::NEGATE
                            | Op::INT
                            | Op::ELEMENT
                    )
            })
    }

    fn cast(&mut self, cast: Cast, wanted: Conversion, found: Type) -> Result<()> {
        let ([operand], start) = self.operands([wanted])?;
        self.push_value(ExprKind::Cast { cast, operand }, start, found);
        Ok(())
    }

    fn range(&mut self) -> Result<()> {
        let bits = self.module.code[self.index].integer().unwrap_or(0);
        if !(0..4).contains(&bits) {
            return Err(self.failure("a range has an unknown mode"));
        }
        let ([value, low, high], start) = self.operands([AsIs, Number, Number])?;
        let mode = RangeMode {
            excludes_high: bits & 1 != 0,
            excludes_low: bits & 2 != 0,
        };
        self.push_value(
            ExprKind::InRange {
                value,
                low,
                high,
                mode,
            },
            start,
            Type::Integer,
        );
        Ok(())
    }

    fn close_chain(&mut self) -> Result<()> {
        let mut value = self.pop()?;
        if value.chain == Chain::None {
            let operand = self.claim_condition(value);
            let operand = self.expr(ExprKind::Prefix {
                op: PrefixOp::Not,
                operand,
            });
            value = self.value(
                ExprKind::Prefix {
                    op: PrefixOp::Not,
                    operand,
                },
                value.start,
                Type::Number,
            );
        }
        self.push(
            value.start,
            ItemKind::Value(Value {
                chain: Chain::Closed,
                last_op: Op::TO_BOOLEAN,
                ..value
            }),
        );
        Ok(())
    }

    /// Whether the value `depth` below the top is as a compiler leaves one to take a member from.
    pub(super) fn is_container(&self, depth: usize) -> bool {
        self.peek(depth).is_some_and(|value| {
            value.suits(Object) || (value.found.is_element() && value.conversion == AsIs)
        })
    }

    /// Whether the member access at hand has no object of its own, or would take one that the rest
    /// of the statement needs.
    fn is_stray_access(&self) -> bool {
        let follows_element = self
            .peek(1)
            .is_some_and(|object| object.conversion == AsIs && object.found.is_element());
        self.peek(0).is_some_and(|top| top.found.is_element())
            && (!self.is_container(1) || (follows_element && self.spare_values() < 2))
    }

    fn member(&mut self) -> Result<()> {
        let is_callee = self.op_at(self.index + 1) == Op::CALL;
        if self.dialect == Dialect::Reference && self.is_stray_access() {
            // The reference's stray access after `@a[0]`, or after an element that is called.
            let stray = self.pop()?;
            let stray = Value {
                last_op: Op::MEMBER,
                ..self.spelt_out(stray)
            };
            self.push(stray.start, ItemKind::Value(stray));
            return Ok(());
        }
        let name = self.pop_later(Object)?;
        let is_bare_name = matches!(self.tree[name.expr].kind, ExprKind::Name(_));
        let is_conversion_implied = name.conversion == Text
            && !is_bare_name
            && match self.dialect {
                // It corrupts `o.(@a.b)`, so that was not the source.
                Dialect::Reference => name.found == Type::Name,
                // `o.(a[0])` has the type of a name, and so is converted where `o.(@a[0])` is not.
                Dialect::Corrected if name.found == Type::Name => {
                    self.has_computed_member(name.expr)
                }
                Dialect::Corrected => {
                    name.found.is_element()
                        && !is_callee
                        && (self.op_at(self.index + 1) == Op::TO_OBJECT || name.found == Type::Grid)
                }
                Dialect::Official => false,
            };
        let name = if is_conversion_implied {
            Value {
                found: Type::Name,
                ..name
            }
        } else {
            self.spelt_out(name)
        };
        let object = self.pop()?;
        let kind = ExprKind::Member {
            object: self.claim_always(object, Object),
            member: name.expr,
        };
        let value = self.value(kind, object.start, name.found.inherited());
        // A receiver is always converted, so a callee whose object is not had no receiver.
        if is_callee && !object.suits(Object) && self.dialect != Dialect::Official {
            self.tree.parenthesize(value.expr);
        }
        self.push(value.start, ItemKind::Value(value));
        Ok(())
    }

    fn has_computed_member(&self, id: ExprId) -> bool {
        matches!(self.tree[id].kind, ExprKind::Member { member, .. } if !matches!(self.tree[member].kind, ExprKind::Name(_)))
    }

    /// The reference compiles `o.(@name)` to an addition that has only one operand.
    fn is_corrupt_member(&self) -> bool {
        let is_name = self.peek(0).is_some_and(|top| top.found == Type::Name);
        self.dialect == Dialect::Reference
            && self.op_at(self.index + 1) == Op::MEMBER
            && is_name
            && self.is_container(1)
    }

    fn corrupt_member(&mut self) -> Result<usize> {
        let ([object, operand], start) = self.operands([Object, Number])?;
        let member = self.expr(ExprKind::Prefix {
            op: PrefixOp::Text,
            operand,
        });
        self.push_value(ExprKind::Member { object, member }, start, Type::Name);
        Ok(2)
    }

    /// Pops the array and the indices of an element that has `count` indices.
    pub(super) fn pop_element(&mut self, count: usize) -> Result<Value> {
        let mut indices = Vec::new();
        // The reference takes any number of indices, and ignores that its opcode has room for two.
        while indices.len() < count
            || (count > 1
                && self.dialect == Dialect::Reference
                && !self.is_container(0)
                && self.peek(0).is_some_and(|more| more.suits(Number)))
        {
            let index = self.pop_later(if indices.len() + 1 < count {
                Number
            } else {
                Object
            })?;
            indices.push(self.claim(index, Number));
        }
        indices.reverse();
        let (indices, object) = (self.tree.add_list(&indices), self.pop()?);
        let kind = ExprKind::Index {
            object: self.claim_always(object, Object),
            indices,
        };
        Ok(self.value(
            kind,
            object.start,
            if count == 1 { Type::Array } else { Type::Grid },
        ))
    }

    fn element(&mut self) -> Result<()> {
        let element = self.pop_element(if self.op_at(self.index) == Op::ELEMENT {
            1
        } else {
            2
        })?;
        self.note_read_again(element);
        self.push(element.start, ItemKind::Value(element));
        Ok(())
    }

    /// `new [m]` and every further `[n]`.
    fn new_array(&mut self) -> Result<()> {
        let is_first = self.op_at(self.index) == Op::NEW_ARRAY;
        let size = if is_first {
            self.pop()?
        } else {
            self.pop_later(AsIs)?
        };
        let (mut sizes, mut start) = (List::EMPTY, size.start);
        if !is_first {
            let outer = self.pop()?;
            let ExprKind::NewArray(earlier) = self.tree[outer.expr].kind else {
                return Err(self.failure("a dimension is added to something that is no new array"));
            };
            (sizes, start) = (earlier, outer.start);
        }
        let size = self.claim(size, Number);
        let sizes = self
            .tree
            .extended(sizes, size)
            .ok_or(Failure::too_deep(start))?;
        self.push_value(ExprKind::NewArray(sizes), start, Type::Array);
        Ok(())
    }

    /// A variable that a dotted path in a string names.
    fn variable_path(&mut self) -> Result<()> {
        let ([path], start) = self.operands([Text])?;
        let text = match self.tree[path].kind {
            ExprKind::String(text) if self.symbols.text(text).len() <= LONGEST_PATH => {
                self.symbols.text(text).to_vec()
            }
            _ => Vec::new(),
        };
        let mut names = text.split(|&byte| byte == b'.');
        let kind = match names.next() {
            Some(first) if text.split(|&byte| byte == b'.').all(crate::syntax::is_name) => {
                let first = self.name(first);
                let whole = names.fold(first, |object, name| {
                    let member = self.name(name);
                    self.expr(ExprKind::Member { object, member })
                });
                self.tree[whole].kind
            }
            _ => self.call_of(b"makevar", &[path]),
        };
        self.push_value(kind, start, Type::Name);
        Ok(())
    }
}

/// Whether `x op= y` exists.
pub(super) fn has_compound_form(op: BinaryOp) -> bool {
    op == BinaryOp::Join
        || op.level() >= Level::Sum
        || (op.level() == Level::Bits && op != BinaryOp::BitXor)
}
