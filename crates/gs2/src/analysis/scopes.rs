//! Which function each place of a script lies in, and the variables that a function makes its own.

use crate::syntax::{ExprId, ExprKind, FunctionId, Symbol, Symbols, Tree};
use rustc_hash::FxHashSet;

/// A function, or `None` for the top-level code.
pub(crate) type Scope = Option<FunctionId>;

pub(crate) struct Scopes {
    /// The offsets at which the innermost scope changes, in order.
    changes: Vec<(u32, Scope)>,
    parents: Vec<Scope>,
}

impl Scopes {
    pub(crate) fn of(tree: &Tree) -> Self {
        let mut functions: Vec<_> = tree.function_ids().collect();
        functions.sort_by_key(|&id| tree[id].heading.start);
        let mut scopes = Self {
            changes: vec![(0, None)],
            parents: vec![None; functions.len()],
        };
        let end_of = |id: FunctionId| tree[tree[id].body].span.end;
        let mut open: Vec<FunctionId> = Vec::new();
        for next in functions.into_iter().map(Some).chain([None]) {
            let start = next.map_or(u32::MAX, |id| tree[id].heading.start);
            while let Some(closed) = open.pop_if(|&mut id| end_of(id) <= start) {
                scopes.changes.push((end_of(closed), open.last().copied()));
            }
            if let Some(id) = next {
                scopes.parents[id.index()] = open.last().copied();
                scopes.changes.push((start, next));
                open.push(id);
            }
        }
        scopes
    }

    /// The innermost scope at an offset.
    pub(crate) fn at(&self, offset: u32) -> Scope {
        let after = self.changes.partition_point(|&(start, _)| start <= offset);
        self.changes[after.saturating_sub(1)].1
    }

    /// A scope and those around it, out to the top level.
    pub(super) fn outwards(&self, scope: Scope) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(scope), |scope| {
            scope.map(|id| self.parents[id.index()])
        })
    }

    /// Each scope's parameters, and the `x` of each `temp.x` in it, as far as they are `wanted`.
    pub(crate) fn locals(
        &self,
        tree: &Tree,
        symbols: &Symbols,
        wanted: impl Fn(Symbol) -> bool,
    ) -> FxHashSet<(Scope, Symbol)> {
        let name_of = |id: ExprId| tree[id].kind.name().filter(|&name| wanted(name));
        let mut locals = FxHashSet::default();
        for id in tree.function_ids() {
            let names = tree[tree[id].parameters]
                .iter()
                .filter_map(|&parameter| name_of(parameter));
            locals.extend(names.map(|name| (Some(id), name)));
        }
        let temp = symbols.find(b"temp");
        for expr in tree.exprs() {
            if let ExprKind::Member { object, member } = expr.kind
                && let Some(name) = name_of(member)
                && temp.is_some_and(|temp| tree[object].kind == ExprKind::Name(temp))
            {
                locals.insert((self.at(expr.span.start), name));
            }
        }
        locals
    }
}
