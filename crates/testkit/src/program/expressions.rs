//! Random expressions, each of a known type.

use super::generate::Generator;
use super::tree::{Expression, Place};

const DEPTH: u8 = 4;

const NUMBERS: &[(&str, f64)] = &[
    ("true", 1.0),
    ("false", 0.0),
    ("1.5", 1.5),
    ("1.5", 1.5),
    (".25", 0.25),
    ("0x1F", 31.0),
    ("200", 200.0),
    ("40000", 40_000.0),
    ("3000000000", 3e9),
    ("2e2", 200.0),
    ("HALF", 0.5),
    ("LOW", -1.5),
    ("Size::SMALL", 2.0),
    ("Size.LARGE", 3.0),
];

const TEXTS: &[(&str, &str)] = &[
    (r#""""#, ""),
    (r#""a""#, "a"),
    (r#""ab""#, "ab"),
    (r#""banana""#, "banana"),
    (r#""1.5""#, "1.5"),
    (r#""C:\\""#, r"C:\"),
    ("'b'", "b"),
    ("WORD", "const"),
];

const BOX_SPELLINGS: &[&str] = &[
    "box.(@key)",
    "box.(keys[0])",
    "box.(@keys[0])",
    "box.(box.key)",
    "box.(true ? key : s)",
    r#"box.("" @ key)"#,
    r#"makevar("box.n")"#,
];

const ARITHMETIC: &[&str] = &["+", "+", "-", "-", "*", "*", "/", "%", "&", "|", "<<", ">>"];

/// The entry points. Each makes a whole expression.
impl Generator {
    /// A number, a text or a list.
    pub(super) fn value(&mut self) -> Expression {
        self.begin();
        self.any(DEPTH)
    }

    pub(super) fn number_value(&mut self) -> Expression {
        self.begin();
        self.number(DEPTH)
    }

    pub(super) fn test(&mut self) -> Expression {
        self.begin();
        self.context.in_test = true;
        self.condition(DEPTH)
    }

    /// A list that no loop body can change.
    pub(super) fn fixed_list(&mut self) -> Expression {
        self.begin();
        self.fresh_list(2)
    }

    /// An expression that is worth a statement.
    pub(super) fn effect(&mut self) -> Expression {
        self.begin();
        match self.rng.u8(..10) {
            0..4 => {
                let place = self.target();
                self.change(place, DEPTH)
            }
            4 if self.context.changes_globals => {
                // Text grows only by a bounded amount, or nested loops would double it for ever.
                let cut = vec![Expression::digit(0), Expression::digit(6)];
                let text = self.text(DEPTH).method("substring", cut);
                Expression::Assign(Place::of("s"), self.pick(&["", "@"]), Box::new(text))
            }
            _ => Expression::Call("out", self.several(|this| this.any(DEPTH))),
        }
    }

    pub(super) fn small(&mut self) -> Expression {
        Expression::digit(self.rng.u8(..4))
    }

    fn begin(&mut self) {
        let places = if self.context.changes_globals { 4 } else { 2 };
        self.context.scratch = (0..places).collect();
        self.rng.shuffle(&mut self.context.scratch);
        self.context.in_test = false;
    }
}

impl Generator {
    fn several(&mut self, mut make: impl FnMut(&mut Self) -> Expression) -> Vec<Expression> {
        (0..self.rng.usize(1..4)).map(|_| make(self)).collect()
    }

    fn is_leaf(&mut self, depth: u8) -> bool {
        depth == 0 || self.chance(30) || !self.spend()
    }

    fn any(&mut self, depth: u8) -> Expression {
        match self.rng.u8(..10) {
            0..7 => self.number(depth),
            7..9 => self.text(depth),
            _ => self.list(depth),
        }
    }

    fn condition(&mut self, depth: u8) -> Expression {
        if self.is_leaf(depth) {
            return self.number(depth);
        }
        let depth = depth - 1;
        match self.rng.u8(..14) {
            0..7 => {
                let operator = self.pick(&["&&", "||"]);
                Expression::infix(self.condition(depth), operator, self.condition(depth))
            }
            7..9 => Expression::Prefix("!", Box::new(self.condition(depth))),
            9..11 => {
                let operator = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
                Expression::infix(self.number(depth), operator, self.number(depth))
            }
            11 => Expression::infix(self.text(depth), self.pick(&["==", "!="]), self.text(depth)),
            12 => Expression::infix(self.number(depth), "in", self.list(depth)),
            _ => {
                let brackets = [self.pick(&['|', '<']), self.pick(&['|', '>'])];
                let parts = [self.number(depth), self.small(), self.number(depth)];
                Expression::Range(brackets, Box::new(parts))
            }
        }
    }

    fn number(&mut self, depth: u8) -> Expression {
        if self.is_leaf(depth) {
            return self.number_leaf();
        }
        let inner = depth - 1;
        match self.rng.u8(..26) {
            0..6 => Expression::infix(
                self.number(inner),
                self.pick(ARITHMETIC),
                self.number(inner),
            ),
            6 => Expression::infix(self.number(inner), "xor", self.number(inner)),
            7 => Expression::infix(self.number(inner), "^", Expression::digit(2)),
            8..11 => {
                let operator = self.pick(&["-", "-", "-", "-", "~", "+"]);
                Expression::Prefix(operator, Box::new(self.number(inner)))
            }
            11..15 => self.condition(depth),
            15..17 => self.ternary(inner, Self::number),
            17..20 => self.side_effect(inner),
            20..22 if !self.helpers.is_empty() => {
                let arguments = vec![self.number(inner), self.number(inner)];
                let call = Expression::Call(self.pick(self.helpers), arguments);
                Expression::Call("float", vec![call])
            }
            22 => {
                let call = Expression::Apply(self.body(false), Box::new(self.number(inner)));
                Expression::Call("float", vec![call])
            }
            23 => Expression::Call("out", vec![self.number(inner)]),
            _ => self.built_in(inner),
        }
    }

    fn number_leaf(&mut self) -> Expression {
        let loops = self.context.loops.len();
        match self.rng.u8(..16) {
            0..4 => self.small(),
            4 => {
                let (spelling, value) = self.pick(NUMBERS);
                Expression::Number(spelling, value)
            }
            5..10 if loops > 0 => Expression::read(self.context.loops[self.rng.usize(..loops)].0),
            5..12 => Expression::Read(self.parameter()),
            _ => Expression::Read(self.global()),
        }
    }

    fn built_in(&mut self, depth: u8) -> Expression {
        match self.rng.u8(..12) {
            0..3 => Expression::Call(self.pick(&["int", "abs"]), vec![self.number(depth)]),
            3..5 => {
                let arguments = vec![self.number(depth), self.number(depth)];
                Expression::Call(self.pick(&["min", "max"]), arguments)
            }
            5 => Expression::Call("pow", vec![self.number(depth), Expression::digit(3)]),
            6 => Expression::Call("log", vec![Expression::digit(2), Expression::digit(8)]),
            7 => self.list(depth).method("size", Vec::new()),
            8 => self.list(depth).method("index", vec![self.number(depth)]),
            9 => self.text(depth).method("length", Vec::new()),
            10 => self.text(depth).method("starts", vec![self.text(depth)]),
            _ => Expression::Call("arraylen", vec![self.list(depth)]),
        }
    }

    fn ternary(&mut self, depth: u8, arm: fn(&mut Self, u8) -> Expression) -> Expression {
        let parts = [self.condition(depth), arm(self, depth), arm(self, depth)];
        Expression::Ternary(Box::new(parts))
    }

    fn text(&mut self, depth: u8) -> Expression {
        if self.is_leaf(depth) {
            let (spelling, text) = self.pick(TEXTS);
            return match self.chance(40) {
                true => Expression::read("s"),
                false => Expression::Text(spelling, text),
            };
        }
        let depth = depth - 1;
        match self.rng.u8(..10) {
            0..4 => {
                let operator = self.pick(&["@", "@", "SPC", "NL", "TAB"]);
                Expression::infix(self.any(depth), operator, self.any(depth))
            }
            4 | 5 => Expression::Prefix("@", Box::new(self.any(depth))),
            6 => self.ternary(depth, Self::text),
            7 => {
                let pattern = Expression::Text(r#""%s/%s""#, "%s/%s");
                Expression::Call("format", vec![pattern, self.any(depth), self.any(depth)])
            }
            _ => self
                .text(depth)
                .method("substring", self.slice_bounds(depth)),
        }
    }

    fn list(&mut self, depth: u8) -> Expression {
        match self.chance(40) {
            true => Expression::read("row"),
            false => self.fresh_list(depth),
        }
    }

    fn fresh_list(&mut self, depth: u8) -> Expression {
        let inner = depth.saturating_sub(1);
        match if depth == 0 { 0 } else { self.rng.u8(..12) } {
            0..9 => Expression::List(self.several(|this| this.number(inner))),
            9 => Expression::List(Vec::new()),
            10 => self.list(inner).method("indices", vec![self.number(inner)]),
            _ => self
                .list(inner)
                .method("subarray", self.slice_bounds(inner)),
        }
    }

    fn slice_bounds(&mut self, depth: u8) -> Vec<Expression> {
        let mut bounds = vec![self.small()];
        if self.chance(70) {
            bounds.push(self.number(depth));
        }
        bounds
    }

    /// A change used as a value. The machine reads a variable as late as it can, so these go to
    /// places that nothing else in the same expression mentions.
    fn side_effect(&mut self, depth: u8) -> Expression {
        let place = match self.context.scratch.pop() {
            None => return self.number_leaf(),
            Some(0) => Place::of("temp.u"),
            Some(1) => Place::of("temp.v"),
            Some(2) => self.element("spare", &[1]),
            Some(_) => Place {
                indexes: vec![Expression::digit(1), self.index(2)],
                ..self.element("grid", &[])
            },
        };
        self.change(place, depth)
    }

    fn change(&mut self, place: Place, depth: u8) -> Expression {
        let operator = match self.rng.u8(..10) {
            0..4 if !self.context.in_test => "",
            0..7 => self.pick(ARITHMETIC),
            _ => {
                return Expression::Step {
                    place,
                    operator: self.pick(&["++", "--"]),
                    postfix: self.chance(60),
                };
            }
        };
        Expression::Assign(place, operator, Box::new(self.number(depth)))
    }

    fn target(&mut self) -> Place {
        match self.context.changes_globals && self.chance(70) {
            true => self.global(),
            false => self.parameter(),
        }
    }

    fn parameter(&mut self) -> Place {
        Place::of(self.pick(&["temp.p", "temp.q"]))
    }

    fn global(&mut self) -> Place {
        match self.rng.u8(..16) {
            0..10 => Place::of(self.pick(&["a", "b", "this.n", "box.n"])),
            10 => Place {
                spelling: self.pick(BOX_SPELLINGS),
                ..Place::of("box.n")
            },
            11..14 => self.element("row", &[3]),
            // The second row is kept for `side_effect`.
            _ => self.element("grid", &[1, 2]),
        }
    }

    fn element(&mut self, variable: &'static str, sizes: &[u8]) -> Place {
        Place {
            indexes: sizes.iter().map(|&size| self.index(size)).collect(),
            one_bracket: self.chance(50),
            ..Place::of(variable)
        }
    }

    /// An index below `size`. It has no effects, as a compound assignment evaluates it twice.
    fn index(&mut self, size: u8) -> Expression {
        if size == 1 || self.chance(70) {
            return Expression::digit(self.rng.u8(..size));
        }
        let flag = Expression::read(self.pick(&["a", "b", "temp.p"]));
        Expression::infix(flag, self.pick(&["&", "&&", "<"]), Expression::digit(1))
    }
}
