//! Turns the tree into source, with no more parentheses than the language needs.

use super::tree::{APPLY, Case, Expression, Loop, PRELUDE, Place, Script, Statement};

// How tightly an expression holds together, loosest first. Infix operators lie between.
const ASSIGNMENT: u8 = 1;
const TERNARY: u8 = 2;
const SUM: u8 = 10;
const PREFIX: u8 = 12;
const OPERAND: u8 = 13;
const CHAIN: u8 = 14;

pub(super) fn source(script: &Script) -> String {
    let mut parts: Vec<_> = script
        .functions
        .iter()
        .map(|(name, body)| format!("function {name}(temp.p, temp.q) {}\n", block(body)))
        .collect();
    parts.insert(script.functions_above, statements(&script.top_level));
    let code = parts.concat();
    let apply = if code.contains("apply(") { APPLY } else { "" };
    format!("{PRELUDE}{code}{apply}")
}

fn statements(list: &[Statement]) -> String {
    list.iter().map(|item| statement(item) + "\n").collect()
}

fn block(list: &[Statement]) -> String {
    braced(&statements(list))
}

fn braced(text: &str) -> String {
    let lines: String = text.lines().flat_map(|line| ["  ", line, "\n"]).collect();
    format!("{{\n{lines}}}")
}

fn statement(node: &Statement) -> String {
    let labelled = |word, label: &Option<&str>| match label {
        Some(label) => format!("{word} {label};"),
        None => format!("{word};"),
    };
    match node {
        Statement::Effects(effects) => match list(effects) {
            // At the start of a statement, `{}` is a block.
            text if text.starts_with("{}") => format!("({text});"),
            text => text + ";",
        },
        Statement::Block(body) => block(body),
        Statement::If(test, then, None) => format!("if ({}) {}", whole(test), statement(then)),
        Statement::If(test, then, Some(otherwise)) => {
            let then = match **then {
                Statement::If(..) | Statement::Loop(..) | Statement::With(..) => {
                    // These could end in an `if`, which would take the `else`.
                    braced(&statement(then))
                }
                _ => statement(then),
            };
            format!("if ({}) {then} else {}", whole(test), statement(otherwise))
        }
        Statement::Loop(None, kind, body) => repetition(kind, body),
        Statement::Loop(Some(label), kind, body) => format!("{label}: {}", repetition(kind, body)),
        Statement::Switch(selector, cases) => {
            let cases: String = cases.iter().map(case).collect();
            format!("switch ({}) {}", whole(selector), braced(&cases))
        }
        Statement::With(owner, body) => format!("with ({owner}) {}", statement(body)),
        Statement::New(name, body) => format!("new Control(\"{name}\") {}", block(body)),
        Statement::Break(label) => labelled("break", label),
        Statement::Continue(label) => labelled("continue", label),
        Statement::Return(None) => "return;".to_owned(),
        Statement::Return(Some(value)) => format!("return {};", whole(value)),
    }
}

fn repetition(kind: &Loop, body: &Statement) -> String {
    let body = statement(body);
    let optional = |part: &Option<Expression>| part.as_ref().map(whole).unwrap_or_default();
    match kind {
        Loop::For { start, test, step } => {
            let (test, step) = (optional(test), optional(step));
            format!("for ({}; {test}; {step}) {body}", whole(start))
        }
        Loop::While(test) => format!("while ({}) {body}", whole(test)),
        Loop::Do(test) => format!("do {} while ({});", do_body(body), whole(test)),
        Loop::Each(item, items) => format!("for ({} : {}) {body}", place(item), whole(items)),
    }
}

/// `do` is also a name, so that `do (a);` is a call and `do;` a read. Only a word or a block can
/// start the body of the loop.
fn do_body(body: String) -> String {
    match body.starts_with(|first: char| first == '{' || first.is_ascii_alphabetic()) {
        true => body,
        false => braced(&body),
    }
}

fn case(case: &Case) -> String {
    match case.label {
        Some(number) => format!("case {number}:\n{}", statements(&case.body)),
        None => format!("default:\n{}", statements(&case.body)),
    }
}

fn whole(node: &Expression) -> String {
    at_least(ASSIGNMENT, node)
}

fn list(items: &[Expression]) -> String {
    items.iter().map(whole).collect::<Vec<_>>().join(", ")
}

fn at_least(level: u8, node: &Expression) -> String {
    match expression(node) {
        (text, own) if own < level => format!("({text})"),
        (text, _) => text,
    }
}

fn expression(node: &Expression) -> (String, u8) {
    match node {
        Expression::Number(spelling, _) => ((*spelling).to_owned(), OPERAND),
        Expression::Text(spelling, _) => ((*spelling).to_owned(), CHAIN),
        Expression::List(items) => (format!("{{{}}}", list(items)), OPERAND),
        Expression::Read(target) => (place(target), CHAIN),
        // Prefix `@` reaches far to the right, so it is never left bare as an operand.
        Expression::Prefix("@", operand) => (format!("@{}", at_least(SUM, operand)), ASSIGNMENT),
        Expression::Prefix(operator, operand) => {
            (format!("{operator}{}", at_least(OPERAND, operand)), PREFIX)
        }
        Expression::Infix(operator, operands) => infix(operator, operands),
        Expression::Ternary(parts) => {
            let [test, then, otherwise] = &**parts;
            let (test, otherwise) = (at_least(TERNARY + 1, test), at_least(TERNARY, otherwise));
            (format!("{test} ? {} : {otherwise}", whole(then)), TERNARY)
        }
        Expression::Range([open, close], parts) => {
            let [value, low, high] = parts.each_ref().map(|part| at_least(SUM, part));
            (format!("({value} in {open}{low}, {high}{close})"), CHAIN)
        }
        Expression::Assign(target, operator, value) => {
            let text = format!("{} {operator}= {}", place(target), whole(value));
            (text, ASSIGNMENT)
        }
        Expression::Step {
            place: target,
            operator,
            postfix,
        } => match postfix {
            true => (place(target) + operator, OPERAND),
            false => (format!("{operator}{}", place(target)), PREFIX),
        },
        Expression::Call(name, arguments) => (format!("{name}({})", list(arguments)), OPERAND),
        Expression::Method(receiver, name, arguments) => {
            let receiver = at_least(CHAIN, receiver);
            (format!("{receiver}.{name}({})", list(arguments)), CHAIN)
        }
        Expression::Apply(body, argument) => {
            let lambda = format!("function (temp.p, temp.q) {}", block(body));
            (format!("apply({lambda}, {})", whole(argument)), CHAIN)
        }
    }
}

fn infix(operator: &str, [left, right]: &[Expression; 2]) -> (String, u8) {
    let level = match operator {
        "||" => 3,
        "&&" => 4,
        "&" | "|" | "xor" | "<<" | ">>" => 5,
        "@" | "SPC" | "NL" | "TAB" => 6,
        "<" | "<=" => 7,
        ">" | ">=" => 8,
        "==" | "!=" | "in" => 9,
        "+" | "-" => SUM,
        _ => SUM + 1,
    };
    // Nothing settles what a sign does before a power, so the base is always one operand.
    let left = at_least(if operator == "^" { OPERAND } else { level }, left);
    let right = at_least(level + 1, right);
    (format!("{left} {operator} {right}"), level)
}

fn place(target: &Place) -> String {
    let indexes: Vec<_> = target.indexes.iter().map(whole).collect();
    if indexes.is_empty() {
        return target.spelling.to_owned();
    }
    let between = if target.one_bracket { ", " } else { "][" };
    format!("{}[{}]", target.spelling, indexes.join(between))
}
