//! The first pass, and the only one that knows which compiler wrote the code.
//!
//! It resolves operands, undoes what is peculiar to that compiler's layout, and marks the
//! instructions that have no source or cannot be trusted.

mod official;
mod reference;

use super::code::{Code, Form, Role, Step};
use crate::bytecode::{Module, Op, Operand, Outline};
use crate::compile::Mode;
use crate::syntax::{Symbol, Symbols, is_decimal};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Compiler {
    /// Our default mode.
    Corrected,
    /// The reference, with its defects.
    Reference,
    Official,
}

impl Compiler {
    /// Those that may have written a module, likeliest first.
    pub(super) fn candidates(module: &Module<'_>) -> &'static [Self] {
        if module.is_official() {
            &[Self::Official]
        } else if reference::leaves_for_each_state(module) {
            &[Self::Reference, Self::Corrected]
        } else {
            &[Self::Corrected, Self::Reference]
        }
    }

    /// The official compiler reads UTF-8 and writes Latin-1. The others keep a string's bytes.
    pub(super) fn source_encoding(self, text: Vec<u8>) -> Vec<u8> {
        match self {
            Self::Official => text.into_iter().map(char::from).collect::<String>().into(),
            _ => text,
        }
    }

    /// The mode in which its output is made again.
    pub(super) fn mode(self) -> Mode {
        match self {
            Self::Corrected => Mode::Corrected,
            Self::Official => Mode::Official,
            Self::Reference => Mode::Compat,
        }
    }
}

pub(super) fn normalise(
    module: &Module<'_>,
    outline: &Outline<'_>,
    compiler: Compiler,
    symbols: &mut Symbols,
) -> Code {
    let steps = resolve(module, symbols);
    match compiler {
        Compiler::Corrected => reference::corrected(module, steps),
        Compiler::Reference => reference::with_defects(module, steps, symbols),
        Compiler::Official => official::unthreaded(outline, steps, symbols),
    }
}

fn resolve(module: &Module<'_>, symbols: &mut Symbols) -> Vec<Step> {
    let strings: Vec<Symbol> = module
        .strings
        .iter()
        .map(|text| symbols.intern(text))
        .collect();
    let steps = module.code.iter().enumerate().map(|(index, instruction)| {
        let (form, value) = match instruction.operand() {
            Operand::Integer(target, _) if instruction.op.is_jump() => target_of(target, module),
            Operand::Integer(value, _) => (Form::Integer, value.cast_unsigned()),
            Operand::String(entry, _) if let Some(text) = strings.get(entry as usize) => {
                (Form::Text, text.index() as u32)
            }
            Operand::Text(_) => decimal(module.number_text(index).unwrap_or_default(), 0, symbols),
            _ => (Form::None, 0),
        };
        Step {
            form,
            value,
            ..Step::of(instruction.op)
        }
    });
    steps.collect()
}

fn target_of(address: i32, module: &Module<'_>) -> (Form, u32) {
    match u32::try_from(address) {
        Ok(target) if target as usize <= module.code.len() => (Form::Target, target),
        _ => (Form::None, 0),
    }
}

/// A number as text, of whose minus signs the first `foreign_signs` are not its own.
fn decimal(text: &[u8], foreign_signs: usize, symbols: &mut Symbols) -> (Form, u32) {
    let (signs, digits) = split_signs(text);
    let form = match signs.saturating_sub(foreign_signs) {
        0 if is_decimal(digits) => Form::Decimal,
        1 if is_decimal(digits) => Form::NegatedDecimal,
        _ => Form::None,
    };
    (form, symbols.intern(digits).index() as u32)
}

fn split_signs(text: &[u8]) -> (usize, &[u8]) {
    let signs = text.iter().take_while(|&&byte| byte == b'-').count();
    (signs, &text[signs..])
}

/// Marks the pops, up to `count`, that end each for-each.
fn imply_for_each_pops(steps: &mut [Step], count: usize) {
    for index in 0..steps.len() {
        if let (Op::FOR_EACH, Some(exit)) = (steps[index].op, steps[index].target()) {
            let pops = steps[exit..]
                .iter()
                .take(count)
                .take_while(|step| step.op == Op::POP)
                .count();
            let implied = if pops == count { count } else { pops.min(1) };
            steps[exit..exit + implied]
                .iter_mut()
                .for_each(|pop| pop.role = Role::Implied);
        }
    }
}
