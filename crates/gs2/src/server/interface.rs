//! What a script offers to those that join or call it.

use super::Key;
use super::survey::{joins_itself, unparsed_words};
use crate::analysis::mentions::{Access, Mention, Owner, Role};
use crate::engine::Machine;
use crate::host::{Identity, ScriptKind};
use crate::script::{Part, Script};
use crate::syntax::{FunctionId, Symbol};
use rustc_hash::FxHashMap;

/// It holds no places, so that an edit inside a function seldom changes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Interface {
    pub(crate) identity: Identity,
    /// The keys of the global variables that it sets to itself.
    pub(crate) aliases: Vec<Key>,
    /// Sorted by key. Those of other objects, such as `Button.onAction`, are not among them.
    pub(crate) functions: Vec<Signature>,
    /// The members of `this` that it mentions, as they are spelt, sorted by key.
    pub(crate) fields: Vec<Key>,
    /// The keys of the classes that it joins, on either side: a server's `join` holds for the client too.
    pub(crate) joins: Vec<Key>,
    /// Whether it may join classes that it does not name.
    pub(crate) has_unknown_joins: bool,
    /// The keys that may be functions although no heading says so: variables, and the words of code that is not GS2.
    possible_functions: Vec<Key>,
    pub(crate) has_server_half: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Signature {
    pub(crate) key: Key,
    pub(crate) name: Key,
    pub(crate) machine: Option<Machine>,
    pub(crate) is_public: bool,
    /// As they are written.
    pub(crate) parameters: Vec<Key>,
    /// The number of parameters up to the last that it reads without asking whether it is there.
    pub(crate) needed: usize,
}

impl Interface {
    pub(crate) fn of(script: &Script<'_>) -> Self {
        let keys = |wanted: fn(&Mention) -> bool| texts(script, |it| wanted(it).then_some(it.key));
        let mut functions: Vec<_> = script
            .parts
            .iter()
            .flat_map(|part| signatures(script.text, part))
            .collect();
        functions.sort_by(|a, b| a.key.cmp(&b.key));
        functions
            .dedup_by(|a, b| (&a.key, a.machine, a.is_public) == (&b.key, b.machine, b.is_public));
        let mut fields = texts(script, |it| {
            (it.owner == Owner::This && it.access().is_some()).then_some(it.name)
        });
        fields.sort_by_cached_key(|field| field.to_ascii_lowercase());
        let mut possible_functions =
            keys(|it| it.access().is_some_and(Access::sets) && it.owner != Owner::Temp);
        possible_functions.extend(
            script
                .parts
                .iter()
                .flat_map(unparsed_words)
                .map(|word| word.to_ascii_lowercase().into()),
        );
        possible_functions.sort_unstable();
        let may_hide_join =
            |part: &Part| part.tree.has_errors && part.symbols.find(b"join").is_some();
        Self {
            identity: script.identity.clone(),
            aliases: keys(|it| {
                it.access() == Some(Access::Alias) && it.owner == Owner::Bare && !it.is_local
            }),
            functions,
            fields,
            joins: keys(|it| it.role == Role::Join && joins_itself(it)),
            has_unknown_joins: script.is_too_large
                || script.parts.iter().any(may_hide_join)
                || !keys(|it| it.role == Role::ComputedJoin && joins_itself(it)).is_empty(),
            possible_functions,
            has_server_half: script
                .parts
                .iter()
                .any(|part| part.machine == Some(Machine::Server)),
        }
    }

    /// The names that it goes by, in lower case.
    pub(super) fn keys(&self) -> impl Iterator<Item = Key> {
        let own: Key = self.identity.name.to_ascii_lowercase().into();
        // A weapon's script is often kept in a file named as the server would name it.
        let weapon = own
            .strip_prefix(b"weapon")
            .filter(|_| self.identity.kind == ScriptKind::Plain)
            .map(Key::from);
        [own]
            .into_iter()
            .chain(weapon)
            .chain(self.aliases.iter().cloned())
    }

    pub(crate) fn functions_named(&self, key: &[u8]) -> &[Signature] {
        let rest = &self.functions[self.functions.partition_point(|it| &it.key[..] < key)..];
        &rest[..rest.partition_point(|it| &it.key[..] == key)]
    }

    pub(crate) fn has_field(&self, key: &[u8]) -> bool {
        let order = |field: &Key| {
            field
                .iter()
                .map(u8::to_ascii_lowercase)
                .cmp(key.iter().copied())
        };
        self.fields.binary_search_by(order).is_ok()
    }

    pub(crate) fn may_define(&self, key: &[u8]) -> bool {
        self.possible_functions
            .binary_search_by(|it| it[..].cmp(key))
            .is_ok()
    }
}

impl Signature {
    pub(crate) fn runs_on(&self, machine: Option<Machine>) -> bool {
        self.machine
            .zip(machine)
            .is_none_or(|(own, wanted)| own == wanted)
    }

    /// `buy(item, count)`
    pub(crate) fn heading(&self) -> Vec<u8> {
        [
            &self.name[..],
            b"(",
            &self.parameters.join(&b", "[..]),
            b")",
        ]
        .concat()
    }
}

/// The texts that `pick` takes from a script's mentions, sorted and each once.
fn texts(script: &Script<'_>, pick: impl Fn(&Mention) -> Option<Symbol>) -> Vec<Key> {
    let picked = script.parts.iter().flat_map(|part| {
        part.mentions
            .iter()
            .filter_map(&pick)
            .map(|symbol| part.text(symbol))
    });
    let mut texts: Vec<_> = picked.collect();
    texts.sort_unstable();
    texts.dedup();
    texts.into_iter().map(Key::from).collect()
}

/// What a function does with a parameter.
#[derive(Clone, Copy, PartialEq)]
enum Reliance {
    Unused,
    Needed,
    Optional,
}

fn signatures(text: &[u8], part: &Part) -> Vec<Signature> {
    let mut parameters = FxHashMap::<(FunctionId, Symbol), (u32, Reliance)>::default();
    // After `if (mode == 2)`, a later parameter may be for that mode alone.
    let mut choosers = FxHashMap::<FunctionId, u32>::default();
    for mention in part.mentions.iter().filter(|it| it.is_temp()) {
        let (Some(function), Some(access)) = (mention.scope, mention.access()) else {
            continue;
        };
        match (parameters.get_mut(&(function, mention.key)), access) {
            (None, Access::Parameter) => {
                _ = parameters.insert(
                    (function, mention.key),
                    (mention.span.start, Reliance::Unused),
                )
            }
            (Some((offset, reliance)), Access::Test) => {
                *reliance = Reliance::Optional;
                choosers.entry(function).or_insert(*offset);
            }
            (_, Access::Copy) => {}
            (Some((offset, reliance @ Reliance::Unused)), _) => {
                let is_chosen = choosers
                    .get(&function)
                    .is_some_and(|chooser| chooser < offset);
                *reliance = if access.sets() || is_chosen {
                    Reliance::Optional
                } else {
                    Reliance::Needed
                };
            }
            _ => {}
        }
    }
    let mut last_needed = FxHashMap::<FunctionId, u32>::default();
    for (&(function, _), &(offset, reliance)) in &parameters {
        if reliance == Reliance::Needed {
            let last = last_needed.entry(function).or_default();
            *last = offset.max(*last);
        }
    }
    let own = part.mentions.iter().filter(|it| it.owner == Owner::Bare);
    let signature = |mention: &Mention| {
        let Role::Function(id) = mention.role else {
            return None;
        };
        let spans = part.tree[part.tree[id].parameters]
            .iter()
            .map(|&it| part.tree[it].span);
        Some(Signature {
            key: part.text(mention.key).into(),
            name: part.text(mention.name).into(),
            machine: part.machine,
            is_public: part.tree[id].is_public(),
            needed: last_needed.get(&id).map_or(0, |&last| {
                spans.clone().filter(|span| span.start <= last).count()
            }),
            parameters: spans.map(|span| text[span.range()].into()).collect(),
        })
    };
    own.filter_map(signature).collect()
}
