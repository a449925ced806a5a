//! A script together with the classes that it joins, which act as one.

use super::{Interface, Server, Signature};
use crate::engine::Machine;
use std::collections::BTreeSet;

/// Past this many classes, the rest count as unknown.
const MOST_CLASSES: usize = 256;

pub(crate) struct Reach<'a> {
    /// The script first.
    pub(crate) scripts: Vec<&'a Interface>,
    /// Whether it may have classes that are not among these.
    pub(crate) is_open: bool,
}

impl<'a> Reach<'a> {
    pub(crate) fn of(starts: impl IntoIterator<Item = &'a Interface>, server: &'a Server) -> Self {
        let mut reach = Self {
            scripts: Vec::from_iter(starts),
            is_open: false,
        };
        let (mut seen, mut next) = (BTreeSet::new(), 0);
        while let Some(&script) = reach.scripts.get(next) {
            reach.is_open |= script.has_unknown_joins;
            for key in script.joins.iter().filter(|&key| seen.insert(key)) {
                let classes = if reach.scripts.len() < MOST_CLASSES {
                    server.classes(key)
                } else {
                    Vec::new()
                };
                reach.is_open |= classes.is_empty();
                reach
                    .scripts
                    .extend(classes.into_iter().map(|(_, class)| class));
            }
            next += 1;
        }
        reach
    }

    /// The functions of this name, on either side, nearest first.
    pub(crate) fn functions_named(&self, key: &[u8]) -> impl Iterator<Item = &'a Signature> {
        self.scripts
            .iter()
            .flat_map(move |script| script.functions_named(key))
    }

    pub(crate) fn function(&self, key: &[u8], machine: Option<Machine>) -> Option<&'a Signature> {
        self.functions_named(key)
            .find(|function| function.runs_on(machine))
    }

    pub(crate) fn may_define(&self, key: &[u8]) -> bool {
        self.scripts.iter().any(|script| script.may_define(key))
    }

    pub(crate) fn function_names(
        &self,
        machine: Option<Machine>,
    ) -> impl Iterator<Item = &'a [u8]> {
        let functions = self.scripts.iter().flat_map(|script| &script.functions);
        functions
            .filter(move |it| it.runs_on(machine))
            .map(|it| &it.name[..])
    }
}
