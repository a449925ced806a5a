//! `with` and `new`.

use super::generator::Generator;
use super::jump::{Construct, Enclosing};
use super::statement::Position;
use super::types::Type;
use crate::bytecode::Op;
use crate::codes;
use crate::quirk::Quirk;
use crate::syntax::{ExprId, ExprKind, List, StmtId, Symbol};
use bytewright_core::{Diagnostic, Span};

impl Generator<'_> {
    /// Runs `body` in the scope of the value just written.
    pub(super) fn scope(&mut self, construct: Construct, body: StmtId, span: Span) {
        let end = self.code.label();
        self.code.op(Op::TO_OBJECT);
        self.code.jump(Op::WITH, end);
        self.enclosing.push(Enclosing {
            label: None,
            construct,
        });
        self.statement(body, Position::Lone);
        self.enclosing.pop();
        self.mark(span);
        self.code.op(Op::WITH_END);
        self.code.bind(end);
    }

    pub(super) fn new_block(
        &mut self,
        class: ExprId,
        arguments: List<ExprId>,
        body: StmtId,
        span: Span,
    ) {
        let heading = Span {
            start: span.start,
            end: self.tree[class].span.end,
        };
        if arguments.len() == 1 || self.quirks.apply(Quirk::UncheckedNewArguments, heading) {
            for &argument in &self.tree[arguments] {
                self.expression(argument);
            }
            self.code.op(Op::OBJECT_NAME);
        } else {
            self.unnamed_object(arguments.is_empty(), arguments, heading);
        }
        // One copy each for the constructor, the store, the scope and `addcontrol`.
        self.code.ops([Op::COPY; 3]);
        match self.class_name(class) {
            Some(name) => self.symbol_op(Op::STRING, name),
            None => _ = self.expression(class),
        }
        self.code.ops([Op::TO_STRING, Op::NEW_OBJECT, Op::ASSIGN]);
        self.scope(Construct::NewBlock, body, span);
        self.code.ops([Op::MARKER, Op::SWAP]);
        self.text_op(Op::NAME, b"addcontrol");
        self.code.ops([Op::CALL, Op::POP]);
    }

    pub(super) fn new_object(
        &mut self,
        class: ExprId,
        arguments: List<ExprId>,
        span: Span,
    ) -> Type {
        let class_name = self.class_name(class);
        if let Some(name) = class_name {
            // The class enters the string table before the object's name does.
            self.string_index(name);
        }
        match self.tree[arguments] {
            [name] => {
                self.expression(name);
                self.code.op(Op::OBJECT_NAME);
            }
            _ => self.unnamed_object(
                arguments.is_empty() || self.quirks.has(Quirk::UncheckedNewArguments),
                arguments,
                span,
            ),
        }
        match class_name {
            Some(name) => self.symbol_op(Op::STRING, name),
            None => self.string(class),
        }
        self.code.op(Op::NEW_OBJECT);
        Type::Object
    }

    fn class_name(&self, class: ExprId) -> Option<Symbol> {
        match self.tree.bare(class) {
            Some(ExprKind::Name(name)) => Some(name),
            _ => None,
        }
    }

    /// Writes the name of an object whose `new` does not have exactly one argument.
    fn unnamed_object(&mut self, is_allowed: bool, arguments: List<ExprId>, span: Span) {
        if !is_allowed {
            let message = format!(
                "`new` takes at most one argument, the object's name, but has {}",
                arguments.len()
            );
            self.report(
                Diagnostic::at(codes::ARGUMENT_COUNT, span, message)
                    .with_help("set the object's properties after making it"),
            );
        } else if !arguments.is_empty() {
            self.quirks.note(Quirk::UncheckedNewArguments, span);
        }
        self.text_op(Op::NAME, b"unknown_object");
    }
}
