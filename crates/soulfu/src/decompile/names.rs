//! Names a function's locals after what they hold, where their use shows that.

use crate::Surroundings;
use crate::bytecode::{self, LOCALS, Op, Properties, Type, Variable};
use crate::syntax::{Function, Kind, Node, Script, is_free_name};
use rustc_hash::{FxHashMap, FxHashSet};

/// What the code does with one local.
#[derive(Default)]
struct Usage {
    /// What the values assigned to it are called, if they have names.
    sources: Vec<String>,
    /// The properties that it is copied to.
    destinations: Vec<String>,
    is_object: bool,
    is_stepped: bool,
}

/// The parameters and then the other locals, each with a name. The compiler numbers locals in
/// the order of their declarations, so unused ones below the highest are declared too.
pub(super) fn choose(
    entry: &bytecode::Function<'_>,
    function: &Function<'_>,
    script: &Script<'_>,
    surroundings: &Surroundings,
) -> Vec<(String, Variable)> {
    let mut usages = FxHashMap::default();
    // A variable would hide a function of its name.
    let mut taken = FxHashSet::default();
    for statement in &script.statements[function.statements.clone()] {
        let nodes = script.emitted(statement);
        note_usages(nodes, &mut usages, surroundings.properties());
        taken.extend(
            nodes
                .iter()
                .filter(|node| node.token.kind == Kind::Name)
                .map(|node| node.token.text.to_vec()),
        );
    }

    let mut counts = [0u8; 2];
    let mut next = |kind: Type| {
        let number = counts[kind as usize];
        counts[kind as usize] = number.saturating_add(1);
        Variable::local(kind, number)
    };
    let mut variables: Vec<_> = entry.parameters().map(&mut next).collect();
    let parameter_count = variables.len();
    for kind in [Type::Int, Type::Float] {
        let used = (0..LOCALS).rfind(|&number| usages.contains_key(&Variable::local(kind, number)));
        variables.extend(
            (counts[kind as usize]..used.map_or(0, |highest| highest + 1))
                .map(|number| Variable::local(kind, number)),
        );
    }

    let mut last_numbers: FxHashMap<&str, usize> = FxHashMap::default();
    let mut named = Vec::with_capacity(variables.len());
    for (at, variable) in variables.into_iter().enumerate() {
        let usage = usages.get(&variable);
        let meaning = usage.and_then(|usage| usage.meaning(at < parameter_count));
        let stem = meaning.unwrap_or(match variable {
            _ if at < parameter_count => "arg",
            _ if usage.is_none() => "unused",
            Variable::Float(_) => "real",
            _ => "var",
        });
        let number = last_numbers.entry(stem).or_default();
        let name = loop {
            *number += 1;
            let name = match *number {
                1 if meaning.is_some() => stem.to_owned(),
                // `i2` would name a local by its number, and `stat1` followed by 2 would mislead.
                _ if stem.len() == 1 || stem.ends_with(|last: char| last.is_ascii_digit()) => {
                    format!("{stem}_{number}")
                }
                _ => format!("{stem}{number}"),
            };
            let folded = name.to_ascii_uppercase().into_bytes();
            if is_free_name(&folded, surroundings.defines()) && taken.insert(folded) {
                break name;
            }
        };
        named.push((name, variable));
    }
    named
}

fn note_usages(
    nodes: &[Node<'_>],
    usages: &mut FxHashMap<Variable, Usage>,
    properties: &Properties,
) {
    let kind = |at: usize| nodes.get(at).map(|node| node.token.kind);
    for (at, node) in nodes.iter().enumerate() {
        let usage = match node.token.kind {
            Kind::Variable(Variable::Property { base, .. }) => {
                usages.entry(Variable::Int(base)).or_default().is_object = true;
                continue;
            }
            Kind::Variable(local) => usages.entry(local).or_default(),
            _ => continue,
        };
        match (kind(at.wrapping_sub(1)), kind(at + 1)) {
            (Some(Kind::Operator(Op::EQUALS)), _) => {
                usage.sources.extend(
                    kind(at.wrapping_sub(2)).and_then(|value| value_name(value, properties)),
                );
            }
            (Some(Kind::Operator(Op::INCREMENT | Op::DECREMENT)), _) => usage.is_stepped = true,
            (_, Some(Kind::Operator(Op::EQUALS))) => {
                usage
                    .destinations
                    .extend(kind(at + 2).and_then(|target| value_name(target, properties)));
            }
            _ => {}
        }
    }
}

impl Usage {
    fn meaning(&self, is_parameter: bool) -> Option<&str> {
        fn unanimous(names: &[String]) -> Option<&str> {
            names
                .first()
                .filter(|first| names.iter().all(|name| name == *first))
                .map(String::as_str)
        }
        // A parameter's first value comes from the caller, so what is assigned later says little.
        unanimous(&self.sources)
            .filter(|_| !is_parameter)
            .or(self.is_object.then_some("object"))
            .or(self.is_stepped.then_some("count"))
            .or(unanimous(&self.destinations))
    }
}

/// What the value that ends in a node of this kind is called.
fn value_name(kind: Kind, properties: &Properties) -> Option<String> {
    let name = match kind {
        Kind::Variable(Variable::Property { index, .. }) => {
            let name = properties.spelling(index)?.to_ascii_lowercase();
            // A name like that of a local would stay one with any suffix.
            return Some(name)
                .filter(|name| !matches!(name.as_bytes(), [b'i' | b'f', b'0'..=b'9', ..]));
        }
        Kind::String | Kind::Builtin(Op::STRING | Op::STRINGLANGUAGE) => "text",
        Kind::Builtin(Op::FINDSELF) => "self",
        Kind::Builtin(Op::FINDTARGET) => "target",
        Kind::Builtin(Op::FINDOWNER) => "owner",
        Kind::Builtin(Op::FINDBYINDEX) => "character",
        Kind::Builtin(Op::FINDPARTICLE) => "particle",
        Kind::Builtin(Op::FINDWINDOW) => "window",
        Kind::Builtin(Op::FINDBINDING) => "binding",
        Kind::Builtin(Op::FINDINDEX) => "index",
        Kind::Builtin(Op::SPAWN) => "child",
        Kind::Builtin(Op::FILEOPEN) => "file",
        Kind::Builtin(Op::ROLLDICE) => "roll",
        Kind::Builtin(Op::STRINGLENGTH) => "length",
        Kind::Builtin(Op::GETDIRECTION) => "direction",
        Kind::Builtin(Op::ROOMHEIGHTXY) => "height",
        _ => return None,
    };
    Some(name.into())
}
