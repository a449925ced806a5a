//! Slots: a named function binds the variables that it uses most once, on entry.

use super::hash_order;
use super::live::Live;
use crate::analysis::Keyword;
use crate::syntax::{ExprId, ExprKind, FunctionId, FunctionName, Node, StmtKind, Symbol, Symbols};
use rustc_hash::FxHashMap;

pub(crate) const USES_THAT_EARN: u32 = 5;
const MOST_SLOTS: usize = 1024;

/// A variable, as the compiler counts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Name(Symbol),
    /// A member of `temp`, `this` or `thiso`, with the name of that object.
    Member(Symbol, Symbol),
    Params,
}

#[derive(Default)]
pub(super) struct Slots {
    /// For each function, its variables in the order of their slots.
    variables: Vec<Vec<Key>>,
    /// For each expression, the slot that it is loaded from. It is empty if there are no slots.
    loads: Vec<Option<u16>>,
    /// For each slot that takes a bare name for a `temp` of the function, the first such name.
    pub(super) taken_for_temp: Vec<ExprId>,
    /// The same where a bare name is bound on entry, before the `temp` of that name can exist.
    pub(super) bound_before_temp: Vec<ExprId>,
    pub(super) most_keys: usize,
}

impl Slots {
    pub(super) fn of(live: &Live<'_>, symbols: &Symbols) -> Self {
        let mut slots = Self::default();
        let mut count = Count {
            live,
            temp: symbols.find(b"temp"),
            numbers: FxHashMap::default(),
            keys: Vec::new(),
            uses: Vec::new(),
        };
        for function in live.tree.functions() {
            if let FunctionName::Declared { .. } = function.name {
                live.walk(
                    Node::Stmt(function.body),
                    Place::default(),
                    |node, place| count.visit(node, place),
                );
            }
            let variables = slots.give_out(&mut count, symbols);
            slots.variables.push(variables);
        }
        slots
    }

    pub(super) fn variables(&self, function: FunctionId) -> &[Key] {
        &self.variables[function.index()]
    }

    pub(super) fn loaded_by(&self, id: ExprId) -> Option<u16> {
        *self.loads.get(id.index())?
    }

    /// Numbers the keys that have earned a slot, and empties the count.
    fn give_out(&mut self, count: &mut Count<'_, '_>, symbols: &Symbols) -> Vec<Key> {
        self.most_keys = self.most_keys.max(count.keys.len());
        let hashed = count.keys.iter().enumerate().map(|(number, &(key, _))| {
            let hash = match key {
                Key::Name(name) => hash_order::hash([symbols.text(name)]),
                Key::Member(object, name) => {
                    hash_order::hash([symbols.text(object), b".", symbols.text(name)])
                }
                Key::Params => hash_order::hash([&b"params"[..]]),
            };
            (hash, number)
        });
        let earners =
            hash_order::arrange(hashed).filter(|&number| count.keys[number].1 >= USES_THAT_EARN);
        let (mut slot_of, mut variables) = (vec![None; count.keys.len()], Vec::new());
        for number in earners.take(MOST_SLOTS) {
            slot_of[number] = Some(variables.len() as u16);
            variables.push(count.keys[number].0);
        }
        if !variables.is_empty() {
            self.loads.resize(count.live.tree.exprs().len(), None);
        }
        let mut is_noted = vec![false; count.keys.len()];
        for &(id, number) in count
            .uses
            .iter()
            .filter(|&&(_, number)| slot_of[number].is_some())
        {
            self.loads[id.index()] = slot_of[number];
            if let (ExprKind::Name(name), false) = (count.live.tree[id].kind, is_noted[number]) {
                is_noted[number] = true;
                match count.keys[number].0 {
                    Key::Member(..) => self.taken_for_temp.push(id),
                    _ => self
                        .bound_before_temp
                        .extend(count.temp_key(name).map(|_| id)),
                }
            }
        }
        count.uses.clear();
        // Clearing would cost every later function the size of the largest.
        for (key, _) in count.keys.drain(..) {
            count.numbers.remove(&key);
        }
        variables
    }
}

#[derive(Clone, Copy, Default)]
struct Place {
    is_in_loop: bool,
    /// The `e` of the `o.(e)` that this is a part of.
    member: Option<ExprId>,
}

/// The uses of variables in one function.
struct Count<'a, 'script> {
    live: &'a Live<'script>,
    temp: Option<Symbol>,
    numbers: FxHashMap<Key, usize>,
    /// In the order of first use, each with its weight.
    keys: Vec<(Key, u32)>,
    uses: Vec<(ExprId, usize)>,
}

impl Count<'_, '_> {
    fn visit(&mut self, node: Node, place: Place) -> Option<Place> {
        let (live, tree) = (self.live, self.live.tree);
        let id = match node {
            Node::Stmt(id) => {
                return match tree[id].kind {
                    StmtKind::With { .. } | StmtKind::NewBlock { .. } => None,
                    StmtKind::While { .. }
                    | StmtKind::DoWhile { .. }
                    | StmtKind::For { .. }
                    | StmtKind::ForEach { .. } => Some(Place {
                        is_in_loop: true,
                        member: None,
                    }),
                    _ => Some(place),
                };
            }
            Node::Expr(id) if Some(id) == place.member || live.value(id).is_some() => return None,
            Node::Expr(id) => id,
        };
        let key = match tree[id].kind {
            ExprKind::Params => Key::Params,
            ExprKind::Name(name) => match live.facts.keyword(name) {
                None => self.temp_key(name).unwrap_or(Key::Name(name)),
                Some(Keyword::This | Keyword::Player | Keyword::Level) => Key::Name(name),
                Some(_) => return None,
            },
            ExprKind::Member { object, member } => match (tree[object].kind, tree.bare(member)) {
                (ExprKind::Name(object), Some(ExprKind::Name(name)))
                    if let Some(Keyword::Temp | Keyword::This | Keyword::Thiso) =
                        live.facts.keyword(object) =>
                {
                    Key::Member(object, name)
                }
                _ => {
                    return Some(Place {
                        member: Some(member),
                        ..place
                    });
                }
            },
            ExprKind::Call { callee, .. }
                if live.builtin(callee).is_some() || live.prepared.methods.contains(&id) =>
            {
                return None;
            }
            ExprKind::Assign { .. } if live.prepared.assigning_builtins.contains(&id) => {
                return None;
            }
            ExprKind::Cast { .. }
            | ExprKind::Variable(_)
            | ExprKind::NewObject { .. }
            | ExprKind::NewArray(_) => return None,
            _ => return Some(place),
        };
        let number = *self.numbers.entry(key).or_insert(self.keys.len());
        if number == self.keys.len() {
            self.keys.push((key, 0));
        }
        self.keys[number].1 += if place.is_in_loop { USES_THAT_EARN } else { 1 };
        self.uses.push((id, number));
        None
    }

    /// `temp.name`, if that has been met.
    fn temp_key(&self, name: Symbol) -> Option<Key> {
        Some(Key::Member(self.temp?, name)).filter(|key| self.numbers.contains_key(key))
    }
}
