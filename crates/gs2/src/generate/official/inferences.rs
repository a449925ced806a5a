//! The rules that a script's bytes depend on, and that no known output of the official compiler confirms.

use super::fold::Value;
use super::live::Live;
use super::slots::Slots;
use super::{hash_order, numbers};
use crate::analysis::Keyword;
use crate::syntax::{
    BinaryOp, Cast, ExprId, ExprKind, FunctionName, Level, Node, PrefixOp, StmtId, StmtKind,
    Symbols,
};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// The rule that a node depends on, if any. `owner` is the function that holds it.
pub(super) fn of_node(
    live: &Live<'_>,
    symbols: &Symbols,
    node: Node,
    owner: Option<FunctionName>,
) -> Option<&'static str> {
    let tree = live.tree;
    match (node, owner) {
        (Node::Expr(id), Some(FunctionName::Anonymous(_)))
            if matches!(tree[id].kind, ExprKind::Lambda(_)) =>
        {
            Some("the numbers of nested anonymous functions")
        }
        (Node::Expr(id), _) => of_expression(live, symbols, id),
        (Node::Stmt(id), Some(_))
            if matches!(
                tree[id].kind,
                StmtKind::Const { .. } | StmtKind::Enum { .. }
            ) =>
        {
            Some("constants inside a function")
        }
        (Node::Stmt(id), _) => of_statement(live, id),
    }
}

/// The rules that the script as a whole depends on.
pub(super) fn of_script(
    live: &Live<'_>,
    symbols: &Symbols,
    slots: &Slots,
) -> BTreeSet<&'static str> {
    let (tree, mut found) = (live.tree, BTreeSet::new());
    let mut names = FxHashSet::default();
    for function in tree.functions() {
        found.extend(match function.name {
            FunctionName::Declared {
                public: true,
                object: Some(object),
                ..
            } if symbols.text(object.symbol) != b"universe" => {
                Some("`public` on a function of an object")
            }
            FunctionName::Declared {
                object: None, name, ..
            } if !names.insert(name.symbol) => Some("two functions of one name"),
            _ => None,
        });
    }
    found.extend(
        (slots.most_keys.max(names.len()) > hash_order::MOST_KNOWN)
            .then_some("the order of more than 256 names"),
    );
    found.extend(
        live.prepared
            .has_called_command
            .then_some("a GS1 command that is written as a call"),
    );
    found
}

fn of_expression(live: &Live<'_>, symbols: &Symbols, id: ExprId) -> Option<&'static str> {
    let tree = live.tree;
    let level_of = |operand: ExprId| match tree.bare(operand)? {
        ExprKind::Binary { op, .. } => Some(op.level()),
        _ => None,
    };
    Some(match (live.value(id), tree[id].kind) {
        (Some(Value::Number(number)), _) if numbers::is_too_large(number) => "numbers past 32 bits",
        (_, ExprKind::LargeInteger { .. }) => "numbers past 32 bits",
        (_, ExprKind::Decimal(text)) if symbols.text(text).iter().any(u8::is_ascii_alphabetic) => {
            "numbers with an exponent"
        }
        (Some(_), ExprKind::Binary { op, .. })
            if op == BinaryOp::BitXor || op.separator().is_some() =>
        {
            "the folding of `xor`, `SPC`, `NL` and `TAB`"
        }
        (
            None,
            ExprKind::Binary {
                left,
                right,
                op: BinaryOp::Divide | BinaryOp::Modulo,
            },
        ) if live.value(left).is_some() && live.value(right) == Some(Value::Number(0.0)) => {
            "division by zero"
        }
        (_, ExprKind::Binary { left, right, .. })
            if [left, right].into_iter().any(|operand| {
                matches!(
                    tree[operand].kind,
                    ExprKind::Prefix {
                        op: PrefixOp::Step(_),
                        ..
                    }
                )
            }) =>
        {
            "prefix `++` and `--` as operands"
        }
        (
            _,
            ExprKind::Prefix {
                op: PrefixOp::Not,
                operand,
            },
        ) if matches!(tree[operand].kind, ExprKind::Binary { op, .. } if op.level() >= Level::Sum) => {
            "`!` on arithmetic"
        }
        (_, ExprKind::Call { callee, arguments })
            if !arguments.is_empty() && live.builtin(callee)?.name == "tokenize" =>
        {
            "the argument of `tokenize`"
        }
        (_, ExprKind::Binary { op, left, right }) => {
            let is_unranked = |inner| match (op.level(), inner) {
                (Level::Bits, _) | (_, Level::Bits) => true,
                (Level::Equality, inner) => {
                    matches!(inner, Level::Less | Level::Greater | Level::Concatenation)
                }
                (Level::Less | Level::Greater, inner) => inner == Level::Concatenation,
                _ => false,
            };
            [left, right]
                .into_iter()
                .filter_map(level_of)
                .any(is_unranked)
                .then_some("the order of bit operators, comparisons and joins")?
        }
        (
            _,
            ExprKind::Prefix {
                op: PrefixOp::Plus | PrefixOp::Complement,
                ..
            },
        ) => "prefix `+` and `~`",
        (
            None,
            ExprKind::Prefix {
                op: PrefixOp::Not | PrefixOp::Negate,
                operand,
            },
        ) if live.value(operand).is_some() => "`!` on a number, and `-pi`",
        (
            _,
            ExprKind::Assign {
                op: Some(BinaryOp::BitAnd | BinaryOp::BitOr),
                ..
            },
        ) => "`&=` and `|=`",
        (
            _,
            ExprKind::Cast {
                cast: Cast::Float,
                operand,
            },
        ) if live.value(operand).is_some_and(Value::is_number) => "`float` of a number",
        (_, ExprKind::Ternary { condition, .. })
            if matches!(tree[condition].kind, ExprKind::Logical { .. }) =>
        {
            "`&&` and `||` in the test of `?:`"
        }
        (_, ExprKind::NewObject { class, .. }) if tree.is_parenthesized(class) => {
            "`new` with a computed class"
        }
        (_, ExprKind::Member { object, member }) if tree.is_parenthesized(member) => {
            let scope = live.facts.keyword(tree[object].kind.name()?)?;
            (scope != Keyword::This).then_some("a computed member of `temp` and its like")?
        }
        _ => return None,
    })
}

fn of_statement(live: &Live<'_>, id: StmtId) -> Option<&'static str> {
    let tree = live.tree;
    Some(match tree[id].kind {
        StmtKind::For {
            condition: Some(test),
            ..
        } if tree[test].span.range().is_empty() => "a `for` without a test",
        StmtKind::While { condition, .. }
            if matches!(tree[condition].kind, ExprKind::Logical { .. }) =>
        {
            "`&&` and `||` in the test of a `while`"
        }
        StmtKind::DoWhile { .. } => "`do … while`",
        StmtKind::Switch { groups, .. } => {
            let mut labels = tree[groups]
                .iter()
                .flat_map(|group| &tree[group.labels])
                .rev()
                .skip(1);
            labels
                .any(|label| label.value.is_none())
                .then_some("a `default` that is not last")?
        }
        StmtKind::Sequence(_) => "commas between statements",
        StmtKind::Const { value, .. }
            if !matches!(
                tree[value].kind,
                ExprKind::Integer(_) | ExprKind::Decimal(_) | ExprKind::String(_)
            ) =>
        {
            "constants that are worked out"
        }
        StmtKind::Expr(expr) if !live.vanishes(expr) && !tree[expr].kind.is_effect() => {
            "a statement that only gives a value"
        }
        _ => return None,
    })
}
