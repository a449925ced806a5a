//! The steps that only make a value from values.

use super::Builder;
use super::nodes::{Logic, Value};
use super::stack::ItemKind;
use crate::bytecode::Op;
use crate::decompile::failure::Result;
use crate::generate::Need;
use crate::generate::reference::Type;
use crate::syntax::{BinaryOp, Cast, ExprKind, Level, PrefixOp, RangeMode, Step};

/// How many steps are looked at to tell what the rest of a statement does.
pub(super) const LOOKAHEAD: usize = 64;

impl Builder<'_> {
    /// Reads such a step, and says how many it has used.
    pub(super) fn operation(&mut self) -> Result<usize> {
        match self.step().op {
            Op::NAME => self.variable()?,
            Op::NUMBER => self.number()?,
            Op::STRING => self.push_value(
                ExprKind::String(self.text_at(self.index)?),
                self.index,
                Type::String,
            ),
            Op::MARKER => self.stack.push(self.index, ItemKind::Marker),
            conversion @ (Op::TO_NUMBER | Op::TO_STRING | Op::TO_OBJECT) => {
                self.convert(conversion)?
            }
            Op::TO_BOOLEAN => self.boolean()?,
            Op::MEMBER if self.is_stray_access() => self.stray_access()?,
            Op::MEMBER => self.member()?,
            Op::ELEMENT | Op::CELL => self.element()?,
            Op::ARRAY_END => {
                let (items, start) = self.pop_list()?;
                let items = self.nodes.tree.add_list(&items);
                self.push_value(ExprKind::Array(items), start, Type::Array);
            }
            Op::NOT => self.unary(PrefixOp::Not)?,
            Op::NEGATE => self.unary(PrefixOp::Negate)?,
            Op::BIT_NOT => self.unary(PrefixOp::Complement)?,
            Op::INCREMENT => self.unary(PrefixOp::Step(Step::Up))?,
            Op::DECREMENT => self.unary(PrefixOp::Step(Step::Down))?,
            Op::INT => self.cast(Cast::Int, Need::Number, Type::Integer)?,
            Op::TRANSLATE => self.cast(Cast::Translate, Need::Text, Type::String)?,
            Op::IN_RANGE => self.range()?,
            Op::NEW_ARRAY | Op::NEW_DIMENSION => self.new_array()?,
            Op::OBJECT_NAME => self.object_name()?,
            Op::FROM_PATH => self.variable_path()?,
            Op::ADD if self.is_corrupt_member() => return self.corrupt_member(),
            _ if self.eat_keyword() => {}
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
        let [left_need, right_need] = op.needs();
        let right = self.pop_later(left_need)?;
        let right = self.nodes.claim(right, right_need);
        if self.stack.eat_copy() {
            self.stack.push(self.index, ItemKind::Update(op, right));
            return Ok(());
        }
        let ([left], start) = self.operands([left_need])?;
        let found = match op {
            BinaryOp::In => Type::Integer,
            BinaryOp::Join => Type::String,
            _ => Type::Number,
        };
        let value = self.value(ExprKind::Binary { op, left, right }, start, found);
        if op == BinaryOp::Power {
            self.function.last_power = Some(value.expr);
        }
        self.stack.push_value(value);
        Ok(())
    }

    fn unary(&mut self, op: PrefixOp) -> Result<()> {
        let value = self.pop()?;
        let (operand, found) = match op {
            PrefixOp::Step(_) => (self.nodes.claim(value, Need::Any), value.found),
            PrefixOp::Complement if self.shows_written_conversion(value) => {
                (self.nodes.spelt_out(value).expr, Type::Number)
            }
            PrefixOp::Complement => {
                let operand = self.nodes.claim(value, Need::Condition);
                // A constant has the type of a name.
                (
                    operand,
                    self.nodes
                        .kind(operand)
                        .name()
                        .map_or(value.found, |_| Type::Name),
                )
            }
            _ => (self.nodes.claim(value, Need::Condition), Type::Number),
        };
        let result = self.value(ExprKind::Prefix { op, operand }, value.start, found);
        self.stack.push_value(Value {
            is_doubtful: value.is_doubtful,
            ..result
        });
        Ok(())
    }

    /// Where `~` has its operand's type, a result that is used unconverted shows `~float(a)`.
    fn shows_written_conversion(&self, operand: Value) -> bool {
        let complement = ExprKind::Prefix {
            op: PrefixOp::Complement,
            operand: operand.expr,
        };
        let needs_number = |op: Op| {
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
        };
        operand.conversion == Some(Op::TO_NUMBER)
            && (self.code.conventions.converts)(
                complement,
                operand.found,
                Op::BIT_NOT,
                Need::Number,
            )
            && self.taker().is_some_and(needs_number)
    }

    /// The instruction that takes the result of the one at hand, if no list or jump is in between.
    fn taker(&self) -> Option<Op> {
        let mut above = 0;
        for step in self.code.steps[self.index + 1..].iter().take(LOOKAHEAD) {
            let effect = step.effect()?;
            if usize::from(effect.pops) > above {
                return Some(step.op);
            } else if effect.ends_list || step.op.is_jump() {
                break;
            }
            above = above + usize::from(effect.pushes) - usize::from(effect.pops);
        }
        None
    }

    fn cast(&mut self, cast: Cast, need: Need, found: Type) -> Result<()> {
        let ([operand], start) = self.operands([need])?;
        self.push_value(ExprKind::Cast { cast, operand }, start, found);
        Ok(())
    }

    fn range(&mut self) -> Result<()> {
        let bits = self.step().integer().unwrap_or(0);
        if !(0..4).contains(&bits) {
            return Err(self.failure("a range has an unknown mode"));
        }
        let ([value, low, high], start) = self.operands([Need::Any, Need::Number, Need::Number])?;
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

    /// Reads the step that ends `&&` or `||` as a value. After anything else it is `!!`.
    fn boolean(&mut self) -> Result<()> {
        let mut value = self.pop()?;
        if value.logic == Logic::None {
            let operand = self.nodes.claim(value, Need::Condition);
            let operand = self.nodes.expr(ExprKind::Prefix {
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
        self.stack.push_value(Value {
            logic: Logic::Boolean,
            last_op: Op::TO_BOOLEAN,
            ..value
        });
        Ok(())
    }
}
