//! What a script calls.

use super::words::Words;
use crate::builtin::Builtin;
use crate::syntax::{ExprId, ExprKind, Node, Symbol, Symbols, Tree, Visit};

/// What stands before the parentheses of a call.
#[derive(Clone, Copy)]
pub(crate) struct Callee {
    /// The `a` of `a.f()`. `(a.f)()` has none.
    pub(crate) receiver: Option<ExprId>,
    /// The `f` of it, or else the whole callee.
    pub(crate) function: ExprId,
    pub(crate) builtin: Option<&'static Builtin>,
}

impl Callee {
    pub(super) fn of(tree: &Tree, words: &Words, callee: ExprId) -> Self {
        let (receiver, function) = split(tree, callee);
        let builtin = name_of(tree, function).and_then(|name| words.builtin(name));
        Self {
            receiver,
            function,
            builtin: builtin.filter(|builtin| builtin.is_method == receiver.is_some()),
        }
    }
}

fn split(tree: &Tree, callee: ExprId) -> (Option<ExprId>, ExprId) {
    match tree.bare(callee) {
        Some(ExprKind::Member { object, member }) => (Some(object), member),
        _ => (None, callee),
    }
}

/// A function can be named by a string too, and even inside a cast.
fn name_of(tree: &Tree, mut function: ExprId) -> Option<Symbol> {
    loop {
        match tree[function].kind {
            ExprKind::Cast { operand, .. } => function = operand,
            ExprKind::Name(name) | ExprKind::String(name) => return Some(name),
            _ => return None,
        }
    }
}

/// For each function, whether its statements hold a call, also of a built-in or in a function inside.
pub(super) fn by_function(tree: &Tree) -> Vec<bool> {
    let mut has_calls: Vec<bool> = Vec::with_capacity(tree.functions().len());
    let mut walker = tree.walker();
    // An inner function comes before the one around it.
    for function in tree.functions() {
        let has_call = walker.finds(Node::Stmt(function.body), |id| match tree[id].kind {
            ExprKind::Call { .. } => Visit::Found,
            ExprKind::Lambda(inner) if has_calls[inner.index()] => Visit::Found,
            // Several arguments are an error, or else are dropped.
            ExprKind::NewObject { arguments, .. } if arguments.len() > 1 => Visit::Skip,
            _ => Visit::Enter,
        });
        has_calls.push(has_call);
    }
    has_calls
}

pub(super) fn joined_classes(tree: &Tree, symbols: &Symbols) -> Vec<Symbol> {
    let Some(join) = symbols.find(b"join") else {
        return Vec::new();
    };
    let mut classes = Vec::new();
    for expr in tree.exprs() {
        if let ExprKind::Call { callee, arguments } = expr.kind
            && name_of(tree, split(tree, callee).1) == Some(join)
            && let [class] = tree[arguments]
            && let ExprKind::String(class) = tree[class].kind
        {
            classes.push(class);
        }
    }
    classes.sort_unstable_by_key(|&class| symbols.text(class));
    classes.dedup();
    classes
}
