//! The state of code generation.

use super::assignment::Repeats;
use super::code::Code;
use super::exits::Enclosing;
use super::function::Written;
use super::strings::StringTable;
use super::{Analysed, Target};
use crate::analysis::Facts;
use crate::budget::Budget;
use crate::bytecode::Op;
use crate::syntax::{self, ExprId, Symbol, Symbols, Tree};
use bytewright_core::{Diagnostic, Diagnostics, SourceMark, Span, limits};

pub(crate) struct Generator<'a, T> {
    pub(super) tree: &'a Tree,
    pub(super) symbols: &'a mut Symbols,
    pub(super) facts: &'a Facts,
    pub(super) target: T,
    pub(super) code: Code,
    pub(super) strings: StringTable,
    /// The functions so far, in the order of their code.
    pub(super) functions: Vec<Written>,
    pub(super) marks: Vec<SourceMark>,
    /// The expressions whose first operand is being written, innermost last.
    pub(super) unfinished: Vec<ExprId>,
    /// The loops and other constructs around the statement being written, innermost last.
    pub(super) enclosing: Vec<Enclosing>,
    pub(super) repeats: Repeats,
    /// How many targets of assignments and steps are being written inside each other.
    target_depth: usize,
    budget: Budget,
    pub(super) diagnostics: &'a mut Diagnostics,
}

impl<'a, T: Target> Generator<'a, T> {
    pub(super) fn new<'script: 'a>(
        script: Analysed<'script>,
        target: T,
        budget: Budget,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let Analysed {
            tree,
            symbols,
            facts,
        } = script;
        Self {
            code: Code::for_about(tree.exprs().len()),
            strings: StringTable::for_about(symbols.len()),
            functions: Vec::with_capacity(tree.functions().len()),
            marks: Vec::with_capacity(tree.stmts().len()),
            unfinished: Vec::new(),
            enclosing: Vec::new(),
            repeats: Repeats::default(),
            target_depth: 0,
            tree,
            symbols,
            facts,
            target,
            budget,
            diagnostics,
        }
    }

    /// At least how large the output will be.
    pub(super) fn size(&self) -> usize {
        self.code.size().max(self.symbols.cost())
    }

    /// Whether to go on. Past the budget the output is refused anyway.
    pub(super) fn has_room(&self) -> bool {
        self.budget.allows(self.size())
    }

    /// Writes an instruction whose operand is an entry of the string table.
    pub(super) fn symbol_op(&mut self, op: Op, symbol: Symbol) {
        let index = self.strings.enter(symbol);
        self.code.string(op, index);
    }

    /// The same for a text that the source need not hold.
    pub(super) fn text_op(&mut self, op: Op, text: &[u8]) {
        let symbol = self.symbols.intern(text);
        self.symbol_op(op, symbol);
    }

    /// Notes that the next instructions come from the source at `span`.
    pub(super) fn mark(&mut self, span: Span) {
        let instruction = self.code.address();
        self.marks.pop_if(|last| last.instruction == instruction);
        self.marks.push(SourceMark {
            instruction,
            offset: span.start,
        });
    }

    /// Writes the target of an assignment or a step. Flat text such as `a++ ++ ++` stacks these
    /// without nesting, so the parser has not limited them.
    pub(super) fn in_target(&mut self, span: Span, write: impl FnOnce(&mut Self)) {
        if self.target_depth > limits::NESTING {
            return self.report(syntax::too_deep(span));
        }
        self.target_depth += 1;
        write(self);
        self.target_depth -= 1;
    }

    /// Reports a fault, unless this code is a repeat and so has been reported already.
    pub(super) fn report(&mut self, error: Diagnostic) {
        if !self.repeats.is_under_way() {
            self.diagnostics.push(error);
        }
    }
}
