//! `=` where `==` was meant, and the reverse.

use super::{Finding, Hazard};
use crate::bytecode::{Op, Operand};
use crate::structure::Body;

pub(super) fn find(body: &Body<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for range in &body.statements.ranges {
        let root = range.end - 1;
        if body.code[root].op == Op::IFFALSEJUMP {
            let stores = range
                .clone()
                .filter(|&at| is_mistaken_store(body, at, root));
            findings.extend(stores.map(|at| (body.first + at, Hazard::AssignmentAsCondition)));
        } else if let Some(at) = unused_comparison(body, root)
            // The compiler warns of `return a == b` by itself.
            && !body.code[range.clone()].iter().any(|it| it.op.is_return())
        {
            findings.push((body.first + at, Hazard::ComparisonAsStatement));
        }
    }
    findings
}

/// `if(child = Spawn(...))` and `if((n = Count()) > 0)` mean what they say.
fn is_mistaken_store(body: &Body<'_>, at: usize, jump: usize) -> bool {
    if body.code[at].op.int_twin() != Op::EQUALS {
        return false;
    }
    let value = &body.code[at - 1];
    let is_constant = matches!(
        value.operand,
        Operand::Int(..) | Operand::Float(_) | Operand::FloatOne
    );
    is_constant || (!value.op.may_find_nothing() && is_tested(body, at, jump - 1))
}

/// Whether the value of the instruction `at` serves as a truth value in a `condition`.
fn is_tested(body: &Body<'_>, at: usize, condition: usize) -> bool {
    let mut operands = body.operands(condition).into_iter();
    at == condition
        || (passes_truth(body.code[condition].op) && operands.any(|it| is_tested(body, at, it)))
}

/// The comparison that gives the value of `root`, alone or through `&&`, `||` and `!`.
fn unused_comparison(body: &Body<'_>, root: usize) -> Option<usize> {
    let op = body.code[root].op;
    if op.is_comparison() {
        return Some(root);
    }
    let operands = passes_truth(op).then(|| body.operands(root))?;
    operands
        .into_iter()
        .find_map(|operand| unused_comparison(body, operand))
}

fn passes_truth(op: Op) -> bool {
    matches!(
        op.int_twin(),
        Op::LOGICALAND | Op::LOGICALOR | Op::LOGICALNOT | Op::TOINT | Op::TOFLOAT
    )
}
