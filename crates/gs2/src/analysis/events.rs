//! The GS1 events that top-level code tests. A client runs that code for one of them only if the
//! bytecode's event mask has its bit.

use crate::syntax::gs1::{Role, WordId};
use crate::syntax::{ExprId, ExprKind, Node, Symbols, Tree, Visit};

/// That of `washit`.
const SHORTEST_NAME: usize = 6;

/// Longer than the name of any event.
const LONGEST_NAME: usize = 24;

/// Each place where top-level code reads an event's name, with the event's bit.
pub(super) fn tested(tree: &Tree, symbols: &Symbols) -> Vec<(ExprId, u8)> {
    let (mut tested, mut unread) = (Vec::new(), Vec::new());
    let bits = Vec::from_iter(symbols.texts().map(bit_of));
    if bits.iter().all(Option::is_none) {
        return tested;
    }
    let mut walker = tree.walker();
    let bit_of = |id: ExprId| bits[tree[id].kind.name()?.index()];
    for &statement in &tree.top {
        walker.finds(Node::Stmt(statement), |id| {
            match tree[id].kind {
                ExprKind::Member { member, .. } => unread.extend(bit_of(member).map(|_| member)),
                kind if let Some(target) = kind.target() => {
                    unread.extend(bit_of(target).map(|_| target))
                }
                _ => tested.extend(bit_of(id).map(|bit| (id, bit))),
            }
            Visit::Enter
        });
    }
    unread.sort_unstable_by_key(|id| id.index());
    tested.retain(|(id, _)| {
        unread
            .binary_search_by_key(&id.index(), |id| id.index())
            .is_err()
    });
    tested
}

fn bit_of(name: &[u8]) -> Option<u8> {
    if name.len() < SHORTEST_NAME {
        return None;
    }
    let mut buffer = [0; LONGEST_NAME];
    let lower_case = buffer.get_mut(..name.len())?;
    lower_case.copy_from_slice(name);
    lower_case.make_ascii_lowercase();
    match WordId::find(lower_case)?.word().role {
        Role::Event(bit) => Some(bit),
        _ => None,
    }
}
