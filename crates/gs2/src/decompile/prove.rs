//! The last pass: compiles the text again, and compares.

use crate::budget::Budget;
use crate::bytecode::{Module, Outline};
use crate::compile::{self, Mode, Options};
use crate::defect::Defects;
use bytewright_core::escape::printable;
use bytewright_core::{Diagnostics, Verdict, Warnings, limits};

pub(super) struct Proof {
    pub(super) mode: Mode,
    /// The number in the names of an official file's anonymous functions.
    pub(super) lambda_id: Option<u32>,
    /// 0 if the text gives the same segments again, and otherwise more the less they are alike.
    pub(super) distance: usize,
    pub(super) trailer_differs: bool,
    /// Whether the original's event mask has a bit that the text does not give.
    pub(super) loses_events: bool,
    /// Where compiling the text reproduced a defect.
    pub(super) defects: Defects,
    /// What the text compiles to, if that is something else.
    other_bytecode: Option<Vec<u8>>,
}

pub(super) fn prove(module: &Module<'_>, text: &[u8], mode: Mode) -> Proof {
    let unseen = &mut Diagnostics::new(Warnings::None);
    let lambda_id = lambda_id(module).filter(|_| mode == Mode::Official);
    let (script, defects) = if text.len() <= limits::SCRIPT_BYTES {
        compile::compile_script(
            text,
            0..text.len(),
            &Options {
                mode,
                lambda_id,
                ..Options::default()
            },
            &mut Budget::for_one_file(),
            unseen,
        )
    } else {
        Default::default()
    };
    let segments = &module.container[..module.container.len() - module.trailer.len()];
    let again = script
        .bytecode
        .as_ref()
        .and_then(|again| again.strip_suffix(mode.trailer()));
    let distance = again.map_or(usize::MAX, |again| distance(segments, again));
    Proof {
        mode,
        lambda_id,
        distance,
        trailer_differs: module.trailer != mode.trailer(),
        loses_events: module.events & !script.events != 0,
        defects,
        other_bytecode: script.bytecode.filter(|_| distance > 0),
    }
}

fn lambda_id(module: &Module<'_>) -> Option<u32> {
    module.functions.iter().find_map(|row| {
        let numbers = str::from_utf8(row.name.strip_prefix(b"public.function_")?).ok()?;
        numbers.split_once('_')?.0.parse().ok()
    })
}

fn distance(original: &[u8], again: &[u8]) -> usize {
    if original == again {
        return 0;
    }
    let same_end = original
        .iter()
        .rev()
        .zip(again.iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let by_length = original
        .len()
        .abs_diff(again.len())
        .saturating_mul(original.len());
    by_length
        .saturating_add(1 + original.len() - same_end)
        .min(usize::MAX - 1)
}

impl Proof {
    pub(super) fn verdict(&self) -> Verdict {
        match self.mode {
            _ if self.distance > 0 => Verdict::NotIdentical,
            Mode::Corrected => Verdict::Identical,
            Mode::Compat => Verdict::IdenticalWithCompat,
            Mode::Official => Verdict::IdenticalWithOfficial,
        }
    }

    /// A sentence on the first way in which the text's bytecode differs, if it has any.
    pub(super) fn difference(
        &self,
        original: &Module<'_>,
        outline: &Outline<'_>,
    ) -> Option<String> {
        let again = Module::read(self.other_bytecode.as_ref()?, &mut Diagnostics::default())?;
        let length = original.code.len().max(again.code.len());
        let differs = |is_jump_compared| {
            (0..length).find(|&index| {
                meaning(original, index, is_jump_compared)
                    != meaning(&again, index, is_jump_compared)
            })
        };
        // A jump's target moves with whatever differs after it, so jumps are compared last.
        if let Some(index) = differs(false).or_else(|| differs(true)) {
            let owner = outline
                .owner(index)
                .map(|owner| outline.bodies[owner].title());
            let place = owner.map_or_else(
                || "the top-level code".into(),
                |name| format!("function {name}"),
            );
            let [old, new] = [original, &again].map(|module| shown(module, index));
            return Some(format!(
                "The first difference is in {place}, at instruction {index}: {old} becomes {new}."
            ));
        }
        let rows = |module: &Module<'_>| {
            let mut rows: Vec<_> = module
                .functions
                .iter()
                .map(|row| (row.entry, row.name.to_vec()))
                .collect();
            rows.sort_unstable();
            rows
        };
        Some(if original.events != again.events {
            format!(
                "The event mask {:#x} becomes {:#x}.",
                original.events, again.events
            )
        } else if rows(original) != rows(&again) {
            "The code is the same, but the function table has other rows.".into()
        } else {
            "Only the encoding differs: the widths of operands, or the order of the tables.".into()
        })
    }
}

/// What the instruction at `index` does, however it is encoded.
fn meaning<'a>(
    module: &Module<'a>,
    index: usize,
    is_jump_compared: bool,
) -> Option<(u8, i32, Option<&'a [u8]>)> {
    let instruction = module.code.get(index)?;
    let integer = instruction
        .integer()
        .filter(|_| is_jump_compared || !instruction.op.is_jump());
    Some((
        instruction.op.0,
        integer.unwrap_or(0),
        module.string_of(index).or(module.number_text(index)),
    ))
}

fn shown(module: &Module<'_>, index: usize) -> String {
    let Some(instruction) = module.code.get(index) else {
        return "the end of the code".into();
    };
    let text = module
        .string_of(index)
        .or(module.number_text(index))
        .map(|text| printable(&text[..text.len().min(40)]));
    let operand = text.or(instruction.integer().map(|value| value.to_string()));
    format!(
        "`{}{}`",
        instruction.op.mnemonic(),
        operand.map_or_else(String::new, |operand| format!(" {operand}"))
    )
}
