//! The fourth pass: rewrites the tree as a person would write it, where the code stays the same.

mod gs1;

use crate::bytecode::Op;
use crate::syntax::{
    BinaryOp, Cast, ExprId, ExprKind, Grammar, Node, PrefixOp, StmtId, StmtKind, Style, Symbols,
    Tree,
};
use bytewright_core::Span;
use rustc_hash::FxHashSet;

/// Gives the style that the text needs: with any GS1 in it, it is read in the official grammar.
pub(super) fn tidy(
    tree: &mut Tree,
    symbols: &mut Symbols,
    mut style: Style,
    holding_cached: &FxHashSet<ExprId>,
) -> Style {
    if gs1::restore(tree, symbols) {
        style.grammar = Grammar::Official;
    }
    for id in tree.expr_ids() {
        join_with_separator(tree, symbols, id);
        if !style.for_reference {
            gs1::restore_call(tree, symbols, id, style.grammar, holding_cached);
        }
    }
    for id in tree.stmt_ids() {
        match tree[id].kind {
            StmtKind::If { condition, .. } => {
                shield_assignments(tree, condition);
                unwrap_else_if(tree, id);
            }
            StmtKind::While { condition, .. } | StmtKind::DoWhile { condition, .. } => {
                shield_assignments(tree, condition)
            }
            _ => {}
        }
    }
    for function in tree.function_ids() {
        return_nothing(tree, tree[function].body);
    }
    style
}

/// `a SPC b` for `a @ " " @ b`.
fn join_with_separator(tree: &mut Tree, symbols: &Symbols, id: ExprId) {
    if let ExprKind::Binary {
        op: BinaryOp::Join,
        left,
        right,
    } = tree[id].kind
        && let ExprKind::Binary {
            op: BinaryOp::Join,
            left,
            right: middle,
        } = tree[left].kind
        && let ExprKind::String(text) = tree[middle].kind
        && let Some(op) = [BinaryOp::JoinSpace, BinaryOp::JoinLine, BinaryOp::JoinTab]
            .into_iter()
            .find(|op| op.separator() == Some(symbols.text(text)))
    {
        tree[id].kind = ExprKind::Binary { op, left, right };
    }
}

/// `else if` for `else { if }`.
fn unwrap_else_if(tree: &mut Tree, id: StmtId) {
    if let StmtKind::If {
        condition,
        then,
        otherwise: Some(otherwise),
    } = tree[id].kind
        && let StmtKind::Block(inner) = tree[otherwise].kind
        && let [only] = tree[inner]
        && matches!(tree[only].kind, StmtKind::If { .. })
    {
        tree[id].kind = StmtKind::If {
            condition,
            then,
            otherwise: Some(only),
        };
    }
}

/// `return;` for `return 0;`, in a function that returns nothing else.
fn return_nothing(tree: &mut Tree, body: StmtId) {
    let (mut pending, mut returns) = (vec![body], Vec::new());
    while let Some(id) = pending.pop() {
        match tree[id].kind {
            StmtKind::Return(Some(value)) if tree[value].kind != ExprKind::Integer(0) => return,
            StmtKind::Return(_) => returns.push(id),
            StmtKind::Expr(_) => {}
            kind => tree.for_each_part(kind, |part| {
                if let Node::Stmt(inner) = part {
                    pending.push(inner);
                }
            }),
        }
    }
    for id in returns {
        tree[id].kind = StmtKind::Return(None);
    }
}

/// In the test of an `if` or `while`, `=` compares. This rewrites a test so that the assignments
/// in it still assign.
fn shield_assignments(tree: &mut Tree, test: ExprId) {
    for exposed in tree.assignments_in_test(test) {
        let operand = tree.add_expr(tree[exposed.id].kind, Span::default());
        let (node, kind) = match exposed.parent.map(|parent| (parent, tree[parent].kind)) {
            // Whatever stands right of a comparing `=` is left alone.
            Some((
                parent,
                ExprKind::Binary {
                    op: BinaryOp::Equal,
                    left,
                    right,
                },
            )) if right == exposed.id && tree.assignments_in_test(left).is_empty() => (
                parent,
                ExprKind::Assign {
                    op: None,
                    target: left,
                    value: right,
                    in_test: true,
                },
            ),
            Some((_, ExprKind::Binary { op, .. }))
                if matches!(op.opcode(), Op::EQUAL | Op::NOT_EQUAL | Op::IN | Op::JOIN) =>
            {
                (exposed.id, first_of_array(tree, operand))
            }
            Some((
                _,
                ExprKind::Prefix {
                    op: PrefixOp::Text, ..
                },
            )) => (exposed.id, first_of_array(tree, operand)),
            _ => (
                exposed.id,
                ExprKind::Cast {
                    cast: Cast::Float,
                    operand,
                },
            ),
        };
        tree[node].kind = kind;
    }
}

/// `{value}[0]`, which is the value with its type kept.
fn first_of_array(tree: &mut Tree, value: ExprId) -> ExprKind {
    let items = tree.add_list(&[value]);
    let (object, zero) = (
        tree.add_expr(ExprKind::Array(items), Span::default()),
        tree.add_expr(ExprKind::Integer(0), Span::default()),
    );
    ExprKind::Index {
        object,
        indices: tree.add_list(&[zero]),
    }
}
