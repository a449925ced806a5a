//! `new` and `with`.

use super::exits::Construct;
use super::generator::Generator;
use super::{Need, Target};
use crate::bytecode::Op;
use crate::codes;
use crate::syntax::{ExprId, List, StmtId, Symbol};
use bytewright_core::{Diagnostic, Span};

impl<T: Target> Generator<'_, T> {
    pub(super) fn new_array(&mut self, sizes: List<ExprId>) {
        for (dimension, &size) in self.tree[sizes].iter().enumerate() {
            self.operand(size, Need::Number);
            self.code.op(if dimension == 0 {
                Op::NEW_ARRAY
            } else {
                Op::NEW_DIMENSION
            });
        }
    }

    pub(super) fn new_object(&mut self, class: ExprId, arguments: List<ExprId>, span: Span) {
        // The class enters the string table before the object's name does.
        if let Some(name) = self.class_name(class) {
            self.strings.enter(name);
        }
        self.object_name(arguments, span);
        self.construct(class);
    }

    /// Makes an object of `class` under the name just written.
    pub(super) fn construct(&mut self, class: ExprId) {
        match self.class_name(class) {
            Some(name) => self.symbol_op(Op::STRING, name),
            None => self.operand(class, Need::Text),
        }
        self.code.op(Op::NEW_OBJECT);
    }

    pub(super) fn object_name(&mut self, arguments: List<ExprId>, span: Span) {
        if let [name] = self.tree[arguments] {
            self.expression(name);
            return self.code.op(Op::OBJECT_NAME);
        }
        if !arguments.is_empty() {
            let message = format!(
                "`new` takes at most one argument, the object's name, but has {}",
                arguments.len()
            );
            let error = Diagnostic::at(codes::ARGUMENT_COUNT, span, message);
            self.report(error.with_help("set the object's properties after making it"));
        }
        self.text_op(Op::NAME, b"unknown_object");
    }

    /// Makes an object under the name just written, runs `body` in its scope, and adds it to the
    /// control around it.
    pub(super) fn new_block(&mut self, class: ExprId, body: StmtId, span: Span) {
        // The constructor, the store, the scope and `addcontrol` each take the name.
        self.code.ops(&[Op::COPY; 3]);
        match self.class_name(class) {
            Some(name) => self.symbol_op(Op::STRING, name),
            None => self.expression(class),
        }
        self.code.ops(&[Op::TO_STRING, Op::NEW_OBJECT, Op::ASSIGN]);
        self.scope(Construct::NewBlock, body, span);
        self.code.ops(&[Op::MARKER, Op::SWAP]);
        self.text_op(Op::NAME, b"addcontrol");
        self.code.ops(&[Op::CALL, Op::POP]);
    }

    /// Runs `body` in the scope of the value just written.
    pub(super) fn scope(&mut self, construct: Construct, body: StmtId, span: Span) {
        let end = self.code.label();
        self.code.op(Op::TO_OBJECT);
        self.code.jump(Op::WITH, end);
        self.within(None, construct, |generator| generator.statement(body));
        self.mark(span);
        self.code.op(Op::WITH_END);
        self.code.bind(end);
    }

    /// In parentheses, even a name is an expression that gives the class.
    pub(super) fn class_name(&self, class: ExprId) -> Option<Symbol> {
        self.tree.bare(class)?.name()
    }
}
