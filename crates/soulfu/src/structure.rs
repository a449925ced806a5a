//! Reads code as statements and expressions, for the decompiler and the analyses.

mod infer;
mod statement;

pub(crate) use statement::{Operands, Statements};

use crate::Surroundings;
use crate::bytecode::{Instruction, Module, Outline};
use crate::surroundings::{FunctionTable, Scope};
use crate::syntax::Header;
use rustc_hash::FxHashMap;

/// Why code has no form in source, and the index of the instruction that shows it.
pub(crate) struct Obstacle {
    pub(crate) instruction: usize,
    pub(crate) reason: &'static str,
}

/// A file, with what it takes to tell the arguments of its calls.
pub(crate) struct Program<'a> {
    pub(crate) module: &'a Module<'a>,
    pub(crate) outline: Outline,
    pub(crate) scope: Scope<'a>,
    pub(crate) surroundings: &'a Surroundings,
    /// The guessed headers of the callees that are not at hand.
    pub(crate) assumed: Vec<Header>,
    assumed_arities: FxHashMap<Vec<u8>, usize>,
}

/// A function's code as statements. Indexes count from its first instruction.
pub(crate) struct Body<'a> {
    /// The index of that instruction in the file.
    pub(crate) first: usize,
    pub(crate) code: &'a [Instruction<'a>],
    pub(crate) statements: Statements,
}

/// No line of source gives more instructions. The limit bounds the analyses' recursion.
const MAX_STATEMENT: usize = 2 * crate::syntax::MAX_TOKENS;

impl<'a> Program<'a> {
    /// The `file_name` resolves the calls in which the file names itself.
    pub(crate) fn new(
        module: &'a Module<'a>,
        file_name: Option<&str>,
        surroundings: &'a Surroundings,
    ) -> Self {
        let own = FunctionTable::of_bytecode(&module.functions);
        let scope = Scope::new(surroundings, file_name, own);
        let assumed = infer::signatures(module, &scope, surroundings.properties());
        let arity = |header: &Header| (header.name.to_vec(), header.signature.len() - 1);
        Self {
            module,
            outline: Outline::of(module),
            scope,
            surroundings,
            assumed_arities: assumed.iter().map(arity).collect(),
            assumed,
        }
    }

    /// Finds the statements in some of the file's code.
    pub(crate) fn statements(&self, code: &[Instruction<'_>]) -> Result<Statements, Obstacle> {
        statement::find(code, |name| match self.scope.callee(name) {
            Some(callee) => callee.parameters.len(),
            None => self.assumed_arities.get(name).copied().unwrap_or_default(),
        })
    }

    /// An entry of the function table, unless no source could give its code.
    pub(crate) fn body(&self, function: usize) -> Option<Body<'a>> {
        let range = self.outline.body_of(function);
        let code = &self.module.instructions[range.clone()];
        let statements = self.statements(code).ok()?;
        let is_plain = statements.ranges.iter().all(|it| it.len() <= MAX_STATEMENT);
        is_plain.then_some(Body {
            first: range.start,
            code,
            statements,
        })
    }
}

impl Body<'_> {
    /// The operands of a binary operator.
    pub(crate) fn sides(&self, at: usize) -> [usize; 2] {
        [self.statements.starts[at - 1] - 1, at - 1]
    }

    /// The last instruction of each value that the instruction `at` takes, in order.
    pub(crate) fn operands(&self, at: usize) -> Operands {
        self.statements.operands(at)
    }
}
