//! Values that nothing takes. They were statements, in a place where no pop is written.

use crate::decompile::build::Builder;
use crate::decompile::build::branches::Test;
use crate::decompile::build::nodes::{Logic, Value};
use crate::decompile::build::stack::{Item, ItemKind};
use crate::syntax::{ExprId, ExprKind, PrefixOp, StmtId, StmtKind};
use bytewright_core::limits;

impl Builder<'_> {
    /// Whether an item is a value that is left only outside braces.
    pub(in crate::decompile::build) fn must_stand_alone(&self, item: &Item) -> bool {
        matches!(item.kind, ItemKind::Value(value) if value.conversion.is_none() && self.is_dropped_in_braces(value.expr))
    }

    fn is_dropped_in_braces(&self, expr: ExprId) -> bool {
        matches!(
            self.nodes.kind(expr),
            ExprKind::Call { .. }
                | ExprKind::Postfix { .. }
                | ExprKind::Prefix {
                    op: PrefixOp::Step(_),
                    ..
                }
        )
    }

    /// If nothing takes a choice, it was an `if` whose branches were not dropped, unless its test says otherwise.
    pub(in crate::decompile::build) fn note_if_it_could_be_if(
        &mut self,
        test: Test,
        choice: Value,
        first_arm: usize,
    ) {
        let holds_logical_value = self.last_logical_value > Some(choice.start)
            && self.last_logical_value < Some(first_arm);
        if test.is_doubtful
            && test.value.logic == Logic::None
            && !(holds_logical_value && self.has_exposed_logic(test.value.expr))
        {
            self.function.could_be_if.insert(choice.expr);
        }
    }

    /// The statement for a value that nothing takes. A choice becomes the `if` that it was.
    pub(in crate::decompile::build) fn leftover(
        &mut self,
        mut expr: ExprId,
        depth: usize,
    ) -> StmtId {
        let mut branches = Vec::new();
        while let ExprKind::Ternary {
            condition,
            then,
            otherwise,
        } = self.nodes.kind(expr)
            && depth < limits::NESTING
            && self.function.could_be_if.contains(&expr)
        {
            branches.push((condition, self.leftover_body(then, depth + 1)));
            expr = otherwise;
        }
        let last = if branches.is_empty() {
            self.nodes.stmt(StmtKind::Expr(expr))
        } else {
            self.leftover_body(expr, depth + 1)
        };
        branches
            .into_iter()
            .rfold(last, |otherwise, (condition, then)| {
                self.nodes.stmt(StmtKind::If {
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
            self.nodes.block(&[statement])
        }
    }
}
