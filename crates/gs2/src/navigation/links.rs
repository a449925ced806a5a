//! Which names mean the same thing, and where that is defined.

use super::files::{Files, Unit};
use super::name::{Holder, Name};
use crate::analysis::mentions::{Access, Role};
use crate::engine;
use crate::syntax::gs1::WordId;
use bytewright_core::Span;
use bytewright_core::language::Site;
use std::collections::{BTreeMap, BTreeSet};

/// What sort of thing a name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Local,
    Constant,
    Enum,
    Function,
    /// A member of a script's own object.
    Field,
    /// A bare variable, which all the scripts of one side share.
    Global,
    Class,
    Script,
    /// A member of any other object, or something of the engine's.
    Other,
}

#[derive(Default)]
pub(super) struct Uses<'a> {
    pub(super) certain: Vec<Name<'a>>,
    /// Those that may mean it too, depending on what an object is at run time.
    pub(super) possible: Vec<Name<'a>>,
}

impl Files<'_> {
    pub(super) fn sort_of(&self, name: &Name<'_>) -> Sort {
        match name.role {
            Role::Constant | Role::ConstantUse(_) => Sort::Constant,
            Role::Enum | Role::EnumUse => Sort::Enum,
            Role::Join => Sort::Class,
            Role::Script | Role::Receiver { .. } if name.holder != Holder::This => Sort::Script,
            _ if name.is_local() => Sort::Local,
            Role::Function(_) if !name.is_heading() => Sort::Other,
            Role::Function(_) => Sort::Function,
            Role::Call { .. } | Role::Catcher | Role::Raised | Role::Awaited
                if !self.functions_for(name).is_empty() =>
            {
                Sort::Function
            }
            Role::Variable(access)
                if access.reads()
                    && name.is_own()
                    && !self.is_field(name)
                    && !self.own_functions(name).is_empty() =>
            {
                Sort::Function
            }
            Role::Variable(_) | Role::Call { .. }
                if name.holder == Holder::This || self.is_field(name) =>
            {
                Sort::Field
            }
            Role::Variable(_) | Role::Call { .. } | Role::Type
                if matches!(name.holder, Holder::Bare | Holder::Block) =>
            {
                Sort::Global
            }
            _ => Sort::Other,
        }
    }

    /// The scripts in whose object a name is looked up, nearest first, if those are known.
    pub(super) fn searched(&self, name: &Name<'_>) -> Option<Vec<Unit>> {
        let named = match &name.holder {
            _ if name.is_own() => return Some(self.family(name.unit)),
            Holder::Variable(key) => self.named(key, false),
            Holder::Script(key) => self.named(key, true),
            _ => return None,
        };
        (!named.is_empty()).then(|| self.with_classes(named))
    }

    fn namesakes_in<'s>(
        &'s self,
        units: impl IntoIterator<Item = Unit>,
        name: &Name<'_>,
    ) -> Vec<Name<'s>> {
        let key = &name.key[..];
        units
            .into_iter()
            .flat_map(|unit| self.names(unit, name.machine, move |it| it == key))
            .collect()
    }

    fn namesakes<'s>(&'s self, name: &Name<'_>) -> Vec<Name<'s>> {
        self.namesakes_in(self.units_with(&name.key), name)
    }

    pub(super) fn own_functions<'s>(&'s self, name: &Name<'_>) -> Vec<Name<'s>> {
        let mut found = self.namesakes_in(self.searched(name).unwrap_or_default(), name);
        found.retain(Name::is_heading);
        found
    }

    /// The functions that a call may reach, the likeliest first.
    pub(super) fn functions_for<'s>(&'s self, name: &Name<'_>) -> Vec<Name<'s>> {
        let found = self.own_functions(name);
        let is_engines = engine::named(&name.key).iter().any(|row| row.is_callable())
            || WordId::find(&name.key).is_some();
        if !found.is_empty() || is_engines || (self.searched(name).is_some() && !name.is_own()) {
            return found;
        }
        // A bare call goes on to the player, and so to any class.
        let is_reached = |it: &Name<'_>| {
            let is_in_class = || {
                self.classes(
                    &crate::host::stem(self.all[it.unit.file].name)
                        .as_bytes()
                        .to_ascii_lowercase(),
                )
                .contains(&it.unit)
            };
            it.is_heading()
                && match name.role {
                    Role::Raised | Role::Awaited => !name.is_own(),
                    _ if name.is_own() => {
                        name.holder != Holder::This
                            && self.is_joined_to_other(it.unit)
                            && is_in_class()
                    }
                    _ => is_public(it) || (self.is_joined_to_other(it.unit) && is_in_class()),
                }
        };
        self.namesakes(name)
            .into_iter()
            .filter(is_reached)
            .collect()
    }

    fn is_joined_to_other(&self, class: Unit) -> bool {
        let key = crate::host::stem(self.all[class.file].name)
            .as_bytes()
            .to_ascii_lowercase();
        let mut joins = self
            .units_with(&key)
            .flat_map(|unit| self.names(unit, None, |it| it == key));
        joins.any(|it| it.role == Role::Join && !matches!(it.holder, Holder::Bare | Holder::This))
    }

    fn is_field(&self, name: &Name<'_>) -> bool {
        name.holder != Holder::Block && !self.fields_for(name).is_empty()
    }

    fn fields_for<'s>(&'s self, name: &Name<'_>) -> Vec<Name<'s>> {
        let mut found = self.namesakes_in(self.searched(name).unwrap_or_default(), name);
        let has_function = found.iter().any(Name::is_heading);
        found.retain(|it| {
            it.holder == Holder::This
                && it
                    .access()
                    .is_some_and(|access| !(has_function && access.reads()))
        });
        found
    }

    pub(super) fn uses_of<'s>(&'s self, name: &Name<'s>) -> Uses<'s> {
        let beside =
            |is_same: &dyn Fn(&Name<'_>) -> bool| name.beside().filter(|it| is_same(it)).collect();
        let certain = match self.sort_of(name) {
            Sort::Local => beside(&|it| {
                it.is_local()
                    && it.scope == name.scope
                    && it.key == name.key
                    && !matches!(it.role, Role::Computed { .. })
            }),
            Sort::Enum => beside(&|it| {
                matches!(it.role, Role::Enum | Role::EnumUse) && it.spelling == name.spelling
            }),
            Sort::Constant => {
                let Some(declared) = declaration_of(name) else {
                    return Uses::default();
                };
                beside(&|it| it.spelling == name.spelling && declares(&declared, it))
            }
            Sort::Function => return self.linked(name, Sort::Function, Self::functions_for),
            Sort::Field => return self.linked(name, Sort::Field, Self::fields_for),
            sort => {
                let everywhere = Name {
                    machine: name
                        .machine
                        .filter(|_| matches!(sort, Sort::Global | Sort::Other)),
                    ..name.clone()
                };
                let is_same = |it: &Name<'_>| {
                    it.role != Role::Text
                        && self.sort_of(it) == sort
                        && (sort != Sort::Other || it.holder == name.holder)
                };
                let (certain, others): (_, Vec<_>) =
                    self.namesakes(&everywhere).into_iter().partition(is_same);
                let possible = others.into_iter().filter(|it| {
                    it.role == Role::Text
                        || (it.access().is_some() && !it.is_local() && !it.is_own())
                });
                return Uses {
                    certain,
                    possible: possible.collect(),
                };
            }
        };
        Uses {
            certain,
            possible: Vec::new(),
        }
    }

    /// The names that share a definition with `name`, or with one that does.
    fn linked<'s>(
        &'s self,
        name: &Name<'s>,
        sort: Sort,
        definitions: for<'n> fn(&'s Self, &Name<'n>) -> Vec<Name<'s>>,
    ) -> Uses<'s> {
        let homes_of =
            |it: &Name<'_>| BTreeSet::from_iter(definitions(self, it).iter().map(|it| it.unit));
        // Within a script, names with one holder and kind of role all resolve alike.
        let mut resolved = BTreeMap::new();
        let (mut candidates, mut uses) = (Vec::new(), Uses::default());
        for other in self.namesakes(name) {
            let likeness = (
                other.unit,
                other.machine,
                other.holder.clone(),
                Use::of(&other),
            );
            let resolution = resolved.entry(likeness).or_insert_with(|| Resolution {
                sort: self.sort_of(&other),
                homes: homes_of(&other),
                is_sure: self.searched(&other).is_some(),
            });
            if resolution.sort == sort {
                candidates.push((other, resolution.clone()));
            } else if self.may_mean(&other, resolution.is_sure, sort) {
                uses.possible.push(other);
            }
        }
        let mut homes = homes_of(name);
        let widens = |it: &Resolution, homes: &BTreeSet<Unit>| {
            it.is_sure && !it.homes.is_disjoint(homes) && !it.homes.is_subset(homes)
        };
        while let Some(wider) = resolved
            .values()
            .find(|it| it.sort == sort && widens(it, &homes))
        {
            homes.extend(&wider.homes);
        }
        for (other, theirs) in candidates
            .into_iter()
            .filter(|(_, it)| !it.homes.is_disjoint(&homes))
        {
            match theirs.homes.is_subset(&homes) {
                true => uses.certain.push(other),
                false => uses.possible.push(other),
            }
        }
        uses
    }

    /// Whether a name that does not lead to a function or a field could still mean one at run time.
    fn may_mean(&self, name: &Name<'_>, is_sure: bool, sort: Sort) -> bool {
        let joins_any = || {
            self.names(name.unit, None, |key| key == b"join")
                .any(|it| it.role == Role::ComputedJoin)
        };
        match (sort, Use::of(name)) {
            _ if name.is_flag() => false,
            (Sort::Function, Use::Call) if name.is_local() => !self
                .own_functions(&Name {
                    holder: Holder::Bare,
                    ..name.clone()
                })
                .is_empty(),
            _ if name.is_local() => false,
            (Sort::Function, Use::Call | Use::Event) => {
                (!is_sure && Use::of(name) == Use::Call) || (name.is_own() && joins_any())
            }
            (Sort::Function, Use::Read) => !is_sure && self.leaks_itself(name.unit),
            (Sort::Field, Use::Read | Use::Store) => name.holder == Holder::Block || !is_sure,
            _ => false,
        }
    }

    /// Whether a script puts `this` into a variable.
    pub(super) fn leaks_itself(&self, unit: Unit) -> bool {
        let mut mentions = self
            .script(unit)
            .parts
            .iter()
            .flat_map(|part| &part.mentions);
        mentions.any(|it| it.access() == Some(Access::Alias))
    }

    pub(super) fn definitions_of<'s>(&'s self, name: &Name<'s>) -> Vec<Site> {
        let start_of = |unit: &Unit| Site {
            file: unit.file,
            span: Span::default(),
        };
        match self.sort_of(name) {
            Sort::Class => self.classes(&name.key).iter().map(start_of).collect(),
            Sort::Script => self.named(&name.key, true).iter().map(start_of).collect(),
            _ => match Vec::from_iter(self.defining(name).iter().map(Name::site)) {
                none if none.is_empty() && name.holder == Holder::Bare => {
                    self.named(&name.key, false).iter().map(start_of).collect()
                }
                sites => sites,
            },
        }
    }

    /// The headings, declarations or first stores that give a name its meaning.
    pub(super) fn defining<'s>(&'s self, name: &Name<'s>) -> Vec<Name<'s>> {
        let sets = |it: &Name<'_>| it.access().is_some_and(Access::sets);
        match self.sort_of(name) {
            Sort::Constant => Vec::from_iter(declaration_of(name)),
            Sort::Function if name.is_heading() => vec![name.clone()],
            Sort::Function => {
                let mut found = self.functions_for(name);
                let reach = self.with_classes(vec![name.unit]);
                // The script's own wins over its classes', and only a class looks to its joiners.
                if found
                    .first()
                    .is_some_and(|first| name.is_own() && reach.contains(&first.unit))
                {
                    found.truncate(1);
                }
                found
            }
            Sort::Field => {
                let stores = self
                    .fields_for(name)
                    .into_iter()
                    .filter(|it| Use::of(it) == Use::Store);
                Vec::from_iter(stores.min_by_key(|it| !sets(it)))
            }
            Sort::Class | Sort::Script => Vec::new(),
            Sort::Local | Sort::Enum => {
                let defines = |it: &Name<'_>| {
                    it.role == Role::Enum || it.access().is_some_and(|access| !access.reads())
                };
                Vec::from_iter(self.uses_of(name).certain.into_iter().find(defines))
            }
            _ if !engine::named(&name.key).is_empty() => Vec::new(),
            sort => {
                let is_same = |it: &Name<'_>| {
                    it.holder == name.holder
                        || (sort == Sort::Global
                            && matches!(it.holder, Holder::Bare | Holder::Block))
                };
                let first_in = |unit| {
                    let stores = self
                        .namesakes_in([unit], name)
                        .into_iter()
                        .filter(|it| sets(it) && is_same(it));
                    stores.min_by_key(|it| it.access() != Some(Access::Creation))
                };
                // Any script's `a.b` is no definition of this one's, if nothing is known of `a`.
                let others = self
                    .units_with(&name.key)
                    .take_while(|_| name.holder != Holder::Other);
                Vec::from_iter([name.unit].into_iter().chain(others).find_map(first_in))
            }
        }
    }
}

/// What a name was found to be.
#[derive(Clone)]
struct Resolution {
    sort: Sort,
    /// The scripts that define it.
    homes: BTreeSet<Unit>,
    /// Whether it is known in whose object it is looked up.
    is_sure: bool,
}

/// The roles, as far as they make a name resolve differently.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Read,
    Store,
    Heading,
    Call,
    Event,
    Type,
    Other,
}

impl Use {
    fn of(name: &Name<'_>) -> Self {
        match name.role {
            Role::Variable(access) if access.reads() => Self::Read,
            Role::Variable(_) => Self::Store,
            Role::Function(_) => Self::Heading,
            Role::Call { .. } | Role::Catcher => Self::Call,
            Role::Raised | Role::Awaited => Self::Event,
            Role::Type => Self::Type,
            _ => Self::Other,
        }
    }
}

pub(super) fn is_public(heading: &Name<'_>) -> bool {
    let (Role::Function(id), Some(part)) = (heading.role, heading.part) else {
        return false;
    };
    part.tree[id].is_public()
}

fn declaration_of<'a>(constant: &Name<'a>) -> Option<Name<'a>> {
    constant
        .beside()
        .find(|it| it.role == Role::Constant && declares(it, constant))
}

fn declares(declaration: &Name<'_>, constant: &Name<'_>) -> bool {
    match constant.role {
        Role::ConstantUse(place) => (place.start..place.end).contains(&declaration.span.start),
        role => role == Role::Constant && constant.span == declaration.span,
    }
}
