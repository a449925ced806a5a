//! Questions about a tree that take a walk through it.

use super::{ExprId, ExprKind, List, PrefixOp, StmtId, StmtKind, Tree};

/// An assignment in a test, and the operator that it is an operand of.
pub(crate) struct ExposedAssignment {
    pub(crate) id: ExprId,
    pub(crate) parent: Option<ExprId>,
}

impl ExprKind {
    /// Whether it can do more than give a value, its operands aside.
    #[inline]
    pub(crate) fn is_effect(self) -> bool {
        matches!(
            self,
            Self::Assign { .. }
                | Self::Call { .. }
                | Self::Postfix { .. }
                | Self::Prefix {
                    op: PrefixOp::Step(_),
                    ..
                }
                | Self::NewObject { .. }
        )
    }
}

impl Tree {
    /// Visits the operands of an expression. The body of an anonymous function is not one.
    #[inline]
    pub(crate) fn for_each_operand(&self, kind: ExprKind, visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        let (fixed, list): (&[ExprId], _) = match kind {
            Prefix { operand, .. } | Postfix { operand, .. } | Cast { operand, .. } => {
                (&[operand], List::EMPTY)
            }
            Binary {
                left: a, right: b, ..
            }
            | Logical {
                left: a, right: b, ..
            }
            | Assign {
                target: a,
                value: b,
                ..
            }
            | Member {
                object: a,
                member: b,
            } => (&[a, b], List::EMPTY),
            InRange {
                value: a,
                low: b,
                high: c,
                ..
            }
            | Ternary {
                condition: a,
                then: b,
                otherwise: c,
            } => (&[a, b, c], List::EMPTY),
            Index {
                object: first,
                indices: rest,
            }
            | Call {
                callee: first,
                arguments: rest,
            }
            | NewObject {
                class: first,
                arguments: rest,
            } => (&[first], rest),
            Array(items) | NewArray(items) => (&[], items),
            Integer(_)
            | LargeInteger { .. }
            | Decimal(_)
            | String(_)
            | Name(_)
            | Lambda(_)
            | Error => return,
        };
        fixed.iter().chain(&self[list]).copied().for_each(visit);
    }

    /// Whether `id` or any operand inside it passes `test`.
    pub(crate) fn any_within(&self, id: ExprId, test: impl Fn(ExprKind) -> bool) -> bool {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if test(self[id].kind) {
                return true;
            }
            self.for_each_operand(self[id].kind, |operand| pending.push(operand));
        }
        false
    }

    /// The plain assignments that only operators part from `test`. In an `if` or `while` they compare.
    pub(crate) fn assignments_in_test(&self, test: ExprId) -> Vec<ExposedAssignment> {
        let (mut found, mut pending) = (Vec::new(), vec![(test, None)]);
        while let Some((id, parent)) = pending.pop() {
            match self[id].kind {
                ExprKind::Assign { op: None, .. } => found.push(ExposedAssignment { id, parent }),
                kind @ (ExprKind::Binary { .. }
                | ExprKind::Logical { .. }
                | ExprKind::Prefix { .. }) => {
                    self.for_each_operand(kind, |operand| pending.push((operand, Some(id))));
                }
                _ => {}
            }
        }
        found
    }

    /// Whether running a statement can go on to the one after it. Every loop and `switch` can.
    pub(crate) fn can_complete(&self, mut id: StmtId) -> bool {
        loop {
            id = match self[id].kind {
                StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Return(_) => return false,
                StmtKind::Block(statements) => return self.can_all_complete(statements),
                StmtKind::If {
                    then,
                    otherwise: Some(otherwise),
                    ..
                } if !self.can_complete(then) => otherwise,
                _ => return true,
            };
        }
    }

    pub(crate) fn can_all_complete(&self, statements: List<StmtId>) -> bool {
        self[statements]
            .iter()
            .rev()
            .all(|&statement| self.can_complete(statement))
    }
}
