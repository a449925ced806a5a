//! The reference's `break`, `continue` and `return` are a bare jump or return.

use super::Writer;
use crate::bytecode::Op;
use crate::defect::Defect;
use crate::generate::exits::{Construct, Exit};
use crate::generate::logic::Exits;
use crate::syntax::ExprId;
use bytewright_core::Span;

impl Writer<'_, '_> {
    /// Jumps to the nearest loop or `switch`, even one outside the function.
    pub(super) fn leave_untidily(&mut self, kind: Exit, span: Span) {
        let mut leaves_scope = false;
        for level in (0..self.enclosing.len()).rev() {
            let construct = self.enclosing[level].construct;
            leaves_scope |= construct.is_scope();
            let destination = match construct {
                Construct::Switch { case, .. } if kind == Exit::Continue => {
                    self.note(Defect::ContinueRepeatsCase, span);
                    Some(case)
                }
                Construct::Function => {
                    self.note(Defect::JumpWithoutLoop, span);
                    None
                }
                _ => construct.destination(kind),
            };
            if let Some(destination) = destination {
                if leaves_scope {
                    self.note(Defect::LeaveScopeOpen, span);
                }
                return self.code.jump(Op::JUMP, destination);
            }
        }
        self.note(Defect::JumpWithoutLoop, span);
    }

    pub(super) fn return_untidily(&mut self, value: Option<ExprId>, span: Span) {
        if self.constructs().any(|outer| outer.construct.is_scope()) {
            self.note(Defect::LeaveScopeOpen, span);
        }
        let end = self.code.label();
        self.leading_to(Exits::both(end), |writer| writer.result(value));
        self.code.bind(end);
        self.code.op(Op::RETURN);
    }
}
