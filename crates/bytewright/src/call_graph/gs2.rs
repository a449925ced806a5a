//! The calls and joins among GS2 scripts, as their bytecode names them.

use crate::hosted::{CLIENT_MARKER, Hosted};
use crate::{
    CompileOptions, Format, Info, Input, Kind, Report, Side, Warnings, compile, decompile, detect,
    info, npc_in,
};
use bytewright_core::graph::calls::{CallGraph, LinkKind, NodeId};
use bytewright_core::text;
use std::collections::{HashMap, HashSet};

/// A method that more scripts than this have as a public function says nothing about its object.
const MOST_OWNERS: usize = 4;

/// How many classes a call is looked for in.
const MOST_CLASSES: usize = 256;

/// One half of a script, or all of one that has no halves.
struct Script {
    name: String,
    /// The name by which it can be joined, in lower case.
    class: Option<String>,
    side: Option<Side>,
    joins: Vec<String>,
    outline: Info,
    /// The indexes of its functions, by their names in lower case.
    functions: HashMap<String, usize>,
}

/// A script's index, and that of one of its functions.
type End = (usize, Option<usize>);

/// Adds the GS2 scripts among `files`. Of a script in two forms, the source counts.
pub(super) fn add(files: &[Input<'_>], graph: &mut CallGraph, reports: &mut [Report<()>]) {
    let sources = files.iter().filter(|it| it.kind() == Kind::Source);
    let sources = HashSet::<_>::from_iter(sources.map(|it| stem_of(it.name())));
    let mut scripts = Vec::new();
    for (file, report) in files.iter().zip(reports) {
        let file = file.with_warnings(&Warnings::None);
        match (file.format(), file.kind()) {
            (Format::Gs2, Kind::Source | Kind::Other) => *report = read_source(file, &mut scripts),
            (Format::Gs2, Kind::Bytecode) if !sources.contains(stem_of(file.name())) => {
                *report = read_bytecode(file, &mut scripts);
            }
            _ => {}
        }
    }
    let links = Index::new(&mut scripts).links(&scripts);
    // A world has thousands of NPCs, and most of them keep to themselves.
    let reaching = links.iter().filter(|(from, to, _)| from.0 != to.0);
    let reaching = HashSet::<_>::from_iter(reaching.flat_map(|(from, to, _)| [from.0, to.0]));
    let mut nodes = HashMap::<End, NodeId>::new();
    for (index, script) in scripts.iter().enumerate() {
        if script.class.is_some() || reaching.contains(&index) {
            let whole = graph.add_script(script.name.clone());
            nodes.insert((index, None), whole);
            for (at, function) in script.outline.functions.iter().enumerate() {
                let node = graph.add_function(whole, plain_name(&function.name));
                nodes.insert((index, Some(at)), node);
            }
        }
    }
    for (from, to, kind) in links {
        if let Some((&from, &to)) = nodes.get(&from).zip(nodes.get(&to)) {
            graph.link(from, to, kind);
        }
    }
}

/// A server's half may be JavaScript, so its errors only keep it out.
fn read_source(file: Input<'_>, scripts: &mut Vec<Script>) -> Report<()> {
    let hosted = Hosted::of(file);
    let has_halves = |npc: Option<u32>| {
        let script = hosted.scripts.get(npc.map_or(0, |it| it as usize - 1));
        let text = script.map_or(&[][..], |it| &hosted.text[it.clone()]);
        memchr::memmem::find(text, CLIENT_MARKER).is_some()
    };
    let mut read = |side| {
        let options = CompileOptions {
            side: Some(side),
            ..CompileOptions::default()
        };
        compile(file, &options).map(|compiled| {
            for script in compiled {
                let half = has_halves(script.npc).then_some(side);
                if half.is_some() || side == Side::Client {
                    let outline = info(file.with_bytecode(&script.bytecode)).output;
                    let (joins, outline) = (&script.joined_classes, outline.unwrap_or_default());
                    scripts.push(Script::new(file, script.npc, half, joins, outline));
                }
            }
        })
    };
    if memchr::memmem::find(&hosted.text, CLIENT_MARKER).is_some() {
        let _ = read(Side::Server);
    }
    read(Side::Client)
}

fn read_bytecode(file: Input<'_>, scripts: &mut Vec<Script>) -> Report<()> {
    let source = decompile(file).output.map(|it| it.text).unwrap_or_default();
    let again = compile(Input::new("a.gs2", &source), &CompileOptions::default()).output;
    let joins = Vec::from_iter(again.into_iter().flatten().flat_map(|it| it.joined_classes));
    let npc = npc_in(file.name());
    info(file).map(|outline| scripts.push(Script::new(file, npc, None, &joins, outline)))
}

impl Script {
    fn new(
        file: Input<'_>,
        npc: Option<u32>,
        side: Option<Side>,
        joins: &[Vec<u8>],
        outline: Info,
    ) -> Self {
        let stem = stem_of(file.name());
        let mut name = stem.to_owned();
        name.extend(npc.map(|npc| format!(", NPC {npc}")));
        name.extend((side == Some(Side::Server)).then_some(" (server)"));
        let functions = outline.functions.iter().enumerate().rev();
        Self {
            name,
            class: (npc.is_none()).then(|| detect::base_name(stem).to_ascii_lowercase()),
            side,
            joins: Vec::from_iter(joins.iter().map(|it| text::mixed(it).into_owned())),
            functions: functions.map(|(at, it)| (key_of(&it.name), at)).collect(),
            outline,
        }
    }

    fn runs_beside(&self, other: &Self) -> bool {
        self.side
            .zip(other.side)
            .is_none_or(|(own, other)| own == other)
    }
}

/// Finds scripts by name.
struct Index {
    classes: HashMap<String, Vec<usize>>,
    public: HashMap<String, Vec<End>>,
}

impl Index {
    /// Adds an empty script for each class that is joined and missing, so that the join shows.
    fn new(scripts: &mut Vec<Script>) -> Self {
        let (mut classes, mut public) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (index, script) in scripts.iter().enumerate() {
            if let Some(class) = &script.class {
                classes.entry(class.clone()).or_default().push(index);
            }
            for (at, function) in script.outline.functions.iter().enumerate() {
                if function.name.starts_with(b"public.") {
                    public
                        .entry(key_of(&function.name))
                        .or_default()
                        .push((index, Some(at)));
                }
            }
        }
        // Where a server has a class of a name, a weapon's file of that name is not meant.
        for found in classes.values_mut() {
            let is_class =
                |&it: &usize| scripts[it].name.rsplit(['/', '\\']).nth(1) == Some("scripts");
            if found.iter().any(is_class) {
                found.retain(is_class);
            }
            found.truncate(MOST_OWNERS);
        }
        for name in Vec::from_iter(scripts.iter().flat_map(|it| it.joins.clone())) {
            classes.entry(name.to_ascii_lowercase()).or_insert_with(|| {
                scripts.push(Script {
                    name: format!("{name} (not found)"),
                    class: None,
                    side: None,
                    joins: Vec::new(),
                    outline: Info::default(),
                    functions: HashMap::new(),
                });
                vec![scripts.len() - 1]
            });
        }
        Self { classes, public }
    }

    fn links(&self, scripts: &[Script]) -> Vec<(End, End, LinkKind)> {
        let mut links = Vec::new();
        for (index, script) in scripts.iter().enumerate() {
            let joined = |by: usize| {
                let names = scripts[by].joins.iter().map(|it| it.to_ascii_lowercase());
                let classes = names.flat_map(|name| &self.classes[&name]);
                classes
                    .copied()
                    .filter(|&it| script.runs_beside(&scripts[it]))
            };
            links.extend(joined(index).map(|it| ((index, None), (it, None), LinkKind::Join)));
            let (mut reach, mut done) = (vec![index], 0);
            while let Some(&next) = reach.get(done).filter(|_| reach.len() < MOST_CLASSES) {
                for class in joined(next).take(MOST_CLASSES) {
                    reach.extend((!reach.contains(&class)).then_some(class));
                }
                done += 1;
            }
            let functions = script.outline.functions.iter().enumerate();
            let callers = functions.map(|(at, function)| (Some(at), &function.calls));
            for (caller, calls) in callers.chain([(None, &script.outline.top_level_calls)]) {
                for call in calls {
                    let callees = self.callees(call, &reach, scripts).into_iter();
                    links.extend(callees.map(|callee| ((index, caller), callee, LinkKind::Call)));
                }
            }
        }
        links
    }

    /// `reach` is the calling script, and then its classes. Bytecode does not say what a method's
    /// object is, so that is taken to be `this`, or else any script that offers the function.
    fn callees(&self, call: &[u8], reach: &[usize], scripts: &[Script]) -> Vec<End> {
        let method = call.strip_prefix(b".");
        let key = key_of(method.unwrap_or(call));
        let own = |&it: &usize| Some((it, Some(*scripts[it].functions.get(&key)?)));
        if let Some(callee) = reach.iter().find_map(own) {
            return vec![callee];
        }
        let owners = self
            .public
            .get(&key)
            .filter(|it| method.is_some() && it.len() <= MOST_OWNERS);
        let is_near = |end: &&End| scripts[reach[0]].runs_beside(&scripts[end.0]);
        owners
            .into_iter()
            .flatten()
            .filter(is_near)
            .copied()
            .collect()
    }
}

/// A path without its extension, and without the number of an NPC.
fn stem_of(path: &str) -> &str {
    let name = detect::base_name(path);
    let endings = 1 + usize::from(npc_in(name).is_some());
    let stem = name.rsplitn(endings + 1, '.').last().unwrap_or(name);
    &path[..path.len() - name.len() + stem.len()]
}

fn plain_name(name: &[u8]) -> String {
    text::mixed(name.strip_prefix(b"public.").unwrap_or(name)).into_owned()
}

/// The reference lists a function of the universe as `f,universe.f`.
fn key_of(name: &[u8]) -> String {
    let first = name.split(|&byte| byte == b',').next().unwrap_or(name);
    plain_name(first).to_ascii_lowercase()
}
