//! Checks each instruction: its operand, and the types that it takes.

use super::stack::{TypeStack, Value};
use crate::bytecode::{
    Body, Call, Function, Instruction, Module, Op, Operand, Outline, StringEntry, Type, Variable,
};
use crate::surroundings::{Lookup, Scope};
use crate::{Surroundings, codes};
use bytewright_core::{Code, Diagnostic, Diagnostics, escape};
use std::collections::BTreeSet;

/// Checks all the code, and gives the stems of the called files that are not at hand.
pub(super) fn check<'a>(
    module: &'a Module<'a>,
    outline: &'a Outline,
    scope: &'a Scope<'a>,
    surroundings: &'a Surroundings,
    diagnostics: &mut Diagnostics,
) -> BTreeSet<&'a [u8]> {
    let mut is_target = vec![false; module.instructions.len()];
    for instruction in &module.instructions {
        if let Operand::Jump(target) = instruction.operand
            && let Some(index) = module.instruction_at(target)
        {
            is_target[index] = true;
        }
    }
    let mut checker = Checker {
        module,
        outline,
        scope,
        surroundings,
        diagnostics,
        absent_files: BTreeSet::new(),
        stack: TypeStack::default(),
        function: None,
        index: 0,
    };
    for body in &outline.bodies {
        checker.body(body, &is_target);
    }
    checker.absent_files
}

struct Checker<'a, 'd> {
    module: &'a Module<'a>,
    outline: &'a Outline,
    scope: &'a Scope<'a>,
    surroundings: &'a Surroundings,
    diagnostics: &'d mut Diagnostics,
    absent_files: BTreeSet<&'a [u8]>,
    stack: TypeStack,
    /// The function and the instruction being checked.
    function: Option<&'a Function<'a>>,
    index: usize,
}

impl<'a> Checker<'a, '_> {
    fn body(&mut self, body: &Body, is_target: &[bool]) {
        self.function = body.function.map(|number| &self.module.functions[number]);
        self.stack.clear();
        for index in body.instructions.clone() {
            self.index = index;
            if is_target[index] {
                self.stack.clear();
            }
            self.instruction(&self.module.instructions[index], body);
        }
        if let Some(last) = self.module.instructions[body.instructions.clone()].last()
            && !last.op.is_return()
            && last.op != Op::JUMP
        {
            let message = match self.function {
                Some(_) => "the function runs past its end without returning",
                None => "this code belongs to no function, and runs into the first",
            };
            self.report(codes::WRONG_RETURN, message.into());
        }
    }

    fn instruction(&mut self, instruction: &'a Instruction<'a>, body: &Body) {
        let op = instruction.op;
        match instruction.operand {
            Operand::Call(call) => return self.call(call, instruction),
            _ if op == Op::PUSH => return self.push(instruction),
            Operand::Jump(target) => self.jump(target, body),
            Operand::Variable(Variable::Property { index, .. }) => self.property_store(op, index),
            Operand::BadTarget(byte) => {
                let message = format!(
                    "`{}` is followed by {byte:#04x}, which is not a variable",
                    op.mnemonic()
                );
                self.report(codes::BAD_STORE, message);
            }
            _ if op.is_unused() => {
                self.report(
                    codes::UNUSED_OPCODE,
                    format!("the opcode {:#04x} has no meaning", op.byte()),
                );
                self.stack.forget();
            }
            _ if op.is_return() => self.returned_type(op),
            _ => {}
        }
        let fits = self.take(op.row().pops.as_bytes(), || format!("`{}`", op.mnemonic()));
        if let Some(result) = op.result() {
            self.stack.push(if fits {
                Value::Known(result)
            } else {
                Value::Unknown
            });
        } else if op.is_return() || matches!(instruction.operand, Operand::Jump(_)) {
            self.stack.clear();
        }
    }

    /// Takes arguments off the stack for the instruction that `subject` describes, if they fit.
    fn take(&mut self, letters: &[u8], subject: impl Fn() -> String) -> bool {
        let Err(mismatch) = self.stack.take(letters) else {
            return true;
        };
        self.report_unless_assumed(
            mismatch.is_certain,
            codes::WRONG_TYPE,
            format!("{} {}", subject(), mismatch.description),
        );
        false
    }

    fn push(&mut self, instruction: &Instruction<'_>) {
        let kind = self
            .surroundings
            .properties()
            .pushed_type(instruction.operand);
        self.stack.push(match (kind, instruction.operand) {
            (Some(kind), Operand::Variable(Variable::Property { .. }))
                if self.surroundings.properties().is_assumed() =>
            {
                Value::Assumed(kind)
            }
            _ => kind.into(),
        });
        match (self.module.string_of(instruction), instruction.operand) {
            (Some(string), operand) => self.string(string, operand),
            (None, Operand::Address(_) | Operand::Member(_)) => {
                self.report(
                    codes::BAD_STRING_SITE,
                    "no string entry has this linked operand as its site".into(),
                );
            }
            (None, Operand::Variable(Variable::Property { index, .. })) if kind.is_none() => {
                self.unknown_property(index)
            }
            _ => {}
        }
    }

    fn string(&mut self, string: &StringEntry<'_>, operand: Operand<'_>) {
        let text = || escape::excerpt(string.text);
        if matches!(operand, Operand::Address(offset) if offset != u32::from(string.offset)) {
            self.report(
                codes::STALE_LINK,
                format!(
                    "the linked operand does not point at its string \"{}\"",
                    text()
                ),
            );
        }
    }

    fn property_store(&mut self, op: Op, index: u8) {
        match self.surroundings.properties().get(index) {
            None => self.unknown_property(index),
            Some(property) if matches!(property.kind, 'S' | 'T') && op != Op::EQUALS => {
                let message = format!(
                    "`{}` cannot change {}, which holds text",
                    op.mnemonic(),
                    property.name
                );
                let is_certain = !self.surroundings.properties().is_assumed();
                self.report_unless_assumed(is_certain, codes::BAD_STORE, message);
            }
            Some(_) => {}
        }
    }

    fn unknown_property(&mut self, index: u8) {
        self.report(
            codes::UNKNOWN_PROPERTY,
            format!("property {index} is not defined"),
        );
    }

    fn jump(&mut self, target: u16, body: &Body) {
        let module = self.module;
        let fault = match module.instruction_at(target) {
            Some(index) if body.instructions.contains(&index) => return,
            Some(index) => {
                let bodies = &self.outline.bodies;
                let owner = bodies.partition_point(|other| other.instructions.end <= index);
                match bodies.get(owner).and_then(|owner| owner.function) {
                    Some(owner) => format!(
                        "in another function, `{}`",
                        escape::excerpt(module.functions[owner].name)
                    ),
                    None => "outside its function".into(),
                }
            }
            None if (module.code_start..module.bytes.len()).contains(&target.into()) => {
                "inside an instruction".into()
            }
            None => "outside the code".into(),
        };
        self.report(
            codes::STRAY_JUMP,
            format!("the jump to {target:#06x} lands {fault}"),
        );
    }

    fn call(&mut self, call: Call<'a>, instruction: &Instruction<'_>) {
        let name = || escape::excerpt(call.name);
        let callee = match self.scope.find(call.name) {
            Lookup::Found(callee) => callee,
            lookup => {
                if let Lookup::Elsewhere(file) = lookup {
                    self.absent_files.insert(file);
                } else {
                    let message = format!(
                        "cannot call `{}`: {}",
                        name(),
                        self.scope.explain_missing(call.name)
                    );
                    self.report(codes::UNRESOLVED_CALL, message);
                }
                self.stack.forget();
                return self.stack.push(Value::Unknown);
            }
        };
        self.take(&callee.parameters, || format!("the call to `{}`", name()));
        self.stack.push(Value::Known(callee.result));

        let [start, resume, ..] = call.words;
        if resume as usize == instruction.end()
            && let Some(offset) = callee.offset.filter(|&offset| u32::from(offset) != start)
        {
            let message = format!(
                "the call is linked to {start:#06x}, but `{}` starts at {offset:#06x}",
                name()
            );
            self.report(codes::STALE_LINK, message);
        }
    }

    fn returned_type(&mut self, op: Op) {
        let returned = if op == Op::RETURNINT {
            Type::Int
        } else {
            Type::Float
        };
        if let Some(declared) = self
            .function
            .map(Function::result)
            .filter(|&declared| declared != returned)
        {
            let message = format!(
                "the function returns {}, but its callers expect {}",
                returned.name(),
                declared.name()
            );
            self.report(codes::WRONG_RETURN, message);
        }
    }

    /// Reports a fault, but only as a doubt if it rests on the game's properties being the mod's.
    fn report_unless_assumed(&mut self, is_certain: bool, code: &'static Code, message: String) {
        if is_certain {
            return self.report(code, message);
        }
        let doubt = self.diagnostic(
            codes::ASSUMED_PROPERTIES,
            format!("with the game's own properties, {message}"),
        );
        self.diagnostics.push(doubt.with_help(
            "no DEFINE.TXT is at hand; if the mod has its own, name it with `--defines`",
        ));
    }

    fn report(&mut self, code: &'static Code, message: String) {
        self.diagnostics.push(self.diagnostic(code, message));
    }

    #[cold]
    fn diagnostic(&self, code: &'static Code, message: String) -> Diagnostic {
        let name = self.function.map(|function| function.name);
        let place = self.module.place(self.index, name);
        Diagnostic::new(code, place, message)
    }
}
