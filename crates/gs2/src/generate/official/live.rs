//! The code that is left after folding: without dead branches, and statements that vanish.

use super::Prepared;
use super::fold::{self, Value};
use crate::analysis::Facts;
use crate::builtin::Builtin;
use crate::bytecode::Op;
use crate::generate::Analysed;
use crate::syntax::{ExprId, ExprKind, FunctionId, List, Node, StmtId, StmtKind, Tree};
use rustc_hash::FxHashSet;

pub(super) struct Live<'a> {
    pub(super) tree: &'a Tree,
    pub(super) facts: &'a Facts,
    pub(super) prepared: Prepared,
    values: Vec<Option<Value>>,
    /// Each `join("name")` that stands directly in the file. The server attaches those classes.
    pub(super) joins: FxHashSet<ExprId>,
}

impl<'a> Live<'a> {
    pub(super) fn of(text: &[u8], script: &Analysed<'a>, prepared: Prepared) -> Self {
        let (tree, join) = (
            script.tree,
            script.symbols.find(b"join").map(ExprKind::Name),
        );
        let joins = tree.top.iter().filter_map(|&item| match tree[item].kind {
            StmtKind::Expr(id)
                if let ExprKind::Call { callee, arguments } = tree[id].kind
                    && let [class] = tree[arguments]
                    && Some(tree[callee].kind) == join =>
            {
                matches!(tree[class].kind, ExprKind::String(_)).then_some(id)
            }
            _ => None,
        });
        Self {
            tree,
            facts: script.facts,
            prepared,
            values: fold::fold(text, script),
            joins: joins.collect(),
        }
    }

    pub(super) fn value(&self, id: ExprId) -> Option<Value> {
        self.values[id.index()]
    }

    /// The built-in that a callee names. `pow` is none to this compiler, nor is a computed name.
    pub(super) fn builtin(&self, callee: ExprId) -> Option<&'static Builtin> {
        let callee = self.facts.callee(self.tree, callee);
        callee.builtin.filter(|builtin| {
            builtin.name != "pow"
                && matches!(self.tree.bare(callee.function), Some(ExprKind::Name(_)))
        })
    }

    /// Whether a statement of this expression gives no code, not even for its operands.
    pub(super) fn vanishes(&self, id: ExprId) -> bool {
        match self.tree[id].kind {
            ExprKind::Name(_)
            | ExprKind::Member { .. }
            | ExprKind::Params
            | ExprKind::Cast { .. }
            | ExprKind::Nothing => true,
            ExprKind::Call { callee, .. } => match self.builtin(callee) {
                Some(builtin) => builtin.has_result() && builtin.op != Op::WAIT_FOR,
                None => self.prepared.methods.contains(&id) || self.joins.contains(&id),
            },
            _ => false,
        }
    }

    /// Whether a statement holds only `;`, declarations and empty blocks.
    pub(super) fn is_empty(&self, id: StmtId) -> bool {
        match self.tree[id].kind {
            StmtKind::Empty | StmtKind::Const { .. } | StmtKind::Enum { .. } => true,
            StmtKind::Block(statements) => self.tree[statements]
                .iter()
                .all(|&inner| self.is_empty(inner)),
            _ => false,
        }
    }

    /// The branch that an `if` is sure to take, if its test is a literal.
    pub(super) fn decided(&self, condition: ExprId) -> Option<bool> {
        self.value(condition)?.truth()
    }

    /// Visits `root` and what is left inside it, in source order, but not the functions there.
    /// `visit` gets what it returned for the node around; without a result, the parts are skipped.
    pub(super) fn walk<T: Copy>(
        &self,
        root: Node,
        outer: T,
        mut visit: impl FnMut(Node, T) -> Option<T>,
    ) {
        let mut pending = Vec::with_capacity(32);
        pending.push((root, outer));
        while let Some((node, outer)) = pending.pop() {
            if let Some(inner) = visit(node, outer) {
                let first = pending.len();
                self.for_each_part(node, |part| pending.push((part, inner)));
                pending[first..].reverse();
            }
        }
    }

    fn for_each_part(&self, node: Node, mut visit: impl FnMut(Node)) {
        let tree = self.tree;
        let kept = |items: List<ExprId>| {
            tree[items]
                .iter()
                .filter(|&&item| !self.vanishes(item))
                .map(|&item| Node::Expr(item))
        };
        match node {
            Node::Expr(id) if self.value(id).is_some() => {}
            Node::Expr(id) => match tree[id].kind {
                ExprKind::Member {
                    object: first,
                    member,
                } if matches!(tree.bare(member), Some(ExprKind::Name(_))) => {
                    visit(Node::Expr(first))
                }
                kind => tree.for_each_operand(kind, |operand| visit(Node::Expr(operand))),
            },
            Node::Stmt(id) => match tree[id].kind {
                StmtKind::Expr(expr) if self.vanishes(expr) => {}
                StmtKind::Sequence(items) => kept(items).for_each(visit),
                StmtKind::For {
                    init,
                    condition,
                    step,
                    body,
                } => kept(init)
                    .chain(condition.map(Node::Expr))
                    .chain(kept(step))
                    .chain([Node::Stmt(body)])
                    .for_each(visit),
                StmtKind::If {
                    condition,
                    then,
                    otherwise,
                } if let Some(is_taken) = self.decided(condition) => {
                    (if is_taken { Some(then) } else { otherwise })
                        .map(Node::Stmt)
                        .into_iter()
                        .for_each(visit)
                }
                kind => tree.for_each_part(kind, visit),
            },
        }
    }

    /// The function that a node defines.
    pub(super) fn function_at(&self, node: Node) -> Option<FunctionId> {
        match node {
            Node::Expr(id) if let ExprKind::Lambda(function) = self.tree[id].kind => Some(function),
            Node::Stmt(id) if let StmtKind::Function(function) = self.tree[id].kind => {
                Some(function)
            }
            _ => None,
        }
    }

    /// Whether an ordinary call is left in a function or in one inside it. Built-in methods hide theirs.
    pub(super) fn has_call(&self, function: FunctionId) -> bool {
        let (mut functions, mut is_found) = (vec![function], false);
        while let Some(function) = functions.pop().filter(|_| !is_found) {
            self.walk(Node::Stmt(self.tree[function].body), (), |node, ()| {
                functions.extend(self.function_at(node));
                if let Node::Expr(id) = node
                    && let ExprKind::Call { callee, .. } = self.tree[id].kind
                {
                    match self.builtin(callee) {
                        Some(builtin) if builtin.is_method => return None,
                        None if self.prepared.methods.contains(&id) => return None,
                        builtin => is_found |= builtin.is_none(),
                    }
                }
                (!is_found).then_some(())
            });
        }
        is_found
    }
}
