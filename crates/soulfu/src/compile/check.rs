//! The errors that a statement can have once its names are known.

use super::Context;
use super::types::{Typed, miscounted_call, parameters};
use crate::bytecode::{LOCALS, Op, Variable};
use crate::codes;
use crate::syntax::{Function, Kind, Node, Statement};
use bytewright_core::{Diagnostic, Diagnostics, Span};

/// The locals that the text of a function has assigned so far, whatever the path.
#[derive(Clone, Copy, Default)]
pub(super) struct Assigned(u64);

impl Assigned {
    pub(super) fn of_parameters(function: &Function<'_>) -> Self {
        Self(
            function.variables[..function.parameter_count]
                .iter()
                .fold(0, |set, &(_, parameter)| set | Self::bit(parameter)),
        )
    }

    #[inline]
    pub(super) fn add(&mut self, variable: Variable) {
        self.0 |= Self::bit(variable);
    }

    #[inline]
    pub(super) fn add_all(&mut self, other: Self) {
        self.0 |= other.0;
    }

    #[inline]
    pub(super) fn has(&self, variable: Variable) -> bool {
        self.0 & Self::bit(variable) != 0
    }

    /// Notes a statement's assignments, and reports the locals that it reads too early.
    #[inline]
    pub(super) fn follow(
        &mut self,
        nodes: &[Node<'_>],
        context: Context<'_>,
        diagnostics: &mut Diagnostics,
    ) {
        for (at, node) in nodes.iter().enumerate() {
            let Kind::Variable(variable) = node.token.kind else {
                continue;
            };
            if self.has(variable) {
                continue;
            }
            if at == 0 || nodes[at - 1].token.kind != Kind::Operator(Op::EQUALS) {
                diagnostics.push(unassigned(node.token.span, context));
            } else if matches!(variable, Variable::Property { .. }) {
                // The game does not check the object of a store.
                continue;
            }
            self.add(variable);
        }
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
        match variable {
            Variable::Int(number) | Variable::Property { base: number, .. } => 1 << number,
            Variable::Float(number) => 1 << (LOCALS + number),
        }
    }
}

#[cold]
fn unassigned(span: Span, context: Context<'_>) -> Diagnostic {
    let written = context.written(span);
    let name = written.split('.').next().unwrap_or_default();
    Diagnostic::at(
        codes::UNASSIGNED,
        span,
        format!("`{name}` is used before it is given a value"),
    )
    .with_help(format!(
        "assign `{name}` on an earlier line; variables do not start at 0"
    ))
}

/// Checks that each store has a target, and that the statement comes to one value.
pub(super) fn shape(
    statement: &Statement,
    typed: &[Typed],
    balance: isize,
    context: Context<'_>,
) -> Result<(), Box<Diagnostic>> {
    let nodes = context.script.emitted(statement);
    for (at, node) in nodes.iter().enumerate() {
        if node.token.kind.is_store() {
            let has_target = matches!(
                nodes.get(at + 1).map(|next| next.token.kind),
                Some(Kind::Variable(_))
            );
            if !has_target || (at == 0 && node.token.kind == Kind::Operator(Op::EQUALS)) {
                return Err(bad_store(statement, at, has_target, context).into());
            }
        }
    }
    if balance == 1 {
        Ok(())
    } else {
        Err(miscount(statement, typed, balance, context).into())
    }
}

#[cold]
fn bad_store(
    statement: &Statement,
    at: usize,
    has_target: bool,
    context: Context<'_>,
) -> Diagnostic {
    let nodes = context.script.written(statement);
    let (store, written) = (nodes[at], context.written(nodes[at].token.span));
    if has_target {
        return Diagnostic::at(
            codes::ARGUMENT_COUNT,
            store.token.span,
            "this `=` has no value to its right",
        );
    }
    if let Some(error) =
        crowded_line(statement, context).or_else(|| compound_assignment(statement, context))
    {
        return error;
    }
    let error = Diagnostic::at(
        codes::BAD_TARGET,
        store.token.span,
        format!("`{written}` needs a variable or a property to its left"),
    );
    if written == "=" {
        error.with_help("to compare two values, write `==`")
    } else {
        error.with_help(format!("write it after the variable, as in `a{written}`"))
    }
}

/// The error for `+=` and its like.
fn compound_assignment(statement: &Statement, context: Context<'_>) -> Option<Diagnostic> {
    let nodes = context.script.written(statement);
    let store = nodes
        .iter()
        .find(|node| node.token.kind == Kind::Operator(Op::EQUALS))?;
    let before = nodes
        .iter()
        .find(|node| node.position + 1 == store.position)?
        .token;
    matches!(before.kind, Kind::Operator(_)).then(|| {
        let operator = context.written(before.span);
        Diagnostic::at(
            codes::BAD_TARGET,
            before.span.to(store.token.span),
            format!("the language has no `{operator}=`"),
        )
        .with_help(format!("write `a = a {operator} b`"))
    })
}

/// The error for a body on the line of its `if` or `else`, which also covers `else if`.
fn crowded_line(statement: &Statement, context: Context<'_>) -> Option<Diagnostic> {
    let nodes = context.script.written(statement);
    let message = match statement.first {
        Kind::Else => "nothing may follow `else` on its line",
        Kind::If | Kind::While
            if nodes.iter().any(|node| node.token.kind == Kind::Return) || ends_in_store(nodes) =>
        {
            "only the condition may stand on this line"
        }
        _ => return None,
    };
    Some(
        Diagnostic::at(codes::ARGUMENT_COUNT, statement.span, message)
            .with_help("put the rest on the next line, indented by two more spaces"),
    )
}

/// Whether the keyword of a line was emitted after a store, as if it were part of its target.
fn ends_in_store(nodes: &[Node<'_>]) -> bool {
    let keyword = nodes
        .iter()
        .position(|node| node.position == 0)
        .unwrap_or_default();
    let arguments_start = keyword - usize::from(nodes[keyword].reach);
    nodes[..arguments_start]
        .iter()
        .any(|node| node.token.kind.is_store())
}

#[cold]
fn miscount(
    statement: &Statement,
    typed: &[Typed],
    balance: isize,
    context: Context<'_>,
) -> Diagnostic {
    if let Some(error) =
        crowded_line(statement, context).or_else(|| compound_assignment(statement, context))
    {
        return error;
    }
    let nodes = context.script.emitted(statement);
    if let Some(lost) = context
        .script
        .written(statement)
        .get(nodes.len())
        .filter(|_| balance < 1)
    {
        let message = format!(
            "the game's compiler loses `{}` here, so the statement lacks a value",
            context.written(lost.token.span)
        );
        return Diagnostic::at(codes::ARGUMENT_COUNT, lost.token.span, message)
            .with_help("remove any parentheses that hold only this, or split the statement");
    }
    let call = miscounted_call(nodes, typed);
    if let Some((at, given)) = call.filter(|_| starved_operator(statement, context).is_none()) {
        let (span, wanted) = (
            nodes[at].token.span,
            parameters(&nodes[at], &typed[at], context),
        );
        let error = Diagnostic::at(
            codes::ARGUMENT_COUNT,
            span,
            describe_miscount(&context.written(span), wanted.len(), given),
        );
        return match nodes[at].token.kind {
            Kind::Return if given == 0 => {
                error.with_fix("every function returns a value", Span::gap(span.end), " 0")
            }
            _ if wanted.is_empty() => error,
            _ => {
                let types: Vec<_> = wanted
                    .iter()
                    .map(|&letter| crate::bytecode::Type::of_letter(letter).name())
                    .collect();
                error.with_help(format!("it takes ({})", types.join(", ")))
            }
        };
    }
    match starved_operator(statement, context) {
        Some(span) => Diagnostic::at(
            codes::ARGUMENT_COUNT,
            span,
            format!("`{}` lacks an operand", context.written(span)),
        ),
        None if balance > 1 => Diagnostic::at(
            codes::ARGUMENT_COUNT,
            statement.span,
            "this statement has values that nothing uses",
        )
        .with_help("an operator may be missing; each statement needs a line of its own"),
        None => Diagnostic::at(
            codes::ARGUMENT_COUNT,
            statement.span,
            "this statement lacks a value",
        ),
    }
}

/// The first operator that is directly followed by something that cannot start an operand.
fn starved_operator(statement: &Statement, context: Context<'_>) -> Option<Span> {
    let operators = context
        .script
        .written(statement)
        .iter()
        .map(|node| node.token);
    let mut operators =
        operators.filter(|token| matches!(token.kind, Kind::Operator(_)) && !token.kind.is_store());
    operators.find_map(|token| {
        let rest = context.source.text[token.span.end as usize..statement.span.end as usize]
            .trim_ascii_start();
        let is_written_out = &context.source.text[token.span.range()] == token.text;
        (is_written_out
            && rest
                .first()
                .is_none_or(|next| b"),+*/%<>=&|".contains(next)))
        .then_some(token.span)
    })
}

pub(super) fn describe_miscount(name: &str, wanted: usize, given: isize) -> String {
    let plural = if wanted == 1 { "" } else { "s" };
    format!(
        "`{name}` takes {wanted} argument{plural} but is given {}",
        given.max(0)
    )
}

#[cold]
pub(super) fn bad_condition(statement: &Statement) -> Diagnostic {
    Diagnostic::at(
        codes::BAD_CONDITION,
        statement.span,
        "a part of this condition is outside its parentheses",
    )
    .with_help("put one pair of parentheses around the whole condition")
}
