//! `with` and `new`.

use super::Builder;
use super::nodes::Value;
use super::stack::FrameKind;
use crate::bytecode::Op;
use crate::decompile::failure::{Failure, Result};
use crate::decompile::structure::Construct;
use crate::generate::Need;
use crate::generate::reference::Type;
use crate::syntax::{ExprId, ExprKind, List, StmtKind, is_name};

/// What follows the scope of a `new` block: `addcontrol(object);`.
const ADD_TO_PARENT: [Op; 5] = [Op::MARKER, Op::SWAP, Op::NAME, Op::CALL, Op::POP];

pub(super) const UNNAMED: &[u8] = b"unknown_object";

impl Builder<'_> {
    pub(super) fn open_with(&mut self) -> Result<()> {
        let ([object], start) = self.operands([Need::Object])?;
        self.open_scope(FrameKind::With(object), start)
    }

    /// Opens the scope that the step at hand enters.
    fn open_scope(&mut self, kind: FrameKind, start: usize) -> Result<()> {
        match self.structure.opened_at(self.index)? {
            Some(&Construct::Scope { end }) if end < self.stack.limit() => {
                self.stack.open(kind, start, end, end)
            }
            _ => Err(self.failure("a scope is not closed where it should be")),
        }
    }

    pub(super) fn close_with(&mut self, object: ExprId, start: usize, floor: usize) -> Result<()> {
        let body = self.take_body(floor)?;
        self.push_statement(start, StmtKind::With { object, body });
        self.index += 1;
        Ok(())
    }

    /// `new [m]` and every further `[n]`.
    pub(super) fn new_array(&mut self) -> Result<()> {
        let is_first = self.step().op == Op::NEW_ARRAY;
        let size = if is_first {
            self.pop()?
        } else {
            self.pop_later(Need::Any)?
        };
        let (mut sizes, mut start) = (List::EMPTY, size.start);
        if !is_first {
            let outer = self.pop()?;
            let ExprKind::NewArray(earlier) = self.nodes.kind(outer.expr) else {
                return Err(self.failure("a dimension is added to something that is no new array"));
            };
            (sizes, start) = (earlier, outer.start);
        }
        let size = self.nodes.claim(size, Need::Number);
        let sizes = self
            .nodes
            .tree
            .extended(sizes, size)
            .ok_or(Failure::too_deep(start))?;
        self.push_value(ExprKind::NewArray(sizes), start, Type::Array);
        Ok(())
    }

    /// Marks the value on top as the name of a new object.
    pub(super) fn object_name(&mut self) -> Result<()> {
        if !self.eat_missing_object_name() {
            let value = self.pop()?;
            let name = Value {
                last_op: Op::OBJECT_NAME,
                ..self.nodes.spelt_out(value)
            };
            self.stack.push_value(name);
        }
        Ok(())
    }

    /// Reads `new` as a value, or the heading of a `new` block.
    pub(super) fn creation(&mut self) -> Result<()> {
        let class = self.pop_later(Need::Any)?;
        let is_block = self
            .code
            .has_ops(self.index + 1, &[Op::ASSIGN, Op::TO_OBJECT, Op::WITH])
            && (0..3).all(|_| self.stack.eat_copy());
        let class = self.class(class, is_block);
        let name = self.pop()?;
        let arguments = match self.nodes.kind(name.expr) {
            ExprKind::Name(text)
                if name.last_op != Op::OBJECT_NAME && self.nodes.symbols.text(text) == UNNAMED =>
            {
                List::EMPTY
            }
            _ => self.nodes.tree.add_list(&[name.expr]),
        };
        if is_block {
            self.index += 3;
            return self.open_scope(FrameKind::NewBlock { class, arguments }, name.start);
        }
        self.push_value(
            ExprKind::NewObject { class, arguments },
            name.start,
            Type::Object,
        );
        Ok(())
    }

    /// A block converts its class whatever that is.
    fn class(&mut self, value: Value, is_block: bool) -> ExprId {
        let has_usual_conversion = value.conversion == is_block.then_some(Op::TO_STRING);
        let class = match self.nodes.kind(value.expr) {
            ExprKind::String(text)
                if has_usual_conversion && is_name(self.nodes.symbols.text(text)) =>
            {
                return self.nodes.expr(ExprKind::Name(text));
            }
            _ if is_block && has_usual_conversion => value.expr,
            _ => self.nodes.claim(value, Need::Text),
        };
        self.nodes.tree.parenthesize(class);
        class
    }

    pub(super) fn close_new_block(
        &mut self,
        class: ExprId,
        arguments: List<ExprId>,
        start: usize,
        floor: usize,
    ) -> Result<()> {
        let callee = self
            .code
            .at(self.index + 3)
            .text()
            .map(|name| self.nodes.symbols.text(name));
        if !self.code.has_ops(self.index + 1, &ADD_TO_PARENT) || callee != Some(b"addcontrol") {
            return Err(self.failure("a `new` block does not end by adding its object"));
        }
        let statements = self.take_statements(floor)?;
        let body = self.nodes.block(&statements);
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
