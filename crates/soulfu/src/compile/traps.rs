//! Warns where a statement is accepted, but its code does not do what it says.

use super::Context;
use super::check::describe_miscount;
use super::types::{Typed, miscounted_call, parameters};
use crate::bytecode::Type;
use crate::codes;
use crate::syntax::{Kind, Node, Statement};
use crate::verify::TypeStack;
use bytewright_core::Diagnostic;

/// The first trap in a statement. Any others tend to follow from it.
pub(super) fn find(
    statement: &Statement,
    typed: &[Typed],
    context: Context<'_>,
) -> Option<Diagnostic> {
    let search = Search {
        nodes: context.script.emitted(statement),
        typed,
        context,
    };
    search
        .lost_token(statement)
        .or_else(|| search.shifted_arguments())
        .or_else(|| (0..search.nodes.len()).find_map(|at| search.misused_node(at)))
        .or_else(|| search.inner_store())
}

struct Search<'a> {
    nodes: &'a [Node<'a>],
    typed: &'a [Typed],
    context: Context<'a>,
}

impl Search<'_> {
    fn lost_token(&self, statement: &Statement) -> Option<Diagnostic> {
        let lost = &self.context.script.written(statement)[self.nodes.len()..];
        let span = lost.first()?.token.span;
        let message = format!(
            "`{}` gives no code: the statement runs as if it were not there",
            self.context.written(span)
        );
        let help = if lost.iter().any(|node| node.token.kind.is_store()) {
            "a `-` after `++` or `--` is read as a sign; put the step in parentheses"
        } else {
            "an operator or a pair of parentheses may be missing"
        };
        Some(Diagnostic::at(codes::LOST_OPERAND, span, message).with_help(help))
    }

    fn shifted_arguments(&self) -> Option<Diagnostic> {
        let (at, given) = miscounted_call(self.nodes, self.typed)?;
        let span = self.nodes[at].token.span;
        let miscount = describe_miscount(
            &self.context.written(span),
            self.typed[at].arity.into(),
            given,
        );
        let message = format!("{miscount}, so values meant for one call go to another");
        Some(
            Diagnostic::at(codes::SHIFTED_ARGUMENTS, span, message)
                .with_help("check where the parentheses close"),
        )
    }

    #[inline]
    fn misused_node(&self, at: usize) -> Option<Diagnostic> {
        let (token, typed) = (self.nodes[at].token, &self.typed[at]);
        let warning = |code, effect: &str| {
            Diagnostic::at(
                code,
                token.span,
                format!("`{}` {effect}", self.context.written(token.span)),
            )
        };
        let is_last = at + 1 == self.nodes.len();
        Some(match token.kind {
            Kind::Return if !is_last => warning(codes::EARLY_RETURN, "returns only the value next to it; the rest of the line never runs")
                .with_help("put one pair of parentheses around the whole value"),
            Kind::If | Kind::While if !is_last => warning(codes::EARLY_OPERATOR, "tests only the value next to it, and its jump is broken")
                .with_help("start the line with it, and put one pair of parentheses around the whole condition"),
            _ if typed.used_as.is_some() && (token.kind == Kind::Else || (typed.op.is_builtin() && typed.op.result().is_none())) => {
                warning(codes::NO_RESULT, "has no result, so whatever was left on the stack is used instead")
                    .with_help("call it in a statement of its own")
            }
            Kind::Operator(op) if op.float_twin().is_none() && typed.result == Some(Type::Float) => {
                warning(codes::FLOAT_BITS, "works only on ints, so it ignores these floats and takes stale values instead")
                    .with_help("convert the float with `ToInt(...)`")
            }
            _ => return None,
        })
    }

    /// A store or step inside an expression is fine as long as the code's real types work out.
    fn inner_store(&self) -> Option<Diagnostic> {
        let inner = &self.nodes[..self.nodes.len().saturating_sub(2)];
        let token = inner
            .iter()
            .map(|node| node.token)
            .find(|token| token.kind.is_store())?;
        if self.is_well_typed() {
            return None;
        }
        let message = format!(
            "this `{}` inside an expression mixes up ints and floats, so the code takes a value from the wrong stack",
            self.context.written(token.span)
        );
        Some(
            Diagnostic::at(codes::INNER_STORE, token.span, message)
                .with_help("give it a statement of its own"),
        )
    }

    fn is_well_typed(&self) -> bool {
        let mut stack = TypeStack::default();
        let mut is_target = false;
        self.nodes.iter().zip(self.typed).all(|(node, typed)| {
            let is_store = node.token.kind.is_store();

            if !std::mem::replace(&mut is_target, is_store) {
                if stack.take(parameters(node, typed, self.context)).is_err() {
                    return false;
                }
                stack.push(typed.result.into());
            }
            typed.conversion().is_none_or(|conversion| {
                // After a store, a conversion lands between the opcode and its target.
                let fits = !is_store && stack.take(conversion.row().pops.as_bytes()).is_ok();
                stack.push(conversion.result().into());
                fits
            })
        })
    }
}
