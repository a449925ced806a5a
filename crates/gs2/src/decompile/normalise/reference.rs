//! The reference's layout, which our default mode shares, and the reference's defects.

use super::{decimal, imply_for_each_pops, split_signs, target_of};
use crate::builtin::BUILTINS;
use crate::bytecode::{Module, Op, Operand, Width};
use crate::decompile::code::{Code, Conventions, Form, Role, Step};
use crate::generate::reference;
use crate::syntax::{Style, Symbols};
use std::collections::HashMap;

/// Whether some for-each lacks the three pops that right code always ends one with.
pub(super) fn leaves_for_each_state(module: &Module<'_>) -> bool {
    let loops = module.code.iter().filter(|it| it.op == Op::FOR_EACH);
    loops.filter_map(|it| it.target()).any(|exit| {
        let after = module.code.iter().skip(exit).take(3);
        after.filter(|it| it.op == Op::POP).count() < 3
    })
}

pub(super) fn corrected(module: &Module<'_>, mut steps: Vec<Step>) -> Code {
    read_layout(module, &mut steps);
    imply_for_each_pops(&mut steps, 3);
    let conventions = Conventions {
        converts: |_, found, last_op, need| reference::converts(found, last_op, need),
        operands: |builtin| (reference::operands(builtin), false),
        adds_return: |ending| !ending.last_op_is_return || ending.can_complete,
        converts_constants: true,
        drops_idle_code: false,
        reverses_labels: true,
        style: Style::default(),
    };
    Code { steps, conventions }
}

pub(super) fn with_defects(
    module: &Module<'_>,
    mut steps: Vec<Step>,
    symbols: &mut Symbols,
) -> Code {
    restore_operands(module, &mut steps, symbols);
    doubt(&mut steps);
    read_layout(module, &mut steps);
    imply_for_each_pops(&mut steps, 1);
    let conventions = Conventions {
        converts: |_, found, last_op, need| {
            reference::converts(found, last_op, need) && !reference::skips_conversion(found, need)
        },
        operands: reference::defective_operands,
        adds_return: |ending| !ending.last_op_is_return,
        converts_constants: true,
        drops_idle_code: false,
        reverses_labels: true,
        style: Style {
            for_reference: true,
            ..Style::default()
        },
    };
    Code { steps, conventions }
}

/// The file ends in a return of its own, and the jump back tells a `for` from a `while`.
fn read_layout(module: &Module<'_>, steps: &mut [Step]) {
    if let Some(last) = steps.last_mut().filter(|last| last.op == Op::RETURN) {
        last.role = Role::Implied;
    }
    for (step, instruction) in steps.iter_mut().zip(&module.code) {
        if let (Op::JUMP, Form::Target, Operand::Integer(_, width)) =
            (step.op, step.form, instruction.operand())
        {
            if width == Width::One {
                step.form = Form::ForTarget;
            } else if width != Width::of_integer(step.value.cast_signed()) {
                step.form = Form::WhileTarget;
            }
        }
    }
}

/// It cuts addresses to 16 bits, which still tell most of them, and lets each negation of a decimal
/// spread to the later ones of the same digits.
fn restore_operands(module: &Module<'_>, steps: &mut [Step], symbols: &mut Symbols) {
    let mut negations: HashMap<&[u8], usize> = HashMap::new();
    for (index, (step, instruction)) in steps.iter_mut().zip(&module.code).enumerate() {
        if let Some(text) = module.number_text(index) {
            let (signs, digits) = split_signs(text);
            let earlier = negations.entry(digits).or_default();
            (step.form, step.value) = decimal(text, *earlier, symbols);
            *earlier = signs.max(*earlier);
        } else if let Some(cut @ ..0) = instruction.integer().filter(|_| step.op.is_jump()) {
            (step.form, step.value) = target_of(cut & 0xFFFF, module);
        }
    }
}

/// Marks the instructions that one of its defects can have spoilt.
fn doubt(steps: &mut [Step]) {
    let mut is_doubtful = [false; 256];
    let spoilt = [
        // Jumps that borrow another construct's exits, or lead back to their own case.
        &[Op::JUMP, Op::JUMP_IF_FALSE, Op::AND, Op::OR][..],
        // Stores and pops whose result is used all the same.
        &[Op::ASSIGN, Op::ASSIGN_ELEMENT, Op::ASSIGN_CELL, Op::POP],
        // A member access that is stray, or that is missing after an element.
        &[
            Op::MEMBER,
            Op::ELEMENT,
            Op::CELL,
            Op::ARRAY_END,
            Op::NEW_ARRAY,
            Op::NEW_DIMENSION,
        ],
        // An addition that stands for `@`, and a `new` block without a name.
        &[Op::ADD, Op::OBJECT_NAME],
    ];
    // The arguments of built-ins are not counted.
    let builtins = BUILTINS.iter().map(|builtin| builtin.op);
    for op in spoilt.concat().into_iter().chain(builtins) {
        is_doubtful[usize::from(op.0)] = true;
    }
    for step in steps
        .iter_mut()
        .filter(|step| is_doubtful[usize::from(step.op.0)])
    {
        step.role = Role::Doubtful;
    }
}
