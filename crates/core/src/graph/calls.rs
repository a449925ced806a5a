//! Call graphs: who calls and joins whom among many scripts.
//!
//! One drawing of a whole server would be a tangle, as nearly every script calls the same few. So
//! each script gets a panel of its own, which repeats the names of what it uses in other scripts.

mod dot;
mod layers;
mod svg;

use std::collections::{BTreeSet, HashMap};

/// Scripts, their functions, and the links between those.
#[derive(Clone, Debug, Default)]
pub struct CallGraph {
    scripts: Vec<String>,
    nodes: Vec<Node>,
    links: BTreeSet<Link>,
    /// If there are any, only these and their neighbours are drawn.
    focus: Vec<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(usize);

/// A function, or a script as a whole with its top-level code.
#[derive(Clone, Debug)]
struct Node {
    script: usize,
    function: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Link {
    from: NodeId,
    to: NodeId,
    kind: LinkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LinkKind {
    Call,
    /// It leads to a class as a whole.
    Join,
}

/// One part of a drawing.
struct Panel {
    title: String,
    /// The script whose functions need no script's name here.
    script: usize,
    nodes: Vec<NodeId>,
    links: Vec<Link>,
}

impl CallGraph {
    /// Adds a script. Its node stands for its top-level code, and is what others join.
    pub fn add_script(&mut self, name: String) -> NodeId {
        self.scripts.push(name);
        self.add(self.scripts.len() - 1, None)
    }

    /// Adds a function to the script that has this node.
    pub fn add_function(&mut self, script: NodeId, name: String) -> NodeId {
        self.add(self.nodes[script.0].script, Some(name))
    }

    fn add(&mut self, script: usize, function: Option<String>) -> NodeId {
        self.nodes.push(Node { script, function });
        NodeId(self.nodes.len() - 1)
    }

    pub fn link(&mut self, from: NodeId, to: NodeId, kind: LinkKind) {
        self.links.insert(Link { from, to, kind });
    }

    /// Every node with its whole name: `SCRIPT.FUNCTION`, or `SCRIPT`.
    pub fn names(&self) -> impl Iterator<Item = (NodeId, String)> {
        (0..self.nodes.len()).map(|index| (NodeId(index), self.whole_name(NodeId(index))))
    }

    /// Has only these nodes drawn, with their callers and callees.
    pub fn focus_on(&mut self, nodes: Vec<NodeId>) {
        self.focus = nodes;
    }

    fn whole_name(&self, id: NodeId) -> String {
        let Node { script, function } = &self.nodes[id.0];
        match function {
            Some(function) => format!("{}.{function}", self.scripts[*script]),
            None => self.scripts[*script].clone(),
        }
    }

    fn panels(&self) -> Vec<Panel> {
        let panel = |title, script| Panel {
            title,
            script,
            nodes: Vec::new(),
            links: Vec::new(),
        };
        let mut panels = Vec::new();
        if self.focus.is_empty() {
            panels.extend((self.scripts.iter().zip(0..)).map(|(name, at)| panel(name.clone(), at)));
            for (index, node) in self.nodes.iter().enumerate() {
                let own = &mut panels[node.script].nodes;
                own.extend(node.function.is_some().then_some(NodeId(index)));
            }
            for &link in &self.links {
                panels[self.nodes[link.from.0].script].links.push(link);
            }
        }
        let mut focused = HashMap::new();
        for &id in &self.focus {
            focused.insert(id, panels.len());
            panels.push(Panel {
                nodes: vec![id],
                ..panel(self.whole_name(id), self.nodes[id.0].script)
            });
        }
        for &link in &self.links {
            for end in BTreeSet::from([link.from, link.to]) {
                focused
                    .get(&end)
                    .inspect(|&&at| panels[at].links.push(link));
            }
        }
        for panel in &mut panels {
            (panel.nodes).extend(panel.links.iter().flat_map(|link| [link.from, link.to]));
            panel.nodes.sort_unstable();
            panel.nodes.dedup();
        }
        panels.retain(|panel| !panel.nodes.is_empty());
        panels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shop() -> (CallGraph, NodeId) {
        let mut graph = CallGraph::default();
        let (weapon, class) = (
            graph.add_script("Bow".into()),
            graph.add_script("a<b".into()),
        );
        let [created, fire] = ["onCreated", "fire"].map(|it| graph.add_function(weapon, it.into()));
        let [pay, log] = ["pay", "log"].map(|it| graph.add_function(class, it.into()));
        graph.link(weapon, class, LinkKind::Join);
        for (from, to) in [
            (created, fire),
            (fire, created),
            (fire, pay),
            (pay, log),
            (log, log),
        ] {
            graph.link(from, to, LinkKind::Call);
        }
        (graph, pay)
    }

    #[test]
    fn every_link_is_drawn_once() {
        let (graph, _) = shop();
        let svg = graph.svg();
        assert_eq!(
            svg.matches("<path class=\"edge").count(),
            6 + 2,
            "and the legend's two"
        );
        assert!(svg.contains(">a&lt;b.pay<") && !svg.contains("a<b"));
        assert_eq!(graph.dot().matches(" -> ").count(), 6);
    }

    #[test]
    fn a_focus_leaves_only_the_neighbours() {
        let (mut graph, pay) = shop();
        graph.focus_on(vec![pay]);
        for drawing in [graph.svg(), graph.dot()] {
            assert!(drawing.contains("fire") && drawing.contains("log"));
            assert!(!drawing.contains("onCreated"));
        }
    }
}
