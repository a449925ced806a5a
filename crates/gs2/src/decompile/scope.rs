//! `with` and `new`.

use super::Dialect;
use super::lifter::{FrameKind, Item, ItemKind, Lifter, Result};
use super::operands::Value;
use crate::builtin::Conversion;
use crate::bytecode::Op;
use crate::compile::Type;
use crate::syntax::{ExprId, ExprKind, List, StmtKind};
use bytewright_core::Span;

/// What follows the scope of a `new` block: `addcontrol(object);`.
const ADD_TO_PARENT: [Op; 5] = [Op::MARKER, Op::SWAP, Op::NAME, Op::CALL, Op::POP];
/// What the official compiler adds to `x = new TServerPlayer(name)`: a call of `loadAccount`.
const CALL_AND_ASSIGN: [Op; 8] = [
    Op::COPY,
    Op::MARKER,
    Op::SWAP,
    Op::NAME,
    Op::MEMBER,
    Op::CALL,
    Op::POP,
    Op::ASSIGN,
];

impl Lifter<'_> {
    pub(super) fn open_with(&mut self) -> Result<()> {
        let ([object], start) = self.operands([Conversion::Object])?;
        self.open_scope(FrameKind::With(object), start)
    }

    /// Opens the scope that the instruction at hand enters.
    fn open_scope(&mut self, kind: FrameKind, start: usize) -> Result<()> {
        let target = self.target()?;
        let end = match self.dialect {
            Dialect::Official => self.flow.end_of_scope(self.index),
            _ => target.checked_sub(1),
        };
        let end = end.filter(|&end| {
            (self.index + 1..self.limit()).contains(&end) && self.op_at(end) == Op::WITH_END
        });
        let end = end.ok_or(self.failure("a scope is not closed where it should be"))?;
        self.open(kind, start, end, end)
    }

    pub(super) fn close_with(&mut self, object: ExprId, start: usize, floor: usize) -> Result<()> {
        let body = self.take_body(floor)?;
        self.push_statement(start, StmtKind::With { object, body });
        self.index += 1;
        Ok(())
    }

    /// Marks the value on top as the name of a new object.
    pub(super) fn object_name(&mut self) -> Result<()> {
        let has_name = matches!(
            self.own_items().last(),
            Some(Item {
                kind: ItemKind::Value(_),
                ..
            })
        );
        let name = if !has_name
            && self.dialect == Dialect::Reference
            && self.op_at(self.index + 1) == Op::COPY
        {
            // The reference writes this for `new X() { }` too, where there is no name.
            let none = self.symbols.intern(b"unknown_object");
            Value {
                last_op: Op::NAME,
                ..self.value(ExprKind::Name(none), self.index, Type::Name)
            }
        } else {
            let value = self.pop()?;
            Value {
                last_op: Op::OBJECT_NAME,
                ..self.spelt_out(value)
            }
        };
        self.push(name.start, ItemKind::Value(name));
        Ok(())
    }

    /// Reads `new` as a value, or the heading of a `new` block.
    pub(super) fn creation(&mut self) -> Result<usize> {
        let class = self.pop_later(Conversion::None)?;
        let is_block = self.has_ops(self.index + 1, &[Op::ASSIGN, Op::TO_OBJECT, Op::WITH])
            && (0..3).all(|_| self.eat_copy());
        let class = self.class(class, is_block);
        let name = self.pop()?;
        let arguments = match self.tree[name.expr].kind {
            ExprKind::Name(text)
                if name.last_op != Op::OBJECT_NAME
                    && self.symbols.text(text) == b"unknown_object" =>
            {
                List::EMPTY
            }
            _ => self.tree.add_list(&[name.expr]),
        };
        if is_block {
            self.index += 3;
            self.open_scope(FrameKind::NewBlock { class, arguments }, name.start)?;
            return Ok(1);
        }
        self.push_value(
            ExprKind::NewObject { class, arguments },
            name.start,
            Type::Object,
        );
        if self.has_ops(self.index + 1, &CALL_AND_ASSIGN) {
            self.assign_and_call()?;
        }
        Ok(1)
    }

    fn class(&mut self, value: Value, is_block: bool) -> ExprId {
        let implied = if is_block {
            Conversion::String
        } else {
            Conversion::None
        };
        match self.tree[value.expr].kind {
            ExprKind::String(text) if value.conversion == implied && self.is_name(text) => {
                self.expr(ExprKind::Name(text))
            }
            _ => {
                let class = if is_block {
                    self.claim_always(value, Conversion::String)
                } else {
                    self.claim(value, Conversion::String)
                };
                self.tree.parenthesize(class);
                class
            }
        }
    }

    /// Our compiler adds no call to `new`, so the source gets one after the assignment.
    fn assign_and_call(&mut self) -> Result<()> {
        let member = self.string_operand(self.index + 4)?;
        let ([target, value], start) = self.operands([Conversion::None; 2])?;
        if !self.is_name(member)
            || self.tree.any_within(target, |kind| {
                !matches!(kind, ExprKind::Name(_) | ExprKind::Member { .. })
            })
        {
            return Err(self.failure("a new object is called before it is stored"));
        }
        self.index += CALL_AND_ASSIGN.len();
        let assignment = self.value(
            ExprKind::Assign {
                op: None,
                target,
                value,
                in_test: false,
            },
            start,
            Type::Any,
        );
        self.push(
            start,
            ItemKind::Effect {
                value: assignment,
                place: Span::default(),
                read_again: None,
            },
        );
        let member = self.expr(ExprKind::Name(member));
        let callee = self.expr(ExprKind::Member {
            object: target,
            member,
        });
        let call = self.expr(ExprKind::Call {
            callee,
            arguments: List::EMPTY,
        });
        self.push(self.index, ItemKind::Dropped(call));
        Ok(())
    }

    pub(super) fn close_new_block(
        &mut self,
        class: ExprId,
        arguments: List<ExprId>,
        start: usize,
        floor: usize,
    ) -> Result<()> {
        if !self.has_ops(self.index + 1, &ADD_TO_PARENT)
            || self.module.string_of(self.index + 3) != Some(b"addcontrol")
        {
            return Err(self.failure("a `new` block does not end by adding its object"));
        }
        let statements = self.take_statements(floor)?;
        let body = self.block(&statements);
        self.push_statement(
            start,
            StmtKind::NewBlock {
                class,
                arguments,
                body,
            },
        );
        self.index += 1 + ADD_TO_PARENT.len();
        Ok(())
    }
}
