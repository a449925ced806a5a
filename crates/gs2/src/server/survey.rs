//! What one file tells the others.

use super::{Interface, Key};
use crate::analysis::mentions::{Access, Mention, Owner, Role};
use crate::host::ScriptKind;
use crate::script::{self, Part, Script};
use crate::syntax::{FunctionName, Symbol};

/// Something that a script does with a name. Whose member the name is plays no part, as scripts
/// reach into each other's objects in ways that only show at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fact {
    Read,
    Set,
    Updated,
    /// It stands in a string, or in code that could not be parsed, so it may be anything.
    Quoted,
    Function,
    PublicFunction,
    ClassFunction,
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
                facts_of(mention, part, kind).for_each(|fact| note(fact, mention.key));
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

fn facts_of(mention: &Mention, part: &Part, kind: ScriptKind) -> impl Iterator<Item = Fact> {
    let mut more = [None; 2];
    let first = match mention.role {
        Role::Variable(_) if mention.owner == Owner::Temp || mention.is_local => None,
        Role::Variable(Access::Update) => Some(Fact::Updated),
        Role::Variable(access) if access.reads() => Some(Fact::Read),
        Role::Variable(_) => Some(Fact::Set),
        Role::Text => Some(Fact::Quoted),
        Role::Function(id) => {
            let is_public = matches!(
                part.tree[id].name,
                FunctionName::Declared { public: true, .. }
            );
            let may_be_class = matches!(kind, ScriptKind::Class | ScriptKind::Plain);
            more = [
                is_public.then_some(Fact::PublicFunction),
                may_be_class.then_some(Fact::ClassFunction),
            ];
            Some(Fact::Function)
        }
        Role::Call { .. } | Role::Catcher | Role::Raised => Some(Fact::Called),
        Role::Awaited => Some(Fact::Awaited),
        Role::Join => {
            more[0] = (!joins_itself(mention)).then_some(Fact::JoinedToOther);
            Some(Fact::Joined)
        }
        _ => None,
    };
    first.into_iter().chain(more.into_iter().flatten())
}

pub(super) fn joins_itself(join: &Mention) -> bool {
    matches!(join.owner, Owner::Bare | Owner::This)
}

/// Every word of a part that has errors, or is JavaScript.
pub(super) fn unparsed_words(part: &Part) -> impl Iterator<Item = &[u8]> {
    part.words().take_while(|_| part.tree.has_errors)
}
