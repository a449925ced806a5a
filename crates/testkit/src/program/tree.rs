//! The generator's own syntax tree. Operators and names are held as they are spelt.

/// What every script starts with. `evaluate` starts from the same state.
pub(super) const PRELUDE: &str = r#"const HALF = 0.5; const LOW = -1.5; const WORD = "const";
enum Size { SMALL = 2, LARGE }
a = 1; b = 0; s = "ab"; this.n = 3; box.n = 4; box.key = key = "n"; keys = {"n"};
row = {5, 0, 7}; spare = {1, 2}; grid = {{1, 2}, {3, 4}};
"#;

/// Calls its first argument, so that a lambda can stand inside any expression.
pub(super) const APPLY: &str = "function apply(temp.f, temp.p) { return temp.f(temp.p, 1); }\n";

pub(super) struct Script {
    pub(super) top_level: Vec<Statement>,
    pub(super) functions: Vec<(&'static str, Vec<Statement>)>,
    /// How many of the functions stand above the top-level code.
    pub(super) functions_above: usize,
}

pub(super) enum Statement {
    /// None is the empty statement; several are joined by commas.
    Effects(Vec<Expression>),
    Block(Vec<Statement>),
    If(Expression, Box<Statement>, Option<Box<Statement>>),
    Loop(Option<&'static str>, Loop, Box<Statement>),
    Switch(Expression, Vec<Case>),
    With(&'static str, Box<Statement>),
    New(String, Vec<Statement>),
    Break(Option<&'static str>),
    Continue(Option<&'static str>),
    Return(Option<Expression>),
}

pub(super) enum Loop {
    For {
        start: Expression,
        test: Option<Expression>,
        step: Option<Expression>,
    },
    While(Expression),
    Do(Expression),
    Each(Place, Expression),
}

pub(super) struct Case {
    /// `None` is `default`.
    pub(super) label: Option<u8>,
    pub(super) body: Vec<Statement>,
}

pub(super) enum Expression {
    Number(&'static str, f64),
    Text(&'static str, &'static str),
    List(Vec<Expression>),
    Read(Place),
    Prefix(&'static str, Box<Expression>),
    Infix(&'static str, Box<[Expression; 2]>),
    Ternary(Box<[Expression; 3]>),
    /// The value and its bounds, between these brackets.
    Range([char; 2], Box<[Expression; 3]>),
    /// The operator is what stands before the `=`.
    Assign(Place, &'static str, Box<Expression>),
    Step {
        place: Place,
        operator: &'static str,
        postfix: bool,
    },
    Call(&'static str, Vec<Expression>),
    Method(Box<Expression>, &'static str, Vec<Expression>),
    /// A lambda's body and its first argument.
    Apply(Vec<Statement>, Box<Expression>),
}

/// A variable, or an element of one.
pub(super) struct Place {
    /// The variable's plainest spelling.
    pub(super) variable: &'static str,
    pub(super) spelling: &'static str,
    pub(super) indexes: Vec<Expression>,
    /// Whether two indexes are written `[i, j]` and not `[i][j]`.
    pub(super) one_bracket: bool,
}

impl Place {
    pub(super) fn of(variable: &'static str) -> Self {
        Self {
            variable,
            spelling: variable,
            indexes: Vec::new(),
            one_bracket: false,
        }
    }
}

impl Expression {
    pub(super) fn digit(digit: u8) -> Self {
        let place = usize::from(digit);
        Self::Number(&"0123456789"[place..=place], digit.into())
    }

    pub(super) fn read(variable: &'static str) -> Self {
        Self::Read(Place::of(variable))
    }

    pub(super) fn infix(left: Self, operator: &'static str, right: Self) -> Self {
        Self::Infix(operator, Box::new([left, right]))
    }

    pub(super) fn assign(variable: &'static str, value: Self) -> Self {
        Self::Assign(Place::of(variable), "", Box::new(value))
    }

    pub(super) fn method(self, name: &'static str, arguments: Vec<Self>) -> Self {
        Self::Method(Box::new(self), name, arguments)
    }

    pub(super) fn statement(self) -> Statement {
        Statement::Effects(vec![self])
    }
}
