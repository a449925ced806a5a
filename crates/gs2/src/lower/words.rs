//! Commands, text functions, message codes and their text.

use super::Template;
use crate::syntax::gs1::{Argument, Role, Word};
use crate::syntax::{BinaryOp, ExprId, ExprKind, List, PrefixOp, Symbols, Tree};
use bytewright_core::Span;

const DIRECTIONS: [&[u8]; 4] = [b"up", b"left", b"down", b"right"];

/// How a code reads a player by index. The index -1 means the NPC itself.
const OTHER_PLAYER: &str = "players[$1].";

pub(super) fn lower(tree: &mut Tree, symbols: &mut Symbols) {
    if !tree.has_gs1 {
        return;
    }
    // Operands come first, so a word's codes are GS2 by the time that it is reached.
    for id in tree.expr_ids() {
        if let ExprKind::Gs1 { word, arguments } = tree[id].kind {
            let arguments = tree[arguments].to_vec();
            replace(tree, symbols, id, word.word(), arguments);
        }
    }
}

/// Makes the node `id` what a word means with these arguments, which may be texts or expressions.
pub(super) fn replace(
    tree: &mut Tree,
    symbols: &mut Symbols,
    id: ExprId,
    word: &Word,
    mut arguments: Vec<ExprId>,
) {
    let span = tree[id].span;
    // A call gets the arguments that were written, but a first text is always there.
    let is_call = word.meaning.is_none_or(|form| {
        word.role == Role::Command && !form.starts_with('$') && !form.contains('=')
    });
    let least = if is_call {
        usize::from(word.argument(0).is_text())
    } else {
        word.letters.len()
    };
    for position in arguments.len()..least {
        let missing = if word.argument(position).is_text() {
            ExprKind::Text(List::EMPTY)
        } else {
            ExprKind::Integer(0)
        };
        arguments.push(tree.add_expr(missing, Span::gap(span.end)));
    }
    for (position, &argument) in arguments.iter().enumerate() {
        let Some(value) = value(tree, symbols, word, position, argument) else {
            return tree[id].kind = ExprKind::Nothing;
        };
        tree[argument].kind = value;
    }
    let mut template = Template {
        tree,
        symbols,
        arguments: &arguments,
        span,
    };
    let kind = match word.meaning {
        Some(form) if !is_call => match form.strip_prefix(OTHER_PLAYER) {
            Some(own) if is_minus_one(template.tree, arguments[0]) => template.build(own),
            _ => template.build(form),
        },
        form => {
            let callee = template.build(
                form.and_then(|form| form.split('(').next())
                    .unwrap_or(word.name),
            );
            ExprKind::Call {
                callee: tree.add_expr(callee, span),
                arguments: tree.add_list(&arguments),
            }
        }
    };
    tree[id].kind = kind;
    if matches!(kind, ExprKind::Binary { .. }) {
        tree.parenthesize(id);
    }
}

/// What an argument stands for. A place that is not one code has no value.
fn value(
    tree: &mut Tree,
    symbols: &mut Symbols,
    word: &Word,
    position: usize,
    argument: ExprId,
) -> Option<ExprKind> {
    let (kind, span) = (tree[argument].kind, tree[argument].span);
    Some(match (word.argument(position), kind) {
        (Argument::Direction, ExprKind::Name(name)) => {
            let direction = DIRECTIONS
                .iter()
                .position(|&direction| direction == symbols.text(name));
            direction.map_or(kind, |direction| ExprKind::Integer(direction as i32))
        }
        (Argument::Code, ExprKind::Text(parts)) => match tree[parts] {
            [code] if !matches!(tree[code].kind, ExprKind::String(_)) => {
                if word.name == "setcharprop" {
                    drop_leading_player(tree, symbols, code);
                }
                tree[code].kind
            }
            _ => return None,
        },
        (Argument::Text, ExprKind::Text(parts)) if word.name == "putnpc2" => {
            script_in_braces(tree, symbols, parts).unwrap_or_else(|| joined(tree, symbols, parts))
        }
        (Argument::Text, ExprKind::Text(parts)) => joined(tree, symbols, parts),
        (Argument::Variable, _) => {
            let name = if let ExprKind::Text(parts) = kind {
                joined(tree, symbols, parts)
            } else {
                kind
            };
            ExprKind::Variable(tree.add_expr(name, span))
        }
        _ => kind,
    })
}

/// The literal runs and the codes of a text, joined from the left.
fn joined(tree: &mut Tree, symbols: &mut Symbols, parts: List<ExprId>) -> ExprKind {
    let parts = tree[parts].to_vec();
    let joined = parts.into_iter().reduce(|left, right| {
        tree.add_expr(
            ExprKind::Binary {
                op: BinaryOp::Join,
                left,
                right,
            },
            tree[left].span.to(tree[right].span),
        )
    });
    joined.map_or_else(
        || ExprKind::String(symbols.intern(b"")),
        |text| tree[text].kind,
    )
}

/// The script of `putnpc2 x, y, { … };`.
fn script_in_braces(tree: &Tree, symbols: &mut Symbols, parts: List<ExprId>) -> Option<ExprKind> {
    let [only] = tree[parts] else { return None };
    let ExprKind::String(text) = tree[only].kind else {
        return None;
    };
    let script = symbols
        .text(text)
        .trim_ascii_end()
        .strip_prefix(b"{")?
        .strip_suffix(b"}")?
        .to_vec();
    let mut depth = 0;
    let is_one_group = script.iter().all(|&byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth >= 0
    });
    is_one_group.then(|| ExprKind::String(symbols.intern(&script)))
}

/// Turns `player.colors[1]` into `colors[1]`, which is the NPC's own.
fn drop_leading_player(tree: &mut Tree, symbols: &Symbols, mut id: ExprId) {
    loop {
        match tree[id].kind {
            ExprKind::Member { object, member }
                if tree[object]
                    .kind
                    .name()
                    .is_some_and(|name| symbols.text(name) == b"player") =>
            {
                return tree[id].kind = tree[member].kind;
            }
            ExprKind::Member { object, .. } | ExprKind::Index { object, .. } => id = object,
            _ => return,
        }
    }
}

fn is_minus_one(tree: &Tree, id: ExprId) -> bool {
    matches!(tree[id].kind, ExprKind::Prefix { op: PrefixOp::Negate, operand } if tree[operand].kind == ExprKind::Integer(1))
}
