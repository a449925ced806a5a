//! The code as the passes after `normalise` see it: one step for each instruction.

use crate::analysis::Keyword;
use crate::builtin::Builtin;
use crate::bytecode::{Effect, Op};
use crate::generate::reference::Type;
use crate::generate::{Need, Operands};
use crate::syntax::{ExprKind, Style, Symbol};

/// An instruction, with its operand resolved.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) op: Op,
    pub(super) form: Form,
    pub(super) role: Role,
    /// For a plain jump: whether the jumps that would land on it go straight on to its target.
    pub(super) is_bypassed: bool,
    pub(super) value: u32,
}

// A file can hold an instruction in each byte.
const _: () = assert!(size_of::<Step>() == 8);

/// What a step's `value` is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// There is none, or none that source can give.
    None,
    Integer,
    /// The symbol of a string or a name.
    Text,
    /// The symbol of a number's digits.
    Decimal,
    NegatedDecimal,
    /// The symbol of a member of this keyword. The step is the whole of `temp.x`.
    MemberOf(Keyword),
    Target,
    /// The target of a jump that only a `for` would have.
    ForTarget,
    /// The target of a jump that only a `while` would have.
    WhileTarget,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    /// The compiler adds it by itself, so it has no source.
    Implied,
    /// It may not do what the source said: it may lack an operand or a result, or jump astray.
    Doubtful,
    /// A variable that was kept at hand, which happens only in some places of the source.
    Cached,
    /// The same, where only a use in the heading of a `for` can be the reason.
    CachedForHeading,
}

/// What a compiler does unasked, so that source need not say it.
#[derive(Clone, Copy)]
pub(super) struct Conventions {
    /// Whether it converts an expression of this kind, type and last instruction for a use.
    pub(super) converts: fn(ExprKind, Type, Op, Need) -> bool,
    /// How it passes a built-in's operands, and whether the receiver comes last.
    pub(super) operands: fn(&Builtin) -> (Operands, bool),
    /// Whether it adds `return 0;` to a function that ends like this.
    pub(super) adds_return: fn(Ending) -> bool,
    /// Whether it converts a constant where it would not convert the literal.
    pub(super) converts_constants: bool,
    /// Whether it leaves out statements without effect, and an `if` with nothing in it.
    pub(super) drops_idle_code: bool,
    /// Whether it tests stacked `case` labels last to first.
    pub(super) reverses_labels: bool,
    pub(super) style: Style,
}

/// How a function's own statements end.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    pub(super) last_op_is_return: bool,
    pub(super) last_statement_is_return: bool,
    pub(super) can_complete: bool,
}

pub(super) struct Code {
    pub(super) steps: Vec<Step>,
    pub(super) conventions: Conventions,
}

impl Step {
    const NONE: Self = Self {
        op: Op::NONE,
        form: Form::None,
        role: Role::Plain,
        is_bypassed: false,
        value: 0,
    };

    pub(super) fn of(op: Op) -> Self {
        Self { op, ..Self::NONE }
    }

    pub(super) fn is_doubtful(self) -> bool {
        self.role == Role::Doubtful
    }

    pub(super) fn is_cached(self) -> bool {
        matches!(self.role, Role::Cached | Role::CachedForHeading)
    }

    pub(super) fn integer(self) -> Option<i32> {
        (self.form == Form::Integer).then_some(self.value.cast_signed())
    }

    pub(super) fn text(self) -> Option<Symbol> {
        (self.form == Form::Text).then(|| self.symbol())
    }

    pub(super) fn symbol(self) -> Symbol {
        Symbol::at(self.value)
    }

    pub(super) fn target(self) -> Option<usize> {
        matches!(
            self.form,
            Form::Target | Form::ForTarget | Form::WhileTarget
        )
        .then_some(self.value as usize)
    }

    pub(super) fn effect(self) -> Option<Effect> {
        self.op.info().map(|info| info.effect)
    }

    pub(super) fn leaves_value(self) -> bool {
        self.effect().is_some_and(|effect| effect.pushes > 0)
    }
}

impl Code {
    /// The step at an index, or past the end one that is nothing.
    pub(super) fn at(&self, index: usize) -> Step {
        self.steps.get(index).copied().unwrap_or(Step::NONE)
    }

    pub(super) fn op(&self, index: usize) -> Op {
        self.at(index).op
    }

    /// Whether these opcodes stand from `index` on.
    pub(super) fn has_ops(&self, index: usize, ops: &[Op]) -> bool {
        ops.iter()
            .zip(index..)
            .all(|(&op, index)| self.op(index) == op)
    }

    /// The target that a jump to `index` has in this code.
    pub(super) fn destination(&self, index: usize) -> usize {
        let step = self.at(index);
        step.target().filter(|_| step.is_bypassed).unwrap_or(index)
    }

    /// Whether the step at `index` is the pop that ends `x++`.
    pub(super) fn ends_postfix(&self, index: usize) -> bool {
        index >= 2 && self.op(index - 2) == Op::SWAP
    }

    /// Frees the steps.
    pub(super) fn into_conventions(self) -> Conventions {
        self.conventions
    }
}
