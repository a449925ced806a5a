//! `const` and `enum`: what each declares, and which one each name refers to.
//!
//! A declaration holds in the whole file, even one inside a function. Where several have one name,
//! a use takes the nearest around it.

use super::Literal;
use super::evaluate::Evaluator;
use super::scopes::{Scope, Scopes};
use super::words::Words;
use crate::budget::Budget;
use crate::codes;
use crate::syntax::{ExprId, ExprKind, StmtKind, Symbol, Symbols, Tree};
use bytewright_core::escape::excerpt;
use bytewright_core::{Diagnostic, Diagnostics, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::hash_map::Entry;
use std::num::NonZeroU32;

pub(crate) struct Constant {
    pub(crate) value: Literal,
    /// Where the value is written.
    pub(crate) span: Span,
    /// The whole `const`, or the member's name.
    pub(crate) declaration: Span,
}

/// A constant whose value is still to be worked out.
pub(super) struct Declaration {
    pub(super) span: Span,
    pub(super) source: Source,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    Const(ExprId),
    EnumValue(ExprId),
    /// A member without a value, in the enum that starts with the declaration `first`.
    EnumCount {
        first: usize,
    },
}

/// For each expression, the declaration that it refers to. It is empty if there are none.
#[derive(Default)]
pub(super) struct Uses(Vec<Option<NonZeroU32>>);

impl Uses {
    pub(super) fn get(&self, id: ExprId) -> Option<usize> {
        self.0
            .get(id.index())?
            .map(|number| number.get() as usize - 1)
    }
}

#[derive(Default)]
pub(super) struct Constants {
    all: Vec<Constant>,
    uses: Uses,
}

impl Constants {
    pub(super) fn of(
        tree: &Tree,
        symbols: &mut Symbols,
        words: &Words,
        budget: &mut Budget,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        if tree.declarations.is_empty() {
            return Self::default();
        }
        let scopes = Scopes::of(tree);
        let names = Names::declared_in(tree, symbols, &scopes, *budget, diagnostics);
        let uses = names.resolve(tree, symbols, &scopes);
        let evaluator = Evaluator::new(tree, symbols, words, &names.declarations, &uses, budget);
        Self {
            all: evaluator.constants(diagnostics),
            uses,
        }
    }

    pub(super) fn used_by(&self, id: ExprId) -> Option<&Constant> {
        self.all.get(self.uses.get(id)?)
    }

    pub(super) fn has_large_value(&self) -> bool {
        self.all
            .iter()
            .any(|constant| matches!(constant.value, Literal::Large { .. }))
    }
}

/// The declarations of a script, by name.
#[derive(Default)]
struct Names {
    declarations: Vec<Declaration>,
    in_scope: FxHashMap<(Scope, Symbol), usize>,
    /// The first declaration of each name, wherever it stands.
    anywhere: FxHashMap<Symbol, usize>,
    /// The name `Enum::MEMBER` for each enum and member.
    members: FxHashMap<(Symbol, Symbol), Symbol>,
}

impl Names {
    fn declared_in(
        tree: &Tree,
        symbols: &mut Symbols,
        scopes: &Scopes,
        budget: Budget,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut names = Self::default();
        for stmt in tree.declarations.iter().map(|&id| &tree[id]) {
            let scope = scopes.at(stmt.span.start);
            match stmt.kind {
                StmtKind::Const { name, value } => {
                    let declaration = Declaration {
                        span: stmt.span,
                        source: Source::Const(value),
                    };
                    names.declare(scope, name.symbol, declaration, symbols, diagnostics);
                }
                StmtKind::Enum { name, members } => {
                    let counted = Source::EnumCount {
                        first: names.declarations.len(),
                    };
                    for member in &tree[members] {
                        // Each member repeats the enum's name.
                        if !budget.allows(symbols.cost()) {
                            return names;
                        }
                        let own = member.name.symbol;
                        let full =
                            name.map_or(own, |name| names.qualify(name.symbol, own, symbols));
                        let source = member.value.map_or(counted, Source::EnumValue);
                        names.declare(
                            scope,
                            full,
                            Declaration {
                                span: member.name.span,
                                source,
                            },
                            symbols,
                            diagnostics,
                        );
                    }
                }
                _ => {}
            }
        }
        names
    }

    fn qualify(&mut self, enumeration: Symbol, member: Symbol, symbols: &mut Symbols) -> Symbol {
        let full =
            symbols.intern(&[symbols.text(enumeration), b"::", symbols.text(member)].concat());
        self.members.insert((enumeration, member), full);
        full
    }

    fn declare(
        &mut self,
        scope: Scope,
        name: Symbol,
        declaration: Declaration,
        symbols: &Symbols,
        diagnostics: &mut Diagnostics,
    ) {
        match self.in_scope.entry((scope, name)) {
            Entry::Vacant(free) => _ = free.insert(self.declarations.len()),
            Entry::Occupied(taken) => {
                let message = format!(
                    "the constant `{}` is defined twice",
                    excerpt(symbols.text(name))
                );
                let error = Diagnostic::at(codes::BAD_CONSTANT, declaration.span, message);
                diagnostics.push(
                    error.with_related(self.declarations[*taken.get()].span, "also defined here"),
                );
            }
        }
        self.anywhere.entry(name).or_insert(self.declarations.len());
        self.declarations.push(declaration);
    }

    fn resolve(&self, tree: &Tree, symbols: &Symbols, scopes: &Scopes) -> Uses {
        let variables = std::cell::LazyCell::new(|| variables(tree, symbols, scopes));
        let resolve = |name: Symbol, span: Span| {
            let first = *self.anywhere.get(&name)?;
            let scope = scopes.at(span.start);
            let nearest = scopes
                .outwards(scope)
                .find_map(|outer| self.in_scope.get(&(outer, name)));
            // Another function's constant does not displace a variable.
            nearest
                .copied()
                .or_else(|| (!variables.contains(&(scope, name))).then_some(first))
        };
        let uses = tree.exprs().iter().map(|expr| {
            let name = match expr.kind {
                ExprKind::Name(name) => name,
                ExprKind::Member { object, member } if !self.members.is_empty() => *self
                    .members
                    .get(&(tree[object].kind.name()?, tree[member].kind.name()?))?,
                _ => return None,
            };
            NonZeroU32::new(resolve(name, expr.span)? as u32 + 1)
        });
        Uses(uses.collect())
    }
}

/// The names that each scope treats as variables: its locals, and what it stores to.
fn variables(tree: &Tree, symbols: &Symbols, scopes: &Scopes) -> FxHashSet<(Scope, Symbol)> {
    let assigned = tree.exprs().iter().filter_map(|expr| expr.kind.target());
    let looped = tree.stmts().iter().filter_map(|stmt| match stmt.kind {
        StmtKind::ForEach { variable, .. } => Some(variable),
        _ => None,
    });
    let stored = assigned.chain(looped).map(|target| &tree[target]);
    let mut variables = scopes.locals(tree, symbols, |_| true);
    variables.extend(
        stored.filter_map(|target| Some((scopes.at(target.span.start), target.kind.name()?))),
    );
    variables
}
