//! Turns the items that are left when a block ends into statements.

use super::Builder;
use super::nodes::{Logic, Value};
use super::stack::{Item, ItemKind};
use crate::bytecode::Op;
use crate::decompile::failure::{Failure, Result};
use crate::generate::Need;
use crate::syntax::{ExprId, ExprKind, PrefixOp, StmtId, StmtKind};
use std::ops::Range;

impl Builder<'_> {
    pub(super) fn push_statement(&mut self, start: usize, kind: StmtKind) {
        let statement = self.nodes.stmt(kind);
        self.stack.push(start, ItemKind::Statement(statement));
    }

    /// Reads a pop or the end of a scope: a statement's end, or the tidying before a jump or return.
    pub(super) fn pop_or_unwind(&mut self) -> Result<()> {
        if self.step().op == Op::POP && self.stack.has_value_on_top() {
            return self.drop_value();
        }
        let start = self.index;
        while matches!(self.step().op, Op::POP | Op::WITH_END) {
            self.index += 1;
        }
        match self.step().op {
            Op::JUMP if self.index < self.stack.limit() => self.leave(start),
            Op::RETURN
                if self.index < self.stack.limit() && self.code.op(start) == Op::WITH_END =>
            {
                self.return_statement()
            }
            _ => Err(Failure {
                index: start,
                cause: "an instruction drops a value or a scope that is not there",
            }),
        }
    }

    fn drop_value(&mut self) -> Result<()> {
        let value = self.pop()?;
        let mut value = self.nodes.spelt_out(value);
        if let ExprKind::Prefix {
            op: PrefixOp::Step(step),
            operand,
        } = self.nodes.kind(value.expr)
        {
            value.expr = self.nodes.expr(ExprKind::Postfix { step, operand });
        }
        // A doubtful pop follows only a call, whose result may be used all the same.
        let is_doubtful = self.step().is_doubtful() && {
            self.nodes.spell_as_pow(value.expr);
            matches!(self.nodes.kind(value.expr), ExprKind::Call { .. })
        };
        self.stack.push(
            value.start,
            ItemKind::Dropped(Value {
                last_op: if self.code.conventions.drops_idle_code {
                    value.last_op
                } else {
                    Op::POP
                },
                is_doubtful,
                ..value
            }),
        );
        Ok(())
    }

    /// The expression of an item that can stand where only an expression can, as in a `for` heading.
    pub(super) fn as_effect(&mut self, item: Item) -> Option<ExprId> {
        match item.kind {
            ItemKind::Value(value) | ItemKind::Effect { value, .. } | ItemKind::Dropped(value) => {
                Some(self.nodes.claim(value, Need::Any))
            }
            _ => None,
        }
    }

    pub(super) fn take_statements(&mut self, floor: usize) -> Result<Vec<StmtId>> {
        let statements = self.statements(floor..self.stack.items.len());
        self.stack.items.truncate(floor);
        statements
    }

    pub(super) fn statements(&mut self, items: Range<usize>) -> Result<Vec<StmtId>> {
        let mut statements = Vec::with_capacity(items.len());
        for position in items {
            statements.push(self.statement(self.stack.items[position])?);
        }
        Ok(statements)
    }

    fn statement(&mut self, item: Item) -> Result<StmtId> {
        if let ItemKind::Statement(statement) = item.kind {
            return Ok(statement);
        }
        let expr = self.as_effect(item).ok_or(Failure {
            index: item.start,
            cause: "a list or a copy is begun and never used",
        })?;
        Ok(match item.kind {
            ItemKind::Value(_) => self.leftover(expr, 0),
            ItemKind::Dropped(value) if self.is_idle_test(value) => {
                let then = self.nodes.block(&[]);
                self.nodes.stmt(StmtKind::If {
                    condition: expr,
                    then,
                    otherwise: None,
                })
            }
            _ => self.nodes.stmt(StmtKind::Expr(expr)),
        })
    }

    /// Whether a dropped value must be the test of an empty `if`, as a statement of it would give other code.
    fn is_idle_test(&self, value: Value) -> bool {
        let kind = self.nodes.kind(value.expr);
        self.code.conventions.drops_idle_code
            && match kind {
                ExprKind::Logical { .. } => value.logic == Logic::Test,
                ExprKind::Call { .. } => !matches!(value.last_op, Op::CALL | Op::WAIT_FOR),
                _ => matches!(
                    kind,
                    ExprKind::Name(_)
                        | ExprKind::Member { .. }
                        | ExprKind::Params
                        | ExprKind::Cast { .. }
                ),
            }
    }

    /// A branch that has code of its own although it does nothing. Such a branch once held a statement that was dropped.
    pub(super) fn keep_branch(&mut self, branch: StmtId) {
        if self.code.conventions.drops_idle_code
            && matches!(self.nodes.tree[branch].kind, StmtKind::Block(inner) if inner.is_empty())
        {
            let null = ExprKind::Name(self.nodes.symbols.intern(b"null"));
            let null = self.nodes.expr(null);
            let idle = self.nodes.stmt(StmtKind::Expr(null));
            self.nodes.tree[branch].kind = StmtKind::Block(self.nodes.tree.add_list(&[idle]));
        }
    }

    /// The body of an `if`, a loop or a `with`. It has braces unless they would change the bytes.
    pub(super) fn take_body(&mut self, floor: usize) -> Result<StmtId> {
        let is_bare = matches!(&self.stack.items[floor..], [only] if self.must_stand_alone(only));
        Ok(match self.take_statements(floor)?[..] {
            [only] if is_bare => only,
            ref statements => self.nodes.block(statements),
        })
    }
}
