//! Questions about a tree that take a walk through it.

use super::{ExprId, ExprKind, List, PrefixOp, StmtId, StmtKind, Symbol, Tree};

/// An assignment in a test, and the operator that it is an operand of.
pub(crate) struct ExposedAssignment {
    pub(crate) id: ExprId,
    pub(crate) parent: Option<ExprId>,
}

/// An expression or a statement.
#[derive(Clone, Copy)]
pub(crate) enum Node {
    Expr(ExprId),
    Stmt(StmtId),
}

/// What a search makes of an expression.
pub(crate) enum Visit {
    Found,
    /// Go on to its operands.
    Enter,
    Skip,
}

/// Searches through a tree without recursion. It stays out of the functions that it meets.
pub(crate) struct Walker<'a> {
    tree: &'a Tree,
    pending: Vec<Node>,
}

impl Walker<'_> {
    pub(crate) fn finds(&mut self, root: Node, mut visit: impl FnMut(ExprId) -> Visit) -> bool {
        self.pending.clear();
        self.pending.push(root);
        while let Some(node) = self.pending.pop() {
            match node {
                Node::Stmt(id) => self
                    .tree
                    .for_each_part(self.tree[id].kind, |part| self.pending.push(part)),
                Node::Expr(id) => match visit(id) {
                    Visit::Found => return true,
                    Visit::Enter => self.tree.for_each_operand(self.tree[id].kind, |operand| {
                        self.pending.push(Node::Expr(operand))
                    }),
                    Visit::Skip => {}
                },
            }
        }
        false
    }
}

impl ExprKind {
    pub(crate) fn name(self) -> Option<Symbol> {
        match self {
            Self::Name(name) => Some(name),
            _ => None,
        }
    }

    /// What it stores to, if it is an assignment, a `++` or a `--`.
    pub(crate) fn target(self) -> Option<ExprId> {
        match self {
            Self::Assign { in_test: true, .. } => None,
            Self::Assign { target, .. }
            | Self::Postfix {
                operand: target, ..
            }
            | Self::Prefix {
                op: PrefixOp::Step(_),
                operand: target,
            } => Some(target),
            _ => None,
        }
    }

    /// Whether it can do more than give a value, its operands aside.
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
                | Self::Nothing
        )
    }
}

impl Tree {
    pub(crate) fn walker(&self) -> Walker<'_> {
        Walker {
            tree: self,
            pending: Vec::new(),
        }
    }

    /// Visits what a statement runs, in the order in which it is written.
    pub(crate) fn for_each_part(&self, kind: StmtKind, mut visit: impl FnMut(Node)) {
        use Node::{Expr, Stmt};
        let exprs = |list: List<ExprId>| self[list].iter().copied().map(Expr);
        let stmts = |list: List<StmtId>| self[list].iter().copied().map(Stmt);
        match kind {
            StmtKind::Expr(expr) | StmtKind::Return(Some(expr)) => visit(Expr(expr)),
            StmtKind::Sequence(items) => exprs(items).for_each(visit),
            StmtKind::Block(statements) => stmts(statements).for_each(visit),
            StmtKind::If {
                condition,
                then,
                otherwise,
            } => [Expr(condition), Stmt(then)]
                .into_iter()
                .chain(otherwise.map(Stmt))
                .for_each(visit),
            StmtKind::While {
                condition: head,
                body,
            }
            | StmtKind::With { object: head, body } => {
                [Expr(head), Stmt(body)].into_iter().for_each(visit)
            }
            StmtKind::DoWhile { body, condition } => {
                [Stmt(body), Expr(condition)].into_iter().for_each(visit)
            }
            StmtKind::For {
                init,
                condition,
                step,
                body,
            } => exprs(init)
                .chain(condition.map(Expr))
                .chain(exprs(step))
                .chain([Stmt(body)])
                .for_each(visit),
            StmtKind::ForEach {
                variable,
                collection,
                body,
            } => [Expr(variable), Expr(collection), Stmt(body)]
                .into_iter()
                .for_each(visit),
            StmtKind::Switch { selector, groups } => {
                visit(Expr(selector));
                for group in &self[groups] {
                    let labels = self[group.labels]
                        .iter()
                        .filter_map(|label| label.value.map(Expr));
                    labels.chain(stmts(group.body)).for_each(&mut visit);
                }
            }
            StmtKind::NewBlock {
                class,
                arguments,
                body,
            } => [Expr(class)]
                .into_iter()
                .chain(exprs(arguments))
                .chain([Stmt(body)])
                .for_each(visit),
            StmtKind::Labelled { body, .. } => visit(Stmt(body)),
            StmtKind::Empty
            | StmtKind::Error
            | StmtKind::Break(_)
            | StmtKind::Continue(_)
            | StmtKind::Return(None)
            | StmtKind::Function(_)
            | StmtKind::Const { .. }
            | StmtKind::Enum { .. } => {}
        }
    }

    /// Visits the operands of an expression. The body of an anonymous function is not one.
    pub(crate) fn for_each_operand(&self, kind: ExprKind, visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        let (fixed, list): (&[ExprId], _) = match kind {
            Prefix { operand, .. }
            | Postfix { operand, .. }
            | Cast { operand, .. }
            | Variable(operand) => (&[operand], List::EMPTY),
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
            Array(items)
            | NewArray(items)
            | Text(items)
            | Gs1 {
                arguments: items, ..
            } => (&[], items),
            Integer(_)
            | LargeInteger { .. }
            | Decimal(_)
            | String(_)
            | Name(_)
            | Lambda(_)
            | Params
            | Nothing
            | Error => return,
        };
        fixed.iter().chain(&self[list]).copied().for_each(visit);
    }

    /// Whether `id` or any operand inside it passes `test`.
    pub(crate) fn any_within(&self, id: ExprId, test: impl Fn(ExprKind) -> bool) -> bool {
        self.walker().finds(Node::Expr(id), |id| {
            if test(self[id].kind) {
                Visit::Found
            } else {
                Visit::Enter
            }
        })
    }

    /// The plain assignments that only operators part from `test`, and that are not marked so yet. In an `if` or `while` they compare.
    pub(crate) fn assignments_in_test(&self, test: ExprId) -> Vec<ExposedAssignment> {
        let (mut found, mut pending) = (Vec::new(), vec![(test, None)]);
        while let Some((id, parent)) = pending.pop() {
            match self[id].kind {
                ExprKind::Assign {
                    op: None,
                    in_test: false,
                    ..
                } => found.push(ExposedAssignment { id, parent }),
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

    /// The expressions that stand as statements, with the arms of any choice that does.
    pub(crate) fn unused_values(&self) -> Vec<ExprId> {
        let mut unused = Vec::new();
        for stmt in self.stmts() {
            match stmt.kind {
                StmtKind::Expr(expr) => unused.push(expr),
                StmtKind::Sequence(items) => unused.extend(&self[items]),
                StmtKind::For { init, step, .. } => {
                    unused.extend(self[init].iter().chain(&self[step]))
                }
                _ => {}
            }
        }
        let mut next = 0;
        while let Some(&id) = unused.get(next) {
            if let ExprKind::Ternary {
                then, otherwise, ..
            } = self[id].kind
            {
                unused.extend([then, otherwise]);
            }
            next += 1;
        }
        unused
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
