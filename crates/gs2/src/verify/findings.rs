//! Reports the verifier's findings, each once.

use crate::bytecode::{Module, Outline};
use crate::codes;
use bytewright_core::{Code, Diagnostic, Diagnostics};
use std::fmt::Display;

/// Within this many instructions of a fault in the stack, another is taken for its consequence.
const FOLLOW_ON: usize = 4;

pub(super) struct Findings<'a> {
    module: &'a Module<'a>,
    outline: &'a Outline<'a>,
    diagnostics: &'a mut Diagnostics,
    /// The kinds reported so far. The verifier has fewer than 16.
    kinds: Vec<&'static Code>,
    /// For each instruction, one bit for each of those kinds. It is empty until the first finding.
    reported: Vec<u16>,
    /// The latest instruction that found the stack wrong.
    last_stack_fault: Option<usize>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(
        module: &'a Module<'a>,
        outline: &'a Outline<'a>,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Self {
            module,
            outline,
            diagnostics,
            kinds: Vec::new(),
            reported: Vec::new(),
            last_stack_fault: None,
        }
    }

    /// Reports the instruction at `index`. `fault` is the rest of a sentence about it.
    #[cold]
    pub(super) fn report(&mut self, index: usize, code: &'static Code, fault: impl Display) {
        if self.is_new(index, code) {
            let (module, outline) = (self.module, self.outline);
            self.diagnostics.push_with(code, || {
                let message = format!("`{}` {fault}", module.code[index].op.mnemonic());
                Diagnostic::new(code, outline.place(module, index), message)
            });
        }
    }

    fn is_new(&mut self, index: usize, code: &'static Code) -> bool {
        if code == codes::STACK_UNDERFLOW || code == codes::LIST_MARKER {
            let earlier = self.last_stack_fault.replace(index);
            if earlier.is_some_and(|earlier| (earlier..earlier + FOLLOW_ON).contains(&index)) {
                return false;
            }
        }
        let kind = self
            .kinds
            .iter()
            .position(|&known| known == code)
            .unwrap_or_else(|| {
                self.kinds.push(code);
                self.kinds.len() - 1
            });
        self.reported.resize(self.module.code.len(), 0);
        let is_new = self.reported[index] & (1 << kind) == 0;
        self.reported[index] |= 1 << kind;
        is_new
    }
}
