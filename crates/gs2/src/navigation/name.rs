//! One use of a name, in a form that can be compared across scripts.

use super::files::{Files, Unit};
use super::surroundings::{self, Surroundings};
use crate::analysis::Scope;
use crate::analysis::mentions::{Access, Mention, Owner, Role};
use crate::engine::Machine;
use crate::script::Part;
use crate::syntax::{FunctionId, List};
use bytewright_core::Span;
use bytewright_core::language::{Cursor, Site};

#[derive(Clone)]
pub(super) struct Name<'a> {
    pub(super) unit: Unit,
    /// Unless its half has no code.
    pub(super) part: Option<&'a Part>,
    pub(super) machine: Option<Machine>,
    pub(super) scope: Scope,
    pub(super) span: Span,
    pub(super) is_written: bool,
    pub(super) spelling: &'a [u8],
    pub(super) key: Vec<u8>,
    pub(super) holder: Holder,
    pub(super) role: Role,
}

/// An [`Owner`] that does not depend on one script's symbols.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holder {
    Bare,
    Block,
    This,
    /// A `temp` or a parameter, with or without its `temp.`.
    Local {
        is_in_block: bool,
    },
    Player,
    Variable(Vec<u8>),
    Script(Vec<u8>),
    Enum(Vec<u8>),
    Other,
}

impl<'a> Name<'a> {
    pub(super) fn of(unit: Unit, part: &'a Part, mention: &Mention) -> Self {
        let holder = match mention.owner {
            owner if mention.is_local => Holder::Local {
                is_in_block: owner == Owner::Block,
            },
            Owner::Temp => Holder::Local { is_in_block: false },
            Owner::Bare => Holder::Bare,
            Owner::Block => Holder::Block,
            Owner::This => Holder::This,
            Owner::Player => Holder::Player,
            Owner::Variable(key) => Holder::Variable(part.text(key).into()),
            Owner::Script(key) => Holder::Script(part.text(key).into()),
            Owner::Enum(name) => Holder::Enum(part.text(name).into()),
            Owner::Other => Holder::Other,
        };
        Self {
            unit,
            part: Some(part),
            machine: part.machine,
            scope: mention.scope,
            span: mention.span,
            is_written: mention.is_written,
            spelling: part.text(mention.name),
            key: part.text(mention.key).into(),
            holder,
            role: mention.role,
        }
    }

    pub(super) fn site(&self) -> Site {
        Site {
            file: self.unit.file,
            span: self.span,
        }
    }

    pub(super) fn access(&self) -> Option<Access> {
        match self.role {
            Role::Variable(access) => Some(access),
            _ => None,
        }
    }

    pub(super) fn is_local(&self) -> bool {
        matches!(self.holder, Holder::Local { .. })
    }

    /// Whether it is looked up in the script's own object.
    pub(super) fn is_own(&self) -> bool {
        matches!(self.holder, Holder::Bare | Holder::Block | Holder::This)
    }

    /// Whether it is a member of `client` or its like.
    pub(super) fn is_flag(&self) -> bool {
        matches!(&self.holder, Holder::Variable(key) if crate::engine::holds_flags(key))
    }

    pub(super) fn is_heading(&self) -> bool {
        matches!(self.role, Role::Function(_)) && self.holder == Holder::Bare
    }

    pub(super) fn runs_on(&self, machine: Option<Machine>) -> bool {
        self.machine
            .zip(machine)
            .is_none_or(|(own, other)| own == other)
    }

    /// Every name in its part.
    pub(super) fn beside(&self) -> impl Iterator<Item = Self> + use<'a> {
        let unit = self.unit;
        self.part
            .into_iter()
            .flat_map(move |part| part.mentions.iter().map(move |it| Self::of(unit, part, it)))
    }
}

impl Files<'_> {
    /// The names in a script, on one side, that `is_wanted` takes by their keys.
    pub(super) fn names<'s>(
        &'s self,
        unit: Unit,
        machine: Option<Machine>,
        is_wanted: impl Fn(&[u8]) -> bool + Copy,
    ) -> impl Iterator<Item = Name<'s>> {
        let parts = self
            .script(unit)
            .parts
            .iter()
            .filter(move |part| part.machine.zip(machine).is_none_or(|(a, b)| a == b));
        parts.flat_map(move |part| {
            part.mentions
                .iter()
                .filter(move |it| is_wanted(part.text(it.key)))
                .map(move |it| Name::of(unit, part, it))
        })
    }

    pub(super) fn name_at(&self, at: Cursor) -> Option<Name<'_>> {
        let unit = self.unit_at(at)?;
        let is_there = |it: &&Mention| {
            it.is_written
                && it.role != Role::Text
                && (it.span.start..=it.span.end).contains(&at.offset)
        };
        let mentioned = self
            .script(unit)
            .parts
            .iter()
            .find_map(|part| Some(Name::of(unit, part, part.mentions.iter().rfind(is_there)?)));
        mentioned.or_else(|| {
            let (text, around) = (&self.read(at.file).text, self.surroundings(at)?);
            let word = surroundings::word_around(text, at.offset as usize);
            (!word.is_empty() && around.is_code())
                .then(|| self.name_in_text(at, Span::new(word.start, word.end)))?
        })
    }

    pub(super) fn surroundings(&self, at: Cursor) -> Option<Surroundings> {
        let (start, _) = self
            .script(self.unit_at(at)?)
            .halves
            .half_at(at.offset as usize)?;
        Some(Surroundings::of(
            &self.read(at.file).text[..at.offset as usize],
            start,
        ))
    }

    /// A word that no mention stands for, as it is built in, or in a statement that does not parse.
    pub(super) fn name_in_text(&self, at: Cursor, span: Span) -> Option<Name<'_>> {
        let (unit, text) = (self.unit_at(at)?, &self.read(at.file).text);
        let (script, offset) = (self.script(unit), span.start as usize);
        let (half, machine) = script.halves.half_at(offset)?;
        let part = script
            .parts
            .iter()
            .rfind(|part| (half..=offset).contains(&part.start));
        let is_call = text[span.end as usize..]
            .trim_ascii_start()
            .starts_with(b"(");
        let mut name = Name {
            unit,
            part,
            machine,
            span,
            scope: part.and_then(|part| scope_at(part, text, span.start)),
            is_written: true,
            spelling: &text[span.range()],
            key: text[span.range()].to_ascii_lowercase(),
            holder: surroundings::holder_before(&text[half..offset]),
            role: if is_call {
                Role::Call {
                    arguments: List::EMPTY,
                    is_gs1: false,
                }
            } else {
                Role::Variable(Access::Read)
            },
        };
        let is_local = |key: &[u8]| {
            name.beside()
                .any(|it| it.is_local() && it.scope == name.scope && it.key == key)
        };
        let enum_named = |key: &[u8]| {
            name.beside()
                .find(|it| it.role == Role::Enum && it.key == key)
        };
        name.holder = match &name.holder {
            Holder::Bare if is_local(&name.key) => Holder::Local { is_in_block: false },
            Holder::Variable(key)
                if let Some(declared) = enum_named(key).filter(|it| {
                    surroundings::object_before(&text[half..offset])
                        .is_some_and(|object| object.ends_with(it.spelling))
                }) =>
            {
                Holder::Enum(declared.spelling.into())
            }
            Holder::Variable(key) if is_local(key) => Holder::Other,
            holder => holder.clone(),
        };
        if let Some(constant) = name.beside().find(|it| {
            it.role == Role::Constant && it.spelling == name.spelling && it.holder == name.holder
        }) {
            name.role = Role::ConstantUse(constant.span);
        }
        Some(name)
    }
}

/// The innermost function at an offset. One that is not closed yet goes on to the next.
fn scope_at(part: &Part, text: &[u8], offset: u32) -> Scope {
    let tree = &part.tree;
    let holds = |&id: &FunctionId| {
        let (function, body) = (&tree[id], tree[tree[id].body].span);
        let is_closed = text[..body.end as usize].ends_with(b"}")
            && !(tree.has_errors && is_unbalanced(&text[body.range()]));
        function.heading.start <= offset && (offset < body.end || (!is_closed && tree.has_errors))
    };
    tree.function_ids()
        .filter(holds)
        .max_by_key(|&id| tree[id].heading.start)
}

fn is_unbalanced(body: &[u8]) -> bool {
    let count = |brace| memchr::memchr_iter(brace, body).count();
    count(b'{') > count(b'}')
}
