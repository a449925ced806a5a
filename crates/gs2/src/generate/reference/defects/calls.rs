//! The reference never counts a built-in's arguments, and passes some in the wrong order.

use super::Writer;
use crate::builtin::{Builtin, Omitted};
use crate::bytecode::Op;
use crate::defect::Defect;
use crate::generate::{Need, Operands, reference};
use crate::syntax::{ExprId, ExprKind, List};

/// How it passes a built-in's operands, and whether the receiver comes after the arguments.
pub(crate) fn operands(builtin: &Builtin) -> (Operands, bool) {
    let right = reference::operands(builtin);
    let reversed = Operands {
        is_reversed: true,
        ..right
    };
    match builtin.op {
        Op::INDICES | Op::SUBARRAY => (
            Operands {
                receiver: Need::Any,
                arguments: &[],
                ..reversed
            },
            true,
        ),
        Op::SIZE if !builtin.is_method => (
            Operands {
                arguments: &[Need::Number],
                ..reversed
            },
            false,
        ),
        // Its one conversion comes after all the arguments.
        Op::MAKE_VAR => (
            Operands {
                arguments: &[],
                ..reversed
            },
            false,
        ),
        Op::SIZE | Op::TYPE | Op::TRIM | Op::LENGTH | Op::LINK => (reversed, true),
        Op::CLEAR => (right, true),
        Op::POWER | Op::GET_ANGLE | Op::GET_DIR | Op::WAIT_FOR | Op::SLEEP | Op::SET_ARRAY => {
            (right, false)
        }
        _ if !builtin.is_method || builtin.op == Op::REMOVE => (reversed, false),
        _ => (right, false),
    }
}

impl Writer<'_, '_> {
    pub(super) fn open_unchecked_call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        arguments: List<ExprId>,
    ) -> Option<ExprId> {
        let called = self.facts.callee(self.tree, callee);
        let Some(builtin) = called.builtin else {
            self.list(arguments);
            return Some(match self.tree.bare(callee) {
                Some(ExprKind::Index { object, .. }) => object,
                _ => called.receiver.unwrap_or(callee),
            });
        };
        self.open_builtin(id, builtin, arguments);
        if called.receiver.is_none() {
            self.close_builtin(builtin, None, arguments);
            self.drop_result_early(id, callee);
        }
        called.receiver
    }

    pub(super) fn close_unchecked_call(&mut self, callee: ExprId, arguments: List<ExprId>) {
        let called = self.facts.callee(self.tree, callee);
        match (called.builtin, self.tree.bare(callee)) {
            (Some(builtin), _) => self.close_builtin(builtin, called.receiver, arguments),
            // It takes the array of `a[0]()` for a receiver.
            (None, Some(ExprKind::Index { object, indices })) => {
                self.note(Defect::StrayMemberAccess, self.tree[callee].span);
                self.convert(object, Need::Receiver);
                self.unchecked_element(indices, self.tree[callee].span);
                self.code.ops(&[Op::MEMBER, Op::CALL]);
            }
            _ => self.close_call(callee, arguments),
        }
    }

    /// Writes a built-in without a result as a statement, which is where it belongs.
    pub(super) fn unchecked_builtin_statement(
        &mut self,
        id: ExprId,
        builtin: &Builtin,
        callee: ExprId,
        arguments: List<ExprId>,
    ) {
        let receiver = self.facts.callee(self.tree, callee).receiver;
        self.open_builtin(id, builtin, arguments);
        if let Some(receiver) = receiver {
            self.expression(receiver);
        }
        self.close_builtin(builtin, receiver, arguments);
    }

    fn open_builtin(&mut self, id: ExprId, builtin: &Builtin, arguments: List<ExprId>) {
        let span = self.tree[id].span;
        match builtin.op {
            Op::LOG | Op::INDICES | Op::SUBARRAY => self.note(Defect::ReverseOperands, span),
            Op::SIZE if !builtin.is_method => self.note(Defect::ArrayLengthOfNumber, span),
            _ => {}
        }
        let lacks_count =
            builtin.omitted == Some(Omitted::Count) && Some(arguments.len()) < builtin.arity();
        if lacks_count || !builtin.argument_counts().contains(&arguments.len()) {
            self.note(Defect::UncheckedOperandCount, span);
        }
        if let (operands, true) = operands(builtin) {
            self.arguments(builtin, operands, arguments);
        }
    }

    fn close_builtin(
        &mut self,
        builtin: &Builtin,
        receiver: Option<ExprId>,
        arguments: List<ExprId>,
    ) {
        let (operands, is_receiver_last) = operands(builtin);
        if let Some(receiver) = receiver {
            self.convert(receiver, operands.receiver);
        }
        if !is_receiver_last {
            self.arguments(builtin, operands, arguments);
        }
        if builtin.omitted == Some(Omitted::Separators) && arguments.is_empty() {
            self.text_op(Op::STRING, Omitted::SEPARATORS);
        } else if builtin.op == Op::MAKE_VAR && self.code.last_op() != Op::TO_STRING {
            self.code.op(Op::TO_STRING);
        }
        self.code.op(builtin.op);
    }

    /// It takes every call in `f().a.g()[0];` for the whole statement, and so drops each result.
    pub(super) fn find_calls_to_drop(&mut self, mut id: ExprId) {
        let tree = self.tree;
        let is_call = |link: &ExprId| matches!(tree[*link].kind, ExprKind::Call { .. });
        while let ExprKind::Member { object, .. } | ExprKind::Index { object, .. } = tree[id].kind {
            if let ExprKind::Member { member, .. } = tree[id].kind {
                self.target
                    .popped_calls
                    .extend(Some(member).filter(is_call));
            }
            self.target
                .popped_calls
                .extend(Some(object).filter(is_call));
            if tree.is_parenthesized(object) {
                break;
            }
            id = object;
        }
    }

    /// Ends a call whose result is used, though there is none or it is dropped.
    pub(super) fn drop_result_early(&mut self, id: ExprId, callee: ExprId) {
        let is_popped = self
            .target
            .popped_calls
            .pop_if(|popped| *popped == id)
            .is_some();
        if self.builtin_without_result(callee).is_some() {
            self.note(Defect::UncheckedOperandCount, self.tree[id].span);
        } else if is_popped {
            self.note(Defect::PopCallInChain, self.tree[id].span);
            self.code.op(Op::POP);
        }
    }
}
