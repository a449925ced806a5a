//! Warns where a statement is accepted, but its code does not do what it says.

use super::statement::Subject;
use crate::bytecode::Type;
use crate::codes;
use crate::syntax::Kind;
use crate::verify::TypeStack;
use bytewright_core::Diagnostic;

/// The first trap in a statement. Any others tend to follow from it.
pub(super) fn find(subject: Subject<'_>) -> Option<Diagnostic> {
    lost_token(subject)
        .or_else(|| starved_operator(subject))
        .or_else(|| shifted_arguments(subject))
        .or_else(|| (0..subject.nodes.len()).find_map(|at| misused_node(at, subject)))
        .or_else(|| inner_store(subject))
}

fn lost_token(subject: Subject<'_>) -> Option<Diagnostic> {
    let lost = subject.lost();
    let span = lost.first()?.token.span;
    let message = format!(
        "`{}` gives no code: the statement runs as if it were not there",
        subject.excerpt(span)
    );
    let help = if lost.iter().any(|node| node.token.kind.is_store()) {
        "a `-` after `++` or `--` is read as a sign; put the step in parentheses"
    } else {
        "an operator or a pair of parentheses may be missing"
    };
    Some(Diagnostic::at(codes::LOST_OPERAND, span, message).with_help(help))
}

/// A `-` or `!` with nothing after it, as in `FindSelf(-)`. The game's count of values misses it.
fn starved_operator(subject: Subject<'_>) -> Option<Diagnostic> {
    let mut nodes = subject.nodes.iter().zip(subject.typed);
    let (node, _) = nodes.find(|(node, typed)| {
        let span = node.token.span;
        let after = &subject.context.source.text[span.end as usize..subject.span.end as usize];
        matches!(node.token.kind, Kind::Operator(_))
            && typed.arity == 1
            && !node.token.kind.is_store()
            && subject.context.source.spells(span, node.token.text)
            && matches!(
                after.trim_ascii_start(),
                [] | [b')' | b',', ..] | [b'(', b')', ..]
            )
    })?;
    let operator = subject.excerpt(node.token.span);
    let message = format!("this `{operator}` has no operand, so it acts on another value");
    Some(Diagnostic::at(codes::EARLY_OPERATOR, node.token.span, message).with_help("remove it"))
}

fn shifted_arguments(subject: Subject<'_>) -> Option<Diagnostic> {
    let (at, miscount) = subject.miscounted_call()?;
    let message = format!("{miscount}, so values meant for one call go to another");
    let warning = Diagnostic::at(
        codes::SHIFTED_ARGUMENTS,
        subject.nodes[at].token.span,
        message,
    );
    Some(warning.with_help("check where the parentheses close"))
}

fn misused_node(at: usize, subject: Subject<'_>) -> Option<Diagnostic> {
    let (token, typed) = (subject.nodes[at].token, &subject.typed[at]);
    let is_last = at + 1 == subject.nodes.len();
    let has_no_result =
        token.kind == Kind::Else || (typed.op.is_builtin() && typed.op.result().is_none());
    let (code, effect, help) = match token.kind {
        Kind::Return if !is_last => (
            codes::EARLY_RETURN,
            "returns only the value next to it; the rest of the line never runs",
            "put one pair of parentheses around the whole value",
        ),
        Kind::If | Kind::While if !is_last => (
            codes::EARLY_OPERATOR,
            "tests only the value next to it, and its jump is broken",
            "start the line with it, and put one pair of parentheses around the whole condition",
        ),
        _ if has_no_result && typed.used_as.is_some() => (
            codes::NO_RESULT,
            "has no result, so whatever was left on the stack is used instead",
            "call it in a statement of its own",
        ),
        Kind::Operator(op) if op.float_twin().is_none() && typed.result == Some(Type::Float) => (
            codes::FLOAT_BITS,
            "works only on ints, so it ignores these floats and takes stale values instead",
            "convert the float with `ToInt(...)`",
        ),
        _ => return None,
    };
    let message = format!("`{}` {effect}", subject.excerpt(token.span));
    Some(Diagnostic::at(code, token.span, message).with_help(help))
}

/// A store or step inside an expression is fine as long as the code's real types work out.
fn inner_store(subject: Subject<'_>) -> Option<Diagnostic> {
    let inner = &subject.nodes[..subject.nodes.len().saturating_sub(2)];
    let store = inner.iter().find(|node| node.token.kind.is_store())?.token;
    if is_well_typed(subject) {
        return None;
    }
    let message = format!(
        "this `{}` inside an expression mixes up ints and floats, \
         so the code takes a value from the wrong stack",
        subject.excerpt(store.span)
    );
    let warning = Diagnostic::at(codes::INNER_STORE, store.span, message);
    Some(warning.with_help("give it a statement of its own"))
}

fn is_well_typed(subject: Subject<'_>) -> bool {
    let mut stack = TypeStack::default();
    let mut is_target = false;
    (0..subject.nodes.len()).all(|at| {
        let (is_store, typed) = (subject.nodes[at].token.kind.is_store(), subject.typed[at]);
        if !std::mem::replace(&mut is_target, is_store) {
            if stack.take(subject.parameters(at)).is_err() {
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
