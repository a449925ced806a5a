//! Names a function's locals after what they hold, where their use shows that.

use crate::Surroundings;
use crate::bytecode::{self, LOCALS, Op, Properties, Type, Variable};
use crate::syntax::{Function, Kind, Node, Script};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

/// Macros of the game's DEFINE.TXT that are also names given here. They are avoided even without
/// that file at hand, since the source will most likely be compiled beside it.
const GAME_MACROS: [&str; 6] = ["CHARACTER", "PARTICLE", "WINDOW", "RED", "GREEN", "BLUE"];

/// What the code does with one local.
#[derive(Clone, Copy, Default)]
struct Usage {
    is_used: bool,
    /// What the values assigned to it are called.
    sources: Vote,
    /// The properties that it is copied to.
    destinations: Vote,
    is_object: bool,
    is_stepped: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Vote {
    #[default]
    None,
    Unanimous(Hint),
    Split,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Hint {
    Word(&'static str),
    Property(u8),
}

type Usages = [Usage; 2 * LOCALS as usize];

/// The parameters and then the other locals, each with a name. The compiler numbers locals in
/// the order of their declarations, so unused ones below the highest are declared too.
pub(super) fn choose(
    entry: &bytecode::Function<'_>,
    function: &Function<'_>,
    script: &Script<'_>,
    surroundings: &Surroundings,
) -> Vec<(String, Variable)> {
    let mut usages = [Usage::default(); _];
    // A variable would hide a function of its name.
    let mut taken: FxHashSet<Cow<'_, [u8]>> = FxHashSet::default();
    for statement in &script.statements[function.statements.clone()] {
        let nodes = script.emitted(statement);
        note_usages(nodes, &mut usages);
        let calls = nodes.iter().filter(|node| node.token.kind == Kind::Name);
        taken.extend(calls.map(|node| node.token.text.into()));
    }
    let is_free = |name: &str| {
        !GAME_MACROS.contains(&name) && surroundings.defines().is_free_name(name.as_bytes())
    };

    let mut last_numbers: FxHashMap<Cow<'_, str>, usize> = FxHashMap::default();
    let mut named = Vec::new();
    for (at, variable) in locals(entry, &usages).into_iter().enumerate() {
        let is_parameter = at < function.parameter_count;
        let usage = usages[variable.local_index()];
        let meaning = usage.meaning(is_parameter, surroundings.properties());
        let has_meaning = meaning.is_some();
        let stem = meaning.unwrap_or(Cow::Borrowed(match variable {
            _ if is_parameter => "arg",
            _ if !usage.is_used => "unused",
            Variable::Float(_) => "real",
            _ => "var",
        }));
        let number = last_numbers.entry(stem.clone()).or_default();
        let name = loop {
            *number += 1;
            let name = match *number {
                1 if has_meaning && is_free(&stem.to_ascii_uppercase()) => stem.to_string(),
                // `i2` would name a local by its number, and `stat1` followed by 2 would mislead.
                _ if stem.len() == 1 || stem.ends_with(|last: char| last.is_ascii_digit()) => {
                    format!("{stem}_{number}")
                }
                _ => format!("{stem}{number}"),
            };
            let folded = name.to_ascii_uppercase();
            if is_free(&folded) && taken.insert(folded.into_bytes().into()) {
                break name;
            }
        };
        named.push((name, variable));
    }
    named
}

/// The parameters, and the locals up to the highest of each type that is used.
fn locals(entry: &bytecode::Function<'_>, usages: &Usages) -> Vec<Variable> {
    let mut counts = [0; 2];
    let mut variables = Vec::new();
    for kind in entry.parameters() {
        // Parameters beyond the last local have none of their own, and no code can use them.
        variables.push(Variable::local(kind, counts[kind as usize].min(LOCALS - 1)));
        counts[kind as usize] = LOCALS.min(counts[kind as usize] + 1);
    }
    for kind in [Type::Int, Type::Float] {
        let local = |number| Variable::local(kind, number);
        let highest = (0..LOCALS).rfind(|&number| usages[local(number).local_index()].is_used);
        variables.extend((counts[kind as usize]..highest.map_or(0, |it| it + 1)).map(local));
    }
    variables
}

fn note_usages(nodes: &[Node<'_>], usages: &mut Usages) {
    let kind = |at: usize| nodes.get(at).map(|node| node.token.kind);
    for (at, node) in nodes.iter().enumerate() {
        let Kind::Variable(variable) = node.token.kind else {
            continue;
        };
        let usage = &mut usages[variable.local_index()];
        usage.is_used = true;
        match (kind(at.wrapping_sub(1)), kind(at + 1)) {
            _ if matches!(variable, Variable::Property { .. }) => usage.is_object = true,
            (Some(Kind::Operator(Op::EQUALS)), _) => usage.sources.add(kind(at.wrapping_sub(2))),
            (Some(Kind::Operator(Op::INCREMENT | Op::DECREMENT)), _) => usage.is_stepped = true,
            (_, Some(Kind::Operator(Op::EQUALS))) => usage.destinations.add(kind(at + 2)),
            _ => {}
        }
    }
}

impl Usage {
    fn meaning(self, is_parameter: bool, properties: &Properties) -> Option<Cow<'static, str>> {
        // A parameter's first value comes from the caller, so what is assigned later says little.
        (self.sources.name(properties).filter(|_| !is_parameter))
            .or(self.is_object.then_some("object".into()))
            .or(self.is_stepped.then_some("count".into()))
            .or_else(|| self.destinations.name(properties))
    }
}

impl Vote {
    /// Counts the value that ends in a node of this kind, if it suggests a name.
    fn add(&mut self, value: Option<Kind>) {
        if let Some(vote) = value.and_then(hint).map(Self::Unanimous) {
            let agrees = *self == Self::None || *self == vote;
            *self = if agrees { vote } else { Self::Split };
        }
    }

    fn name(self, properties: &Properties) -> Option<Cow<'static, str>> {
        match self {
            Self::Unanimous(Hint::Word(word)) => Some(word.into()),
            Self::Unanimous(Hint::Property(index)) => {
                let name = properties.spelling(index)?.to_ascii_lowercase();
                // A name like that of a local would stay one with any suffix.
                let is_local = matches!(name.as_bytes(), [b'i' | b'f', b'0'..=b'9', ..]);
                (!is_local).then(|| name.into())
            }
            _ => None,
        }
    }
}

fn hint(kind: Kind) -> Option<Hint> {
    Some(Hint::Word(match kind {
        Kind::Variable(Variable::Property { index, .. }) => return Some(Hint::Property(index)),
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
    }))
}
