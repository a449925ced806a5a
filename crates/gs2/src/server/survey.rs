//! What one file tells the others.

use super::{Interface, Key};
use crate::analysis::mentions::{Access, Mention, Owner, Role};
use crate::host::ScriptKind;
use crate::script::{self, Part, Script};
use crate::syntax::Symbol;

/// What is done with a variable, from the least telling of its right name to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Usage {
    Read,
    Updated,
    Set,
}

impl Usage {
    pub(crate) const ALL: [Self; 3] = [Self::Read, Self::Updated, Self::Set];

    pub(crate) fn of(access: Access) -> Self {
        match access {
            Access::Update => Self::Updated,
            access if access.reads() => Self::Read,
            _ => Self::Set,
        }
    }

    pub(crate) fn fact(self) -> Fact {
        [Fact::Read, Fact::Updated, Fact::Set][self as usize]
    }

    pub(crate) fn own_fact(self) -> Fact {
        [Fact::OwnRead, Fact::OwnUpdated, Fact::OwnSet][self as usize]
    }
}

/// Something that a script does with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fact {
    // As a bare variable, or as a member of an object that may be any script's.
    Read,
    Updated,
    Set,
    // As a member of the script's own object.
    OwnRead,
    OwnUpdated,
    OwnSet,
    /// It stands in a string, or in code that could not be parsed, so it may be anything.
    Quoted,
    Function,
    PublicFunction,
    /// It is called, or named as a handler.
    Called,
    /// It is an event that some script waits for.
    Awaited,
    /// It is the name of a class in a `scripts` folder.
    Class,
    Joined,
    /// It is joined to another object, such as the player. The empty name stands for any class.
    JoinedToOther,
}

impl Fact {
    pub(super) const COUNT: usize = Self::JoinedToOther as usize + 1;
}

/// The names that a file uses, and what its script offers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    /// Sorted.
    pub(super) facts: Vec<(Fact, Key)>,
    pub(super) interface: Option<Interface>,
}

impl Survey {
    /// Reads both halves of each script in a file. One that is not GS2 gives little but its words.
    pub fn of(name: &str, file: &[u8]) -> Self {
        let mut survey = Self::default();
        script::for_each(name, file, None, |script| {
            survey.add_facts(&script);
            if script.identity.kind != ScriptKind::Nameless {
                survey.interface = Some(Interface::of(&script));
            }
        });
        survey.sorted()
    }

    /// The facts of one script alone.
    pub(crate) fn of_script(script: &Script<'_>) -> Self {
        let mut survey = Self::default();
        survey.add_facts(script);
        survey.sorted()
    }

    pub(crate) fn has(&self, fact: Fact, key: &[u8]) -> bool {
        self.facts
            .binary_search_by(|it| (it.0, &it.1[..]).cmp(&(fact, key)))
            .is_ok()
    }

    fn sorted(mut self) -> Self {
        self.facts.sort_unstable();
        self.facts.dedup();
        self.facts.shrink_to_fit();
        self
    }

    fn add_facts(&mut self, script: &Script<'_>) {
        let kind = script.identity.kind;
        if kind == ScriptKind::Class {
            self.facts.push((
                Fact::Class,
                script.identity.name.to_ascii_lowercase().into(),
            ));
        }
        for part in &script.parts {
            let mut noted = vec![0u16; part.symbols.len()];
            let mut note = |fact: Fact, key: Symbol| {
                let earlier = noted[key.index()];
                noted[key.index()] |= 1 << fact as u16;
                if noted[key.index()] != earlier {
                    self.facts.push((fact, part.text(key).into()));
                }
            };
            for mention in &part.mentions {
                facts_of(mention, part).for_each(|fact| note(fact, mention.key));
            }
            if part
                .mentions
                .iter()
                .any(|it| it.role == Role::ComputedJoin && !joins_itself(it))
            {
                self.facts.push((Fact::JoinedToOther, Key::default()));
            }
            self.facts.extend(
                unparsed_words(part).map(|word| (Fact::Quoted, word.to_ascii_lowercase().into())),
            );
        }
    }
}

fn facts_of(mention: &Mention, part: &Part) -> impl Iterator<Item = Fact> {
    let mut more = None;
    let first = match mention.role {
        Role::Variable(_) if mention.is_temp() => None,
        Role::Variable(access) if mention.owner == Owner::This => {
            Some(Usage::of(access).own_fact())
        }
        Role::Variable(access) => Some(Usage::of(access).fact()),
        Role::Text => Some(Fact::Quoted),
        Role::Function(id) => {
            more = part.tree[id].is_public().then_some(Fact::PublicFunction);
            Some(Fact::Function)
        }
        Role::Call { .. } | Role::Catcher | Role::Raised => Some(Fact::Called),
        Role::Awaited => Some(Fact::Awaited),
        Role::Join => {
            more = (!joins_itself(mention)).then_some(Fact::JoinedToOther);
            Some(Fact::Joined)
        }
        _ => None,
    };
    first.into_iter().chain(more)
}

pub(super) fn joins_itself(join: &Mention) -> bool {
    matches!(join.owner, Owner::Bare | Owner::This)
}

/// Every word of a part that has errors, or is JavaScript.
pub(super) fn unparsed_words(part: &Part) -> impl Iterator<Item = &[u8]> {
    part.words().take_while(|_| part.tree.has_errors)
}
