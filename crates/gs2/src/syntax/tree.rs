//! The syntax tree. Nodes sit in flat vectors and refer to each other by index, so a tree is
//! freed in bulk and a check of every node is a plain loop.

use super::{CaseGroup, CaseLabel, EnumMember, Expr, ExprKind, Function, Grammar, Stmt, StmtKind};
use crate::budget::{MOST_EXPRS, MOST_FUNCTIONS, MOST_STMTS};
use bytewright_core::{Span, limits};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ExprId(u32);

impl ExprId {
    /// Its place in [`Tree::exprs`], for side tables.
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StmtId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FunctionId(u32);

impl FunctionId {
    /// Its place in [`Tree::functions`], for side tables.
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A run of items that the tree holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct List<T> {
    start: u32,
    length: u32,
    item: PhantomData<T>,
}

impl<T> List<T> {
    pub(crate) const EMPTY: Self = Self {
        start: 0,
        length: 0,
        item: PhantomData,
    };

    pub(crate) fn len(&self) -> usize {
        self.length as usize
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.length == 0
    }
}

#[derive(Default)]
pub(crate) struct Tree {
    /// The statements of the file, with its functions among them.
    pub(crate) top: Vec<StmtId>,
    /// Every `const` and `enum` statement.
    pub(crate) declarations: Vec<StmtId>,
    /// Every comment, in order.
    pub(crate) comments: Vec<Span>,
    /// Whether some of the text could not be parsed.
    pub(crate) has_errors: bool,
    pub(crate) grammar: Grammar,
    /// Whether any expression is an [`ExprKind::Gs1`].
    pub(crate) has_gs1: bool,
    /// Whether any expression is a [`ExprKind::LargeInteger`].
    pub(crate) has_large_integer: bool,
    exprs: Vec<Expr>,
    /// One bit for each expression, as far as any is set.
    parenthesized: Vec<u64>,
    stmts: Vec<Stmt>,
    functions: Vec<Function>,
    expr_lists: Vec<ExprId>,
    stmt_lists: Vec<StmtId>,
    groups: Vec<CaseGroup>,
    labels: Vec<CaseLabel>,
    members: Vec<EnumMember>,
    /// The size of the source, from which the final number of nodes can be foreseen.
    pub(super) source_bytes: usize,
}

/// How many nodes a tree has.
pub(super) struct Size {
    exprs: usize,
    stmts: usize,
    functions: usize,
    declarations: usize,
}

impl Tree {
    /// An empty tree with room for about this many expressions.
    pub(crate) fn for_about(count: usize) -> Self {
        Self {
            top: Vec::with_capacity(count / 48),
            exprs: Vec::with_capacity(count),
            stmts: Vec::with_capacity(count / 4),
            functions: Vec::with_capacity(count / 48),
            expr_lists: Vec::with_capacity(count / 4),
            stmt_lists: Vec::with_capacity(count / 4),
            ..Self::default()
        }
    }

    /// Gives back the room for more nodes, which in a short script is most of its memory.
    pub(crate) fn shrink_to_fit(&mut self) {
        // Shrinking in place would leave gaps just too small for the next tree.
        self.exprs = self.exprs.to_vec();
        self.stmts = self.stmts.to_vec();
    }

    /// Whether it has too many nodes. Some may have been dropped, so such a tree is useless.
    pub(crate) fn is_overfull(&self) -> bool {
        self.exprs.len() >= MOST_EXPRS
            || self.stmts.len() >= MOST_STMTS
            || self.functions.len() > MOST_FUNCTIONS
    }

    /// About how much memory the nodes take, with their places in lists.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.exprs[..])
            + size_of_val(&self.stmts[..])
            + size_of_val(&self.functions[..])
            + size_of_val(&self.labels[..])
            + size_of_val(&self.groups[..])
            + size_of_val(&self.expr_lists[..])
            + size_of_val(&self.stmt_lists[..])
    }

    pub(crate) fn add_expr(&mut self, kind: ExprKind, span: Span) -> ExprId {
        ExprId(add_node(
            &mut self.exprs,
            Expr { kind, span },
            MOST_EXPRS,
            (span.end, self.source_bytes),
        ))
    }

    pub(crate) fn add_stmt(&mut self, kind: StmtKind, span: Span) -> StmtId {
        StmtId(add_node(
            &mut self.stmts,
            Stmt { kind, span },
            MOST_STMTS,
            (span.end, self.source_bytes),
        ))
    }

    pub(crate) fn add_function(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        FunctionId(self.functions.len() as u32 - 1)
    }

    pub(crate) fn add_list<T: Listed>(&mut self, items: &[T]) -> List<T> {
        let store = T::store(self);
        let start = store.len() as u32;
        store.extend(items.iter().copied());
        List {
            start,
            length: items.len() as u32,
            item: PhantomData,
        }
    }

    /// A list with one more item. Only the newest list grows in place; another is copied if it is short.
    pub(crate) fn extended(
        &mut self,
        mut list: List<ExprId>,
        item: ExprId,
    ) -> Option<List<ExprId>> {
        let (old, end) = (
            list.start as usize..list.start as usize + list.len(),
            self.expr_lists.len(),
        );
        if old.end != end {
            list.start = (list.len() <= limits::NESTING).then_some(end as u32)?;
            self.expr_lists.extend_from_within(old);
        }
        self.expr_lists.push(item);
        list.length += 1;
        Some(list)
    }

    pub(super) fn size(&self) -> Size {
        Size {
            exprs: self.exprs.len(),
            stmts: self.stmts.len(),
            functions: self.functions.len(),
            declarations: self.declarations.len(),
        }
    }

    /// Drops the nodes that were added since it had this size.
    pub(super) fn shrink_to(&mut self, size: Size) {
        for index in size.exprs..self.exprs.len().min(64 * self.parenthesized.len()) {
            self.parenthesized[index / 64] &= !(1 << (index % 64));
        }
        self.exprs.truncate(size.exprs);
        self.stmts.truncate(size.stmts);
        self.functions.truncate(size.functions);
        self.declarations.truncate(size.declarations);
    }

    pub(crate) fn parenthesize(&mut self, id: ExprId) {
        if self.parenthesized.len() <= id.index() / 64 {
            self.parenthesized.resize(id.index() / 64 + 16, 0);
        }
        self.parenthesized[id.index() / 64] |= 1 << (id.index() % 64);
    }

    pub(crate) fn is_parenthesized(&self, id: ExprId) -> bool {
        self.parenthesized
            .get(id.index() / 64)
            .is_some_and(|bits| bits & (1 << (id.index() % 64)) != 0)
    }

    /// The kind of an expression, unless it stands in parentheses.
    pub(crate) fn bare(&self, id: ExprId) -> Option<ExprKind> {
        (!self.is_parenthesized(id)).then(|| self[id].kind)
    }

    /// Every expression; operands come before what holds them.
    pub(crate) fn exprs(&self) -> &[Expr] {
        &self.exprs
    }

    pub(crate) fn expr_ids(&self) -> impl Iterator<Item = ExprId> + use<> {
        (0..self.exprs.len() as u32).map(ExprId)
    }

    pub(crate) fn stmt_ids(&self) -> impl Iterator<Item = StmtId> + use<> {
        (0..self.stmts.len() as u32).map(StmtId)
    }

    pub(crate) fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len() as u32).map(FunctionId)
    }

    /// Every function, in the order in which they end.
    pub(crate) fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// Every statement, in the order in which they end.
    pub(crate) fn stmts(&self) -> &[Stmt] {
        &self.stmts
    }
}

/// Gives the index of the node. Past `most` it is dropped, and the first node stands in for it.
fn add_node<T>(nodes: &mut Vec<T>, node: T, most: usize, progress: (u32, usize)) -> u32 {
    while nodes.len() == nodes.capacity() {
        if !grow(nodes, most, progress) {
            return 0;
        }
    }
    let index = nodes.len() as u32;
    nodes.push(node);
    index
}

/// Makes room without passing `most`, as doubling would. The nodes so far are for `read` bytes of `whole`.
#[cold]
fn grow<T>(nodes: &mut Vec<T>, most: usize, (read, whole): (u32, usize)) -> bool {
    let mut more = nodes.len().clamp(256, 1 << 22);
    // In WebAssembly every step leaves a gap that counts as used, so this tries to make do with one.
    if cfg!(target_family = "wasm") && nodes.len() > 1 << 18 && read > 0 {
        let foreseen = nodes.len() as u64 * whole as u64 / u64::from(read);
        more = more.max(foreseen.min(most as u64) as usize);
    }
    let more = more.min(most.saturating_sub(nodes.len()));
    nodes.reserve_exact(more);
    more > 0
}

/// What the tree keeps lists of.
pub(crate) trait Listed: Copy {
    fn store(tree: &mut Tree) -> &mut Vec<Self>;
}

macro_rules! nodes {
    ($($id:ty => $node:ty, $field:ident;)*) => {$(
        impl Index<$id> for Tree {
            type Output = $node;
            fn index(&self, id: $id) -> &$node {
                &self.$field[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Tree {
            fn index_mut(&mut self, id: $id) -> &mut $node {
                &mut self.$field[id.0 as usize]
            }
        }
    )*};
}

macro_rules! lists {
    ($($item:ty, $field:ident;)*) => {$(
        impl Listed for $item {
            fn store(tree: &mut Tree) -> &mut Vec<Self> {
                &mut tree.$field
            }
        }

        impl Index<List<$item>> for Tree {
            type Output = [$item];
            fn index(&self, list: List<$item>) -> &[$item] {
                &self.$field[list.start as usize..list.start as usize + list.len()]
            }
        }
    )*};
}

nodes! {
    ExprId => Expr, exprs;
    StmtId => Stmt, stmts;
    FunctionId => Function, functions;
}

lists! {
    ExprId, expr_lists;
    StmtId, stmt_lists;
    CaseGroup, groups;
    CaseLabel, labels;
    EnumMember, members;
}
