//! The nodes of the syntax tree.

use super::gs1::WordId;
use super::{
    BinaryOp, Cast, ExprId, FunctionId, List, LogicalOp, PrefixOp, RangeMode, Step, StmtId, Symbol,
};
use bytewright_core::Span;

/// A name that is declared, or that labels a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Identifier {
    pub(crate) symbol: Symbol,
    pub(crate) span: Span,
}

impl From<Symbol> for Identifier {
    /// One that stands in no text.
    fn from(symbol: Symbol) -> Self {
        Self {
            symbol,
            span: Span::default(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    /// With any parentheses around it.
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExprKind {
    /// The parser gives no negative one; a minus sign is an operator.
    Integer(i32),
    /// An integer past 31 bits: its decimal digits, and what the reference cuts it to.
    LargeInteger {
        digits: Symbol,
        wrapped: i32,
    },
    /// Bytecode keeps the spelling of a number with a point.
    Decimal(Symbol),
    String(Symbol),
    Name(Symbol),
    Array(List<ExprId>),
    Prefix {
        op: PrefixOp,
        operand: ExprId,
    },
    Postfix {
        step: Step,
        operand: ExprId,
    },
    Cast {
        cast: Cast,
        operand: ExprId,
    },
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    Logical {
        op: LogicalOp,
        left: ExprId,
        right: ExprId,
    },
    InRange {
        value: ExprId,
        low: ExprId,
        high: ExprId,
        mode: RangeMode,
    },
    Ternary {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// `in_test` marks a plain `=` that only operators part from the test of an `if` or `while`.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        in_test: bool,
    },
    Member {
        object: ExprId,
        member: ExprId,
    },
    Index {
        object: ExprId,
        indices: List<ExprId>,
    },
    Call {
        callee: ExprId,
        arguments: List<ExprId>,
    },
    /// The class is a bare name, or else an expression in parentheses that gives its name.
    NewObject {
        class: ExprId,
        arguments: List<ExprId>,
    },
    NewArray(List<ExprId>),
    Lambda(FunctionId),
    /// A GS1 command, text function or message code. Lowering replaces it.
    Gs1 {
        word: WordId,
        arguments: List<ExprId>,
    },
    /// GS1 text: literal runs, which are strings, and codes. Lowering replaces it.
    Text(List<ExprId>),
    /// The variable that a text names at run time. GS1 writes it `#s(text)`, and GS2 cannot.
    Variable(ExprId),
    /// The array of a function's arguments.
    Params,
    /// A command that gives no code.
    Nothing,
    /// Stands for text that could not be parsed.
    Error,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stmt {
    pub(crate) kind: StmtKind,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StmtKind {
    Empty,
    /// Stands for text that could not be parsed.
    Error,
    Expr(ExprId),
    /// Expressions with commas between them.
    Sequence(List<ExprId>),
    Block(List<StmtId>),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    While {
        condition: ExprId,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    For {
        init: List<ExprId>,
        condition: Option<ExprId>,
        step: List<ExprId>,
        body: StmtId,
    },
    ForEach {
        variable: ExprId,
        collection: ExprId,
        body: StmtId,
    },
    Switch {
        selector: ExprId,
        groups: List<CaseGroup>,
    },
    With {
        object: ExprId,
        body: StmtId,
    },
    NewBlock {
        class: ExprId,
        arguments: List<ExprId>,
        body: StmtId,
    },
    Labelled {
        label: Identifier,
        body: StmtId,
    },
    Break(Option<Identifier>),
    Continue(Option<Identifier>),
    Return(Option<ExprId>),
    Function(FunctionId),
    Const {
        name: Identifier,
        value: ExprId,
    },
    Enum {
        name: Option<Identifier>,
        members: List<EnumMember>,
    },
}

/// Stacked labels and the statements after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CaseGroup {
    pub(crate) labels: List<CaseLabel>,
    pub(crate) body: List<StmtId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CaseLabel {
    /// `None` for `default`.
    pub(crate) value: Option<ExprId>,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EnumMember {
    pub(crate) name: Identifier,
    pub(crate) value: Option<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Function {
    pub(crate) name: FunctionName,
    pub(crate) parameters: List<ExprId>,
    pub(crate) body: StmtId,
    /// From the start to the end of the parameters.
    pub(crate) heading: Span,
}

impl Function {
    pub(crate) fn is_public(&self) -> bool {
        matches!(self.name, FunctionName::Declared { public: true, .. })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum FunctionName {
    Declared {
        public: bool,
        object: Option<Identifier>,
        name: Identifier,
    },
    /// Counted from 0 in the order in which anonymous functions end in the source.
    Anonymous(u32),
}

// Most of the compiler's memory is these nodes.
const _: () = assert!(size_of::<Expr>() <= 24 && size_of::<Stmt>() <= 36);
