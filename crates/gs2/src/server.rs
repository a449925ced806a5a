//! What the scripts of one server offer each other. The checks of one script consult it.

mod interface;
mod near;
mod reach;
mod survey;

pub(crate) use interface::{Interface, Signature};
pub(crate) use reach::Reach;
pub use survey::Survey;
pub(crate) use survey::{Fact, Usage};

use crate::host::{Identity, ScriptKind};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

/// Of the files that claim one name, only so many are consulted.
const MOST_NAMESAKES: usize = 16;

type Key = Box<[u8]>;

/// The surveys of a set of files, indexed. One can be replaced at the cost of that one.
#[derive(Clone, Debug, Default)]
pub struct Server {
    files: BTreeMap<String, Survey>,
    /// For each kind of fact, the number of files that give it about each name.
    counts: [BTreeMap<Key, u32>; Fact::COUNT],
    /// The files whose script goes by each name.
    named: BTreeMap<Key, BTreeSet<String>>,
    /// The files whose named script has a function of each name.
    defining: BTreeMap<Key, BTreeSet<String>>,
    engine_names: BTreeSet<Key>,
}

impl Server {
    /// Adds or replaces a file. Says whether that can change what is found in other files.
    pub fn insert(&mut self, path: &str, survey: Survey) -> bool {
        if self.files.get(path) == Some(&survey) {
            return false;
        }
        self.remove(path);
        for (fact, key) in &survey.facts {
            let counts = &mut self.counts[*fact as usize];
            match counts.get_mut(key) {
                Some(count) => *count += 1,
                None => _ = counts.insert(key.clone(), 1),
            }
        }
        for key in survey.interface.iter().flat_map(Interface::keys) {
            self.named.entry(key).or_default().insert(path.into());
        }
        for function in survey.interface.iter().flat_map(|it| &it.functions) {
            self.defining
                .entry(function.key.clone())
                .or_default()
                .insert(path.into());
        }
        self.files.insert(path.into(), survey);
        true
    }

    /// Forgets a file, and says whether it was there.
    pub fn remove(&mut self, path: &str) -> bool {
        let Some(survey) = self.files.remove(path) else {
            return false;
        };
        for (fact, key) in survey.facts {
            if let Entry::Occupied(mut count) = self.counts[fact as usize].entry(key) {
                *count.get_mut() -= 1;
                if *count.get() == 0 {
                    count.remove();
                }
            }
        }
        if let Some(interface) = survey.interface {
            interface
                .keys()
                .for_each(|key| unlist(&mut self.named, key, path));
            interface
                .functions
                .into_iter()
                .for_each(|it| unlist(&mut self.defining, it.key, path));
        }
        true
    }

    /// Declares a name that this server's engine has and the table lacks.
    pub fn add_engine_name(&mut self, name: &[u8]) {
        self.engine_names.insert(name.to_ascii_lowercase().into());
    }

    pub(crate) fn is_engine_name(&self, key: &[u8]) -> bool {
        self.engine_names.contains(key)
    }

    pub(crate) fn engine_names(&self) -> impl Iterator<Item = &[u8]> {
        self.engine_names.iter().map(|name| &name[..])
    }

    pub(crate) fn has(&self, fact: Fact, key: &[u8]) -> bool {
        self.count(fact, key) > 0
    }

    /// How many files give a fact about a name.
    pub(crate) fn count(&self, fact: Fact, key: &[u8]) -> u32 {
        self.counts[fact as usize].get(key).copied().unwrap_or(0)
    }

    pub(crate) fn all(&self, fact: Fact) -> impl Iterator<Item = &[u8]> {
        self.counts[fact as usize].keys().map(|key| &key[..])
    }

    /// The scripts that go by a name, with their files.
    pub(crate) fn named(&self, key: &[u8]) -> impl Iterator<Item = (&str, &Interface)> + use<'_> {
        self.listed(self.named.get(key))
    }

    /// The named scripts that have a function.
    pub(crate) fn defining(&self, key: &[u8]) -> impl Iterator<Item = &Interface> + use<'_> {
        self.listed(self.defining.get(key))
            .map(|(_, script)| script)
    }

    fn listed<'a>(
        &'a self,
        paths: Option<&'a BTreeSet<String>>,
    ) -> impl Iterator<Item = (&'a str, &'a Interface)> {
        let paths = paths.into_iter().flatten().take(MOST_NAMESAKES);
        paths.filter_map(|path| Some((path.as_str(), self.files.get(path)?.interface.as_ref()?)))
    }

    /// The functions with a fact whose names are one edit from `key`, spelt as a named script has them.
    pub(crate) fn functions_near(&self, fact: Fact, key: &[u8]) -> impl Iterator<Item = &[u8]> {
        near::keys(&self.counts[fact as usize], key)
            .into_iter()
            .map(|key| {
                let spelt = self
                    .defining(key)
                    .find_map(|script| script.functions_named(key).first());
                spelt.map_or(key, |function| &function.name)
            })
    }

    /// The scripts whose names are one edit from `key`.
    pub(crate) fn scripts_near(&self, key: &[u8]) -> impl Iterator<Item = &Interface> {
        near::keys(&self.named, key)
            .into_iter()
            .flat_map(|key| self.named(key))
            .map(|(_, script)| script)
    }

    /// The scripts that a `join` of this name can mean.
    pub(crate) fn classes(&self, key: &[u8]) -> Vec<(&str, &Interface)> {
        let of_kind = |kind| {
            let found = self.named(key).filter(|(_, it)| {
                it.identity.kind == kind && it.identity.name.eq_ignore_ascii_case(key)
            });
            found.collect::<Vec<_>>()
        };
        Some(of_kind(ScriptKind::Class))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| of_kind(ScriptKind::Plain))
    }

    /// Whether a script may be part of others.
    pub(crate) fn may_be_joined(&self, script: &Identity) -> bool {
        let is_named = |fact| self.has(fact, &script.name.to_ascii_lowercase());
        match script.kind {
            ScriptKind::Plain => is_named(Fact::Joined) || is_named(Fact::Class),
            kind => kind == ScriptKind::Class,
        }
    }
}

fn unlist(index: &mut BTreeMap<Key, BTreeSet<String>>, key: Key, path: &str) {
    if let Entry::Occupied(mut paths) = index.entry(key) {
        paths.get_mut().remove(path);
        if paths.get().is_empty() {
            paths.remove();
        }
    }
}
