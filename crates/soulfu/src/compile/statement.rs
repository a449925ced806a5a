//! Checks a parsed statement, and writes its code.

use super::emitter::StringUse;
use super::generator::Generator;
use super::types::{Typed, Typing};
use super::{Context, check, lint, names};
use crate::bytecode::{Call, Op, Operand};
use crate::syntax::{Kind, Node, Script, Statement, string_value};
use bytewright_core::{Diagnostic, Span};

/// A statement with all that is known about it.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) span: Span,
    pub(super) first: Kind,
    /// The nodes that give code, in the order of that code.
    pub(super) nodes: &'a [Node<'a>],
    /// Those nodes, and then the ones that grouping lost.
    pub(super) written: &'a [Node<'a>],
    /// What each node that gives code compiles to.
    pub(super) typed: &'a [Typed],
    pub(super) context: &'a Context<'a>,
}

impl<'a> Subject<'a> {
    fn new(
        statement: &Statement,
        script: &'a Script<'a>,
        typing: &'a Typing,
        context: &'a Context<'a>,
    ) -> Self {
        Self {
            span: statement.span,
            first: statement.first,
            nodes: script.emitted(statement),
            written: script.written(statement),
            typed: &typing.nodes,
            context,
        }
    }

    pub(super) fn lost(&self) -> &'a [Node<'a>] {
        &self.written[self.nodes.len()..]
    }

    /// The source at `span`, for a message.
    pub(super) fn excerpt(&self, span: Span) -> String {
        self.context.source.excerpt(span)
    }
}

impl Generator<'_, '_> {
    /// Compiles a statement, and says whether it is free of errors.
    pub(super) fn statement(&mut self, statement: &Statement) -> bool {
        let is_sound = !statement.is_broken && self.check(statement) && self.emit(statement);
        let script = &self.parser.script;
        if !is_sound {
            self.body.assigned.excuse(script.written(statement));
        } else if self.diagnostics.wants_warnings()
            && let subject = Subject::new(statement, script, &self.typing, self.context)
            && let Some(warning) = lint::find(subject)
        {
            self.diagnostics.push(warning);
        }
        is_sound
    }

    fn check(&mut self, statement: &Statement) -> bool {
        let (script, body, context) = (&self.parser.script, &mut self.body, self.context);
        let function = script.functions.last();
        let nodes = script.emitted(statement);
        let balance = self.typing.infer(nodes, body.returns, context);
        let subject = Subject::new(statement, script, &self.typing, context);
        if (balance.is_none() || statement.lost > 0)
            && names::report_unknown(subject, function, &mut body.reported, self.diagnostics)
        {
            return false;
        }
        let errors: Vec<Diagnostic> = match check::shape(subject, balance.unwrap_or_default()) {
            Some(error) => vec![error],
            None => body.assigned.follow(subject),
        };
        if errors.is_empty() {
            return true;
        }
        if !names::blame_declaration(subject, function, &mut body.reported, self.diagnostics) {
            for error in errors {
                self.diagnostics.push(error);
            }
        }
        false
    }

    /// Writes the code, and says whether it ends as a condition must, if it is one.
    fn emit(&mut self, statement: &Statement) -> bool {
        let (script, emitter) = (&self.parser.script, &mut self.emitter);
        let (start, first_string) = (emitter.code.len(), emitter.strings.len());
        let (nodes, written) = (script.emitted(statement), script.written(statement));
        for (node, typed) in nodes.iter().zip(&self.typing.nodes) {
            let token = node.token;
            emitter.trace(token.span);
            match token.kind {
                Kind::String => emitter.push_string(string_value(token.text), token.span),
                Kind::If | Kind::While => emitter.emit(typed.op, Operand::Jump(0)),
                Kind::Name => emitter.emit(typed.op, Operand::Call(Call::unlinked(token.text))),
                Kind::Else => {}
                // A store's target is written like a push of it.
                kind => emitter.emit(typed.op, kind.operand()),
            }
            if let Some(conversion) = typed.conversion() {
                emitter.emit(conversion, Operand::None);
            }
        }

        // Strings take their entries in the order of the text, which need not be that of the code.
        let strings = || written.iter().filter(|it| it.token.kind == Kind::String);
        if statement.lost > 0 || !strings().is_sorted_by_key(|node| node.position) {
            let emitted = emitter.strings.drain(first_string..);
            let pushes = emitted.map(|it| it.push).chain(std::iter::repeat(None));
            let mut uses: Vec<_> = strings().zip(pushes).collect();
            uses.sort_by_key(|(node, _)| node.position);
            emitter
                .strings
                .extend(uses.into_iter().map(|(node, push)| StringUse {
                    text: string_value(node.token.text),
                    span: node.token.span,
                    push,
                }));
        }

        // The game looks only at the bytes, so another 0x43 in that place will do.
        let ends_in_jump =
            matches!(emitter.code[start..], [.., op, _, _] if op == Op::IFFALSEJUMP.byte());
        let is_sound = ends_in_jump || !matches!(statement.first, Kind::If | Kind::While);
        if !is_sound {
            self.diagnostics.push(check::bad_condition(statement.span));
        }
        is_sound
    }
}
