//! `while`, `do`, `for` and for-each.

use super::emitter::Label;
use super::generator::Generator;
use super::jump::{Construct, Enclosing};
use super::logic::{Exits, Use};
use super::statement::Position;
use crate::bytecode::Op;
use crate::quirk::Quirk;
use crate::syntax::{ExprId, List, StmtId, Symbol};
use bytewright_core::Span;

impl Generator<'_> {
    pub(super) fn while_loop(
        &mut self,
        condition: ExprId,
        body: StmtId,
        label: Option<Symbol>,
        span: Span,
    ) {
        let (top, exit) = self.enter_loop(label, false);
        let exits = Exits {
            on_true: self.code.label(),
            on_false: exit,
        };
        self.code.bind(top);
        let found = self.test(condition, Use::WhileTest(exits));
        self.convert_to_number(found, condition);
        self.branch(exits);
        self.pass(body, span);
        self.code.jump(Op::JUMP, top);
        self.leave_loop(exit);
    }

    pub(super) fn do_loop(&mut self, body: StmtId, condition: ExprId, label: Option<Symbol>) {
        let top = self.code.address();
        let (next, exit) = self.enter_loop(label, false);
        self.pass(body, self.tree[condition].span);
        self.code.bind(next);
        self.number(condition);
        self.code.jump_back(Op::JUMP_IF_TRUE, top);
        self.leave_loop(exit);
    }

    pub(super) fn for_loop(
        &mut self,
        condition: Option<ExprId>,
        step: List<ExprId>,
        body: StmtId,
        label: Option<Symbol>,
        span: Span,
    ) {
        let top = self.code.address();
        condition.inspect(|&condition| self.number(condition));
        let (next, exit) = self.enter_loop(label, false);
        if condition.is_some() {
            self.code.jump(Op::JUMP_IF_FALSE, exit);
        }
        self.pass(body, span);
        self.code.bind(next);
        self.effects(step, Position::LoopStep);
        self.code.jump_back(Op::JUMP, top);
        self.leave_loop(exit);
    }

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
        let top = self.code.address();
        let (next, exit) = self.enter_loop(label, true);
        self.code.jump(Op::FOR_EACH, exit);
        self.pass(body, span);
        self.code.bind(next);
        self.code.op(Op::INCREMENT);
        self.code.jump_back(Op::JUMP, top);
        self.leave_loop(exit);
        self.code.op(Op::POP);
        let heading = Span {
            start: span.start,
            end: self.tree[collection].span.end,
        };
        if !self.leftover(Quirk::LeaveForEachState, heading) {
            self.code.ops([Op::POP, Op::POP]);
        }
    }

    /// Gives the labels that `continue` and `break` lead to from here on.
    fn enter_loop(&mut self, label: Option<Symbol>, is_for_each: bool) -> (Label, Label) {
        let (next, exit) = (self.code.label(), self.code.label());
        self.enclosing.push(Enclosing {
            label,
            construct: Construct::Loop {
                exit,
                next,
                is_for_each,
            },
        });
        (next, exit)
    }

    fn leave_loop(&mut self, exit: Label) {
        self.enclosing.pop();
        self.code.bind(exit);
    }

    /// Writes a loop's body. What follows it comes from the source at `rest`.
    fn pass(&mut self, body: StmtId, rest: Span) {
        self.code.op(Op::COUNT_PASS);
        self.statement(body, Position::Lone);
        self.mark(rest);
    }
}
