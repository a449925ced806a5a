//! Variables that are only read, or only set, beside one of nearly the same name.

use super::Checker;
use super::enums::Constants;
use super::spelling::{Difference, difference, is_slip};
use crate::analysis::mentions::{Access, Mention, Owner, Role};
use crate::analysis::{Keyword, Scope};
use crate::codes;
use crate::engine::{self, Kind};
use crate::server::Fact;
use crate::syntax::Symbol;
use crate::syntax::gs1::{self, WORDS};
use rustc_hash::{FxHashMap, FxHashSet};

const SHORT_WORD: usize = 5;

/// A function's `temp`, or else all other variables and members of one name.
struct Variable<'a> {
    /// The function of a `temp`.
    home: Option<Scope>,
    key: &'a [u8],
    mentions: Vec<&'a Mention>,
    /// The one way in which it is used, if there is only one and the engine does not explain that.
    only: Option<Fact>,
}

struct Variables<'a> {
    /// The temps first, by function.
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
            let Some(only) = variable.only else { continue };
            let mut written = variable.mentions.iter().filter(|it| it.is_written);
            let Some(first) = written.next() else {
                continue;
            };
            let meant = self
                .meant_by(variable, first, &variables)
                .filter(|_| only != Fact::Set || !self.is_used_in_comment(first));
            for mention in [first].into_iter().chain(written) {
                if let Some(meant) = &meant {
                    self.misspelt(mention, only, meant);
                } else if variable.home.is_some() && only == Fact::Read {
                    self.unset_temp(mention, variable, &variables);
                }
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
            let home = (mention.owner == Owner::Temp || mention.is_local).then_some(mention.scope);
            match mention.role {
                Role::Computed { .. } if home.is_some() => {
                    _ = variables.computing.insert(mention.scope)
                }
                Role::Variable(_) if self.check_enum_member(mention, &variables.constants) => {}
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
            variable.only = self.only_use(variable);
        }
        variables.all.sort_by_key(|it| order(it.home));
        variables
    }

    fn only_use(&self, variable: &Variable<'_>) -> Option<Fact> {
        let use_of = |mention: &&Mention| match mention.access() {
            Some(Access::Update) => Fact::Updated,
            Some(access) if access.sets() => Fact::Set,
            _ => Fact::Read,
        };
        let (only, key) = (use_of(&variable.mentions[0]), variable.key);
        if variable.mentions.iter().any(|it| use_of(it) != only) {
            return None;
        } else if variable.home.is_some() {
            return Some(only);
        }
        let others = [
            Fact::Read,
            Fact::Set,
            Fact::Updated,
            Fact::Quoted,
            Fact::Function,
            Fact::Called,
        ];
        // The engine's `Key.DOWN` does not explain a bare `DOWN`.
        let first = variable.mentions[0];
        let looks_constant = first.owner == Owner::Bare
            && !self
                .part
                .text(first.name)
                .iter()
                .any(u8::is_ascii_lowercase);
        let is_explained = others
            .into_iter()
            .any(|fact| fact != only && self.anyone(fact, key))
            || self
                .part
                .symbols
                .gs1_word(variable.mentions[0].key)
                .is_some()
            || engine::named(key)
                .iter()
                .any(|row| row.kind != Kind::Event && (row.is_at_hand() || !looks_constant))
            || Keyword::ALL.iter().any(|(keyword, _)| *keyword == key)
            || self.server.is_engine_name(key)
            || self.server.named(key).next().is_some();
        (!is_explained).then_some(only)
    }

    /// The name that a lonely variable is a slip for.
    fn meant_by(
        &self,
        variable: &Variable<'a>,
        mention: &Mention,
        variables: &Variables<'a>,
    ) -> Option<Vec<u8>> {
        let (key, owner) = (variable.key, mention.owner);
        let temps = variables
            .at_home(Some(mention.scope))
            .iter()
            .filter(|_| owner.is_bare() || owner == Owner::Temp);
        let shared = variables
            .at_home(None)
            .iter()
            .filter(|_| owner != Owner::Temp);
        let near = self
            .speller
            .rationed(temps.chain(shared), 1)
            .filter(|it| is_slip(key, it.key));
        let near: Vec<_> = near.collect();
        if let Some(sibling) = near
            .iter()
            .find(|other| self.is_meant(variable, mention, other))
        {
            return Some(self.part.text(sibling.mentions[0].name).into());
        } else if variable.home.is_some()
            || near
                .iter()
                .any(|it| it.only.is_some_and(|only| Some(only) != variable.only))
        {
            return None;
        }
        let written = self.part.text(mention.name);
        if owner.is_bare() && variable.only == Some(Fact::Read) {
            let mut constants = self.speller.rationed(&variables.constants.bare, 1);
            let constant = constants
                .find(|name| name.eq_ignore_ascii_case(key) || is_slip(key, name))
                .map(|name| name.to_vec());
            if let Some(constant) =
                constant.or_else(|| self.qualified(written, &variables.constants))
            {
                return Some(constant);
            }
        }
        let meant = self.meant_elsewhere(key, owner)?;
        // Among thousands of names, a short word has a neighbour by chance.
        let (edit, is_read) = (difference(key, meant)?, variable.only != Some(Fact::Set));
        let is_chance = is_foreign_sibling(owner, &edit)
            || (is_foreign(owner) && variable.mentions.len() > 2)
            || (owner == Owner::This && edit.is_plural())
            || (!is_read
                && owner != Owner::Player
                && edit.is_replacement()
                && key.len() <= SHORT_WORD);
        (!is_chance && !is_declared(variable)).then(|| meant.to_vec())
    }

    /// Whether `other`, whose name is near, is what a lonely variable was meant to be.
    fn is_meant(&self, lonely: &Variable<'_>, mention: &Mention, other: &Variable<'_>) -> bool {
        let Some(edit) = difference(lonely.key, other.key) else {
            return false;
        };
        let mut alike = other
            .mentions
            .iter()
            .filter(|it| other.home.is_some() || self.may_be_same(it.owner, mention.owner));
        let shares_owner = match self.holds_flags(mention.owner) {
            // A flag that is only read here may be set by a half that we cannot read.
            true if !edit.is_swap() && (edit.is_at_start || edit.is_at_end) => {
                alike
                    .clone()
                    .any(|it| it.access().is_some_and(Access::sets))
                    || alike.count() > lonely.mentions.len()
            }
            true => alike.next().is_some(),
            false => alike.next().is_some() && !is_foreign_sibling(mention.owner, &edit),
        };
        let is_outweighed = || {
            // Of two that complete each other, the rarer is the slip. A tie leaves both in doubt.
            let weight = |it: &Variable<'_>| (it.mentions.len(), self.is_familiar(it));
            let files = |it: &Variable<'_>| {
                it.only
                    .filter(|_| it.home.is_none())
                    .map_or(0, |only| self.server.count(only, it.key))
            };
            match other.only == lonely.only {
                true => {
                    other.mentions.len() > 2 * lonely.mentions.len()
                        || (files(lonely) == 1 && files(other) > 1)
                }
                false => weight(other) >= weight(lonely),
            }
        };
        // Unused variables are common, and so are names such as `ptick` and `ctick`.
        let has_prefix = edit.is_at_start && edit.is_replacement();
        let is_merely_unused =
            is_declared(lonely) || (lonely.only == Some(Fact::Set) && has_prefix);
        shares_owner && other.only.map_or(!is_merely_unused, |_| is_outweighed())
    }

    /// Whether its use has only been commented out.
    fn is_used_in_comment(&self, mention: &Mention) -> bool {
        let member = [b".", self.part.text(mention.name)].concat();
        let mut comments = self.speller.rationed(&self.part.tree.comments, 10);
        comments.any(|comment| memchr::memmem::find(&self.text[comment.range()], &member).is_some())
    }

    /// Whether a variable's name means something else too, which a slip seldom does.
    fn is_familiar(&self, variable: &Variable<'_>) -> bool {
        let is_shared = |fact| variable.home.is_some() && self.anyone(fact, variable.key);
        !engine::named(variable.key).is_empty()
            || [Fact::Read, Fact::Set, Fact::Quoted]
                .into_iter()
                .any(is_shared)
    }

    /// A near name that a joined class, the language or the engine has.
    fn meant_elsewhere(&self, key: &[u8], owner: Owner) -> Option<&'a [u8]> {
        let of_script =
            |script: &'a crate::server::Interface| script.fields.iter().map(|field| &field[..]);
        let foreign = self
            .script_of(owner)
            .map(|it| it.scripts)
            .unwrap_or_default();
        let classes = self.reach.scripts[1..]
            .iter()
            .filter(|_| owner == Owner::This);
        let fields = classes.chain(&foreign).copied().flat_map(of_script);
        let fields = fields.filter(|field| self.server.has(Fact::Set, &field.to_ascii_lowercase()));
        let keywords = Keyword::ALL.iter().map(|(keyword, _)| *keyword);
        let words = WORDS
            .iter()
            .filter(|word| matches!(word.role, gs1::Role::Alias | gs1::Role::Event(_)));
        let language = keywords
            .chain(words.map(|word| word.name.as_bytes()))
            .take_while(|_| owner.is_bare());
        self.speller
            .slip_for(
                key,
                fields.chain(language).chain(self.server.engine_names()),
            )
            .or_else(|| {
                self.speller
                    .engine_slip(key, |row| match (row.kind, owner) {
                        (Kind::Variable, _) => owner.is_bare(),
                        (Kind::Property, Owner::Bare | Owner::This | Owner::Player) => {
                            row.is_at_hand()
                        }
                        (Kind::Property, _) => !self.holds_flags(owner),
                        _ => false,
                    })
            })
    }

    fn misspelt(&mut self, mention: &Mention, only: Fact, meant: &[u8]) {
        let fault = match only {
            Fact::Read => "is read but never set",
            Fact::Set => "is set but never read",
            _ => "is changed but never set or read",
        };
        let message = format!("`{}` {fault}", self.quote(mention));
        self.report(codes::MISSPELT_NAME, mention, message, Some(meant));
    }

    fn unset_temp(
        &mut self,
        mention: &Mention,
        variable: &Variable<'_>,
        variables: &Variables<'_>,
    ) {
        let temps = variables
            .at_home(variable.home)
            .iter()
            .filter(|it| it.only != Some(Fact::Read));
        // Its near neighbour has been reported as the slip.
        let is_blamed =
            |other: &Variable<'_>| other.only.is_some() && is_slip(variable.key, other.key);
        if !variables.computing.contains(&mention.scope)
            && !self.speller.rationed(temps.clone(), 1).any(is_blamed)
        {
            let meant = self.speller.suggestion(
                variable.key,
                temps.map(|it| self.part.text(it.mentions[0].name)),
            );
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

    /// Whether members of two owners may be those of one object.
    fn may_be_same(&self, one: Owner, other: Owner) -> bool {
        let is_own = |owner: Owner| owner.is_bare() || owner == Owner::This;
        let is_any = |owner| matches!(owner, Owner::Block | Owner::Other);
        let has_flags = self.holds_flags(one) || self.holds_flags(other);
        one == other
            || (is_own(one) && is_own(other))
            || (!has_flags && (is_any(one) || is_any(other)))
    }

    fn holds_flags(&self, owner: Owner) -> bool {
        matches!(owner, Owner::Variable(holder) if matches!(self.part.text(holder), b"client" | b"clientr" | b"server" | b"serverr"))
    }
}

/// Whether it is a parameter or the name of an object, which need no further use.
fn is_declared(variable: &Variable<'_>) -> bool {
    matches!(
        variable.mentions[0].access(),
        Some(Access::Parameter | Access::Creation)
    )
}

/// An object that we know nothing of may well have both `time` and `stime`, or `row` and `rows`.
fn is_foreign_sibling(owner: Owner, edit: &Difference<'_>) -> bool {
    is_foreign(owner) && (edit.is_plural() || (edit.is_at_start && !edit.is_swap()))
}

fn is_foreign(owner: Owner) -> bool {
    matches!(owner, Owner::Variable(_) | Owner::Other)
}
