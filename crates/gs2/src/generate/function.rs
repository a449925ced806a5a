//! Named and anonymous functions. Each sits in the code behind a jump that passes over it.

use super::Target;
use super::code::Label;
use super::exits::Construct;
use super::generator::Generator;
use crate::bytecode::Op;
use crate::syntax::FunctionId;

/// A function whose code has been written.
#[derive(Clone, Copy)]
pub(super) struct Written {
    pub(super) id: FunctionId,
    /// The address of its first instruction. The jump over it comes just before.
    pub(super) entry: u32,
    /// Where that jump leads: just past its end.
    pub(super) past: Label,
}

impl<T: Target> Generator<'_, T> {
    pub(super) fn function(&mut self, id: FunctionId) {
        let past = self.code.label();
        self.code.jump(Op::JUMP, past);
        self.functions.push(Written {
            id,
            entry: self.code.address(),
            past,
        });
        self.within(None, Construct::Function, |generator| {
            generator.list(generator.tree[id].parameters);
            generator.code.ops(&[Op::PARAMETERS_END, Op::BEGIN_FRAME]);
            T::function_body(generator, id);
        });
        self.code.bind(past);
    }

    pub(super) fn plain_function_body(&mut self, id: FunctionId) {
        self.function_statements(id);
        if self.code.last_op() != Op::RETURN || self.tree.can_complete(self.tree[id].body) {
            self.closing_return(id);
        }
    }

    pub(super) fn function_statements(&mut self, id: FunctionId) {
        // The machine limits recursion as it limits loops.
        if self.facts.has_call(id) {
            self.code.op(Op::COUNT_PASS);
        }
        self.statement(self.tree[id].body);
    }

    pub(super) fn closing_return(&mut self, id: FunctionId) {
        self.mark(self.tree[id].heading);
        self.result(None);
        self.code.op(Op::RETURN);
    }

    /// An anonymous function is a member of `this`, under a name that the compiler gives it.
    pub(super) fn lambda(&mut self, id: FunctionId) {
        if !self.repeats.is_under_way() {
            self.function(id);
        }
        self.code.op(Op::THIS);
        self.text_op(Op::NAME, T::lambda_name(self, id).as_bytes());
        self.code.ops(&[Op::MEMBER, Op::TO_OBJECT]);
    }
}
