//! The calls within SoulFu mods, as the game's linker resolves them.

use crate::{CompileOptions, Format, Info, Input, Kind, Report, Warnings, compile, detect, info};
use bytewright_core::graph::calls::{CallGraph, LinkKind, NodeId};
use bytewright_core::text;
use std::collections::{BTreeMap, HashMap};

/// Where a call looks for a function that its own script lacks.
const SHARED_SCRIPT: &str = "GENERIC";

/// The folder of a script's mod, and the name that the game has for the script.
type Key<'a> = (&'a str, String);

/// Adds the SoulFu scripts among `files`. Of a script in two forms, the source counts.
pub(super) fn add(files: &[Input<'_>], graph: &mut CallGraph, reports: &mut [Report<()>]) {
    let mut chosen = BTreeMap::<Key<'_>, usize>::new();
    for (index, file) in files.iter().enumerate() {
        if file.format() == Format::SoulFu && matches!(file.kind(), Kind::Source | Kind::Bytecode) {
            let entry = chosen.entry(key_of(file.name())).or_insert(index);
            if file.kind() == Kind::Source {
                *entry = index;
            }
        }
    }
    let (mut nodes, mut calls) = (Nodes::default(), Vec::new());
    for (key, &index) in &chosen {
        let mut report = outline(files[index].with_warnings(&Warnings::None));
        for function in report.output.take().into_iter().flat_map(|it| it.functions) {
            let caller = nodes.of(key, &text::mixed(&function.name), graph);
            calls.extend(
                function
                    .calls
                    .into_iter()
                    .map(|callee| (key, caller, callee)),
            );
        }
        reports[index] = report.map(drop);
    }
    for (key, caller, callee) in calls {
        let callee = text::mixed(&callee);
        let (script, function) = match callee.split_once('.') {
            Some(named) => named,
            None if nodes.has(key, &callee) => (&*key.1, &*callee),
            None => (SHARED_SCRIPT, &*callee),
        };
        // A callee that is not among the files lies in the mod's base.
        let callee = nodes.of(&(key.0, script.to_owned()), function, graph);
        graph.link(caller, callee, LinkKind::Call);
    }
}

fn key_of(path: &str) -> Key<'_> {
    let name = detect::base_name(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    (&path[..path.len() - name.len()], stem.to_ascii_uppercase())
}

fn outline(file: Input<'_>) -> Report<Info> {
    if file.kind() == Kind::Bytecode {
        return info(file);
    }
    let report = compile(file, &CompileOptions::default());
    let described = |script: &crate::Script| info(file.with_bytecode(&script.bytecode)).output;
    report.map(|scripts| scripts.first().and_then(described).unwrap_or_default())
}

#[derive(Default)]
struct Nodes<'a>(HashMap<Key<'a>, (NodeId, HashMap<String, NodeId>)>);

impl<'a> Nodes<'a> {
    fn has(&self, script: &Key<'a>, function: &str) -> bool {
        (self.0.get(script)).is_some_and(|(_, functions)| functions.contains_key(function))
    }

    /// The node of a function, which is added if it is new.
    fn of(&mut self, script: &Key<'a>, function: &str, graph: &mut CallGraph) -> NodeId {
        let name = || [script.0, &script.1].concat();
        let entry = self.0.entry(script.clone());
        let (node, functions) = entry.or_insert_with(|| (graph.add_script(name()), HashMap::new()));
        let entry = functions.entry(function.into());
        *entry.or_insert_with(|| graph.add_function(*node, function.into()))
    }
}
