//! Which name a lonely variable is a slip for, if any. Each exception here is a way in which sound
//! scripts have two names that are one edit apart.

use super::{Variable, Variables};
use crate::analysis::Keyword;
use crate::analysis::mentions::{Access, Mention, Owner};
use crate::check::Checker;
use crate::check::spelling::{Difference, difference, is_slip};
use crate::engine::{self, Kind, Row};
use crate::server::{Fact, Usage};
use crate::syntax::gs1::{self, WORDS};
use crate::syntax::is_word;

/// Among the engine's thousands of names, a word this short has a neighbour by chance.
const SHORT_WORD: usize = 5;

/// A slip is seldom typed more often than this.
const MOST_REPEATS: usize = 2;

impl<'a> Checker<'a> {
    pub(super) fn meant_by(
        &self,
        lonely: &Variable<'a>,
        mention: &Mention,
        variables: &Variables<'a>,
    ) -> Option<Vec<u8>> {
        let (key, owner) = (lonely.key, mention.owner);
        // GS1's `set !flag` means no flag of that name, and an object that is filled member by member is in use.
        if key.starts_with(b"!")
            || (lonely.only == Some(Usage::Updated) && lonely.mentions.len() > MOST_REPEATS)
        {
            return None;
        }
        let temps = if owner.is_bare() || owner == Owner::Temp {
            variables.at_home(Some(mention.scope))
        } else {
            &[]
        };
        let shared = if owner == Owner::Temp {
            &[]
        } else {
            variables.at_home(None)
        };
        let near = Vec::from_iter(
            self.speller
                .rationed(temps.iter().chain(shared), 1)
                .filter(|it| is_slip(key, it.key)),
        );
        let is_completed = near
            .iter()
            .any(|it| it.only.is_some() && it.only != lonely.only);
        let meant = match near
            .iter()
            .find(|other| self.is_meant(lonely, mention, other))
        {
            Some(sibling) => self.part.text(sibling.mentions[0].name).into(),
            None if lonely.home.is_some() || is_completed => return None,
            None => self
                .meant_constant(lonely, mention, variables)
                .or_else(|| self.meant_elsewhere(lonely, owner).map(Vec::from))?,
        };
        (lonely.only != Some(Usage::Set) || !self.is_used_in_comment(mention)).then_some(meant)
    }

    /// Whether `other`, whose name is near, is what a lonely variable was meant to be.
    fn is_meant(&self, lonely: &Variable<'_>, mention: &Mention, other: &Variable<'_>) -> bool {
        let Some(edit) = difference(lonely.key, other.key).filter(|_| is_word(other.key)) else {
            return false;
        };
        // Unused variables are common, and so are names such as `ptick` and `ctick`.
        let has_prefix = edit.is_at_start && edit.is_replacement();
        let is_merely_unused =
            is_declared(lonely) || (lonely.only == Some(Usage::Set) && has_prefix);
        self.shares_owner(lonely, mention.owner, other, &edit)
            && match other.only {
                None => !is_merely_unused,
                Some(_) => !is_word(lonely.key) || self.outweighs(other, lonely),
            }
    }

    fn shares_owner(
        &self,
        lonely: &Variable<'_>,
        owner: Owner,
        other: &Variable<'_>,
        edit: &Difference<'_>,
    ) -> bool {
        let mut alike = other
            .mentions
            .iter()
            .filter(|it| other.home.is_some() || self.may_be_same(it.owner, owner));
        match self.holds_flags(owner) {
            // A flag that is only read here may be set by a half that we cannot read.
            true if !edit.is_swap() && (edit.is_at_start || edit.is_at_end) => {
                alike
                    .clone()
                    .any(|it| it.access().is_some_and(Access::sets))
                    || alike.count() > lonely.mentions.len()
            }
            true => alike.next().is_some(),
            false => alike.next().is_some() && !is_foreign_sibling(owner, edit),
        }
    }

    /// Of two lonely variables, whether the first is the right one. That is the commoner, or else the one that is set.
    fn outweighs(&self, one: &Variable<'_>, other: &Variable<'_>) -> bool {
        let files = |it: &Variable<'_>| {
            it.only
                .filter(|_| it.home.is_none())
                .map_or(0, |only| self.server.count(only.fact(), it.key))
        };
        let weight = |it: &Variable<'_>| (it.mentions.len(), self.is_familiar(it), it.only);
        match one.only == other.only {
            true => {
                one.mentions.len() > 2 * other.mentions.len()
                    || (files(other) == 1 && files(one) > 1)
            }
            false => weight(one) > weight(other),
        }
    }

    /// Whether a variable's name means something else too, which a slip seldom does.
    fn is_familiar(&self, variable: &Variable<'_>) -> bool {
        let key = variable.key;
        let facts = Usage::ALL
            .into_iter()
            .flat_map(|usage| [usage.fact(), usage.own_fact()]);
        let uses: u32 = facts
            .chain([Fact::Quoted])
            .map(|fact| {
                self.server
                    .count(fact, key)
                    .max(self.own.has(fact, key).into())
            })
            .sum();
        !engine::named(key).is_empty() || uses > u32::from(variable.home.is_none())
    }

    /// Whether its use has only been commented out.
    fn is_used_in_comment(&self, mention: &Mention) -> bool {
        let member = [b".", self.part.text(mention.name)].concat();
        let mut comments = self.speller.rationed(&self.part.tree.comments, 10);
        comments.any(|comment| memchr::memmem::find(&self.text[comment.range()], &member).is_some())
    }

    fn meant_constant(
        &self,
        lonely: &Variable<'_>,
        mention: &Mention,
        variables: &Variables<'_>,
    ) -> Option<Vec<u8>> {
        (mention.owner.is_bare() && lonely.only == Some(Usage::Read)).then_some(())?;
        let mut constants = self.speller.rationed(&variables.constants.bare, 1);
        let constant = constants
            .find(|name| name.eq_ignore_ascii_case(lonely.key) || is_slip(lonely.key, name));
        constant
            .map(|name| name.to_vec())
            .or_else(|| self.qualified(self.part.text(mention.name), &variables.constants))
    }

    /// A near name that another script, the language or the engine has.
    fn meant_elsewhere(&self, lonely: &Variable<'_>, owner: Owner) -> Option<&'a [u8]> {
        let key = lonely.key;
        let foreign = self
            .script_of(owner)
            .map(|it| it.scripts)
            .unwrap_or_default();
        let classes = self.reach.scripts[1..]
            .iter()
            .filter(|_| owner == Owner::This);
        let fields = classes
            .chain(&foreign)
            .copied()
            .flat_map(|script| &script.fields)
            .map(|field| &field[..]);
        let keywords = Keyword::ALL.iter().map(|(keyword, _)| *keyword);
        let words = WORDS
            .iter()
            .filter(|word| matches!(word.role, gs1::Role::Alias | gs1::Role::Event(_)));
        let language = keywords
            .chain(words.map(|word| word.name.as_bytes()))
            .take_while(|_| owner.is_bare());
        let is_reached = |row: &Row| match (row.kind, owner) {
            (Kind::Variable, _) => owner.is_bare(),
            (Kind::Property, Owner::Bare | Owner::This | Owner::Player) => row.is_at_hand(),
            (Kind::Property, _) => !self.holds_flags(owner),
            _ => false,
        };
        let meant = self
            .speller
            .slip_for(
                key,
                fields.chain(language).chain(self.server.engine_names()),
            )
            .or_else(|| self.speller.engine_slip(key, is_reached))?;

        let edit = difference(key, meant)?;
        let is_new_word = lonely.only == Some(Usage::Set)
            && !edit.is_swap()
            && match owner {
                Owner::Player => key.len() < SHORT_WORD - 1,
                Owner::This => edit.is_replacement() || (edit.is_at_end && key.len() > meant.len()),
                _ => edit.is_replacement() && key.len() <= SHORT_WORD,
            };
        let is_sibling =
            is_foreign_sibling(owner, &edit) || (owner == Owner::This && edit.is_plural());
        let is_habit = is_foreign(owner) && lonely.mentions.len() > MOST_REPEATS;
        (!is_new_word && !is_sibling && !is_habit && !is_declared(lonely)).then_some(meant)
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
        matches!(owner, Owner::Variable(holder) if engine::holds_flags(self.part.text(holder)))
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
