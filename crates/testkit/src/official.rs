//! Gives our bytecode the official compiler's style of jumps.
//!
//! Little official output is public, and that compiler cannot be run, so this is how generated
//! scripts reach the parts of the decompiler that deal with it. Slots are not imitated.

use std::fmt::Write;
use std::iter::successors;

use anyhow::{Context, Result};
use bytewright::Input;
use bytewright_core::Diagnostics;
use bytewright_gs2::bytecode::{Module, Op, Outline};

/// The same code with no trailer, no extra return at the end, the narrowest operands, no jump
/// that lands on a plain jump, and an `&&` before `||` that lands on the `||`.
pub fn restyle(bytecode: &[u8]) -> Result<Vec<u8>> {
    let module = Module::read(bytecode, &mut Diagnostics::default()).context("unreadable")?;
    let listing = bytewright::disassemble(Input::new("", bytecode))
        .output
        .context("no listing")?;
    let end = module.code.len() - 1;

    let mut text = String::from(".format gs2 1\n.trailer \"\"\n");
    for function in &module.functions {
        writeln!(
            text,
            ".function \"{}\" L{}",
            function.name.escape_ascii(),
            function.entry
        )?;
    }
    let outline = Outline::of(&module);
    let is_entry = |index| outline.bodies.iter().any(|body| body.range.start == index);
    let onward = |&index: &usize| {
        let jump = module
            .code
            .get(index)
            .filter(|next| next.op == Op::JUMP && !is_entry(index + 1));
        jump?.target()
    };
    for (index, listed) in listing.instructions().enumerate().take(end) {
        let op = module.code[index].op;
        let Some(target) = module.code[index].target() else {
            writeln!(
                text,
                "L{index}:\n{} {}",
                listed.mnemonic,
                listed.operands.join(" ")
            )?;
            continue;
        };
        let (op, target) = if op == Op::JUMP_IF_FALSE && module.code[target - 1].op == Op::OR {
            (Op::AND, target - 1)
        } else if op == Op::WITH || is_entry(index + 1) {
            (op, target)
        } else {
            // A loop of jumps has no last one, hence the bound.
            (
                op,
                successors(Some(target), onward)
                    .take(end)
                    .last()
                    .unwrap_or(target),
            )
        };
        writeln!(text, "L{index}:\n{} L{}", op.mnemonic(), target.min(end))?;
    }
    writeln!(text, "L{end}:")?;
    bytewright::assemble(Input::new("", text.as_bytes()))
        .output
        .context(text)
}
