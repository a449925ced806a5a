//! Variables that are only read, or only set. `meant` decides whether such a one is a slip.

mod meant;

use super::Checker;
use super::enums::Constants;
use super::spelling::is_slip;
use crate::analysis::mentions::{Mention, Owner, Role};
use crate::analysis::{Keyword, Scope};
use crate::codes;
use crate::engine::{self, Kind};
use crate::server::{Fact, Usage};
use crate::syntax::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

/// A function's `temp`, or else all other variables and members of one name.
struct Variable<'a> {
    /// The function of a `temp`.
    home: Option<Scope>,
    key: &'a [u8],
    mentions: Vec<&'a Mention>,
    /// If it is lonely, its one use: no script makes another, and the engine does not know it.
    only: Option<Usage>,
}

struct Variables<'a> {
    /// Sorted by home.
    all: Vec<Variable<'a>>,
    /// The functions that have temps whose names only show at run time.
    computing: FxHashSet<Scope>,
    constants: Constants<'a>,
}

impl<'a> Variables<'a> {
    fn at_home(&self, home: Option<Scope>) -> &[Variable<'a>] {
        let rest = &self.all[self.all.partition_point(|it| order(it.home) < order(home))..];
        &rest[..rest.partition_point(|it| it.home == home)]
    }
}

fn order(home: Option<Scope>) -> Option<Option<usize>> {
    home.map(|scope| scope.map(|function| function.index()))
}

impl<'a> Checker<'a> {
    pub(super) fn check_variables(&mut self) {
        let variables = self.variables();
        for variable in &variables.all {
            let written = || variable.mentions.iter().filter(|it| it.is_written);
            let (Some(only), Some(first)) = (variable.only, written().next()) else {
                continue;
            };
            if let Some(meant) = self.meant_by(variable, first, &variables) {
                written().for_each(|mention| self.misspelt(mention, only, &meant));
            } else if variable.home.is_some() && only == Usage::Read {
                self.unset_temp(variable, &variables);
            }
        }
    }

    fn variables(&mut self) -> Variables<'a> {
        let mut variables = Variables {
            all: Vec::new(),
            computing: FxHashSet::default(),
            constants: Constants::of(self.part),
        };
        let mut positions = FxHashMap::<(Option<Scope>, Symbol), usize>::default();
        for mention in &self.part.mentions {
            let home = mention.is_temp().then_some(mention.scope);
            match mention.role {
                Role::Computed { .. } if home.is_some() => {
                    _ = variables.computing.insert(mention.scope)
                }
                Role::Variable(_)
                    if let Some(name) = self.enum_of(mention, &variables.constants) =>
                {
                    self.unknown_member(mention, name, &variables.constants);
                }
                Role::Variable(_) | Role::Call { .. }
                    if home.is_some() || mention.access().is_some() =>
                {
                    let position = *positions.entry((home, mention.key)).or_insert_with(|| {
                        variables.all.push(Variable {
                            home,
                            key: self.key(mention),
                            mentions: Vec::new(),
                            only: None,
                        });
                        variables.all.len() - 1
                    });
                    variables.all[position].mentions.push(mention);
                }
                _ => {}
            }
        }
        for variable in &mut variables.all {
            let mut usages = variable
                .mentions
                .iter()
                .map(|it| it.access().map_or(Usage::Read, Usage::of));
            let only = usages
                .next()
                .filter(|&first| usages.all(|usage| usage == first));
            variable.only = only.filter(|&only| {
                variable.home.is_some()
                    || !(self.is_used_otherwise(variable, only)
                        || self.is_known(variable.mentions[0]))
            });
        }
        variables.all.sort_by_key(|it| order(it.home));
        variables
    }

    /// Whether code that can reach a variable does something else with it.
    fn is_used_otherwise(&self, variable: &Variable<'_>, only: Usage) -> bool {
        let key = variable.key;
        // What other scripts do with their own `this` says nothing about this script's.
        let is_private = !self.is_class()
            && variable
                .mentions
                .iter()
                .all(|it| matches!(it.owner, Owner::This | Owner::Bare));
        let is_hidden = is_private && self.is_closed();
        let is_used = |usage: Usage| {
            self.anyone(usage.fact(), key)
                || self.own.has(usage.own_fact(), key)
                || (!is_hidden && self.server.has(usage.own_fact(), key))
        };
        let is_member = is_hidden && variable.mentions[0].owner == Owner::This;
        let is_named = |fact| self.own.has(fact, key) || (!is_member && self.server.has(fact, key));
        Usage::ALL
            .into_iter()
            .any(|usage| usage != only && is_used(usage))
            || [Fact::Quoted, Fact::Function, Fact::Called]
                .into_iter()
                .any(is_named)
            || self.reach.scripts[1..].iter().any(|class| {
                class.has_field(key)
                    || class.may_define(key)
                    || !class.functions_named(key).is_empty()
            })
    }

    /// Whether the language, the engine or a script's name explains a variable.
    fn is_known(&self, mention: &Mention) -> bool {
        let key = self.key(mention);
        // The engine's `Key.DOWN` does not explain a bare `DOWN`.
        let looks_constant = mention.owner == Owner::Bare
            && !self
                .part
                .text(mention.name)
                .iter()
                .any(u8::is_ascii_lowercase);
        self.part.symbols.gs1_word(mention.key).is_some()
            || engine::named(key)
                .iter()
                .any(|row| row.kind != Kind::Event && (row.is_at_hand() || !looks_constant))
            || Keyword::ALL.iter().any(|(keyword, _)| *keyword == key)
            || self.server.is_engine_name(key)
            || (mention.owner.is_bare() && self.server.named(key).next().is_some())
    }

    fn misspelt(&mut self, mention: &Mention, only: Usage, meant: &[u8]) {
        let fault = match only {
            Usage::Read => "is read but never set",
            Usage::Set => "is set but never read",
            Usage::Updated => "is changed, but never set or read as a whole",
        };
        let message = format!("`{}` {fault}", self.quote(mention));
        self.report(codes::MISSPELT_NAME, mention, message, Some(meant));
    }

    fn unset_temp(&mut self, variable: &Variable<'_>, variables: &Variables<'_>) {
        let (speller, part) = (self.speller, self.part);
        let temps = || {
            speller
                .rationed(variables.at_home(variable.home), 1)
                .filter(|it| it.only != Some(Usage::Read))
        };
        // A near one that is lonely too has been reported as the slip.
        let is_blamed =
            |other: &Variable<'_>| other.only.is_some() && is_slip(variable.key, other.key);
        if variable
            .home
            .is_some_and(|scope| variables.computing.contains(&scope))
            || temps().any(is_blamed)
        {
            return;
        }
        let meant = speller.suggestion(
            variable.key,
            temps().map(|it| part.text(it.mentions[0].name)),
        );
        for mention in variable.mentions.iter().filter(|it| it.is_written) {
            let message = format!(
                "`temp.{}` is read but never set in this function, so it is 0",
                self.quote(mention)
            );
            self.report(
                codes::UNSET_TEMP,
                mention,
                message,
                meant.filter(|name| name.len() > 2),
            );
        }
    }
}
