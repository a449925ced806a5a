//! Turns the items that are left when a block ends into statements.

use super::Dialect;
use super::lifter::{Failure, Item, ItemKind, Lifter, Result};
use crate::builtin::Conversion;
use crate::bytecode::Op;
use crate::syntax::{ExprId, ExprKind, PrefixOp, StmtId, StmtKind};
use bytewright_core::limits;

impl Lifter<'_> {
    /// Reads a pop or the end of a scope: a statement's end, or the tidying before a jump or return.
    pub(super) fn pop_or_unwind(&mut self) -> Result<usize> {
        if self.op_at(self.index) == Op::POP
            && matches!(
                self.own_items().last(),
                Some(Item {
                    kind: ItemKind::Value(_),
                    ..
                })
            )
        {
            let value = self.pop()?;
            let mut expr = self.claim(value, Conversion::None);
            match self.tree[expr].kind {
                ExprKind::Prefix {
                    op: PrefixOp::Step(step),
                    operand,
                } => expr = self.expr(ExprKind::Postfix { step, operand }),
                // The reference drops no other operator's result.
                ExprKind::Binary {
                    op: crate::syntax::BinaryOp::Power,
                    ..
                } if self.dialect == Dialect::Reference => expr = self.as_call_of_pow(expr),
                _ => {}
            }
            self.push(value.start, ItemKind::Dropped(expr));
            return Ok(1);
        }
        let start = self.index;
        while matches!(self.op_at(self.index), Op::POP | Op::WITH_END) {
            self.index += 1;
        }
        match self.op_at(self.index) {
            _ if self.index >= self.limit() => {}
            Op::JUMP => return self.leave(start).map(|()| 1),
            Op::RETURN if self.op_at(start) == Op::WITH_END => {
                return self.return_statement().map(|()| 1);
            }
            _ => {}
        }
        Err(Failure {
            index: start,
            cause: "an instruction drops a value or a scope that is not there",
        })
    }

    /// The expression of an item that can stand where only an expression can, as in a `for` heading.
    pub(super) fn as_effect(&mut self, item: Item) -> Option<ExprId> {
        match item.kind {
            ItemKind::Value(value) | ItemKind::Effect { value, .. } => {
                Some(self.claim(value, Conversion::None))
            }
            ItemKind::Dropped(expr) => Some(expr),
            _ => None,
        }
    }

    /// Whether an item is a value that the reference leaves only outside braces.
    pub(super) fn must_stand_alone(&self, item: &Item) -> bool {
        matches!(item.kind, ItemKind::Value(value) if value.conversion == Conversion::None && self.is_dropped_in_braces(value.expr))
    }

    fn is_dropped_in_braces(&self, expr: ExprId) -> bool {
        let is_call_or_step = matches!(
            self.tree[expr].kind,
            ExprKind::Call { .. }
                | ExprKind::Postfix { .. }
                | ExprKind::Prefix {
                    op: PrefixOp::Step(_),
                    ..
                }
        );
        is_call_or_step && self.dialect == Dialect::Reference
    }

    pub(super) fn take_statements(&mut self, floor: usize) -> Result<Vec<StmtId>> {
        let statements = self.statements(floor..self.items.len());
        self.items.truncate(floor);
        statements
    }

    pub(super) fn statements(&mut self, items: std::ops::Range<usize>) -> Result<Vec<StmtId>> {
        let mut statements: Vec<StmtId> = Vec::with_capacity(items.len());
        for position in items {
            let statement = self.statement(self.items[position])?;
            // The official compiler adds jumps that cannot be reached.
            let is_jump = |id: StmtId| {
                matches!(
                    self.tree[id].kind,
                    StmtKind::Break(_) | StmtKind::Continue(_)
                )
            };
            let follows_exit = statements.last().is_some_and(|&last| {
                is_jump(last) || matches!(self.tree[last].kind, StmtKind::Return(_))
            });
            if !(self.dialect == Dialect::Official && is_jump(statement) && follows_exit) {
                statements.push(statement);
            }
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
        Ok(if matches!(item.kind, ItemKind::Value(_)) {
            self.leftover(expr, 0)
        } else {
            self.stmt(StmtKind::Expr(expr))
        })
    }

    /// The statement for a value that nothing takes. A choice becomes the `if` that it was.
    fn leftover(&mut self, mut expr: ExprId, depth: usize) -> StmtId {
        let mut branches = Vec::new();
        while let ExprKind::Ternary {
            condition,
            then,
            otherwise,
        } = self.tree[expr].kind
            && depth < limits::NESTING
            && self.function.could_be_if.contains(&expr)
        {
            branches.push((
                self.shield_assignments(condition),
                self.leftover_body(then, depth + 1),
            ));
            expr = otherwise;
        }
        let last = if branches.is_empty() {
            self.stmt(StmtKind::Expr(expr))
        } else {
            self.leftover_body(expr, depth + 1)
        };
        branches
            .into_iter()
            .rfold(last, |otherwise, (condition, then)| {
                self.stmt(StmtKind::If {
                    condition,
                    then,
                    otherwise: Some(otherwise),
                })
            })
    }

    fn leftover_body(&mut self, expr: ExprId, depth: usize) -> StmtId {
        let statement = self.leftover(expr, depth);
        if self.is_dropped_in_braces(expr) && !self.function.without_result.contains(&expr) {
            statement
        } else {
            self.block(&[statement])
        }
    }

    /// The body of an `if`, a loop or a `with`. It has braces unless they would change the bytes.
    pub(super) fn take_body(&mut self, floor: usize) -> Result<StmtId> {
        let is_bare = matches!(&self.items[floor..], [only] if self.must_stand_alone(only));
        Ok(match self.take_statements(floor)?[..] {
            [only] if is_bare => only,
            ref statements => self.block(statements),
        })
    }

    /// As [`Self::take_body`], but a lone `if` needs no braces after `else`.
    pub(super) fn take_else_body(&mut self, floor: usize) -> Result<StmtId> {
        let body = self.take_body(floor)?;
        Ok(match self.tree[body].kind {
            StmtKind::Block(inner)
                if let &[only] = &self.tree[inner]
                    && matches!(self.tree[only].kind, StmtKind::If { .. }) =>
            {
                only
            }
            _ => body,
        })
    }

    pub(super) fn block(&mut self, statements: &[StmtId]) -> StmtId {
        let statements = self.tree.add_list(statements);
        self.stmt(StmtKind::Block(statements))
    }
}
