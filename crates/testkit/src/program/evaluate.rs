//! What a script means, read straight from its tree.

mod operations;

use std::collections::HashMap;
use std::ops::ControlFlow::{self, Break, Continue};

use super::tree::{Case, Expression, Loop, Place, Script, Statement};
use crate::scalar;
use operations::Value::{self, List, Number, Text};

pub(super) fn trace(script: &Script) -> Vec<String> {
    let numbers = |items: &[f64]| List(items.iter().copied().map(Number).collect());
    let globals = [
        ("a", Number(1.0)),
        ("b", Number(0.0)),
        ("s", Text("ab".to_owned())),
        ("this.n", Number(3.0)),
        ("box.n", Number(4.0)),
        ("row", numbers(&[5.0, 0.0, 7.0])),
        ("spare", numbers(&[1.0, 2.0])),
        (
            "grid",
            List(vec![numbers(&[1.0, 2.0]), numbers(&[3.0, 4.0])]),
        ),
    ];
    let mut evaluation = Evaluation {
        script,
        globals: globals.map(|(name, value)| (name.to_owned(), value)).into(),
        frame: Frame::default(),
        trace: Vec::new(),
    };
    evaluation.invoke(&script.top_level, Vec::new());
    evaluation.trace
}

struct Evaluation<'a> {
    script: &'a Script,
    globals: HashMap<String, Value>,
    frame: Frame<'a>,
    trace: Vec<String>,
}

#[derive(Default)]
struct Frame<'a> {
    locals: HashMap<&'static str, Value>,
    /// The object of the innermost `with` or `new` block.
    scope: Option<&'a str>,
}

/// Why a statement did not run to its end.
enum Exit {
    Break(Option<&'static str>),
    Continue(Option<&'static str>),
    Return(Value),
}

type Flow = ControlFlow<Exit>;

impl<'a> Evaluation<'a> {
    fn invoke(&mut self, body: &'a [Statement], arguments: Vec<Value>) -> Value {
        let frame = Frame {
            locals: ["temp.p", "temp.q"].into_iter().zip(arguments).collect(),
            scope: None,
        };
        let caller = std::mem::replace(&mut self.frame, frame);
        let flow = self.run_all(body);
        self.frame = caller;
        match flow {
            Break(Exit::Return(value)) => value,
            _ => Number(0.0),
        }
    }

    fn run_all(&mut self, statements: &'a [Statement]) -> Flow {
        statements.iter().try_for_each(|item| self.run(item))
    }

    fn run(&mut self, statement: &'a Statement) -> Flow {
        match statement {
            Statement::Effects(effects) => {
                self.in_order(effects);
            }
            Statement::Block(body) => self.run_all(body)?,
            Statement::If(test, then, otherwise) => {
                if self.holds(test) {
                    self.run(then)?;
                } else if let Some(otherwise) = otherwise {
                    self.run(otherwise)?;
                }
            }
            Statement::Loop(own, kind, body) => match self.repeat(*own, kind, body) {
                Break(Exit::Break(label)) if label.is_none() || label == *own => {}
                flow => flow?,
            },
            Statement::Switch(selector, cases) => self.switch(selector, cases)?,
            Statement::With("null", _) => {}
            Statement::With(owner, body) => self.within(owner, std::slice::from_ref(body))?,
            Statement::New(name, body) => {
                self.trace.push(format!("new Control({name})"));
                self.within(name, body)?;
                self.record("addcontrol", name);
            }
            Statement::Break(label) => Break(Exit::Break(*label))?,
            Statement::Continue(label) => Break(Exit::Continue(*label))?,
            Statement::Return(None) => Break(Exit::Return(Number(0.0)))?,
            Statement::Return(Some(value)) => Break(Exit::Return(self.value(value)))?,
        }
        Continue(())
    }

    fn repeat(&mut self, own: Option<&str>, kind: &'a Loop, body: &'a Statement) -> Flow {
        let pass = |this: &mut Self| match this.run(body) {
            Break(Exit::Continue(label)) if label.is_none() || label == own => Continue(()),
            flow => flow,
        };
        match kind {
            Loop::For { start, test, step } => {
                self.value(start);
                while test.as_ref().is_none_or(|test| self.holds(test)) {
                    pass(self)?;
                    self.in_order(step.as_slice());
                }
            }
            Loop::While(test) | Loop::Do(test) => {
                if matches!(kind, Loop::Do(_)) {
                    pass(self)?;
                }
                while self.holds(test) {
                    pass(self)?;
                }
            }
            Loop::Each(variable, list) => {
                for item in self.value(list).items() {
                    *self.cell(variable) = item.clone();
                    pass(self)?;
                }
            }
        }
        Continue(())
    }

    fn switch(&mut self, selector: &'a Expression, cases: &'a [Case]) -> Flow {
        let selected = self.value(selector).number();
        let matches = |label: u8| scalar::compare(label.into(), selected).is_eq();
        let first = (cases
            .iter()
            .position(|case| case.label.is_some_and(matches)))
        .or_else(|| cases.iter().position(|case| case.label.is_none()))
        .unwrap_or(cases.len());
        match cases[first..]
            .iter()
            .try_for_each(|case| self.run_all(&case.body))
        {
            Break(Exit::Break(None)) => Continue(()),
            flow => flow,
        }
    }

    fn within(&mut self, owner: &'a str, body: &'a [Statement]) -> Flow {
        let outer = self.frame.scope.replace(owner);
        let flow = self.run_all(body);
        self.frame.scope = outer;
        flow
    }

    fn record(&mut self, name: &str, arguments: &str) {
        self.trace.push(match self.frame.scope {
            Some(owner) => format!("{owner}.{name}({arguments})"),
            None => format!("{name}({arguments})"),
        });
    }

    fn holds(&mut self, test: &'a Expression) -> bool {
        self.value(test).number() != 0.0
    }

    fn value(&mut self, expression: &'a Expression) -> Value {
        match expression {
            Expression::Number(_, number) => Number(*number),
            Expression::Text(_, text) => Text((*text).to_owned()),
            Expression::List(items) => List(self.last_to_first(items)),
            Expression::Read(place) => self.cell(place).clone(),
            Expression::Prefix(operator, operand) => {
                operations::prefix(operator, &self.value(operand))
            }
            Expression::Infix(operator, operands) => {
                let [left, right] = &**operands;
                match *operator {
                    "&&" => (self.holds(left) && self.holds(right)).into(),
                    "||" => (self.holds(left) || self.holds(right)).into(),
                    _ => operations::infix(&self.value(left), operator, &self.value(right)),
                }
            }
            Expression::Ternary(parts) => {
                let arm = if self.holds(&parts[0]) { 1 } else { 2 };
                self.value(&parts[arm])
            }
            Expression::Range([open, close], parts) => {
                let [value, low, high] = parts.each_ref().map(|part| self.value(part).number());
                scalar::in_range(value, low, high, *open == '<', *close == '>').into()
            }
            Expression::Assign(place, operator, value) => {
                let mut value = self.value(value);
                let cell = self.cell(place);
                if !operator.is_empty() {
                    value = operations::infix(cell, operator, &value);
                }
                cell.clone_from(&value);
                value
            }
            Expression::Step {
                place,
                operator,
                postfix,
            } => {
                let cell = self.cell(place);
                let before = cell.clone();
                *cell = operations::infix(&before, &operator[..1], &Number(1.0));
                if *postfix { before } else { cell.clone() }
            }
            Expression::Call(name, arguments) => self.call(name, arguments),
            Expression::Method(receiver, name, arguments) => {
                operations::method(&self.value(receiver), name, &self.in_order(arguments))
            }
            Expression::Apply(body, argument) => {
                let arguments = vec![self.value(argument), Number(1.0)];
                self.invoke(body, arguments)
            }
        }
    }

    fn call(&mut self, name: &str, arguments: &'a [Expression]) -> Value {
        let arguments = self.last_to_first(arguments);
        let functions = &self.script.functions;
        if let Some((_, body)) = functions.iter().find(|(own, _)| *own == name) {
            self.invoke(body, arguments)
        } else if name == "out" {
            self.record(name, &operations::show(&arguments));
            Number(0.0)
        } else {
            operations::function(name, &arguments)
        }
    }

    fn in_order(&mut self, expressions: &'a [Expression]) -> Vec<Value> {
        expressions.iter().map(|item| self.value(item)).collect()
    }

    /// GS2 evaluates arguments and list items from the right.
    fn last_to_first(&mut self, expressions: &'a [Expression]) -> Vec<Value> {
        let mut values: Vec<_> = expressions
            .iter()
            .rev()
            .map(|item| self.value(item))
            .collect();
        values.reverse();
        values
    }

    fn cell(&mut self, place: &'a Place) -> &mut Value {
        let indexes = self.in_order(&place.indexes);
        let variable = if place.variable.starts_with("temp.") {
            self.frame
                .locals
                .entry(place.variable)
                .or_insert(Number(0.0))
        } else {
            let this = self.frame.scope.unwrap_or("this");
            let name = place.variable.replace("this", this);
            self.globals.entry(name).or_insert(Number(0.0))
        };
        indexes.iter().fold(variable, |list, index| match list {
            List(items) => &mut items[index.number() as usize],
            _ => unreachable!("only lists are indexed"),
        })
    }
}
