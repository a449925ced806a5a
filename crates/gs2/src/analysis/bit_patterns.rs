//! Large numbers that are meant as 32 bits, as in `colour & 0xFF000000`.
//!
//! Elsewhere such a number keeps its value. A bit operator would first convert that to a signed
//! integer, which on a 32-bit client loses the pattern.

use super::Literal;
use super::constants::Constants;
use crate::syntax::{BinaryOp, ExprId, ExprKind, Level, PrefixOp, Symbols, Tree};
use rustc_hash::FxHashMap;

pub(super) fn find(
    tree: &Tree,
    symbols: &Symbols,
    constants: &Constants,
) -> FxHashMap<ExprId, i32> {
    let mut patterns = FxHashMap::default();
    if !tree.has_large_integer && !constants.has_large_value() {
        return patterns;
    }
    let mut operands = Vec::new();
    for expr in tree.exprs() {
        match expr.kind {
            kind if is_bit_operation(kind) => {
                tree.for_each_operand(kind, |operand| operands.push(operand))
            }
            // The result of a bit operator is signed, so what it is compared with must be too.
            ExprKind::Binary {
                op: BinaryOp::Equal | BinaryOp::NotEqual,
                left,
                right,
            } if is_bit_operation(tree[left].kind) || is_bit_operation(tree[right].kind) => {
                operands.extend([left, right]);
            }
            _ => {}
        }
    }
    while let Some(id) = operands.pop() {
        let constant = constants.used_by(id).map(|constant| constant.value);
        if let Some(Literal::Large { low_bits, .. }) =
            constant.or_else(|| Literal::of_number(tree, symbols, id))
        {
            patterns.insert(id, low_bits);
        } else if let ExprKind::Ternary {
            then, otherwise, ..
        } = tree[id].kind
        {
            operands.extend([then, otherwise]);
        }
    }
    patterns
}

fn is_bit_operation(kind: ExprKind) -> bool {
    match kind {
        ExprKind::Binary { op, .. } | ExprKind::Assign { op: Some(op), .. } => {
            op.level() == Level::Bits
        }
        ExprKind::Prefix { op, .. } => op == PrefixOp::Complement,
        _ => false,
    }
}
