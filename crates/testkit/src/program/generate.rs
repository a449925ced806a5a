//! Random functions and statements. Every loop counts its passes, so every program ends.

use fastrand::Rng;

use super::tree::{Case, Expression, Loop, Place, Script, Statement};

const HELPERS: [&str; 3] = ["first", "second", "third"];
const COUNTERS: [&str; 3] = ["temp.i", "temp.j", "temp.k"];
const LABELS: [&str; 3] = ["outer", "middle", "inner"];

pub(super) fn script(seed: u64) -> Script {
    let mut rng = Rng::with_seed(seed);
    let size = [4, 8, 16, 40, 100][rng.usize(..5)];
    let mut generator = Generator {
        rng,
        fuel: 0,
        helpers: &[],
        controls: 0,
        context: Context::default(),
    };

    let mut functions = Vec::new();
    for count in 0..generator.rng.usize(..=HELPERS.len()) {
        generator.fuel = size / 3;
        functions.push((HELPERS[count], generator.body(false)));
        generator.helpers = &HELPERS[..=count];
    }
    generator.fuel = size;
    functions.push(("main", generator.body(true)));

    let arguments = vec![generator.small(), generator.small()];
    let result = Expression::Call("main", arguments);
    let globals = ["a", "b", "s", "this.n", "box.n", "row", "spare", "grid"];
    let functions_above = if generator.chance(15) {
        generator.rng.usize(..=functions.len())
    } else {
        0
    };
    Script {
        top_level: vec![
            Expression::Call("out", vec![result]).statement(),
            show(&globals),
        ],
        functions,
        functions_above,
    }
}

fn show(variables: &[&'static str]) -> Statement {
    let values = variables.iter().copied().map(Expression::read).collect();
    Expression::Call("out", values).statement()
}

pub(super) struct Generator {
    pub(super) rng: Rng,
    /// How many more nodes that hold others may be made.
    fuel: usize,
    /// The functions that may be called: only earlier ones, so that nothing recurses.
    pub(super) helpers: &'static [&'static str],
    controls: usize,
    pub(super) context: Context,
}

/// What surrounds the code being made, within one function.
#[derive(Default)]
pub(super) struct Context {
    /// Only `main` changes globals. The machine reads a variable as late as it can, so a call that
    /// changed one in the middle of an expression would have no single meaning.
    pub(super) changes_globals: bool,
    /// The places that the current expression may still change, by number; see `side_effect`.
    pub(super) scratch: Vec<u8>,
    /// Inside the test of an `if` or a loop, where `=` may mean `==`.
    pub(super) in_test: bool,
    /// Each enclosing loop's counter and label.
    pub(super) loops: Vec<(&'static str, Option<&'static str>)>,
    in_switch: bool,
}

impl Generator {
    pub(super) fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// Takes the fuel for one node, if there is any.
    pub(super) fn spend(&mut self) -> bool {
        let has_fuel = self.fuel > 0;
        self.fuel = self.fuel.saturating_sub(1);
        has_fuel
    }

    /// The statements of a function or lambda with the parameters `temp.p` and `temp.q`.
    pub(super) fn body(&mut self, changes_globals: bool) -> Vec<Statement> {
        let inner = Context {
            changes_globals,
            ..Context::default()
        };
        let outer = std::mem::replace(&mut self.context, inner);
        let mut body = self.statements(4);
        body.push(show(&["temp.p", "temp.q", "temp.u", "temp.v"]));
        match self.rng.u8(..8) {
            0 => {}
            1 => body.push(Statement::If(self.test(), Box::new(self.result()), None)),
            _ => body.push(self.result()),
        }
        self.context = outer;
        body
    }

    fn statements(&mut self, depth: u8) -> Vec<Statement> {
        let count = self.rng.usize(1..4);
        (0..count).map(|_| self.statement(depth)).collect()
    }

    fn statement(&mut self, depth: u8) -> Statement {
        if depth == 0 || self.chance(35) || !self.spend() {
            return self.simple();
        }
        match self.rng.u8(..14) {
            0..4 => {
                let (test, then) = (self.test(), self.branch(depth));
                let otherwise = self.chance(45).then(|| self.branch(depth));
                Statement::If(test, then, otherwise)
            }
            4..9 if self.context.loops.len() < COUNTERS.len() => self.repetition(depth),
            9..11 => self.switch(depth),
            11 => Statement::With(self.pick(&["box", "box", "null"]), self.branch(depth)),
            12 => {
                self.controls += 1;
                let name = format!("control{}", self.controls);
                let mut body = vec![Expression::assign("this.n", self.small()).statement()];
                body.extend(self.statements(depth - 1));
                Statement::New(name, body)
            }
            _ => Statement::Block(self.statements(depth - 1)),
        }
    }

    /// Braces change the reference's bytes, so bodies come with and without them.
    fn branch(&mut self, depth: u8) -> Box<Statement> {
        Box::new(if self.chance(60) {
            Statement::Block(self.statements(depth - 1))
        } else {
            self.statement(depth - 1)
        })
    }

    fn simple(&mut self) -> Statement {
        match self.rng.u8(..40) {
            0 => Statement::Effects(Vec::new()),
            1 => Statement::Effects(vec![self.effect(), self.effect()]),
            2..4 => self.value().statement(),
            4..10 => {
                let exit = self.exit();
                if self.chance(25) {
                    return exit;
                }
                Statement::If(self.test(), Box::new(exit), None)
            }
            _ => self.effect().statement(),
        }
    }

    fn exit(&mut self) -> Statement {
        let loops = self.context.loops.len();
        if loops > 0 && self.chance(85) {
            let label = self.context.loops[self.rng.usize(..loops)].1;
            if self.chance(50) {
                Statement::Break(label)
            } else {
                Statement::Continue(label)
            }
        } else if self.context.in_switch && self.chance(70) {
            Statement::Break(None)
        } else {
            self.result()
        }
    }

    fn result(&mut self) -> Statement {
        Statement::Return(self.chance(90).then(|| self.value()))
    }

    fn repetition(&mut self, depth: u8) -> Statement {
        let level = self.context.loops.len();
        let counter = COUNTERS[level];
        let label = self.chance(30).then_some(LABELS[level]);
        let start = Expression::assign(counter, Expression::digit(0));
        let step = Expression::Step {
            place: Place::of(counter),
            operator: "++",
            postfix: true,
        };
        let mut before = None;
        let mut guard = None;
        let kind = match self.rng.u8(..10) {
            0..3 => Loop::Each(Place::of(counter), self.fixed_list()),
            3..6 => Loop::For {
                start,
                test: Some(self.bounded_test(Expression::read(counter))),
                step: Some(step),
            },
            6 => {
                let is_done = Expression::infix(step, ">", Expression::digit(2));
                guard = Some(Statement::If(
                    is_done,
                    Box::new(Statement::Break(None)),
                    None,
                ));
                Loop::For {
                    start,
                    test: None,
                    step: None,
                }
            }
            kind => {
                before = Some(start.statement());
                let test = self.bounded_test(step);
                if kind == 7 {
                    Loop::Do(test)
                } else {
                    Loop::While(test)
                }
            }
        };

        self.context.loops.push((counter, label));
        let mut body = self.branch(depth);
        self.context.loops.pop();

        if let Some(guard) = guard {
            body = Box::new(Statement::Block(vec![guard, *body]));
        }
        let repetition = Statement::Loop(label, kind, body);
        match before {
            Some(start) => Statement::Block(vec![start, repetition]),
            None => repetition,
        }
    }

    /// A test that is false once `passes` reaches a small bound.
    fn bounded_test(&mut self, passes: Expression) -> Expression {
        let bound = Expression::infix(passes, "<", Expression::digit(self.rng.u8(1..4)));
        match self.rng.u8(..8) {
            0 | 1 => Expression::infix(bound, "&&", self.test()),
            2 => {
                let never = Expression::infix(self.test(), "&&", Expression::digit(0));
                Expression::infix(bound, "||", never)
            }
            _ => bound,
        }
    }

    fn switch(&mut self, depth: u8) -> Statement {
        let selector = Expression::infix(self.number_value(), "%", Expression::digit(4));
        let mut labels = vec![Some(0), Some(1), Some(2), Some(3), None];
        self.rng.shuffle(&mut labels);
        labels.truncate(self.rng.usize(..=5));

        let was_in_switch = std::mem::replace(&mut self.context.in_switch, true);
        let mut cases = Vec::new();
        for label in labels {
            let mut body = Vec::new();
            if self.chance(80) {
                body = self.statements(depth - 1);
                body.extend(self.chance(65).then_some(Statement::Break(None)));
            }
            cases.push(Case { label, body });
        }
        self.context.in_switch = was_in_switch;
        Statement::Switch(selector, cases)
    }
}
