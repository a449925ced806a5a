//! Plain and compound assignment.
//!
//! A store leaves no value, and no instruction copies more than the top of the stack. So a variable
//! is copied before the store, while an element is worked out again whenever it must be read.

use super::Target;
use super::generator::Generator;
use crate::bytecode::Op;
use crate::syntax::{BinaryOp, ExprId, ExprKind};
use bytewright_core::codes::TOO_DEEP;
use bytewright_core::{Diagnostic, Span};

/// In `a[a[i] += 1] += 1`, each level triples the code.
const MOST_REPEATS: u8 = 4;

/// The elements whose code is being written a second time.
#[derive(Default)]
pub(super) struct Repeats {
    depth: u8,
    gave_up: bool,
}

impl Repeats {
    pub(super) fn is_under_way(&self) -> bool {
        self.depth > 0
    }
}

impl<T: Target> Generator<'_, T> {
    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        span: Span,
    ) {
        let store = self.place(target, span);
        self.store(store, op, target, value, span);
    }

    pub(super) fn assignment_as_value(&mut self, id: ExprId) {
        let span = self.tree[id].span;
        let ExprKind::Assign {
            op,
            target,
            value,
            in_test,
        } = self.tree[id].kind
        else {
            return;
        };
        if in_test {
            // The official compiler reads `=` in the test of an `if` or `while` as `==`.
            self.in_target(span, |generator| generator.expression(target));
            return self.binary(BinaryOp::Equal, target, value);
        }
        let store = self.place(target, span);
        if store == Op::ASSIGN {
            self.code.op(Op::COPY);
        }
        self.store(store, op, target, value, span);
        if store != Op::ASSIGN {
            self.read_again(target, span);
        }
    }

    /// Writes a reference, or an array and its indices. Gives the instruction that stores there.
    fn place(&mut self, target: ExprId, span: Span) -> Op {
        let ExprKind::Index { object, indices } = self.tree[target].kind else {
            self.in_target(span, |generator| generator.expression(target));
            return Op::ASSIGN;
        };
        self.in_target(span, |generator| {
            generator.expression(object);
            generator.indices(object, indices, generator.tree[target].span);
        });
        if indices.len() == 1 {
            Op::ASSIGN_ELEMENT
        } else {
            Op::ASSIGN_CELL
        }
    }

    fn store(
        &mut self,
        store: Op,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        span: Span,
    ) {
        match op {
            None => self.expression(value),
            Some(op) => {
                if store == Op::ASSIGN {
                    self.code.op(Op::COPY);
                } else {
                    self.read_again(target, span);
                }
                self.binary(op, target, value);
            }
        }
        self.code.op(store);
    }

    fn read_again(&mut self, element: ExprId, span: Span) {
        if self.repeats.depth == MOST_REPEATS && !std::mem::replace(&mut self.repeats.gave_up, true)
        {
            let message = format!(
                "more than {MOST_REPEATS} updates of elements are nested here, and each repeats the code of those inside it"
            );
            let error = Diagnostic::at(TOO_DEEP, span, message);
            self.diagnostics
                .push(error.with_help("keep the array and the index in variables first"));
        }
        if !self.repeats.gave_up && self.has_room() {
            self.repeats.depth += 1;
            self.in_target(span, |generator| generator.expression(element));
            self.repeats.depth -= 1;
        }
    }
}
