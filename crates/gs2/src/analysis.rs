//! Works out what a parsed script means: which names are constants or built in, what it calls and
//! joins. The facts stand in side tables, which the generator and the lints read.

mod bit_patterns;
mod calls;
mod constants;
mod evaluate;
mod events;
pub(crate) mod lint;
mod literal;
pub(crate) mod mentions;
mod scopes;
mod words;

pub(crate) use calls::Callee;
pub(crate) use constants::Constant;
pub(crate) use evaluate::arithmetic;
pub(crate) use literal::Literal;
pub(crate) use scopes::{Scope, Scopes};
pub(crate) use words::Keyword;

use crate::budget::Budget;
use crate::syntax::{ExprId, FunctionId, Symbol, Symbols, Tree};
use bytewright_core::Diagnostics;
use constants::Constants;
use rustc_hash::FxHashMap;
use words::Words;

/// What is known about one script.
pub(crate) struct Facts {
    words: Words,
    constants: Constants,
    bit_patterns: FxHashMap<ExprId, i32>,
    /// For each function, whether its statements hold a call.
    has_calls: Vec<bool>,
    /// Where top-level code tests a GS1 event, with the event's bit.
    pub(crate) events: Vec<(ExprId, u8)>,
    /// The classes that it passes to `join` as literals.
    pub(crate) joined_classes: Vec<Symbol>,
}

pub(crate) fn analyse(
    tree: &Tree,
    symbols: &mut Symbols,
    budget: &mut Budget,
    diagnostics: &mut Diagnostics,
) -> Facts {
    let words = Words::of(symbols);
    let constants = Constants::of(tree, symbols, &words, budget, diagnostics);
    let mut events = events::tested(tree, symbols);
    events.retain(|&(id, _)| constants.used_by(id).is_none());
    Facts {
        events,
        bit_patterns: bit_patterns::find(tree, symbols, &constants),
        has_calls: calls::by_function(tree),
        joined_classes: calls::joined_classes(tree, symbols),
        words,
        constants,
    }
}

impl Facts {
    /// What a name stands for unless it follows a dot, if it is `this`, `true` or their like.
    pub(crate) fn keyword(&self, name: Symbol) -> Option<Keyword> {
        self.words.keyword(name)
    }

    /// The constant that a name or an `Enum.MEMBER` refers to. A name after a dot has its entry
    /// too, though only parentheses make it count.
    pub(crate) fn constant(&self, id: ExprId) -> Option<&Constant> {
        self.constants.used_by(id)
    }

    /// Whether `id`, which is this name, refers to a variable or a function.
    pub(crate) fn is_variable(&self, id: ExprId, name: Symbol) -> bool {
        self.keyword(name).is_none() && self.constant(id).is_none()
    }

    /// The low 32 bits of a large number or constant that a bit operator takes.
    pub(crate) fn bit_pattern(&self, id: ExprId) -> Option<i32> {
        self.bit_patterns.get(&id).copied()
    }

    pub(crate) fn callee(&self, tree: &Tree, callee: ExprId) -> Callee {
        Callee::of(tree, &self.words, callee)
    }

    pub(crate) fn event_mask(&self) -> u32 {
        self.events.iter().fold(0, |mask, (_, bit)| mask | 1 << bit)
    }

    pub(crate) fn has_call(&self, function: FunctionId) -> bool {
        self.has_calls[function.index()]
    }
}
