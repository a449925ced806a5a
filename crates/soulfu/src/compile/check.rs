//! The errors that a statement can have once its names are known.

use super::statement::Subject;
use crate::bytecode::{Op, Type, Variable};
use crate::codes;
use crate::syntax::{Function, Kind, Node, Token};
use bytewright_core::{Diagnostic, Span, escape};

/// The locals that the text of a function has assigned so far, whatever the path.
#[derive(Clone, Copy, Default)]
pub(super) struct Assigned(u64);

impl Assigned {
    pub(super) fn of_parameters(function: &Function<'_>) -> Self {
        let mut assigned = Self::default();
        for &(_, parameter) in &function.variables[..function.parameter_count] {
            assigned.add(parameter);
        }
        assigned
    }

    #[inline]
    pub(super) fn add(&mut self, variable: Variable) {
        self.0 |= Self::bit(variable);
    }

    #[inline]
    pub(super) fn has(&self, variable: Variable) -> bool {
        self.0 & Self::bit(variable) != 0
    }

    /// Notes a statement's assignments, and gives an error for each local that it reads too early.
    pub(super) fn follow(&mut self, subject: Subject<'_>) -> Vec<Diagnostic> {
        let (nodes, mut errors) = (subject.nodes, Vec::new());
        for (at, node) in nodes.iter().enumerate() {
            let Kind::Variable(variable) = node.token.kind else {
                continue;
            };
            if self.has(variable) {
                continue;
            }
            if at == 0 || nodes[at - 1].token.kind != Kind::Operator(Op::EQUALS) {
                errors.push(unassigned(node.token.span, subject));
            } else if matches!(variable, Variable::Property { .. }) {
                // The game does not check the object of a store.
                continue;
            }
            self.add(variable);
        }
        errors
    }

    /// Takes all the locals in a faulty statement as assigned, so that no errors follow from it.
    pub(super) fn excuse(&mut self, nodes: &[Node<'_>]) {
        for node in nodes {
            if let Kind::Variable(variable) = node.token.kind {
                self.add(variable);
            }
        }
    }

    #[inline]
    fn bit(variable: Variable) -> u64 {
        1 << variable.local_index()
    }
}

#[cold]
fn unassigned(span: Span, subject: Subject<'_>) -> Diagnostic {
    let written = subject.excerpt(span);
    let name = written.split('.').next().unwrap_or_default();
    let message = format!("`{name}` is used before it is given a value");
    let help = format!("assign `{name}` on an earlier line; variables do not start at 0");
    Diagnostic::at(codes::UNASSIGNED, span, message).with_help(help)
}

/// The error if a store lacks its target, or if the statement's `balance` is not one value.
pub(super) fn shape(subject: Subject<'_>, balance: isize) -> Option<Diagnostic> {
    let kind = |at: usize| subject.nodes.get(at).map(|node| node.token.kind);
    let lacks_target = |&at: &usize| {
        kind(at).is_some_and(Kind::is_store) && !matches!(kind(at + 1), Some(Kind::Variable(_)))
    };
    let bad_store = (0..subject.nodes.len()).find(lacks_target);
    if kind(0) == Some(Kind::Operator(Op::EQUALS)) && bad_store != Some(0) {
        let span = subject.nodes[0].token.span;
        return Some(value_error(span, "this `=` has no value to its right"));
    }
    if bad_store.is_none() && balance == 1 {
        return None;
    }
    let habit = crowded_line(subject).or_else(|| compound_assignment(subject));
    habit.or_else(|| {
        Some(match bad_store {
            Some(at) => bad_target(subject.nodes[at], subject),
            None => miscount(subject, balance),
        })
    })
}

#[cold]
pub(super) fn bad_condition(span: Span) -> Diagnostic {
    let message = "a part of this condition is outside its parentheses";
    Diagnostic::at(codes::BAD_CONDITION, span, message)
        .with_help("put one pair of parentheses around the whole condition")
}

fn bad_target(store: Node<'_>, subject: Subject<'_>) -> Diagnostic {
    let written = subject.excerpt(store.token.span);
    let message = format!("`{written}` needs a variable or a property to its left");
    let help = match token_before(store, subject) {
        Some(left) if !subject.context.source.spells(left.span, left.text) => format!(
            "`{}` is a macro for `{}`",
            subject.excerpt(left.span),
            escape::excerpt(left.text)
        ),
        _ if written == "=" => "to compare two values, write `==`".into(),
        _ => format!("write it after the variable, as in `a{written}`"),
    };
    Diagnostic::at(codes::BAD_TARGET, store.token.span, message).with_help(help)
}

/// The error for `+=` and its like.
fn compound_assignment(subject: Subject<'_>) -> Option<Diagnostic> {
    let mut nodes = subject.written.iter();
    let &store = nodes.find(|node| node.token.kind == Kind::Operator(Op::EQUALS))?;
    let before = token_before(store, subject).filter(|it| matches!(it.kind, Kind::Operator(_)))?;
    let operator = subject.excerpt(before.span);
    let message = format!("the language has no `{operator}=`");
    let error = Diagnostic::at(codes::BAD_TARGET, before.span.to(store.token.span), message);
    Some(error.with_help(format!("write `a = a {operator} b`")))
}

/// The error for a body on the line of its `if` or `else`, which also covers `else if`.
fn crowded_line(subject: Subject<'_>) -> Option<Diagnostic> {
    let returns = subject
        .written
        .iter()
        .any(|it| it.token.kind == Kind::Return);
    let message = match subject.first {
        Kind::Else => "nothing may follow `else` on its line",
        Kind::If | Kind::While if returns || stores_before_condition(subject.written) => {
            "only the condition may stand on this line"
        }
        _ => return None,
    };
    let help = "put the rest on the next line, indented by two more spaces";
    Some(value_error(subject.span, message).with_help(help))
}

/// Whether a store is emitted before the line's condition, as it is in `if(a) b = 1`.
fn stores_before_condition(nodes: &[Node<'_>]) -> bool {
    let keyword = nodes.iter().position(|node| node.position == 0);
    let condition = keyword.map_or(0, |at| at - usize::from(nodes[at].reach));
    nodes[..condition].iter().any(|it| it.token.kind.is_store())
}

/// The error for a statement that comes to more values than one, or to fewer.
fn miscount(subject: Subject<'_>, balance: isize) -> Diagnostic {
    if let Some(&lost) = subject.lost().first().filter(|_| balance < 1) {
        let (span, written) = (lost.token.span, subject.excerpt(lost.token.span));
        if token_before(lost, subject).is_some_and(|before| before.kind.is_operand()) {
            let message = format!("a comma or an operator is missing before `{written}`");
            return value_error(span, message);
        }
        let message =
            format!("the game's compiler loses `{written}` here, so the statement lacks a value");
        return value_error(span, message)
            .with_help("remove any parentheses that hold only this, or split the statement");
    }
    if let Some(span) = starved_operator(subject) {
        return value_error(
            span,
            format!("`{}` lacks an operand", subject.excerpt(span)),
        );
    }
    match subject.miscounted_call() {
        Some((at, message)) => wrong_arguments(at, message, subject),
        None if balance > 1 => {
            value_error(subject.span, "this statement has values that nothing uses")
                .with_help("an operator may be missing; each statement needs a line of its own")
        }
        None => value_error(subject.span, "this statement lacks a value"),
    }
}

fn wrong_arguments(at: usize, message: String, subject: Subject<'_>) -> Diagnostic {
    let call = subject.nodes[at];
    let error = value_error(call.token.span, message);
    if call.token.kind == Kind::Return && call.reach == 0 {
        let end = Span::gap(call.token.span.end);
        return error.with_fix("every function returns a value", end, " 0");
    }
    let letters = subject.parameters(at).iter();
    let types: Vec<_> = letters.map(|&it| Type::of_letter(it).name()).collect();
    match types.len() {
        0 => error,
        _ => error.with_help(format!("it takes ({})", types.join(", "))),
    }
}

/// The first operator that is directly followed by something that cannot start an operand.
fn starved_operator(subject: Subject<'_>) -> Option<Span> {
    let text = subject.context.source.text;
    let is_starved = |token: &Token<'_>| {
        let rest = text[token.span.end as usize..subject.span.end as usize].trim_ascii_start();
        matches!(token.kind, Kind::Operator(_))
            && !token.kind.is_store()
            && &text[token.span.range()] == token.text
            && rest
                .first()
                .is_none_or(|next| b"),+*/%<>=&|".contains(next))
    };
    let mut tokens = subject.written.iter().map(|node| node.token);
    tokens.find(is_starved).map(|token| token.span)
}

/// The token just before a node in the text, unless that is a parenthesis or a comma.
fn token_before<'a>(node: Node<'_>, subject: Subject<'a>) -> Option<Token<'a>> {
    let mut nodes = subject.written.iter();
    let before = nodes.find(|other| other.position + 1 == node.position)?;
    Some(before.token)
}

fn value_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::at(codes::VALUE_COUNT, span, message)
}
