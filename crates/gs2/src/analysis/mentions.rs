//! Every place where a script names something, and what it does with the name there.
//!
//! The checks of names, the index of a server and the editor all read this one list.

mod calls;
mod owners;
mod walk;

pub(crate) use calls::finds_script;

use super::Facts;
use super::scopes::Scope;
use crate::syntax::{ExprId, FunctionId, List, Symbol, Symbols, Tree};
use bytewright_core::Span;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mention {
    /// As it is spelt.
    pub(crate) name: Symbol,
    /// In lower case, which is how the engine looks names up. A handler's has its `on`.
    pub(crate) key: Symbol,
    /// The name itself if it `is_written`, or else the GS1 or the alias that implies it.
    pub(crate) span: Span,
    pub(crate) is_written: bool,
    pub(crate) scope: Scope,
    pub(crate) owner: Owner,
    /// Whether it is a bare name for a parameter or a `temp` of its function.
    pub(crate) is_local: bool,
    pub(crate) role: Role,
}

/// What stands before a name's dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    /// Nothing.
    Bare,
    /// Nothing, but the object of a `with` or `new` block is searched first.
    Block,
    /// The script's own object.
    This,
    /// `temp`, or the function for its parameter.
    Temp,
    Player,
    /// A bare variable, by its key: `client`, or perhaps another script.
    Variable(Symbol),
    /// An enum, by its name, whose letter case counts.
    Enum(Symbol),
    /// The script with this key, as in `findweapon("Shop")`.
    Script(Symbol),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Variable(Access),
    /// The name in a function's heading.
    Function(FunctionId),
    Call {
        arguments: List<ExprId>,
        is_gs1: bool,
    },
    /// The name of a constant, or of an enum's member, where it is declared.
    Constant,
    /// A use of the constant that is declared here.
    ConstantUse(Span),
    /// The name of an enum, where it is declared.
    Enum,
    EnumUse,
    /// The class of a `new`.
    Type,
    /// The class that `join` is given.
    Join,
    /// A `join` of a class that only shows at run time. The name is that of the call.
    ComputedJoin,
    /// The function that `catchevent` names.
    Catcher,
    /// The event that `catchevent` or `waitfor` waits for, or the function that `hasfunction` asks about.
    Awaited,
    /// The event that `trigger` or `scheduleevent` raises in the owner.
    Raised,
    /// The script that is looked for.
    Script,
    /// The weapon that is sent a message from the other side. With [`Owner::This`] it is the sender's own.
    Receiver {
        on_server: bool,
    },
    /// Any other string that could be a name.
    Text,
    /// A member of the owner whose name only shows at run time. The name is how it starts, and may be empty.
    Computed {
        is_call: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// Read, to see whether it has a value.
    Test,
    /// Read only to be copied to a `temp`.
    Copy,
    Set,
    /// The name that `new` gives its object.
    Creation,
    /// Changed in place, which makes it if it does not exist: `a++`, `a[0] = 1`, `a.add(1)`.
    Update,
    Parameter,
    /// Set to `this`, so that other scripts can call this one by that name.
    Alias,
}

/// The mentions in a lowered tree, statement by statement.
pub(crate) fn find(text: &[u8], tree: &Tree, symbols: &mut Symbols, facts: &Facts) -> Vec<Mention> {
    let (mut found, functions) = walk::Walk::new(text, tree, symbols, facts).run();
    let temps = found.iter().filter(|it| it.owner == Owner::Temp);
    let temps: FxHashSet<_> = temps.map(|it| (it.scope, it.key)).collect();
    for mention in &mut found {
        let is_temp = |key| temps.contains(&(mention.scope, key));
        match (mention.owner, mention.role) {
            (Owner::Variable(key), Role::Variable(_) | Role::Call { .. } | Role::Raised)
                if is_temp(key) =>
            {
                mention.owner = Owner::Other
            }
            // In `temp.total = total();` the function wins.
            (_, Role::Call { .. }) if functions.contains(&mention.key) => {}
            (Owner::Bare | Owner::Block, Role::Variable(_) | Role::Call { .. }) => {
                mention.is_local = is_temp(mention.key)
            }
            _ => {}
        }
    }
    found
}

impl Mention {
    /// Whether it is a `temp` or a parameter, with or without its `temp.`.
    pub(crate) fn is_temp(&self) -> bool {
        self.owner == Owner::Temp || self.is_local
    }

    pub(crate) fn access(&self) -> Option<Access> {
        match self.role {
            Role::Variable(access) => Some(access),
            _ => None,
        }
    }
}

impl Owner {
    pub(crate) fn is_bare(self) -> bool {
        matches!(self, Self::Bare | Self::Block)
    }
}

impl Access {
    pub(crate) fn reads(self) -> bool {
        matches!(self, Self::Read | Self::Test | Self::Copy)
    }

    pub(crate) fn sets(self) -> bool {
        matches!(
            self,
            Self::Set | Self::Creation | Self::Parameter | Self::Alias
        )
    }
}
