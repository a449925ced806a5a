//! `while`, `do`, `for` and for-each.

use super::code::Label;
use super::exits::Construct;
use super::generator::Generator;
use super::{Need, Target};
use crate::bytecode::Op;
use crate::syntax::{ExprId, List, StmtId, Symbol};
use bytewright_core::Span;

impl<T: Target> Generator<'_, T> {
    pub(super) fn while_loop(
        &mut self,
        condition: ExprId,
        body: StmtId,
        label: Option<Symbol>,
        span: Span,
    ) {
        let (next, exit) = (self.code.here(), self.code.label());
        self.within(label, Construct::Loop { next, exit }, |generator| {
            T::test(generator, condition, Need::Number, exit);
            generator.pass(body, span);
        });
        self.code.jump(Op::JUMP, next);
        self.code.bind(exit);
    }

    pub(super) fn do_loop(&mut self, body: StmtId, condition: ExprId, label: Option<Symbol>) {
        let (top, next, exit) = (self.code.here(), self.code.label(), self.code.label());
        self.within(label, Construct::Loop { next, exit }, |generator| {
            generator.pass(body, generator.tree[condition].span);
            generator.code.bind(next);
            generator.operand(condition, Need::Number);
        });
        self.repeat(Op::JUMP_IF_TRUE, top, exit);
    }

    pub(super) fn for_loop(
        &mut self,
        condition: Option<ExprId>,
        step: List<ExprId>,
        body: StmtId,
        label: Option<Symbol>,
        span: Span,
    ) {
        let (top, next, exit) = (self.code.here(), self.code.label(), self.code.label());
        if let Some(condition) = condition {
            self.operand(condition, Need::Number);
            self.code.jump(Op::JUMP_IF_FALSE, exit);
        }
        self.within(label, Construct::Loop { next, exit }, |generator| {
            generator.pass(body, span);
            generator.code.bind(next);
            generator.effects(step);
        });
        self.repeat(Op::JUMP, top, exit);
    }

    /// Afterwards the variable, the collection and the counter are still on the stack.
    pub(super) fn for_each(
        &mut self,
        variable: ExprId,
        collection: ExprId,
        body: StmtId,
        label: Option<Symbol>,
        span: Span,
    ) {
        self.expression(variable);
        self.expression(collection);
        self.code.op(Op::TO_OBJECT);
        self.code.integer(Op::NUMBER, 0);
        let (top, next, exit) = (self.code.here(), self.code.label(), self.code.label());
        self.code.jump(Op::FOR_EACH, exit);
        self.within(label, Construct::ForEach { next, exit }, |generator| {
            generator.pass(body, span)
        });
        self.code.bind(next);
        self.code.op(Op::INCREMENT);
        self.repeat(Op::JUMP, top, exit);
    }

    /// Writes a loop's body. What follows it comes from the source at `rest`.
    fn pass(&mut self, body: StmtId, rest: Span) {
        self.code.op(Op::COUNT_PASS);
        self.statement(body);
        self.mark(rest);
    }

    fn repeat(&mut self, jump: Op, top: Label, exit: Label) {
        self.code.narrow_jump(jump, top);
        self.code.bind(exit);
    }
}
