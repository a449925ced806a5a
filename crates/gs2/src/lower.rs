//! Rewrites what the older language says in its own way as plain GS2.

use crate::defect::{Defect, Defects};
use crate::syntax::{Expr, ExprKind, List, Symbols, Tree, is_command};

/// Turns each command such as `destroy;` into its call.
pub(crate) fn lower(tree: &mut Tree, symbols: &Symbols, defects: &mut Defects) {
    for id in tree.unused_values() {
        if let Expr {
            kind: kind @ ExprKind::Name(name),
            span,
        } = tree[id]
            && is_command(symbols.text(name))
            && !defects.apply(Defect::CommandIsName, span)
        {
            tree[id].kind = ExprKind::Call {
                callee: tree.add_expr(kind, span),
                arguments: List::EMPTY,
            };
        }
    }
}
