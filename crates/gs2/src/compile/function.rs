//! Named and anonymous functions. Each sits in the code behind a jump that passes over it.

use super::emitter::Label;
use super::generator::Generator;
use super::jump::{Construct, Enclosing};
use super::statement::Position;
use super::types::Type;
use crate::bytecode::Op;
use crate::codes;
use crate::quirk::Quirk;
use crate::syntax::{Calls, Function, FunctionId, FunctionName, Symbol};
use bytewright_core::escape::excerpt;
use bytewright_core::{Diagnostic, Span, limits};

/// The number in the name of the first anonymous function.
const FIRST_ANONYMOUS: u32 = 100;
const PUBLIC: &[u8] = b"public.";

/// Where a run of named functions is jumped over to.
#[derive(Clone, Copy)]
pub(super) struct Skips {
    pub(super) past: Label,
    /// The reference's jump over a second definition leads to the start of the script. That is kept
    /// while nothing can reach the jump and no top-level code follows.
    pub(super) past_duplicate: Label,
}

impl Generator<'_> {
    pub(super) fn named_function(&mut self, id: FunctionId, skips: Skips, is_reachable: bool) {
        let function = &self.tree[id];
        self.mark(function.heading);
        let is_new = self.enter_in_table(function);
        let past = match (is_new, is_reachable) {
            (true, _) => skips.past,
            (false, true)
                if self
                    .quirks
                    .apply(Quirk::DuplicateSkipsToStart, function.heading) =>
            {
                Label::START
            }
            (false, true) => skips.past,
            (false, false) => skips.past_duplicate,
        };
        self.code.jump(Op::JUMP, past);
        self.function_body(function);
    }

    pub(super) fn lambda(&mut self, id: FunctionId) -> Type {
        let function = &self.tree[id];
        if self.is_too_large() {
            return Type::Any;
        }
        if !self.repeats.is_under_way() {
            let past = self.code.label();
            let is_new = self.enter_in_table(function);
            if !is_new && !self.quirks.has(Quirk::DuplicateSkipsToStart) {
                let error = Diagnostic::at(
                    codes::NAME_TAKEN,
                    function.heading,
                    "a declared function has the name that this anonymous one needs",
                );
                self.report(error.with_help(
                    "names of the form `function_100_1` are the compiler's; rename that function",
                ));
            }
            self.code.jump(Op::JUMP, past);
            self.function_body(function);
            self.code.bind(past);
        }
        let name = self.table_name(function);
        self.code.op(Op::THIS);
        self.text_op(Op::NAME, &name[PUBLIC.len()..]);
        self.code.ops([Op::MEMBER, Op::TO_OBJECT]);
        Type::Any
    }

    fn function_body(&mut self, function: &Function) {
        let outer_constants = self.define_constants(&self.tree[function.declarations]);
        self.enclosing.push(Enclosing {
            label: None,
            construct: Construct::Function,
        });
        self.list(function.parameters);
        self.code.ops([Op::PARAMETERS_END, Op::BEGIN_FRAME]);
        let least_counted = if self.quirks.has(Quirk::CommandIsName) {
            Calls::Call
        } else {
            Calls::Command
        };
        if function.calls >= least_counted {
            self.code.op(Op::COUNT_PASS);
        }
        self.statement(function.body, Position::Listed);
        let is_closed = self.code.last_op() == Op::RETURN
            && (!self.tree.can_complete(function.body)
                || self
                    .quirks
                    .apply(Quirk::OmitClosingReturn, function.heading));
        if !is_closed {
            self.mark(function.heading);
            self.code.integer(Op::NUMBER, 0);
            self.code.op(Op::RETURN);
        }
        self.enclosing.pop();
        self.forget_constants(outer_constants);
    }

    /// Enters the function that follows the next instruction, unless its name is taken.
    fn enter_in_table(&mut self, function: &Function) -> bool {
        let name: Symbol = match function.name {
            FunctionName::Declared {
                public: false,
                object: None,
                name,
            } => name,
            _ => self.intern(&self.table_name(function)),
        };
        let is_new = !std::mem::replace(&mut self.names[name.index()].is_function, true);
        if is_new {
            self.table_bytes += size_of::<u32>() + self.symbols.text(name).len() + 1;
            self.functions
                .push((name, self.code.address() + 1, function.heading));
        } else {
            self.warn_of_duplicate(name, function.heading);
        }
        is_new
    }

    #[cold]
    fn warn_of_duplicate(&mut self, name: Symbol, heading: Span) {
        let message = format!(
            "`{}` is defined twice, and this definition can never be called",
            excerpt(self.symbols.text(name))
        );
        let mut warning = Diagnostic::at(codes::DUPLICATE_FUNCTION, heading, message)
            .with_help("rename one, or merge their bodies");
        // The search is made only for warnings that will be shown.
        if self.diagnostics.wants(codes::DUPLICATE_FUNCTION)
            && self.diagnostics.warnings() < limits::DIAGNOSTICS
            && let Some(&(_, _, first)) = self
                .functions
                .iter()
                .find(|&&(earlier, ..)| earlier == name)
        {
            warning = warning.with_related(first, "the one that is called");
        }
        self.report(warning);
    }

    fn table_name(&self, function: &Function) -> Vec<u8> {
        match function.name {
            FunctionName::Anonymous(number) => {
                format!("public.function_{}_1", FIRST_ANONYMOUS + number).into_bytes()
            }
            FunctionName::Declared {
                public,
                object,
                name,
            } => {
                let (prefix, name) = (if public { PUBLIC } else { b"" }, self.symbols.text(name));
                match object.map(|object| self.symbols.text(object)) {
                    None => [prefix, name].concat(),
                    Some(b"universe") => [prefix, name, b",", prefix, b"universe.", name].concat(),
                    Some(object) => [prefix, object, b".", name].concat(),
                }
            }
        }
    }
}
