//! Gives a name another, or says why the scripts might then mean something else.

use super::files::{Files, Unit, has_name};
use super::links::Sort;
use super::name::{Holder, Name};
use super::shown;
use crate::analysis::Keyword;
use crate::analysis::mentions::Role;
use crate::builtin::Builtin;
use crate::host::ScriptKind;
use crate::syntax::gs1::WordId;
use crate::{engine, host, syntax};
use bytewright_core::Span;
use bytewright_core::language::{Cursor, Refusal, Replacement};
use std::collections::BTreeSet;

/// A name that can be renamed, with all its uses.
pub(super) struct Renaming<'a> {
    files: &'a Files<'a>,
    name: Name<'a>,
    sort: Sort,
    uses: Vec<Name<'a>>,
}

fn refuse<T>(reason: String) -> Result<T, Refusal> {
    Err(Refusal(reason))
}

impl Files<'_> {
    pub(super) fn renaming(&self, at: Cursor) -> Result<Renaming<'_>, Refusal> {
        let Some(name) = self.name_at(at) else {
            return refuse("There is no name here.".into());
        };
        let (sort, old) = (self.sort_of(&name), shown(name.spelling));
        let rows = engine::named(&name.key);
        let is_engines = match sort {
            Sort::Function => {
                rows.iter().any(|row| row.kind == engine::Kind::Event) || is_reserved(name.spelling)
            }
            Sort::Field => rows
                .iter()
                .any(|row| row.is_at_hand() && row.kind == engine::Kind::Property),
            Sort::Global | Sort::Other => !rows.is_empty() || is_reserved(name.spelling),
            _ => false,
        };
        match sort {
            _ if is_engines => {
                return refuse(format!("`{old}` is a name of the engine or the language."));
            }
            Sort::Class | Sort::Script => {
                return refuse(format!(
                    "`{old}` is the name of a script, which its file gives it."
                ));
            }
            Sort::Other => {
                return refuse(format!(
                    "`{old}` belongs to another object, which may be saved or used where we cannot see."
                ));
            }
            _ => {}
        }
        let uses = self.uses_of(&name);
        let renaming = Renaming {
            files: self,
            name,
            sort,
            uses: uses.certain,
        };
        renaming.check_parsed()?;
        if !renaming.uses.iter().any(|it| it.span == renaming.name.span)
            || (sort == Sort::Global && self.defining(&renaming.name).is_empty())
        {
            return refuse(format!("No script here defines `{old}`."));
        }
        renaming.check_places(&uses.possible)?;
        renaming.check_computed(&renaming.name.key, &old)?;
        Ok(renaming)
    }

    /// `shop.txt, line 3`
    fn place(&self, name: &Name<'_>) -> String {
        let before = &self.read(name.unit.file).text[..name.span.start as usize];
        let count = |end| memchr::memchr_iter(end, before).count();
        format!(
            "{}, line {}",
            self.file_name(name.unit.file),
            1 + count(b'\n').max(count(b'\r'))
        )
    }
}

impl Renaming<'_> {
    pub(super) fn span(&self) -> Span {
        self.name.span
    }

    /// The scripts in which a bare or own name could come to mean this one.
    fn family(&self) -> BTreeSet<Unit> {
        let units = BTreeSet::from_iter(self.uses.iter().map(|it| it.unit).chain([self.name.unit]));
        match self.sort {
            Sort::Function | Sort::Field | Sort::Global => units
                .into_iter()
                .flat_map(|unit| self.files.family(unit))
                .collect(),
            _ => units,
        }
    }

    /// A use may hide in code that has an error, or in a half that is JavaScript.
    fn check_parsed(&self) -> Result<(), Refusal> {
        let (files, key) = (self.files, &self.name.key[..]);
        let word = key
            .strip_prefix(b"on")
            .filter(|_| self.sort == Sort::Function)
            .unwrap_or(key);
        let units = match self.sort {
            Sort::Function | Sort::Global => Vec::from_iter(files.units_with(key)),
            Sort::Field => Vec::from_iter(self.family()),
            _ => vec![self.name.unit],
        };
        for unit in units {
            let makes_npcs = files
                .names(unit, None, |it| it == b"putnpc2")
                .next()
                .is_some();
            let mut texts = files
                .script(unit)
                .parts
                .iter()
                .flat_map(|part| part.symbols.texts());
            if makes_npcs
                && self.sort == Sort::Function
                && texts.any(|text| text.contains(&b'(') && has_name(text, key))
            {
                return refuse(format!(
                    "A script for `putnpc2` in {} may use `{}`.",
                    files.file_name(unit.file),
                    shown(self.name.spelling)
                ));
            }
            let parts = files
                .script(unit)
                .parts
                .iter()
                .filter(|part| part.tree.has_errors && self.name.runs_on(part.machine));
            if parts.into_iter().any(|part| {
                part.words()
                    .any(|it| it.eq_ignore_ascii_case(key) || it.eq_ignore_ascii_case(word))
            }) {
                return refuse(format!(
                    "{} has `{}` and a syntax error, so not every use can be found.",
                    files.file_name(unit.file),
                    shown(self.name.spelling)
                ));
            }
        }
        Ok(())
    }

    fn check_places(&self, possible: &[Name<'_>]) -> Result<(), Refusal> {
        let (files, old) = (self.files, shown(self.name.spelling));
        let is_property = engine::named(&self.name.key)
            .iter()
            .any(|row| row.kind == engine::Kind::Property);
        for it in &self.uses {
            let reason = match it.holder {
                _ if !it.is_written => "names it indirectly",
                _ if host::is_binary_level(files.all[it.unit.file].bytes) => {
                    "is in a binary level, which an editor cannot change"
                }
                _ if self.sort == Sort::Field && files.is_kind(it.unit, ScriptKind::Npc) => {
                    "is saved with that database NPC"
                }
                _ if self.sort == Sort::Global && it.part.is_some_and(|part| part.tree.has_gs1) => {
                    "may be a GS1 flag, which is saved with the players"
                }
                Holder::Local { .. }
                    if matches!(it.role, Role::Call { .. })
                        && !files
                            .own_functions(&Name {
                                holder: Holder::Bare,
                                ..it.clone()
                            })
                            .is_empty() =>
                {
                    "may call the function of that name"
                }
                Holder::Local { is_in_block: true } if is_property => {
                    "may mean the member of the block's object"
                }
                _ => continue,
            };
            return refuse(format!(
                "The use of `{old}` in {} {reason}.",
                files.place(it)
            ));
        }
        if let Some(other) = possible.first() {
            return refuse(format!(
                "The `{old}` in {} may or may not be the same; that only shows at run time.",
                files.place(other)
            ));
        }
        // `triggeraction` raises `onAction` and its word, in any script at some place.
        let action = self
            .name
            .key
            .strip_prefix(b"onaction")
            .filter(|_| self.sort == Sort::Function);
        let is_caught = self.uses.iter().any(|it| it.role == Role::Catcher);
        let is_raised = |action: &[u8]| {
            !is_caught
                || files.units_with(action).any(|unit| {
                    files
                        .names(unit, None, |it| it == action)
                        .any(|it| it.role == Role::Text)
                })
        };
        if action.is_some_and(is_raised) {
            return refuse(format!(
                "`{old}` may be raised by a `triggeraction` anywhere."
            ));
        }
        Ok(())
    }

    /// A name that is made at run time, such as `this.("slot" @ i)`, may be the old or the new one.
    fn check_computed(&self, key: &[u8], spelt: &str) -> Result<(), Refusal> {
        let may_be_it = |it: &Name<'_>| match (it.role, self.sort) {
            (Role::Computed { .. }, Sort::Local) => it.is_local() && it.scope == self.name.scope,
            (Role::Computed { is_call: true }, Sort::Function)
            | (Role::Computed { is_call: false }, Sort::Field) => {
                it.is_own() || (it.holder == Holder::Other && self.files.leaks_itself(it.unit))
            }
            (Role::Computed { is_call: false }, Sort::Global) => {
                matches!(it.holder, Holder::Bare | Holder::Block)
            }
            _ => false,
        };
        let mut names = self.family().into_iter().flat_map(|unit| {
            self.files
                .names(unit, self.name.machine, |prefix| key.starts_with(prefix))
        });
        match names.find(may_be_it) {
            Some(it) => refuse(format!(
                "{} makes a name at run time that may be `{spelt}`.",
                self.files.place(&it)
            )),
            None => Ok(()),
        }
    }

    pub(super) fn to(&self, typed: &str) -> Result<Vec<Replacement>, Refusal> {
        // At the string for `onFoo`, the user retypes only `Foo`.
        let is_short = |it: &Name<'_>| it.key.len() > it.spelling.len();
        let new = if is_short(&self.name) {
            format!("on{typed}")
        } else {
            typed.into()
        };
        if !syntax::is_name(new.as_bytes()) || new.contains(':') || typed.is_empty() {
            return refuse(format!("`{typed}` is not a name."));
        }
        let key = new.to_ascii_lowercase().into_bytes();
        if key != self.name.key || matches!(self.sort, Sort::Constant | Sort::Enum) {
            self.check_free(&new, &key)?;
            self.check_computed(&key, &new)?;
        }
        let replace = |it: &Name<'_>| {
            let text = match (it.role, is_short(it), new.as_bytes()) {
                (Role::Raised, true, [b'o', b'n', _, ..]) => &new[2..],
                (Role::Raised, false, [b'o', b'n', b'A'..=b'Z', ..]) => &new,
                (Role::Raised, ..) => {
                    return refuse(format!(
                        "{} raises it as an event, so its name must start with `on` and a capital.",
                        self.files.place(it)
                    ));
                }
                _ => &new,
            };
            Ok(Replacement {
                site: it.site(),
                text: text.into(),
            })
        };
        let mut replacements = self
            .uses
            .iter()
            .map(replace)
            .collect::<Result<Vec<_>, _>>()?;
        replacements.sort_by_key(|it| it.site);
        replacements.dedup_by_key(|it| it.site);
        Ok(replacements)
    }

    fn check_free(&self, new: &str, key: &[u8]) -> Result<(), Refusal> {
        let is_in_block = self.uses.iter().any(|it| {
            matches!(
                it.holder,
                Holder::Block | Holder::Local { is_in_block: true }
            )
        });
        let is_engines = engine::named(key).iter().any(|row| match self.sort {
            _ if is_in_block => true,
            Sort::Field => row.is_at_hand() && row.kind == engine::Kind::Property,
            Sort::Function | Sort::Global => row.is_at_hand() || row.kind == engine::Kind::Class,
            _ => false,
        });
        let is_member = matches!(self.name.holder, Holder::Enum(_));
        let follows_dot = |it: &Name<'_>| {
            self.files.read(it.unit.file).text[..it.span.start as usize].ends_with(b".")
        };
        let is_never_bare =
            is_member || (self.sort != Sort::Function && self.uses.iter().all(follows_dot));
        if (is_reserved(new.as_bytes()) && !is_never_bare) || is_engines {
            return refuse(format!("`{new}` is a name of the engine or the language."));
        }
        let scopes = Vec::from_iter(
            self.uses
                .iter()
                .filter(|it| matches!(it.holder, Holder::Bare | Holder::Block))
                .map(|it| (it.unit, it.scope)),
        );
        let clashes = |it: &Name<'_>| match (self.sort, it.role) {
            (_, Role::Text | Role::Join | Role::Script | Role::Computed { .. }) => false,
            (Sort::Constant, _) if is_member => {
                it.holder == self.name.holder && it.spelling == new.as_bytes()
            }
            (Sort::Constant | Sort::Enum, _) => {
                it.spelling == new.as_bytes()
                    && (it.is_local() || matches!(it.holder, Holder::Bare | Holder::Block))
            }
            (Sort::Local, Role::Constant | Role::Enum) => it.spelling == new.as_bytes(),
            (Sort::Local, _) => {
                it.scope == self.name.scope
                    && (it.is_local() || matches!(it.holder, Holder::Bare | Holder::Block))
            }
            _ if it.is_local() => scopes.contains(&(it.unit, it.scope)),
            _ => it.is_own() || (self.sort == Sort::Field && it.holder == Holder::Other),
        };
        let mut units = self.family();
        if self.sort == Sort::Global {
            units.extend(self.files.units_with(key));
        }
        units.retain(|unit| has_name(&self.files.read(unit.file).text, key));
        match units
            .into_iter()
            .flat_map(|unit| self.files.names(unit, self.name.machine, |it| it == key))
            .find(clashes)
        {
            Some(it) => refuse(format!("`{new}` is taken, in {}.", self.files.place(&it))),
            None => Ok(()),
        }
    }
}

/// Whether the compiler gives a word a meaning, whatever the script defines.
fn is_reserved(word: &[u8]) -> bool {
    let is_builtin = Builtin::row_of(word)
        .is_some_and(|row| !crate::builtin::BUILTINS[usize::from(row)].is_method);
    is_builtin
        || syntax::is_keyword(word)
        || word == b"params"
        || WordId::find(word).is_some()
        || Keyword::ALL.iter().any(|(keyword, _)| *keyword == word)
}
